examples-coach = 回顧一下上週 / 排一下這週的待辦
command-review = 用數字回顧一段時間
arg-review-period = 哪一段時間；預設是這週
command-plan = 把有預估時間的待辦排進空檔
arg-plan-when = 哪幾天或哪個時段；預設是接下來七天
arg-plan-yes = 不詢問，直接排入
setting-plan-start = 規劃時，一天從幾點開始
setting-plan-end = 規劃時，一天到幾點結束
setting-plan-lunch_minutes = 從 hours.noon 起保留幾分鐘午休
setting-plan-days = 哪些日子可以排；auto 在台灣依政府行事曆，其他地方是週一到週五
setting-plan-buffer_minutes = 每個行程前後保留幾分鐘
setting-plan-daily_minutes = 一天最多排幾分鐘；來不及的時候才會超過

## Support

care = 聽起來你現在真的很不好受，謝謝你願意說出來。你不用一個人撐著，請現在就找信任的人，或打電話找人談談。
care-taiwan = 在台灣，24 小時都有人接：安心專線 1925、生命線 1995。如果現在有危險，請立刻打 119。
care-elsewhere = 如果你不在台灣，請打當地的危機專線；現在有危險的話，請立刻打當地的緊急電話。
support-opening = 聽起來真的不容易，會有這種感覺很正常。我在這裡，我們一件一件來。
support-closing = 一次一步就好，慢慢來。
coach-will-review = 我們來回顧一下。
coach-will-plan = 我們來排個計畫。
coach-will-both = 我們先回顧一下，再來排計畫。
coach-no-stage = 教練沒有事可做：心情沒有低落，也沒有要回顧或規劃。
    .hint = 請直接回答。

## Review

review-heading = 回顧
review-empty = 這段時間沒有完成或到期的待辦，也沒有行程，所以沒有東西可以回顧。
review-finished = 完成
review-slipped = 沒趕上
review-hours = 行程時數
review-before = 上一段期間 { $figure }
review-against = 上一段期間
review-named = { $what }：{ $titles }
review-by-day = 每天的時數
review-by-calendar = 各行事曆的時數
review-unsound = 模型的說法和數字對不上，所以沒有採用。
review-unworded = 模型沒能寫出摘要。{ $why }
review-period = 回顧的期間必須已經開始，而且不能超過 { $limit } 天。
    .hint = 可以說「這週」或「上個月」。

## Plan

plan-heading = 規劃
plan-can-do = 我現在可以：{ $helps }。
plan-comma = 、
help-offer_slots = 找出空檔
help-split = 拆成小步驟
help-ask = 問清楚缺的資訊
help-define_done = 訂出怎樣算完成
help-name_risks = 指出風險
plan-draft = 草案和候選時段
plan-actions = 行動
plan-job = { $number }. { $title }（{ $length }）
plan-candidate = 時段 { $number }：{ $when }
plan-start = 怎麼開始：{ $words }
plan-done = 怎樣算完成：{ $words }
plan-no-room = 有 { $length }排不進去
plan-short = 排不完，還差 { $length }。可以放寬日期或時段，或縮小範圍。
plan-taken = { $when } 已經有事或已經過了，所以另外找時間。
plan-slipped = 之前沒趕上，重新安排。
plan-assumptions = 假設
plan-missing = 還不知道的
plan-risks = 風險
plan-questions = 想問你
plan-days = 可以排的日子
plan-deadline = 要在 { $day }以前完成
plan-unread = 「{ $words }」不是我讀得懂、還沒到的時間，所以沒有採用。
plan-next = 下一步：{ $step }
plan-how-to-change = 可以直接回答，或說要怎麼改，例如「改到下午」、「第二個就好」。
plan-nothing = 沒有填了預估時間、又還沒排的待辦。新增時可以加上 --estimate 2h。
plan-no-estimate = 沒有預估時間所以沒排（{ $count }）：{ $names }。可以說「#3 大概要兩小時」。
plan-past = { $day }已經過了。
    .hint = 請說還沒到的日子。
plan-none = 目前沒有可以這樣修改的規劃。
    .hint = 請先說要規劃什麼。
plan-no-such = 規劃裡的編號只到 { $count }。
    .hint = 請從裡面挑一個。
plan-needs-model = 要把事情拆成步驟需要模型。
    .hint = 可以把它加成有預估時間的待辦再執行 guanjia plan，或用 guanjia setup 加入模型。
plan-unusable = 模型給的規劃無法使用，所以沒有排任何東西。
    .hint = 請再試一次，或把它加成有預估時間的待辦再執行 guanjia plan。
plan-clash = { $when } 和「{ $title }」撞期，所以另外找時間。
plan-heavy = 為了排得下，最忙的一天排了 { $length }，超過 plan.daily_minutes。
coach-bad-mood = mood 只能是 low 或 ok。

doing-coach = 陪你想一想
doing-continue_plan = 繼續規劃
doing-adjust_plan = 調整計畫
doing-review = 回顧
doing-plan_todos = 把待辦排進空檔
