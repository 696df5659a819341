"""Sentences that need no model, against Taskwarrior's `task add` in interleaved runs."""

import statistics
from pathlib import Path

from harness import environment, program, run, timed_with_memory

MAX_RATIO = 1.5
MAX_MIB = 20.0
HOMES = 10
# Taskwarrior slows down as its list grows, so each batch starts afresh.
RUNS_A_HOME = 20
SENTENCES = ["記一下買貓砂", "add cat litter to my shopping list", "明天早上八點提醒我倒垃圾", "1280打八五折"]
PEER = "task add"


def measure(guanjia: str, folder: Path) -> bool:
    commands = {PEER: [program("task"), "add", "買貓砂"]} | {sentence: [guanjia, sentence] for sentence in SENTENCES}
    times: dict[str, list[float]] = {label: [] for label in commands}
    for batch in range(HOMES):
        home = folder / str(batch)
        env = environment(home) | {"TASKRC": str(home / "taskrc")}
        (home / "taskrc").write_text(f"data.location={home / 'tasks'}\n")
        for command in commands.values():
            run(command, env)  # creates the files
        for _ in range(RUNS_A_HOME):
            for label, command in commands.items():
                times[label].append(run(command, env)[0])

    print("| Command | Median | Against `task add` | Peak memory |\n|---|---|---|---|")
    met = True
    for label, command in commands.items():
        median = statistics.median(times[label])
        ratio, mib = median / statistics.median(times[PEER]), timed_with_memory(command, env)[1]
        print(f"| `{label}` | {median:.1f} ms | {ratio:.2f} | {mib:.1f} MiB |")
        met &= label == PEER or (ratio <= MAX_RATIO and mib < MAX_MIB)
    return met
