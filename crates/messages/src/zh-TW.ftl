## Messages and fields

message-empty = 這則訊息是空的。
    .hint = 請說出要做的事，或試試：guanjia help
message-too-long = 這則訊息超過 { $limit } KiB，所以沒有處理。
    .hint = 請縮短後再送一次。
no-model = 這句話我聽不懂，而且還沒有設定模型。
    .hint = 說「你會做什麼」可以看不用模型的說法，或執行 guanjia setup 加入模型。
choice-which = 你的意思是？
choice-how = 回覆編號就好，也可以直接說別的事。
choice-question = { $route ->
    [weather] 查天氣
    [clock] 查時間或日期
    [clock-days_off] 查連假和補班
    [calendar-list] 看行事曆
    [calendar-free] 找空檔
    [reminder-list] 看提醒
    [agenda-find] 找
    [agenda-history] 查做了沒
    [memory-list] 看記住的事
    [mail-list] 看信
    [undo] 復原上一個動作
    [todo-overdue] 看過期的待辦
    [todo-done] 看已完成的待辦
    [calendar-week] 看週曆
    [mail-read] 讀信
    [redo] 重做剛才復原的動作
    [log] 看操作紀錄
    [help] 看管家會做什麼
    [brief] 看今日簡報
    [review] 回顧
    [plan] 排待辦的時間
    [plan-next] 看現在該做什麼
    [coach-adjust] 調整計畫
    [coach-tired] 讓今天輕鬆一點
    [sync] 同步行事曆
    [job-list] 看排程
    [job-history] 看排程的執行紀錄
    [background-list] 看背景工作
    [background-show] 看背景工作的結果
    [past-search] 搜尋以前的對話
    [notion-due] 看 Notion 到期的事
    [notion-search] 搜尋 Notion
    [organize] 規劃怎麼整理
   *[other] 看有什麼事
    } { $about }
cancelled = 已停止。
field-empty = { $field }是空的。
    .hint = 請填上內容再試一次。
field-too-long = { $field }超過 { $limit } 個字。
    .hint = 請縮短後再試一次。
field-id = 編號或名稱
field-title = 標題
field-place = 地點
titled-day = { $what }：{ $day }
titled-days = { $what }：{ $first }到 { $last }
nothing-here = 沒有。
and-more = 還有 { $count } 項
undo-offer = 說「復原」就能救回來。

## Times

time-unknown = 看不懂「{ $text }」是什麼時候。
    .hint = 可以這樣說：明天早上九點、下週三、2027-03-15。
time-impossible = 沒有「{ $text }」這個日期或時間。
    .hint = 請確認月、日和幾點。
time-too-long = 時間的說法最多 { $limit } 個字。
    .hint = 請說得簡短一點。
time-too-often = 「{ $text }」重複得太頻繁。
    .hint = 間隔至少要一分鐘。
time-wrong-kind = 這裡不能用「{ $text }」這種時間。
    .hint = 請改說某一天或某個時間。
time-out-of-range = 這個時間超出範圍（{ $cause }）。
    .hint = 請改用近一點的時間。
note-default-hour = 你沒說幾點，所以先用預設的時間。
note-moved-later = 預設時間已經過了，所以改在今天稍晚。
note-dawning = 現在還不到凌晨四點，所以「明天」是指天亮後的這一天。
note-work-year-unknown = 還沒有 { $year } 年的政府辦公日曆，先當作週一到週五上班。

## Records and the journal

record-unknown = 沒有{ $kind } #{ $id }。
    .hint = 請先列出來看編號（guanjia { $command } list）。
record-no-match = 找不到符合「{ $words }」的{ $kind }。
    .hint = 請先列出來，再用編號指定（guanjia { $command } list）。
record-which = 是哪一個{ $kind }？有 { $count } 個符合「{ $words }」：
    { $choices }
    .hint = 還沒有做任何變更，請告訴我編號。
record-changed = { $kind } #{ $id } 後來又被改過了。
    .hint = 這次沒有做任何變更，請確認後再試一次。
