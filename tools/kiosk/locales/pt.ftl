# Model-written translation of en.ftl.

language-name = Português

## The customer's page and the QR card

customer-question = Como foi a sua visita?
customer-stars = A sua avaliação (opcional)
star-rating = { $count } de 5 estrelas
customer-clear-stars = Limpar avaliação
customer-limit = No máximo { $max } caracteres
customer-text = Conte com as suas palavras
customer-send = Enviar
customer-privacy = Só a nossa equipe vai ler.
customer-language = Idioma
customer-help = Pedir ajuda a um funcionário
customer-done = Concluir
step-thanks = Obrigado!
step-thanks-detail = Recebemos a sua opinião.
step-sorry = Pedimos desculpas
step-sorry-detail = Obrigado por nos contar. Vamos ler e tentar melhorar.
step-called = Já avisamos a equipe
step-called-detail = Aguarde aqui um momento, por favor. Se ninguém vier, fale com um funcionário.
step-uncalled = Não conseguimos avisar a equipe
step-uncalled-detail = Fale diretamente com um funcionário, por favor.
step-lost = Não há nada aqui
step-lost-detail = O endereço pode estar errado.
problem-empty = Escreva algumas palavras ou escolha estrelas, por favor.
problem-long = O texto tem mais de { $max } caracteres. Encurte-o, por favor.
problem-busy = Não foi salvo, pois há envios demais. Tente de novo.
problem-unsaved = Desculpe, não foi possível salvar a sua opinião. Tente de novo ou avise um funcionário.
problem-offline = Desculpe, não foi enviado. Tente de novo ou avise um funcionário.
problem-idle = Ainda está aí? Toque na tela ou numa tecla, senão isto será apagado.
card-instruction = Leia o código com a câmera do telefone e conte para nós.
preview-warning = As avaliações e os alertas enviados aqui são reais.
preview-back = Voltar à sua página

## Numbers and dates

number = { $value }
percent = { $value }%
fraction = { $count } de { $total }
date = { $day } { $month } { $year }
day-and-month = { $day } { $month }
month-and-year = { $month } { $year }
date-and-time = { $date }, { $time }
month-name = { $month ->
    [1] jan.
    [2] fev.
    [3] mar.
    [4] abr.
    [5] mai.
    [6] jun.
    [7] jul.
    [8] ago.
    [9] set.
    [10] out.
    [11] nov.
   *[12] dez.
}
review-count = { $count ->
    [1] { $count } avaliação
   *[other] { $count } avaliações
}
complaint-count = { $count ->
    [1] { $count } reclamação
   *[other] { $count } reclamações
}

## All of the owner's pages

kiosk-title = Quiosque de opiniões
sections = Seções
section-reviews = Avaliações
section-trends = Evolução
section-model = Modelo
section-data = Dados
section-settings = Ajustes
name = Nome
stars = Estrelas
save = Salvar
apply = Aplicar
show = Mostrar
preview = Prévia
cancel = Cancelar
dismiss = Dispensar
add = Adicionar
edit = Editar
remove = Remover
removed = Removido.
option-none = Nenhuma
option-choose = Escolha uma
option-automatic = Automático
option-any = Qualquer
saved = Salvo.
failed-title = Não funcionou
back-to-reviews = Voltar às avaliações
kiosk-unreachable = Não funcionou: o quiosque não respondeu.
warning-unsaved = Desde o início, não foi possível salvar uma avaliação { $count ->
    [1] { $count } vez
   *[other] { $count } vezes
}, e os clientes foram avisados. O disco está cheio?
warning-backup = O backup de hoje falhou e será repetido.
warning-purge = Avaliações excluídas ou expiradas podem ter ficado numa cópia.
warning-topics = Não foi possível atribuir temas às avaliações antigas.
warning-alert = O alerta à equipe falhou { $count ->
    [1] { $count } vez
   *[other] { $count } vezes
}, a última em { $time }.
warning-alert-link = Teste-o em Ajustes.

## Signing in

