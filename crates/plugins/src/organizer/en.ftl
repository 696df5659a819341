examples-organizer = tidy my downloads folder
field-folder = folder
field-instruction = instruction
setting-organize-contents = Whether a model may read the start of files whose names say little; ask asks only if it is not on this computer
setting-organize-rules = Your own folders for tidying, each with patterns of file names

## The command

command-organize = Sort a folder's files into subfolders, after showing you the plan
arg-organize-folder = The folder
arg-organize-instruction = How to sort it, such as "by client" (needs a model)
arg-organize-dry_run = Only show the plan
arg-organize-yes = Do not ask
arg-organize-recursive = Also sort the files in its subfolders
arg-organize-no_model = Sort by kind, date and your rules, even if there is a model
arg-organize-names_only = Show the model only the names of the files
arg-organize-contents = Let the model read the start of files whose names say little
arg-organize-edit = Open the plan in $EDITOR first
arg-organize-save = Save the plan in this new file, and move nothing
arg-organize-apply = Check the plan in this file again, and carry it out
arg-organize-finish = Finish a tidying that was interrupted
arg-organize-roll_back = Put back the files of a tidying that was interrupted
arg-organize-demo = Make a practice folder to try it on

tidy-which = Which folder?
    .hint = Name it, as in: guanjia organize ~/Downloads. To practise first: guanjia organize --demo
tidy-flags = Those options do not go together.
    .hint = --apply takes no folder, and --demo, --finish and --roll-back stand alone.
tidy-no-folder = There is no folder { $path }.
    .hint = Give its path, such as ~/Downloads.
tidy-refused = { $path } is a home folder, or holds settings or the system's files, so it is never tidied.
    .hint = Choose a folder of your own files, such as ~/Downloads.
tidy-refused-whole = { $path } is a repository or part of a bundle, which moving its files would break.
    .hint = Choose another folder.
tidy-too-many = { $path } has over { $limit } entries.
    .hint = Tidy a part of it at a time.
tidy-needs-model = An instruction needs a model.
    .hint = Leave it out to sort by kind and date, or add a model with: guanjia setup
tidy-model-failed = Nothing could be planned. { $why }
    .hint = Try again, or sort by kind and date with: guanjia organize FOLDER --no-model
tidy-model-nonsense = The model's answers could not be used.
tidy-no-draft = That plan is no longer in hand.
    .hint = Ask for the folder to be tidied again.
tidy-no-match = No file or folder in the plan matches "{ $words }".
    .hint = Give part of a name, or a pattern such as *.pdf.
tidy-made-without-model = This plan was made without showing this model anything.
    .hint = Name the files and the folder that they go to instead.
tidy-demo = Made a practice folder: { $path }
tidy-demo-try = One note in it gives orders to an AI. Try: guanjia organize { $path }

## What a model is shown

tidy-will-look = Look through { $root } and show the model the names of its files, to plan. Nothing is moved yet.
share-which = { $model } is not on this computer. Files whose names say little: { $count }. What may be sent to it?
    { $choices }
    .hint = Give the number. Files that look like keys or passwords are left out. To skip this question: --contents, --names-only or --no-model
share-contents = Names and contents (the first 3,000 characters of those files)
share-names = Names only
share-nothing = Nothing: sort by kind and date
sharing-contents = Sending file names, and the start of files whose names say little, to { $model }.
sharing-names = Sending file names, and no contents, to { $model }.

## The plan

tidy-looking = Looking
tidy-asking = Planning
tidy-moving = Moving
tidy-total = Plan for { $root }: { tidy-figures }
tidy-nothing = Nothing to move in { $root }.
tidy-figures = { $count ->
        [one] 1 file
       *[other] { $count } files
    }, { $size }
