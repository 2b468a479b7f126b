# Model-written translation of en.ftl.

language-name = Français

## The customer's page and the QR card

customer-question = Comment s’est passée votre visite ?
customer-stars = Votre note (facultatif)
star-rating = { $count } sur 5 étoiles
customer-clear-stars = Effacer la note
customer-limit = { $max } caractères au maximum
customer-text = Dites-le avec vos mots
customer-send = Envoyer
customer-privacy = Seule notre équipe le lira.
customer-language = Langue
customer-help = Demander de l’aide au personnel
customer-done = Terminé
step-thanks = Merci !
step-thanks-detail = Nous avons bien reçu votre avis.
step-sorry = Nous sommes désolés
step-sorry-detail = Merci de nous l’avoir dit. Nous le lirons et tâcherons de faire mieux.
step-called = Le personnel est prévenu
step-called-detail = Merci de patienter ici un instant. Si personne ne vient, adressez-vous au personnel.
step-uncalled = Nous n’avons pas pu joindre le personnel
step-uncalled-detail = Merci de vous adresser directement au personnel.
step-lost = Il n’y a rien ici
step-lost-detail = L’adresse est peut-être mal saisie.
problem-empty = Écrivez quelques mots ou choisissez des étoiles.
problem-long = Le texte dépasse { $max } caractères. Merci de le raccourcir.
problem-busy = Votre avis n’a pas été enregistré, car il y a trop d’envois. Veuillez réessayer.
problem-unsaved = Désolés, votre avis n’a pas pu être enregistré. Réessayez ou prévenez le personnel.
problem-offline = Désolés, l’envoi n’a pas abouti. Réessayez ou prévenez le personnel.
problem-idle = Toujours là ? Touchez l’écran ou appuyez sur une touche, sinon tout sera effacé.
card-instruction = Scannez ce code avec votre téléphone pour nous le dire.
preview-warning = Les avis et alertes envoyés ici sont réels.
preview-back = Retour à votre page

## Numbers and dates

number = { $value }
percent = { $value } %
fraction = { $count } sur { $total }
date = { $day } { $month } { $year }
day-and-month = { $day } { $month }
month-and-year = { $month } { $year }
date-and-time = { $date }, { $time }
month-name = { $month ->
    [1] janv.
    [2] févr.
    [3] mars
    [4] avr.
    [5] mai
    [6] juin
    [7] juil.
    [8] août
    [9] sept.
    [10] oct.
    [11] nov.
   *[12] déc.
}
review-count = { $count } avis
complaint-count = { $count ->
    [one] { $count } plainte
   *[other] { $count } plaintes
}

## All of the owner's pages

kiosk-title = Borne d’avis
sections = Rubriques
section-reviews = Avis
section-trends = Tendances
section-model = Modèle
section-data = Données
section-settings = Réglages
name = Nom
stars = Étoiles
save = Enregistrer
apply = Appliquer
show = Afficher
preview = Aperçu
cancel = Annuler
dismiss = Ignorer
add = Ajouter
edit = Modifier
remove = Retirer
removed = Retiré.
option-none = Aucune
option-choose = À choisir
option-automatic = Automatique
option-any = Indifférent
saved = Enregistré.
failed-title = Cela n’a pas fonctionné
back-to-reviews = Retour aux avis
kiosk-unreachable = Cela n’a pas fonctionné : la borne ne répond pas.
warning-unsaved = Depuis le démarrage, l’enregistrement d’un avis a échoué { $count } fois, et les clients en ont été informés. Le disque est-il plein ?
warning-backup = La sauvegarde du jour a échoué et sera relancée.
warning-purge = Des avis supprimés ou expirés peuvent subsister dans une copie.
warning-topics = Les avis plus anciens n’ont pas pu recevoir leurs thèmes.
warning-alert = L’alerte au personnel a échoué { $count } fois, dernièrement le { $time }.
warning-alert-link = Testez-la dans Réglages.

## Signing in

