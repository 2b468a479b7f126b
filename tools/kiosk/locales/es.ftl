# Model-written translation of en.ftl.

language-name = Español

## The customer's page and the QR card

customer-question = ¿Qué tal su visita?
customer-stars = Su valoración (opcional)
star-rating = { $count } de 5 estrellas
customer-clear-stars = Borrar valoración
customer-limit = Máximo { $max } caracteres
customer-text = Cuéntenoslo con sus palabras
customer-send = Enviar
customer-privacy = Solo lo leerá nuestro equipo.
customer-language = Idioma
customer-help = Pedir ayuda al personal
customer-done = Listo
step-thanks = ¡Gracias!
step-thanks-detail = Hemos recibido su opinión.
step-sorry = Lo sentimos
step-sorry-detail = Gracias por decírnoslo. Lo leeremos e intentaremos mejorar.
step-called = Hemos avisado al personal
step-called-detail = Espere aquí un momento, por favor. Si no viene nadie, diríjase al personal.
step-uncalled = No hemos podido avisar al personal
step-uncalled-detail = Diríjase al personal, por favor.
step-lost = Aquí no hay nada
step-lost-detail = Puede que la dirección esté mal escrita.
problem-empty = Escriba unas palabras o elija estrellas, por favor.
problem-long = Supera los { $max } caracteres. Acórtelo, por favor.
problem-busy = No se ha guardado porque hay demasiados envíos. Inténtelo de nuevo.
problem-unsaved = Lo sentimos, no se ha podido guardar su opinión. Inténtelo de nuevo o avise al personal.
problem-offline = Lo sentimos, no se ha enviado. Inténtelo de nuevo o avise al personal.
problem-idle = ¿Sigue ahí? Toque la pantalla o pulse una tecla; si no, se borrará.
card-instruction = Escanéelo con la cámara del teléfono y cuéntenoslo.
preview-warning = Las opiniones y los avisos enviados aquí son reales.
preview-back = Volver a su página

## Numbers and dates

number = { $value }
percent = { $value } %
fraction = { $count } de { $total }
date = { $day } { $month } { $year }
day-and-month = { $day } { $month }
month-and-year = { $month } { $year }
date-and-time = { $date }, { $time }
month-name = { $month ->
    [1] ene
    [2] feb
    [3] mar
    [4] abr
    [5] may
    [6] jun
    [7] jul
    [8] ago
    [9] sept
    [10] oct
    [11] nov
   *[12] dic
}
review-count = { $count ->
    [one] { $count } opinión
   *[other] { $count } opiniones
}
complaint-count = { $count ->
    [one] { $count } queja
   *[other] { $count } quejas
}

## All of the owner's pages

kiosk-title = Quiosco de opiniones
sections = Secciones
section-reviews = Opiniones
section-trends = Evolución
section-model = Modelo
section-data = Datos
section-settings = Ajustes
name = Nombre
stars = Estrellas
save = Guardar
apply = Aplicar
show = Mostrar
preview = Vista previa
cancel = Cancelar
dismiss = Descartar
add = Añadir
edit = Editar
remove = Quitar
removed = Quitado.
option-none = Ninguna
option-choose = Elija una
option-automatic = Automático
option-any = Cualquiera
saved = Guardado.
failed-title = No ha funcionado
back-to-reviews = Volver a las opiniones
kiosk-unreachable = No ha funcionado: el quiosco no responde.
warning-unsaved = Desde el arranque, no se pudo guardar una opinión { $count ->
    [one] { $count } vez
   *[other] { $count } veces
}, y se avisó a los clientes. ¿Está lleno el disco?
warning-backup = La copia de hoy ha fallado y se reintentará.
warning-purge = Pueden quedar opiniones eliminadas o caducadas en una copia.
warning-topics = No se han podido asignar temas a las opiniones anteriores.
warning-alert = El aviso al personal ha fallado { $count ->
    [one] { $count } vez
   *[other] { $count } veces
}, la última el { $time }.
warning-alert-link = Pruébelo en Ajustes.

## Signing in