login-title = Administração
login-reset = Esqueceu? No computador do quiosque, isto define outra e mantém as avaliações:
setup-title = Configure o seu quiosque
setup-code-hint = Apareceu ao iniciar “lexmote kiosk”.
setup-passphrase-hint = Pelo menos { $count } caracteres. O melhor são algumas palavras.
login-passphrase = Senha
setup-code = Código de configuração
setup-passphrase = Escolha uma senha
setup-confirmation = Repita a senha
setup-start = Começar
sign-out = Sair
sign-in = Entrar
signed-out-station = Este navegador mostrou a página do cliente, por isso a sessão foi encerrada. Para testá-la sem sair, abra-a em Ajustes.
signed-out-idle = A sessão foi encerrada por inatividade.

## Reviews

category-complaints = Reclamações
category-unsure = A verificar
category-neutral = Neutras
category-positive = Positivas
category-spam = Spam
category-burst = Rajadas
category-all = Todas
badge-complaints = Reclamação
badge-unsure = A verificar
badge-neutral = Neutra
badge-positive = Positiva
badge-spam = Spam
badge-burst = Em rajada
source-kiosk = Este quiosque
source-import = Uma planilha
source-device = Um dispositivo
categories = Categorias
filters = Filtros
filter-category = Categoria
filter-from = De
filter-to = Até
filter-source = Origem
filter-station = Ponto
filter-topic = Tema
filter-polarity = O que diz do tema
filter-status = Situação
status-open = Não resolvida
status-resolved = Resolvida
filter-phrase = Só com esta expressão
filter-clear = Limpar
search = Buscar
search-label = Buscar avaliações
search-all = Buscar em todas
unsure-hint = O modelo ficou em dúvida, não achou opinião ou discorda das estrelas. Um toque classifica cada uma e o ensina.
older-reviews = Avaliações anteriores
empty-category = Nada aqui.
week-title = Os últimos 7 dias
week-before = antes { $value }
empty-kiosk = Ainda não há avaliações.
empty-write = Escrever a primeira
empty-import = Importar uma planilha
empty-category-search = Nenhuma avaliação desta categoria corresponde.
empty-search = Nenhuma avaliação corresponde.
bursts-notice = { $count ->
    [1] { $count } avaliação chegou
   *[other] { $count } avaliações chegaram
} mais rápido do que alguém escreve.
bursts-hint = Elas são guardadas, mas só contam quando você decidir.
bursts-marked = Marcadas como spam: { $count }.
bursts-released = Agora contadas: { $count }.
bursts-release = Contar todas
bursts-spam = Marcar todas como spam
your-label = O seu rótulo
delete = Excluir
delete-confirm = Excluir para sempre
review-stars-only = Só estrelas
review-title = Uma avaliação
review-imported = Importada em { $time }
review-from-device = de um dispositivo
review-prediction = Segundo o modelo, { $label ->
    [negative] negativa
    [positive] positiva
   *[neutral] neutra
} ({ $probability })
review-no-prediction = { $reason ->
    [unfamiliar] Nenhum modelo conhece estas palavras
    [uncertain] O modelo não tem certeza
    [non-interpretive] O modelo não acha opinião aqui
   *[empty] Não tem palavras
}
review-deleted = A avaliação foi excluída, também dos backups.
review-deleted-caveat = Um backup danificado ainda pode contê-la: veja Dados.
resolve = Resolver
resolve-edit = Editar a nota
resolve-note = O que foi feito (opcional)
resolve-confirm = Marcar como resolvida
resolve-reopen = Reabrir
resolved-on = Resolvida em { $time }.
mention-complaint = Reclama de
mention-praise = Elogia
mention-neutral = Só menciona
mention-reset = Desfazer as minhas correções

## What to fix

fix-title = O que melhorar
fix-period = Período
fix-last-days = { $count ->
    [1] { $count } dia
   *[other] { $count } dias
}
fix-all-time = Tudo
fix-dates = De { $first } a { $last }
fix-scope = Datas e ponto
fix-scope-dates = Outras datas
fix-phrase = “{ $phrase }” { $count ->
    [1] { $count } vez
   *[other] { $count } vezes
}
fix-main-station = sobretudo em { $station }
fix-change = { $change ->
    [rising] em alta, antes { $count }
    [falling] em queda, antes { $count }
   *[steady] antes { $count }
}
fix-days = { $count ->
    [1] em { $count } dia
   *[other] em { $count } dias
}
fix-resolved = { $count ->
    [1] { $count } resolvida
   *[other] { $count } resolvidas
}
fix-more = { $count ->
    [1] Mais { $count } tema
   *[other] Mais { $count } temas
}
fix-praised = Elogios:
fix-empty = Nenhum tema tem reclamações neste período.
fix-backfill = Os temas estão sendo atualizados e os números podem mudar: { $progress } concluído.

