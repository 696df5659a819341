examples-history = 復原 / 重做 / 你剛剛做了什麼
undo-done = 已復原第 { $id } 筆，撤銷了「{ $what }」
redo-done = 已重做第 { $id } 筆：{ $what }
undo-several = { $count } 項變更
undo-will = 還原第 { $id } 筆
undo-nothing = 這段對話裡沒有可以復原的事。
    .hint = 如果是在別處做的，請先用 guanjia log 查編號，再執行：guanjia undo 編號
redo-nothing = 這段對話裡沒有可以重做的事。
    .hint = 如果是在別處復原的，請先用 guanjia log 查編號，再執行：guanjia redo 編號
redo-stands = 第 { $id } 筆沒有被復原。
    .hint = 用 guanjia log 查看哪些復原過。
log-empty = 還沒有做過任何事。
log-undone = （已復原）{ $what }
log-actor = { $actor ->
        [owner] 你
        [model] 模型
        [job] 排程
        [guest] 訪客
        [sync] 同步
       *[mcp] MCP
    }
log-count = 筆數必須在 1 到 { $limit } 之間。
    .hint = 請改用範圍內的數字。

command-undo = 復原上一個動作，或指定編號的那一筆
command-redo = 取消復原
command-log = 查看做過什麼、誰做的、什麼時候
arg-undo-id = 紀錄裡的編號
arg-redo-id = 紀錄裡的編號
arg-log-count = 顯示幾筆，由新到舊；預設 20
undo-cannot = 沒有復原任何東西。第 { $id } 筆（{ $what }）無法復原。{ $why }
    .hint = { $earlier ->
            [0] 要看其他紀錄，請執行：guanjia log
           *[other] 要復原它的前一筆，請執行：guanjia undo { $earlier }
        }
undo-left = 這部分無法復原，維持原樣：{ $what }
undo-passed-over = 動作 { $id } 是之後在另一段對話做的，沒有動到。要復原它：guanjia undo { $id }
