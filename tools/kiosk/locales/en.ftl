# The kiosk's messages, in Fluent: https://projectfluent.org/fluent/guide/
# Messages are plain text. Those named error-* are clauses: a page capitalises them and adds a full stop.

language-name = English

## The customer's page and the QR card

customer-question = How was your visit?
customer-stars = Your rating (optional)
star-rating = { $count } of 5 stars
customer-clear-stars = Clear rating
customer-limit = { $max } characters at most
customer-text = Tell us in your own words
customer-send = Send
customer-privacy = Only our team will read this.
customer-language = Language
customer-help = Ask a member of staff for help
customer-done = Done
step-thanks = Thank you!
step-thanks-detail = We have your feedback.
step-sorry = We’re sorry
step-sorry-detail = Thank you for telling us. We will read it, and try to do better.
step-called = We’ve sent the staff a message
step-called-detail = Please wait here for a moment. If nobody comes, please ask a member of staff.
step-uncalled = We couldn’t reach the staff
step-uncalled-detail = Please ask a member of staff in person.
step-lost = There is nothing here
step-lost-detail = The address may be mistyped.
problem-empty = Please write a few words, or choose some stars.
problem-long = That is over { $max } characters. Please shorten it.
problem-busy = That was not saved, as too much is being sent. Please try again.
problem-unsaved = Sorry, your feedback could not be saved. Please try again, or tell a member of staff.
problem-offline = Sorry, that did not get through. Please try again, or tell a member of staff.
problem-idle = Still there? Touch the screen or press a key, or this will be cleared.
card-instruction = Scan this with your phone’s camera to tell us.
preview-warning = Reviews and alerts sent here are real.
preview-back = Back to your page

## Numbers and dates

number = { $value }
percent = { $value }%
fraction = { $count } of { $total }
date = { $day } { $month } { $year }
day-and-month = { $day } { $month }
month-and-year = { $month } { $year }
date-and-time = { $date }, { $time }
month-name = { $month ->
    [1] Jan
    [2] Feb
    [3] Mar
    [4] Apr
    [5] May
    [6] Jun
    [7] Jul
    [8] Aug
    [9] Sep
    [10] Oct
    [11] Nov
   *[12] Dec
}
review-count = { $count ->
    [one] { $count } review
   *[other] { $count } reviews
}
complaint-count = { $count ->
    [one] { $count } complaint
   *[other] { $count } complaints
}

## All of the owner's pages

kiosk-title = Feedback kiosk
sections = Sections
section-reviews = Reviews
section-trends = Trends
section-model = Model
section-data = Data
section-settings = Settings
name = Name
stars = Stars
save = Save
apply = Apply
show = Show
preview = Preview
cancel = Cancel
dismiss = Dismiss
add = Add
edit = Edit
remove = Remove
removed = Removed.
option-none = None
option-choose = Choose one
option-automatic = Automatic
option-any = Any
saved = Saved.
failed-title = That did not work
back-to-reviews = Back to the reviews
kiosk-unreachable = That did not work: the kiosk did not answer.
warning-unsaved = { $count ->
    [one] Customers could not save a review { $count } time since the kiosk started, and were told so. Is the disk full?
   *[other] Customers could not save a review { $count } times since the kiosk started, and were told so. Is the disk full?
}
warning-backup = Today’s backup failed, and will be tried again.
warning-purge = Deleted or expired reviews may be left in a copy.
warning-topics = Older reviews could not be given their topics.
warning-alert = { $count ->
    [one] The staff alert failed { $count } time, on { $time }.
   *[other] The staff alert failed { $count } times, last on { $time }.
}
warning-alert-link = Test it in Settings.

## Signing in

login-title = Owner’s page
login-reset = Forgotten it? On the kiosk’s computer, this sets a new one and keeps your reviews:
setup-title = Set up your kiosk
setup-code-hint = It was printed where “lexmote kiosk” started.
setup-passphrase-hint = At least { $count } characters. A few words are best.
login-passphrase = Passphrase
setup-code = Set-up code
setup-passphrase = Choose a passphrase
setup-confirmation = The same again
setup-start = Start
sign-out = Sign out
sign-in = Sign in
signed-out-station = This browser showed the customer’s page, so you were signed out. To try that page and stay signed in, open it from Settings.
signed-out-idle = Nothing was done for a while, so you were signed out.

