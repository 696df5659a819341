## Usage

about = 管家：說一句話，事情就辦好。
usage-forms = guanjia [--json] 一句話
    { "       " }guanjia [--json] 指令
    { "       " }guanjia [--continue]   （開啟終端機介面）
usage-examples = 試試看：
      guanjia 明天早上八點提醒我倒垃圾
      guanjia 我有什麼事
      guanjia help
heading-usage = 用法：
heading-commands = 指令
heading-arguments = 參數
heading-options = 選項
flag-json = 輸出 JSON
flag-help = 顯示這份說明
flag-version = 顯示版本
usage-error = { $lines }
    .hint = 加上 --help 可以看說明。如果這是一句話，請在前面加上 --。
usage-missing = 少了：{ $what }
usage-unknown = 這裡不認得「{ $what }」。
usage-wrong = { $what } 的用法不對。
usage-choices = 也許是：{ $choices }

command-help = 看看可以說什麼，或某個指令的說明
command-chat = 一行一句的對話
command-when = 看一段文字代表什麼時間
arg-when-text = 要解讀的文字
command-setup = 設定語言、地點和模型
command-config = 查看和修改設定
command-config-get = 顯示一項或全部設定
command-config-set = 修改一項設定
command-config-unset = 把一項設定改回預設值
command-config-path = 顯示 config.toml 的位置
arg-config-key = 設定名稱，例如 weather.place
arg-config-value = 設定值。金鑰可以不填，會另外詢問且不顯示
command-doctor = 檢查設定、資料庫、模型和天氣
command-restore = 還原備份，並先保存目前的資料
arg-restore-file = backups 資料夾裡的檔案
command-route = 說明一句話會怎麼處理，但不執行
arg-route-sentence = 那句話
arg-route-local = 不問分類器
command-ruler = 執行路由案例
command-ruler-compare = 比較兩次存下的結果，或拿一次和目前的版本比
command-ruler-add = 把過去的一則訊息連同前後文存成案例
command-ruler-ablate = 輪流拿掉每個外掛的規則，確認都有案例會失敗
arg-ruler-local = 不問分類器
arg-ruler-save = 把結果存到這個檔案
arg-ruler-before = 先前的結果
arg-ruler-after = 後來的結果；預設是現在重跑一次
arg-ruler-route = 它應該走的路由，或 none
arg-ruler-words = 那則訊息裡的幾個字；預設是最近一則
command-stats = 顯示各種處理方式的比例，以及 token 用量和費用
arg-stats-days = 往前算幾天；預設 30
command-completions = 輸出 shell 的自動補完指令碼
arg-completions-shell = bash、zsh、fish、elvish 或 powershell

## Starting up

not-utf8 = 輸入的內容不是正確的 UTF-8，所以沒有處理。
    .hint = 請把終端機設成 UTF-8，或先轉換編碼（iconv -f BIG5 -t UTF-8）。
no-home = 找不到你的家目錄。
    .hint = 請把 GUANJIA_HOME 設成要放管家資料的資料夾。
bad-zone = TZ 是「{ $value }」，這不是已知的時區。
    .hint = 請設成像 Asia/Taipei 這樣的名稱，或移除它。
bad-now = GUANJIA_NOW 是「{ $value }」，不符合 RFC 3339。
    .hint = 請寫成 2026-12-23T10:00:00+08:00 這樣，或移除它。
chat-welcome = 說出你要做的事。輸入「說明」看範例，按 Ctrl-D 離開。

## Settings, backups and checks

config-enter-secret = { $key }（輸入時不會顯示）：
config-no-value = 沒有提供 { $key } 的值。
    .hint = 它必須是{ $expected }。要移除請用：guanjia config unset { $key }
config-saved = 已儲存 { $key }。
config-removed = { $key } 已改回預設值。
config-overridden = 環境變數 { $variable } 已經設定，會優先使用。
restored = 已還原 { $file }
    原本的資料保存在 { $saved }
doctor-config = 設定：{ $path }
doctor-clock = 時鐘：{ $at }，{ $zone }
doctor-database = 資料庫：{ $path }
doctor-backup = 最近的備份：{ $path }
doctor-damage = 有一個損壞的資料庫已經救回，原檔保留在 { $path }
    .hint = 確定需要的資料都在之後，就可以刪掉它。