stored-from-outside = { $kind } #{ $id }（內容來自外部）
change-unreadable = 這個版本無法復原 { $plugin } 的那筆變更。
    .hint = 請升級 guanjia，或手動改回來。
external-change-failed = 上面這一項沒有完成。{ $why }
action-unknown = 紀錄裡沒有第 { $id } 筆。
    .hint = 用 guanjia log 查看編號。
action-already-reverted = 第 { $id } 筆已經復原過了。
    .hint = 想再做回來：guanjia redo { $id }
action-permanent = 它做的事不在管家保管的資料和檔案裡，或是它的紀錄已經刪除。
action-outdated = 第 { $id } 筆維持原樣。{ $why }
    .hint = 請先復原後來的變更；用 guanjia log 查看編號。
conversation-unknown = 沒有第 { $id } 段對話。
    .hint = 請開始新的對話。

## The gate

ask-heading = { $count ->
        [1] 這件事需要你同意：
       *[other] 這 { $count } 件事需要你同意：
    }
ask-exposed = 會問你，是因為模型讀過外部文字：{ $sources }
ask-how = 要執行嗎？（好／不要）
question-voided = 剛才問的事還沒有得到同意，所以沒有執行。
question-declined = 好，沒有執行。
question-lapsed = 剛才的問題已經過期，所以沒有執行。
    .hint = 還需要的話，請再說一次。
question-closed = 那個問題已經結束，所以沒有執行。
    .hint = 還需要的話，請再說一次。
question-unanswered = 這件事需要你同意，但現在沒辦法問你，所以沒有執行。
    .hint = 請在終端機裡執行，或改用 guanjia chat。
refused-unattended = 已拒絕：現在沒有人在場，只能讀取、搜尋和開啟已經看到的連結。
refused-unanswerable = 已拒絕：這需要主人同意，而這裡無法取得。
refused-already = 已拒絕：主人已經說不要了，請不要再問。
refused-acts = 已拒絕：每一輪最多 { $limit } 個桌面動作。
refused-undeclared = 已拒絕：宣告只會讀取的呼叫試圖寫入。

## Tools and their arguments

tool-unknown = 沒有叫做 { $name } 的工具。
    .hint = 最接近的是 { $nearest }。
tool-crashed = 工具 { $name } 意外失敗，沒有做任何變更。
    .hint = 請換個方式再試。
too-many-calls = 沒有執行：一次回覆最多 { $limit } 個呼叫。
    .hint = 其餘的請放到下一次。
arguments-unreadable = 沒有執行：參數不是 JSON 物件。
    .hint = 請用正確的 JSON 再呼叫一次。
argument-unknown = 沒有「{ $name }」這個參數。
    .hint = 是要用「{ $nearest }」嗎？可用的參數：{ $all }。
argument-none-taken = { $tool } 不需要參數。
argument-missing = 缺少參數「{ $name }」。
    .hint = 請補上後再試一次。
argument-bad = { $value } 不能當作「{ $name }」。
    .hint = 它必須是{ $expected }。
expected-string = 文字
expected-integer = 範圍內的整數
expected-choice = 其中之一：{ $choices }
expected-text = 一行文字，最多 { $limit } 個字
expected-secret = 不含空白和非 ASCII 字元的金鑰
expected-url = 不含密碼的 http 或 https 網址
expected-model = 「後端:模型」，後端可以是：{ $backends }
expected-number = { $least } 到 { $most } 之間的整數
expected-time = 像 09:00 這樣的時間

## Models and other services

model-no-key = 模型 { $name } 需要金鑰。
    .hint = 請設定 { $variable }，或執行：guanjia config set model.api_key
model-gone = 原本處理這件事的模型已經沒有設定了。
    .hint = 請執行：guanjia setup
prompt-broken = 無法組出提示詞：{ $cause }
reply-cut-off = 模型的回覆因為太長被截斷，其中的呼叫都沒有執行。
    .hint = 請一次少要求一點。
reply-refused = 模型拒絕回答，其中的呼叫都沒有執行。
    .hint = 請換個說法試試。
