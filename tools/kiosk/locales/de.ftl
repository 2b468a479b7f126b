# Model-written translation of en.ftl.

language-name = Deutsch

## The customer's page and the QR card

customer-question = Wie war Ihr Besuch?
customer-stars = Ihre Bewertung (optional)
star-rating = { $count } von 5 Sternen
customer-clear-stars = Sterne entfernen
customer-limit = Höchstens { $max } Zeichen
customer-text = Erzählen Sie es in Ihren Worten
customer-send = Senden
customer-privacy = Nur unser Team liest das.
customer-language = Sprache
customer-help = Das Personal um Hilfe bitten
customer-done = Fertig
step-thanks = Vielen Dank!
step-thanks-detail = Ihre Rückmeldung ist angekommen.
step-sorry = Das tut uns leid
step-sorry-detail = Danke, dass Sie es uns sagen. Wir lesen es und wollen es besser machen.
step-called = Das Personal ist benachrichtigt
step-called-detail = Bitte warten Sie hier einen Moment. Falls niemand kommt, sprechen Sie bitte das Personal an.
step-uncalled = Wir haben das Personal nicht erreicht
step-uncalled-detail = Bitte sprechen Sie das Personal direkt an.
step-lost = Hier gibt es nichts
step-lost-detail = Vielleicht ist die Adresse falsch geschrieben.
problem-empty = Bitte schreiben Sie ein paar Worte oder wählen Sie Sterne.
problem-long = Das sind mehr als { $max } Zeichen. Bitte kürzen Sie den Text.
problem-busy = Das wurde nicht gespeichert, weil gerade zu viel gesendet wird. Bitte versuchen Sie es noch einmal.
problem-unsaved = Ihre Rückmeldung konnte leider nicht gespeichert werden. Bitte versuchen Sie es noch einmal oder sagen Sie dem Personal Bescheid.
problem-offline = Das ist leider nicht angekommen. Bitte versuchen Sie es noch einmal oder sagen Sie dem Personal Bescheid.
problem-idle = Noch da? Berühren Sie den Bildschirm oder drücken Sie eine Taste, sonst wird die Eingabe gelöscht.
card-instruction = Scannen Sie den Code mit der Handykamera und sagen Sie es uns.
preview-warning = Bewertungen und Hilferufe von hier sind echt.
preview-back = Zurück zu Ihrer Seite

## Numbers and dates

number = { $value }
percent = { $value } %
fraction = { $count } von { $total }
date = { $day }. { $month } { $year }
day-and-month = { $day }. { $month }
month-and-year = { $month } { $year }
date-and-time = { $date }, { $time }
month-name = { $month ->
    [1] Jan.
    [2] Feb.
    [3] März
    [4] Apr.
    [5] Mai
    [6] Juni
    [7] Juli
    [8] Aug.
    [9] Sept.
    [10] Okt.
    [11] Nov.
   *[12] Dez.
}
review-count = { $count ->
    [one] { $count } Bewertung
   *[other] { $count } Bewertungen
}
complaint-count = { $count ->
    [one] { $count } Beschwerde
   *[other] { $count } Beschwerden
}

## All of the owner's pages

kiosk-title = Feedback-Kiosk
sections = Bereiche
section-reviews = Feedback
section-trends = Trends
section-model = Modell
section-data = Daten
section-settings = Optionen
name = Name
stars = Sterne
save = Speichern
apply = Anwenden
show = Anzeigen
preview = Vorschau
cancel = Abbrechen
dismiss = Ausblenden
add = Hinzufügen
edit = Bearbeiten
remove = Entfernen
removed = Entfernt.
option-none = Keine
option-choose = Bitte wählen
option-automatic = Automatisch
option-any = Alle
saved = Gespeichert.
failed-title = Das hat nicht geklappt
back-to-reviews = Zurück zu den Bewertungen
kiosk-unreachable = Das hat nicht geklappt: Der Kiosk antwortet nicht.
warning-unsaved = Seit dem Start konnte { $count }-mal eine Bewertung nicht gespeichert werden; die Kunden haben das erfahren. Ist der Speicher voll?
warning-backup = Die heutige Sicherung ist fehlgeschlagen und wird wiederholt.
warning-purge = Gelöschte oder abgelaufene Bewertungen können noch in einer Kopie liegen.
warning-topics = Älteren Bewertungen konnten keine Themen zugeordnet werden.
warning-alert = Der Hilferuf ist { $count }-mal fehlgeschlagen, zuletzt am { $time }.
warning-alert-link = Testen Sie ihn unter Optionen.

