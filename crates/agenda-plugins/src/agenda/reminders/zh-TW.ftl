kind-reminder = 提醒
examples-reminders = 明天早上八點提醒我倒垃圾 / 每天晚上十點提醒我吃藥 / 倒數三分鐘
reminders-heading = 提醒




command-reminder = 設定、列出和修改提醒
command-reminder-add = 設定單次或重複的提醒
command-reminder-list = 列出接下來的提醒
command-reminder-move = 把提醒改期
command-reminder-snooze = 晚點再提醒，預設 10 分鐘
command-reminder-skip = 跳過重複提醒的其中一次，預設是下一次
command-reminder-cancel = 取消提醒
arg-reminder-id = 編號，或標題裡的字
arg-reminder-title = 要提醒的事
arg-reminder-when = 時間，用口語或 ISO 格式
arg-reminder-delay = 延後多久，或延到什麼時候
reminder-dawn-or-dusk = 「{ $text }」是早上還是下午？鬧鐘還沒有設定。
    .hint = 請加上「早上」或「下午」再說一次。

## Delivery

button-done = 完成
button-snooze = 10 分鐘後再提醒
reminder-none-awaited = 沒有等著確認的提醒。
    .hint = 請指定編號。
reminder-unanswered = { $reminder } · 還沒確認，可以說「{ $id } 完成」
reminders-more-unanswered = 還有其他提醒沒確認，可以說「提醒都完成了」
reminder-until-done = 會一直提醒到你說「完成」：一開始每 { $minutes } 分鐘一次，之後間隔會拉長。
reminder-will-ring = 到時候這台電腦會響，但電腦必須醒著、沒有靜音。
reminder-cannot-ring = 不會發出聲音：背景服務找不到 pw-play、paplay 或 aplay，只會送出通知。
reminder-only-a-message = 不會像鬧鐘一樣響，只會在這裡傳訊息。要叫你起床的話，請用手機的鬧鐘。
command-reminder-done = 把提醒標為完成；不給編號就是所有還沒確認的
command-reminder-insist = 重複提醒，直到標為完成
arg-reminder-ring = 像鬧鐘或計時器一樣發出聲音
arg-reminder-off = 不再重複
setting-reminders-insist_minutes = 「直到完成」的提醒，一開始每幾分鐘一次
arg-reminder-on = 它在哪一天；重複的提醒只算那一次
arg-reminder-following = 搭配 --on：那一次和之後的每一次
reminder-when = 要設在什麼時候？
    .hint = 請說個時間，例如「早上七點」或「十分鐘後」。
reminder-what = 要提醒你什麼？
    .hint = 請說內容，還沒說時間的話一起說，例如「下午五點打給媽媽」。