reply-empty = 模型沒有回覆任何內容。
    .hint = 請再試一次，或用 guanjia setup 換一個模型。
limit-steps = { $limit } 個步驟
limit-tokens = { $limit } 個 token
limit-reached = 已達這一輪 { $limit }的上限，先停在這裡。
    { $count ->
        [0] 已完成：沒有做任何變更。
       *[other] 已完成：
            { $done }
    }
    未完成：這個要求的其餘部分，模型還沒做完。
    .hint = 可以接著交代剩下的部分，或用 guanjia config set 調高 { $key }。
net-unreachable = 連不上 { $name }（{ $host }）：{ $cause }。
    .hint = { $of ->
            [model] 請確認伺服器有啟動、model.base_url 正確；guanjia doctor 可以測試。
           *[service] 請檢查網路後再試一次。
        }
net-timeout = { $name } 過了 { $seconds } 秒還沒有回應。
    .hint = { $of ->
            [model] 請再試一次，或用 guanjia config set 調高 model.timeout_seconds。
           *[service] 請稍後再試。
        }
net-denied = { $name } 不接受這把金鑰：{ $said }
    .hint = 請用 guanjia config set 設定正確的金鑰。
net-busy = { $name } 忙碌中或故障（HTTP { $status }）：{ $said }
    .hint = 請稍後再試。
net-rejected = { $name } 拒絕了這個請求（HTTP { $status }）：{ $said }
    .hint = 請用 guanjia config get 確認名稱和網址。
net-reported = { $name } 回覆到一半出錯：{ $said }
    .hint = 那則回覆的內容都沒有執行，請再試一次。
net-broken = { $name } 的回覆中途斷線。
    .hint = 那則回覆的內容都沒有執行，請再試一次。
net-malformed = 看不懂 { $name } 的回覆。
    .hint = 請用 guanjia config get 確認網址。

## Files and the store

disk-full = 磁碟已滿。
    .hint = 請清出一些空間再試；之前存好的資料都還在。
no-permission = { $path } 是唯讀的，或你沒有權限。
    .hint = 請修正權限，或把 GUANJIA_HOME 設到可以寫入的資料夾。
file-failed = 無法使用 { $path }：{ $cause }
    .hint = 請確認路徑後再試一次。
file-too-large = { $path } 超過 { $limit } MiB。
    .hint = 請縮小或移走這個檔案。
file-not-utf8 = { $path } 不是文字檔。
    .hint = 請用 UTF-8 重新存檔。
file-line = { $path } 第 { $line } 行：{ $problem }
    .hint = 請修正那一行再試一次。
bookkeeping-failed = 這件事已經處理，但對話紀錄或備份沒有存成功。{ $why }
    .hint = 請執行：guanjia doctor
store-failed = 無法使用資料庫：{ $cause }
    .hint = 請確認磁碟還有空間，再執行：guanjia doctor
store-read-only = 資料庫或它的資料夾是唯讀的，所以沒有儲存。
    .hint = 請修正權限，或把 GUANJIA_HOME 設到可以寫入的資料夾。
store-busy = 資料庫被另一個程式鎖住了。
    .hint = 請關閉那個程式再試一次。
store-replaced = 資料庫檔案在執行期間被移走或換掉了。
    .hint = 請重新啟動 guanjia。
store-empty = 資料庫檔案是空的，或是不見了。
store-newer = 這個資料庫來自較新的 guanjia（{ $owner } 格式 { $found }，這個版本只認得 { $known }），所以沒有動它。
    .hint = 請升級 guanjia。
store-damaged-stuck = 資料庫 { $path } 損壞了，而且救不回來，檔案維持原樣。{ $cause }
    .hint = 排除這個問題後執行任何指令，管家就會再試一次。
backup-unusable = { $path } 不是完好的 guanjia 備份，所以沒有做任何變更。
    .hint = 請改選 backups 資料夾裡的其他檔案。

## Settings, phrases, specialists and cases

config-syntax = 這不是正確的 TOML（{ $cause }）。
config-not-a-section = 在 { $path } 裡，「{ $section }」必須是一個區段。
    .hint = 請刪掉那一行再試一次。