## Signing in

login-title = Verwaltung
login-reset = Vergessen? Auf dem Rechner des Kiosks setzt dieser Befehl eine neue und behält Ihre Bewertungen:
setup-title = Kiosk einrichten
setup-code-hint = Er wurde beim Start von „lexmote kiosk“ ausgegeben.
setup-passphrase-hint = Mindestens { $count } Zeichen, am besten mehrere Wörter.
login-passphrase = Passphrase
setup-code = Einrichtungscode
setup-passphrase = Passphrase wählen
setup-confirmation = Noch einmal
setup-start = Starten
sign-out = Abmelden
sign-in = Anmelden
signed-out-station = Dieser Browser hat die Kundenseite angezeigt, deshalb wurden Sie abgemeldet. Über Optionen können Sie die Seite ausprobieren und bleiben angemeldet.
signed-out-idle = Sie waren eine Weile untätig und wurden abgemeldet.

## Reviews

category-complaints = Beschwerden
category-unsure = Zu prüfen
category-neutral = Neutral
category-positive = Positiv
category-spam = Spam
category-burst = Serien
category-all = Alle
badge-complaints = Beschwerde
badge-unsure = Zu prüfen
badge-neutral = Neutral
badge-positive = Positiv
badge-spam = Spam
badge-burst = In einer Serie
source-kiosk = Dieser Kiosk
source-import = Eine Tabelle
source-device = Ein Gerät
categories = Kategorien
filters = Filter
filter-category = Kategorie
filter-from = Von
filter-to = Bis
filter-source = Quelle
filter-station = Station
filter-topic = Thema
filter-polarity = Aussage zum Thema
filter-status = Status
status-open = Offen
status-resolved = Erledigt
filter-phrase = Nur mit diesem Ausdruck
filter-clear = Zurücksetzen
search = Suchen
search-label = Bewertungen suchen
search-all = In allen Bewertungen suchen
unsure-hint = Hier war das Modell unsicher, fand keine Meinung oder widerspricht den Sternen. Einmal tippen ordnet sie ein, und es lernt daraus.
older-reviews = Ältere Bewertungen
empty-category = Hier ist nichts.
week-title = Die letzten 7 Tage
week-before = zuvor { $value }
empty-kiosk = Noch keine Bewertungen.
empty-write = Die erste schreiben
empty-import = Tabelle importieren
empty-category-search = In dieser Kategorie passt keine Bewertung dazu.
empty-search = Keine Bewertung passt dazu.
bursts-notice = { $count ->
    [one] { $count } Bewertung kam
   *[other] { $count } Bewertungen kamen
} schneller, als Menschen schreiben.
bursts-hint = Solche Bewertungen bleiben erhalten, zählen aber erst, wenn Sie es bestimmen.
bursts-marked = Als Spam markiert: { $count }.
bursts-released = Jetzt gezählt: { $count }.
bursts-release = Alle zählen
bursts-spam = Alle als Spam markieren
your-label = Ihre Einstufung
delete = Löschen
delete-confirm = Endgültig löschen
review-stars-only = Nur Sterne
review-title = Eine Bewertung
review-imported = Importiert am { $time }
review-from-device = von einem Gerät
review-prediction = Laut Modell { $label ->
    [negative] negativ
    [positive] positiv
   *[neutral] neutral
} ({ $probability })
review-no-prediction = { $reason ->
    [unfamiliar] Kein Modell kennt diese Wörter
    [uncertain] Das Modell ist nicht sicher genug
    [non-interpretive] Das Modell findet hier keine Meinung
   *[empty] Sie enthält keine Wörter
}
review-deleted = Die Bewertung ist gelöscht, auch aus den Sicherungen.
review-deleted-caveat = Eine beschädigte Sicherung kann sie noch enthalten: siehe Daten.
resolve = Erledigen
resolve-edit = Notiz ändern
resolve-note = Was wurde getan? (optional)
resolve-confirm = Als erledigt markieren
resolve-reopen = Wieder öffnen
resolved-on = Erledigt am { $time }.
mention-complaint = Bemängelt
mention-praise = Lobt
mention-neutral = Erwähnt nur
mention-reset = Korrekturen zurücknehmen

