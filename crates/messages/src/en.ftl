## Messages and fields

message-empty = There was nothing in that message.
    .hint = Say what you want done, or try: guanjia help
message-too-long = That message is over { $limit } KiB, so it was not read.
    .hint = Send a shorter one.
no-model = I did not understand that, and no model is set up.
    .hint = Say "help" for what works without one, or add one: guanjia setup
choice-which = Which did you mean?
choice-how = Reply with its number, or just say something else.
choice-question = { $route ->
    [weather] Show the weather
    [clock] Show the time or date
    [clock-days_off] Show the days off
    [calendar-list] Show the calendar
    [calendar-free] Show free time
    [reminder-list] Show reminders
    [agenda-find] Find
    [agenda-history] Show whether it was done
    [memory-list] Show what is remembered
    [mail-list] Show mail
    [undo] Undo the last change
    [todo-overdue] Show overdue todos
    [todo-done] Show finished todos
    [calendar-week] Show the week as a grid
    [mail-read] Read mail
    [redo] Redo what was undone
    [log] Show what guanjia has done
    [help] Show what guanjia can do
    [brief] Show today's brief
    [review] Look back on
    [plan] Plan the todos
    [plan-next] Show what to do now
    [coach-adjust] Change the plan
    [coach-tired] Lighten the day
    [sync] Sync the calendars
    [job-list] Show scheduled jobs
    [job-history] Show the runs of jobs
    [background-list] Show background tasks
    [background-show] Show the result of background task
    [past-search] Search past conversations for
    [notion-due] Show what is due in Notion
    [notion-search] Search Notion for
    [organize] Plan how to tidy
   *[other] Show what there is to do
    } { $about }
cancelled = Stopped.
field-empty = The { $field } is empty.
    .hint = Give it some words and try again.
field-too-long = The { $field } is over { $limit } characters.
    .hint = Shorten it and try again.
field-id = id or name
field-title = title
field-place = place
titled-day = { $what }: { $day }
titled-days = { $what }: { $first } to { $last }
nothing-here = None.
and-more = and { $count } more
undo-offer = Say "undo" to bring it back.

## Times

time-unknown = "{ $text }" is not a time that I can read.
    .hint = Try something like "tomorrow 9am", "next Wednesday" or 2027-03-15.
time-impossible = There is no such date or time as "{ $text }".
    .hint = Check the month, day and hour.
time-too-long = A time can be at most { $limit } characters.
    .hint = Say it more briefly.
time-too-often = "{ $text }" repeats too often.
    .hint = Leave at least a minute between times.
time-wrong-kind = "{ $text }" is not the kind of time that is needed here.
    .hint = Name a day or a time instead.
time-out-of-range = That time is out of range ({ $cause }).
    .hint = Name a nearer one.
note-default-hour = You gave no hour, so I used your default.
note-moved-later = The default hour has passed, so I chose a later one today.
note-dawning = It is before 04:00, so I took "tomorrow" as the day about to dawn.
note-work-year-unknown = Taiwan's work calendar for { $year } is not known yet, so Monday to Friday is assumed.

## Records and the journal

record-unknown = There is no { $kind } #{ $id }.
    .hint = List them to see the ids (guanjia { $command } list).
record-no-match = No { $kind } matches "{ $words }".
    .hint = List them and use the id (guanjia { $command } list).
record-which = Which { $kind }? { $count } match "{ $words }":
    { $choices }
    .hint = Nothing has been changed. Give its id.
record-changed = The { $kind } #{ $id } has changed in the meantime.
    .hint = Nothing was done. Look at it and try again.
stored-from-outside = { $kind } #{ $id } (its words came from outside)
change-unreadable = This version cannot revert that change by { $plugin }.
    .hint = Upgrade guanjia, or make the change by hand.
external-change-failed = That did not go through. { $why }
action-unknown = The log has no action { $id }.
    .hint = See the numbers with: guanjia log
action-already-reverted = Action { $id } has already been undone.
    .hint = To bring it back: guanjia redo { $id }
