examples-planner = 排一下這週的待辦 / 現在做什麼 / 運動每週三次
kind-week_rule = 時間規則
field-wish = 要求
command-plan = 把待辦排進空檔，或重排
arg-plan-when = 哪幾天或哪個時段；預設是接下來七天
arg-plan-not_today = 今天剩下的時間不排
arg-plan-yes = 不詢問，直接排入
command-next = 下一個行程之前可以做什麼
command-check-in = 確認今天的時段，沒做的往後排
command-wish = 告訴管家時間要怎麼排
command-wish-add = 記下一個要求，例如「家事只能週末做」
command-wish-list = 列出時間規則，和個別待辦的要求
command-wish-remove = 移除一條規則，或某個待辦的要求
arg-wish-wish = 用一句話說
arg-wish-id = 規則的編號，或待辦的名稱
setting-plan-start = 規劃時，一天從幾點開始
setting-plan-end = 工作排到幾點
setting-plan-home_start = 上班日，家裡的事從幾點開始排
setting-plan-home_end = 家裡的事排到幾點
setting-plan-lunch_minutes = 從 hours.noon 起保留幾分鐘午休
setting-plan-dinner_minutes = 從 hours.evening 起保留幾分鐘晚餐
setting-plan-days = 哪些日子是上班日；auto 在台灣依政府行事曆，其他地方是週一到週五
setting-plan-buffer_minutes = 每個行程前後保留幾分鐘
setting-plan-daily_minutes = 一天最多排幾分鐘；來不及的時候才會超過
setting-plan-usual_minutes = 沒有預估時間、也沒有類似待辦可參考時，當作幾分鐘
setting-plan-check_in = 每天幾點問你今天的時段做了沒；不設定就不問

## Plans

plan-heading = 規劃
plan-will-apply = 行事曆這樣調整：
plan-applied = 已排好 { $count } 件待辦
plan-new-todo = 新增待辦：{ $todo }
plan-guess = 先當作 { $length }
plan-slipped = 有時段沒打勾，重新安排
plan-freed = 空出 { $when }
plan-candidate = 時段 { $number }：{ $when }
plan-nothing = 沒有需要排時間的待辦。
plan-nothing-to-mend = 還沒有待辦排進行事曆，所以沒有東西要挪。說「排一下這週的待辦」就會把它們排進去。
plan-unchanged = 沒有需要調整的地方。
plan-waiting = 有 { $count } 件這幾天不用交，先留到之後再排。
plan-heavy = 最忙的一天排了 { $length }，超過每天的上限。
plan-all-worked = { $todo } 排的時間都做完了。可以把它完成，或加長預估時間。
plan-wish-passed = { $times } 已經過了，所以 { $todo } 改排在平常的時段。
plan-pinned-clash = { $block } 和「{ $title }」撞期。時間是你指定的，所以沒有動。
plan-clash = { $when } 和「{ $title }」撞期，所以另外找時間。
plan-taken = { $when } 已經過了，所以另外找時間。
plan-offer = 重排：{ $moves }
plan-out-of-date = 計畫和現況對不上了，說「重排」就能調整。
plan-blocks-freed = 空出了 { $count } 個時段。
plan-habit-done = 這週第 { $done } 次，目標 { $count } 次。
plan-past = { $day }已經過了。
    .hint = 請說還沒到的日子。
plan-none = 目前沒有可以這樣修改的規劃。
    .hint = 請先說要規劃什麼。
plan-needs-hour = 要移動規劃裡的其中一項，還需要知道幾點。
    .hint = 例如說「第{ $number }個改到{ $day }下午三點」。
plan-no-such = 規劃裡的編號只到 { $count }。
    .hint = 請從裡面挑一個。
plan-stale = 規劃之後情況變了，所以沒有改動任何東西。
    .hint = 請說「重排」。
plan-too-many = 未完成的待辦超過 { $limit } 件，沒辦法一起規劃。
    .hint = 請先完成或刪除一些。

## What does not fit