## Topics. A message named topic-LABEL names a model's label.

topic-ambience = Barulho e ambiente
topic-cleanliness = Limpeza
topic-facilities = Espaços e instalações
topic-food = Comida e bebida
topic-location = Localização
topic-price = Preço
topic-staff = Funcionários
topic-waiting = Espera
topics-title = Temas
topics-built-in = Temas incluídos
topics-add-title = Adicionar tema
topics-add-hint = As avaliações parecidas com um dos seus exemplos recebem o tema, inclusive as antigas.
topics-examples = Frases de exemplo
topics-examples-hint = Uma por linha, nas palavras dos clientes: “estacionamento”, “onde estacionar”.
topics-saved = Salvo. As avaliações antigas são atualizadas em segundo plano.
topics-remove-hint = As avaliações ficam, sem este tema.

## Stations

stations-title = Pontos de avaliação
stations-hint = Dê a cada tablet ou código QR o seu próprio ponto, para ver onde cada avaliação foi escrita.
stations-new = Novo ponto
stations-example = Recepção
stations-tablet = Num tablet, abra:
stations-rename = Renomear
stations-remove-hint = As avaliações mantêm o nome. O tablet e o cartão QR continuam funcionando, sem ponto.
stations-removed-name = { $name } (removido)
stations-address = Endereço nos cartões QR
stations-address-hint = Deixe em branco para usar o endereço deste computador na rede. Se mudar, imprima os cartões de novo.
card-title = Cartão QR
card-hint = O telefone precisa alcançar este endereço, em geral pelo seu wifi. Teste o cartão antes de afixá-lo.
card-print = Imprimir

## Trends

unit-day = Dia
unit-week = Semana
unit-month = Mês
trends-unit = Escala
trends-title = { $unit ->
    [week] Avaliações por semana
    [month] Avaliações por mês
   *[day] Avaliações por dia
}
trends-current = { $unit ->
    [week] Esta semana
    [month] Este mês
   *[day] Hoje
}
trends-empty = Não há avaliações entre { $first } e { $last }.
trends-chart = Um gráfico da tabela abaixo
trends-table = Como tabela
trends-dates = Datas
trends-earlier = Antes
trends-later = Depois
trends-go-to = Ir para uma data
trends-last-day = Último dia a mostrar
rising-title = Palavras em alta
rising-word = Palavra
rising-before = Antes
rising-now = Agora
rising-then = Então
rising-last-week = nos últimos 7 dias
rising-past-week = nos 7 dias até { $date }
rising-hint = A parcela de avaliações com cada palavra { $week }, em relação às 4 semanas anteriores.
rising-none = Nenhuma palavra é claramente mais comum { $week } do que nas 4 semanas anteriores.
rising-too-few = São necessárias 10 avaliações escritas { $week } e 10 nas 4 semanas anteriores.
drift-title = As palavras desconhecidas estão aumentando.
drift-rate = O modelo desconhece { $rate } do que foi escrito nesta semana; antes, { $earlier }:
drift-advice = Rotule algumas dessas avaliações e treine de novo.

## Model

