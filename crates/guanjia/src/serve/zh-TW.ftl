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
service-stopped = 已停止背景服務。如果有安裝，下次登入或執行 guanjia service start 時會再啟動。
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
chat-forwarded = 這是我轉傳的訊息，請簡短告訴我重點。
chat-file = 我傳了一個檔案，請簡短告訴我這是什麼。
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