setting-unknown = 沒有「{ $key }」這個設定。是要寫「{ $nearest }」嗎？
    .hint = 用 guanjia config get 查看所有設定。
setting-bad-value = { $key } 必須是{ $expected }。
    .hint = 請修正後再試一次。
route-unknown = 沒有「{ $name }」這條路由。是要寫「{ $nearest }」嗎？
phrase-not-text = 句型必須是字串。
phrase-stray = 句型裡多了一個 { $mark }
phrase-unclosed = 句型少了結尾的 { $mark }
phrase-too-deep = 括號最多只能有 { $limit } 層。
phrase-too-long = 句型最多 { $limit } 個字。
phrase-rule-unknown = 沒有 <{ $name }> 這條規則。
phrase-slot-unknown = 沒有「{ $kind }」這種欄位。
phrase-any-order = 「any」句型要有一到 { $limit } 組關鍵詞，再接其他詞。
phrase-any-order-writes = { $route } 會變更資料，不能用「any」句型。
specialist-broken = 已略過 { $path }。它需要夾在兩行 --- 之間的標頭，寫上「when:」（最多 { $when } 個字），可再加「model: 後端:模型」，接著是提示詞（最多 { $prompt } 個字）。
specialist-too-many = 已略過 { $path }：專家最多 { $limit } 位。
case-broken = 這不是正確的路由案例（{ $cause }）。
case-no-turn = 過去的訊息裡找不到這些字。
    .hint = 請給那則訊息裡的幾個字；不給就是最近一則。

setting-language = 回覆的語言；auto 會跟著每句話，其次看系統語系
setting-model-name = 模型，格式是「後端:模型」
setting-model-base_url = 模型的伺服器（不是原廠的才需要）
setting-model-api_key = 那台伺服器的金鑰
setting-model-timeout_seconds = 模型沒有回應時最多等幾秒
setting-model-anthropic_version = anthropic-version 標頭
setting-agent-max_steps = 每一輪最多呼叫模型幾次
setting-agent-max_tokens = 每一輪最多用多少 token
setting-classifier-enabled = 是否先用一次便宜的呼叫來分類句子
setting-classifier-model = 分類器的模型（和主模型不同才需要）
setting-classifier-base_url = 分類器的伺服器（和主模型不同才需要）
setting-classifier-api_key = 分類器伺服器的金鑰
setting-classifier-timeout_seconds = 等分類器幾秒
setting-hours-morning = 只說日期或「早上」時的時間
setting-hours-noon = 「中午」的時間
setting-hours-afternoon = 「下午」的時間
setting-hours-evening = 「傍晚」和「下班」的時間
setting-hours-night = 「晚上」的時間
setting-hours-soon_minutes = 「等一下」是幾分鐘
setting-model-openai_api = auto 表示對 OpenAI 用 Responses，對其他網址用 chat completions
setting-model-context_tokens = 模型的上下文長度；會向 Ollama 要求這個大小
setting-model-fallbacks = 模型故障時依序改用的模型
setting-model-daily_calls = 每天最多呼叫模型幾次
setting-model-daily_usd = 每天最多花多少美元
setting-compaction-tokens = 對話超過多少 token 就把較早的部分寫成摘要
setting-compaction-messages = 或超過幾則訊息

## Long conversations, fallbacks and spending

compacted = 到目前為止的對話已經寫成給模型看的摘要，全文仍然保留。
compacted-nothing = 沒有需要摘要的內容。
conversation-none = 沒有可以繼續的對話。
    .hint = 拿掉 --continue 就能開始新的對話。
model-overflow = 這一輪的內容超過 { $name } 的上下文長度。
    .hint = 請一次少送一點，或換一個上下文較長的模型。
model-fallback = { $why }改用 { $next }。
daily-cap = 已達今天的上限（{ $key } = { $cap }），所以沒有呼叫模型。
    .hint = 日常的要求照常可用。請等到明天，或用 guanjia config set 調高上限。