model-in-use = Em uso
model-undo = Desfazer: voltar ao modelo anterior
model-device = Para um dispositivo
model-device-hint = O mesmo modelo funciona num microcontrolador:
model-built-in = O modelo incluído, que não aprendeu com as suas avaliações.
model-retrained = O seu modelo retreinado, desde { $time }.
model-custom = O seu próprio modelo, desde { $time }.
model-undone = O modelo anterior voltou a ser usado.
model-topic-corrections = Você corrigiu os temas de { $count ->
    [1] { $count } avaliação
   *[other] { $count } avaliações
}.
model-given = O quiosque o recebeu como { $file }.
model-learnt = Aprendeu com { $count } das suas avaliações.
model-keywords = Avaliações corrigidas: { $reviews }. Palavras aprendidas: { $words }.
model-other-languages = Outros idiomas:
model-download = Baixar o modelo ({ $count } bytes)
retrain = Retreinar
retrain-adopted = O novo modelo é melhor e já está em uso.
retrain-rejected = O modelo não foi alterado.
retrain-hint = Um novo modelo aprende com as avaliações escritas que têm estrelas ou o seu rótulo. Só é usado se for claramente melhor e não detectar menos reclamações.
retrain-running = Retreinando… Os clientes podem continuar escrevendo.
retrain-refresh = Atualizar
retrain-examples = Para aprender, há { $complaints ->
    [1] { $complaints } reclamação
   *[other] { $complaints } reclamações
} e { $others ->
    [1] { $others } outra avaliação
   *[other] { $others } outras avaliações
}; um texto repetido conta uma vez.
retrain-examples-sampled = Para aprender, há pelo menos { $complaints } reclamações e { $others } outras avaliações; um texto repetido conta uma vez.
retrain-label-hint = Para rotular uma avaliação, toque num botão abaixo dela.
retrain-needs = retreinar exige { $missing }, com estrelas ou o seu rótulo
retrain-needs-both = retreinar exige { $complaints } e { $others }, com estrelas ou o seu rótulo
retrain-missing-complaints = { $count ->
    [1] mais { $count } reclamação
   *[other] mais { $count } reclamações
}
retrain-missing-others = { $count ->
    [1] mais { $count } avaliação positiva ou neutra
   *[other] mais { $count } avaliações positivas ou neutras
}
retrain-figures = Com cada avaliação deixada fora do treino por vez, acertou { $correct } de { $total } e detectou { $caught } de { $complaints } reclamações; { $baseline } acertou { $old_correct } e detectou { $old_caught }.
retrain-original-model = o modelo original
retrain-current-model = o modelo em uso
retrain-lower-recall = o novo modelo detecta menos reclamações. { $figures }
retrain-not-better = o novo modelo não é claramente melhor. { $figures }
retrain-worse-lately = o novo modelo é pior nas avaliações mais recentes. { $figures }
retrain-unchanged = o modelo em uso já aprendeu com estas avaliações
retrain-below-current = o novo modelo detecta menos reclamações do que o modelo em uso
retrain-no-keywords = as suas correções de temas não têm palavra nova em comum; são necessárias duas com a mesma
retrain-conflict = o modelo em uso mudou durante o treino; treine de novo
retrain-failed = o treino falhou

## Export, backups and retention

export-title = Exportar
export-download = Baixar todas as avaliações em CSV
backups-title = Backups
backups-none = Ainda não há backup.
backups-create = Fazer backup agora
backups-latest = Último backup em { $time }.
backups-directory = É feito um por dia, em
backups-created = Backup feito.
restore-title = Restaurar um backup
restore-backup = Voltar a
restore-hint = As avaliações mais recentes saem do quiosque, mas antes ficam num instantâneo que você pode restaurar.
restore-settings = Recuperar também os ajustes, pontos, temas e modelos
restore-confirm = Restaurar
restore-option = { $kind ->
    [Manual] { $time }, feito por você
    [BeforeRestore] { $time }, instantâneo antes de restaurar
    [BeforeMigration] { $time }, instantâneo antes de atualizar
   *[Daily] { $time }
}
restore-done = { $kind ->
    [BeforeRestore] As avaliações estão como em { $time }, mais as que os clientes escreveram desde então.
   *[other] As avaliações estão como em { $time }.
}
restore-done-settings = Os ajustes, pontos, temas e modelos também são os do backup.
restore-done-no-settings = Os ajustes e os modelos não mudaram.
restore-undo-hint = Para desfazer, restaure o instantâneo mais recente.
restore-stale = Já houve uma restauração desde que aquela página foi exibida, por isso nada mais mudou. Para desfazê-la, restaure o instantâneo mais recente.
damaged-warning = O arquivo { $name } está danificado e foi posto de lado. Não pode ser restaurado e pode conter avaliações já excluídas dos outros lugares.
damaged-deleted = O arquivo danificado foi excluído.
damaged-delete = Excluir o arquivo danificado
retention-title = Retenção
retention-unlimited = As avaliações são guardadas para sempre.
retention-days = Dias para guardar uma avaliação
retention-disable = Guardar para sempre
retention-limited = As avaliações são excluídas após { $count ->
    [1] { $count } dia
   *[other] { $count } dias
}.
retention-question = Guardar as avaliações por { $count ->
    [1] { $count } dia
   *[other] { $count } dias
}?
retention-warning = Agora { $count ->
    [1] seria excluída { $count } avaliação anterior
   *[other] seriam excluídas { $count } avaliações anteriores
} a { $time }, e outras conforme expirarem. Elas saem também dos backups, por isso não é possível desfazer.
retention-download = Para guardar uma cópia, baixe-as antes.
retention-confirm = Excluir { $count } e continuar
retention-saved = As avaliações são guardadas por { $count ->
    [1] { $count } dia
   *[other] { $count } dias
}. Excluídas agora: { $deleted }.

