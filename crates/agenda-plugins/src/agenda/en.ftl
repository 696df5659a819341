kind-item = todo, reminder or event
kind-any = item
kind-completion = finished time
days-from-to = { $first } to { $last }

## Lines

item-at-place = at { $place }
item-note = note: { $note }
item-free = shown as free
item-repeats = repeats
item-age = turns { $years }
item-years = year { $years }
item-times = { $count } times
item-snoozed-until = rings again { $at }

## Receipts

item-added = { $kind_name ->
        [reminder] Set
       *[other] Added
    } { $kind } { $item }
item-removed = { $kind_name ->
        [reminder] Cancelled
        [todo] Deleted
       *[other] Removed
    } { $kind } { $item }
item-moved = Moved { $kind } { $item }
item-moved-once = Moved this time only: { $kind } { $item }
item-changed = Changed { $kind } { $item }
item-changed-once = Changed this time only: { $kind } { $item }
item-snoozed = Snoozed { $kind } { $item }
item-skipped = Skipped { $kind } { $item }
item-ended = Ended the repeat, from { $kind } { $item }
item-finished = Finished { $kind } { $item }
item-already-finished = That was already done: { $item }
item-reopened = Reopened { $kind } { $item }
item-already-open = That is still open: { $item }
item-converted = Now it is { $kind } { $item }
item-next = The next time is { $when }.
item-split = The earlier times stay as they were, in #{ $id }.
item-alerts = Alerts: { $times }

## Questions

item-will-add = { $kind_name ->
        [reminder] Set
       *[other] Add
    } the { $kind } { $item }
item-will-remove = { $kind_name ->
        [reminder] Cancel
        [todo] Delete
       *[other] Remove
    } { $kind } { $item }
item-will-change = Change { $kind } { $item }
    to { $after_kind } { $after }
item-will-skip = Skip { $kind } { $item }
item-will-end = End the repeat, from { $kind } { $item }
item-will-finish = Finish { $kind } { $item }
item-will-reopen = Reopen { $kind } { $item }

## Refusals

item-unknown = There is no { $kind } #{ $id }.
    .hint = Say "what do I have" to see the numbers.
item-other-kind = There is no { $kind } #{ $id }; that number is one of your { $other }s.
    .hint = Name it as that, or by its number alone.
item-no-match = No { $kind } matches "{ $words }".
    .hint = Say "what do I have", and use its number.
item-not-on = It has no time on { $days }: { $item }
    .hint = Name a day that it is on.
item-past = { $when } has already passed; it is now { $now }.
    .hint = Name a later time.
item-never = That would never happen.
    .hint = Check its days, its end and what it leaves out.
item-would-never-happen = That would leave #{ $id } with no time to come.
    .hint = Remove it instead.
item-unchanged = That would leave #{ $id } as it is.
    .hint = Say what to change.
item-no-later-time = #{ $id } has no later time to skip to.
    .hint = Cancel it instead.
item-does-not-repeat = #{ $id } does not repeat.
    .hint = Move it to a repeat first, such as "every day".
item-needs-new-repeat = The repeat of #{ $id } cannot be changed in part.
    .hint = Give its whole new repeat, such as "every Tuesday and Friday at 7pm".
item-repeat-does-not-fit = A { $kind } cannot repeat in that way.
    .hint = Give it a plainer repeat first.
item-has-no-time = #{ $id } has no time yet.
    .hint = Give it one.
item-field-is-shared = Alerts, the zone and busy or free are the same for every time of a repeat.
    .hint = Leave out the day, or change that time and all that follow.
item-zone-needs-hour = Only something with an hour can have a time zone.
    .hint = Give it an hour first.
item-bad-zone = "{ $name }" is not a time zone.
    .hint = Use a name such as Asia/Tokyo, or a large city.
item-alert-limit = There can be { $limit } alerts, each at most four weeks before.
    .hint = Set a reminder for anything earlier.
item-bad-count = A repeat can end after 1 to { $limit } times.
    .hint = For more, give its last day.
item-bad-exclusion = This repeat cannot leave out "{ $text }".
    .hint = One that has hours of the day can leave out weekdays, weekends or holidays.
item-pause-too-long = A pause can be at most { $limit } days.
    .hint = End the repeat instead.