## Reviews

category-complaints = Complaints
category-unsure = To check
category-neutral = Neutral
category-positive = Positive
category-spam = Spam
category-burst = Bursts
category-all = All
badge-complaints = Complaint
badge-unsure = To check
badge-neutral = Neutral
badge-positive = Positive
badge-spam = Spam
badge-burst = In a burst
source-kiosk = This kiosk
source-import = A spreadsheet
source-device = A device
categories = Piles
filters = Filters
filter-category = Pile
filter-from = From
filter-to = To
filter-source = Source
filter-station = Station
filter-topic = Topic
filter-polarity = What it says of the topic
filter-status = Status
status-open = Not resolved
status-resolved = Resolved
filter-phrase = Only with this phrase
filter-clear = Clear
search = Search
search-label = Search the reviews
search-all = Search all reviews
unsure-hint = The model was unsure of these, found no opinion in them, or disagrees with their stars. One tap files each, and teaches it.
older-reviews = Older reviews
empty-category = Nothing here.
week-title = The last 7 days
week-before = { $value } before
empty-kiosk = No reviews yet.
empty-write = Write the first
empty-import = Import a spreadsheet
empty-category-search = No review in this pile matches that.
empty-search = No review matches that.
bursts-notice = { $count ->
    [one] { $count } review came faster than people write.
   *[other] { $count } reviews came faster than people write.
}
bursts-hint = Such reviews are kept, but count nowhere until you say so.
bursts-marked = Marked as spam: { $count }.
bursts-released = Now counted: { $count }.
bursts-release = Count them all
bursts-spam = Mark all as spam
your-label = Your label
delete = Delete
delete-confirm = Delete for good
review-stars-only = Stars only
review-title = A review
review-imported = Imported { $time }
review-from-device = from a device
review-prediction = { $label ->
    [negative] The model read it as negative ({ $probability })
    [positive] The model read it as positive ({ $probability })
   *[neutral] The model read it as neutral ({ $probability })
}
review-no-prediction = { $reason ->
    [unfamiliar] No model knows these words
    [uncertain] The model is not sure enough
    [non-interpretive] The model finds no opinion here
   *[empty] It has no words
}
review-deleted = The review is deleted, from the backups too.
review-deleted-caveat = A damaged backup may still hold it: see Data.
resolve = Resolve
resolve-edit = Edit the note
resolve-note = What was done (optional)
resolve-confirm = Mark as resolved
resolve-reopen = Reopen
resolved-on = Resolved on { $time }.
mention-complaint = Complains about
mention-praise = Praises
mention-neutral = Only mentions
mention-reset = Undo my corrections

## What to fix

fix-title = What to fix
fix-period = Period
fix-last-days = { $count ->
    [one] { $count } day
   *[other] { $count } days
}
fix-all-time = All
fix-dates = From { $first } to { $last }
fix-scope = Dates and station
fix-scope-dates = Other dates
fix-phrase = “{ $phrase }” { $count ->
    [one] once
   *[other] { $count } times
}
fix-main-station = mostly { $station }
fix-change = { $change ->
    [rising] rising, { $count } before
    [falling] falling, { $count } before
   *[steady] { $count } before
}
fix-days = { $count ->
    [one] on { $count } day
   *[other] on { $count } days
}
fix-resolved = { $count } resolved
fix-more = { $count ->
    [one] { $count } more topic
   *[other] { $count } more topics
}
fix-praised = Praised:
fix-empty = No topic has a complaint in this period.
fix-backfill = Topics are being updated, so the counts may change: { $progress } done.

## Topics. A message named topic-LABEL names a model's label.

topic-ambience = Noise and ambience
topic-cleanliness = Cleanliness
topic-facilities = Rooms and facilities
topic-food = Food and drink
topic-location = Location
topic-price = Price
topic-staff = Staff
topic-waiting = Waiting
topics-title = Topics
topics-built-in = Built-in topics
topics-add-title = Add a topic
topics-add-hint = Reviews that resemble one of your example phrases get the topic, older ones too.
topics-examples = Example phrases
topics-examples-hint = One on each line, in the words that customers use: “car park”, “nowhere to park”.
topics-saved = Saved. Older reviews are updated in the background.
topics-remove-hint = The reviews stay, without this topic.

