examples-brief = good morning / daily brief
brief-greeting = { $part ->
        [morning] Good morning.
        [afternoon] Good afternoon.
       *[evening] Good evening.
    }
brief-pressing = ⚠ Overdue or due today
brief-step-failed = { $step } is missing from this brief. { $why }
brief-opening-failed = The model added no words. { $why }
brief-opening-unsound = The model's words did not fit the facts, so they were left out.
command-brief = Today at a glance: time, weather, todos and reminders

# What each tool is doing, as a row in the terminal or a line in a question.
doing-daily_brief = Reading today's brief
