"""Figures, running and timing a command, filling a home, and a model that answers at once."""

import json
import shutil
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

Environment = dict[str, str]


@dataclass
class Figure:
    what: str
    value: float
    unit: str
    limit: float | None = None

    def is_missed(self) -> bool:
        return self.limit is not None and self.value > self.limit

    def target(self) -> str:
        return f"{self.limit:g} {self.unit}".strip()

    def __str__(self) -> str:
        shown = f"{self.value:,.0f}" if self.value >= 1000 else f"{self.value:.3g}"
        return f"{shown} {self.unit}".strip() + (" **missed**" if self.is_missed() else "")


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} was not found: build it, or install taskwarrior and time")


def keep_service_off(env: Environment) -> None:
    """A service that started by itself would outlive the benchmark, and take the place of the one that it measures."""
    home = Path(env["GUANJIA_HOME"])
    home.mkdir(mode=0o700)
    (home / "config.toml").write_text("[service]\nautostart = false\n")


def environment(home: Path) -> Environment:
    home.mkdir()
    env = {"HOME": str(home), "GUANJIA_HOME": str(home / "guanjia"), "TZ": "Asia/Taipei"}
    keep_service_off(env)
    return env


def run(command: list[str], env: Environment) -> tuple[float, str]:
    """The milliseconds that a command took, and its standard error."""
    start = time.perf_counter()
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    return 1000 * (time.perf_counter() - start), done.stderr


def timed_with_memory(command: list[str], env: Environment) -> tuple[float, float]:
    """Its milliseconds, and its peak resident size in MiB."""
    milliseconds, errors = run([program("time"), "-f", "%M", *command], env)
    return milliseconds, int(errors.split()[-1]) / 1024


def chat(guanjia: str, env: Environment, lines: list[str]) -> None:
    said = "".join(f"{line}\n" for line in lines)
    errors = subprocess.run([guanjia, "chat"], env=env, input=said, text=True, capture_output=True, check=True).stderr
    if errors:
        sys.exit(errors)


def database(env: Environment) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(Path(env["GUANJIA_HOME"]) / "guanjia.db", isolation_level=None))


def multiply(env: Environment, times: int, keys: dict[str, list[str]], stride: int) -> None:
    """Make `times` as many rows in each table. Its `keys` are `stride` higher in each copy."""
    with database(env) as db:
        db.execute("BEGIN")
        for table, shifted in keys.items():
            columns = [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?)", (table,))]
            cells = ", ".join(f"{name} + n * {stride}" if name in shifted else name for name in columns)
            if table == "items":
                cells = cells.replace("body", f"json_set(body, '$.id', id + n * {stride})")
            copies = f"WITH RECURSIVE copies (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies LIMIT {times - 1})"
            db.execute(f"{copies} INSERT INTO {table} SELECT {cells} FROM copies CROSS JOIN {table}")
        db.execute("UPDATE sequences SET last = last + ?", (times * stride,))
        db.execute("COMMIT")


def await_backup(env: Environment) -> None:
    while (Path(env["GUANJIA_HOME"]) / "backups/begun").exists():
        time.sleep(0.1)


def fake_model(answer: Callable[[dict[str, Any]], str | dict[str, Any]]) -> Environment:
    """Serve `answer(request)`, a text or a whole delta, as chat completions, and return the variables that point at it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            reply = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            delta = {"content": reply} if isinstance(reply, str) else reply
            chunk = {"choices": [{"delta": delta, "finish_reason": "stop"}]}
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\ndata: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return {"GUANJIA_MODEL": "openai:fake", "GUANJIA_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"}