## Stations

stations-title = Stations
stations-hint = Give each tablet or QR code its own station, to see where a review was written.
stations-new = New station
stations-example = Reception
stations-tablet = On a tablet, open:
stations-rename = Rename
stations-remove-hint = Its reviews keep its name. Its tablet and QR card still work, with no station.
stations-removed-name = { $name } (removed)
stations-address = Address on QR cards
stations-address-hint = Leave it blank for this computer’s address on the network. If it changes, print the cards again.
card-title = QR card
card-hint = A phone must be able to reach this address, usually through your wifi. Scan the card once before you put it up.
card-print = Print

## Trends

unit-day = Day
unit-week = Week
unit-month = Month
trends-unit = Scale
trends-title = { $unit ->
    [week] Reviews a week
    [month] Reviews a month
   *[day] Reviews a day
}
trends-current = { $unit ->
    [week] This week
    [month] This month
   *[day] Today
}
trends-empty = No reviews are dated from { $first } to { $last }.
trends-chart = A chart of the table below
trends-table = As a table
trends-dates = Dates
trends-earlier = Earlier
trends-later = Later
trends-go-to = Go to a date
trends-last-day = Last day to show
rising-title = Rising words
rising-word = Word
rising-before = Before
rising-now = Now
rising-then = Then
rising-last-week = in the last 7 days
rising-past-week = in the 7 days to { $date }
rising-hint = The share of reviews with each word { $week }, against the 4 weeks before.
rising-none = No word is clearly commoner { $week } than in the 4 weeks before.
rising-too-few = This takes 10 written reviews { $week }, and 10 in the 4 weeks before.
drift-title = Unknown words are growing.
drift-rate = The model does not know { $rate } of what was written this week, up from { $earlier }:
drift-advice = Label some of those reviews, then retrain.

## Model

model-in-use = In use
model-undo = Undo: go back to the model before
model-device = For a device
model-device-hint = The same model runs on a microcontroller:
model-built-in = The built-in model, which has not learnt from your reviews.
model-retrained = Your retrained model, since { $time }.
model-custom = Your own model, since { $time }.
model-undone = The earlier model is in use again.
model-topic-corrections = { $count ->
    [one] You corrected the topics of { $count } review.
   *[other] You corrected the topics of { $count } reviews.
}
model-given = It was given to the kiosk as { $file }.
model-learnt = It learnt from { $count } of your reviews.
model-keywords = Corrected reviews: { $reviews }. Words learnt from them: { $words }.
model-other-languages = Other languages:
model-download = Download the model ({ $count } bytes)
retrain = Retrain
retrain-adopted = The new model is better, and is now in use.
retrain-rejected = The model was not changed.
retrain-hint = A new model learns from the written reviews that have stars or your label. It is used only if it is clearly better and catches no fewer complaints.
retrain-running = Retraining… Customers can go on writing.
retrain-refresh = Look again
retrain-examples = To learn from, you have { $complaints ->
    [one] { $complaints } complaint
   *[other] { $complaints } complaints
} and { $others ->
    [one] { $others } other review
   *[other] { $others } other reviews
}; a repeated text counts once.
retrain-examples-sampled = To learn from, you have at least { $complaints } complaints and { $others } other reviews; a repeated text counts once.
retrain-label-hint = To label a review, tap a button under it.
retrain-needs = retraining needs { $missing }, with stars or your label
retrain-needs-both = retraining needs { $complaints } and { $others }, with stars or your label
retrain-missing-complaints = { $count ->
    [one] { $count } more complaint
   *[other] { $count } more complaints
}
retrain-missing-others = { $count ->
    [one] { $count } more positive or neutral review
   *[other] { $count } more positive or neutral reviews
}
retrain-figures = With each review held out from training in turn, it got { $correct } of { $total } right and caught { $caught } of { $complaints } complaints; { $baseline } got { $old_correct } right and caught { $old_caught }.
retrain-original-model = the original model
retrain-current-model = the model in use
retrain-lower-recall = the new model catches fewer complaints. { $figures }
retrain-not-better = the new model is not clearly better. { $figures }
retrain-worse-lately = the new model does worse on your latest reviews. { $figures }
retrain-unchanged = the model in use has already learnt from these reviews
retrain-below-current = the new model catches fewer of your complaints than the model in use
retrain-no-keywords = your topic corrections have no new word in common; it takes two with the same word
retrain-conflict = the model in use changed during training; retrain again
retrain-failed = training failed

