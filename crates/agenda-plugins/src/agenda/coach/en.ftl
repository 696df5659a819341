examples-coach = review last week
command-review = Look back on a period, with figures
arg-review-period = The period, in words; default this week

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
plan-start = Start by: { $words }
plan-done = Done when: { $words }
plan-assumptions = Assumed
plan-missing = Not known yet
plan-risks = Risks
plan-questions = Questions
plan-deadline = To be done by { $day }
plan-unread = "{ $words }" is not a coming time that I can read, so it was not used.
plan-next = Next step: { $step }
plan-how-to-change = Answer, or say what to change: "move it to the afternoon", "just the second one".
plan-needs-model = Splitting a task into steps needs a model.
    .hint = Add it as a todo and run guanjia plan, or add a model with guanjia setup.
plan-unusable = The model's plan could not be used, so nothing was planned.
    .hint = Try again, or add it as a todo and run guanjia plan.
coach-bad-mood = "mood" must be low or ok.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-coach = Thinking it over with you
doing-continue_plan = Working on the plan
doing-review = Looking back
tired-kind = That sounds like a lot. It is all right to do less today.
tired-nothing-left = Nothing more is planned for today, so get some rest.
tired-lighten = Lighten today: move the rest of its blocks to later days
tired-postpone = Put off until tomorrow what is due today: { $titles }
review-missed-blocks = Blocks not ticked off
review-postponed = Put off