## What to fix

fix-title = Was zu tun ist
fix-period = Zeitraum
fix-last-days = { $count ->
    [one] { $count } Tag
   *[other] { $count } Tage
}
fix-all-time = Alles
fix-dates = Vom { $first } bis { $last }
fix-scope = Zeitraum und Station
fix-scope-dates = Anderer Zeitraum
fix-phrase = „{ $phrase }“ { $count }-mal
fix-main-station = vor allem { $station }
fix-change = { $change ->
    [rising] steigend, zuvor { $count }
    [falling] fallend, zuvor { $count }
   *[steady] zuvor { $count }
}
fix-days = { $count ->
    [one] an { $count } Tag
   *[other] an { $count } Tagen
}
fix-resolved = { $count } erledigt
fix-more = { $count ->
    [one] { $count } weiteres Thema
   *[other] { $count } weitere Themen
}
fix-praised = Gelobt:
fix-empty = In diesem Zeitraum gibt es zu keinem Thema eine Beschwerde.
fix-backfill = Die Themen werden aktualisiert, die Zahlen können sich noch ändern: { $progress } fertig.

## Topics. A message named topic-LABEL names a model's label.

topic-ambience = Lärm und Ambiente
topic-cleanliness = Sauberkeit
topic-facilities = Räume und Ausstattung
topic-food = Essen und Getränke
topic-location = Lage
topic-price = Preis
topic-staff = Personal
topic-waiting = Wartezeit
topics-title = Themen
topics-built-in = Eingebaute Themen
topics-add-title = Neues Thema
topics-add-hint = Bewertungen, die einem Ihrer Beispiele ähneln, erhalten das Thema, auch ältere.
topics-examples = Beispiele
topics-examples-hint = Eines pro Zeile, in den Worten Ihrer Kunden: „Parkplatz“, „nirgends parken“.
topics-saved = Gespeichert. Ältere Bewertungen werden im Hintergrund aktualisiert.
topics-remove-hint = Die Bewertungen bleiben, ohne dieses Thema.

## Stations

stations-title = Stationen
stations-hint = Geben Sie jedem Tablet oder QR-Code eine eigene Station, um zu sehen, wo eine Bewertung geschrieben wurde.
stations-new = Neue Station
stations-example = Empfang
stations-tablet = Auf einem Tablet öffnen:
stations-rename = Umbenennen
stations-remove-hint = Ihre Bewertungen behalten den Namen. Tablet und QR-Karte funktionieren weiter, ohne Station.
stations-removed-name = { $name } (entfernt)
stations-address = Adresse auf QR-Karten
stations-address-hint = Leer lassen für die Netzwerkadresse dieses Rechners. Ändert sie sich, drucken Sie die Karten neu.
card-title = QR-Karte
card-hint = Ein Handy muss diese Adresse erreichen können, meist über Ihr WLAN. Scannen Sie die Karte einmal, bevor Sie sie aufstellen.
card-print = Drucken

## Trends

unit-day = Tag
unit-week = Woche
unit-month = Monat
trends-unit = Einheit
trends-title = { $unit ->
    [week] Bewertungen pro Woche
    [month] Bewertungen pro Monat
   *[day] Bewertungen pro Tag
}
trends-current = { $unit ->
    [week] Diese Woche
    [month] Dieser Monat
   *[day] Heute
}
trends-empty = Von { $first } bis { $last } gibt es keine Bewertungen.
trends-chart = Ein Diagramm der Tabelle unten
trends-table = Als Tabelle
trends-dates = Zeitraum
trends-earlier = Früher
trends-later = Später
trends-go-to = Zu einem Datum
trends-last-day = Letzter angezeigter Tag
rising-title = Häufiger genannte Wörter
rising-word = Wort
rising-before = Zuvor
rising-now = Jetzt
rising-then = Damals
rising-last-week = in den letzten 7 Tagen
rising-past-week = in den 7 Tagen bis zum { $date }
rising-hint = Der Anteil der Bewertungen mit dem Wort { $week }, verglichen mit den 4 Wochen davor.
rising-none = Kein Wort ist { $week } deutlich häufiger als in den 4 Wochen davor.
rising-too-few = Dafür braucht es 10 geschriebene Bewertungen { $week } und 10 in den 4 Wochen davor.
drift-title = Unbekannte Wörter nehmen zu.
drift-rate = Das Modell kennt { $rate } des Textes dieser Woche nicht, zuvor waren es { $earlier }:
drift-advice = Stufen Sie einige dieser Bewertungen ein und trainieren Sie neu.

