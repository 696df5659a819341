hit-said = 對話 { $id }，你說：
hit-replied = 對話 { $id }，回覆：
hit-todo = 待辦 #{ $id }：
hit-memory = 記憶 #{ $id }：
search-nothing = 沒有找到。
search-limit = 筆數必須在 1 到 { $limit } 之間。
past-unknown = 你沒有 { $id } 號對話。
    .hint = guanjia conversation list 會列出對話的編號。
past-at = { $at }
past-will-delete = 永久刪除對話 { $id }（{ $at }：{ $opening }），連同它交辦的背景工作。對話裡做過的事會保留，但之後無法復原。
past-deleted = 已刪除對話 { $id }

command-search = 搜尋過去的對話、待辦和記憶
arg-search-words = 關鍵字，或整句問題
arg-search-period = 只找這段期間，例如「上個月」
arg-search-limit = 最多列出幾筆，預設 10
command-conversation = 列出、查看或刪除過去的對話
command-conversation-list = 列出對話，最近的在前
command-conversation-show = 顯示對話內容
command-conversation-delete = 永久刪除
arg-conversation-id = 編號，列表和搜尋結果裡都有
arg-conversation-period = 只列出這段期間的，例如「上個月」
arg-conversation-limit = 最多列出幾筆，預設 10
arg-conversation-around = 只顯示這一則前後的內容
examples-past = 在對話紀錄裡找房東

doing-search_past = 搜尋過去的對話
doing-read_conversation = 讀取過去的對話