item-too-many-exceptions = A repeat can single out at most { $limit } times and days.
    .hint = Pause it for whole days, or end it and start another.

## Views

day-today = Today
day-due = Due
day-until = until { $day }
find-nothing = Nothing has "{ $words }" in its title.
find-only-past = None is to come; that was the last.
find-only-ahead = There has been none yet; that is the next.
find-in-days = in { $days } days
find-days-ago = { $days } days ago
history-done = done { $at }
history-held = took place
history-skipped = skipped
history-missed = missed
history-open = not done yet
history-counts = Done { $done }, skipped { $skipped }, missed { $missed }.
history-nothing = Not done yet: { $item }

## Rings

ring-again = { $title } · again until you say "done" · #{ $id }
ring-missed = 🕓 Missed while you were away
ring-no-service = No background service is running, so this will only appear in an open guanjia, or at your next command. Start one with: guanjia service install
ring-nowhere = Nothing can deliver it: this computer has no desktop notifications, and no chat app is connected. It will wait for your next command. Connect LINE, Telegram or Discord with guanjia setup, or install notify-send on a desktop.
ring-service-runs = A background service is running to deliver reminders.
ring-service-starts = A background service starts by itself when something is due to ring.

## Commands

command-day = Show a day's events, reminders and todos in time order
arg-day-when = The day or days, in words; default today
command-item = Find or change any todo, reminder or event
command-item-find = Find the next or last time of something
command-item-history = Show which times were done, skipped or missed
command-item-move = Change when it is
command-item-edit = Change any of its fields; the value "none" clears one
command-item-done = Finish it, or one time of it
command-item-skip = Leave out one time of a repeat
command-item-remove = Remove it, or some times of it
command-item-repeat = Pause or end a repeat, or leave out weekdays or holidays
command-item-convert = Turn it into a todo, a reminder or an event
arg-item-id = Its number, or words from its title
arg-item-words = Words from its title
arg-item-last = The last time instead of the next
arg-item-when = When, in words or ISO
arg-item-on = The day that it is on; of a repeat, only that time is meant
arg-item-following = With --on: that time and all later ones
arg-item-title = Its title
arg-item-length = How long it lasts
arg-item-place = Where it is
arg-item-note = A note
arg-item-alert = How long before to alert, such as "1 day, 10 minutes"
arg-item-zone = The time zone that its hour is in
arg-item-busy = It takes up the time
arg-item-free = It leaves the time free
arg-item-pause = The days to leave out, or none
arg-item-until = Its last day, or none
arg-item-count = How many more times it happens
arg-item-except = Weekdays or holidays to leave out, or none
arg-item-to = todo, reminder or event
examples-agenda = when is my next dentist appointment

# What each tool is doing, as a row in the terminal or a line in a question.
doing-add_reminder = Setting a reminder
doing-list_reminders = Listing reminders
doing-move_reminder = Moving a reminder
doing-cancel_reminder = Cancelling a reminder
doing-skip_reminder = Skipping a reminder
doing-snooze_reminder = Snoozing a reminder
doing-finish_reminder = Marking a reminder as done
doing-insist_on_reminder = Having a reminder repeat until done
doing-add_todo = Adding a todo
doing-list_todos = Listing todos
doing-complete_todo = Finishing a todo
doing-delete_todo = Deleting a todo
doing-reopen_todo = Reopening a todo
doing-edit_todo = Changing a todo
doing-postpone_todo = Postponing a todo
doing-postpone_overdue_todos = Postponing overdue todos
doing-clear_todo_list = Clearing a list
doing-add_event = Adding an event
doing-list_events = Listing events
doing-add_anniversary = Adding an anniversary
doing-find_free_time = Looking for free time
doing-move_event = Moving an event
doing-edit_event = Changing an event
doing-remove_event = Cancelling an event
doing-show_day = Reading the agenda
doing-find_item = Searching the agenda
doing-item_history = Reading what was done
doing-move_item = Changing a time
doing-edit_item = Changing an entry
doing-finish_item = Marking as done
doing-skip_item = Skipping one time
doing-remove_item = Cancelling an entry
doing-limit_repeat = Changing a repeat
doing-convert_item = Changing an entry's kind