login-title = Administración
login-reset = ¿La ha olvidado? En el equipo del quiosco, esto crea otra y conserva sus opiniones:
setup-title = Configure su quiosco
setup-code-hint = Apareció al iniciar «lexmote kiosk».
setup-passphrase-hint = Al menos { $count } caracteres. Mejor varias palabras.
login-passphrase = Contraseña
setup-code = Código de configuración
setup-passphrase = Elija una contraseña
setup-confirmation = Repítala
setup-start = Empezar
sign-out = Salir
sign-in = Entrar
signed-out-station = Este navegador mostró la página del cliente y se cerró su sesión. Para probarla sin salir, ábrala desde Ajustes.
signed-out-idle = Se cerró su sesión por inactividad.

## Reviews

category-complaints = Quejas
category-unsure = Por revisar
category-neutral = Neutras
category-positive = Positivas
category-spam = Spam
category-burst = Ráfagas
category-all = Todas
badge-complaints = Queja
badge-unsure = Por revisar
badge-neutral = Neutra
badge-positive = Positiva
badge-spam = Spam
badge-burst = En ráfaga
source-kiosk = Este quiosco
source-import = Una hoja de cálculo
source-device = Un dispositivo
categories = Categorías
filters = Filtros
filter-category = Categoría
filter-from = Desde
filter-to = Hasta
filter-source = Origen
filter-station = Punto
filter-topic = Tema
filter-polarity = Qué dice del tema
filter-status = Estado
status-open = Sin resolver
status-resolved = Resuelta
filter-phrase = Solo con esta expresión
filter-clear = Borrar
search = Buscar
search-label = Buscar opiniones
search-all = Buscar en todas
unsure-hint = El modelo dudó, no halló una opinión o discrepa de las estrellas. Un toque clasifica cada una y le enseña.
older-reviews = Opiniones anteriores
empty-category = Aquí no hay nada.
week-title = Los últimos 7 días
week-before = antes { $value }
empty-kiosk = Aún no hay opiniones.
empty-write = Escribir la primera
empty-import = Importar una hoja de cálculo
empty-category-search = Ninguna opinión de esta categoría coincide.
empty-search = Ninguna opinión coincide.
bursts-notice = { $count ->
    [one] { $count } opinión llegó
   *[other] { $count } opiniones llegaron
} más rápido de lo que escribe una persona.
bursts-hint = Se conservan, pero no cuentan hasta que usted lo decida.
bursts-marked = Marcadas como spam: { $count }.
bursts-released = Ya cuentan: { $count }.
bursts-release = Contarlas todas
bursts-spam = Marcar todas como spam
your-label = Su etiqueta
delete = Eliminar
delete-confirm = Eliminar para siempre
review-stars-only = Solo estrellas
review-title = Una opinión
review-imported = Importada el { $time }
review-from-device = de un dispositivo
review-prediction = Según el modelo, { $label ->
    [negative] negativa
    [positive] positiva
   *[neutral] neutra
} ({ $probability })
review-no-prediction = { $reason ->
    [unfamiliar] Ningún modelo conoce estas palabras
    [uncertain] El modelo no está seguro
    [non-interpretive] El modelo no halla una opinión
   *[empty] No tiene palabras
}
review-deleted = La opinión se ha eliminado, también de las copias.
review-deleted-caveat = Una copia dañada puede contenerla aún: vea Datos.
resolve = Resolver
resolve-edit = Editar la nota
resolve-note = Qué se hizo (opcional)
resolve-confirm = Marcar como resuelta
resolve-reopen = Reabrir
resolved-on = Resuelta el { $time }.
mention-complaint = Se queja de
mention-praise = Elogia
mention-neutral = Solo menciona
mention-reset = Deshacer mis correcciones

## What to fix

fix-title = Qué mejorar
fix-period = Periodo
fix-last-days = { $count ->
    [one] { $count } día
   *[other] { $count } días
}
fix-all-time = Todo
fix-dates = Del { $first } al { $last }
fix-scope = Fechas y punto
fix-scope-dates = Otras fechas
fix-phrase = «{ $phrase }» { $count ->
    [one] { $count } vez
   *[other] { $count } veces
}
fix-main-station = sobre todo en { $station }
fix-change = { $change ->
    [rising] en aumento, antes { $count }
    [falling] en descenso, antes { $count }
   *[steady] antes { $count }
}
fix-days = { $count ->
    [one] en { $count } día
   *[other] en { $count } días
}
fix-resolved = { $count ->
    [one] { $count } resuelta
   *[other] { $count } resueltas
}
fix-more = { $count ->
    [one] { $count } tema más
   *[other] { $count } temas más
}
fix-praised = Elogios:
fix-empty = Ningún tema tiene quejas en este periodo.
fix-backfill = Los temas se están actualizando y las cifras pueden cambiar: { $progress } completado.

