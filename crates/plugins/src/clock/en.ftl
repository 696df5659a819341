examples-clock = what time is it in London / how many days until Christmas
clock-heading = Now
clock-now = It is { $at }.
clock-then = That is { $at }, { $away }.
clock-day = { $words }: { $day }, { $away }.
clock-days = { $words }: { $first } to { $last }.
clock-there = In { $place } it is { $there }, { $difference }.
clock-there-then = { $here } here is { $there } in { $place }, { $difference }.
clock-difference = { $sign ->
        [0] the same as here
        [1] { $gap } ahead of here
       *[other] { $gap } behind here
    }
clock-days-ahead = in { $days } { $days ->
        [one] day
       *[other] days
    }
clock-days-ago = { $days } { $days ->
        [one] day
       *[other] days
    } ago
clock-ahead = in { $gap }
clock-ago = { $gap } ago
clock-lunar = { $date }
clock-workday = a working day in Taiwan
clock-make-up-day = a make-up working day in Taiwan
clock-day-off = a day off in Taiwan
clock-place-unknown = I do not know the time zone of "{ $place }".
    .hint = Name a large city nearby, or a zone such as Europe/Paris.
command-clock = The time here or in another city, or what a day is
arg-clock-place = A city or time zone
arg-clock-when = A day or time to ask about instead of now
clock-weekend = the weekend
clock-minguo = Minguo year { $year }
days-off-heading = Days off in Taiwan
days-off-break = { $days ->
        [1] { $first }, one day
       *[other] { $first } to { $last }, { $days } days
    }
days-off-none = There is no public holiday then.
days-off-make-up = { $count ->
        [0] There is no make-up working day.
       *[other] To be worked in return: { $days }
    }
days-off-unknown = I do not have Taiwan's official calendar for that time.
    .hint = Ask about another year. For a coming one, update guanjia.
days-off-cut-short = From { $day } on I do not have the official calendar, so those days are left out.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-get_time = Checking the date and time
doing-when = Working out a date
doing-days_off = Checking days off