doctor-not-private = 其他使用者可以讀取 { $path }。
    .hint = 請用 chmod go-rwx 收回權限。
doctor-specialists = 專家：{ $names }
doctor-no-model = 還沒有設定模型，所以只能處理日常的要求。
    .hint = 要加入模型：guanjia setup
model-works = 模型 { $name } 有回應。

## Setup

setup-pick = { $question }
    { $options }
setup-pick-again = 請輸入 1 到 { $count } 的數字，或直接按 Enter。
setup-skip = 按 Enter 略過
setup-keep = 按 Enter 維持 { $value }
setup-language = 使用哪種語言？Which language?（{ $enter }）
setup-language-auto = 跟著我說的話 Follow each sentence
setup-language-zh-TW = 繁體中文
setup-language-en = English
setup-place = 你在哪個縣市？查天氣會用到。（{ $enter }）
setup-cwa = 想用中央氣象署的預報，請到 opendata.cwa.gov.tw 免費申請授權碼，再執行：guanjia config set weather.cwa_key
setup-model = 日常的要求不需要模型。其他的事要交給哪個模型？（{ $enter }）
setup-ollama = { $model }（執行中的 Ollama）
setup-ollama-cloud = { $model }（Ollama 雲端，資料會離開這台電腦）
setup-hosted = { $backend }（需要貼上金鑰）
setup-hosted-found = { $backend }（使用 { $variable } 裡的金鑰）
setup-other = 其他相容 OpenAI 的伺服器（llama.cpp、LM Studio、OpenRouter、Gemini）
setup-url = 伺服器的網址，例如 http://127.0.0.1:8080/v1
setup-name = 模型在那台伺服器上的名稱
setup-name-or = 哪個模型？（按 Enter 使用 { $usual }）
setup-key = 金鑰（輸入時不會顯示；不需要就按 Enter）
setup-trying = 測試中…
setup-keep-anyway = 還是要儲存嗎？（好／不要）
setup-alias = 要把這一行加到 { $file }，以後打 gj 就好嗎？（好／不要）
      { $line }
setup-alias-added = 已加入。只要 guanjia 在 PATH 裡，新開的終端機就能用。
setup-done = 設定完成。試試看：guanjia 早安

## Routing

path = { $path ->
        [phrase] 聽得懂，不用模型
        [detail] 回答問題，不用模型
        [classifier] 分類器
        [agent] 代理模型
       *[none] 沒有把握，要請你選或交給模型
    }
route-route = 路由
route-args = 參數
route-no-request = 不是日常的要求
route-template = 句型
route-reason = 理由
route-confidence = 信心
route-specialist = 專家
route-plugins = 外掛
stats-heading = 最近 { $days } 天共有 { $count } 個要求
ruler-total = 案例：{ $passed } 個通過，{ $failed } 個失敗
ruler-offline = 這次沒有詢問分類器。
ruler-mirror = { $say }：不該走 { $wanted }，實際走了 { $got }
ruler-same-route = { $say }：走了 { $got }；參數請用 guanjia route 查看
ruler-other-route = { $say }：應該走 { $wanted }，實際走了 { $got }
ruler-verdict = { $verdict ->
        [regression] 退步
        [improvement] 進步
       *[noise] 雜訊
    }
ruler-flips = 結果不同的案例有 { $count } 個，其中 { $regressions } 個退步
ruler-ablated = { $count ->
        [0] 拿掉規則後沒有案例失敗
       *[other] 拿掉規則後有 { $count } 個案例失敗
    }
ruler-added = 已存成 { $route } 的案例：{ $say }
ruler-not-a-run = { $path } 不是存下來的結果。
    .hint = 請先執行：guanjia ruler --save 檔名
stats-days = 每天的模型用量
stats-models = 各模型的用量
stats-turns = 最近幾輪
stats-total = 呼叫 { $calls } 次，輸入 { $input }、輸出 { $output } token
stats-no-price = 價格不明
flag-continue = 接續最近的對話，可以接一句話或繼續聊

