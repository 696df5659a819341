## Usage

about = guanjia (管家): say a sentence and it gets done.
usage-forms = guanjia [--json] SENTENCE
    { "       " }guanjia [--json] COMMAND
    { "       " }guanjia [--continue]   (opens the terminal interface)
usage-examples = Try:
      guanjia remind me to call mum tomorrow at 9am
      guanjia what do I have today
      guanjia help
heading-usage = Usage:
heading-commands = Commands
heading-arguments = Arguments
heading-options = Options
flag-json = Print JSON
flag-help = Show this help
flag-version = Show the version
usage-error = { $lines }
    .hint = Add --help for more. To say it as a sentence, put -- before it.
usage-missing = Something is missing: { $what }
usage-unknown = "{ $what }" is not known here.
usage-wrong = That is not how { $what } is used.
usage-choices = Perhaps: { $choices }

command-help = Show what can be said, or the help of a command
command-chat = Talk in plain lines, one message for each line of input
command-when = Show what some words mean as a time
arg-when-text = The words
command-setup = Choose a language, a place and a model
command-config = Read and write settings
command-config-get = Show one setting, or all
command-config-set = Change a setting
command-config-unset = Return a setting to its default
command-config-path = Show where config.toml is
arg-config-key = The setting, such as weather.place
arg-config-value = Its value. Leave a key out to be asked for it unseen
command-doctor = Check the settings, the database, the model and the weather
command-restore = Go back to a backup, first saving what it replaces
arg-restore-file = A file from the backups folder
command-route = Explain where a sentence would go, without doing it
arg-route-sentence = The sentence
arg-route-local = Do not ask the classifier
command-ruler = Run the routing cases
command-ruler-compare = Compare two saved runs, or one with this build
command-ruler-add = Take a past message, with its context, as a case
command-ruler-ablate = Drop each plugin's rules in turn, to show that some case then fails
arg-ruler-local = Do not ask the classifier
arg-ruler-save = Save the run to this file
arg-ruler-before = The earlier run
arg-ruler-after = The later run; default a new one
arg-ruler-route = The route that it should have taken, or none
arg-ruler-words = Some words of the message; default the latest message
command-stats = Show the share of requests by path, and tokens and cost
arg-stats-days = How many days back; default 30
command-completions = Print a completion script
arg-completions-shell = bash, zsh, fish, elvish or powershell

## Starting up

not-utf8 = That input is not valid UTF-8, so it was not read.
    .hint = Set the terminal to UTF-8, or convert the text first (iconv -f BIG5 -t UTF-8).
no-home = Your home folder cannot be found.
    .hint = Set GUANJIA_HOME to a folder for guanjia's files.
bad-zone = TZ is "{ $value }", which is not a known time zone.
    .hint = Set it to a name such as Asia/Taipei, or unset it.
bad-now = GUANJIA_NOW is "{ $value }", which is not RFC 3339.
    .hint = Write it like 2026-12-23T10:00:00+08:00, or unset it.
chat-welcome = Say what you want done. "help" gives examples; Ctrl-D leaves.

## Settings, backups and checks

config-enter-secret = { $key } (not shown):{ " " }
config-no-value = No value was given for { $key }.
    .hint = It must be { $expected }. To remove it: guanjia config unset { $key }
config-saved = Saved { $key }.
config-removed = { $key } is back to its default.
config-overridden = { $variable } is set in the environment, and overrides it.
restored = Restored { $file }
    What it replaced is saved as { $saved }
doctor-config = Settings: { $path }
doctor-clock = Clock: { $at }, { $zone }
doctor-database = Database: { $path }
doctor-backup = Latest backup: { $path }
doctor-damage = A damaged database was recovered, and is kept as { $path }
    .hint = Delete it when you are sure that nothing you need is missing.
doctor-not-private = Other users can read { $path }.
    .hint = Take that away with chmod go-rwx.
doctor-specialists = Specialists: { $names }
doctor-no-model = No model is set up, so only everyday requests work.
    .hint = To add one: guanjia setup
model-works = The model { $name } answers.

## Setup

setup-pick = { $question }
    { $options }
