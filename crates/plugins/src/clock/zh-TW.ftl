examples-clock = 倫敦現在幾點 / 今天農曆幾號 / 離過年還有幾天
clock-heading = 現在
clock-now = 現在是 { $at }。
clock-then = 那是 { $at }，{ $away }。
clock-day = { $words }是 { $day }，{ $away }。
clock-days = { $words }是 { $first }到 { $last }。
clock-there = { $place }現在是 { $there }，{ $difference }。
clock-there-then = 這裡的 { $here } 是{ $place }的 { $there }，{ $difference }。
clock-difference = { $sign ->
        [0] 和這裡沒有時差
        [1] 比這裡快 { $gap }
       *[other] 比這裡慢 { $gap }
    }
clock-days-ahead = 還有 { $days } 天
clock-days-ago = 已經過了 { $days } 天
clock-ahead = 還有 { $gap }
clock-ago = 已經過了 { $gap }
clock-lunar = 農曆{ $date }
clock-workday = 上班日
clock-make-up-day = 補班日
clock-day-off = 放假
clock-place-unknown = 不知道「{ $place }」在哪個時區。
    .hint = 請改說附近的大城市，或像 Europe/Paris 這樣的時區。
command-clock = 這裡或其他城市的時間，或某一天的日期
arg-clock-place = 城市或時區
arg-clock-when = 要查的日期或時間，預設是現在
clock-weekend = 週末放假
clock-minguo = 民國 { $year } 年
days-off-heading = 放假日
days-off-break = { $days ->
        [1] { $first }，放一天
       *[other] { $first }到 { $last }，連放 { $days } 天
    }
days-off-none = 這段時間沒有國定假日。
days-off-make-up = { $count ->
        [0] 不用補班。
       *[other] 補班：{ $days }
    }
days-off-unknown = 我沒有那段時間的政府辦公日曆。
    .hint = 請改問別的年份；還沒到的年份，請更新 guanjia。
days-off-cut-short = { $day }起的政府辦公日曆我還沒有，所以沒有列入。

doing-get_time = 查日期與時間
doing-when = 換算日期
doing-days_off = 查假日