login-title = Administration
login-reset = Oubliée ? Sur l’ordinateur de la borne, ceci en définit une nouvelle et conserve vos avis :
setup-title = Configurez votre borne
setup-code-hint = Il s’est affiché au lancement de « lexmote kiosk ».
setup-passphrase-hint = Au moins { $count } caractères. Quelques mots, c’est l’idéal.
login-passphrase = Phrase secrète
setup-code = Code de configuration
setup-passphrase = Choisissez une phrase secrète
setup-confirmation = Répétez-la
setup-start = Commencer
sign-out = Déconnexion
sign-in = Se connecter
signed-out-station = Ce navigateur a affiché la page client, ce qui a fermé votre session. Pour l’essayer sans vous déconnecter, ouvrez-la depuis Réglages.
signed-out-idle = Votre session a été fermée pour inactivité.

## Reviews

category-complaints = Plaintes
category-unsure = À vérifier
category-neutral = Neutres
category-positive = Positifs
category-spam = Spam
category-burst = Rafales
category-all = Tous
badge-complaints = Plainte
badge-unsure = À vérifier
badge-neutral = Neutre
badge-positive = Positif
badge-spam = Spam
badge-burst = En rafale
source-kiosk = Cette borne
source-import = Un tableur
source-device = Un appareil
categories = Catégories
filters = Filtres
filter-category = Catégorie
filter-from = Du
filter-to = Au
filter-source = Source
filter-station = Point
filter-topic = Thème
filter-polarity = Avis sur le thème
filter-status = État
status-open = Non résolu
status-resolved = Résolu
filter-phrase = Seulement avec cette expression
filter-clear = Effacer
search = Rechercher
search-label = Chercher un avis
search-all = Chercher dans tous les avis
unsure-hint = Le modèle hésite, n’y trouve pas d’opinion ou contredit les étoiles. Un appui classe chaque avis et l’instruit.
older-reviews = Avis plus anciens
empty-category = Rien ici.
week-title = Les 7 derniers jours
week-before = { $value } avant
empty-kiosk = Pas encore d’avis.
empty-write = Écrire le premier
empty-import = Importer un tableur
empty-category-search = Aucun avis de cette catégorie ne correspond.
empty-search = Aucun avis ne correspond.
bursts-notice = { $count ->
    [one] { $count } avis est arrivé
   *[other] { $count } avis sont arrivés
} plus vite qu’on n’écrit.
bursts-hint = Ces avis sont conservés, mais ne comptent qu’avec votre accord.
bursts-marked = Marqués comme spam : { $count }.
bursts-released = Désormais comptés : { $count }.
bursts-release = Tout compter
bursts-spam = Tout marquer comme spam
your-label = Votre étiquette
delete = Supprimer
delete-confirm = Supprimer définitivement
review-stars-only = Étoiles seulement
review-title = Un avis
review-imported = Importé le { $time }
review-from-device = depuis un appareil
review-prediction = Selon le modèle, { $label ->
    [negative] négatif
    [positive] positif
   *[neutral] neutre
} ({ $probability })
review-no-prediction = { $reason ->
    [unfamiliar] Aucun modèle ne connaît ces mots
    [uncertain] Le modèle n’est pas assez sûr
    [non-interpretive] Le modèle n’y trouve pas d’opinion
   *[empty] Il ne contient aucun mot
}
review-deleted = L’avis est supprimé, y compris des sauvegardes.
review-deleted-caveat = Une sauvegarde endommagée peut encore le contenir : voir Données.
resolve = Résoudre
resolve-edit = Modifier la note
resolve-note = Ce qui a été fait (facultatif)
resolve-confirm = Marquer comme résolu
resolve-reopen = Rouvrir
resolved-on = Résolu le { $time }.
mention-complaint = Critique
mention-praise = Apprécie
mention-neutral = Mentionne seulement
mention-reset = Annuler mes corrections

## What to fix

fix-title = À améliorer
fix-period = Période
fix-last-days = { $count ->
    [one] { $count } jour
   *[other] { $count } jours
}
fix-all-time = Tout
fix-dates = Du { $first } au { $last }
fix-scope = Dates et point
fix-scope-dates = Autres dates
fix-phrase = « { $phrase } » { $count } fois
fix-main-station = surtout { $station }
fix-change = { $change ->
    [rising] en hausse, { $count } avant
    [falling] en baisse, { $count } avant
   *[steady] { $count } avant
}
fix-days = { $count ->
    [one] sur { $count } jour
   *[other] sur { $count } jours
}
fix-resolved = { $count ->
    [one] { $count } résolue
   *[other] { $count } résolues
}
fix-more = { $count ->
    [one] { $count } autre thème
   *[other] { $count } autres thèmes
}
fix-praised = Apprécié :
fix-empty = Aucun thème n’a de plainte sur cette période.
fix-backfill = Les thèmes sont en cours de mise à jour, les chiffres peuvent changer : { $progress } effectués.

