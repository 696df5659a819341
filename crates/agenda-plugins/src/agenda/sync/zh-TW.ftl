examples-sync = 同步行事曆
setting-sync-reminders = 提醒要複製到哪個同步的行事曆，讓手機也會響
setting-sync-blocks = 排好的工作時段要放到哪個同步的行事曆
setting-sync-todos = 不在任何清單上的待辦，要對應到哪個同步的清單
setting-sync-poll_minutes = 背景服務多久向帳號查詢一次變動
setting-sync-google_url = 測試用：代替 Google 的伺服器
command-sync = 立刻同步行事曆和清單
command-sync-status = 查看上次成功的時間，以及還沒送出的變更
command-sync-on = 讓 CalDAV 或 Google 行事曆雙向同步
command-sync-off = 不再同步某個行事曆或清單；那邊不會刪除任何東西
command-sync-go-ahead = 執行同步暫停的刪除，或寄出暫停的通知信
command-sync-keep = 不執行同步暫停的變更，並把資料找回來
command-sync-take = 改用衝突時沒被採用的版本
arg-sync-id = 行事曆的編號或名稱
arg-sync-dry_run = 只計算會做哪些事
arg-sync-due = 只同步時間到了的，和背景服務一樣
arg-sync-existing = 內建行事曆裡還沒到的行程也一起送過去
arg-sync-yes = 不要詢問
arg-sync-number = 衝突的編號
sync-as-is = { $text }
sync-none = 目前沒有同步任何行事曆。
    .hint = 請執行 guanjia calendar add google，或 guanjia calendar add 網址 --user 帳號。已經加入的 CalDAV 行事曆請用：guanjia sync on 名稱
sync-impossible = { $name }不能這樣同步。
    .hint = 只有 CalDAV 和 Google 行事曆能同步，而且要能寫入才收得下你的行程。
sync-already-on = { $name }已經在同步了。
    .hint = 要立刻同步：guanjia sync
sync-already-off = { $name }沒有在同步。
    .hint = 要移除它：guanjia calendar remove 名稱
sync-turned-on = { $name }會雙向同步{ $count ->
        [0] 。
       *[other] ，還沒到的 { $count } 個行程也會送過去。
    }
sync-turned-off = { $name }不再同步，那邊沒有刪除任何東西。這裡移除了 { $count } 筆副本。
sync-preview = 同步會做這些事：
sync-preview-line = { $name }：帶進 { $bring } 筆、對上 { $matched } 筆已有的、送出 { $send } 筆
sync-start = 開始同步
sync-how-to-start = 執行 guanjia sync 之後才會開始同步。不想同步某一個：guanjia sync off 名稱
sync-how-to-choose = 要指定東西放到哪裡，用 guanjia config set 把行事曆名稱設給 calendar.default、sync.reminders、sync.blocks 或 sync.todos
sync-how-to-send-existing = 這裡原有的行程不會送出去，除非執行：guanjia sync on 名稱 --existing
sync-arrived = 來自{ $name }：新增 { $added } 筆、修改 { $changed } 筆、刪除 { $removed } 筆
sync-done = { $name }：收到 { $arrived } 筆、送出 { $sent } 筆{ $waiting ->
        [0] {""}
       *[other] ，還有 { $waiting } 筆沒送出
    }
sync-last = { $name }：上次同步是{ $when }，有 { $waiting } 筆等著送出
sync-never = { $name }：還沒同步成功過，有 { $waiting } 筆等著送出
sync-not-started = { $name }：等你執行 guanjia sync 才會開始第一次同步
sync-stale = { $name }可能不是最新的；原因請看 guanjia sync status。
sync-setting-unknown = { $key } 設成「{ $name }」，但沒有這個名稱又收得下的同步行事曆。查看名稱：guanjia calendar list
sync-needs-you = { $name }的同步需要你處理
sync-held-here = 這 { $count } 筆在{ $name }不見了，這裡也會跟著刪除：
sync-held-there = 這 { $count } 筆在這裡不見了，{ $name }也會跟著刪除：
sync-held-guests = 在{ $name }更動這 { $count } 筆，可能會寄信給參加的人：
sync-how-to-answer = 要照做：guanjia sync go-ahead { $id }。要保持原樣：guanjia sync keep { $id }
sync-button-go-ahead = 照做
sync-button-keep = 保持原樣
sync-button-take = 改用另一個
sync-nothing-held = { $name }沒有等你回答的事。
    .hint = 查看狀況：guanjia sync status
