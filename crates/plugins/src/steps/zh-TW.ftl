steps-count = 步驟清單要有 1 到 { $limit } 個步驟，一行一個。
    .hint = 請重新列一次。

doing-show_steps = 列出步驟