## Model

model-in-use = In Verwendung
model-undo = Rückgängig: zum vorigen Modell
model-device = Für ein Gerät
model-device-hint = Dasselbe Modell läuft auf einem Mikrocontroller:
model-built-in = Das eingebaute Modell, das nicht aus Ihren Bewertungen gelernt hat.
model-retrained = Ihr neu trainiertes Modell, seit { $time }.
model-custom = Ihr eigenes Modell, seit { $time }.
model-undone = Das vorige Modell ist wieder in Verwendung.
model-topic-corrections = Sie haben die Themen von { $count ->
    [one] { $count } Bewertung
   *[other] { $count } Bewertungen
} korrigiert.
model-given = Der Kiosk hat es als { $file } erhalten.
model-learnt = Es hat aus { $count } Ihrer Bewertungen gelernt.
model-keywords = Korrigierte Bewertungen: { $reviews }. Daraus gelernte Wörter: { $words }.
model-other-languages = Andere Sprachen:
model-download = Modell herunterladen ({ $count } Bytes)
retrain = Neu trainieren
retrain-adopted = Das neue Modell ist besser und jetzt in Verwendung.
retrain-rejected = Das Modell wurde nicht geändert.
retrain-hint = Ein neues Modell lernt aus den geschriebenen Bewertungen mit Sternen oder Ihrer Einstufung. Es wird nur verwendet, wenn es deutlich besser ist und nicht weniger Beschwerden erkennt.
retrain-running = Training läuft … Kunden können weiter schreiben.
retrain-refresh = Aktualisieren
retrain-examples = Zum Lernen haben Sie { $complaints ->
    [one] { $complaints } Beschwerde
   *[other] { $complaints } Beschwerden
} und { $others ->
    [one] { $others } andere Bewertung
   *[other] { $others } andere Bewertungen
}; gleiche Texte zählen einmal.
retrain-examples-sampled = Zum Lernen haben Sie mindestens { $complaints } Beschwerden und { $others } andere Bewertungen; gleiche Texte zählen einmal.
retrain-label-hint = Zum Einstufen tippen Sie auf eine Schaltfläche unter der Bewertung.
retrain-needs = zum Trainieren braucht es { $missing }, mit Sternen oder Ihrer Einstufung
retrain-needs-both = zum Trainieren braucht es { $complaints } und { $others }, mit Sternen oder Ihrer Einstufung
retrain-missing-complaints = { $count ->
    [one] { $count } weitere Beschwerde
   *[other] { $count } weitere Beschwerden
}
retrain-missing-others = { $count ->
    [one] { $count } weitere positive oder neutrale Bewertung
   *[other] { $count } weitere positive oder neutrale Bewertungen
}
retrain-figures = Bei jeweils vom Training ausgenommenen Bewertungen lag es bei { $correct } von { $total } richtig und erkannte { $caught } von { $complaints } Beschwerden; { $baseline } lag bei { $old_correct } richtig und erkannte { $old_caught }.
retrain-original-model = das ursprüngliche Modell
retrain-current-model = das verwendete Modell
retrain-lower-recall = das neue Modell erkennt weniger Beschwerden. { $figures }
retrain-not-better = das neue Modell ist nicht deutlich besser. { $figures }
retrain-worse-lately = das neue Modell ist bei Ihren neuesten Bewertungen schlechter. { $figures }
retrain-unchanged = das verwendete Modell hat aus diesen Bewertungen schon gelernt
retrain-below-current = das neue Modell erkennt weniger Ihrer Beschwerden als das verwendete
retrain-no-keywords = Ihre Themenkorrekturen haben kein neues Wort gemeinsam; es braucht zwei mit demselben Wort
retrain-conflict = das verwendete Modell hat sich während des Trainings geändert; trainieren Sie erneut
retrain-failed = das Training ist fehlgeschlagen

