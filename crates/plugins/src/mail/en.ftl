examples-mail = any new mail? / search my mail for invoice
kind-mailbox = mail account
field-address = address
field-mail-words = search
field-mail-reply = reply
doing-list_mail = Looking through your mail
doing-read_mail = Reading a mail
doing-draft_reply = Writing a draft
command-mail = Read your mail, and take its dates into the agenda
command-mail-list = List the newest mail
command-mail-search = Find mail by its sender, subject or text
command-mail-read = Show one mail as text; it stays unread
command-mail-scan = Propose a mail's invitation, booking or bill for the agenda
command-mail-draft = Write a reply into Drafts; it is not sent
command-mail-add = Connect Gmail, iCloud or any IMAP server; Outlook takes no app password
command-mail-accounts = List the connected accounts
command-mail-remove = Disconnect an account, and erase its password
arg-mail-words = Only mail with these words
arg-mail-unread = Only unread mail
arg-mail-folder = The folder; default the inbox
arg-mail-count = How many; default 20
arg-mail-id = Its number in a list
arg-mail-yes = Add them all without asking
arg-mail-text = The reply
arg-mail-address = Your mail address
arg-mail-server = Its IMAP server, as HOST or HOST:PORT, if it is not a well-known one
arg-mail-user = The user name, if it is not the address
mail-heading = Mail
mail-unread-heading = Unread mail ({ $count })
mail-as-source = mail to { $address }
mail-password = { $provider ->
        [gmail] Make an app password at https://myaccount.google.com/apppasswords; it needs 2-Step Verification.
        [icloud] Make an app-specific password at https://account.apple.com, under Sign-In and Security.
       *[other] Use an app password if your provider has them.
    }
    Password for { $address } (not shown):{ " " }
mail-added = Connected { $address } ({ $host })
mail-how = Ask "any new mail?". Nothing is marked as read, and no mail is ever sent.
mail-removed = Disconnected { $address }, and erased its password. Its mail is untouched.
mail-works = The mail of { $address } can be read.
mail-listed = { $count ->
        [0] There is no such mail.
       *[other] Mail: { $count } of { $total }
    }
mail-how-to-read = To read one, say "read mail { $id }".
mail-searched-here = Only the senders and subjects of the newest { $count } were searched.
mail-attachments = Attached: { $names }
mail-offer-scan = Show what it would add to the agenda
mail-will-draft = Write this reply to mail #{ $id } into the Drafts of { $address }. It is not sent:
mail-drafted = Wrote a draft to { $to }: { $subject }
mail-not-sent = It has not been sent. Send it from Drafts in your mail app.
mail-none = No mail account is connected.
    .hint = Run: guanjia mail add ADDRESS
mail-outlook = Outlook, Hotmail and Microsoft 365 take no password from other programs, not even an app password, so they cannot be connected.
    .hint = Have that mail forwarded to Gmail or iCloud, and connect that.
mail-which-server = The IMAP server of { $domain } is not known here.
    .hint = Add --server HOST. For Google Workspace it is imap.gmail.com.
mail-bad-server = That is not a server's address.
    .hint = Give HOST or HOST:PORT, with no password in it.
mail-bad-address = That is not a mail address.
    .hint = Give it in full, such as mei@gmail.com.
mail-too-many = There can be at most { $limit } mail accounts.
    .hint = Remove one with: guanjia mail remove ADDRESS
mail-count = The count must be from 1 to { $limit }.
    .hint = Search for words to find older mail.
mail-wrong-password = The server refused the password for { $address }.
    .hint = Gmail and iCloud need an app password, which ends when your own password changes. Give a new one with: guanjia mail add { $address }
mail-password-erased = The account's password has been erased. Add the account again.
mail-failed = The mail server { $host } could not be used: { $cause }
    .hint = Check the network and the server's name, and try again.
mail-silent = The mail server { $host } did not answer within { $seconds } seconds.
    .hint = Check the network and the port, and try again.
mail-unknown = No mail has the number { $id }.
    .hint = List the mail first, and use a number from that list.
mail-renumbered = The server has renumbered that folder, so this number may now be another mail. Nothing was done.
    .hint = List the mail again, and use its new number.
mail-gone = That mail is no longer in its folder.
    .hint = Search for it, with --folder if it was moved.
mail-too-large = That mail is over { $limit } MiB.
    .hint = Read it in your mail app.
mail-no-folder = There is no folder "{ $name }". There are: { $folders }
    .hint = Name one of those.
mail-no-drafts = The account has no folder for drafts.
    .hint = Save any draft in your mail app, which makes one, and try again.
mail-no-sender = That mail has no address that a reply could go to.
    .hint = Write to its sender from your mail app.
mail-draft-changed = The draft has been edited, sent or deleted since.
    .hint = Deal with it in your mail app.
