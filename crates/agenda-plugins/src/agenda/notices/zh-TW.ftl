examples-notices = 各位家長好：親師座談會訂於下週三下午2:00舉行，請準時出席。
command-scan = 從通知、PDF、照片或 .ics 檔找出有日期的事
arg-scan-file = 檔案
arg-scan-text = 直接給通知的內容，不用檔案
arg-scan-yes = 全部加入，不要詢問
arg-scan-dry_run = 只列出來看看
doing-scan = 找出這則通知裡的日期
scan-source = 一則通知
scan-quote = 「{ $words }」
scan-until = 到{ $day }為止
scan-wrong-weekday = ⚠ 通知上的星期和日期對不起來，請確認是哪一天。
scan-replaces = 這是 #{ $id } 的新時間。
scan-moved = 已改時間 { $item }
scan-known = { $rest ->
        [0] 這些都已經加過了，沒有新增任何東西。
       *[other] 有 { $count } 筆已經加過了。
    }
scan-how-to-change = { $count ->
        [1] 想先調整，可以說「改成」加上時間或名稱，或「地點改成…」。
       *[other] 想先調整，可以說「不要 2」、「只要 1、3」、「2 改成」加上時間或名稱，或「2 的地點是…」。
    }
scan-none-left = 沒有剩下任何一筆，所以不會新增。
scan-no-row = 沒有第 { $number } 筆；這則通知有 { $count } 筆。
    .hint = 請用其中一個編號再說一次。
scan-no-draft = 目前沒有等著處理的通知。
    .hint = 請再傳一次。
scan-what = 沒有可以掃描的東西。
    .hint = 請給一個檔案，或用 --text，兩者擇一。
scan-nothing = 沒有找到還沒到的行程或期限。
    { $notes }
    .hint = 想加入什麼，請連同時間直接告訴我。
scan-too-many = 裡面有日期的事超過 { $limit } 筆。
    .hint = 請分成幾份。整本行事曆請用：guanjia import 檔案
scan-too-long = 內容超過 { $limit } 個字。
    .hint = 請只傳有日期的那一段。
scan-unreadable = 讀不到這個檔案裡的文字。它可能已損壞、有密碼，或只有圖片。
    .hint = 請改傳文字，或那一頁的照片、截圖。
scan-bad-picture = 這張圖片已損壞，或是讀不懂的格式。
    .hint = 請用 JPEG 或 PNG 格式再傳一次。
scan-needs-tesseract = 讀照片需要看得懂圖片的模型，或是 Tesseract。
    .hint = 請安裝 tesseract-ocr 和 tesseract-ocr-chi-tra；Mac 請安裝 tesseract 和 tesseract-lang。
scan-needs-chinese = 這裡的 Tesseract 讀不了中文。請安裝 tesseract-ocr-chi-tra；Mac 請安裝 tesseract-lang。
scan-from-photo = 這是從照片辨識出來的，請對照一下數字。
scan-has-todos = 裡面的 { $count } 筆待辦沒有列入。要匯入請用 guanjia import。
scan-model-failed = 這次沒有用模型來讀。{ $why }
scan-model-dropped = 模型列的項目有 { $count } 筆和原文對不上，已經略過。
arg-scan-written = 通知寫下的日期，如果裡面的「明天」不是從今天算起
scan-cancels = 這個行程取消了，會移除 #{ $id }。
scan-removed = 已移除 { $item }
scan-cancelled = 這份邀請說「{ $title }」取消了，所以沒有新增任何東西。
    .hint = 如果行事曆裡有它，請說「取消」加上它的名稱。