plan-short = { $todo } 到 { $day }還差 { $length }：{ $why }。可以{ $ways }。
plan-why-no-time = 在那之前沒有可用的空檔
plan-why-few-hours = 在那之前只有 { $length }的空檔
plan-why-wish = 你指定的 { $times } 只有 { $length }的空檔
plan-why-wish-taken = 你指定的 { $times } 在那之前沒有空檔
plan-why-stretches = 連續 { $length }的空檔不夠
plan-why-daily = 一天最多只排 { $length }
plan-why-earlier = 它得等 { $todo } 做完
plan-why-other-work = 同一段時間還有其他待辦要做
plan-way-later = 延到 { $day }
plan-way-smaller = 縮短成 { $length }
plan-way-evenings = 說「{ $title }排白天或晚上」
plan-way-other-times = 改指定別的時段
plan-or = ，或

## Wishes

wish-will-keep = 以後這樣排：
wish-kept = 以後會這樣排：
wish-unread = 看不懂「{ $words }」，所以規劃時不會照這句做。
    .hint = 請提到現有的待辦或清單，例如「報告排週五早上」、「家事只能週末做」。
wish-circle = 這樣「{ $title }」就得等它自己做完。
    .hint = 請先移除之前的要求：guanjia wish remove 名稱
wish-whole = 一次做完
wish-shortest = 一次至少 { $length }
wish-habit = 每週 { $count } 次
wish-times = 只排 { $times }
wish-not-before = { $day }才開始
wish-after = 在「{ $title }」之後
wish-week = 你的一週
wish-how-to-remove = 沒有編號的來自 plan.* 設定。要移除其他的：guanjia wish remove 編號或名稱
wish-will-remove = 不再這樣排：{ $wish }
wish-removed = 不再這樣排了：{ $wish }
rule-hours = { $area ->
        [work] 工作
       *[home] 家裡的事
    }：{ $times }
rule-list-hours = { $list }清單：{ $times }
rule-list-area = { $list }清單算{ $area ->
        [work] 工作
       *[home] 家裡的事
    }
rule-busy = 留給{ $title }：{ $times }
rule-free = 不排事情：{ $times }
rule-gap = 行程前後留 { $length }
rule-daily = 一天最多 { $length }
rule-unknown = 沒有編號 { $id } 的時間規則。
    .hint = 請用 guanjia wish list 查看。
rule-too-many = 時間規則已經有 { $limit } 條了。
    .hint = 請先移除一條：guanjia wish remove 編號
plan-lunch = 午餐
plan-dinner = 晚餐
plan-every-day = 每天
plan-workdays = 上班日
plan-days-off = 假日
plan-weekday = { $weekday ->
        [1] 每週一
        [2] 每週二
        [3] 每週三
        [4] 每週四
        [5] 每週五
        [6] 每週六
       *[7] 每週日
    }

## Today

next-free = { $from } 之後都有空。
next-free-between = { $from } 到 { $until } 有空。
next-free-until = { $from } 到 { $until } 有空，接著是「{ $title }」。
next-best = 先做這個：{ $todo }
next-other = 或是：{ $todo }
next-left = 還要 { $length }
next-nothing = 這段時間沒有非做不可的事，好好休息吧。
check-in = 今天還順利嗎？這些時段還沒打勾：
check-in-how = 做完的可以說「#{ $id } 做完了」或「今天都做完了」；其他的說「剩下的往後排」。
check-in-all-done = 都做完了
check-in-carry = 剩下的往後排
check-in-nothing = 今天沒有還沒打勾的時段。
check-in-ticked = 今天的 { $count } 個時段都打勾了
check-in-finished = { $todo } 完成了
check-in-left = { $todo } 還要 { $length }

doing-plan_todos = 把待辦排進空檔
doing-apply_plan = 套用規劃
doing-adjust_plan = 調整計畫
doing-add_wish = 記下排時間的要求
doing-list_wishes = 查看時間規則
doing-remove_wish = 移除排時間的要求
doing-next_task = 挑現在該做的事
plan-block-added = 已為 { $todo } 留下時段：{ $when }
