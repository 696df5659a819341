hit-said = conversation { $id }, you:
hit-replied = conversation { $id }, reply:
hit-todo = todo #{ $id }:
hit-memory = memory #{ $id }:
search-nothing = Nothing was found.
search-limit = The limit must be from 1 to { $limit }.
past-unknown = You have no conversation { $id }.
    .hint = guanjia conversation list shows their numbers.
past-at = { $at }
past-will-delete = Delete conversation { $id } for good ({ $at }: { $opening }), with any background task that it started. What was done in it stays done, and can no longer be undone.
past-deleted = Deleted conversation { $id }

command-search = Search past conversations, todos and memory
arg-search-words = Words, or a whole question
arg-search-period = Only from then, such as "last month"
arg-search-limit = The most to list; default 10
command-conversation = List, read or delete past conversations
command-conversation-list = List them, the latest first
command-conversation-show = Print what was said
command-conversation-delete = Delete it for good
arg-conversation-id = Its number, as list and search show it
arg-conversation-period = Only from then, such as "last month"
arg-conversation-limit = The most to list; default 10
arg-conversation-around = Only the turns around the one with this id
examples-past = search my conversations for landlord

# What each tool is doing, as a row in the terminal or a line in a question.
doing-search_past = Searching earlier conversations
doing-read_conversation = Reading an earlier conversation
