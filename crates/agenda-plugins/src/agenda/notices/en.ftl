examples-notices = Dear parents, your booking for next Friday at 9am is confirmed.
command-scan = Propose the dated items of a notice, PDF, photo or .ics file
arg-scan-file = The file
arg-scan-text = The notice itself, in place of a file
arg-scan-yes = Add them all without asking
arg-scan-dry_run = Only show them
doing-scan = Find the dates in this notice
scan-source = a notice
scan-quote = "{ $words }"
scan-until = until { $day }
scan-wrong-weekday = ⚠ The notice gives a weekday that this date does not fall on. Check which is meant.
scan-replaces = This is a new time for #{ $id }.
scan-moved = Moved { $item }
scan-known = { $rest ->
        [0] That is all in your agenda already, so nothing was added.
       *[other] Already in your agenda: { $count }
    }
scan-how-to-change = { $count ->
        [1] To change it first, say "it is" and a time, a place or a title.
       *[other] To change a row first, say "drop 2", "only 1 and 3", or "2 is" and a time, a place or a title.
    }
scan-none-left = No row is left, so nothing is added.
scan-no-row = There is no row { $number }; the notice has { $count }.
    .hint = Say it again with one of their numbers.
scan-no-draft = No notice is waiting.
    .hint = Send it again.
scan-what = There is nothing to scan.
    .hint = Give either a file or --text.
scan-nothing = No coming event or deadline was found in that.
    { $notes }
    .hint = To add something, say it with its time.
scan-too-many = That has over { $limit } dated items.
    .hint = Send it in parts. For a whole calendar, use: guanjia import FILE
scan-too-long = That has over { $limit } characters.
    .hint = Send only the part with the dates.
scan-unreadable = No text could be read from that file. It may be damaged, locked, or only pictures.
    .hint = Send its text, or a photo or screenshot of the page.
scan-bad-picture = That picture is damaged, or of a kind that cannot be read.
    .hint = Send it as a JPEG or PNG.
scan-needs-tesseract = Reading a photo needs a model that can see, or Tesseract.
    .hint = Install tesseract-ocr and tesseract-ocr-chi-tra; on a Mac, tesseract and tesseract-lang.
scan-needs-chinese = Tesseract cannot read Chinese here. Install tesseract-ocr-chi-tra; on a Mac, tesseract-lang.
scan-from-photo = This was read from a photo, so check the digits against it.
scan-has-todos = Its todos ({ $count }) are left out. To take those in, use guanjia import.
scan-model-failed = It was read without the model. { $why }
scan-model-dropped = Rows of the model's that the notice does not bear out were dropped: { $count }
arg-scan-written = The day on which it was written, if its "tomorrow" is not counted from today
scan-cancels = This is called off, so #{ $id } would be removed.
scan-removed = Removed { $item }
scan-cancelled = That says that "{ $title }" is called off, so nothing was added.
    .hint = If it is in your agenda, say "cancel" and its name.