price-broken = 價格的寫法是 "後端:模型" = [輸入, 輸出] 或 [輸入, 輸出, 快取]，單位是每百萬 token 的美元。
expected-several = 用逗號分隔的{ $each }
expected-amount = 0 到 1000000 之間的數字

## Attachments, programs as models and past conversations

attachment = 管線輸入的內容
not-kept = （這則回覆沒有保留。）
expected-path = 以 / 開頭的完整路徑
program-missing = 找不到 { $program } 這個程式。
    .hint = 請先安裝，或指定它的位置：guanjia config set { $key } 路徑
program-failed = 無法執行 { $name } 的程式：{ $said }
    .hint = 請確認它能單獨執行，再執行：guanjia setup
program-logged-out = { $name } 的程式還沒有登入。
    .hint = 請用 claude auth login 或 codex login 登入後再試一次。
program-other-tool = { $name } 的程式帶有自己的工具（{ $tool }），使用前不會先問你，所以已經中止。
    .hint = 請用 guanjia setup 換一個模型，或更新 guanjia。
setting-model-claude_program = claude 程式的位置；沒設定就從 PATH 找
setting-model-codex_program = codex 程式的位置；沒設定就從 PATH 找
limit-hit = 已經到了這一輪的上限（{ $limit }）。
    .hint = 剩下的請再執行一次，或用 guanjia config set 調高 { $key }。
editor-none = 這裡沒有終端機，無法開啟編輯器。
    .hint = 請直接說要改什麼，或先存成檔案。
expected-lists = config.toml 裡的一個表格，每行像 "名稱" = ["甲", "乙"]

## Schedules and secrets

length-unknown = 「{ $text }」不是一分鐘到 { $limit } 天之間的時間長度。
    .hint = 請說像「90 分鐘」或「兩小時」這樣的長度。
grid-week = 一週
grid-day = { $weekday ->
        [1] 一
        [2] 二
        [3] 三
        [4] 四
        [5] 五
        [6] 六
       *[7] 日
    } { $day }
secret-none = 沒有輸入密碼。
    .hint = 請在終端機裡直接執行這個指令，或用管線傳入密碼。
secret-gone = 找不到它的網址或密碼：{ $path }
    .hint = 請移除後重新加入。
file-exists = { $path } 已經存在，沒有更動它。
    .hint = 請換一個名稱。
since-undone = （後來已經復原。）

## The service

notice-late = 這則通知晚送到了，當時沒能準時送出。
notice-merged = 到現在一共錯過了 { $count ->
        [1000] 1000 次以上
       *[other] { $count } 次
    }。
background-crashed = 發生了預期之外的錯誤。
unattended-needs-model = 這需要模型，但還沒有設定。
no-randomness = 系統沒有提供亂數，無法產生配對碼。
    .hint = 請再試一次。
kind-contact = 配對
kind-invitation = 配對碼
setting-notify-channel = 不是在聊天軟體裡設的提醒要送到哪裡
setting-notify-retry_seconds = 一個管道送不出去時，重試幾秒才改用下一個
setting-chats-strangers = 沒有配對的人要忽略（ignore），還是當成訪客（guest）
setting-chats-guest_messages = 訪客或群組每小時最多可以傳幾則訊息
setting-chats-pause_minutes = 聊天中斷幾分鐘後，改開新的對話

## Programs and addresses

system-program-missing = 找不到 { $program }。{ $program ->
        [notify-send] 它在 libnotify-bin 或 libnotify 套件裡。
       *[other] { "" }
    }
    .hint = 請先安裝，或把它的資料夾加進 PATH。
system-program-failed = { $program } 執行失敗：{ $said }
expected-object = JSON 物件
field-url = 網址
field-query = 搜尋的內容
address-bad = 「{ $text }」不是 http 或 https 網址，或是裡面帶有帳號密碼。
    .hint = 只能開啟一般網頁。
address-blocked = { $host } 在這台電腦或內部網路上，所以被擋下了。
    .hint = 只有主人可以用 guanjia config set web.allow 放行。
address-unknown = 找不到 { $host }：{ $cause }
    .hint = 請檢查網址和網路。