action-permanent = What it did is outside the data and files that guanjia keeps, or its record was deleted.
action-outdated = Action { $id } was left as it is. { $why }
    .hint = Undo the later change first; guanjia log shows its number.
conversation-unknown = There is no conversation { $id }.
    .hint = Start a new one.

## The gate

ask-heading = { $count ->
        [one] This needs your yes:
       *[other] These { $count } things need your yes:
    }
ask-exposed = I am asking because the model has read outside text: { $sources }
ask-how = Go ahead? (yes / no)
question-voided = Without a yes, nothing was done about the last question.
question-declined = All right, nothing was done.
question-lapsed = That question has lapsed, so nothing was done.
    .hint = Ask again if you still want it.
question-closed = That question is no longer open, so nothing was done.
    .hint = Ask again if you still want it.
question-unanswered = That needed a yes and nobody could be asked, so it was not done.
    .hint = Run it in a terminal, or in guanjia chat.
refused-unattended = Refused: nobody is present, so only reading, searching and following links are allowed.
refused-unanswerable = Refused: this needs the owner's yes, which cannot be given here.
refused-already = Refused: the owner has already said no to this. Do not ask again.
refused-acts = Refused: at most { $limit } desktop actions are allowed in a turn.
refused-undeclared = Refused: a call that said it only reads tried to write.

## Tools and their arguments

tool-unknown = There is no tool called { $name }.
    .hint = The nearest is { $nearest }.
tool-crashed = The tool { $name } failed unexpectedly, and nothing was changed.
    .hint = Try it another way.
too-many-calls = Not run: one reply may make at most { $limit } calls.
    .hint = Make the rest in the next one.
arguments-unreadable = Not run: the arguments were not a JSON object.
    .hint = Call it again with valid JSON.
argument-unknown = There is no argument "{ $name }".
    .hint = Did you mean "{ $nearest }"? The arguments are: { $all }.
argument-none-taken = { $tool } takes no arguments.
argument-missing = The argument "{ $name }" is missing.
    .hint = Add it and try again.
argument-bad = { $value } is not a valid "{ $name }".
    .hint = It must be { $expected }.
expected-string = text
expected-integer = a whole number in range
expected-choice = one of: { $choices }
expected-text = one line of at most { $limit } characters
expected-secret = a key with no spaces or non-ASCII characters
expected-url = an http or https address with no password in it
expected-model = BACKEND:MODEL, where BACKEND is one of: { $backends }
expected-number = a whole number from { $least } to { $most }
expected-time = a time such as 09:00

## Models and other services

model-no-key = The model { $name } needs a key.
    .hint = Set { $variable }, or run: guanjia config set model.api_key
model-gone = The model that was working on this is no longer set up.
    .hint = Run: guanjia setup
prompt-broken = A prompt could not be built: { $cause }
reply-cut-off = The model's reply was cut off at its length limit, and none of its calls were run.
    .hint = Ask for less at a time.
reply-refused = The model declined to answer, and none of its calls were run.
    .hint = Try putting it another way.
reply-empty = The model replied with nothing.
    .hint = Try again, or choose another model with: guanjia setup
limit-steps = { $limit } steps
limit-tokens = { $limit } tokens
limit-reached = Stopped at this turn's limit of { $limit }.
    { $count ->
        [0] Done: nothing was changed.
       *[other] Done:
            { $done }
    }
    Not done: the rest of the request, which the model had not finished.
    .hint = Ask for the rest, or raise { $key } with guanjia config set.
net-unreachable = Cannot reach { $name } at { $host }: { $cause }.
    .hint = { $of ->
            [model] Check that the server is running and model.base_url is right; guanjia doctor tries it.
           *[service] Check the network and try again.
        }
net-timeout = { $name } did not answer within { $seconds } seconds.
    .hint = { $of ->
            [model] Try again, or raise model.timeout_seconds with guanjia config set.
           *[service] Try again later.
        }
