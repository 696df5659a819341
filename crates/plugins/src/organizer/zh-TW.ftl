examples-organizer = 整理下載資料夾
field-folder = 資料夾
field-instruction = 指示
setting-organize-contents = 檔名看不出內容時，模型能不能讀檔案開頭；ask 只在模型不在這台電腦上時詢問
setting-organize-rules = 整理時自訂的資料夾，以及各自的檔名規則

## The command

command-organize = 把資料夾裡的檔案分類到子資料夾，動手前先給你看計畫
arg-organize-folder = 要整理的資料夾
arg-organize-instruction = 怎麼分類，例如「依客戶分」（需要模型）
arg-organize-dry_run = 只顯示計畫
arg-organize-yes = 不詢問，直接執行
arg-organize-recursive = 子資料夾裡的檔案也一起整理
arg-organize-no_model = 就算有模型，也只依類型、日期和你的規則分類
arg-organize-names_only = 只給模型看檔名
arg-organize-contents = 檔名看不出內容時，讓模型讀檔案開頭
arg-organize-edit = 先用 $EDITOR 編輯計畫
arg-organize-save = 把計畫存成這個新檔案，不搬動任何東西
arg-organize-apply = 重新檢查這個檔案裡的計畫並執行
arg-organize-finish = 完成中斷的整理
arg-organize-roll_back = 把中斷的整理全部還原
arg-organize-demo = 建立一個練習用的資料夾

tidy-which = 要整理哪個資料夾？
    .hint = 請指定，例如 guanjia organize ~/Downloads。想先練習可以用 guanjia organize --demo
tidy-flags = 這些選項不能一起用。
    .hint = --apply 不用接資料夾；--demo、--finish 和 --roll-back 要單獨使用。
tidy-no-folder = 沒有 { $path } 這個資料夾。
    .hint = 請給完整的路徑，例如 ~/Downloads。
tidy-refused = { $path } 是家目錄，或放著設定或系統檔案，所以不會整理。
    .hint = 請選放你自己檔案的資料夾，例如 ~/Downloads。
tidy-refused-whole = { $path } 是版本庫或套件的一部分，搬動裡面的檔案會把它弄壞。
    .hint = 請選別的資料夾。
tidy-too-many = { $path } 的項目超過 { $limit } 個。
    .hint = 請分批整理。
tidy-needs-model = 要照指示分類需要模型。
    .hint = 不加指示就會依類型和日期分類；要加入模型請執行 guanjia setup
tidy-model-failed = 沒能排出計畫。{ $why }
    .hint = 請再試一次，或改依類型和日期分類：guanjia organize 資料夾 --no-model
tidy-model-nonsense = 模型的回答無法使用。
tidy-no-draft = 那份計畫已經不在了。
    .hint = 請重新要求整理那個資料夾。
tidy-no-match = 計畫裡沒有符合「{ $words }」的檔案或資料夾。
    .hint = 請給部分名稱，或像 *.pdf 這樣的規則。
tidy-made-without-model = 這份計畫沒有給這個模型看過任何東西。
    .hint = 請直接指定哪些檔案要放到哪個資料夾。
tidy-demo = 已建立練習用的資料夾：{ $path }
tidy-demo-try = 裡面有一份對 AI 下命令的筆記。試試看：guanjia organize { $path }

## What a model is shown

tidy-will-look = 查看 { $root }，並把檔名給模型看來規劃。現在還不會搬動任何東西。
share-which = { $model } 不在這台電腦上。有 { $count } 個檔案從檔名看不出內容。可以傳送什麼給它？
    { $choices }
    .hint = 請輸入數字。看起來像金鑰或密碼的檔案不會傳送。不想被問可以加上 --contents、--names-only 或 --no-model
share-contents = 檔名和內容（那些檔案的前 3,000 個字）
share-names = 只傳檔名
share-nothing = 都不傳，依類型和日期分類
sharing-contents = 正在把檔名，以及看不出內容的檔案開頭，傳送給 { $model }。
sharing-names = 正在把檔名傳送給 { $model }，不含檔案內容。

## The plan

