examples-weather = 台中明天天氣如何 / 今天要帶傘嗎
weather-heading = 天氣
weather-title = { $place }天氣
weather-title-now = { $place }天氣（現在 { $degrees }°C）
weather-range = { $low }～{ $high }°C
weather-rain = 降雨機率 { $percent }%
weather-source = 資料來源：{ $source }
weather-source-cwa = 中央氣象署
weather-source-open-meteo = Open-Meteo（https://open-meteo.com）
weather-stale = 這是 { $age }前的預報，因為拿不到更新的。{ $why }
weather-works = { $place }的天氣來自{ $source }。

sky-clear = 晴
sky-partly-cloudy = 多雲
sky-overcast = 陰
sky-fog = 有霧
sky-drizzle = 毛毛雨
sky-showers = 陣雨
sky-rain = 有雨
sky-snow = 有雪
sky-thunder = 雷雨

advice-umbrella = 記得帶傘。
advice-umbrella-maybe = 可能會下雨，帶把摺傘比較保險。
advice-no-umbrella = 不用帶傘。
advice-coat = 會冷，請穿厚外套。
advice-layers = 日夜溫差大，建議洋蔥式穿搭。
advice-jacket = 有點涼，帶件外套。
advice-light = 穿輕便的衣服就好。
advice-hot = 很熱，穿透氣的衣服，注意防曬和補充水分。

weather-where = 你住在哪個縣市？我會記下來，以後查天氣就不用再問。
    .hint = 請說縣市或大城市的名字。其他地方請用：guanjia config set weather.place 地名
weather-name-a-place = 沒有指定地點，也不知道平常的地點。
    .hint = 請指定地點。記住「我住在某地」之後，那就是平常的地點。
weather-i-live-in = 我住在
weather-no-place = 想看天氣的話，請告訴我你住哪裡（例如「我住在台北」），或設定 weather.place。
weather-past = 我只有預報，沒有過去的天氣。
    .hint = 請問今天或之後的天氣。
weather-out-of-reach = 預報只到 { $day }。
    .hint = 請等日期近一點再問。
weather-place-unknown = 找不到「{ $place }」這個地方。
    .hint = 請試試英文地名，或附近比較大的城市。
weather-bad-key = 中央氣象署不接受這把授權碼。
    .hint = 請用 guanjia config set weather.cwa_key 重新設定，或移除它改用 Open-Meteo。
weather-status = { $service } 回應了 HTTP { $status }。
    .hint = 請稍後再試。

command-weather = 天氣預報，附帶傘和穿著建議
arg-weather-place = 縣市或城市，預設是你住的地方
arg-weather-when = 某一天、週末或這週，預設是今天
setting-weather-place = 查天氣時的預設地點
setting-weather-cwa_key = 中央氣象署的授權碼（在 opendata.cwa.gov.tw 免費申請）
setting-weather-cwa_url = 中央氣象署的網址
setting-weather-forecast_url = Open-Meteo 預報的網址
setting-weather-geocoding_url = Open-Meteo 地名查詢的網址

doing-get_weather = 查天氣