## Topics. A message named topic-LABEL names a model's label.

topic-ambience = Ruido y ambiente
topic-cleanliness = Limpieza
topic-facilities = Salas e instalaciones
topic-food = Comida y bebida
topic-location = Ubicación
topic-price = Precio
topic-staff = Personal
topic-waiting = Espera
topics-title = Temas
topics-built-in = Temas incluidos
topics-add-title = Añadir un tema
topics-add-hint = Las opiniones parecidas a alguno de sus ejemplos reciben el tema, también las anteriores.
topics-examples = Frases de ejemplo
topics-examples-hint = Una por línea, con las palabras de sus clientes: «aparcamiento», «dónde aparcar».
topics-saved = Guardado. Las opiniones anteriores se actualizan en segundo plano.
topics-remove-hint = Las opiniones se conservan, sin este tema.

## Stations

stations-title = Puntos de opinión
stations-hint = Dé a cada tableta o código QR su propio punto, para ver dónde se escribió cada opinión.
stations-new = Nuevo punto
stations-example = Recepción
stations-tablet = En una tableta, abra:
stations-rename = Renombrar
stations-remove-hint = Sus opiniones conservan el nombre. Su tableta y su tarjeta QR siguen funcionando, sin punto.
stations-removed-name = { $name } (quitado)
stations-address = Dirección de las tarjetas QR
stations-address-hint = Déjela vacía para usar la dirección de este equipo en la red. Si cambia, vuelva a imprimir las tarjetas.
card-title = Tarjeta QR
card-hint = El teléfono debe poder llegar a esta dirección, normalmente por su wifi. Escanee la tarjeta antes de colocarla.
card-print = Imprimir

## Trends

unit-day = Día
unit-week = Semana
unit-month = Mes
trends-unit = Escala
trends-title = { $unit ->
    [week] Opiniones por semana
    [month] Opiniones por mes
   *[day] Opiniones por día
}
trends-current = { $unit ->
    [week] Esta semana
    [month] Este mes
   *[day] Hoy
}
trends-empty = No hay opiniones entre { $first } y { $last }.
trends-chart = Un gráfico de la tabla siguiente
trends-table = Como tabla
trends-dates = Fechas
trends-earlier = Antes
trends-later = Después
trends-go-to = Ir a una fecha
trends-last-day = Último día que mostrar
rising-title = Palabras en aumento
rising-word = Palabra
rising-before = Antes
rising-now = Ahora
rising-then = Entonces
rising-last-week = en los últimos 7 días
rising-past-week = en los 7 días hasta el { $date }
rising-hint = La proporción de opiniones con cada palabra { $week }, frente a las 4 semanas anteriores.
rising-none = Ninguna palabra es claramente más frecuente { $week } que en las 4 semanas anteriores.
rising-too-few = Hacen falta 10 opiniones escritas { $week } y 10 en las 4 semanas anteriores.
drift-title = Aumentan las palabras desconocidas.
drift-rate = El modelo desconoce el { $rate } de lo escrito esta semana; antes, el { $earlier }:
drift-advice = Etiquete algunas de esas opiniones y vuelva a entrenar.

## Model