## Topics. A message named topic-LABEL names a model's label.

topic-ambience = Bruit et ambiance
topic-cleanliness = Propreté
topic-facilities = Locaux et équipements
topic-food = Plats et boissons
topic-location = Emplacement
topic-price = Prix
topic-staff = Personnel
topic-waiting = Attente
topics-title = Thèmes
topics-built-in = Thèmes intégrés
topics-add-title = Ajouter un thème
topics-add-hint = Les avis qui ressemblent à l’un de vos exemples reçoivent ce thème, même les anciens.
topics-examples = Exemples
topics-examples-hint = Un par ligne, avec les mots de vos clients : « parking », « se garer ».
topics-saved = Enregistré. Les anciens avis sont mis à jour en arrière-plan.
topics-remove-hint = Les avis restent, sans ce thème.

## Stations

stations-title = Points d’avis
stations-hint = Attribuez un point à chaque tablette ou code QR, pour savoir où un avis a été écrit.
stations-new = Nouveau point
stations-example = Accueil
stations-tablet = Sur une tablette, ouvrez :
stations-rename = Renommer
stations-remove-hint = Ses avis gardent son nom. Sa tablette et sa carte QR fonctionnent toujours, sans point.
stations-removed-name = { $name } (retiré)
stations-address = Adresse des cartes QR
stations-address-hint = Laissez vide pour l’adresse réseau de cet ordinateur. Si elle change, réimprimez les cartes.
card-title = Carte QR
card-hint = Un téléphone doit pouvoir joindre cette adresse, en général par votre wifi. Scannez la carte avant de l’afficher.
card-print = Imprimer

## Trends

unit-day = Jour
unit-week = Semaine
unit-month = Mois
trends-unit = Échelle
trends-title = { $unit ->
    [week] Avis par semaine
    [month] Avis par mois
   *[day] Avis par jour
}
trends-current = { $unit ->
    [week] Cette semaine
    [month] Ce mois-ci
   *[day] Aujourd’hui
}
trends-empty = Aucun avis entre { $first } et { $last }.
trends-chart = Un graphique du tableau ci-dessous
trends-table = En tableau
trends-dates = Dates
trends-earlier = Plus tôt
trends-later = Plus tard
trends-go-to = Aller à une date
trends-last-day = Dernier jour à afficher
rising-title = Mots en hausse
rising-word = Mot
rising-before = Avant
rising-now = Actuel
rising-then = Alors
rising-last-week = sur les 7 derniers jours
rising-past-week = sur les 7 jours jusqu’au { $date }
rising-hint = La part des avis contenant chaque mot { $week }, comparée aux 4 semaines précédentes.
rising-none = Aucun mot n’est nettement plus fréquent { $week } que sur les 4 semaines précédentes.
rising-too-few = Il faut 10 avis écrits { $week }, et 10 sur les 4 semaines précédentes.
drift-title = Les mots inconnus se multiplient.
drift-rate = Le modèle ignore { $rate } de ce qui a été écrit cette semaine, contre { $earlier } avant :
drift-advice = Étiquetez quelques-uns de ces avis, puis réentraînez.

## Model