## Export, backups and retention

export-title = Export
export-download = Download every review as CSV
backups-title = Backups
backups-none = There is no backup yet.
backups-create = Back up now
backups-latest = Last backed up on { $time }.
backups-directory = One is made every day, in
backups-created = Backed up.
restore-title = Restore a backup
restore-backup = Go back to
restore-hint = Newer reviews leave the kiosk, but are first kept in a snapshot that you can restore.
restore-settings = Also go back to its settings, stations, topics and models
restore-confirm = Restore
restore-option = { $kind ->
    [Manual] { $time }, made by you
    [BeforeRestore] { $time }, snapshot before a restore
    [BeforeMigration] { $time }, snapshot before an upgrade
   *[Daily] { $time }
}
restore-done = { $kind ->
    [BeforeRestore] The reviews are as they were on { $time }, plus those that customers have written since.
   *[other] The reviews are as they were on { $time }.
}
restore-done-settings = The settings, stations, topics and models are also those of the backup.
restore-done-no-settings = The settings and models are unchanged.
restore-undo-hint = To undo this, restore the newest snapshot.
restore-stale = A restore has already been made since that page was shown, so nothing more was changed. To undo it, restore the newest snapshot.
damaged-warning = The file { $name } is damaged and was set aside. It cannot be restored, and it may still hold reviews that were deleted everywhere else.
damaged-deleted = The damaged file is deleted.
damaged-delete = Delete the damaged file
retention-title = Retention
retention-unlimited = Reviews are kept for ever.
retention-days = Days to keep a review
retention-disable = Keep them for ever
retention-limited = { $count ->
    [one] Reviews are deleted once they are { $count } day old.
   *[other] Reviews are deleted once they are { $count } days old.
}
retention-question = { $count ->
    [one] Keep reviews for { $count } day?
   *[other] Keep reviews for { $count } days?
}
retention-warning = { $count ->
    [one] { $count } review
   *[other] { $count } reviews
} from before { $time } would be deleted now, and others as they come of age. They go from the backups too, so this cannot be undone.
retention-download = To keep a copy, download them first.
retention-confirm = Delete { $count }, and go on
retention-saved = Reviews are kept for { $count ->
    [one] { $count } day
   *[other] { $count } days
}. Deleted now: { $deleted }.

## Import