## Import

import-title = Importar
import-file = Uma planilha, as respostas de um formulário ou o registro de um dispositivo
import-file-hint = CSV, Excel ou ODS, compactado ou não. Você vê uma prévia antes de salvar.
import-latest = Últimas importações
import-row-count = Linhas no arquivo
import-sheet = Aba
import-read-options = Letras ou colunas erradas?
import-reread = Ler de novo
import-columns = Colunas
import-text = Texto
import-text-hint = Várias colunas são unidas.
import-other-columns = Outras colunas
import-refresh = Atualizar a prévia
import-no-text = Sem texto
import-no-rows = Este arquivo não tem linhas.
import-nothing = Não há nada a importar com estas colunas.
import-encoding = Codificação
import-separator = Separador
import-header = Primeira linha
import-scale = Escala
import-date = Data
import-order = Ordem da data
import-lookalike-policy = Essas linhas são
import-report-link = relatório
import-report-undo-link = relatório e Desfazer
import-unfinished = Não concluída.
import-unreadable = Este arquivo ainda não pode ser lido.
import-unreadable-rows = Algumas linhas não podem ser lidas.
import-column = Coluna { $number }
import-no-values = Sem valores
import-no-date = Sem data
import-choose-order = Escolha acima a ordem da data.
import-choose-scale = Escolha acima a escala.
import-scale-option = Até { $scale }
import-rescaled = Notas até { $scale } viram estrelas até 5.
import-rows = { $count ->
    [1] Linha { $numbers }
   *[other] Linhas { $numbers }
}
import-lookalikes = { $count ->
    [1] { $count } linha parece uma avaliação anterior
   *[other] { $count } linhas parecem avaliações anteriores
}, mas falta a hora para confirmar.
import-confirm = { $count ->
    [1] Importar { $count } avaliação
   *[other] Importar { $count } avaliações
}
import-undone = A importação foi desfeita.
import-undone-counts = Avaliações removidas: { $removed }. Revertidas: { $reverted }.
import-ambiguous-date = { $value } pode começar pelo dia ou pelo mês
import-ambiguous-scale = nenhuma nota passa de 5, mas o nome da coluna menciona { $scale }
import-advice-sheet = escolha a aba abaixo
import-advice-encoding = escolha a codificação abaixo
import-advice-separator = escolha o separador abaixo
import-advice-header = indique abaixo se a primeira linha nomeia as colunas
import-failure-advice = { $cause }; { $advice }
encoding-western = Europa Ocidental
encoding-mac = Europa Ocidental (Mac)
encoding-central = Europa Central
encoding-baltic = Báltico
encoding-cyrillic = Cirílico
encoding-greek = Grego
encoding-turkish = Turco
encoding-hebrew = Hebraico
encoding-arabic = Árabe
encoding-thai = Tailandês
encoding-vietnamese = Vietnamita
encoding-simplified-chinese = Chinês simplificado
encoding-traditional-chinese = Chinês tradicional
encoding-japanese = Japonês
encoding-korean = Coreano
separator-comma = Vírgula
separator-semicolon = Ponto e vírgula
separator-tab = Tabulação
separator-bar = Barra vertical
separator-at = Arroba
header-present = Nomeia as colunas
header-absent = É uma avaliação
order-day = Dia primeiro: 31/01
order-month = Mês primeiro: 01/31
lookalikes-automatic = Conforme as outras linhas
lookalikes-skip = As mesmas avaliações
lookalikes-add = Avaliações diferentes
outcome-added = { $tense ->
    [future] Serão salvas
   *[past] Salvas
}
outcome-updated = { $tense ->
    [future] Já existem e serão atualizadas com estas colunas
   *[past] Já existiam e foram atualizadas com estas colunas
}
outcome-already-stored = Já existem
outcome-empty = Omitidas: sem texto nem estrelas
outcome-deleted = Omitidas: você as excluiu
outcome-expired = Omitidas: fora do prazo de retenção
outcome-too-long = Omitidas: mais de 32.767 caracteres
outcome-unreadable = Omitidas: a linha não pode ser lida
ignored-date = Em { $count ->
    [1] { $count } linha
   *[other] { $count } linhas
} a data é ilegível ou futura, e essa célula é omitida.
ignored-stars = Em { $count ->
    [1] { $count } linha
   *[other] { $count } linhas
} a nota não cabe nesta escala, e essa célula é omitida.
ignored-label = Em { $count ->
    [1] { $count } linha
   *[other] { $count } linhas
} o rótulo não é negative, neutral nem positive, e essa célula é omitida.
summary-added = Novas avaliações: { $count }.
summary-updated = Atualizadas: { $count }.
summary-already-stored = Já existiam: { $count }.
summary-skipped = Omitidas: { $count }.
report-title = Relatório de importação
report-unfinished = Esta importação não terminou. Se foi interrompida, importe o arquivo de novo para adicionar o resto, ou desfaça-a.
report-reviews = Ver as avaliações
report-undo-title = Algo errado?
report-undo-hint = Desfazer remove as avaliações adicionadas, com os seus rótulos, e reverte as atualizadas. Depois você pode importar o arquivo de novo.
report-undo = Desfazer esta importação
report-undo-blocked = Para desfazê-la, desfaça antes as posteriores, em Dados.