net-denied = { $name } did not accept the key: { $said }
    .hint = Set the right one with guanjia config set.
net-busy = { $name } is busy or down (HTTP { $status }): { $said }
    .hint = Try again later.
net-rejected = { $name } rejected the request (HTTP { $status }): { $said }
    .hint = Check its name and address with: guanjia config get
net-reported = { $name } failed in the middle of its reply: { $said }
    .hint = Nothing in that reply was run. Try again.
net-broken = The reply from { $name } broke off before its end.
    .hint = Nothing in that reply was run. Try again.
net-malformed = The reply from { $name } could not be read.
    .hint = Check its address with: guanjia config get

## Files and the store

disk-full = The disk is full.
    .hint = Free some space and try again. What was saved before is safe.
no-permission = { $path } is read-only or not yours.
    .hint = Fix its permissions, or set GUANJIA_HOME to a folder that you can write to.
file-failed = Cannot use { $path }: { $cause }
    .hint = Check the path and try again.
file-too-large = { $path } is over { $limit } MiB.
    .hint = Shorten it, or move it away.
file-not-utf8 = { $path } is not a text file.
    .hint = Save it again as UTF-8.
file-line = { $path }, line { $line }: { $problem }
    .hint = Fix that line and try again.
bookkeeping-failed = That went through, but its history or backup could not be saved. { $why }
    .hint = Run: guanjia doctor
store-failed = The database could not be used: { $cause }
    .hint = Check that the disk has room, then run: guanjia doctor
store-read-only = The database or its folder is read-only, so nothing was saved.
    .hint = Fix the permissions, or set GUANJIA_HOME to a folder that you can write to.
store-busy = Another program is keeping the database locked.
    .hint = Close it and try again.
store-replaced = The database file was moved or replaced while this was running.
    .hint = Start guanjia again.
store-empty = The database file is empty or gone.
store-newer = The database is from a newer guanjia ({ $owner } format { $found }; this one knows { $known }), and was left untouched.
    .hint = Upgrade guanjia.
store-damaged-stuck = The database { $path } is damaged, and could not be recovered. It was left as it is. { $cause }
    .hint = Put that right and run any command, and guanjia will try again.
backup-unusable = { $path } is not a sound guanjia backup, so nothing was changed.
    .hint = Choose another file from the backups folder.

## Settings, phrases, specialists and cases

config-syntax = This is not valid TOML ({ $cause }).
config-not-a-section = In { $path }, "{ $section }" must be a section.
    .hint = Remove that line and try again.
setting-unknown = There is no setting "{ $key }". Did you mean "{ $nearest }"?
    .hint = See them all with: guanjia config get
setting-bad-value = { $key } must be { $expected }.
    .hint = Correct it and try again.
route-unknown = There is no route "{ $name }". Did you mean "{ $nearest }"?
phrase-not-text = A phrase must be a string.
phrase-stray = The phrase has a stray { $mark }
phrase-unclosed = The phrase lacks a closing { $mark }
phrase-too-deep = Brackets may nest at most { $limit } deep.
phrase-too-long = A phrase can be at most { $limit } characters.
phrase-rule-unknown = There is no rule <{ $name }>.
phrase-slot-unknown = There is no kind of slot called "{ $kind }".
phrase-any-order = An "any" phrase takes one to { $limit } keys and then its other words.
phrase-any-order-writes = { $route } changes things, so it cannot have an "any" phrase.
specialist-broken = { $path } was skipped. It needs a header between two --- lines with "when:" (up to { $when } characters) and perhaps "model: BACKEND:MODEL", then a prompt (up to { $prompt }).
specialist-too-many = { $path } was skipped: there can be at most { $limit } specialists.
case-broken = This is not a routing case ({ $cause }).
case-no-turn = No past message has those words.
    .hint = Give some words of the message, or none for the latest.