## The terminal, pipes and programs as models

terminal-failed = 終端機介面已停止。{ $cause }
    .hint = 對話已經儲存，可以改用純文字繼續：guanjia --continue chat
piped-too-large = 管線輸入的內容超過 { $limit } MiB，所以沒有處理。
    .hint = 請用 head 或 grep 只取一部分。
piped-nothing = 管線 { $seconds } 秒內沒有送來內容，所以沒有附上。
    .hint = 比較慢的指令請先存成檔案，再用 < 檔案；不想等的話請加上 < /dev/null。
setup-program = 你已經登入的 { $program }（{ $path }）
setup-program-terms = 管家會執行你自己的 { $program }，用量算在你的方案裡。請先確認方案條款允許這樣使用；不然可以改用 API 金鑰。
editor-failed = 編輯器 { $editor } 沒有正常結束（{ $cause }），所以沒有任何變更。
    .hint = 請把 EDITOR 設成你慣用的編輯器，例如 nano。

## The service and chat apps

command-serve = 在這裡執行背景服務：提醒、排程和聊天軟體
command-service = 讓系統自動執行背景服務
command-service-install = 立刻啟動，之後每次登入也啟動
command-service-status = 顯示是否在執行，以及哪裡有問題
command-service-stop = 停止
command-service-uninstall = 停止，之後登入也不再啟動
arg-setup-channel = 只設定這個聊天軟體
setup-service = 要安裝背景服務嗎？沒有它，提醒不會響、排程不會跑，聊天軟體也不會回應。這台電腦必須醒著，它才能運作。（好／不要）
setup-channel = 要連接聊天軟體嗎？直接按 Enter 繼續。
setup-value = { $what }（{ $enter }）
setup-keep-saved = 按 Enter 沿用已儲存的
setup-notify = 在這台電腦上設的提醒，要改送到 { $name } 嗎？（好／不要）
setup-paired = 你已經配對過了。要改用別的帳號：guanjia channel pair { $channel }
setup-telegram = 請在 Telegram 傳 /newbot 給 @BotFather，再複製它給你的 token。
    如果要讓機器人在群組裡收到標記，請再傳 /setprivacy 並選 Disable。
setup-discord = 請到 https://discord.com/developers/applications 建立應用程式，在 Bot 頁按 Reset Token 並複製。
    再到 OAuth2 頁產生範圍是 bot 的邀請連結，把它加進你的伺服器，這樣才能私訊它。
    不需要開啟任何 privileged intent。
setup-line = 請到 https://manager.line.biz 建立官方帳號，啟用 Messaging API，並關閉自動回應。
    再到 https://developers.line.biz/console 複製 channel access token 和 channel secret，並把它加為好友。
    若要在群組使用，還要開啟「接受邀請加入群組」，它預設是關閉的。
setup-line-tunnel = LINE 只會把訊息送到公開的 HTTPS 網址，所以要開一條通到這台電腦的通道，而且要一直開著。兩種擇一：
      tailscale funnel --bg { $port }
      cloudflared tunnel --url http://127.0.0.1:{ $port }   （每次啟動網址都會變）
setup-line-works = LINE 連得到 { $url }。請在它的後台開啟「Use webhook」和「Webhook redelivery」。
    回覆不用錢；每則提醒會用掉一則推播，line.monthly_pushes 目前是每月 { $quota } 則。
command-mcp = 用 MCP 把日常工具提供給其他助理，或管理 guanjia 使用的 MCP 伺服器
arg-doctor-desktop = 在這裡和背景服務裡各試一次每個桌面動作

command-backup = 立刻備份資料庫
backed-up = 已備份到 { $file }
command-export = 把機密以外的所有資料匯出成 JSON Lines 和 Markdown
arg-export-folder = 還不存在的資料夾
command-import = 匯入待辦、行事曆檔案、匯出的資料夾，或其他助理的資料夾
arg-import-path = 待辦的檔案或清單、.ics 檔、匯出的資料夾，或 Hermes Agent、OpenClaw 的資料夾
arg-import-yes = 不先詢問

