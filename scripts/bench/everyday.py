"""Sentences that need no model, against Taskwarrior's `task add` on an empty list, in interleaved runs."""

import os
import shutil
import statistics
from collections.abc import Iterator
from pathlib import Path

from harness import (
    Environment,
    Figure,
    await_backup,
    chat,
    environment,
    keep_service_off,
    multiply,
    program,
    run,
    timed_with_memory,
)

MAX_RATIO = 1.2
OPEN_RECORDS = 10_000
MAX_MIB = 20.0
DAYS = 3653
RUNS = 100
SENTENCES = [
    "記一下買貓砂",
    "add cat litter to my shopping list",
    "明天早上八點提醒我倒垃圾",
    # This one is no plain command, so every reading of it is weighed.
    "明天晚上七點跟小美吃飯",
    "1280打八五折",
]
# The twenty sentences of each day.
A_DAY = [
    *(said for number in range(5) for said in (f"記一下回覆第{number}封信", "它做完了")),
    *(f"下午{hour}點提醒我喝水" for hour in (2, 3, 4)),
    *(f"今天下午{hour}點開會加到行事曆" for hour in (1, 5)),
    *["我有什麼待辦", "今天有什麼行程", "現在幾點", "1280打八五折", "我有什麼提醒"],
]
KEYS = {
    "conversations": ["id"],
    "actions": ["id"],
    "entries": ["action"],
    "turns": ["id", "conversation", "action"],
    "messages": ["conversation", "turn"],
    "items": ["id"],
    "rings": ["item"],
}


def old_home(guanjia: str, home: Path, scale: int) -> Environment:
    """One real day copied for ten years, and what is open now."""
    env = environment(home)
    for sentence in A_DAY:
        run([guanjia, sentence], env | {"GUANJIA_NOW": "2020-01-06T10:00:00+08:00"})
    run([guanjia, "1+1"], env | {"GUANJIA_NOW": "2020-01-06T23:00:00+08:00"})  # delivers that day's reminders
    multiply(env, DAYS * scale, KEYS, stride=100)
    kinds = ["記一下整理第{}份資料", "{}天後提醒我繳費", "{}天後下午三點開會加到行事曆", "記住我喜歡第{}種茶"]
    chat(guanjia, env, [kind.format(2 + number) for kind in kinds for number in range(50 * scale)])
    await_backup(env)
    return env


def crowded_home(guanjia: str, home: Path, scale: int) -> Environment:
    """Many open todos for a name to be matched against, and one appointment."""
    env = environment(home)
    chat(
        guanjia,
        env,
        [f"新增待辦 {verb}第{number}份資料" for verb in ("整理", "看", "寄") for number in range(34)][:100],
    )
    multiply(env, OPEN_RECORDS // 100 * scale, {"items": ["id"]}, stride=100)
    run([guanjia, "新增行程 後天下午三點看牙醫"], env)
    await_backup(env)
    return env


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    homes = {"new": environment(folder / "new"), "old": old_home(guanjia, folder / "old", scale)}
    peer, peers = [program("task"), "add", "買貓砂"], environment(folder / "task") | {"TASKRC": str(folder / "taskrc")}
    (folder / "taskrc").write_text(f"data.location={folder / 'tasks'}\n")
    times: dict[tuple[str, str], list[float]] = {(sentence, age): [] for age in homes for sentence in SENTENCES}
    crowded = crowded_home(guanjia, folder / "crowded", scale)
    by_name = [guanjia, "下次看牙醫是什麼時候"]
    peer_times = []
    asking = []
    os.sync()
    for number in range(RUNS):
        if number % 20 == 0:
            for files in (folder / "tasks", homes["new"]["GUANJIA_HOME"]):
                shutil.rmtree(files, ignore_errors=True)
            run(peer, peers)
            keep_service_off(homes["new"])
            run([guanjia, SENTENCES[0]], homes["new"])
        peer_times.append(run(peer, peers)[0])
        for (sentence, age), taken in times.items():
            taken.append(run([guanjia, sentence], homes[age])[0])
        asking.append(run(by_name, crowded)[0])

    unit = statistics.median(peer_times)

    def ratio(taken: list[float]) -> float:
        return statistics.median(taken) / unit

    yield Figure("`task add`", unit, "ms")
    for (sentence, age), taken in times.items():
        where = "a new home" if age == "new" else "ten years of data"
        yield Figure(f"`{sentence}`, {where}", ratio(taken), "×", MAX_RATIO)
    peak = max(timed_with_memory([guanjia, sentence], homes[age])[1] for sentence, age in times)
    yield Figure("Peak memory of those", peak, "MiB", MAX_MIB)

    yield Figure(f"A question by name among {OPEN_RECORDS:,} open records", ratio(asking), "×", MAX_RATIO * scale)
    yield Figure("Its peak memory", timed_with_memory(by_name, crowded)[1], "MiB", MAX_MIB)
    for count in (1, 3, 5, 10):
        message = f"明天下午三點提醒我打給牙醫{'問洗牙的事' * 3}，" * count
        taken = [run([guanjia, "route", "--local", message], homes["new"])[0] for _ in range(5)]
        yield Figure(f"Explaining {len(message)} characters, {count} × one request", statistics.median(taken), "ms")

    def with_backup() -> float:
        await_backup(homes["old"])
        shutil.rmtree(Path(homes["old"]["GUANJIA_HOME"]) / "backups")
        os.sync()
        return run([guanjia, SENTENCES[0]], homes["old"])[0]

    yield Figure("The first sentence when a backup is due", statistics.median(with_backup() for _ in range(3)), "ms")
    await_backup(homes["old"])
    yield Figure("The database", (Path(homes["old"]["GUANJIA_HOME"]) / "guanjia.db").stat().st_size / 2**20, "MiB")