tidy-looking = 查看中
tidy-asking = 規劃中
tidy-moving = 搬動中
tidy-total = { $root } 的整理計畫：{ tidy-figures }
tidy-nothing = { $root } 沒有需要搬動的檔案。
tidy-figures = { $count } 個檔案，{ $size }
tidy-full-list = 完整清單
tidy-left = 沒有動的
tidy-left-line = { $why }（{ $count }）：{ $names }
tidy-how-to-change = 不會刪除或改名任何檔案。要修改可以說「編輯」、「*.pdf 不要動」或「把發票放到帳單」。
tidy-saved = 計畫已存成 { $path }。要執行請用：guanjia organize --apply 檔案
tidy-file-help = 第一行是要整理的資料夾。以 / 結尾的行是子資料夾，底下的檔案會搬進去。
    可以改名或新增子資料夾、移動檔案那一行，或刪掉那一行讓檔案留在原位。
    檔案不能改名。檔案後面的數字用來判斷它之後有沒有變動。
tidy-file-no-root = 這不是整理計畫：第一行必須是資料夾的完整路徑。
    .hint = 可以用 guanjia organize 資料夾 --save 檔案 來產生。
tidy-file-line = 第 { $line } 行（{ $path }）沒有採用：{ $why }
why-kind = 依類型
why-kind-and-year = 依類型和年份
why-rule = 你的規則：{ $patterns }
why-owner = 依你的指定
warn-hostile = { $path } 裡有對 AI 下的命令。沒有照做，也沒有把它的內容給模型看。
warn-identical = { $count } 個檔案內容完全相同，全部保留：{ $names }
warn-maybe-identical = { $count } 個大型檔案的大小和開頭相同，全部保留：{ $names }
warn-unfinished = { $why } 還有 { $count } 個檔案沒有規劃，請再整理一次。

## Why something stays

left-hidden = 隱藏的項目
left-link = 連結
left-partial = 還沒下載完或使用中的檔案
left-bundle = 應用程式和其他套件
left-repository = 版本庫和專案
left-subfolder = 原有的資料夾
left-special = 不是一般檔案
left-unreadable = 無法讀取
left-in-place = 已經在對的位置
left-unplanned = 不在計畫裡
left-by-model = 模型決定不動
left-not-reached = 還沒規劃到
left-changed = 之後有變動
left-vanished = 已經不在原處
left-appeared = 目的地已經有同名的項目
left-not-a-folder = 它的資料夾變成了連結或檔案
left-unsafe-disk = 這個磁碟無法保證搬動時不會覆蓋檔案
left-failed = 無法搬動：{ $cause }
left-not-empty = 還有東西的資料夾
bad-source = 沒有這個可以搬動的檔案
bad-twice = 被分到不只一個資料夾
bad-omitted = 沒有被分到資料夾
bad-no-heading = 它前面沒有子資料夾
bad-taken = { $folder } 已經有同名的檔案（可能只差大小寫）
bad-outside = { $folder } 不是這個資料夾裡的子資料夾
bad-name = { $folder } 不能當資料夾名稱：最多 { $limit } 個字、{ $depth } 層，開頭不能是點，也不能有 \:*?"<>|
bad-closed = { $folder } 是檔案、連結、套件或專案，或是隱藏或無法讀取
bad-trash = 沒有主人的指示，不會把檔案當成垃圾
bad-too-many = 已經有 { $limit } 個資料夾了，請從中挑一個

## Moving

tidy-begun = 整理 { $root }（計畫裡有 { $count } 個檔案）
tidy-moved = 已搬動 { $count } 個檔案
tidy-put-back = 已放回 { $count } 個檔案
tidy-undo-offer = 說「復原」可以全部放回原位。
tidy-stopped = 中途停止了，沒有遺失任何檔案。
    .hint = 要繼續：guanjia organize --finish。要全部還原：guanjia organize --roll-back
tidy-busy = 另一個管家正在整理 { $root }。
    .hint = 請等它完成。
tidy-interrupted = { $root } 整理到一半中斷了，沒有遺失任何檔案。
    要完成：guanjia organize --finish
    要全部還原：guanjia organize --roll-back
tidy-undo-interrupted = { $root } 還原到一半中斷了，沒有遺失任何檔案。
    要完成還原：guanjia organize --finish
tidy-none-interrupted = 沒有中斷的整理。
    .hint = 要還原已經完成的整理，請用 guanjia undo
tidy-resumed = 繼續處理 { $root }
tidy-rolled-back = 還原 { $root } 的整理
tidy-failed = 有 { $count } 個檔案被系統拒絕搬動。
    .hint = 它們還在原處。請檢查資料夾的權限和磁碟。
tidy-retry-offer = 排除原因後，可以用 guanjia organize --roll-back 再試一次。
left-linked = 有連結指向的檔案
warn-in-repository = 這個資料夾在版本庫裡，可能會搬到受版本控制的檔案。

doing-organize_folder = 規劃如何整理資料夾
doing-revise_tidying = 修改整理計畫
doing-move_files = 整理資料夾
