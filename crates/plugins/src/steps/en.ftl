steps-count = A list has 1 to { $limit } steps, one a line.
    .hint = Give it again.