setting-language = The language of replies; auto follows each sentence, else the locale
setting-model-name = The model, as BACKEND:MODEL
setting-model-base_url = The model's server, if not its maker's
setting-model-api_key = The key for that server
setting-model-timeout_seconds = The longest silence to wait through
setting-model-anthropic_version = The anthropic-version header
setting-agent-max_steps = The most model calls in one turn
setting-agent-max_tokens = The most tokens in one turn
setting-classifier-enabled = Whether one cheap call sorts a sentence before the agent
setting-classifier-model = The classifier's model, if not the main one
setting-classifier-base_url = The classifier's server, if not the main model's
setting-classifier-api_key = The key for the classifier's server
setting-classifier-timeout_seconds = How long to wait for the classifier
setting-hours-morning = The hour for a bare day or "morning"
setting-hours-noon = The hour for "noon"
setting-hours-afternoon = The hour for "afternoon"
setting-hours-evening = The hour for "evening" and "after work"
setting-hours-night = The hour for "night"
setting-hours-soon_minutes = The minutes in "in a bit"
setting-model-openai_api = auto is Responses at OpenAI and chat completions at any other address
setting-model-context_tokens = The model's context size; Ollama is asked for this much
setting-model-fallbacks = The models to move to on an outage, in order
setting-model-daily_calls = The most model calls in a day
setting-model-daily_usd = The most US dollars to spend in a day
setting-compaction-tokens = Summarise a conversation's older turns past this many tokens
setting-compaction-messages = Summarise a conversation's older turns past this many messages

## Long conversations, fallbacks and spending

compacted = The conversation so far is now a summary for the model. Its full text is kept.
compacted-nothing = There is nothing to summarise.
conversation-none = There is no conversation to continue.
    .hint = Leave out --continue to start one.
model-overflow = This turn is too long for the context of { $name }.
    .hint = Send less at a time, or choose a model with a larger context.
model-fallback = { $why } Moving on to { $next }.
daily-cap = Today's cap has been reached ({ $key } = { $cap }), so the model was not called.
    .hint = Everyday requests still work. Wait until tomorrow, or raise it with guanjia config set.
price-broken = A price is written "BACKEND:MODEL" = [input, output] or [input, output, cached], in US dollars for a million tokens.
expected-several = a list, separated by commas, of { $each }
expected-amount = a number from 0 to 1000000

## Attachments, programs as models and past conversations

attachment = the piped input
not-kept = (This answer was not kept.)
expected-path = a full path, starting with /
program-missing = The program { $program } cannot be found.
    .hint = Install it, or give its place with: guanjia config set { $key } PATH
program-failed = The program behind { $name } could not be run: { $said }
    .hint = Check that it works by itself, then run: guanjia setup
program-logged-out = The program behind { $name } is not logged in.
    .hint = Log in with claude auth login or codex login, and try again.
program-other-tool = The program behind { $name } has a tool of its own ({ $tool }), which would not ask you first, so it was stopped.
    .hint = Choose another model with guanjia setup, or upgrade guanjia.
setting-model-claude_program = Where the claude program is, if not on the PATH
setting-model-codex_program = Where the codex program is, if not on the PATH
limit-hit = This turn's limit of { $limit } was reached.
    .hint = Go again for the rest, or raise { $key } with guanjia config set.
editor-none = There is no terminal here to open an editor in.
    .hint = Say what to change instead, or save it to a file.
expected-lists = a table in config.toml, with lines such as "name" = ["one", "another"]

## Schedules and secrets

length-unknown = "{ $text }" is not a length of time between a minute and { $limit } days.
    .hint = Say it like "90 minutes" or "2 hours".
grid-week = Week
grid-day = { $weekday ->
        [1] Mon
        [2] Tue
        [3] Wed
        [4] Thu
        [5] Fri
        [6] Sat
       *[7] Sun
    } { $day }
secret-none = No password was given.
    .hint = Run this as a command in a terminal, or pipe the password in.
secret-gone = Its address or password is missing: { $path }
    .hint = Remove it and add it again.
file-exists = { $path } exists already, and was left as it is.
    .hint = Give a new name.
