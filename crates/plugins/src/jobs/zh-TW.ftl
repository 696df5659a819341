kind-job = 排程
examples-jobs = 每天早上七點給我今日簡報
field-prompt = 排程內容
jobs-heading = 排程
job-as-source = 排程 #{ $id }

job-will-save = 自動執行：{ $prompt }
job-when = 時間：{ $when }
job-next = 接下來：{ $times }
job-to = 送到：{ $channel }
job-by-phrase = 只會讀取，不需要模型。
job-by-model = 只會搜尋和讀取；會用到模型，每次最多 { $limit } 個 token。
job-lacks-model = 這需要模型，但還沒有設定；執行 guanjia setup 之前都會失敗。
job-addresses = 只能開啟這些網址：{ $addresses }
job-will-pause = 暫停排程 { $job }
job-will-delete = 刪除排程 { $job }

job-added = 已儲存排程 { $job }
job-edited = 已修改排程 { $job }
job-now-paused = 已暫停排程 { $job }
job-resumed = 已恢復排程 { $job }
job-deleted = 已刪除排程 { $job }
job-active = 下次 { $at }
job-paused = 暫停中
job-failing = 因為連續失敗而暫停
job-ended = 已結束
job-no-service = 背景服務沒有在執行，所以排程不會跑。要啟動請執行：guanjia service install

job-result = 🗓 { $prompt }（排程 #{ $id }）
job-failed = 排程 #{ $id }（{ $prompt }）執行失敗：{ $why }
job-gave-up = 排程 #{ $id }（{ $prompt }）連續失敗 { $count } 次，已經暫停：{ $why }
    排除之後，請說「恢復排程 { $id }」。
job-missed = 排程 #{ $id }（{ $prompt }）在 { $at } 沒有執行：當時電腦在休眠，或背景服務沒開。還需要的話，請說「執行排程 { $id }」。
job-interrupted = 背景服務兩次都在執行到一半時停止。
runs-heading = 排程的執行紀錄
run-waiting = 執行中
run-done = 完成
run-failed = 失敗
run-missed = 錯過
run-by-hand = 手動

job-bad-cron = 「{ $text }」不是正確的 cron 格式：{ $cause }
    .hint = 請給五個欄位，例如「0 9 * * 1」，或直接用口語說。
job-never = 「{ $text }」沒有任何還沒到的時間。
    .hint = 請改說之後的時間。
job-writes = 排程執行時沒有人在場，所以只能讀取，但這件事會改動資料。
    .hint = 請改用重複的提醒或待辦。
job-bad-limit = 排程的 token 上限必須在 { $least } 到 { $most } 之間。
    .hint = 請換一個數字，或不要指定。
job-too-many = 已經有 { $limit } 個排程了。
    .hint = 請先刪掉一些。
job-unchanged = 這樣沒有改到排程的任何內容。
    .hint = 請給新的 --prompt、--when 或 --max-tokens。

command-job = 定時查好資料傳給你
command-job-add = 新增排程
command-job-list = 列出排程
command-job-run = 立刻執行排程並顯示結果
command-job-edit = 修改排程
command-job-pause = 暫停排程
command-job-resume = 恢復排程
command-job-delete = 刪除排程
command-job-history = 列出最近的執行紀錄
arg-job-id = 編號，或內容裡的字
arg-job-prompt = 每次要做的事
arg-job-when = 時間，用口語或 cron 格式
arg-job-max_tokens = 每次最多用幾個 token
arg-job-yes = 不詢問，直接儲存
setting-jobs-max_tokens = 新排程的 token 上限；個別排程請用 job edit 修改
setting-jobs-grace_minutes = 排程最多晚幾分鐘還會補跑

doing-add_job = 新增排程
doing-list_jobs = 列出排程
doing-job_history = 查看排程紀錄
doing-edit_job = 修改排程
doing-pause_job = 暫停排程
doing-resume_job = 恢復排程
doing-delete_job = 刪除排程