command-reference = 列出所有指令、設定或工具
arg-reference-page = commands、settings 或 tools
arg-reference-man = 輸出成 man 手冊，而不是 Markdown
reference-commands = 個人助理「管家」的指令
reference-commands-opening = `guanjia 一句話` 辦好一件事就結束；只輸入 `guanjia` 會開啟終端機介面。本頁由 `guanjia reference commands` 產生。
reference-settings = 管家的設定
reference-settings-opening = `config.toml` 的每個設定和預設值，可以用 `guanjia config set KEY VALUE` 修改。本頁由 `guanjia reference settings` 產生。
reference-tools = 管家提供給模型的工具
reference-tools-opening = 說明是模型讀到的原文，`?` 表示可以省略的引數。本頁由 `guanjia reference tools` 產生。
reference-variable = 環境變數 { $name } 優先
restore-dropped = 備份裡沒有，所以拿掉了：
restore-changed = 改回備份裡的樣子：
restore-returned = 找回來了：
restore-still-revoked = 你之後已經撤銷，所以沒有放回來：
restore-dropped-messages = 備份裡沒有、所以拿掉的訊息：{ $count } 則
arg-import-data-only = 匯入匯出檔時，不要帶入會給予權限的東西：授權、配對、排程、技能和網址
arg-import-subscribe = 訂閱行事曆檔案、跟著它更新，而不是複製裡面的行程

## The service and chat apps

## The log and the report

log-started = 已啟動，版本 { $version }。
log-stopped = 已停止。
log-working = ✓ { $part }
log-failed = ✗ { $part }：{ $problem }

## The service

service-running = 背景服務正在執行（PID { $pid }）。
service-not-running = 背景服務沒有在執行。
service-unit = 登入時會自動啟動：{ $file }
service-not-installed = 沒有安裝，所以登入時不會自動啟動。要安裝請執行：guanjia service install
service-log = 紀錄檔：{ $file }
service-installed = 背景服務已經啟動，之後每次登入都會自動啟動：{ $file }
service-must-be-awake = 這台電腦必須開著、醒著。休眠時不會送出提醒，也不會回訊息；錯過的提醒會在醒來後補送，並標明遲到。
service-linger = 如果登出後也要繼續執行：loginctl enable-linger
service-lacks-key = 背景服務拿不到 { $variable }。如果模型需要它，請用 guanjia setup 存起來。
service-stopped = 已停止背景服務。只要還有事情要提醒，下一個要求就會再啟動它；不想這樣的話：guanjia config set service.autostart false
service-uninstalled = 已停止並移除背景服務，你的資料都還在。
service-already = 這份資料已經有背景服務在執行了（PID { $pid }）。
    .hint = 要停止它：guanjia service stop
service-will-not-stop = 背景服務（PID { $pid }）沒有停下來。
    .hint = 可以用 kill -9 { $pid } 結束它，不會遺失資料。
service-refused = 無法安裝背景服務。{ $why }
    .hint = 請改成自己執行 guanjia serve，放在不會關掉的終端機或其他管理程式底下。
service-did-not-start = 已經安裝 { $file }，但背景服務沒有啟動。
    .hint = 請執行 guanjia serve 看看原因。
service-odd-value = 「{ $value }」含有控制字元，無法寫進服務設定檔。
    .hint = 請改用別的資料夾，或取消那個環境變數。

## Chats

button-yes = 好
button-no = 不要
chat-interrupted = 處理上一則訊息時背景服務中斷了，可能已經做了一部分。請先確認再重傳。
chat-over-limit = 一小時內超過 { $limit } 則訊息了，我先休息一下，晚點再聊。
chat-delayed = 這則訊息是你在 { $at } 傳的，現在才收到。裡面的時間是從你傳的時候算起。
chat-stopped = 現在沒有在做任何事了。
chat-new = 已經開始新的對話。
chat-button-used = 這個按鈕已經按過或過期了。
chat-only-text = 在這裡我只能讀文字。
chat-unreadable = 我可以讀文字、圖片、錄音和檔案，但這個我讀不了。
chat-file-too-large = 這個檔案超過 { $limit } MiB。
    .hint = 請傳小一點的檔案。
chat-cannot-send = 這個檔案無法傳到這裡，它在電腦的 { $path }
chat-failed = 抱歉，現在沒辦法處理。

