field-path = 路徑
field-sought = 要找的文字
files-more = 可能還有更多，請縮小到某個資料夾或換個字。

file-created = 已寫入 { $path }（{ $bytes } 位元組）
file-replaced = 已修改 { $path }（現在是 { $bytes } 位元組）
file-imported = 已複製一份到 { $path }（{ $bytes } 位元組）
file-will-write = 寫入 { $path }
file-will-import = 讓模型讀取 { $path } 的副本

file-outside = { $path } 不在工作區裡。
    .hint = 請先用 import_file 複製進來，再用它給的路徑。
file-missing = 工作區裡沒有 { $path }。
    .hint = 請用 list_files 查看，或用 import_file 把檔案複製進來。
file-not-regular = { $path } 是資料夾、連結或裝置。
    .hint = 請指定一般的檔案。如果是資料夾，請主人給出各個檔案的路徑，或把它複製到工作區。
file-not-text = 讀不出 { $path } 的內容：它不是文字檔、PDF、docx、xlsx、JPEG、PNG、GIF、WebP、WAV 或 MP3，或者是掃描檔、加密、損毀或太大。
    .hint = 請另存成文字檔或 CSV。
file-over-limit = { $path } 超過 { $limit } MiB。
    .hint = 請改用其中比較小的一部分。
file-ours = { $path } 屬於管家或系統，不能複製進來。
    .hint = 已經在工作區裡的檔案，可以直接用那裡的路徑讀取。
file-changed = { $path } 後來又被改過了。
    .hint = 這次沒有動它，請確認後再試一次。
file-edit-encoding = { $path } 不是 UTF-8，所以無法直接編輯。
    .hint = 請改寫成新的檔案。
file-edit-matches = 那段文字在 { $path } 裡出現 { $count } 次，而不是剛好一次。
    .hint = 請先讀取檔案，再給一段只出現一次的文字。
