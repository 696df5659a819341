kind-item = 待辦、提醒或行程
kind-any = 項目
kind-completion = 完成紀錄
days-from-to = { $first }到 { $last }

## Lines

item-at-place = 在{ $place }
item-note = 備註：{ $note }
item-free = 不佔時間
item-repeats = 會重複
item-age = 滿 { $years } 歲
item-years = { $years } 週年
item-times = 共 { $count } 次
item-snoozed-until = { $at } 再提醒

## Receipts

item-added = 已{ $kind_name ->
        [reminder] 設定
       *[other] 新增
    }{ $kind } { $item }
item-removed = 已{ $kind_name ->
        [reminder] 取消
        [todo] 刪除
       *[other] 移除
    }{ $kind } { $item }
item-moved = 已更改{ $kind } { $item }
item-moved-once = 只改這一次：{ $kind } { $item }
item-changed = 已修改{ $kind } { $item }
item-changed-once = 只修改這一次：{ $kind } { $item }
item-snoozed = 已延後{ $kind } { $item }
item-skipped = 已跳過{ $kind } { $item }
item-ended = 從這次起不再重複：{ $kind } { $item }
item-finished = 已完成{ $kind } { $item }
item-already-finished = 這件之前就已經完成了：{ $item }
item-reopened = 已重新開啟{ $kind } { $item }
item-already-open = 這件本來就還沒完成：{ $item }
item-converted = 已改成{ $kind } { $item }
item-next = 下一次是{ $when }。
item-split = 之前的幾次不變，留在 #{ $id }。
item-alerts = 提醒時間：{ $times }

## Questions

item-will-add = { $kind_name ->
        [reminder] 設定
       *[other] 新增
    }{ $kind }：{ $item }
item-will-remove = { $kind_name ->
        [reminder] 取消
        [todo] 刪除
       *[other] 移除
    }{ $kind } { $item }
item-will-change = 把{ $kind } { $item }
    改成{ $after_kind } { $after }
item-will-skip = 跳過{ $kind } { $item }
item-will-end = 從這次起不再重複：{ $kind } { $item }
item-will-finish = 完成{ $kind } { $item }
item-will-reopen = 重新開啟{ $kind } { $item }

## Refusals

item-unknown = 沒有{ $kind } #{ $id }。
    .hint = 可以說「我有什麼事」查看編號。
item-other-kind = #{ $id } 不是{ $kind }，而是{ $other }。
    .hint = 請改用它的種類，或只說編號。
item-no-match = 找不到符合「{ $words }」的{ $kind }。
    .hint = 可以說「我有什麼事」，再用編號指定。
item-not-on = { $days }沒有這件事：{ $item }
    .hint = 請說它原本在的那一天。
item-past = { $when } 已經過了，現在是 { $now }。
    .hint = 請改說之後的時間。
item-never = 這樣一次都不會發生。
    .hint = 請檢查日期、結束日和排除的日子。
item-would-never-happen = 這樣 #{ $id } 之後就一次都沒有了。
    .hint = 不要的話，請直接取消它。
item-unchanged = #{ $id } 沒有任何要改的地方。
    .hint = 請說要改什麼。
item-no-later-time = #{ $id } 沒有下一次可以跳過去。
    .hint = 請改用取消。
item-does-not-repeat = #{ $id } 不會重複。
    .hint = 請先把它改成重複，例如「每天」。
item-needs-new-repeat = #{ $id } 的重複方式沒辦法只改一部分。
    .hint = 請說出完整的新規則，例如「每週二、五晚上七點」。
item-repeat-does-not-fit = { $kind }沒辦法用這種方式重複。
    .hint = 請先改成比較單純的重複方式。
item-has-no-time = #{ $id } 還沒有時間。
    .hint = 請先給它一個時間。
item-field-is-shared = 重複行程的提醒、時區和是否佔時間，每一次都相同。
    .hint = 請不要指定日期，或改這一次和之後的每一次。
item-zone-needs-hour = 有指定幾點的項目才能設定時區。
    .hint = 請先給它一個時間。
item-bad-zone = 「{ $name }」不是時區。
    .hint = 請用 Asia/Tokyo 這樣的名稱，或大城市的名字。
item-alert-limit = 最多 { $limit } 個提醒，每個最多提前四週。
    .hint = 更早的請另外設一個提醒。
item-bad-count = 重複的次數要在 1 到 { $limit } 之間。
    .hint = 更多次的話，請改給結束日。
item-bad-exclusion = 這個重複沒辦法排除「{ $text }」。
    .hint = 有固定時刻的重複，可以排除星期幾、週末或國定假日。
