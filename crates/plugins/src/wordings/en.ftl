kind-wording = wording
command-wording = The wordings that you have explained by picking a choice
command-wording-list = List them
command-wording-remove = Remove one, so that you are asked again
arg-wording-id = Its number, or words from it
wording-will-learn = From now on, take "{ $wording }" this way
wording-learnt = Next time you put it that way, I will not need to ask.
wording-heading = Learnt wordings
wording-will-remove = Remove the wording "{ $wording }"
wording-removed = Removed the wording "{ $wording }"
wording-meaning = { $meaning ->
    [AddReminder] a new reminder
    [AddEvent] a new event
    [AddAnniversary] a new anniversary
    [AddTodo] a new todo
    [AddItems] things for a list
    [AddFact] something to remember
    [Several] several requests
    [Finish] something is done
    [Skip] skip one time
    [Remove] a cancellation
    [Undo] undo
    [Move] a new time
    [MoveOnce] a new time, once
    [Snooze] snooze
    [Edit] a correction
    [Alert] an alert
    [Convert] another kind
    [ReplaceFact] a fact has changed
   *[other] a question
    }
