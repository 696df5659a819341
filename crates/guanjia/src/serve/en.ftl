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
service-stopped = Stopped the background service. If it is installed, it starts again at the next login, or with: guanjia service start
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
chat-forwarded = I am forwarding this. Tell me briefly what it says.
chat-file = Here is a file. Tell me briefly what it is.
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
