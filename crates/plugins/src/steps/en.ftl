steps-count = A list has 1 to { $limit } steps, one a line.
    .hint = Give it again.

# What each tool is doing, as a row in the terminal or a line in a question.
doing-show_steps = Listing the steps