address-loops = 這個網址轉址超過 { $limit } 次。
    .hint = 請改用瀏覽器試試。
setting-web-allow = 允許開啟的內部主機，寫成 HOST 或 HOST:PORT，用逗號分隔
page-unknown = 沒有這一頁，頁數是 1 到 { $pages }。
    .hint = 請從裡面挑一頁。

rewrite-changed = { $path } 在這之間被改過了。
    .hint = 什麼都沒有做，請看過之後再試一次。
export-inside = { $path } 在 guanjia 自己的資料夾裡。
    .hint = 請指定別處的資料夾。
import-not-text = { $path } 不是文字檔、試算表或 Word 檔。
    .hint = 請先另存成 CSV。
import-unknown-format = { $path } 這份匯出已損壞，或來自較新版的 guanjia。
    .hint = 請升級，或重新匯出。
import-bad-row = { $path } 第 { $line } 行和匯出時不同，所以沒有匯入任何東西。
    .hint = 請修正那一行，或重新匯出。

sub-agent-nested = 子代理不能再把工作交出去，請自己完成。
sub-agent-spent = 它還沒回報，就用完了這一輪分到的步數或 token。
sub-agent-asking = 它遇到需要主人同意的操作，正在詢問。
net-too-large = { $name } 的回應超過 { $limit } MiB，所以沒有讀取。
    .hint = 請確認網址是否正確，或縮小要求的範圍。

## File history

workspace-busy = 還有指令在執行。
    .hint = 請等它結束或把它停掉，再試一次。
workspace-outgrew-history = 工作區變得太大，這個指令會無法復原，所以沒有執行。
    .hint = 請再呼叫一次，管家會先詢問主人。
file-history-expired = 它的復原期限已過：檔案的舊版本只保留 { $days } 天，最多 { $mib } MiB。
    .hint = 以後想保留更久，請用 guanjia config set 調高 history.days 或 history.mib。
file-not-kept = { $path } 太大，沒有保留副本，所以什麼都沒有更動。
    .hint = 請重新執行產生它的指令。
undo-workspace-only = 指令所在資料夾的檔案已經還原，但它送出去的東西，或在別處做的更動，不會還原。
setting-history-days = 檔案的更動可以在幾天內復原
setting-history-mib = 檔案舊版本最多佔用幾 MiB；工作區不超過它的一半時，指令才能復原
setting-model-daily_tokens = 不知道價格的雲端模型，每天最多用幾個 token

## Damage, full disks and forgetting

store-recovered = 資料庫損壞了，已經重建。
    { $lines }
    .hint = 損壞的檔案保留在 { $aside }
store-was-gone = 資料庫檔案不見了，已經從備份重建。
    { $lines }
    .hint = 如果是想從頭開始，請把整個 { $folder } 資料夾移走。
recovered-count = { $kind } { $count } 筆
recovered-counts = 現在有：{ $counts }
recovered-with-backup = 缺少的部分是用紀錄和 { $path } 補上的
recovered-all = 沒有遺失任何資料。
recovered-missing-ids = 遺失：{ $kind } { $ids }
recovered-missing-since = 讀不到而遺失的是 { $at } 之後新增或修改的：{ $kinds }
recovered-missing-no-backup = 沒有備份可用，所以這些資料讀不到的部分都遺失了：{ $kinds }
recovered-missing-messages = 遺失：當時正在傳送的提醒或聊天訊息。
recovered-withheld = 你之後可能已經撤銷，所以沒有放回來：{ $record }
recovered-conversations = 對話
recovered-log = 操作紀錄
recovered-log-entry = 重建了損壞的資料庫；這之前的紀錄有一部分遺失
restored-log-entry = 還原了 { $file }；要回到還原前，請還原 { $saved }
record-label = { $kind } #{ $id } { $text }
store-cannot-write = 資料庫無法寫入：磁碟滿了或是故障。
    .hint = 請清出一些空間再試一次。之前存好的資料都還在。
store-unsaved = { $why }資料還是可以讀取，提醒也照樣會響，但是無法做任何更動。
    .hint = 請清出一些空間，或讓資料夾可以寫入。