model-in-use = En service
model-undo = Annuler : revenir au modèle précédent
model-device = Pour un appareil
model-device-hint = Le même modèle tourne sur un microcontrôleur :
model-built-in = Le modèle intégré, qui n’a pas appris de vos avis.
model-retrained = Votre modèle réentraîné, depuis le { $time }.
model-custom = Votre propre modèle, depuis le { $time }.
model-undone = Le modèle précédent est de nouveau en service.
model-topic-corrections = Vous avez corrigé les thèmes de { $count } avis.
model-given = La borne l’a reçu sous le nom { $file }.
model-learnt = Il a appris de { $count } de vos avis.
model-keywords = Avis corrigés : { $reviews }. Mots appris : { $words }.
model-other-languages = Autres langues :
model-download = Télécharger le modèle ({ $count } octets)
retrain = Réentraîner
retrain-adopted = Le nouveau modèle est meilleur, et il est en service.
retrain-rejected = Le modèle n’a pas changé.
retrain-hint = Un nouveau modèle apprend des avis écrits qui ont des étoiles ou votre étiquette. Il ne sert que s’il est nettement meilleur et ne repère pas moins de plaintes.
retrain-running = Entraînement en cours… Les clients peuvent continuer à écrire.
retrain-refresh = Actualiser
retrain-examples = Pour apprendre, vous avez { $complaints ->
    [one] { $complaints } plainte
   *[other] { $complaints } plaintes
} et { $others ->
    [one] { $others } autre avis
   *[other] { $others } autres avis
} ; un texte répété compte une fois.
retrain-examples-sampled = Pour apprendre, vous avez au moins { $complaints } plaintes et { $others } autres avis ; un texte répété compte une fois.
retrain-label-hint = Pour étiqueter un avis, touchez un bouton en dessous.
retrain-needs = pour réentraîner, il faut { $missing }, avec des étoiles ou votre étiquette
retrain-needs-both = pour réentraîner, il faut { $complaints } et { $others }, avec des étoiles ou votre étiquette
retrain-missing-complaints = { $count ->
    [one] { $count } plainte de plus
   *[other] { $count } plaintes de plus
}
retrain-missing-others = { $count ->
    [one] { $count } avis positif ou neutre de plus
   *[other] { $count } avis positifs ou neutres de plus
}
retrain-figures = Chaque avis étant tour à tour exclu de l’entraînement, il en a bien classé { $correct } sur { $total } et a repéré { $caught } plaintes sur { $complaints } ; { $baseline } en a bien classé { $old_correct } et repéré { $old_caught }.
retrain-original-model = le modèle d’origine
retrain-current-model = le modèle en service
retrain-lower-recall = le nouveau modèle repère moins de plaintes. { $figures }
retrain-not-better = le nouveau modèle n’est pas nettement meilleur. { $figures }
retrain-worse-lately = le nouveau modèle fait moins bien sur vos derniers avis. { $figures }
retrain-unchanged = le modèle en service a déjà appris de ces avis
retrain-below-current = le nouveau modèle repère moins de vos plaintes que celui en service
retrain-no-keywords = vos corrections de thèmes n’ont aucun mot nouveau en commun ; il en faut deux avec le même mot
retrain-conflict = le modèle en service a changé pendant l’entraînement ; recommencez
retrain-failed = l’entraînement a échoué

## Export, backups and retention

export-title = Export
export-download = Télécharger tous les avis en CSV
backups-title = Sauvegardes
backups-none = Il n’y a pas encore de sauvegarde.
backups-create = Sauvegarder maintenant
backups-latest = Dernière sauvegarde le { $time }.
backups-directory = Une sauvegarde est faite chaque jour, dans
backups-created = Sauvegarde faite.
restore-title = Restaurer une sauvegarde
restore-backup = Revenir au
restore-hint = Les avis plus récents quittent la borne, mais sont d’abord gardés dans un instantané que vous pouvez restaurer.
restore-settings = Reprendre aussi ses réglages, points, thèmes et modèles
restore-confirm = Restaurer
restore-option = { $kind ->
    [Manual] { $time }, faite par vous
    [BeforeRestore] { $time }, instantané avant restauration
    [BeforeMigration] { $time }, instantané avant mise à jour
   *[Daily] { $time }
}
restore-done = { $kind ->
    [BeforeRestore] Les avis sont ceux du { $time }, plus ceux que les clients ont écrits depuis.
   *[other] Les avis sont ceux du { $time }.
}
restore-done-settings = Les réglages, points, thèmes et modèles sont aussi ceux de la sauvegarde.
restore-done-no-settings = Les réglages et les modèles sont inchangés.
restore-undo-hint = Pour annuler, restaurez l’instantané le plus récent.
restore-stale = Une restauration a déjà eu lieu depuis l’affichage de cette page ; rien d’autre n’a changé. Pour l’annuler, restaurez l’instantané le plus récent.
damaged-warning = Le fichier { $name } est endommagé et a été mis de côté. Il ne peut pas être restauré et peut contenir des avis supprimés partout ailleurs.
damaged-deleted = Le fichier endommagé est supprimé.
damaged-delete = Supprimer le fichier endommagé
retention-title = Conservation
retention-unlimited = Les avis sont conservés sans limite.
retention-days = Jours de conservation
retention-disable = Conserver sans limite
retention-limited = Les avis sont supprimés après { $count ->
    [one] { $count } jour
   *[other] { $count } jours
}.
retention-question = Conserver les avis { $count ->
    [one] { $count } jour
   *[other] { $count } jours
} ?
retention-warning = Cela supprimerait maintenant { $count } avis d’avant le { $time }, puis les autres à échéance. Ils quittent aussi les sauvegardes : c’est irréversible.
retention-download = Pour en garder une copie, téléchargez-les d’abord.
retention-confirm = En supprimer { $count } et continuer
retention-saved = Les avis sont conservés { $count ->
    [one] { $count } jour
   *[other] { $count } jours
}. Supprimés à l’instant : { $deleted }.

