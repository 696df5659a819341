examples-planner = plan my week / what should I do now / exercise three times a week
kind-week_rule = rule of the week
field-wish = wish
command-plan = Fit your todos into your free time, or mend the plan
arg-plan-when = The days or hours, in words; default the next seven days
arg-plan-not_today = Leave the rest of today free
arg-plan-yes = Do not ask
command-next = Say what to do until your next event
command-check-in = Tick off today's blocks, or carry them forward
command-wish = Say how your time may be planned
command-wish-add = Keep a wish, such as "chores only on weekends"
command-wish-list = Show your week, and the wishes for single todos
command-wish-remove = Remove a rule, or a todo's wishes
arg-wish-wish = The wish, in words
arg-wish-id = The rule's number, or the todo's title
setting-plan-start = Work is planned from this hour
setting-plan-end = Work is planned until this hour
setting-plan-home_start = On a working day, things for home are planned from this hour
setting-plan-home_end = Things for home are planned until this hour
setting-plan-lunch_minutes = Kept free from hours.noon
setting-plan-dinner_minutes = Kept free from hours.evening
setting-plan-days = The working days; auto is Taiwan's work calendar in Taiwan and weekdays elsewhere
setting-plan-buffer_minutes = Kept free around each event and block
setting-plan-daily_minutes = The most to plan in a day, unless a deadline needs more
setting-plan-usual_minutes = The guess for a todo with no estimate that is like no finished one
setting-plan-check_in = The hour at which you are asked how the day's blocks went; unset for never

## Plans

plan-heading = Plan
plan-will-apply = Change the calendar like this:
plan-applied = { $count ->
        [one] Planned 1 todo
       *[other] Planned { $count } todos
    }
plan-new-todo = New todo: { $todo }
plan-guess = about { $length }, a guess
plan-slipped = a block was not ticked off, so it is planned again
plan-freed = { $when } is freed
plan-candidate = Slot { $number }: { $when }
plan-nothing = No todo is waiting for a time.
plan-nothing-to-mend = No todo has been given a time yet, so there is nothing to move. Say "plan my week" to fit them in.
plan-unchanged = Nothing needs to move.
plan-waiting = Waiting for a later week, with no deadline in these days: { $count }.
plan-heavy = The busiest day has { $length }, which is more than your daily limit.
plan-all-worked = { $todo } has had all its time. Finish it, or give it a longer estimate.
plan-wish-passed = { $times } has passed, so { $todo } is planned in your usual hours.
plan-pinned-clash = { $block } clashes with "{ $title }". You chose its time, so it stays.
plan-clash = { $when } clashes with "{ $title }", so I looked for another time.
plan-taken = { $when } has passed, so I looked for another time.
plan-offer = Replan: { $moves }
plan-out-of-date = The plan no longer matches the week. Say "replan".
plan-blocks-freed = { $count ->
        [one] Its block is free again.
       *[other] Its { $count } blocks are free again.
    }
plan-habit-done = That is { $done } of { $count } this week.
plan-past = { $day } has passed.
    .hint = Name days that are still to come.
plan-none = There is no plan in hand that this can change.
    .hint = Ask for one first.
plan-needs-hour = To move one todo of the plan, I need its hour too.
    .hint = Say, for example, "move number { $number } to { $day } at 3pm".
plan-no-such = The plan's numbers go up to { $count }.
    .hint = Pick one of those.
plan-stale = The week has changed since that plan was made, so nothing was changed.
    .hint = Say "replan".
plan-too-many = There are over { $limit } open todos, which is more than a plan can hold.
    .hint = Finish or delete some.

## What does not fit

plan-short = { $todo } is { $length } short by { $day }: { $why }. You could { $ways }.
plan-why-no-time = none of its hours are free before then
plan-why-few-hours = only { $length } of its hours are free before then
plan-why-wish = you asked for { $times }, when only { $length } is free
plan-why-wish-taken = you asked for { $times }, and none of that is free before then
plan-why-stretches = too few free stretches last { $length }
plan-why-daily = a day may hold only { $length }
plan-why-earlier = it has to wait for { $todo }
plan-why-other-work = other todos need the same time
plan-way-later = put it off to { $day }
plan-way-smaller = cut it to { $length }
plan-way-evenings = say "plan { $title } for daytime or evenings"
plan-way-other-times = name other times for it
plan-or = ,{ " " }or{ " " }

## Wishes

wish-will-keep = Plan this way from now on:
wish-kept = I will plan this way:
wish-unread = I did not understand "{ $words }", so it is not part of the plan.
    .hint = Name an open todo or a list, as in "plan the report for Friday morning" or "chores only on weekends".
wish-circle = "{ $title }" would then have to wait for itself.
    .hint = Remove the earlier wish with: guanjia wish remove TITLE
wish-whole = in one piece
wish-shortest = at least { $length } at a time
wish-habit = { $count ->
        [one] once a week
       *[other] { $count } times a week
    }
wish-times = only { $times }
wish-not-before = not before { $day }
wish-after = after "{ $title }"
wish-week = Your week
wish-how-to-remove = Lines with no number come from the plan.* settings. To remove another: guanjia wish remove NUMBER or TITLE
wish-will-remove = No longer plan this way: { $wish }
wish-removed = No longer planning this way: { $wish }
rule-hours = { $area ->
        [work] Work
       *[home] Things for home
    }: { $times }
rule-list-hours = The { $list } list: { $times }
rule-list-area = The { $list } list is for { $area ->
        [work] work
       *[home] home
    }
rule-busy = Kept free ({ $title }): { $times }
rule-free = Kept free: { $times }
rule-gap = { $length } free around each event
rule-daily = At most { $length } a day
rule-unknown = Your week has no rule { $id }.
    .hint = See: guanjia wish list
rule-too-many = Your week already has { $limit } rules.
    .hint = Remove one with: guanjia wish remove NUMBER
plan-lunch = lunch
plan-dinner = dinner
plan-every-day = every day
plan-workdays = working days
plan-days-off = days off
plan-weekday = { $weekday ->
        [1] Mondays
        [2] Tuesdays
        [3] Wednesdays
        [4] Thursdays
        [5] Fridays
        [6] Saturdays
       *[7] Sundays
    }

## Today

next-free = You are free from { $from }.
next-free-between = You are free from { $from } to { $until }.
next-free-until = You are free from { $from } to { $until }, when "{ $title }" begins.
next-best = Do this: { $todo }
next-other = Or: { $todo }
next-left = { $length } left
next-nothing = No todo needs this time, so it is yours.
check-in = How did today go? These blocks are not ticked off:
check-in-how = Tick one off with "{ $id } is done", or all with "all done for today". Say "carry the rest forward" for the others.
check-in-all-done = All done
check-in-carry = Carry the rest forward
check-in-nothing = Today has no block left to tick off.
check-in-ticked = { $count ->
        [one] Ticked off today's block
       *[other] Ticked off today's { $count } blocks
    }
check-in-finished = { $todo } is done
check-in-left = { $todo } has { $length } to go

# What each tool is doing, as a row in the terminal or a line in a question.
doing-plan_todos = Fitting todos into free time
doing-apply_plan = Carrying out the plan
doing-adjust_plan = Changing the plan
doing-add_wish = Keeping a wish for the plan
doing-list_wishes = Reading your week
doing-remove_wish = Removing a wish for the plan
doing-next_task = Choosing what to do now
plan-block-added = Set time aside for { $todo }: { $when }
