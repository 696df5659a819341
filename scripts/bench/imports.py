"""Importing a large sheet of todos into a home that has many already."""

from collections.abc import Iterator
from pathlib import Path

from harness import Figure, await_backup, database, environment, run

# Ten times as many is the size that the target is for. One import takes at most 20,000.
ROWS = 1_000
MAX_SECONDS = 1.5


def sheet(path: Path, rows: int) -> str:
    lines = [f"{path.stem} {row},清單 {row % 200},2027-01-{row % 28 + 1:02}\n" for row in range(rows)]
    path.write_text("title,list,due\n" + "".join(lines))
    return str(path)


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    env = environment(folder / "home")
    rows = ROWS * scale
    run([guanjia, "import", sheet(folder / "old.csv", rows), "--yes"], env)
    await_backup(env)
    milliseconds, _ = run([guanjia, "import", sheet(folder / "new.csv", rows), "--yes"], env)
    await_backup(env)
    with database(env) as db:
        if db.execute("SELECT count(*) FROM items").fetchone() != (2 * rows,):
            raise RuntimeError("some rows were not imported")
    what = f"Importing {ROWS:,} todos on 200 lists into a home with as many"
    yield Figure(what, milliseconds / 1000, "s", MAX_SECONDS)