setup-pick-again = Type a number from 1 to { $count }, or just press Enter.
setup-skip = Enter skips this
setup-keep = Enter keeps { $value }
setup-language = Which language? 使用哪種語言？ ({ $enter })
setup-language-auto = Follow each sentence 跟著我說的話
setup-language-zh-TW = 繁體中文
setup-language-en = English
setup-place = Which city are you in, for the weather? ({ $enter })
setup-cwa = For Taiwan's official forecast, get a free key at opendata.cwa.gov.tw and run: guanjia config set weather.cwa_key
setup-model = Everyday requests need no model. Which should handle the rest? ({ $enter })
setup-ollama = { $model }, in your running Ollama
setup-ollama-cloud = { $model }, through Ollama (in the cloud: data leaves this computer)
setup-hosted = { $backend }, with a key that you paste in
setup-hosted-found = { $backend }, with the key found in { $variable }
setup-other = Another OpenAI-compatible server (llama.cpp, LM Studio, OpenRouter, Gemini)
setup-url = The server's address, such as http://127.0.0.1:8080/v1
setup-name = The model's name on that server
setup-name-or = Which model? (Enter takes { $usual })
setup-key = The key (not shown; Enter if it needs none)
setup-trying = Trying it…
setup-keep-anyway = Save it anyway? (yes / no)
setup-alias = To type gj instead of guanjia, add this line to { $file }? (yes / no)
      { $line }
setup-alias-added = Added. It works in new terminals, once guanjia is on your PATH.
setup-done = All set. Try: guanjia good morning

## Routing

path = { $path ->
        [phrase] Understood with no model
        [detail] An answer to a question, with no model
        [classifier] The classifier
        [agent] The agent
       *[none] Not understood for sure: it needs a pick or a model
    }
route-route = route
route-args = arguments
route-no-request = no everyday request
route-template = template
route-reason = reason
route-confidence = confidence
route-specialist = specialist
route-plugins = plugins
stats-heading = Requests in the last { $days } days: { $count }
ruler-total = Cases: { $passed } pass, { $failed } fail
ruler-offline = The classifier was not asked.
ruler-mirror = { $say }: must not take { $wanted }; took { $got }
ruler-same-route = { $say }: took { $got }; see its arguments with guanjia route
ruler-other-route = { $say }: should take { $wanted }; took { $got }
ruler-verdict = { $verdict ->
        [regression] regression
        [improvement] improvement
       *[noise] noise
    }
ruler-flips = Cases that flipped: { $count }; regressions: { $regressions }
ruler-ablated = { $count ->
        [0] no case fails without its rules
       *[other] cases that fail without its rules: { $count }
    }
ruler-added = Saved as a case for { $route }: { $say }
ruler-not-a-run = { $path } is not a saved run.
    .hint = Make one with: guanjia ruler --save FILE
stats-days = Model use by day
stats-models = By model
stats-turns = The latest turns
stats-total = calls: { $calls }; tokens in: { $input }, out: { $output }
stats-no-price = price unknown
flag-continue = Carry on the latest conversation, with a sentence or as a chat

## The terminal, pipes and programs as models

terminal-failed = The terminal interface has stopped. { $cause }
    .hint = The conversation is saved. Carry on in plain lines with: guanjia --continue chat
piped-too-large = The piped input is over { $limit } MiB, so nothing was done.
    .hint = Send a part of it, with head or grep.
piped-nothing = Nothing came through the pipe in { $seconds } seconds, so it was left out.
    .hint = For a slow command, save its output first and use < FILE. To skip the wait, use < /dev/null.
setup-program = { $program }, which you are logged in to ({ $path })
setup-program-terms = guanjia will run your own { $program }, on your plan. Check that the plan's terms allow this; an API key is the other way.
editor-failed = The editor { $editor } gave nothing back ({ $cause }), so nothing was changed.
    .hint = Set EDITOR to the one that you use, such as nano.

## The service and chat apps