model-in-use = En uso
model-undo = Deshacer: volver al modelo anterior
model-device = Para un dispositivo
model-device-hint = El mismo modelo funciona en un microcontrolador:
model-built-in = El modelo incluido, que no ha aprendido de sus opiniones.
model-retrained = Su modelo reentrenado, desde el { $time }.
model-custom = Su propio modelo, desde el { $time }.
model-undone = El modelo anterior vuelve a estar en uso.
model-topic-corrections = Ha corregido los temas de { $count ->
    [one] { $count } opinión
   *[other] { $count } opiniones
}.
model-given = El quiosco lo recibió como { $file }.
model-learnt = Aprendió de { $count } de sus opiniones.
model-keywords = Opiniones corregidas: { $reviews }. Palabras aprendidas de ellas: { $words }.
model-other-languages = Otros idiomas:
model-download = Descargar el modelo ({ $count } bytes)
retrain = Reentrenar
retrain-adopted = El nuevo modelo es mejor y ya está en uso.
retrain-rejected = El modelo no ha cambiado.
retrain-hint = Un nuevo modelo aprende de las opiniones escritas que tienen estrellas o su etiqueta. Solo se usa si es claramente mejor y no detecta menos quejas.
retrain-running = Reentrenando… Los clientes pueden seguir escribiendo.
retrain-refresh = Actualizar
retrain-examples = Para aprender hay { $complaints ->
    [one] { $complaints } queja
   *[other] { $complaints } quejas
} y { $others ->
    [one] { $others } opinión más
   *[other] { $others } opiniones más
}; un texto repetido cuenta una vez.
retrain-examples-sampled = Para aprender hay al menos { $complaints } quejas y { $others } opiniones más; un texto repetido cuenta una vez.
retrain-label-hint = Para etiquetar una opinión, toque un botón bajo ella.
retrain-needs = reentrenar requiere { $missing }, con estrellas o su etiqueta
retrain-needs-both = reentrenar requiere { $complaints } y { $others }, con estrellas o su etiqueta
retrain-missing-complaints = { $count ->
    [one] { $count } queja más
   *[other] { $count } quejas más
}
retrain-missing-others = { $count ->
    [one] { $count } opinión positiva o neutra más
   *[other] { $count } opiniones positivas o neutras más
}
retrain-figures = Apartando por turnos cada opinión del entrenamiento, acertó { $correct } de { $total } y detectó { $caught } de { $complaints } quejas; { $baseline } acertó { $old_correct } y detectó { $old_caught }.
retrain-original-model = el modelo original
retrain-current-model = el modelo en uso
retrain-lower-recall = el nuevo modelo detecta menos quejas. { $figures }
retrain-not-better = el nuevo modelo no es claramente mejor. { $figures }
retrain-worse-lately = el nuevo modelo es peor con sus últimas opiniones. { $figures }
retrain-unchanged = el modelo en uso ya ha aprendido de estas opiniones
retrain-below-current = el nuevo modelo detecta menos quejas que el modelo en uso
retrain-no-keywords = sus correcciones de temas no comparten ninguna palabra nueva; hacen falta dos con la misma
retrain-conflict = el modelo en uso cambió durante el entrenamiento; repítalo
retrain-failed = el entrenamiento ha fallado

## Export, backups and retention

export-title = Exportar
export-download = Descargar todas las opiniones en CSV
backups-title = Copias de seguridad
backups-none = Aún no hay ninguna copia.
backups-create = Hacer una copia ahora
backups-latest = Última copia: { $time }.
backups-directory = Se hace una cada día, en
backups-created = Copia hecha.
restore-title = Restaurar una copia
restore-backup = Volver a
restore-hint = Las opiniones más recientes salen del quiosco, pero antes se guardan en una instantánea que puede restaurar.
restore-settings = Recuperar también sus ajustes, puntos, temas y modelos
restore-confirm = Restaurar
restore-option = { $kind ->
    [Manual] { $time }, hecha por usted
    [BeforeRestore] { $time }, instantánea antes de restaurar
    [BeforeMigration] { $time }, instantánea antes de actualizar
   *[Daily] { $time }
}
restore-done = { $kind ->
    [BeforeRestore] Las opiniones están como el { $time }, más las que han escrito los clientes desde entonces.
   *[other] Las opiniones están como el { $time }.
}
restore-done-settings = Los ajustes, puntos, temas y modelos también son los de la copia.
restore-done-no-settings = Los ajustes y los modelos no han cambiado.
restore-undo-hint = Para deshacerlo, restaure la instantánea más reciente.
restore-stale = Ya se hizo una restauración desde que se mostró esa página, así que no se ha cambiado nada más. Para deshacerla, restaure la instantánea más reciente.
damaged-warning = El archivo { $name } está dañado y se ha apartado. No se puede restaurar y puede contener opiniones eliminadas en todas las demás partes.
damaged-deleted = El archivo dañado se ha eliminado.
damaged-delete = Eliminar el archivo dañado
retention-title = Conservación
retention-unlimited = Las opiniones se conservan para siempre.
retention-days = Días que se conserva una opinión
retention-disable = Conservarlas para siempre
retention-limited = Las opiniones se eliminan al cumplir { $count ->
    [one] { $count } día
   *[other] { $count } días
}.
retention-question = ¿Conservar las opiniones { $count ->
    [one] { $count } día
   *[other] { $count } días
}?
retention-warning = Ahora { $count ->
    [one] se eliminaría { $count } opinión anterior
   *[other] se eliminarían { $count } opiniones anteriores
} al { $time }, y otras según caduquen. También salen de las copias, así que no se puede deshacer.
retention-download = Para guardar una copia, descárguelas antes.
retention-confirm = Eliminar { $count } y continuar
retention-saved = Las opiniones se conservan { $count ->
    [one] { $count } día
   *[other] { $count } días
}. Eliminadas ahora: { $deleted }.

