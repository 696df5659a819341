kind-reminder = reminder
examples-reminders = remind me to call mum tomorrow at 9am / set a timer for 10 minutes
reminders-heading = Reminders
reminders-today = Today's reminders

reminder-added = Set reminder { $reminder }
reminder-moved = Moved reminder { $reminder }
reminder-snoozed = Snoozed reminder { $reminder }
reminder-skipped = Skipped once; next is reminder { $reminder }
reminder-cancelled = Cancelled reminder { $reminder }
reminder-no-service = No background service is running, so reminders make no sound: they appear in an open "guanjia chat", or at your next command.
reminder-service = A background service is running to deliver reminders.
reminder-due = ⏰ { $title } (reminder #{ $id }, { $at })
reminder-merged = It has come due { $count ->
        [1000] 1000 or more
       *[other] { $count }
    } times since then.

reminder-will-add = Set the reminder "{ $title }" for { $at }
reminder-will-change = Change reminder { $before }
    to { $after }
reminder-will-cancel = Cancel reminder { $reminder }

reminder-past = { $at } has already passed; it is now { $now }.
    .hint = Name a later time.
reminder-no-later-time = Reminder #{ $id } has no later time to skip to.
    .hint = Cancel it instead.

command-reminder = Set, list and change reminders
command-reminder-add = Set a reminder, once or repeating
command-reminder-list = List coming reminders
command-reminder-move = Move a reminder
command-reminder-snooze = Show a reminder again later, by default in 10 minutes
command-reminder-skip = Skip the next time of a repeating reminder
command-reminder-cancel = Cancel a reminder
arg-reminder-id = Its id, or words from its title
arg-reminder-title = What to be reminded of
arg-reminder-when = When, in words or ISO
arg-reminder-delay = How long, or until when
reminder-also = Also once at { $at }.
reminder-dawn-or-dusk = Is "{ $text }" in the morning or the afternoon? No alarm has been set.
    .hint = Say it again with am or pm.
