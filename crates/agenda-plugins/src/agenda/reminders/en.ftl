kind-reminder = reminder
examples-reminders = remind me to call mum tomorrow at 9am / set a timer for 10 minutes
reminders-heading = Reminders




command-reminder = Set, list and change reminders
command-reminder-add = Set a reminder, once or repeating
command-reminder-list = List coming reminders
command-reminder-move = Move a reminder
command-reminder-snooze = Show a reminder again later, by default in 10 minutes
command-reminder-skip = Skip one time of a repeating reminder, by default the next
command-reminder-cancel = Cancel a reminder
arg-reminder-id = Its id, or words from its title
arg-reminder-title = What to be reminded of
arg-reminder-when = When, in words or ISO
arg-reminder-delay = How long, or until when
reminder-dawn-or-dusk = Is "{ $text }" in the morning or the afternoon? No alarm has been set.
    .hint = Say it again with am or pm.

## Delivery

button-done = Done
button-snooze = In 10 minutes
reminder-none-awaited = No reminder is waiting to be acknowledged.
    .hint = Name one by its id.
reminder-unanswered = { $reminder } · not acknowledged; say "{ $id } is done"
reminders-more-unanswered = Others too are not acknowledged; say "all reminders are done"
reminder-until-done = It repeats until you say "done": every { $minutes } minutes at first, then less often.
reminder-will-ring = It will sound on this computer, if that is awake and not muted.
reminder-cannot-ring = It will not sound: the service found no pw-play, paplay or aplay. It comes as a notification.
reminder-only-a-message = It will not ring like an alarm clock: it comes as a message here. To be woken, use your phone's own alarm.
command-reminder-done = Mark a reminder as done; with no id, all that wait for that
command-reminder-insist = Repeat a reminder until it is marked as done
arg-reminder-ring = Make a sound, as an alarm or timer does
arg-reminder-off = Stop repeating it
setting-reminders-insist_minutes = The first gap between the showings of a reminder that repeats until done
arg-reminder-on = The day that it is on; of a repeat, only that time is meant
arg-reminder-following = With --on: that time and all later ones
reminder-when = When should it ring?
    .hint = Say a time, such as 7am or in 10 minutes.
reminder-what = What should I remind you of?
    .hint = Say what, and when if you have not: call Mum at 5pm.