since-undone = (This has been undone since.)

## The service

notice-late = Late: it could not be delivered on time.
notice-merged = It has come due { $count ->
        [1000] 1000 or more
       *[other] { $count }
    } times since then.
background-crashed = It failed unexpectedly.
unattended-needs-model = It needs a model, and none is set up.
no-randomness = The system gave no random numbers to make a code from.
    .hint = Try again.
kind-contact = contact
kind-invitation = pairing code
setting-notify-channel = Where reminders go that were not set in a chat app
setting-notify-retry_seconds = How long a failing channel is tried before the next
setting-chats-strangers = Whether people who are not paired are ignored, or treated as guests
setting-chats-guest_messages = How many messages a guest or a group may send in an hour
setting-chats-pause_minutes = After how long a silence a chat starts a new conversation

## Programs and addresses

system-program-missing = { $program } was not found.{ $program ->
        [notify-send] { " " }It is in libnotify-bin or libnotify.
       *[other] { "" }
    }
    .hint = Install it, or add its folder to PATH.
system-program-failed = { $program } failed: { $said }
expected-object = a JSON object
field-url = address
field-query = search
address-bad = "{ $text }" is not an http or https address without a password.
    .hint = Only web pages can be opened.
address-blocked = { $host } is on this computer or a private network, so it is blocked.
    .hint = Only the owner can allow it, with guanjia config set web.allow.
address-unknown = Cannot find { $host }: { $cause }
    .hint = Check the address and the network.
address-loops = That address redirects more than { $limit } times.
    .hint = Try it in the browser.
setting-web-allow = Private hosts that pages may be loaded from, as HOST or HOST:PORT with commas between
page-unknown = There is no such page: they go from 1 to { $pages }.
    .hint = Ask for one of those.

rewrite-changed = { $path } has changed in the meantime.
    .hint = Nothing was done. Look at it and try again.
export-inside = { $path } is inside guanjia's own folders.
    .hint = Name a folder elsewhere.
import-not-text = { $path } is not a text file, a spreadsheet or a Word file.
    .hint = Save it as CSV first.
import-unknown-format = { $path } is a damaged export, or one from a newer guanjia.
    .hint = Upgrade, or export it again.
import-bad-row = { $path }, line { $line }, is not as it was exported, so nothing was imported.
    .hint = Mend that line, or export again.

sub-agent-nested = A sub-agent cannot hand its task on. Do it yourself.
sub-agent-spent = It used up its share of the turn's steps or tokens before it could report.
sub-agent-asking = It came to calls that need the owner's yes. They are being asked about.
net-too-large = The reply from { $name } is over { $limit } MiB, so it was not read.
    .hint = Check that the address is right, or ask for less.

## File history

workspace-busy = A command is still running.
    .hint = Wait for it to end, or stop it, and try again.
workspace-outgrew-history = The workspace has grown too large for this command to be undone, so it was not run.
    .hint = Call it again, and the owner will be asked.
file-history-expired = Its undo has expired: earlier versions of files are kept for { $days } days, and up to { $mib } MiB.
    .hint = To keep them longer from now on, raise history.days or history.mib with guanjia config set.
file-not-kept = { $path } was too large to keep a copy of, so nothing was changed.
    .hint = Run the command that made it again.
undo-workspace-only = The files in the command's folder are as they were. Whatever it sent or changed elsewhere stays so.
setting-history-days = How many days a change to a file can be undone for
setting-history-mib = The most that earlier versions of files may take up, in MiB; commands can be undone in a workspace of up to half this
setting-model-daily_tokens = The most tokens in a day for hosted models whose price is not known

## Damage, full disks and forgetting

store-recovered = The database was damaged, and has been rebuilt.
    { $lines }
    .hint = The damaged file is kept as { $aside }
store-was-gone = The database file was gone, and has been rebuilt from a backup.
    { $lines }
    .hint = To start afresh instead, move the whole folder { $folder } away.
