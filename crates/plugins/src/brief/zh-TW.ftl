examples-brief = 早安 / 今日簡報
brief-greeting = { $part ->
        [morning] 早安。
        [afternoon] 午安。
       *[evening] 晚上好。
    }
brief-pressing = ⚠ 已過期或今天到期
brief-step-failed = 這份簡報少了{ $step }。{ $why }
brief-opening-failed = 模型沒有加上開場白。{ $why }
brief-opening-unsound = 模型寫的開場白和資料對不上，所以沒有採用。
command-brief = 今日簡報：時間、天氣、待辦和提醒

doing-daily_brief = 查看今日簡報
