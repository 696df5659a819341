"""What it costs a command that its changes to a large workspace can be undone."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harness import Environment, Figure, environment, fake_model, run

FILES = 10_000
MAX_EXTRA_MS = 100.0
RUNS = 9


def run_a_command(request: dict[str, Any]) -> str | dict[str, Any]:
    if any(message["role"] == "tool" for message in request["messages"]):
        return "done"
    function = {"name": "execute", "arguments": json.dumps({"command": "date +%N > stamp"})}
    return {"tool_calls": [{"index": 0, "id": "call", "type": "function", "function": function}]}


def turn_milliseconds(guanjia: str, env: Environment) -> float:
    start = time.perf_counter()
    subprocess.run([guanjia, "chat"], env=env, input=b"go\nyes\n", capture_output=True, check=True)
    return 1000 * (time.perf_counter() - start)


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    model = fake_model(run_a_command)
    empty = environment(folder / "empty") | model
    full = environment(folder / "full") | model
    for env in (empty, full):
        run([guanjia, "config", "set", "classifier.enabled", "false"], env)
    workspace = Path(full["GUANJIA_HOME"]) / "workspace"
    for number in range(FILES * scale):
        file = workspace / str(number // 100) / f"{number}.txt"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"file {number}\n" * 40)
    # A file that has only just been written is always read again, as its time cannot yet be trusted.
    time.sleep(2)

    first = turn_milliseconds(guanjia, full)
    if not (workspace / "stamp").exists():
        raise RuntimeError("the command did not run")
    yield Figure(f"The first command in a workspace of {FILES:,} files, which copies them", first / 1000, "s")
    extra = [turn_milliseconds(guanjia, full) - turn_milliseconds(guanjia, empty) for _ in range(RUNS)]
    yield Figure("What those files add to a later command", statistics.median(extra), "ms", MAX_EXTRA_MS * scale)