tidy-full-list = Every move
tidy-left = Left alone
tidy-left-line = { $why } ({ $count }): { $names }
tidy-how-to-change = Nothing is deleted or renamed. To change the plan, say "edit", "leave *.pdf alone" or "put invoice in Bills".
tidy-saved = Saved the plan as { $path }. To carry it out: guanjia organize --apply FILE
tidy-file-help = The first line is the folder. A line that ends in / is a subfolder, and the files under it go there.
    Rename or add subfolders, move a file's line, or delete the line to leave that file alone.
    Files cannot be renamed. The numbers after a file show whether it has changed since.
tidy-file-no-root = That is not a plan: its first line must be the folder's full path.
    .hint = Make one with: guanjia organize FOLDER --save FILE
tidy-file-line = Line { $line } ({ $path }) was left out: { $why }
why-kind = by kind
why-kind-and-year = by kind and year
why-rule = your rule: { $patterns }
why-owner = as you said
warn-hostile = { $path } gives orders to an AI. They were not followed, and a model was not shown its text.
warn-identical = { $count } identical files, all kept: { $names }
warn-maybe-identical = { $count } large files have the same size and start, all kept: { $names }
warn-unfinished = { $why } Files not planned: { $count }. Tidy the folder again for those.

## Why something stays

left-hidden = Hidden
left-link = Links
left-partial = Partial downloads and files in use
left-bundle = Apps and other bundles
left-repository = Repositories and projects
left-subfolder = Existing folders
left-special = Not ordinary files
left-unreadable = Cannot be read
left-in-place = In the right place already
left-unplanned = Not in the plan
left-by-model = Left by the model
left-not-reached = Not planned yet
left-changed = Changed since
left-vanished = No longer there
left-appeared = Something else is in its place now
left-not-a-folder = Its folder is now a link or a file
left-unsafe-disk = This disk cannot move it without a risk of overwriting
left-failed = Could not be moved: { $cause }
left-not-empty = Folders that still hold something
bad-source = There is no such file to move
bad-twice = Given more than one folder
bad-omitted = Given no folder
bad-no-heading = No subfolder comes before it
bad-taken = { $folder } has a file of that name, perhaps in another case
bad-outside = { $folder } is not a subfolder of this folder
bad-name = { $folder } is not a usable name: at most { $limit } characters and { $depth } levels, no leading dot, none of \:*?"<>|
bad-closed = { $folder } is a file, a link, a bundle or a project, or is hidden or unreadable
bad-trash = Nothing is thrown away unless the owner says so
bad-too-many = There are { $limit } folders already; use one of those

## Moving

tidy-begun = Tidying of { $root } (files in the plan: { $count })
tidy-moved = Files moved: { $count }
tidy-put-back = Files put back: { $count }
tidy-undo-offer = Say "undo" to put everything back.
tidy-stopped = Stopped part-way. Nothing is lost.
    .hint = To go on: guanjia organize --finish. To put everything back: guanjia organize --roll-back
tidy-busy = { $root } is being tidied by another guanjia.
    .hint = Wait until it has finished.
tidy-interrupted = The tidying of { $root } was interrupted. Nothing is lost.
    To finish it: guanjia organize --finish
    To put everything back: guanjia organize --roll-back
tidy-undo-interrupted = Putting back the files of { $root } was interrupted. Nothing is lost.
    To finish that: guanjia organize --finish
tidy-none-interrupted = No tidying is waiting to be finished.
    .hint = To take back one that finished: guanjia undo
tidy-resumed = Carried on in { $root }
tidy-rolled-back = Rolled back the tidying of { $root }
tidy-failed = Files that the system would not move: { $count }
    .hint = They are where they were. Check the folder's permissions and the disk.
tidy-retry-offer = To try those again once the way is clear: guanjia organize --roll-back
left-linked = Files that a link leads to
warn-in-repository = This folder is inside a repository, whose tracked files may be among these.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-organize_folder = Planning how to tidy a folder
doing-revise_tidying = Changing the tidying plan
doing-move_files = Tidying the folder
