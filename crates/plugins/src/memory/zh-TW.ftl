kind-memory = 記憶
examples-memory = 記住我對花生過敏 / 你記得我什麼
field-fact = 要記住的事
field-words = 搜尋的字
memory-heading = 我記得的事
memory-source = { $source ->
        [owner] 你說的
       *[model] 模型記下的
    }，{ $day }
memory-added = 已記住 #{ $id } { $text }
memory-known = 這件事我已經記得了：#{ $id } { $text }
memory-forgotten = 已忘記 #{ $id } { $text }
memory-will-add = 從此記住：{ $text }
memory-will-forget = 忘記 #{ $id } { $text }

command-memory = 記住、查看和忘記關於你的事
command-memory-add = 記住一件事
command-memory-list = 列出或搜尋記得的事
command-memory-forget = 忘記一件事
arg-memory-text = 要記住的事
arg-memory-words = 要找的字
arg-memory-id = 編號，或裡面的字
arrival-fact = 記憶：{ $text }
memory-undo-offer = 對話和紀錄裡的相關內容也拿掉了。{ $hours } 小時內說「復原」還能救回來，之後會連同備份永久清除。
memory-replaces = 取代原本的：{ $text }

doing-remember = 記下來
doing-recall = 回想
doing-forget = 忘掉