## Import

import-title = Import
import-file = Un tableur, les réponses d’un formulaire ou le journal d’un appareil
import-file-hint = CSV, Excel ou ODS, zippé ou non. Un aperçu s’affiche avant tout enregistrement.
import-latest = Derniers imports
import-row-count = Lignes du fichier
import-sheet = Feuille
import-read-options = Lettres ou colonnes incorrectes ?
import-reread = Relire
import-columns = Colonnes
import-text = Texte
import-text-hint = Plusieurs colonnes sont réunies.
import-other-columns = Autres colonnes
import-refresh = Actualiser l’aperçu
import-no-text = Pas de texte
import-no-rows = Ce fichier n’a aucune ligne.
import-nothing = Il n’y a rien à importer avec ces colonnes.
import-encoding = Encodage
import-separator = Séparateur
import-header = Première ligne
import-scale = Barème
import-date = Date
import-order = Ordre de la date
import-lookalike-policy = Ces lignes sont
import-report-link = rapport
import-report-undo-link = rapport et annulation
import-unfinished = Inachevé.
import-unreadable = Ce fichier n’est pas encore lisible.
import-unreadable-rows = Certaines lignes sont illisibles.
import-column = Colonne { $number }
import-no-values = Aucune valeur
import-no-date = Sans date
import-choose-order = Choisissez l’ordre de la date ci-dessus.
import-choose-scale = Choisissez le barème ci-dessus.
import-scale-option = Sur { $scale }
import-rescaled = Les notes sur { $scale } deviennent des étoiles sur 5.
import-rows = { $count ->
    [one] Ligne { $numbers }
   *[other] Lignes { $numbers }
}
import-lookalikes = { $count ->
    [one] { $count } ligne ressemble à un avis antérieur
   *[other] { $count } lignes ressemblent à des avis antérieurs
}, mais il manque l’heure pour le prouver.
import-confirm = Importer { $count } avis
import-undone = L’import est annulé.
import-undone-counts = Avis retirés : { $removed }. Rétablis : { $reverted }.
import-ambiguous-date = { $value } peut commencer par le jour ou par le mois
import-ambiguous-scale = aucune note ne dépasse 5, mais le nom de la colonne mentionne { $scale }
import-advice-sheet = choisissez la feuille ci-dessous
import-advice-encoding = choisissez l’encodage ci-dessous
import-advice-separator = choisissez le séparateur ci-dessous
import-advice-header = indiquez ci-dessous si la première ligne nomme les colonnes
import-failure-advice = { $cause } ; { $advice }
encoding-western = Europe occidentale
encoding-mac = Europe occidentale (Mac)
encoding-central = Europe centrale
encoding-baltic = Balte
encoding-cyrillic = Cyrillique
encoding-greek = Grec
encoding-turkish = Turc
encoding-hebrew = Hébreu
encoding-arabic = Arabe
encoding-thai = Thaï
encoding-vietnamese = Vietnamien
encoding-simplified-chinese = Chinois simplifié
encoding-traditional-chinese = Chinois traditionnel
encoding-japanese = Japonais
encoding-korean = Coréen
separator-comma = Virgule
separator-semicolon = Point-virgule
separator-tab = Tabulation
separator-bar = Barre verticale
separator-at = Arobase
header-present = Nomme les colonnes
header-absent = Est un avis
order-day = Jour d’abord : 31/01
order-month = Mois d’abord : 01/31
lookalikes-automatic = Selon les autres lignes
lookalikes-skip = Les mêmes avis
lookalikes-add = Des avis différents
outcome-added = { $tense ->
    [future] À enregistrer
   *[past] Enregistrées
}
outcome-updated = { $tense ->
    [future] Déjà là, à mettre à jour avec ces colonnes
   *[past] Déjà là, et mises à jour avec ces colonnes
}
outcome-already-stored = Déjà là
outcome-empty = Écartées : ni texte ni étoiles
outcome-deleted = Écartées : supprimées par vous
outcome-expired = Écartées : durée de conservation dépassée
outcome-too-long = Écartées : plus de 32 767 caractères
outcome-unreadable = Écartées : ligne illisible
ignored-date = Sur { $count ->
    [one] { $count } ligne
   *[other] { $count } lignes
}, la date est illisible ou future ; cette cellule est écartée.
ignored-stars = Sur { $count ->
    [one] { $count } ligne
   *[other] { $count } lignes
}, la note ne correspond pas à ce barème ; cette cellule est écartée.
ignored-label = Sur { $count ->
    [one] { $count } ligne
   *[other] { $count } lignes
}, l’étiquette n’est ni negative, ni neutral, ni positive ; cette cellule est écartée.
summary-added = Nouveaux avis : { $count }.
summary-updated = Mis à jour : { $count }.
summary-already-stored = Déjà là : { $count }.
summary-skipped = Écartés : { $count }.
report-title = Rapport d’import
report-unfinished = Cet import n’est pas terminé. S’il a été interrompu, réimportez le fichier pour ajouter le reste, ou annulez-le.
report-reviews = Voir les avis
report-undo-title = Un problème ?
report-undo-hint = L’annulation retire les avis ajoutés, avec vos étiquettes, et rétablit ceux qui ont été mis à jour. Vous pourrez ensuite réimporter le fichier.
report-undo = Annuler cet import
report-undo-blocked = Pour annuler cet import, annulez d’abord les suivants, dans Données.

