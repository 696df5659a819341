examples-sync = sync my calendar
setting-sync-reminders = The synced calendar that reminders are copied to, so that your phone rings
setting-sync-blocks = The synced calendar that planned blocks go to
setting-sync-todos = The synced list for the todos that are on no list
setting-sync-poll_minutes = How often the service asks accounts what has changed
setting-sync-google_url = A server to use in place of Google's, for tests
command-sync = Bring synced calendars and lists in step now
command-sync-status = Show the last success, and what is waiting
command-sync-on = Keep a CalDAV or Google calendar in step both ways
command-sync-off = Leave a calendar or list out; nothing is deleted there
command-sync-go-ahead = Do the deletions, or send the mail, that sync has held back
command-sync-keep = Refuse what sync has held back, and bring the records back
command-sync-take = Take the version that lost a conflict
arg-sync-id = The calendar's id or name
arg-sync-dry_run = Only count what would be done
arg-sync-due = Only those whose time has come, as the service does
arg-sync-existing = Also send it the coming events of the built-in calendar
arg-sync-yes = Do not ask
arg-sync-number = The conflict's number
sync-as-is = { $text }
sync-none = No calendar is synced.
    .hint = Run guanjia calendar add google, or guanjia calendar add ADDRESS --user NAME. For a CalDAV calendar that is here already: guanjia sync on NAME
sync-impossible = { $name } cannot be synced in that way.
    .hint = Only CalDAV and Google calendars are synced, and only one that can be written takes your events.
sync-already-on = { $name } takes part already.
    .hint = To sync it now: guanjia sync
sync-already-off = { $name } is not synced.
    .hint = To remove it: guanjia calendar remove NAME
sync-turned-on = { $name } takes part in sync{ $count ->
        [0] .
       *[other] , and gets your coming events ({ $count }).
    }
sync-turned-off = { $name } is no longer synced, and nothing was deleted there. Copies removed here: { $count }
sync-preview = A sync would do this:
sync-preview-line = { $name }: bring in { $bring }, match { $matched } already here, send { $send }
sync-start = Start syncing
sync-how-to-start = Nothing is synced until you run: guanjia sync. To leave one out: guanjia sync off NAME
sync-how-to-choose = To choose what goes where, give a calendar's name to: guanjia config set calendar.default, sync.reminders, sync.blocks or sync.todos
sync-how-to-send-existing = The events that you have here stay here, unless you run: guanjia sync on NAME --existing
sync-arrived = From { $name }: { $added } added, { $changed } changed, { $removed } removed
sync-done = { $name }: took in { $arrived }, sent { $sent }{ $waiting ->
        [0] {""}
       *[other] , { $waiting } waiting
    }
sync-last = { $name }: last in step { $when }, { $waiting } waiting
sync-never = { $name }: never in step yet, { $waiting } waiting
sync-not-started = { $name }: its first sync waits for you to run guanjia sync
sync-stale = { $name } may be out of date; guanjia sync status says why.
sync-setting-unknown = { $key } is "{ $name }", but no synced calendar of that name can take those. See their names with: guanjia calendar list
sync-needs-you = Syncing { $name } needs you
sync-held-here = Gone from { $name }, and would be deleted here too ({ $count }):
sync-held-there = Gone from here, and would be deleted in { $name } too ({ $count }):
sync-held-guests = Changing these in { $name } may mail their guests ({ $count }):
sync-how-to-answer = To do that: guanjia sync go-ahead { $id }. To keep them as they were: guanjia sync keep { $id }
sync-button-go-ahead = Go ahead
sync-button-keep = Keep them
sync-button-take = Take the other
sync-nothing-held = Nothing in { $name } waits for an answer.
    .hint = See how it stands with: guanjia sync status
sync-allowed = Going ahead in { $name } ({ $count })
sync-kept = Keeping them in { $name } and here ({ $count })
sync-mails-guests = It has guests, who may be sent mail about this. An undo cannot take that back.
sync-read-only = "{ $title }" is in { $name }, which you can only read.
    .hint = Ask its owner to change it, or to let you write there.