sync-allowed = { $name }的 { $count } 筆會照做
sync-kept = 這 { $count } 筆在{ $name }和這裡都保持原樣
sync-mails-guests = 這個行程有其他參加者，他們可能會收到通知信，復原也收不回來。
sync-read-only = 「{ $title }」在{ $name }裡，這個行事曆你只能讀取。
    .hint = 請它的擁有者修改，或開放寫入權限給你。
sync-conflict = { $item } 在這裡和{ $name }都被改過。採用{ $side ->
        [here] 這裡
       *[there] 那邊
    }比較新的：{ $kept }。另一個是：{ $other }。要改用另一個：guanjia sync take { $number }
sync-conflict-removed-here = { $item } 在這裡刪除了，但在{ $name }被修改過，所以又回來了。還是要刪除：guanjia sync take { $number }
sync-conflict-removed-there = { $item } 在{ $name }刪除了，但在這裡被修改過，所以保留下來。還是要刪除：guanjia sync take { $number }
sync-conflict-unknown = 沒有編號 { $number } 的衝突，或那一筆已經不在了。
    .hint = 查看所有衝突：guanjia sync status
sync-took = 已改用另一個版本：{ $item }
sync-took-removal = 已刪除 { $item }
sync-value-none = 空白
sync-value-busy = 忙碌
sync-value-free = 有空
sync-value-done = 已完成
sync-value-open = 未完成
sync-value-high = 高優先
sync-value-medium = 中優先
sync-value-low = 低優先
sync-value-skipped = 跳過{ $when }
sync-not-sent = 「{ $title }」沒有送出，這裡的維持不變：{ $why }
sync-forbidden = 這個帳號沒有寫入的權限。請換一個行事曆，或找它的擁有者。
sync-rejected = 伺服器拒收（HTTP { $status }）。你修改它或執行 guanjia sync 時會再試一次。
sync-repeat-unknown = 「{ $title }」的重複方式無法同步，所以沒有帶進來。
sync-too-many = 這個行事曆超過 { $limit } 筆。
    .hint = 不同步它：guanjia sync off 名稱
sync-unsettled = 同步的時候，帳號那邊一直在變動。資料都還在。
    .hint = 稍後會自動再試。
sync-bad-reply = 看不懂 { $host } 的回應，沒有更動任何資料。
    .hint = 稍後會自動再試。如果在用公共網路，請先登入那個網路。
sync-wrong-password = { $host } 不接受這個密碼。你的變更會保留到密碼正確為止。
    .hint = 請輸入新密碼：guanjia calendar add 網址 --user 帳號。iCloud 要用 App 專用密碼。
sync-google-signed-out = Google 不再接受先前的登入。你的變更會保留到重新登入為止。
    .hint = 如果只維持了七天，表示應用程式還在「測試」狀態：請到 https://console.cloud.google.com/auth/audience 按「發布應用程式」。然後執行：guanjia calendar add google
sync-google-api-off = 你的 Google Cloud 專案還沒啟用需要的 API：{ $said }
    .hint = 請啟用 Google Calendar API 和 Google Tasks API，再執行：guanjia calendar add google
sync-google-scope = 登入 Google 時沒有授權行事曆或工作清單。
    .hint = 請再執行一次 guanjia calendar add google，並勾選所有權限。
sync-google-busy = Google 暫時限制了存取頻率。資料都還在。
    .hint = 稍後會自動再試。
sync-google-failed = Google 回應 HTTP { $status }：{ $said }
    .hint = 稍後會自動再試。如果這個行事曆已經不存在，請執行：guanjia calendar remove 名稱
google-steps = Google 需要一組你自己的用戶端。免費，只要設定一次，大約五分鐘：
    1. 建立專案：https://console.cloud.google.com/projectcreate
    2. 啟用 Google Calendar API 和 Google Tasks API：https://console.cloud.google.com/apis/library
    3. 幫應用程式取名，並選擇「外部」：https://console.cloud.google.com/auth/overview
    4. 按「發布應用程式」（Publish app），否則登入七天後就會失效。不需要送審：https://console.cloud.google.com/auth/audience
    5. 建立「電腦版應用程式」類型的用戶端，並下載它的 JSON：https://console.cloud.google.com/auth/clients
    登入時 Google 會警告這個應用程式未經驗證。它是你自己建立的，請按「進階」繼續。
google-ask-client = 那個 JSON 檔的路徑，或用戶端 ID（不會顯示）：
google-ask-client-again = 按 Enter 沿用同一組用戶端，或輸入另一組的 JSON 檔或 ID：
google-ask-secret = 用戶端密碼（不會顯示）：
google-bad-client = 這不是用戶端 ID，也不是「電腦版應用程式」用戶端的 JSON 檔。
    .hint = ID 的結尾是 .googleusercontent.com。請再執行一次。