## Channels

channel-works = { $name } 可以使用，機器人是 { $bot }。
channel-refused = { $name } 拒絕了請求（HTTP { $status }）：{ $said }
    .hint = 如果一直這樣，請確認沒有別的程式在用同一個機器人，再執行：guanjia setup { $channel }
discord-closed = Discord 關閉了連線，而且不能重連（代碼 { $code }）。
    .hint = 請執行：guanjia setup discord
line-lacks = 還沒有設定 { $key }。
    .hint = 請執行：guanjia setup line
line-port = 無法使用連接埠 { $port }：{ $cause }
    .hint = 請用 guanjia config set line.port 換一個，並讓通道指向它。
line-webhook-failed = LINE 連不到 { $url }：{ $said }
    .hint = 請確認 channel secret 正確、通道有在執行並指向連接埠 { $port }，再執行：guanjia setup line
line-usage = LINE：這個月的 { $quota } 則推播已經用了 { $used } 則。
line-quota-low = 這個月的 { $quota } 則 LINE 推播已經用了 { $used } 則。用完之後，提醒會改送到其他管道或電腦。
line-quota-spent = 這個月的 LINE 推播額度用完了。
    .hint = 如果你的方案還有額度，請調高 line.monthly_pushes。
line-no-group-push = 給群組的回覆來不及用免費額度送出，會等群組的下一則訊息再送。
chat-cut-short = 那則訊息還沒處理完就被停止了，還需要的話請再傳一次。
service-pid-unknown = 背景服務正在執行，但沒辦法寫下自己的行程編號。
    .hint = 請在啟動它的地方，或用系統的服務管理員停止它。
discord-left-unread = 有些 Discord 訊息是我不在的時候傳來的，沒有處理：我只會補讀一天內、最多 { $count } 則。還需要的話請再傳一次。
flag-verbose = 顯示錯誤的原因和每個步驟花的時間

## The groups of commands in --help

group-everyday = 每天會用到的：
group-answers = 快速查詢：
group-bigger-jobs = 比較大的工作：
group-setup = 設定：
group-data = 你的資料：
group-inspect = 查看運作情形：
group-more = 其他：
log-idle = 沒有要等的事，結束。
arg-serve-automatic = 沒有要等的事就結束
flag-in = 在這個資料夾工作：模型可以讀取，第一次寫入不用再問
flag-allow-commands = 這段對話的指令不用再問（限在沙箱裡、不連網、可以復原的）
command-mcp-add = 試連一個 MCP 伺服器（需要時會登入），然後加入
command-mcp-list = 列出並試連每個 MCP 伺服器
command-mcp-remove = 移除 MCP 伺服器和它的登入資料
command-mcp-login = 重新登入遠端的 MCP 伺服器
arg-mcp-name = 你要怎麼稱呼它
arg-mcp-target = 它的網址；或在 -- 後面接程式和參數
arg-mcp-env = 給程式的環境變數，格式是 NAME=VALUE
arg-mcp-header = 連線時附上的標頭，格式是 "Name: value"
model-has-no-tools = { $name } 不能呼叫工具，只能聊天。
    .hint = 請改選支援工具的模型，例如 qwen3:8b。
model-made-no-call = { $name } 有回應，但請它呼叫工具時沒有照做。
    .hint = 它可能只能聊天。請確認伺服器有開啟工具呼叫，或改用較大的模型。
model-gave-no-json = { $name } 會呼叫工具，但沒有依要求用 JSON 回答。
    .hint = 一般工作沒問題，但教練和依內容整理檔案可能不能用。
setup-listed = 伺服器上有 { $count } 個模型，可以輸入編號或名稱。
setup-calendar = 想看到你現有的行事曆，請輸入它的 iCal 網址或檔案；按 Enter 略過。
setup-search = 模型要怎麼搜尋網路？按 Enter 維持原樣；Anthropic 和 OpenAI 的模型不用另外設定。
setup-search-brave = 用 Brave Search 的金鑰
setup-search-searxng = 用自己架的 SearXNG
setup-search-key = 金鑰（輸入時不會顯示）：
setup-search-url = 它的網址：
setup-mcp = 要連接 MCP 伺服器，請輸入名稱，後面接它的網址或指令；按 Enter 略過。

