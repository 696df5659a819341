"""A one-shot turn against an instant model, and the terminal interface on a long conversation."""

import itertools
import json
import os
import pty
import select
import statistics
import subprocess
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Environment, Figure, chat, database, environment, fake_model, multiply, run, timed_with_memory

MAX_TURN_MS = 50.0
MAX_TURN_MIB = 30.0
MAX_RESUME_MS = 200.0
# One frame at 60 Hz.
MAX_KEY_MS = 16.0
TURNS = 2500
REAL_TURNS = 250
REPLY = (
    "**帳單**整理好了：\n\n| 月份 | 金額 |\n|---|--:|\n| 一月 | 1,200 |\n| 二月 | 980 |\n\n- 電費最高\n- `chart.svg` "
)
# Each frame ends by placing the cursor, just after showing it.
FRAME_END = b"\x1b[?25h"
numbers = itertools.count()


def answer(request: dict[str, Any]) -> str:
    if "response_format" in request:  # the classifier, or a summary
        return json.dumps({"reason": "chat", "route": "none", "confidence": 0.9, "record": "Bills.", "rules": []})
    return f"{REPLY}reply-{next(numbers)}"


def wait_for(terminal: int, wanted: bytes, start: float) -> float:
    """The milliseconds from `start` until the terminal is sent `wanted`. What follows it is read and dropped."""
    seen = b""
    while wanted not in seen:
        if not select.select([terminal], [], [], 30)[0]:
            raise TimeoutError(wanted)
        seen += os.read(terminal, 1 << 16)
    taken = 1000 * (time.perf_counter() - start)
    while select.select([terminal], [], [], 0.005)[0]:
        os.read(terminal, 1 << 16)
    return taken


def browse(guanjia: str, env: Environment) -> tuple[float, list[float]]:
    """The time to resume until the status line is filled in, and the time of each of 200 pages of scrolling."""
    terminal, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (50, 120))
    start = time.perf_counter()
    command = [guanjia, "--continue"]
    with subprocess.Popen(command, env=env, stdin=theirs, stdout=theirs, start_new_session=True) as interface:
        try:
            resumed, pages = wait_for(terminal, b"US$", start), []
            page_up, page_down, to_start = b"\x1b[5~", b"\x1b[6~", b"\x1b[1;5H"
            for key in [page_up] * 100 + [to_start] + [page_down] * 99:
                start = time.perf_counter()
                os.write(terminal, key)
                pages.append(wait_for(terminal, FRAME_END, start))
        finally:
            interface.terminate()
    return resumed, pages


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    env = environment(folder / "home") | fake_model(answer)
    chat(guanjia, env, [f"跟我聊聊第 {number} 張帳單" for number in range(REAL_TURNS)])
    copies, stride = TURNS * scale // REAL_TURNS, 2 * REAL_TURNS
    multiply(env, copies, {"turns": ["id"], "messages": ["position", "turn"]}, stride)
    with database(env) as db:
        db.execute("UPDATE summaries SET position = position + ?", ((copies - 1) * stride,))
    visits = [browse(guanjia, env) for _ in range(5)]
    resumed = statistics.median(resumed for resumed, _ in visits)
    slow_page = statistics.quantiles([page for _, pages in visits for page in pages], n=100)[-1]
    yield Figure(f"Resuming {2 * TURNS:,} messages in the terminal", resumed, "ms", MAX_RESUME_MS * scale)
    yield Figure("Scrolling a page of them, 99th percentile", slow_page, "ms", MAX_KEY_MS)

    command = [guanjia, "跟我聊聊帳單"]
    turn = statistics.median(run(command, env)[0] for _ in range(100))
    yield Figure("One turn through the classifier and the agent", turn, "ms", MAX_TURN_MS)
    yield Figure("Its peak memory", timed_with_memory(command, env)[1], "MiB", MAX_TURN_MIB)