## Export, backups and retention

export-title = Export
export-download = Alle Bewertungen als CSV herunterladen
backups-title = Sicherungen
backups-none = Es gibt noch keine Sicherung.
backups-create = Jetzt sichern
backups-latest = Zuletzt gesichert am { $time }.
backups-directory = Täglich entsteht eine in
backups-created = Gesichert.
restore-title = Sicherung wiederherstellen
restore-backup = Zurück zum Stand vom
restore-hint = Neuere Bewertungen verlassen den Kiosk, werden aber vorher in einem wiederherstellbaren Abbild gesichert.
restore-settings = Auch Einstellungen, Stationen, Themen und Modelle zurücksetzen
restore-confirm = Wiederherstellen
restore-option = { $kind ->
    [Manual] { $time }, von Ihnen erstellt
    [BeforeRestore] { $time }, Abbild vor einer Wiederherstellung
    [BeforeMigration] { $time }, Abbild vor einem Update
   *[Daily] { $time }
}
restore-done = { $kind ->
    [BeforeRestore] Die Bewertungen sind auf dem Stand vom { $time }, dazu kommen die seither von Kunden geschriebenen.
   *[other] Die Bewertungen sind auf dem Stand vom { $time }.
}
restore-done-settings = Auch Einstellungen, Stationen, Themen und Modelle stammen aus der Sicherung.
restore-done-no-settings = Einstellungen und Modelle sind unverändert.
restore-undo-hint = Zum Rückgängigmachen stellen Sie das neueste Abbild wieder her.
restore-stale = Seit dem Aufruf jener Seite gab es schon eine Wiederherstellung, daher wurde nichts weiter geändert. Zum Rückgängigmachen stellen Sie das neueste Abbild wieder her.
damaged-warning = Die Datei { $name } ist beschädigt und wurde beiseitegelegt. Sie lässt sich nicht wiederherstellen und kann noch Bewertungen enthalten, die sonst überall gelöscht sind.
damaged-deleted = Die beschädigte Datei ist gelöscht.
damaged-delete = Beschädigte Datei löschen
retention-title = Aufbewahrung
retention-unlimited = Bewertungen werden unbegrenzt aufbewahrt.
retention-days = Aufbewahrung in Tagen
retention-disable = Unbegrenzt aufbewahren
retention-limited = Bewertungen werden nach { $count ->
    [one] { $count } Tag
   *[other] { $count } Tagen
} gelöscht.
retention-question = Bewertungen { $count ->
    [one] { $count } Tag
   *[other] { $count } Tage
} aufbewahren?
retention-warning = Jetzt { $count ->
    [one] würde { $count } Bewertung
   *[other] würden { $count } Bewertungen
} von vor dem { $time } gelöscht, weitere bei Ablauf. Sie verschwinden auch aus den Sicherungen, das lässt sich also nicht rückgängig machen.
retention-download = Für eine Kopie laden Sie sie vorher herunter.
retention-confirm = { $count } löschen und fortfahren
retention-saved = Bewertungen werden { $count ->
    [one] { $count } Tag
   *[other] { $count } Tage
} aufbewahrt. Jetzt gelöscht: { $deleted }.

## Import

