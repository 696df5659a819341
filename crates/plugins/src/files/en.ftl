field-sought = text to find
files-more = There may be more. Narrow it down to a folder or other words.

file-created = Wrote { $path } ({ $bytes } bytes)
file-replaced = Changed { $path } (now { $bytes } bytes)
file-imported = Made a copy to work on: { $path } ({ $bytes } bytes)
file-will-write = Write { $path }
file-will-import = Let the model read a copy of { $path }

file-not-text = Nothing could be read from { $path }: it is not text, PDF, docx, xlsx, JPEG, PNG, GIF, WebP, WAV or MP3, or it is scanned, encrypted, broken or too large.
    .hint = Have it saved as text or CSV.
file-ours = { $path } belongs to guanjia or the system, and cannot be copied in.
    .hint = A file that is in the workspace already can be read by its path there.
file-changed = { $path } has changed in the meantime.
    .hint = It was left as it is. Look at it and try again.
file-edit-encoding = { $path } is not UTF-8, so it cannot be edited in place.
    .hint = Write a new file instead.
file-edit-matches = That text occurs { $count } times in { $path }, not once.
    .hint = Read the file, and give a passage that is there exactly once.
file-formula = A spreadsheet would run this cell as a formula, so nothing was written: { $cell }
    .hint = Write its value instead, or put ' before it if it is text.
file-will-read = Let the model read { $path }
folder-will-open = Let the model read the files in { $path }, for this conversation
file-will-move = Move { $from } to { $to }
file-moved = Moved { $from } to { $to }
file-will-copy = Copy { $from } to { $to }
file-copied = Copied { $from } to { $to }
file-will-trash = Remove { $path } (files: { $files }). It can be undone for { $days } days.
file-trashed = Removed { $path }
file-in-the-way = { $path } exists already, or is inside what would be put there.
    .hint = Nothing is overwritten. Choose another name.
file-is-top = { $path } is the whole folder, which stays where it is.
    .hint = Name something inside it.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-open_folder = Opening a folder
doing-read_file = Reading a file
doing-write_file = Writing a file
doing-list_files = Listing files
doing-search_files = Searching files
doing-edit_file = Editing a file
doing-move_file = Moving a file
doing-copy_file = Copying a file
doing-trash_file = Removing a file
doing-import_file = Copying a file in
doing-send_file = Sending a file
