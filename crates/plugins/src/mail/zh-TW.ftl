examples-mail = 有新信嗎 / 找台電寄來的信
kind-mailbox = 信箱
field-address = 地址
field-mail-words = 搜尋的字
field-mail-reply = 回信內容
doing-list_mail = 查看信箱
doing-read_mail = 讀一封信
doing-draft_reply = 寫草稿
command-mail = 讀信，並把信裡的日期加進行事曆
command-mail-list = 列出最新的信
command-mail-search = 用寄件者、主旨或內文找信
command-mail-read = 以純文字顯示一封信；不會標成已讀
command-mail-scan = 把信裡的邀請、訂位或帳單列出來加進行事曆
command-mail-draft = 把回信寫進草稿匣；不會寄出
command-mail-add = 連接 Gmail、iCloud 或任何 IMAP 伺服器；Outlook 不接受應用程式密碼
command-mail-accounts = 列出已連接的信箱
command-mail-remove = 中斷信箱的連接，並清除密碼
arg-mail-words = 只列出有這些字的信
arg-mail-unread = 只列出未讀的信
arg-mail-folder = 資料夾；預設是收件匣
arg-mail-count = 列出幾封；預設 20
arg-mail-id = 清單上的編號
arg-mail-yes = 全部加入，不要詢問
arg-mail-text = 回信內容
arg-mail-address = 你的電子郵件地址
arg-mail-server = IMAP 伺服器，寫成 主機 或 主機:連接埠；常見的信箱不用給
arg-mail-user = 帳號，如果和地址不同
mail-heading = 信件
mail-unread-heading = 未讀的信（{ $count }）
mail-as-source = 寄到 { $address } 的信
mail-password = { $provider ->
        [gmail] 請到 https://myaccount.google.com/apppasswords 建立應用程式密碼；需要先開啟兩步驟驗證。
        [icloud] 請到 https://account.apple.com 的「登入與安全性」建立 App 專用密碼。
       *[other] 如果你的信箱有應用程式密碼，請用那一組。
    }
    { $address } 的密碼（不會顯示）：
mail-added = 已連接 { $address }（{ $host }）
mail-how = 可以問「有新信嗎」。不會把信標成已讀，也不會寄出任何信。
mail-removed = 已中斷 { $address } 的連接並清除密碼，信件都沒有更動。
mail-works = { $address } 的信可以讀取。
mail-listed = { $count ->
        [0] 沒有這樣的信。
       *[other] 信件：共 { $total } 封，列出 { $count } 封
    }
mail-how-to-read = 想看內容，可以說「讀信 { $id }」。
mail-searched-here = 只搜尋了最新 { $count } 封的寄件者和主旨。
mail-attachments = 附件：{ $names }
mail-offer-scan = 看看有哪些可以加進行事曆
mail-will-draft = 把這封給 #{ $id } 的回信寫進 { $address } 的草稿匣，不會寄出：
mail-drafted = 已寫好給 { $to } 的草稿：{ $subject }
mail-not-sent = 還沒有寄出。請到郵件 App 的草稿匣寄送。
mail-none = 還沒有連接任何信箱。
    .hint = 請執行：guanjia mail add 電子郵件地址
mail-outlook = Outlook、Hotmail 和 Microsoft 365 不接受其他程式用密碼登入，應用程式密碼也不行，所以無法連接。
    .hint = 可以把信自動轉寄到 Gmail 或 iCloud，再連接那個信箱。
mail-which-server = 不知道 { $domain } 的 IMAP 伺服器是哪一個。
    .hint = 請加上 --server 主機。Google Workspace 是 imap.gmail.com。
mail-bad-server = 這不是伺服器的位址。
    .hint = 請寫成 主機 或 主機:連接埠，不要包含密碼。
mail-bad-address = 這不是電子郵件地址。
    .hint = 請給完整的地址，例如 mei@gmail.com。
mail-too-many = 最多只能連接 { $limit } 個信箱。
    .hint = 請先移除一個：guanjia mail remove 地址
mail-count = 數量必須在 1 到 { $limit } 之間。
    .hint = 要找更早的信，請用搜尋。
mail-wrong-password = 伺服器不接受 { $address } 的密碼。
    .hint = Gmail 和 iCloud 要用應用程式密碼，而且改了主密碼就會失效。請重新輸入：guanjia mail add { $address }
mail-password-erased = 這個信箱的密碼已經清除。請重新加入。
mail-failed = 無法使用郵件伺服器 { $host }：{ $cause }
    .hint = 請檢查網路和伺服器名稱，再試一次。
mail-silent = 郵件伺服器 { $host } 在 { $seconds } 秒內沒有回應。
    .hint = 請檢查網路和連接埠，再試一次。
mail-unknown = 沒有編號 { $id } 的信。
    .hint = 請先列出信件，再用清單上的編號。
mail-renumbered = 伺服器重新編排了那個資料夾，這個編號可能已經是別封信，所以什麼都沒做。
    .hint = 請重新列出信件，改用新的編號。
mail-gone = 那封信已經不在原本的資料夾了。
    .hint = 請再搜尋一次；如果搬走了，請加上 --folder。
mail-too-large = 那封信超過 { $limit } MiB。
    .hint = 請用郵件 App 閱讀。
mail-no-folder = 沒有「{ $name }」這個資料夾。現有的是：{ $folders }
    .hint = 請改用其中一個。
mail-no-drafts = 這個信箱沒有草稿匣。
    .hint = 請先在郵件 App 存一封草稿，它就會建立，再試一次。
mail-no-sender = 那封信沒有可以回覆的地址。
    .hint = 請用郵件 App 寫信給對方。
mail-draft-changed = 那封草稿後來被修改、寄出或刪除了。
    .hint = 請到郵件 App 處理。