recovered-count = { $kind } { $count }
recovered-counts = It now holds: { $counts }
recovered-with-backup = The gaps were filled from the log and from { $path }
recovered-all = Nothing is missing.
recovered-missing-ids = Missing: { $kind } { $ids }
recovered-missing-since = Missing where it could not be read: what was added or changed after { $at } in { $kinds }
recovered-missing-no-backup = There was no backup, so whatever could not be read is missing from: { $kinds }
recovered-missing-messages = Missing: any reminder or chat message that was on its way at the time.
recovered-withheld = Left out, as you may have taken it back since: { $record }
recovered-conversations = conversations
recovered-log = the log
recovered-log-entry = Rebuilt the damaged database; part of the log before this is missing
restored-log-entry = Restored { $file }; to go back, restore { $saved }
record-label = { $kind } #{ $id } { $text }
store-cannot-write = The database cannot be written: its disk is full or failing.
    .hint = Free some space and try again. What was saved before is safe.
store-unsaved = { $why } You can read your data and reminders still ring, but nothing can be changed.
    .hint = Free some space, or make the folder writable.
maintenance-failed = What has expired could not be cleared away. { $why }
    .hint = It will be tried again. Run: guanjia doctor
erased-for-good = Its undo has expired: what is forgotten is erased for good after { $hours } hours.
    .hint = Tell me again if you want it remembered.
message-has-secret = That message holds a key, so it was not stored or sent anywhere.
    .hint = To save a key, run this in a terminal and type the key when asked: guanjia config set { $key }
setting-needed = That needs a setting which is wrong. { $problem }
    .hint = Fix it and try again. Everything that does not need it still works.
config-not-editable = { $path } has a line that is not TOML, so its settings cannot be changed.
    .hint = guanjia doctor names the line. Fix it and try again.
persona-too-long = { $path } is over { $limit } characters.
    .hint = Shorten it, or move some of it into a skill.
rule-dropped = This conversation has too many standing rules, so the model is no longer told the oldest: { $rule }
doctor-priced = The price of { $name } is known, and it stops at US${ $cap } a day.
doctor-unpriced = The price of { $name } is not known, so it stops at { $cap } tokens a day.
    .hint = To cap it in dollars, give its price under [prices] in config.toml.

## Importing an export

import-record = { $kind }: { $text }
import-setting = setting: { $line }
import-config-file = { $path }: { $text }
import-workspace-file = workspace file: { $path }
import-history = conversations: { $conversations }; actions in the log: { $actions }
import-history-again = The export's conversations do not come back with a redo. Import it again to get them.

## iCalendar

ical-skipped = "{ $title }" was left out: { $why }
ical-no-start = it has no start, or is cut short
ical-bad-time = { $text } is not a time
ical-bad-zone = the time zone { $zone } is not known
ical-bad-rule = its repeat cannot be read
ical-too-often = it repeats more than { $limit } times a day
ical-too-slow = the file's repeats take too long to count
setting-notify-mac_banners = On macOS, show notices as banners instead of alert windows. Turn it on only if Script Editor may send notifications
setting-service-autostart = Start the background service by itself when something is due to ring
field-path = path
file-outside = { $path } is outside the workspace and the open folders.
    .hint = Open its folder with open_folder, or copy it in with import_file.
file-missing = There is no { $path }.
    .hint = See what there is with list_files. For a path on the owner's computer, use open_folder first.
file-not-regular = { $path } is a folder, a link or a device.
    .hint = Name an ordinary file. For a folder, use open_folder and list_files.
file-over-limit = { $path } is over { $limit } MiB.
    .hint = Use a smaller part of it.
setting-model-output_tokens = The longest reply to ask Anthropic or Ollama for, thinking included
file-secret = { $path } may hold keys or passwords, so it is out of reach.
    .hint = Do without it, or ask the owner for the part that is no secret.
open-folder-missing = There is no folder { $path }.
    .hint = Check the path.
