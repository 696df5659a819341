"""Searching a long history."""

import json
import random
import sqlite3
import statistics
from collections.abc import Iterator
from pathlib import Path

from harness import Figure, environment, run

MESSAGES = 100_000
# The most that a query may add to a command, at each scale.
MAX_MS = {1: 20.0, 10: 100.0}
# The same, within the noise of the machine.
MAX_START_RATIO = 1.1
RUNS = 9
START_RUNS = 100
QUERIES = ["電費", "費", "花蓮的餐廳", "我上次說的那家花蓮餐廳叫什麼", "running meetings", "恐龍化石"]
WORDS = ["電費", "花蓮", "餐廳", "今天", "開會", "報告", "running ", "meeting ", "的", "我", "要", "了"]


def fill(database: Path, messages: int) -> None:
    """Conversations of five turns, in a few common words and 3,000 rare characters."""
    chance = random.Random(messages)

    def words() -> str:
        return "".join(chance.choice([chance.choice(WORDS), chr(0x4E00 + chance.randrange(3000))]) for _ in range(12))

    with sqlite3.connect(database) as db:
        for turn in range(100, 100 + messages // 2):
            seat, reply = '{"party":"owner","venue":"terminal"}', {"role": "assistant", "content": [{"text": words()}]}
            db.execute("INSERT OR IGNORE INTO conversations VALUES (?, 0, ?, '{}')", (turn // 5, seat))
            db.execute(
                "INSERT INTO turns VALUES (?, ?, ?, ?, 'agent', NULL, '{}', NULL)", (turn, turn // 5, turn, words())
            )
            db.execute("INSERT INTO messages VALUES (?, ?, ?, ?)", (turn // 5, turn, turn, json.dumps(reply)))


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    env = environment(folder / "home")

    def median(query: str) -> float:
        return statistics.median(run([guanjia, "search", "--", query], env)[0] for _ in range(RUNS))

    start_up = median("恐龍")
    fill(Path(env["GUANJIA_HOME"]) / "guanjia.db", MESSAGES * scale)
    first = run([guanjia, "search", "--", "電費"], env)[0]
    yield Figure(f"The first search of {MESSAGES:,} messages, which indexes them", first / 1000, "s")
    yield Figure("The slowest of six queries, less start-up", max(map(median, QUERIES)) - start_up, "ms", MAX_MS[scale])

    homes = [env, environment(folder / "empty")]
    rounds = [[run([guanjia, "1280打八五折"], home)[0] for home in homes] for _ in range(START_RUNS)]
    full, empty = map(statistics.median, zip(*rounds))
    yield Figure("A sentence beside those messages, against an empty home", full / empty, "×", MAX_START_RATIO)