## Import

import-title = Importar
import-file = Una hoja de cálculo, las respuestas de un formulario o el registro de un dispositivo
import-file-hint = CSV, Excel u ODS, comprimido o no. Verá una vista previa antes de guardar nada.
import-latest = Últimas importaciones
import-row-count = Filas del archivo
import-sheet = Hoja
import-read-options = ¿Letras o columnas incorrectas?
import-reread = Leer de nuevo
import-columns = Columnas
import-text = Texto
import-text-hint = Si hay varias columnas, se unen.
import-other-columns = Otras columnas
import-refresh = Actualizar la vista previa
import-no-text = Sin texto
import-no-rows = Este archivo no tiene filas.
import-nothing = Con estas columnas no hay nada que importar.
import-encoding = Codificación
import-separator = Separador
import-header = Primera fila
import-scale = Escala
import-date = Fecha
import-order = Orden de la fecha
import-lookalike-policy = Esas filas son
import-report-link = informe
import-report-undo-link = informe y Deshacer
import-unfinished = Sin terminar.
import-unreadable = Este archivo aún no se puede leer.
import-unreadable-rows = Algunas filas no se pueden leer.
import-column = Columna { $number }
import-no-values = Sin valores
import-no-date = Sin fecha
import-choose-order = Elija arriba el orden de la fecha.
import-choose-scale = Elija arriba la escala.
import-scale-option = Sobre { $scale }
import-rescaled = Las notas sobre { $scale } pasan a estrellas sobre 5.
import-rows = { $count ->
    [one] Fila { $numbers }
   *[other] Filas { $numbers }
}
import-lookalikes = { $count ->
    [one] { $count } fila parece una opinión anterior
   *[other] { $count } filas parecen opiniones anteriores
}, pero falta la hora para confirmarlo.
import-confirm = { $count ->
    [one] Importar { $count } opinión
   *[other] Importar { $count } opiniones
}
import-undone = La importación se ha deshecho.
import-undone-counts = Opiniones quitadas: { $removed }. Revertidas: { $reverted }.
import-ambiguous-date = { $value } puede empezar por el día o por el mes
import-ambiguous-scale = ninguna nota supera 5, pero el nombre de la columna menciona { $scale }
import-advice-sheet = elija abajo la hoja
import-advice-encoding = elija abajo la codificación
import-advice-separator = elija abajo el separador
import-advice-header = indique abajo si la primera fila nombra las columnas
import-failure-advice = { $cause }; { $advice }
encoding-western = Europa occidental
encoding-mac = Europa occidental (Mac)
encoding-central = Europa central
encoding-baltic = Báltico
encoding-cyrillic = Cirílico
encoding-greek = Griego
encoding-turkish = Turco
encoding-hebrew = Hebreo
encoding-arabic = Árabe
encoding-thai = Tailandés
encoding-vietnamese = Vietnamita
encoding-simplified-chinese = Chino simplificado
encoding-traditional-chinese = Chino tradicional
encoding-japanese = Japonés
encoding-korean = Coreano
separator-comma = Coma
separator-semicolon = Punto y coma
separator-tab = Tabulador
separator-bar = Barra vertical
separator-at = Arroba
header-present = Nombra las columnas
header-absent = Es una opinión
order-day = Primero el día: 31/01
order-month = Primero el mes: 01/31
lookalikes-automatic = Según las demás filas
lookalikes-skip = Las mismas opiniones
lookalikes-add = Opiniones distintas
outcome-added = { $tense ->
    [future] Se guardarán
   *[past] Guardadas
}
outcome-updated = { $tense ->
    [future] Ya están, y se actualizarán con estas columnas
   *[past] Ya estaban, y se actualizaron con estas columnas
}
outcome-already-stored = Ya están
outcome-empty = Omitidas: sin texto ni estrellas
outcome-deleted = Omitidas: usted las eliminó
outcome-expired = Omitidas: superan el plazo de conservación
outcome-too-long = Omitidas: más de 32.767 caracteres
outcome-unreadable = Omitidas: la fila no se puede leer
ignored-date = En { $count ->
    [one] { $count } fila
   *[other] { $count } filas
} la fecha es ilegible o futura, y se omite esa celda.
ignored-stars = En { $count ->
    [one] { $count } fila
   *[other] { $count } filas
} la nota no encaja en esta escala, y se omite esa celda.
ignored-label = En { $count ->
    [one] { $count } fila
   *[other] { $count } filas
} la etiqueta no es negative, neutral ni positive, y se omite esa celda.
summary-added = Opiniones nuevas: { $count }.
summary-updated = Actualizadas: { $count }.
summary-already-stored = Ya estaban: { $count }.
summary-skipped = Omitidas: { $count }.
report-title = Informe de importación
report-unfinished = Esta importación no ha terminado. Si se interrumpió, importe de nuevo el archivo para añadir el resto, o deshágala.
report-reviews = Ver las opiniones
report-undo-title = ¿Algo no está bien?
report-undo-hint = Deshacer quita las opiniones añadidas, con las etiquetas que les puso, y revierte las actualizadas. Después puede importar de nuevo el archivo.
report-undo = Deshacer esta importación
report-undo-blocked = Para deshacerla, deshaga antes las posteriores, en Datos.