## Settings

settings-title = Votre borne
settings-language = Langue des clients
settings-alert = Alerte au personnel (facultatif)
settings-alert-test = Envoyer un test
settings-preview-title = Essayer
settings-preview = Ouvrir la page client
settings-language-hint = La page client s’ouvre dans cette langue.
settings-alert-hint = L’adresse d’un webhook, par exemple de Slack, Discord ou Home Assistant. De l’aide est alors proposée aux clients mécontents.
settings-alert-answered = L’adresse a répondu { $status }. Vérifiez que le test est arrivé : certains services, comme Home Assistant, répondent ainsi à tout webhook.
settings-alert-unsaved = Cette adresse n’est pas encore enregistrée.
settings-owner-language = Langue de vos pages
settings-owner-language-hint = Ne vaut que pour ce navigateur.
settings-unusable-messages = Ces messages de { $file } sont ignorés, à cause d’un nom ou d’une variable inconnus : { $ids }
settings-question = Votre question ({ $language })
settings-other-languages = Autres langues
settings-languages = Langues proposées aux clients
settings-languages-hint = Chacune a son modèle et figure dans le choix de langue.
settings-staff-title = Messages à votre personnel
settings-summary = Résumé quotidien
settings-summary-hint = Les chiffres et les thèmes de la veille, à la même adresse.
settings-summary-off = Désactivé
settings-summary-time = À { $time }
settings-share-text = Laisser le texte des avis quitter la borne
settings-share-text-hint = Les alertes citent alors l’avis, et les résumés les expressions les plus fréquentes.

## The web hook

hook-test = Ceci est un test de l’alerte de la borne d’avis.
hook-help = Un client demande de l’aide à la borne d’avis.
hook-help-station = Un client demande de l’aide à la borne d’avis ({ $station }).
hook-summary-day = Résumé du { $date }.
hook-summary-days = Résumé du { $first } au { $last }.
hook-summary-counts = Avis : { $reviews }. Plaintes : { $complaints }. À vérifier : { $unsure }.
hook-summary-stars = Moyenne des étoiles : { $stars }.

