"""Planning and moving a large folder, and the calls that a model needs for one."""

import json
import os
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Figure, await_backup, environment, fake_model, run, timed_with_memory

FILES = 10_000
MAX_PLAN_SECONDS = 1.0
MAX_MOVE_SECONDS = 3.0
MAX_MIB = 200.0
MAX_CALLS = 30
# The defaults, which are raised with the size.
TURN_LIMITS = {"agent.max_steps": 30, "agent.max_tokens": 300_000}
ENDINGS = ["pdf", "jpg", "png", "txt", "docx", "zip", "mp4", "csv", "md", "bin"]


def clutter(folder: Path, count: int, stem: str, endings: list[str]) -> str:
    """Files of 0.1 to 4 KB from the last ten years."""
    folder.mkdir()
    chance = random.Random(count)
    for number in range(count):
        file = folder / f"{stem} {number}.{chance.choice(endings)}"
        file.write_text(f"第 {number} 份。" + "本期電費與用電明細，" * chance.randrange(4, 130))
        os.utime(file, (0, 1_790_000_000 - chance.randrange(315_000_000)))
    os.sync()
    return str(folder)


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    env = environment(folder / "tidy")
    organize = [guanjia, "organize", clutter(folder / "files", FILES * scale, "台電帳單 bill", ENDINGS)]
    run([guanjia, "todo", "list"], env)  # creates the files
    steps = [
        (f"Planning to tidy {FILES:,} files", [*organize, "--dry-run"], MAX_PLAN_SECONDS * scale),
        ("Planning and moving them", [*organize, "--yes"], MAX_MOVE_SECONDS * scale),
        ("Undoing that", [guanjia, "undo"], None),
    ]
    peak = 0.0
    for what, command, limit in steps:
        milliseconds, mib = timed_with_memory(command, env)
        peak = max(peak, mib)
        await_backup(env)
        yield Figure(what, milliseconds / 1000, "s", limit)
    yield Figure("Peak memory of those", peak, "MiB", MAX_MIB)

    asked: list[int] = []

    def answer(request: dict[str, Any]) -> str:
        files = json.loads(request["messages"][-1]["content"])["files"]
        asked.append(len(files))
        return json.dumps({"folders": [{"folder": "帳單", "why": "", "files": [file["n"] for file in files]}]})

    bills, env = clutter(folder / "bills", 1000 * scale, "scan", ["txt"]), environment(folder / "home")
    for key, limit in TURN_LIMITS.items():
        run([guanjia, "config", "set", key, str(limit * scale)], env)
    run([guanjia, "organize", bills, "--yes"], env | fake_model(answer))
    await_backup(env)
    if len(os.listdir(Path(bills) / "帳單")) != 1000 * scale:
        raise RuntimeError("some files were not sorted")
    yield Figure("Model calls to sort 1,000 files by their contents", len(asked), "", MAX_CALLS * scale)