import-title = Import
import-file = Eine Tabelle, Formularantworten oder das Protokoll eines Geräts
import-file-hint = CSV, Excel oder ODS, auch gezippt. Vor dem Speichern sehen Sie eine Vorschau.
import-latest = Letzte Importe
import-row-count = Zeilen in der Datei
import-sheet = Blatt
import-read-options = Falsche Buchstaben oder Spalten?
import-reread = Neu einlesen
import-columns = Spalten
import-text = Text
import-text-hint = Mehrere Spalten werden verbunden.
import-other-columns = Andere Spalten
import-refresh = Vorschau aktualisieren
import-no-text = Kein Text
import-no-rows = Diese Datei hat keine Zeilen.
import-nothing = Mit diesen Spalten gibt es nichts zu importieren.
import-encoding = Kodierung
import-separator = Trennzeichen
import-header = Erste Zeile
import-scale = Skala
import-date = Datum
import-order = Datumsformat
import-lookalike-policy = Solche Zeilen sind
import-report-link = Bericht
import-report-undo-link = Bericht und Rückgängig
import-unfinished = Nicht abgeschlossen.
import-unreadable = Diese Datei ist noch nicht lesbar.
import-unreadable-rows = Einige Zeilen sind nicht lesbar.
import-column = Spalte { $number }
import-no-values = Keine Werte
import-no-date = Kein Datum
import-choose-order = Wählen Sie oben das Datumsformat.
import-choose-scale = Wählen Sie oben die Skala.
import-scale-option = Bis { $scale }
import-rescaled = Werte bis { $scale } werden zu höchstens 5 Sternen.
import-rows = { $count ->
    [one] Zeile { $numbers }
   *[other] Zeilen { $numbers }
}
import-lookalikes = { $count ->
    [one] { $count } Zeile ähnelt einer früheren Bewertung
   *[other] { $count } Zeilen ähneln früheren Bewertungen
}, doch zum Beweis fehlt die Uhrzeit.
import-confirm = { $count ->
    [one] { $count } Bewertung importieren
   *[other] { $count } Bewertungen importieren
}
import-undone = Der Import ist rückgängig gemacht.
import-undone-counts = Entfernte Bewertungen: { $removed }. Zurückgesetzt: { $reverted }.
import-ambiguous-date = { $value } kann mit dem Tag oder dem Monat beginnen
import-ambiguous-scale = kein Wert liegt über 5, aber der Spaltenname nennt { $scale }
import-advice-sheet = wählen Sie unten das Blatt
import-advice-encoding = wählen Sie unten die Kodierung
import-advice-separator = wählen Sie unten das Trennzeichen
import-advice-header = geben Sie unten an, ob die erste Zeile die Spalten benennt
import-failure-advice = { $cause }; { $advice }
encoding-western = Westeuropäisch
encoding-mac = Westeuropäisch (Mac)
encoding-central = Mitteleuropäisch
encoding-baltic = Baltisch
encoding-cyrillic = Kyrillisch
encoding-greek = Griechisch
encoding-turkish = Türkisch
encoding-hebrew = Hebräisch
encoding-arabic = Arabisch
encoding-thai = Thailändisch
encoding-vietnamese = Vietnamesisch
encoding-simplified-chinese = Chinesisch (vereinfacht)
encoding-traditional-chinese = Chinesisch (traditionell)
encoding-japanese = Japanisch
encoding-korean = Koreanisch
separator-comma = Komma
separator-semicolon = Semikolon
separator-tab = Tabulator
separator-bar = Senkrechter Strich
separator-at = At-Zeichen
header-present = Benennt die Spalten
header-absent = Ist eine Bewertung
order-day = Tag zuerst: 31/01
order-month = Monat zuerst: 01/31
lookalikes-automatic = Je nach den anderen Zeilen
lookalikes-skip = Dieselben Bewertungen
lookalikes-add = Andere Bewertungen
outcome-added = { $tense ->
    [future] Wird gespeichert
   *[past] Gespeichert
}
outcome-updated = { $tense ->
    [future] Schon vorhanden, wird aus diesen Spalten aktualisiert
   *[past] Schon vorhanden und aus diesen Spalten aktualisiert
}
outcome-already-stored = Schon vorhanden
outcome-empty = Ausgelassen: kein Text, keine Sterne
outcome-deleted = Ausgelassen: von Ihnen gelöscht
outcome-expired = Ausgelassen: älter als die Aufbewahrungsfrist
outcome-too-long = Ausgelassen: über 32.767 Zeichen
outcome-unreadable = Ausgelassen: Zeile nicht lesbar
ignored-date = In { $count ->
    [one] { $count } Zeile
   *[other] { $count } Zeilen
} ist das Datum unlesbar oder liegt in der Zukunft; die Zelle wird ausgelassen.
ignored-stars = In { $count ->
    [one] { $count } Zeile
   *[other] { $count } Zeilen
} passt der Wert nicht zu dieser Skala; die Zelle wird ausgelassen.
ignored-label = In { $count ->
    [one] { $count } Zeile
   *[other] { $count } Zeilen
} lautet die Einstufung nicht negative, neutral oder positive; die Zelle wird ausgelassen.
summary-added = Neue Bewertungen: { $count }.
summary-updated = Aktualisiert: { $count }.
summary-already-stored = Schon vorhanden: { $count }.
summary-skipped = Ausgelassen: { $count }.
report-title = Importbericht
report-unfinished = Dieser Import ist nicht abgeschlossen. Wurde er unterbrochen, importieren Sie die Datei erneut, um den Rest zu ergänzen, oder machen Sie ihn rückgängig.
report-reviews = Bewertungen ansehen
report-undo-title = Stimmt etwas nicht?
report-undo-hint = Rückgängig entfernt die hinzugefügten Bewertungen samt Ihren Einstufungen und setzt die aktualisierten zurück. Danach können Sie die Datei erneut importieren.
report-undo = Import rückgängig machen
report-undo-blocked = Machen Sie dafür zuerst unter Daten die späteren Importe rückgängig.

