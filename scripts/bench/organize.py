"""Planning and moving a large folder, and the calls that a model needs for one."""

import json
import os
import random
from pathlib import Path
from typing import Any

from harness import environment, fake_model, run, timed_with_memory

# For each 10,000 files.
MAX_PLAN_MS = 1000.0
MAX_MOVE_MS = 3000.0
MAX_MIB = 200.0
MAX_CALLS = 30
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


def measure(guanjia: str, folder: Path) -> bool:
    print("| Files | Plan | Plan as JSON | Plan and move | Undo | Peak memory |\n|---|---|---|---|---|---|")
    met = True
    for count in [10_000, 100_000]:
        env = environment(folder / f"home-{count}")
        organize = [guanjia, "organize", clutter(folder / str(count), count, "台電帳單 bill", ENDINGS)]
        run([guanjia, "todo", "list"], env)  # creates the files
        commands = [
            [*organize, "--dry-run"],
            [*organize, "--dry-run", "--json"],
            [*organize, "--yes"],
            [guanjia, "undo"],
        ]
        times, sizes = zip(*(timed_with_memory(command, env) for command in commands))
        print(f"| {count:,} | {' | '.join(f'{time / 1000:.2f} s' for time in times)} | {max(sizes):.0f} MiB |")
        scale = count / 10_000
        met &= max(times[:2]) < MAX_PLAN_MS * scale and times[2] < MAX_MOVE_MS * scale and max(sizes) < MAX_MIB

    asked: list[int] = []

    def answer(request: dict[str, Any]) -> str:
        files = json.loads(request["messages"][-1]["content"])["files"]
        asked.append(len(files))
        return json.dumps({"folders": [{"folder": "帳單", "why": "", "files": [file["n"] for file in files]}]})

    bills = clutter(folder / "bills", 1000, "scan", ["txt"])
    run([guanjia, "organize", bills, "--yes"], environment(folder / "home") | fake_model(answer))
    moved = len(os.listdir(Path(bills) / "帳單"))
    print(f"\nWith a model, {moved:,} of 1,000 files whose contents must be read were sorted in {len(asked)} calls.")
    return met and moved == 1000 and len(asked) <= MAX_CALLS