import-title = Import
import-file = A spreadsheet, a form’s responses, or a log pulled from a device
import-file-hint = CSV, Excel or ODS, zipped or not. You see a preview before anything is stored.
import-latest = Latest imports
import-row-count = Rows in the file
import-sheet = Sheet
import-read-options = Wrong letters or columns?
import-reread = Read it again
import-columns = Columns
import-text = Text
import-text-hint = Several columns are joined.
import-other-columns = Other columns
import-refresh = Update the preview
import-no-text = No text
import-no-rows = There are no rows in this file.
import-nothing = There is nothing to import with these columns.
import-encoding = Encoding
import-separator = Separator
import-header = First row
import-scale = Scale
import-date = Date
import-order = Date order
import-lookalike-policy = Such rows are
import-report-link = report
import-report-undo-link = report and Undo
import-unfinished = Not finished.
import-unreadable = This file cannot be read yet.
import-unreadable-rows = Some rows cannot be read.
import-column = Column { $number }
import-no-values = No values
import-no-date = No date
import-choose-order = Choose the date order above.
import-choose-scale = Choose the scale above.
import-scale-option = Out of { $scale }
import-rescaled = Ratings out of { $scale } become stars out of 5.
import-rows = { $count ->
    [one] Row { $numbers }
   *[other] Rows { $numbers }
}
import-lookalikes = { $count ->
    [one] { $count } row looks like an earlier review, but has no time of day to prove it.
   *[other] { $count } rows look like earlier reviews, but have no time of day to prove it.
}
import-confirm = { $count ->
    [one] Import { $count } review
   *[other] Import { $count } reviews
}
import-undone = The import is undone.
import-undone-counts = Reviews removed: { $removed }. Changed back: { $reverted }.
import-ambiguous-date = { $value } may start with its day or its month
import-ambiguous-scale = no rating is above 5, but the column’s name mentions { $scale }
import-advice-sheet = choose the sheet below
import-advice-encoding = choose the encoding below
import-advice-separator = choose the separator below
import-advice-header = say below whether the first row names the columns
import-failure-advice = { $cause }; { $advice }
encoding-western = Western European
encoding-mac = Western European (Mac)
encoding-central = Central European
encoding-baltic = Baltic
encoding-cyrillic = Cyrillic
encoding-greek = Greek
encoding-turkish = Turkish
encoding-hebrew = Hebrew
encoding-arabic = Arabic
encoding-thai = Thai
encoding-vietnamese = Vietnamese
encoding-simplified-chinese = Simplified Chinese
encoding-traditional-chinese = Traditional Chinese
encoding-japanese = Japanese
encoding-korean = Korean
separator-comma = Comma
separator-semicolon = Semicolon
separator-tab = Tab
separator-bar = Vertical bar
separator-at = At sign
header-present = Names the columns
header-absent = Is a review
order-day = Day first: 31/01
order-month = Month first: 01/31
lookalikes-automatic = Decided by the other rows
lookalikes-skip = The same reviews
lookalikes-add = Different reviews
outcome-added = { $tense ->
    [future] Will be stored
   *[past] Stored
}
outcome-updated = { $tense ->
    [future] Here already, and will be updated from these columns
   *[past] Here already, and updated from these columns
}
outcome-already-stored = Here already
outcome-empty = Left out: no text and no stars
outcome-deleted = Left out: you deleted it
outcome-expired = Left out: older than reviews are kept
outcome-too-long = Left out: over 32,767 characters
outcome-unreadable = Left out: the row cannot be read
ignored-date = In { $count ->
    [one] { $count } row
   *[other] { $count } rows
} the date cannot be read or is in the future, so that cell is left out.
ignored-stars = In { $count ->
    [one] { $count } row
   *[other] { $count } rows
} the rating cannot be read on this scale, so that cell is left out.
ignored-label = In { $count ->
    [one] { $count } row
   *[other] { $count } rows
} the label is not negative, neutral or positive, so that cell is left out.
summary-added = New reviews: { $count }.
summary-updated = Updated: { $count }.
summary-already-stored = Here already: { $count }.
summary-skipped = Left out: { $count }.
report-title = Import report
report-unfinished = This import has not finished. If it was interrupted, import the file again to add the rest, or undo it.
report-reviews = See the reviews
report-undo-title = Not right?
report-undo-hint = Undo removes the reviews that this import added, with any labels that you gave them, and changes back those that it updated. You can then import the file again.
report-undo = Undo this import
report-undo-blocked = To undo this import, first undo the later ones, under Data.

## Settings

settings-title = Your kiosk
settings-language = Customers’ language
settings-alert = Staff alert (optional)
settings-alert-test = Send a test alert
settings-preview-title = Try it
settings-preview = Open the customer’s page
settings-language-hint = The customer’s page starts in this language.
settings-alert-hint = A web hook’s address, as from Slack, Discord or Home Assistant. With one, unhappy customers are offered help.
settings-alert-answered = The address answered { $status }. Check that the test reached your staff: some services, such as Home Assistant, answer like this to any hook.
settings-alert-unsaved = This address is not saved yet.
settings-owner-language = Language of your pages
settings-owner-language-hint = It applies to this browser only.
settings-unusable-messages = These messages in { $file } are ignored, because of an unknown name or variable: { $ids }
settings-question = Your question ({ $language })
settings-other-languages = Other languages
settings-languages = Languages for customers
settings-languages-hint = Each has its own model, and appears on the language switch.
settings-staff-title = Messages to your staff
settings-summary = Daily summary
settings-summary-hint = The previous day’s counts and topics, sent to the same address.
settings-summary-off = Off
settings-summary-time = At { $time }
settings-share-text = Let review text leave the kiosk
settings-share-text-hint = Alerts then quote the review, and summaries its commonest phrases.

