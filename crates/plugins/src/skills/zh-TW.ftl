skills-heading = 技能
field-description = 說明
field-steps-of-skill = 技能內容
skill-will-save = 把下面的內容存成技能 { $name }：
skill-will-change = 把技能 { $name } 換成下面的內容：
skill-differences = 改了哪些地方
skill-will-delete = 刪除技能 { $name }（{ $description }）
skill-saved = 已儲存技能 { $name }：{ $path }
skill-deleted = 已刪除技能 { $name }
skill-page = 第 { $page } 頁，共 { $pages } 頁；其他頁請加上 --page。

skill-unknown = 沒有叫做 { $name } 的技能。
    .hint = 請先列出技能，看看名稱。
skill-no-file = 這個技能的資料夾裡沒有文字檔 { $file }。
skill-bad-name = 技能名稱只能用小寫英文和數字，中間用連字號，最多 { $limit } 個字元。
skill-hidden = 草稿裡有控制字元或看不見的字元，主人看不到它們。
    .hint = 請拿掉再寫一次。
skill-secret = 草稿裡有像是金鑰或 token 的內容。
    .hint = 請改成佔位文字。
skill-broken = 已略過 { $path }：技能必須是 { $limit } KiB 以內的文字，開頭要有夾在兩行 --- 之間的 description。
skill-twice = 已略過 { $path }：已經有技能叫做 { $name }。

command-skill = 列出、查看和刪除技能
command-skill-list = 列出技能
command-skill-show = 顯示技能內容
command-skill-delete = 刪除技能
arg-skill-name = 名稱
arg-skill-file = 它資料夾裡的其他檔案
arg-skill-page = 內容很長時，要看第幾頁

arrival-skill = 技能：{ $name }（{ $description }）
skill-file-left = 略過 { $path }：它是連結、不是文字、太大或太多，或會蓋掉現有的檔案。

kind-approval = 核可
command-skill-approve = 讀過一個外來的技能，然後信任它
skill-will-approve = 信任技能 { $name }，讓模型把以下內容當成你說的話：
skill-approved = 已核可技能 { $name }
skill-as-source = 還沒核可的技能 { $name }
skills-unapproved = * 還沒核可，模型讀了之後會比較常問你。要讀過並信任它，請執行：guanjia skill approve 名稱
skills-too-many = 技能超過 { $limit } 個，所以 { $path } 和它後面的都沒有讀取。
    .hint = 請刪掉一些。

doing-save_skill = 儲存技能
doing-load_skill = 讀取技能
doing-list_skills = 列出技能
doing-delete_skill = 刪除技能
