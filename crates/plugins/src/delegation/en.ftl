kind-background = background task
field-task = task
field-project = project folder
background-heading = Background tasks
background-as-source = background task #{ $id }
background-running = running
background-done = done
background-failed = failed
background-cancelled = cancelled
background-interrupted = interrupted

background-will-start = Do this in the background, with nobody watching:
background-will-cancel = Cancel background task { $task }
coding-will-start = Have { $program } do this in { $folder }:
coding-unsandboxed = { $program } runs outside guanjia's sandbox, with your login and your own settings for it. It sends code to its maker, and edits files without asking.
coding-untracked = The folder is not in a git repository, and guanjia cannot undo the changes.

background-started = Started background task { $task }
background-rights = It can read the workspace and the files and addresses that you named, and write only in { $folder }.
background-stopped = Stopped background task { $task }
background-remains = What it has already written stays.
background-was-done = Background task #{ $id } has ended ({ $task })
background-was-failed = Background task #{ $id } failed ({ $task })
background-was-interrupted = Background task #{ $id } was interrupted ({ $task }), perhaps by a restart. It may be half done; check, and start it again if you still want it.

delegate-not-model = Only the agent can use a sub-agent.
    .hint = To hand work on yourself: guanjia background start TASK
background-no-model = A background task needs a model, and none is set up.
    .hint = Run: guanjia setup
background-too-many = { $limit } background tasks are running already.
    .hint = Wait for one, or cancel one (guanjia background list).
background-ended = Background task #{ $id } has already ended.
    .hint = See its result: guanjia background show { $id }
coding-busy = Background task #{ $id } is still working in that folder.
    .hint = Wait for it, or run: guanjia background cancel { $id }
coding-no-folder = There is no folder { $path }.
    .hint = Give the project's whole path, such as ~/code/site.
coding-refused = { $path } is a home, settings or system folder, or holds guanjia's own data.
    .hint = Name the project's own folder.
coding-unknown-program = "{ $name }" is not a coding program that guanjia can run.
    .hint = Use claude or codex.

command-background = Long tasks and coding tasks that run in the background
command-background-start = Have the model do a task in the background
command-background-code = Hand a task in a project folder to claude or codex
command-background-list = List the latest background tasks
command-background-show = Show a background task's result
command-background-cancel = Stop a background task
arg-background-task = What to do
arg-background-project = The project's folder
arg-background-program = claude or codex
arg-background-id = Its number, or words from it
setting-delegation-coding_minutes = How long a coding task may run
examples-delegation = show my background tasks
coding-no-undo = guanjia cannot undo the changes. Commit your work first, so that git can.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-delegate = Asking a helper
doing-background_task = Starting a background task
doing-coding_task = Starting a coding task
doing-list_background_tasks = Listing background tasks
doing-show_background_task = Reading a background task
doing-cancel_background_task = Stopping a background task
