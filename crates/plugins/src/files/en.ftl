field-path = path
field-sought = text to find
files-more = There may be more. Narrow it down to a folder or other words.

file-created = Wrote { $path } ({ $bytes } bytes)
file-replaced = Changed { $path } (now { $bytes } bytes)
file-imported = Made a copy to work on: { $path } ({ $bytes } bytes)
file-will-write = Write { $path }
file-will-import = Let the model read a copy of { $path }

file-outside = { $path } is outside the workspace.
    .hint = Copy it in with import_file, and use the path that gives.
file-missing = The workspace has no { $path }.
    .hint = See what it has with list_files, or copy a file in with import_file.
file-not-regular = { $path } is a folder, a link or a device.
    .hint = Name an ordinary file. For a folder, ask the owner for its files' paths, or to copy it into the workspace.
file-not-text = Nothing could be read from { $path }: it is not text, PDF, docx, xlsx, JPEG, PNG, GIF, WebP, WAV or MP3, or it is scanned, encrypted, broken or too large.
    .hint = Have it saved as text or CSV.
file-over-limit = { $path } is over { $limit } MiB.
    .hint = Use a smaller part of it.
file-ours = { $path } belongs to guanjia or the system, and cannot be copied in.
    .hint = A file that is in the workspace already can be read by its path there.
file-changed = { $path } has changed in the meantime.
    .hint = It was left as it is. Look at it and try again.
file-edit-encoding = { $path } is not UTF-8, so it cannot be edited in place.
    .hint = Write a new file instead.
file-edit-matches = That text occurs { $count } times in { $path }, not once.
    .hint = Read the file, and give a passage that is there exactly once.