## Settings

settings-title = Ihr Kiosk
settings-language = Sprache der Kunden
settings-alert = Hilferuf an das Personal (optional)
settings-alert-test = Test senden
settings-preview-title = Ausprobieren
settings-preview = Kundenseite öffnen
settings-language-hint = In dieser Sprache beginnt die Kundenseite.
settings-alert-hint = Die Adresse eines Webhooks, etwa von Slack, Discord oder Home Assistant. Damit wird unzufriedenen Kunden Hilfe angeboten.
settings-alert-answered = Die Adresse antwortete mit { $status }. Prüfen Sie, ob der Test beim Personal ankam: Manche Dienste, etwa Home Assistant, antworten so auf jeden Hook.
settings-alert-unsaved = Diese Adresse ist noch nicht gespeichert.
settings-owner-language = Sprache Ihrer Seiten
settings-owner-language-hint = Gilt nur für diesen Browser.
settings-unusable-messages = Diese Meldungen in { $file } werden wegen eines unbekannten Namens oder einer unbekannten Variablen ignoriert: { $ids }
settings-question = Ihre Frage ({ $language })
settings-other-languages = Andere Sprachen
settings-languages = Sprachen für Kunden
settings-languages-hint = Jede hat ein eigenes Modell und steht in der Sprachauswahl.
settings-staff-title = Nachrichten an Ihr Personal
settings-summary = Tagesübersicht
settings-summary-hint = Zahlen und Themen des Vortags, an dieselbe Adresse.
settings-summary-off = Aus
settings-summary-time = Um { $time }
settings-share-text = Bewertungstext darf den Kiosk verlassen
settings-share-text-hint = Hilferufe zitieren dann die Bewertung, Übersichten die häufigsten Ausdrücke.

## The web hook

hook-test = Dies ist ein Test des Hilferufs vom Feedback-Kiosk.
hook-help = Am Feedback-Kiosk bittet jemand um Hilfe.
hook-help-station = Am Feedback-Kiosk ({ $station }) bittet jemand um Hilfe.
hook-summary-day = Übersicht für { $date }.
hook-summary-days = Übersicht für { $first } bis { $last }.
hook-summary-counts = Bewertungen: { $reviews }. Beschwerden: { $complaints }. Zu prüfen: { $unsure }.
hook-summary-stars = Sterne im Mittel: { $stars }.

## Errors