command-serve = Run the background service here: reminders, jobs and chat apps
command-service = Have the system run the background service
command-service-install = Start it now and at each login
command-service-status = Show whether it runs, and what is failing
command-service-stop = Stop it
command-service-uninstall = Stop it, and no longer start it at login
arg-setup-channel = Set up only this chat app
setup-service = Install the background service? Without it reminders do not ring, jobs do not run and chat apps are not answered. This computer must be awake for it to work. (yes / no)
setup-channel = Connect a chat app? Enter to go on.
setup-value = { $what } ({ $enter })
setup-keep-saved = Enter keeps the saved one
setup-notify = Send reminders that you set on this computer to { $name }, rather than to the desktop? (yes / no)
setup-paired = You are already paired there. To pair another account: guanjia channel pair { $channel }
setup-telegram = In Telegram, send /newbot to @BotFather and copy the token that it gives you.
    For the bot to hear mentions in groups, also send /setprivacy and choose Disable.
setup-discord = At https://discord.com/developers/applications make an application, and under Bot press Reset Token and copy it.
    Under OAuth2 make an invitation with the scope "bot" and add it to a server of yours, so that you can message it.
    It needs no privileged intent.
setup-line = At https://manager.line.biz make an official account, turn on its Messaging API, and turn off its automatic replies.
    At https://developers.line.biz/console copy its channel access token and channel secret, and add it as a friend.
    To use it in a group, also allow it to join group chats, which is off at first.
setup-line-tunnel = LINE delivers only to a public HTTPS address, so run a tunnel to this computer, and keep it running. Either:
      tailscale funnel --bg { $port }
      cloudflared tunnel --url http://127.0.0.1:{ $port }   (its address changes at each start)
setup-line-works = LINE reached { $url }. In its console, turn on "Use webhook" and "Webhook redelivery".
    Replies are free. Each reminder uses one of the { $quota } pushes that line.monthly_pushes allows.
command-mcp = Serve the everyday tools to other assistants by MCP, or manage the MCP servers that guanjia uses
arg-doctor-desktop = Try each desktop action, here and from the service

command-backup = Make a backup of the database now
backed-up = Backed up to { $file }
command-export = Write everything but secrets as JSON Lines and Markdown
arg-export-folder = A folder that does not exist yet
command-import = Import todos, a calendar file, an export, or another assistant's folder
arg-import-path = A file or list of todos, an .ics file, an export, or the folder of Hermes Agent or OpenClaw
arg-import-yes = Do not ask first

command-reference = Print every command, setting or tool
arg-reference-page = commands, settings or tools
arg-reference-man = As a man page, not Markdown
reference-commands = Commands of guanjia, a personal assistant
reference-commands-opening = `guanjia SENTENCE` does one thing and exits, and `guanjia` alone opens the terminal interface. This page is the output of `guanjia reference commands`.
reference-settings = Settings of guanjia
reference-settings-opening = Each key of `config.toml`, with its default. Change one with `guanjia config set KEY VALUE`. This page is the output of `guanjia reference settings`.
reference-tools = Tools that guanjia offers a model
reference-tools-opening = Each is described as the model reads it, and `?` marks an optional argument. This page is the output of `guanjia reference tools`.
reference-variable = { $name } overrides it
restore-dropped = Dropped, as the backup does not have them:
restore-changed = Set back to how the backup has them:
restore-returned = Brought back:
restore-still-revoked = Not brought back, as you have since taken them away:
restore-dropped-messages = Messages of yours that the backup does not have, and that were dropped: { $count }
arg-import-data-only = From an export, leave out what gives power: grants, pairings, jobs, skills and addresses
arg-import-subscribe = Follow a calendar file as it changes, instead of copying its events

## The service and chat apps

## The log and the report

log-started = Started, version { $version }.
log-stopped = Stopped.
log-working = ✓ { $part }
log-failed = ✗ { $part }: { $problem }

## The service

service-running = The background service is running (process { $pid }).
service-not-running = The background service is not running.
service-unit = It starts at login: { $file }
service-not-installed = It is not installed, so it does not start at login. To change that: guanjia service install
service-log = Its log: { $file }
service-installed = The background service is running, and starts at each login: { $file }
service-must-be-awake = This computer must be on and awake. While it sleeps no reminder is sent and no chat is answered; missed reminders arrive once it wakes, marked late.
service-linger = To keep it running while you are logged out: loginctl enable-linger
service-lacks-key = The service is not given { $variable }. If your model needs it, save it with guanjia setup.
service-stopped = Stopped the background service. While something is due to ring, your next request starts it again; to prevent that: guanjia config set service.autostart false
service-uninstalled = Stopped the background service and removed it. Your data is untouched.
service-already = This home already has a service (process { $pid }).
    .hint = To stop it: guanjia service stop