## Errors

error-passphrases-differ = les deux phrases secrètes diffèrent
error-invalid-date = { $value } n’est pas une date comme 2027-01-31
error-invalid-days = { $value } n’est pas un nombre de jours de 1 à 36 500
error-invalid-option = { $value } ne fait pas partie des choix
error-invalid-field = { $value } n’est pas un choix pour { $name }
error-no-days = indiquez un nombre de jours
error-no-review = cet avis n’existe pas ; il a peut-être été supprimé
error-no-backup = aucune sauvegarde ne s’appelle { $name }
error-no-import = cet import n’existe pas ; il a peut-être été annulé
error-no-file = choisissez un fichier
error-no-alert-url = saisissez d’abord l’adresse de l’alerte
error-stale-undo = ce modèle n’est plus en service
error-already-imported = ce fichier a déjà été importé ; voir Données
error-upload-failed = l’envoi a échoué : { $cause }
error-upload-expired = le fichier envoyé n’est plus là ; choisissez-le à nouveau
error-file-too-large = ce fichier fait { $size } Mio, et la limite est de { $max } Mio. Zippez-le ou divisez-le
error-too-many-rows = un fichier peut avoir au plus { $rows } lignes et { $size } Mio de texte ; divisez-le
error-open-question = rien n’a été importé, car { $question }
error-import-stopped = l’import s’est arrêté après { $count } avis ({ $cause }) ; réimporter ajoute le reste
error-later-imports = annulez d’abord les imports suivants
error-damaged-backup = la sauvegarde est endommagée ; essayez-en une autre
error-no-damaged-file = aucun fichier endommagé ne s’appelle { $name }
error-copy-remains = l’avis est supprimé, mais une copie peut subsister ; un nouvel essai suivra : { $cause }
error-wrong-passphrase = ce n’est pas la phrase secrète
error-wrong-code = ce n’est pas le code affiché par « lexmote kiosk » à son dernier lancement
error-passphrase-length = une phrase secrète compte de { $min } à { $max } caractères ; essayez quatre mots
error-login-backoff = trop d’essais ; attendez { $seconds } s, puis réessayez
error-login-rate = trop d’essais ; attendez une minute, puis réessayez
error-search-characters = une recherche compte au plus { $max } caractères
error-search-words = une recherche compte au plus { $max } mots
error-search-empty = une recherche demande un mot, un nombre ou un émoji
error-reversed-dates = la première date est après la dernière
error-alert-url = l’adresse de l’alerte doit être une URL commençant par https:// ou http://
error-alert-status = l’adresse de l’alerte a répondu { $status }
error-alert-unreachable = l’adresse de l’alerte n’a pas répondu : { $cause }
error-alert-rate = plus de { $max } alertes ont été demandées en une minute
error-summary-needs-url = le résumé quotidien demande l’adresse de l’alerte
error-too-long = { $field } compte { $length } caractères ; le maximum est { $max }
field-name = le nom
field-question = la question
field-note = la note
field-example = un exemple
error-no-topic = ce thème n’existe pas
error-built-in-topic = seuls vos propres thèmes sont modifiables
error-topic-count = vous pouvez ajouter au plus { $max } thèmes
error-topic-unnamed = un thème doit avoir un nom
error-topic-separator = le nom d’un thème ne doit pas contenir { $separator }
error-topic-exists = un thème s’appelle déjà { $name }
error-example-count = un thème demande de 1 à { $max } exemples, pas { $count }
error-example-vague = { $value } ne contient aucun mot distinctif
error-no-station = ce point n’existe pas
error-station-count = une borne peut avoir au plus { $max } points
error-station-unnamed = un point doit avoir un nom
error-station-exists = un point s’appelle déjà { $name }
error-loopback-only = les téléphones ne peuvent pas joindre cette borne, qui n’a donc pas encore de cartes QR. Lancez-la avec --listen 0.0.0.0:8080
error-invalid-address = { $value } n’est pas une adresse comme http://192.168.1.20:8080
error-unknown-host = la borne ne répond pas au nom { $host }. Lancez-la avec --host { $host }
error-unreachable-address = les téléphones ne peuvent pas joindre cette borne à { $host } ; choisissez une autre adresse pour les cartes QR