sync-conflict = { $item } was changed both here and in { $name }. Kept the newer, from { $side ->
        [here] here
       *[there] there
    }: { $kept }. The other was: { $other }. To take that: guanjia sync take { $number }
sync-conflict-removed-here = { $item } was deleted here but edited in { $name }, so it is back. To delete it after all: guanjia sync take { $number }
sync-conflict-removed-there = { $item } was deleted in { $name } but edited here, so it is kept. To delete it after all: guanjia sync take { $number }
sync-conflict-unknown = There is no conflict { $number }, or its item is gone.
    .hint = See them with: guanjia sync status
sync-took = Took the other version: { $item }
sync-took-removal = Deleted { $item }
sync-value-none = nothing
sync-value-busy = busy
sync-value-free = free
sync-value-done = done
sync-value-open = not done
sync-value-high = high priority
sync-value-medium = normal priority
sync-value-low = low priority
sync-value-skipped = { $when } skipped
sync-not-sent = "{ $title }" was not sent, and stays as it is here: { $why }
sync-forbidden = the account does not let you write it. Choose another calendar, or ask its owner.
sync-rejected = the server refused it (HTTP { $status }). It is tried again when you change it or run guanjia sync.
sync-repeat-unknown = "{ $title }" was left out, as its repeat cannot be kept in step.
sync-too-many = The calendar has over { $limit } records.
    .hint = Leave it out with: guanjia sync off NAME
sync-unsettled = The account kept changing while it was being synced. Nothing is lost.
    .hint = It is tried again by itself.
sync-bad-reply = { $host } sent a reply that could not be read. Nothing was changed.
    .hint = It is tried again by itself. On a public network, sign in to that network first.
sync-wrong-password = { $host } refused the password. Your changes are kept until it is right.
    .hint = Give the new one with: guanjia calendar add ADDRESS --user NAME. iCloud needs an app-specific password.
sync-google-signed-out = Google no longer accepts the sign-in. Your changes are kept until you sign in again.
    .hint = If it lasted seven days, the app is still in Testing: press "Publish app" at https://console.cloud.google.com/auth/audience. Then run: guanjia calendar add google
sync-google-api-off = An API is not enabled in your Google Cloud project: { $said }
    .hint = Enable the Google Calendar API and the Google Tasks API, then run: guanjia calendar add google
sync-google-scope = The sign-in to Google does not cover calendars, or does not cover tasks.
    .hint = Run guanjia calendar add google again, and tick every box.
sync-google-busy = Google is limiting how fast it is asked. Nothing is lost.
    .hint = It is tried again by itself.
sync-google-failed = Google answered with HTTP { $status }: { $said }
    .hint = It is tried again by itself. If the calendar is gone, run: guanjia calendar remove NAME
google-steps = Google needs a client of your own. It is free, and takes about five minutes, once:
    1. Make a project: https://console.cloud.google.com/projectcreate
    2. Enable the Google Calendar API and the Google Tasks API: https://console.cloud.google.com/apis/library
    3. Name the app and choose External: https://console.cloud.google.com/auth/overview
    4. Press "Publish app", or the sign-in ends after seven days. No review is needed: https://console.cloud.google.com/auth/audience
    5. Create a client of the type "Desktop app", and download its JSON: https://console.cloud.google.com/auth/clients
    When you sign in, Google warns that the app is unverified. It is your own: choose Advanced, and go on.
google-ask-client = The path of that JSON file, or the client ID (not shown):{ " " }
google-ask-client-again = Press Enter to use the same client, or give another's JSON file or ID:{ " " }
google-ask-secret = The client secret (not shown):{ " " }
google-bad-client = That is neither a client ID nor the JSON file of a "Desktop app" client.
    .hint = An ID ends in .googleusercontent.com. Run the command again.