## Settings

settings-title = O seu quiosque
settings-language = Idioma dos clientes
settings-alert = Alerta à equipe (opcional)
settings-alert-test = Enviar alerta de teste
settings-preview-title = Experimente
settings-preview = Abrir a página do cliente
settings-language-hint = A página do cliente começa neste idioma.
settings-alert-hint = O endereço de um webhook, como os do Slack, Discord ou Home Assistant. Com ele, é oferecida ajuda aos clientes insatisfeitos.
settings-alert-answered = O endereço respondeu { $status }. Confira se o teste chegou à equipe: alguns serviços, como o Home Assistant, respondem assim a qualquer webhook.
settings-alert-unsaved = Este endereço ainda não foi salvo.
settings-owner-language = Idioma das suas páginas
settings-owner-language-hint = Vale só para este navegador.
settings-unusable-messages = Estas mensagens de { $file } são ignoradas por terem nome ou variável desconhecidos: { $ids }
settings-question = A sua pergunta ({ $language })
settings-other-languages = Outros idiomas
settings-languages = Idiomas para os clientes
settings-languages-hint = Cada um tem o seu modelo e aparece no seletor de idioma.
settings-staff-title = Mensagens à sua equipe
settings-summary = Resumo diário
settings-summary-hint = Os números e os temas do dia anterior, para o mesmo endereço.
settings-summary-off = Desativado
settings-summary-time = Às { $time }
settings-share-text = Permitir que o texto saia do quiosque
settings-share-text-hint = Os alertas passam a citar a avaliação, e os resumos, as expressões mais comuns.

## The web hook

hook-test = Este é um teste do alerta do quiosque de opiniões.
hook-help = Um cliente pede ajuda no quiosque de opiniões.
hook-help-station = Um cliente pede ajuda no quiosque de opiniões ({ $station }).
hook-summary-day = Resumo de { $date }.
hook-summary-days = Resumo de { $first } a { $last }.
hook-summary-counts = Avaliações: { $reviews }. Reclamações: { $complaints }. A verificar: { $unsure }.
hook-summary-stars = Média de estrelas: { $stars }.