service-will-not-stop = The service (process { $pid }) has not stopped.
    .hint = End it with kill -9 { $pid }. Nothing is lost by that.
service-refused = The service could not be installed. { $why }
    .hint = Run guanjia serve yourself instead, in a terminal that stays open or under your own supervisor.
service-did-not-start = { $file } is installed, but the service has not started.
    .hint = Run guanjia serve to see why.
service-odd-value = "{ $value }" holds a control character, which a service's file cannot.
    .hint = Move the folder, or unset that variable.

## Chats

button-yes = Yes
button-no = No
chat-interrupted = The service stopped while I was dealing with your last message, so some of it may have been done. Please check before sending it again.
chat-over-limit = That is more than { $limit } messages in an hour, so I will be quiet for a while.
chat-delayed = You sent this at { $at }, and it has only reached me now. Times in it are counted from when you sent it.
chat-stopped = Nothing is running now.
chat-new = This is a new conversation.
chat-button-used = That button has been used, or is too old.
chat-only-text = I can only read text here.
chat-unreadable = I can read text, pictures, recordings and files, but not that.
chat-file-too-large = That file is over { $limit } MiB.
    .hint = Send a smaller one.
chat-cannot-send = This chat cannot take that file. It is on the computer at { $path }
chat-failed = Sorry, I cannot do that just now.

## Channels

channel-works = { $name } works, as { $bot }.
channel-refused = { $name } refused (HTTP { $status }): { $said }
    .hint = If this goes on, check that nothing else uses this bot, and run: guanjia setup { $channel }
discord-closed = Discord closed the connection for good (code { $code }).
    .hint = Run: guanjia setup discord
line-lacks = { $key } is not set.
    .hint = Run: guanjia setup line
line-port = Cannot listen on port { $port }: { $cause }
    .hint = Choose another with guanjia config set line.port, and point the tunnel at it.
line-webhook-failed = LINE could not reach { $url }: { $said }
    .hint = Check the channel secret, and that the tunnel is running and leads to port { $port }; then run: guanjia setup line
line-usage = LINE: { $used } of this month's { $quota } pushes used.
line-quota-low = { $used } of this month's { $quota } LINE pushes are used. After the last, reminders go to your next channel or the computer.
line-quota-spent = This month's LINE pushes are used up.
    .hint = If your plan has more, raise line.monthly_pushes.
line-no-group-push = A reply to a group was too slow to be free, and waits for the group's next message.
chat-cut-short = I was stopped before I had finished with that message. Send it again if you still want it.
service-pid-unknown = The service is running, but could not write down its process id.
    .hint = Stop it where you started it, or through your system's service manager.
discord-left-unread = Some of your Discord messages came while I was away, and were not acted on: I catch up on one day, and at most { $count } messages. Send again what you still want.
flag-verbose = Show the causes of errors, and how long each step takes

## The groups of commands in --help

group-everyday = Every day:
group-answers = Quick answers:
group-bigger-jobs = Bigger jobs:
group-setup = Setting up:
group-data = Your data:
group-inspect = Looking inside:
group-more = More:
log-idle = Leaving: there is nothing to wait for.
arg-serve-automatic = Leave when there is nothing to wait for
flag-in = Work in this folder: a model may read it, and may make its first change there unasked
flag-allow-commands = Let this conversation's commands run unasked, if they are sandboxed, offline and can be undone
command-mcp-add = Try an MCP server, sign in if it asks, and add it
command-mcp-list = List the MCP servers, and try each
command-mcp-remove = Remove an MCP server and its login
command-mcp-login = Sign in to a remote MCP server again
arg-mcp-name = What you will call it
arg-mcp-target = Its address, or -- and then its program and arguments
arg-mcp-env = A variable for the program, as NAME=VALUE
arg-mcp-header = A header for the address, as "Name: value"
model-has-no-tools = { $name } cannot call tools, so it could do nothing but chat.
    .hint = Choose a model that can, such as qwen3:8b.