## Settings

settings-title = Su quiosco
settings-language = Idioma de los clientes
settings-alert = Aviso al personal (opcional)
settings-alert-test = Enviar un aviso de prueba
settings-preview-title = Pruébelo
settings-preview = Abrir la página del cliente
settings-language-hint = La página del cliente empieza en este idioma.
settings-alert-hint = La dirección de un webhook, como los de Slack, Discord o Home Assistant. Con ella se ofrece ayuda a los clientes descontentos.
settings-alert-answered = La dirección respondió { $status }. Compruebe que la prueba llegó al personal: algunos servicios, como Home Assistant, responden así a cualquier webhook.
settings-alert-unsaved = Esta dirección aún no está guardada.
settings-owner-language = Idioma de sus páginas
settings-owner-language-hint = Solo se aplica a este navegador.
settings-unusable-messages = Estos mensajes de { $file } se ignoran por un nombre o una variable desconocidos: { $ids }
settings-question = Su pregunta ({ $language })
settings-other-languages = Otros idiomas
settings-languages = Idiomas para los clientes
settings-languages-hint = Cada uno tiene su modelo y aparece en el selector de idioma.
settings-staff-title = Mensajes a su personal
settings-summary = Resumen diario
settings-summary-hint = Las cifras y los temas del día anterior, a la misma dirección.
settings-summary-off = Desactivado
settings-summary-time = Hora: { $time }
settings-share-text = Permitir que el texto salga del quiosco
settings-share-text-hint = Los avisos citarán la opinión, y los resúmenes, las expresiones más frecuentes.

## The web hook

hook-test = Esta es una prueba del aviso al personal del quiosco de opiniones.
hook-help = Un cliente pide ayuda en el quiosco de opiniones.
hook-help-station = Un cliente pide ayuda en el quiosco de opiniones ({ $station }).
hook-summary-day = Resumen del { $date }.
hook-summary-days = Resumen del { $first } al { $last }.
hook-summary-counts = Opiniones: { $reviews }. Quejas: { $complaints }. Por revisar: { $unsure }.
hook-summary-stars = Media de estrellas: { $stars }.