maintenance-failed = 過期的資料清不掉。{ $why }
    .hint = 之後會再試。請執行：guanjia doctor
erased-for-good = 它的復原期限已過：忘掉的事在 { $hours } 小時後就會永久清除。
    .hint = 想記住的話，請再告訴我一次。
message-has-secret = 這則訊息裡有金鑰，所以沒有儲存，也沒有送到任何地方。
    .hint = 要儲存金鑰，請在終端機執行下面的指令，再依提示輸入：guanjia config set { $key }
setting-needed = 這件事需要的設定有誤。{ $problem }
    .hint = 請修正後再試一次。用不到這個設定的功能都還能用。
config-not-editable = { $path } 有一行不是 TOML，所以無法更動裡面的設定。
    .hint = guanjia doctor 會指出是哪一行，請修正後再試一次。
persona-too-long = { $path } 超過 { $limit } 個字。
    .hint = 請縮短，或把一部分移到技能裡。
rule-dropped = 這段對話的固定規則太多了，最舊的一條不會再告訴模型：{ $rule }
doctor-priced = 已知 { $name } 的價格，每天用到 US${ $cap } 就會停。
doctor-unpriced = 不知道 { $name } 的價格，所以每天用到 { $cap } 個 token 就會停。
    .hint = 想用金額設上限，請在 config.toml 的 [prices] 填上它的價格。

## Importing an export

import-record = { $kind }：{ $text }
import-setting = 設定：{ $line }
import-config-file = { $path }：{ $text }
import-workspace-file = 工作區檔案：{ $path }
import-history = { $conversations } 段對話、{ $actions } 筆操作紀錄
import-history-again = 重做不會帶回匯出檔裡的對話，請再匯入一次。

## iCalendar

ical-skipped = 略過了「{ $title }」：{ $why }
ical-no-start = 它沒有開始時間，或內容不完整
ical-bad-time = { $text } 不是有效的時間
ical-bad-zone = 不認得時區 { $zone }
ical-bad-rule = 讀不懂它的重複規則
ical-too-often = 它一天重複超過 { $limit } 次
ical-too-slow = 這個檔案的重複規則計算太久
setting-notify-mac_banners = 在 macOS 上用橫幅通知取代提示視窗。請先確定「工序指令編寫程式」可以傳送通知再開啟
setting-service-autostart = 有事情要提醒時，自動啟動背景服務
field-path = 路徑
file-outside = { $path } 不在工作區，也不在已開啟的資料夾裡。
    .hint = 請用 open_folder 開啟它的資料夾，或用 import_file 複製進來。
file-missing = 找不到 { $path }。
    .hint = 請用 list_files 看看有什麼；電腦上的路徑要先用 open_folder 開啟。
file-not-regular = { $path } 是資料夾、連結或裝置。
    .hint = 請指定一般檔案；資料夾請用 open_folder 和 list_files。
file-over-limit = { $path } 超過 { $limit } MiB。
    .hint = 請改用其中比較小的一部分。
setting-model-output_tokens = 向 Anthropic 或 Ollama 要求的回覆長度上限（含思考）
file-secret = { $path } 可能含有金鑰或密碼，所以不能存取。
    .hint = 請不要用它，或請主人提供不是機密的部分。
open-folder-missing = 找不到資料夾 { $path }。
    .hint = 請檢查路徑。
open-folder-refused = 不能開啟 { $path }：它是整個家目錄，或含有設定、金鑰、系統檔案。
    .hint = 請指定放文件或專案的資料夾，例如 ~/Documents/帳單。
open-folder-too-full = { $path } 超過 { $entries } 個項目或 { $secrets } 個金鑰檔，沒辦法讓指令避開裡面的機密。
    .hint = 請改開裡面較小的資料夾。
relocate-too-large = { $path } 超過 { $limit } MiB 或含有無法讀取的東西，做了會無法復原，所以沒有執行。
    .hint = 請分批處理，或調高 history.mib。