item-pause-too-long = 最多只能暫停 { $limit } 天。
    .hint = 更久的話，請直接結束它。
item-too-many-exceptions = 一個重複最多只能有 { $limit } 個例外。
    .hint = 請改成整天暫停，或結束它再新增一個。

## Views

day-today = 今天
day-due = 到期
day-until = 到{ $day }
find-nothing = 找不到標題有「{ $words }」的待辦、提醒或行程。
find-only-past = 之後沒有了，這是最近的一次。
find-only-ahead = 之前還沒有過，這是下一次。
find-in-days = 還有 { $days } 天
find-days-ago = { $days } 天前
history-done = { $at } 完成
history-held = 已舉行
history-skipped = 跳過
history-missed = 沒有完成
history-open = 還沒完成
history-counts = 完成 { $done } 次，跳過 { $skipped } 次，沒完成 { $missed } 次。
history-nothing = 還沒完成：{ $item }

## Rings

ring-again = { $title } · 回覆「完成」才會停 · #{ $id }
ring-missed = 🕓 這段時間錯過的事
ring-no-service = 背景服務沒有在執行，所以不會響：到時候會顯示在開著的 guanjia，或你的下一個指令。要啟動請執行：guanjia service install
ring-nowhere = 目前沒有地方可以通知你：這台電腦沒有桌面通知，也還沒連接聊天 App，只能等你下次執行指令時顯示。請用 guanjia setup 連接 LINE、Telegram 或 Discord，或在桌面環境安裝 notify-send。
ring-service-runs = 背景服務正在執行，會送出提醒。
ring-service-starts = 有事情要提醒時，背景服務會自己啟動。

## Commands

command-day = 依時間列出一天的行程、提醒和待辦
arg-day-when = 哪一天或哪幾天；預設是今天
command-item = 尋找或修改任何待辦、提醒、行程
command-item-find = 找某件事的下一次或上一次
command-item-history = 查看每一次是完成、跳過還是沒做
command-item-move = 更改時間
command-item-edit = 修改欄位；填「無」可以清除
command-item-done = 完成它，或完成其中一次
command-item-skip = 跳過重複的其中一次
command-item-remove = 移除它，或移除其中幾次
command-item-repeat = 暫停、結束重複，或排除星期幾、國定假日
command-item-convert = 改成待辦、提醒或行程
arg-item-id = 編號，或標題裡的字
arg-item-words = 標題裡的字
arg-item-last = 找上一次，而不是下一次
arg-item-when = 時間，用口語或 ISO 格式
arg-item-on = 它在哪一天；重複的項目只算那一次
arg-item-following = 搭配 --on：那一次和之後的每一次
arg-item-title = 標題
arg-item-length = 長度
arg-item-place = 地點
arg-item-note = 備註
arg-item-alert = 提前多久提醒，例如「一天、十分鐘」
arg-item-zone = 它的時間是哪個時區的
arg-item-busy = 會佔用時間
arg-item-free = 不佔用時間
arg-item-pause = 要暫停的日子，或「無」
arg-item-until = 最後一天，或「無」
arg-item-count = 還要重複幾次
arg-item-except = 要排除的星期幾或國定假日，或「無」
arg-item-to = 待辦、提醒或行程
examples-agenda = 下次看牙醫是什麼時候

doing-add_reminder = 設定提醒
doing-list_reminders = 列出提醒
doing-move_reminder = 更改提醒時間
doing-cancel_reminder = 取消提醒
doing-skip_reminder = 略過一次提醒
doing-snooze_reminder = 延後提醒
doing-finish_reminder = 完成提醒
doing-insist_on_reminder = 設定持續提醒
doing-add_todo = 新增待辦
doing-list_todos = 列出待辦
doing-complete_todo = 完成待辦
doing-delete_todo = 刪除待辦
doing-reopen_todo = 重新開啟待辦
doing-edit_todo = 修改待辦
doing-postpone_todo = 延後待辦
doing-postpone_overdue_todos = 延後逾期的待辦
doing-clear_todo_list = 清空清單
doing-add_event = 新增行程
doing-list_events = 列出行程
doing-add_anniversary = 新增紀念日
doing-find_free_time = 找空檔
doing-move_event = 更改行程時間
doing-edit_event = 修改行程
doing-remove_event = 取消行程
doing-show_day = 查看當天安排
doing-find_item = 搜尋安排
doing-item_history = 查看完成紀錄
doing-move_item = 更改時間
doing-edit_item = 修改項目
doing-finish_item = 標示為完成
doing-skip_item = 略過一次
doing-remove_item = 取消項目
doing-limit_repeat = 調整重複規則
doing-convert_item = 轉換項目類型