model-made-no-call = { $name } answers, but did not call a tool when it was asked to.
    .hint = It may only be able to chat. Check that the server has tool calls turned on, or choose a larger model.
model-gave-no-json = { $name } calls tools, but did not answer in the JSON that it was asked for.
    .hint = The agent will work; the coach and tidying by meaning may not.
setup-listed = The server has { $count } models. Give a number, or any model's name.
setup-calendar = To see a calendar that you already keep, give its iCal address or file. Enter skips this.
setup-search = How should the model search the web? Enter keeps things as they are; Anthropic's and OpenAI's models need nothing more.
setup-search-brave = With a Brave Search key
setup-search-searxng = With my own SearXNG
setup-search-key = The key (it is not shown):
setup-search-url = Its address:
setup-mcp = To connect an MCP server, give a name and then its address or command. Enter skips this.

## The web app

command-web = Open the web app in your browser
command-web-pair = Show a code that pairs your phone
command-web-devices = List the paired browsers
command-web-revoke = Unpair a browser
arg-web-no-open = Only print its address
arg-web-id = Its number in the list
app-serving = The web app is at { $url }
app-link-note = That link pairs one browser, within { $minutes } minutes.
app-pair = On your phone, scan this, or open { $url } and type the code { $code }
app-pair-no-url = The code is { $code }. A phone needs a way in first: run "tailscale serve --bg { $port }", and then "guanjia config set app.url" with the address that it prints.
app-no-devices = No browser is paired.
app-revoked = Unpaired { $name }.
app-no-such-device = No browser #{ $id } is paired.
    .hint = See: guanjia web devices
app-not-built = This program was built without the web app, which needs Node.js 20 or later and npm.
    .hint = Install those and build it again with "cargo install --force", or install a package.
app-did-not-start = The web app did not start.
    .hint = See why with: guanjia service status
app-port = Cannot listen on port { $port }: { $cause }
    .hint = Choose another with guanjia config set app.port, or unset that to have one picked.
app-devices-damaged = { $path } cannot be read.
    .hint = Delete it, and pair your browsers again with: guanjia web
app-wrong-code = That code is wrong, used or too old.
    .hint = Get a new one with: guanjia web pair
app-too-many-guesses = Too many wrong codes were tried.
    .hint = Wait a minute.
app-malformed = The request could not be read: { $why }
    .hint = Reload the page.
app-not-here = That cannot be done from the web app.
    .hint = Use the terminal.
app-busy = The last message is still being worked on.
    .hint = Wait for it, or stop it.
app-stale = That was changed elsewhere in the meantime, so your edit was not saved.
    .hint = The newer version is shown now.
app-push-unusable = That browser's keys for notifications cannot be used.
    .hint = Turn notifications on again in the web app's settings.
app-push-nobody = No paired browser takes notifications.
    .hint = Turn them on in the web app's settings, or run: guanjia config unset notify.channel
app-push-refused = A browser's push service refused the notice (HTTP { $status }).
app-reachable = The web app answers at { $url }.
app-unreachable = The web app does not answer at { $url }. Run "guanjia web", and check "tailscale serve status".
group-capture = What arrives:
command-listen = Do what is said in a recording
arg-listen-file = A recording: Ogg, M4A, WebM, MP3 or WAV
setup-speech = Voice notes need a server that turns speech into text. Which one? (Enter to skip)
setup-speech-local = whisper.cpp on this computer: free, and nothing leaves it
setup-speech-openai = OpenAI: needs a key, and recordings go there
setup-speech-other = Another server with OpenAI's transcription endpoint
setup-speech-whisper = Install whisper.cpp and ffmpeg, and download a model in ggml form. For Taiwan's Mandarin take Breeze ASR 25; Whisper needs to be "small" or larger. Then run:
      whisper-server -m MODEL --port 8178 --inference-path /v1/audio/transcriptions
    Press Enter to try { $url }, or give another address.
setup-speech-url = Its address, up to and with /v1:
setup-speech-key = Its key (not shown; Enter for none):
setup-speech-model = The name of its model (Enter for the usual):
