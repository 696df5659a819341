"""Searching a long history, and what its size does to an everyday sentence."""

import json
import random
import sqlite3
import statistics
from pathlib import Path

from harness import environment, run

# Messages, and the most milliseconds that a query may add to a command.
SIZES = {100_000: 20.0, 1_000_000: 100.0}
RUNS = 9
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


def measure(guanjia: str, folder: Path) -> bool:
    print(
        "| Messages | First search | Slowest query, whole command | Of that, start-up | `1+1` |\n|---|---|---|---|---|"
    )
    met = True
    for messages, limit in SIZES.items():
        env = environment(folder / str(messages))

        def median(*words: str, env: dict[str, str] = env) -> float:
            return statistics.median(run([guanjia, *words], env)[0] for _ in range(RUNS))

        start_up = median("search", "--", "恐龍")
        fill(Path(env["GUANJIA_HOME"]) / "guanjia.db", messages)
        first = run([guanjia, "search", "--", "電費"], env)[0]
        slowest = max(median("search", "--", query) for query in QUERIES)
        print(
            f"| {messages:,} | {first / 1000:.1f} s | {slowest:.0f} ms | {start_up:.0f} ms | {median('1+1'):.0f} ms |"
        )
        met &= slowest - start_up < limit
    return met
