examples-coach = review last week / plan my week
command-review = Look back on a period, with figures
arg-review-period = The period, in words; default this week
command-plan = Fit the todos that have an estimate into your free time
arg-plan-when = The days or hours, in words; default the next seven days
arg-plan-yes = Do not ask
setting-plan-start = Work is planned from this hour
setting-plan-end = Work is planned until this hour
setting-plan-lunch_minutes = Kept free from hours.noon
setting-plan-days = The days to plan on; auto is Taiwan's work calendar in Taiwan and weekdays elsewhere
setting-plan-buffer_minutes = Kept free around each event and block
setting-plan-daily_minutes = The most to plan in a day, unless a deadline needs more

## Support

care = It sounds as if you are in a lot of pain, and I am glad that you said so. You do not have to carry it alone. Please talk to someone now, a person you trust or a helpline.
care-taiwan = In Taiwan, day and night: 1925 (mental health line) or 1995 (Lifeline). If you are in danger now, call 119.
care-elsewhere = Call your local crisis line, or your emergency number if you are in danger now.
support-opening = That sounds hard, and it is only natural to feel that way. I am here; we can take it one thing at a time.
support-closing = One step at a time is enough.
coach-will-review = Let us look back at how things went.
coach-will-plan = Let us work out a plan.
coach-will-both = First a look back at how things went, then a plan.
coach-no-stage = The coach has nothing to do: the mood is not low, and neither review nor plan was asked for.
    .hint = Answer without it.

## Review

review-heading = Review
review-empty = No todo was finished or due, and no event took place, so there is nothing to review.
review-finished = Finished
review-slipped = Slipped
review-hours = Hours of events
review-before = before: { $figure }
review-against = Before is
review-named = { $what }: { $titles }
review-by-day = Hours over time
review-by-calendar = Hours by calendar
review-unsound = The model's words did not match the figures, and were left out.
review-unworded = The model could not put this into words. { $why }
review-period = A review needs a period that has begun, of at most { $limit } days.
    .hint = Try "this week" or "last month".

## Plan

plan-heading = Plan
plan-can-do = What I can do now: { $helps }.
plan-comma = ,{ " " }
help-offer_slots = find free slots
help-split = split it into steps
help-ask = ask what is missing
help-define_done = say what done means
help-name_risks = point out risks
plan-draft = Draft, with possible slots
plan-actions = Actions
plan-job = { $number }. { $title } ({ $length })
plan-candidate = Slot { $number }: { $when }
plan-start = Start by: { $words }
plan-done = Done when: { $words }
plan-no-room = No room for { $length }
plan-short = It does not all fit: { $length } too much. Allow more days or hours, or make it smaller.
plan-taken = { $when } is taken or has passed, so I looked for another time.
plan-slipped = It slipped, so it is planned again.
plan-assumptions = Assumed
plan-missing = Not known yet
plan-risks = Risks
plan-questions = Questions
plan-days = Days to use
plan-deadline = To be done by { $day }
plan-unread = "{ $words }" is not a coming time that I can read, so it was not used.
plan-next = Next step: { $step }
plan-how-to-change = Answer, or say what to change: "move it to the afternoon", "just the second one".
plan-nothing = No open todo with an estimate is waiting for a time. Add one with --estimate 2h.
plan-no-estimate = Not planned, for lack of an estimate ({ $count }): { $names }. Give one like this: "3 takes 2 hours".
plan-past = { $day } has passed.
    .hint = Name days that are still to come.
plan-none = There is no plan in hand that this can change.
    .hint = Ask for one first.
plan-no-such = The plan's numbers go up to { $count }.
    .hint = Pick one of those.
plan-needs-model = Splitting a task into steps needs a model.
    .hint = Add it as a todo with an estimate and run guanjia plan, or add a model with guanjia setup.
plan-unusable = The model's plan could not be used, so nothing was planned.
    .hint = Try again, or add it as a todo with an estimate and run guanjia plan.
plan-clash = { $when } clashes with "{ $title }", so I looked for another time.
plan-heavy = To fit it in, the busiest day has { $length }, which is more than plan.daily_minutes.
coach-bad-mood = "mood" must be low or ok.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-coach = Thinking it over with you
doing-continue_plan = Working on the plan
doing-adjust_plan = Changing the plan
doing-review = Looking back
doing-plan_todos = Fitting todos into free time
