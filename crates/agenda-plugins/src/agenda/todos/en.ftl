kind-todo = todo
examples-todos = add milk to my shopping list / what do I have today / #1 is done
field-note = note
field-list = list's name
priority-high = high
priority-medium = medium
priority-low = low

todos-heading = Todos
todos-finished = Finished todos
todos-overdue = Overdue todos
todo-priority = { $level } priority
todo-days-left = { $due }, { $days } { $days ->
        [one] day
       *[other] days
    } left
todo-overdue = { $due }, { $days } { $days ->
        [one] day
       *[other] days
    } overdue
todo-finished-on = finished { $day }
todos-named = { $name }
todo-in-list = { $name } list

todo-untimed = You gave no time, so this is a todo and will not alert you. Say a time, and it becomes a reminder.
todo-postponed-all = Moved { $count } overdue { $count ->
        [one] todo
       *[other] todos
    }
todo-cleared = Cleared the { $name } ({ $count })
todo-finished-list = Finished everything on the { $name } ({ $count })
todo-list-empty = Nothing is on the { $name }.
todo-none-overdue = Nothing is overdue.

todo-will-clear = Delete everything on the { $name } ({ $count })
todo-will-finish-list = Finish everything on the { $name } ({ $count })
todo-will-postpone-all = Move every overdue todo ({ $count })

todo-not-a-repeat = "{ $text }" does not repeat.
    .hint = Try something like "every Monday" or "every month on the 5th".
todo-clear-unnamed = Only a named list can be cleared at once.
    .hint = Name one, such as shopping, or delete todos by their numbers.
todo-postpone-finished = Todo #{ $id } is finished.
    .hint = Reopen it first.

command-todo = Add, list and finish todos
command-todo-add = Add a todo
command-todo-list = List open todos, by priority and then due date
command-todo-done = Finish a todo
command-todo-reopen = Mark a finished todo as not done
command-todo-edit = Change a todo; the value "none" clears a field
command-todo-postpone = Move a todo's due date, by default one day on
command-todo-postpone-overdue = Move every overdue todo, by default to tomorrow
command-todo-delete = Delete a todo
command-todo-clear = Delete every open todo on a named list
arg-todo-id = Its id, or words from its title
arg-todo-title = What to do
arg-todo-priority = high, medium or low
arg-todo-due = The due date, in words or ISO
arg-todo-repeat = A repeat, such as "every Monday"
arg-todo-list = A named list, such as shopping
arg-todo-note = A note
arg-todo-to = A date, or a length of time
arg-todo-when = Only those due on these days
arg-todo-done = Finished ones instead
arg-todo-all = Open and finished ones
arg-todo-agenda = Coming reminders too
todo-estimate = about { $length }
arg-todo-estimate = How long it takes, such as 2h, for guanjia plan
todos-due = 📌 Todos due

arrival-todo = Todo: { $text }
arrival-todo-done = Finished todo: { $text }
import-row = Nothing was imported. Row { $row }: { $problem }
import-no-header = The file has no header row with a column of titles.
    .hint = Name that column "title" or 標題.
import-extra-cells = Nothing was imported. Row { $row } has more cells than the header.
    .hint = Put quotes around text that has a comma in it.
import-bad-json = The file is not a JSON array of todos: { $cause }
import-bad-priority = "{ $text }" is not a priority.
    .hint = Use high, medium or low.
import-bad-done = "{ $text }" does not say whether it is done.
    .hint = Use yes or no.
import-bad-date = "{ $text }" is not a date, or its day and month could be either way round and no other row shows which.
    .hint = Write it as 2027-01-31.
import-open-quote = Nothing was imported. A quotation mark in row { $row } is never closed.
    .hint = Close or remove it, or save the file from a spreadsheet again.
todo-twin = #{ $id } has the same title.
todos-to-buy = { $count } on the shopping list
arrival-todo-reminder = Todo: { $text } · with a reminder at { $at }
import-bad-time = "{ $text }" is not a time of day, or its row has no date.
    .hint = Write it as 15:00, and give the row a date.
import-calendar-cut = { $path } is a calendar that has been cut short, so nothing was imported.
    .hint = Export or download it again.
import-columns-unused = These columns hold data that is not imported: { $columns }
import-rows-skipped = Rows that are left out because they are no todos, or were deleted or cancelled: { $count }
import-lines-left = Lines that are left out because they are not items of the list: { $count } ({ $examples })
import-repeat-unkept = "{ $title }" will not repeat or have a date from "{ $text }", which could not be read. Those words are in its note.
import-sheet-left-out = The sheet "{ $name }" has no header row with a column of titles, and is left out.
import-row-untitled = Row { $row } has no title, and is left out.
todo-what = What should I add?
    .hint = Say the task, or name a list too: add eggs to my shopping list.