ask-small-model = 會問你，是因為這個模型很小，常常會錯意。
ask-for-this-conversation = 回覆 a 或「這次都好」，這段對話之後在工作區的指令就不再問（限不連網、可以復原的）。
claim-without-receipt = 不管模型怎麼說，剛才其實沒有任何變更：有變更一定會附上 ✓ 的回報。
sources-heading = 來源：
doing-find_tools = 找工具
steering-taken = 已轉告：{ $text }
oauth-open = 請到這個網址登入 { $service }：
oauth-paste = 如果瀏覽器在另一台電腦，請貼上登入後那個打不開的頁面網址；否則直接按 Enter：
oauth-come-back = 可以關掉這個頁面，回到 guanjia 了。
oauth-timed-out = 五分鐘內沒有完成登入。
    .hint = 請再執行一次。
oauth-wrong-address = 這不是這次登入最後的網址。
    .hint = 請再執行一次，並貼上以 http://127.0.0.1 開頭的完整網址。
oauth-insecure = { $url } 不是 https 網址，不能用來登入。
    .hint = 請檢查伺服器的網址。
oauth-signed-out = { $service } 不接受這次登入：{ $why }
    .hint = 請重新登入。MCP 伺服器請執行：guanjia mcp login 名稱
oauth-failed = { $service } 沒有發出權杖（HTTP { $status }）。
    .hint = 請稍後再試。
choice-offer = 要的話，回覆編號就好。
setting-app-port = 網頁版在這台電腦上的連接埠；0 表示自動挑選並沿用
setting-app-url = 其他裝置連到網頁版的網址，例如 Tailscale 給的那個
ical-not-a-calendar = 裡面沒有讀得懂的行程或待辦
setting-speech-base_url = 把語音轉成文字的伺服器網址，到 /v1 為止
setting-speech-api_key = 那個伺服器的金鑰
setting-speech-model = 要它使用的模型
setting-speech-language = 說話用的語言；預設跟 language 設定一樣
setting-speech-timeout_seconds = 一次轉錄最多等多久
arrival-file = 這是我轉給你的東西，請簡短告訴我重點。
arrival-notice = （我轉傳了一則通知。）
arrival-kept = 檔案已經留著。要再試一次：guanjia { $command } { $path }
speech-works = 轉錄伺服器可以使用。
speech-works-without-ffmpeg = 轉錄伺服器可以使用，但沒有安裝 ffmpeg。少了它，whisper.cpp 讀不了語音訊息，也無法先擋掉沒有聲音的錄音。
speech-not-set-up = 錄音需要轉錄伺服器，但還沒有設定。
    .hint = 請執行：guanjia setup speech
speech-too-large = 這段錄音超過 { $limit } MiB。
    .hint = 請傳短一點的。
speech-too-long = 這段錄音超過 { $limit } 分鐘。
    .hint = 請分成幾段再傳。
speech-unreadable = 這不是讀得懂的錄音檔，或檔案已損壞。
    .hint = 請重錄一次，或改用 Ogg、M4A、WebM、MP3 或 WAV 檔。
speech-silent = 這段錄音裡沒有聽到人聲，所以什麼都沒做。
    .hint = 請檢查麥克風，再說一次。
speech-needs-ffmpeg = 沒有安裝 ffmpeg，無法轉換錄音格式。{ $why }
    .hint = 請安裝 ffmpeg 再試一次。
speech-failed = 轉錄伺服器沒有傳回文字（HTTP { $status }）。{ $said }
    .hint = 請檢查 speech.base_url、speech.api_key 和 speech.model。whisper.cpp 要加上 --inference-path /v1/audio/transcriptions。
speech-never-approves = 用說的「好」不算同意，因為可能聽錯。
    .hint = 請再提一次，然後用打字或按鈕回答。
ask-unknown-speaker = 會問你，是因為這個 App 不會告訴我語音是你錄的，還是轉傳的。
arrival-voice-note = 一則語音訊息
list-separator = 、
ring-service-started = 已啟動背景服務，時間到了才會響。重新開機後，執行任何指令就會再啟動。想要每次登入都自動啟動：guanjia service install
