examples-calculator = 1280打八五折 / 30坪是幾平方公尺
field-expression = 算式
calc-unreadable = 算不出「{ $expression }」。
    .hint = 請用數字、+ - * / ^、括號和同一類的單位；不支援匯率。
calc-by-zero = 不能除以零。
    .hint = 請確認除數。
calc-too-large = 數字太大，一秒內算不完或超過 2,000 位數。
    .hint = 請改用小一點的數字。
command-calc = 計算或換算單位
arg-calc-expression = 算式，用符號或口語都可以
arg-calc-to = 要換算成的單位
calc-too-deep = 算式的括號最多只能有 { $limit } 層。
    .hint = 請分段計算。

doing-calculate = 計算