## The web hook

hook-test = This is a test of the feedback kiosk’s staff alert.
hook-help = A customer at the feedback kiosk would like help.
hook-help-station = A customer at the feedback kiosk ({ $station }) would like help.
hook-summary-day = Summary of { $date }.
hook-summary-days = Summary of { $first } to { $last }.
hook-summary-counts = Reviews: { $reviews }. Complaints: { $complaints }. To check: { $unsure }.
hook-summary-stars = Mean stars: { $stars }.

## Errors

error-passphrases-differ = the two passphrases differ
error-invalid-date = { $value } is not a date such as 2027-01-31
error-invalid-days = { $value } is not a number of days from 1 to 36,500
error-invalid-option = { $value } is not one of the choices
error-invalid-field = { $value } is not a choice for { $name }
error-no-days = give a number of days
error-no-review = there is no such review; it may have been deleted
error-no-backup = no backup is called { $name }
error-no-import = there is no such import; it may have been undone
error-no-file = choose a file
error-no-alert-url = type the staff alert’s address first
error-stale-undo = that model is no longer in use
error-already-imported = this file has been imported; see Data
error-upload-failed = the upload failed: { $cause }
error-upload-expired = the uploaded file is no longer here; choose it again
error-file-too-large = this file is { $size } MiB, and the limit is { $max } MiB. Zip it, or split it into smaller files
error-too-many-rows = a file may have at most { $rows } rows and { $size } MiB of text; split it
error-open-question = nothing was imported, because { $question }
error-import-stopped = the import stopped after { $count } reviews, because { $cause }; importing again adds the rest
error-later-imports = undo the later imports first
error-damaged-backup = the backup is damaged; try another backup
error-no-damaged-file = no damaged file is called { $name }
error-copy-remains = the review is deleted, but a copy may remain, and will be tried again: { $cause }
error-wrong-passphrase = that is not the passphrase
error-wrong-code = that is not the code that “lexmote kiosk” printed when it last started
error-passphrase-length = a passphrase needs { $min } to { $max } characters; try four words
error-login-backoff = too many tries; wait { $seconds } s, then try again
error-login-rate = too many tries; wait a minute, then try again
error-search-characters = a search may have at most { $max } characters
error-search-words = a search may have at most { $max } words
error-search-empty = a search needs a word, a number or an emoji
error-reversed-dates = the first date is after the last
error-alert-url = the staff alert’s address must be a URL that starts with https:// or http://
error-alert-status = the staff alert’s address answered { $status }
error-alert-unreachable = the staff alert’s address did not answer: { $cause }
error-alert-rate = more than { $max } alerts were requested in a minute
error-summary-needs-url = the daily summary needs the staff alert’s address
error-too-long = { $field } has { $length } characters; the maximum is { $max }
field-name = the name
field-question = the question
field-note = the note
field-example = an example phrase
error-no-topic = there is no such topic
error-built-in-topic = only your own topics can be changed
error-topic-count = you may add at most { $max } topics
error-topic-unnamed = a topic needs a name
error-topic-separator = a topic’s name must not contain { $separator }
error-topic-exists = there is already a topic called { $name }
error-example-count = a topic needs from 1 to { $max } example phrases, not { $count }
error-example-vague = { $value } has no distinctive word
error-no-station = there is no such station
error-station-count = a kiosk may have at most { $max } stations
error-station-unnamed = a station needs a name
error-station-exists = there is already a station called { $name }
error-loopback-only = phones cannot reach this kiosk, so it has no QR cards yet. Start it with --listen 0.0.0.0:8080
error-invalid-address = { $value } is not an address such as http://192.168.1.20:8080
error-unknown-host = the kiosk does not answer to the name { $host }. Start it with --host { $host }
error-unreachable-address = phones cannot reach this kiosk at { $host }; choose another address for the QR cards
