kind-wording = 說法
command-wording = 你選過意思的說法
command-wording-list = 列出這些說法
command-wording-remove = 移除一個說法，下次會再問你
arg-wording-id = 編號，或其中的字
wording-will-learn = 以後「{ $wording }」就照這個意思
wording-learnt = 下次這樣說，我就不用再問了。
wording-heading = 學會的說法
wording-will-remove = 移除說法「{ $wording }」
wording-removed = 已移除說法「{ $wording }」
wording-meaning = { $meaning ->
    [AddReminder] 新增提醒
    [AddEvent] 新增行程
    [AddAnniversary] 新增紀念日
    [AddTodo] 新增待辦
    [AddItems] 加到清單
    [AddFact] 記住一件事
    [Several] 好幾件事
    [Finish] 做完了
    [Skip] 跳過一次
    [Remove] 取消
    [Undo] 復原
    [Move] 改時間
    [MoveOnce] 只改一次的時間
    [Snooze] 稍後再提醒
    [Edit] 更正
    [Alert] 提前通知
    [Convert] 換一種
    [ReplaceFact] 更新記住的事
   *[other] 查詢
    }
