examples-history = undo / redo / what did you just do
undo-done = Undid action { $id }: { $what }
redo-done = Redid action { $id }: { $what }
undo-several = { $count } changes
undo-will = Revert action { $id }
undo-nothing = There is nothing to undo in this conversation.
    .hint = For something done elsewhere, find its number in guanjia log, then: guanjia undo NUMBER
redo-nothing = There is nothing to redo in this conversation.
    .hint = For something undone elsewhere, find its number in guanjia log, then: guanjia redo NUMBER
redo-stands = Action { $id } has not been undone.
    .hint = See what has with: guanjia log
log-empty = Nothing has been done yet.
log-undone = (undone) { $what }
log-actor = { $actor ->
        [owner] owner
        [model] model
        [job] job
        [guest] guest
        [sync] sync
       *[mcp] MCP
    }
log-count = The count must be from 1 to { $limit }.
    .hint = Ask for a number in that range.

command-undo = Revert the last action, or the one with this number
command-redo = Reverse an undo
command-log = Show what was done, by whom and when
arg-undo-id = Its number in the log
arg-redo-id = Its number in the log
arg-log-count = How many actions, newest first; default 20
undo-cannot = Nothing was undone. Action { $id } ({ $what }) cannot be undone. { $why }
    .hint = { $earlier ->
            [0] See what else was done with: guanjia log
           *[other] To undo the action before it: guanjia undo { $earlier }
        }
undo-left = This part cannot be undone, and stays: { $what }
undo-passed-over = Action { $id } came later, in another conversation, and stays. To undo it: guanjia undo { $id }