## Errors

error-passphrases-differ = as duas senhas são diferentes
error-invalid-date = { $value } não é uma data como 2027-01-31
error-invalid-days = { $value } não é um número de dias de 1 a 36.500
error-invalid-option = { $value } não é uma das opções
error-invalid-field = { $value } não é uma opção para { $name }
error-no-days = informe um número de dias
error-no-review = essa avaliação não existe; pode ter sido excluída
error-no-backup = nenhum backup se chama { $name }
error-no-import = essa importação não existe; pode ter sido desfeita
error-no-file = escolha um arquivo
error-no-alert-url = digite antes o endereço do alerta
error-stale-undo = esse modelo já não está em uso
error-already-imported = este arquivo já foi importado; veja Dados
error-upload-failed = o envio falhou: { $cause }
error-upload-expired = o arquivo enviado já não está aqui; escolha-o de novo
error-file-too-large = este arquivo tem { $size } MiB e o limite é { $max } MiB. Compacte-o ou divida-o
error-too-many-rows = um arquivo pode ter no máximo { $rows } linhas e { $size } MiB de texto; divida-o
error-open-question = nada foi importado, porque { $question }
error-import-stopped = a importação parou após { $count } avaliações ({ $cause }); importar de novo adiciona o resto
error-later-imports = desfaça antes as importações posteriores
error-damaged-backup = o backup está danificado; tente outro
error-no-damaged-file = nenhum arquivo danificado se chama { $name }
error-copy-remains = a avaliação foi excluída, mas pode restar uma cópia; haverá nova tentativa: { $cause }
error-wrong-passphrase = essa não é a senha
error-wrong-code = esse não é o código que “lexmote kiosk” mostrou ao iniciar pela última vez
error-passphrase-length = uma senha precisa de { $min } a { $max } caracteres; tente quatro palavras
error-login-backoff = tentativas demais; aguarde { $seconds } s e tente de novo
error-login-rate = tentativas demais; aguarde um minuto e tente de novo
error-search-characters = uma busca pode ter no máximo { $max } caracteres
error-search-words = uma busca pode ter no máximo { $max } palavras
error-search-empty = uma busca precisa de uma palavra, um número ou um emoji
error-reversed-dates = a primeira data é posterior à última
error-alert-url = o endereço do alerta deve ser uma URL que comece com https:// ou http://
error-alert-status = o endereço do alerta respondeu { $status }
error-alert-unreachable = o endereço do alerta não respondeu: { $cause }
error-alert-rate = foram pedidos mais de { $max } alertas em um minuto
error-summary-needs-url = o resumo diário precisa do endereço do alerta
error-too-long = { $field } tem { $length } caracteres; o máximo é { $max }
field-name = o nome
field-question = a pergunta
field-note = a nota
field-example = uma frase de exemplo
error-no-topic = esse tema não existe
error-built-in-topic = só os seus próprios temas podem ser alterados
error-topic-count = você pode adicionar no máximo { $max } temas
error-topic-unnamed = um tema precisa de um nome
error-topic-separator = o nome de um tema não pode conter { $separator }
error-topic-exists = já existe um tema chamado { $name }
error-example-count = um tema precisa de 1 a { $max } frases de exemplo, não { $count }
error-example-vague = { $value } não tem nenhuma palavra distintiva
error-no-station = esse ponto não existe
error-station-count = um quiosque pode ter no máximo { $max } pontos
error-station-unnamed = um ponto precisa de um nome
error-station-exists = já existe um ponto chamado { $name }
error-loopback-only = os telefones não alcançam este quiosque, por isso ainda não há cartões QR. Inicie-o com --listen 0.0.0.0:8080
error-invalid-address = { $value } não é um endereço como http://192.168.1.20:8080
error-unknown-host = o quiosque não responde pelo nome { $host }. Inicie-o com --host { $host }
error-unreachable-address = os telefones não alcançam este quiosque em { $host }; escolha outro endereço para os cartões QR
