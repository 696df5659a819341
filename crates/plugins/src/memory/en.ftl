kind-memory = memory
examples-memory = remember that I am allergic to peanuts / what do you remember about me
field-fact = fact
field-words = search
memory-heading = What I remember
memory-source = { $source ->
        [owner] you said so
       *[model] noted by the model
    }, { $day }
memory-added = Remembered #{ $id } { $text }
memory-known = I already remember that: #{ $id } { $text }
memory-forgotten = Forgot #{ $id } { $text }
memory-will-add = Remember from now on: { $text }
memory-will-forget = Forget #{ $id } { $text }

command-memory = Remember, recall and forget facts about you
command-memory-add = Remember a fact
command-memory-list = List or search what is remembered
command-memory-forget = Forget a fact
arg-memory-text = The fact
arg-memory-words = Words to look for
arg-memory-id = Its id, or words from it
arrival-fact = Memory: { $text }
memory-undo-offer = It has also left your conversations and the log. Say "undo" within { $hours } hours to bring it back; then it is erased for good, backups included.
memory-replaces = It replaces: { $text }

# What each tool is doing, as a row in the terminal or a line in a question.
doing-remember = Remembering
doing-recall = Recalling
doing-forget = Forgetting