error-passphrases-differ = die beiden Passphrasen sind verschieden
error-invalid-date = { $value } ist kein Datum wie 2027-01-31
error-invalid-days = { $value } ist keine Anzahl Tage von 1 bis 36.500
error-invalid-option = { $value } steht nicht zur Auswahl
error-invalid-field = { $value } steht für { $name } nicht zur Auswahl
error-no-days = geben Sie eine Anzahl Tage an
error-no-review = diese Bewertung gibt es nicht; vielleicht wurde sie gelöscht
error-no-backup = keine Sicherung heißt { $name }
error-no-import = diesen Import gibt es nicht; vielleicht wurde er rückgängig gemacht
error-no-file = wählen Sie eine Datei
error-no-alert-url = geben Sie zuerst die Adresse für den Hilferuf ein
error-stale-undo = dieses Modell ist nicht mehr in Verwendung
error-already-imported = diese Datei wurde schon importiert; siehe Daten
error-upload-failed = das Hochladen ist fehlgeschlagen: { $cause }
error-upload-expired = die hochgeladene Datei ist nicht mehr da; wählen Sie sie erneut
error-file-too-large = diese Datei hat { $size } MiB, die Grenze liegt bei { $max } MiB. Zippen oder teilen Sie sie
error-too-many-rows = eine Datei darf höchstens { $rows } Zeilen und { $size } MiB Text haben; teilen Sie sie
error-open-question = nichts wurde importiert: { $question }
error-import-stopped = der Import brach nach { $count } Bewertungen ab ({ $cause }); ein erneuter Import ergänzt den Rest
error-later-imports = machen Sie zuerst die späteren Importe rückgängig
error-damaged-backup = die Sicherung ist beschädigt; versuchen Sie eine andere
error-no-damaged-file = keine beschädigte Datei heißt { $name }
error-copy-remains = die Bewertung ist gelöscht, doch eine Kopie kann bleiben; es wird erneut versucht: { $cause }
error-wrong-passphrase = das ist nicht die Passphrase
error-wrong-code = das ist nicht der Code, den „lexmote kiosk“ beim letzten Start ausgegeben hat
error-passphrase-length = eine Passphrase braucht { $min } bis { $max } Zeichen; versuchen Sie vier Wörter
error-login-backoff = zu viele Versuche; warten Sie { $seconds } s und versuchen Sie es erneut
error-login-rate = zu viele Versuche; warten Sie eine Minute und versuchen Sie es erneut
error-search-characters = eine Suche darf höchstens { $max } Zeichen haben
error-search-words = eine Suche darf höchstens { $max } Wörter haben
error-search-empty = eine Suche braucht ein Wort, eine Zahl oder ein Emoji
error-reversed-dates = das erste Datum liegt nach dem letzten
error-alert-url = die Adresse für den Hilferuf muss eine URL sein, die mit https:// oder http:// beginnt
error-alert-status = die Adresse für den Hilferuf antwortete mit { $status }
error-alert-unreachable = die Adresse für den Hilferuf antwortete nicht: { $cause }
error-alert-rate = in einer Minute wurden mehr als { $max } Hilferufe angefordert
error-summary-needs-url = die Tagesübersicht braucht die Adresse für den Hilferuf
error-too-long = { $field } hat { $length } Zeichen; erlaubt sind { $max }
field-name = der Name
field-question = die Frage
field-note = die Notiz
field-example = ein Beispiel
error-no-topic = dieses Thema gibt es nicht
error-built-in-topic = nur Ihre eigenen Themen lassen sich ändern
error-topic-count = Sie können höchstens { $max } Themen hinzufügen
error-topic-unnamed = ein Thema braucht einen Namen
error-topic-separator = der Name eines Themas darf kein { $separator } enthalten
error-topic-exists = es gibt schon ein Thema namens { $name }
error-example-count = ein Thema braucht 1 bis { $max } Beispiele, nicht { $count }
error-example-vague = { $value } enthält kein kennzeichnendes Wort
error-no-station = diese Station gibt es nicht
error-station-count = ein Kiosk kann höchstens { $max } Stationen haben
error-station-unnamed = eine Station braucht einen Namen
error-station-exists = es gibt schon eine Station namens { $name }
error-loopback-only = Handys erreichen diesen Kiosk nicht, daher gibt es noch keine QR-Karten. Starten Sie ihn mit --listen 0.0.0.0:8080
error-invalid-address = { $value } ist keine Adresse wie http://192.168.1.20:8080
error-unknown-host = der Kiosk antwortet nicht auf den Namen { $host }. Starten Sie ihn mit --host { $host }
error-unreachable-address = Handys erreichen diesen Kiosk nicht unter { $host }; wählen Sie eine andere Adresse für die QR-Karten
