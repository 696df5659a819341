help-heading = 直接說要做什麼就好。這些不需要模型：
help-with-model = 其他的話會交給模型，它用的是同一套工具。
help-without-model = 想處理其他的事，請用 guanjia setup 加入模型。
help-commands = 子指令請看：guanjia --help
pleasantry-greeting = 我在，有事隨時叫我。
pleasantry-thanks = 好的，有需要再叫我。
pleasantry-dropped = 好，那就先不加。