## The web app

command-web = 在瀏覽器開啟網頁版
command-web-pair = 顯示配對手機用的代碼
command-web-devices = 列出已配對的瀏覽器
command-web-revoke = 解除一個瀏覽器的配對
arg-web-no-open = 只顯示網址，不開啟瀏覽器
arg-web-id = 清單裡的編號
app-serving = 網頁版在 { $url }
app-link-note = 這個連結可以配對一個瀏覽器，{ $minutes } 分鐘內有效。
app-pair = 請用手機掃描，或開啟 { $url } 後輸入代碼 { $code }
app-pair-no-url = 代碼是 { $code }。手機要先能連進來：請執行「tailscale serve --bg { $port }」，再用「guanjia config set app.url」設定它顯示的網址。
app-no-devices = 還沒有配對任何瀏覽器。
app-revoked = 已解除配對：{ $name }。
app-no-such-device = 沒有配對過編號 { $id } 的瀏覽器。
    .hint = 請用 guanjia web devices 查看。
app-not-built = 這個程式編譯時沒有包含網頁版；網頁版需要 Node.js 20 以上和 npm。
    .hint = 請安裝後用「cargo install --force」重新編譯，或改裝套件版。
app-did-not-start = 網頁版沒有啟動。
    .hint = 請用 guanjia service status 查看原因。
app-port = 無法使用連接埠 { $port }：{ $cause }
    .hint = 請用 guanjia config set app.port 換一個，或取消這個設定讓程式自己挑。
app-devices-damaged = 無法讀取 { $path }。
    .hint = 請刪除它，再用 guanjia web 重新配對。
app-wrong-code = 這個代碼不對、用過了，或已經過期。
    .hint = 請用 guanjia web pair 取得新的代碼。
app-too-many-guesses = 輸入錯誤的次數太多了。
    .hint = 請等一分鐘再試。
app-malformed = 無法解讀這個請求：{ $why }
    .hint = 請重新整理頁面。
app-not-here = 這件事不能從網頁版做。
    .hint = 請改用終端機。
app-busy = 上一則訊息還在處理。
    .hint = 請稍候，或先停止它。
app-stale = 這個項目剛剛在別的地方改過了，所以沒有儲存你的修改。
    .hint = 現在顯示的是新的內容。
app-push-unusable = 這個瀏覽器的通知金鑰無法使用。
    .hint = 請在網頁版的設定裡重新開啟通知。
app-push-nobody = 已配對的瀏覽器都沒有開啟通知。
    .hint = 請在網頁版的設定裡開啟，或執行：guanjia config unset notify.channel
app-push-refused = 瀏覽器的推播服務拒絕了這則通知（HTTP { $status }）。
app-reachable = 網頁版可以從 { $url } 連上。
app-unreachable = 無法從 { $url } 連上網頁版。請執行「guanjia web」，並檢查「tailscale serve status」。
group-capture = 收進來的東西：
command-listen = 照錄音裡說的去做
arg-listen-file = 錄音檔：Ogg、M4A、WebM、MP3 或 WAV
setup-speech = 語音訊息需要一個把語音轉成文字的伺服器。要用哪一個？（按 Enter 略過）
setup-speech-local = 這台電腦上的 whisper.cpp：免費，錄音不會傳出去
setup-speech-openai = OpenAI：需要金鑰，錄音會傳到那裡
setup-speech-other = 其他相容 OpenAI 轉錄介面的伺服器
setup-speech-whisper = 請安裝 whisper.cpp 和 ffmpeg，並下載 ggml 格式的模型。台灣華語建議用 Breeze ASR 25；用 Whisper 的話至少要 small。然後執行：
      whisper-server -m 模型檔 --port 8178 --inference-path /v1/audio/transcriptions
    按 Enter 試連 { $url }，或輸入別的網址。
setup-speech-url = 它的網址，到 /v1 為止：
setup-speech-key = 它的金鑰（不會顯示；沒有就按 Enter）：
setup-speech-model = 模型名稱（按 Enter 用預設的）：