open-folder-refused = { $path } cannot be opened: it is a whole home folder, or holds settings, keys or the system's files.
    .hint = Name a folder of documents or a project, such as ~/Documents/bills.
open-folder-too-full = { $path } has over { $entries } entries or over { $secrets } key files, so commands cannot be kept from its secrets.
    .hint = Open a smaller folder inside it.
relocate-too-large = { $path } is over { $limit } MiB or holds something unreadable, so this could not be undone and was not done.
    .hint = Do it in parts, or raise history.mib.
ask-small-model = I am asking because this model is a very small one, and often mistakes what is meant.
ask-for-this-conversation = Reply a to say yes for this conversation: later commands in the workspace then run unasked, if they are offline and can be undone.
claim-without-receipt = Nothing was changed just now, whatever the model says: a change always comes with a ✓ receipt.
sources-heading = Sources:
doing-find_tools = Looking for a tool
steering-taken = Passed on: { $text }
oauth-open = Sign in to { $service } at this address:
oauth-paste = If that browser is on another computer, paste the address of the page that then fails to load. Otherwise press Enter:
oauth-come-back = You can close this page and go back to guanjia.
oauth-timed-out = Nobody signed in within five minutes.
    .hint = Run the command again.
oauth-wrong-address = That is not the address that this sign-in ended at.
    .hint = Run the command again, and paste the whole address that starts with http://127.0.0.1.
oauth-insecure = A sign-in cannot use { $url }, which is not an https address.
    .hint = Check the server's address.
oauth-signed-out = { $service } did not accept the sign-in: { $why }
    .hint = Sign in again. For an MCP server, run: guanjia mcp login NAME
oauth-failed = { $service } gave no token (HTTP { $status }).
    .hint = Try again later.
choice-offer = Reply with the number to do that.
setting-app-port = The web app's port on this computer; 0 has one picked and kept
setting-app-url = The address at which your other devices reach the web app, such as Tailscale's
ical-not-a-calendar = it holds no event or todo that can be read
setting-speech-base_url = The server that turns voice notes into text, up to and with /v1
setting-speech-api_key = That server's key
setting-speech-model = The model that it is asked for
setting-speech-language = The language that is spoken; by default that of the setting language
setting-speech-timeout_seconds = How long a transcription may take
arrival-file = I am passing this on. Tell me briefly what it is.
arrival-notice = (I passed on a notice.)
arrival-kept = It has been kept. To try again: guanjia { $command } { $path }
speech-works = The transcription server takes recordings.
speech-works-without-ffmpeg = The transcription server works, but ffmpeg is missing. Without it, whisper.cpp cannot read voice notes, and silence is not caught before it is sent.
speech-not-set-up = Recordings need a transcription server, and none is set.
    .hint = Run: guanjia setup speech
speech-too-large = That recording is over { $limit } MiB.
    .hint = Send a shorter one.
speech-too-long = That recording is over { $limit } minutes long.
    .hint = Send it in shorter parts.
speech-unreadable = That is not a recording that can be read, or it is damaged.
    .hint = Record it again, or give an Ogg, M4A, WebM, MP3 or WAV file.
speech-silent = No speech was heard in that recording, so nothing was done.
    .hint = Check the microphone, and say it again.
speech-needs-ffmpeg = The recording could not be converted, as ffmpeg is not installed. { $why }
    .hint = Install ffmpeg, and try again.
speech-failed = The transcription server gave no text (HTTP { $status }). { $said }
    .hint = Check speech.base_url, speech.api_key and speech.model. whisper.cpp needs --inference-path /v1/audio/transcriptions.
speech-never-approves = A spoken yes approves nothing, as it could be misheard.
    .hint = Ask again, and type your yes or press its button.
ask-unknown-speaker = I am asking because this app does not say whether a recording is yours or was forwarded.
arrival-voice-note = a voice note
list-separator = { ", " }
ring-service-started = A background service has started, so that this rings on time. After a restart, any command brings it back. To start it at each login: guanjia service install