## Errors

error-passphrases-differ = las dos contraseñas no coinciden
error-invalid-date = { $value } no es una fecha como 2027-01-31
error-invalid-days = { $value } no es un número de días entre 1 y 36.500
error-invalid-option = { $value } no es una de las opciones
error-invalid-field = { $value } no es una opción para { $name }
error-no-days = indique un número de días
error-no-review = esa opinión no existe; puede que se haya eliminado
error-no-backup = ninguna copia se llama { $name }
error-no-import = esa importación no existe; puede que se haya deshecho
error-no-file = elija un archivo
error-no-alert-url = escriba antes la dirección del aviso
error-stale-undo = ese modelo ya no está en uso
error-already-imported = este archivo ya se ha importado; vea Datos
error-upload-failed = la subida ha fallado: { $cause }
error-upload-expired = el archivo subido ya no está; elíjalo de nuevo
error-file-too-large = este archivo ocupa { $size } MiB y el límite es { $max } MiB. Comprímalo o divídalo
error-too-many-rows = un archivo puede tener como máximo { $rows } filas y { $size } MiB de texto; divídalo
error-open-question = no se ha importado nada, porque { $question }
error-import-stopped = la importación se detuvo tras { $count } opiniones ({ $cause }); importar de nuevo añade el resto
error-later-imports = deshaga antes las importaciones posteriores
error-damaged-backup = la copia está dañada; pruebe con otra
error-no-damaged-file = ningún archivo dañado se llama { $name }
error-copy-remains = la opinión se ha eliminado, pero puede quedar una copia; se reintentará: { $cause }
error-wrong-passphrase = esa no es la contraseña
error-wrong-code = ese no es el código que mostró «lexmote kiosk» en su último inicio
error-passphrase-length = una contraseña necesita de { $min } a { $max } caracteres; pruebe con cuatro palabras
error-login-backoff = demasiados intentos; espere { $seconds } s y vuelva a probar
error-login-rate = demasiados intentos; espere un minuto y vuelva a probar
error-search-characters = una búsqueda puede tener como máximo { $max } caracteres
error-search-words = una búsqueda puede tener como máximo { $max } palabras
error-search-empty = una búsqueda necesita una palabra, un número o un emoji
error-reversed-dates = la primera fecha es posterior a la última
error-alert-url = la dirección del aviso debe ser una URL que empiece por https:// o http://
error-alert-status = la dirección del aviso respondió { $status }
error-alert-unreachable = la dirección del aviso no respondió: { $cause }
error-alert-rate = se pidieron más de { $max } avisos en un minuto
error-summary-needs-url = el resumen diario necesita la dirección del aviso
error-too-long = { $field } tiene { $length } caracteres; el máximo es { $max }
field-name = el nombre
field-question = la pregunta
field-note = la nota
field-example = una frase de ejemplo
error-no-topic = ese tema no existe
error-built-in-topic = solo se pueden cambiar sus propios temas
error-topic-count = puede añadir como máximo { $max } temas
error-topic-unnamed = un tema necesita un nombre
error-topic-separator = el nombre de un tema no puede contener { $separator }
error-topic-exists = ya hay un tema llamado { $name }
error-example-count = un tema necesita de 1 a { $max } frases de ejemplo, no { $count }
error-example-vague = { $value } no tiene ninguna palabra distintiva
error-no-station = ese punto no existe
error-station-count = un quiosco puede tener como máximo { $max } puntos
error-station-unnamed = un punto necesita un nombre
error-station-exists = ya hay un punto llamado { $name }
error-loopback-only = los teléfonos no llegan a este quiosco, así que aún no hay tarjetas QR. Inícielo con --listen 0.0.0.0:8080
error-invalid-address = { $value } no es una dirección como http://192.168.1.20:8080
error-unknown-host = el quiosco no responde al nombre { $host }. Inícielo con --host { $host }
error-unreachable-address = los teléfonos no llegan a este quiosco en { $host }; elija otra dirección para las tarjetas QR
