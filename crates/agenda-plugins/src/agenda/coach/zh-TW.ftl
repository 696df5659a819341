examples-coach = 回顧一下上週
command-review = 用數字回顧一段時間
arg-review-period = 哪一段時間；預設是這週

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
plan-start = 怎麼開始：{ $words }
plan-done = 怎樣算完成：{ $words }
plan-assumptions = 假設
plan-missing = 還不知道的
plan-risks = 風險
plan-questions = 想問你
plan-deadline = 要在 { $day }以前完成
plan-unread = 「{ $words }」不是我讀得懂、還沒到的時間，所以沒有採用。
plan-next = 下一步：{ $step }
plan-how-to-change = 可以直接回答，或說要怎麼改，例如「改到下午」、「第二個就好」。
plan-needs-model = 要把事情拆成步驟需要模型。
    .hint = 可以把它加成待辦再執行 guanjia plan，或用 guanjia setup 加入模型。
plan-unusable = 模型給的規劃無法使用，所以沒有排任何東西。
    .hint = 請再試一次，或把它加成待辦再執行 guanjia plan。
coach-bad-mood = mood 只能是 low 或 ok。

doing-coach = 陪你想一想
doing-continue_plan = 繼續規劃
doing-review = 回顧
tired-kind = 辛苦了。累的時候少做一點沒關係。
tired-nothing-left = 今天接下來沒有排事情，好好休息吧。
tired-lighten = 今天輕鬆一點：把剩下的時段往後排
tired-postpone = 把今天到期的延到明天：{ $titles }
review-missed-blocks = 沒打勾的時段
review-postponed = 延期
