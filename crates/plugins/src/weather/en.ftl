examples-weather = will it rain in Taipei tomorrow / do I need a jacket today
weather-heading = The weather
weather-title = Weather in { $place }
weather-title-now = Weather in { $place } (now { $degrees }°C)
weather-range = { $low } to { $high }°C
weather-rain = { $percent }% chance of rain
weather-source = Source: { $source }
weather-source-cwa = Central Weather Administration (中央氣象署)
weather-source-open-meteo = Open-Meteo (https://open-meteo.com)
weather-stale = This forecast is { $age } old, because no newer one could be had. { $why }
weather-works = The weather for { $place } comes from { $source }.

sky-clear = clear
sky-partly-cloudy = partly cloudy
sky-overcast = overcast
sky-fog = fog
sky-drizzle = drizzle
sky-showers = showers
sky-rain = rain
sky-snow = snow
sky-thunder = thunderstorms

advice-umbrella = Take an umbrella.
advice-umbrella-maybe = It may rain, so a small umbrella is wise.
advice-no-umbrella = No umbrella needed.
advice-coat = It gets cold: wear a warm coat.
advice-layers = The temperature swings: dress in layers.
advice-jacket = It is cool: take a jacket.
advice-light = Light clothes will do.
advice-hot = It is hot: dress light, use sunscreen and drink water.

weather-where = Where do you live? I will remember it for the weather.
    .hint = Name a county or large city. For anywhere else: guanjia config set weather.place NAME
weather-name-a-place = No place was given, and no usual one is known.
    .hint = Name one. A remembered "I live in PLACE" becomes the usual one.
weather-i-live-in = { "I live in " }
weather-no-place = For the weather, tell me where you live ("I live in Taipei") or set weather.place.
weather-past = I have forecasts only, not past weather.
    .hint = Ask about today or later.
weather-out-of-reach = The forecast reaches only to { $day }.
    .hint = Ask again nearer the day.
weather-place-unknown = I cannot find a place called "{ $place }".
    .hint = Try its English name, or a larger city nearby.
weather-bad-key = The Central Weather Administration did not accept the key.
    .hint = Set it again with "guanjia config set weather.cwa_key", or unset it to use Open-Meteo.
weather-status = { $service } answered with HTTP { $status }.
    .hint = Try again later.

command-weather = The forecast, with advice on umbrella and clothing
arg-weather-place = A county or city; default your own
arg-weather-when = A day, the weekend or the week; default today
setting-weather-place = Where you are, for the weather
setting-weather-cwa_key = A free key from opendata.cwa.gov.tw, for Taiwan's official forecast
setting-weather-cwa_url = The Central Weather Administration's address
setting-weather-forecast_url = Open-Meteo's forecast address
setting-weather-geocoding_url = Open-Meteo's geocoding address

# What each tool is doing, as a row in the terminal or a line in a question.
doing-get_weather = Checking the weather
