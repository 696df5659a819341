"""The service with 10,000 reminders pending and Telegram connected: idle, and the delay of a reminder."""

import json
import os
import subprocess
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import Figure, chat, database, environment, fake_model, multiply, run

MAX_MIB = 20.0
MAX_CPU_PERCENT = 0.5
MAX_DELAY_MS = 1000.0
PENDING = 10_000
REAL = 100
IDLE_SECONDS = 20
TIMED = 10


def fake_telegram(updates: list[dict[str, Any]], sent: list[tuple[float, str]]) -> str:
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            result: Any = {"username": "bot"}
            if self.path.endswith("sendMessage"):
                sent.append((time.time(), asked["text"]))
            elif self.path.endswith("getUpdates"):
                result = [] if asked["offset"] else updates[:]
                updates.clear()
                time.sleep(0 if result else asked["timeout"])
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\n{json.dumps({'ok': True, 'result': result})}".encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    updates: list[dict[str, Any]] = []
    sent: list[tuple[float, str]] = []
    model_calls: list[object] = []

    def answer(request: dict[str, Any]) -> str:
        model_calls.append(request)
        return ""

    env = environment(folder / "home") | fake_model(answer)
    settings = {"telegram.api_url": fake_telegram(updates, sent), "telegram.token": "1:x", "notify.channel": "telegram"}
    for key, value in settings.items():
        run([guanjia, "config", "set", key, value], env)
    code = json.loads(subprocess.check_output([guanjia, "--json", "channel", "pair", "telegram"], env=env))["code"]
    updates.append({"update_id": 1, "message": {"chat": {"id": 1, "type": "private"}, "from": {"id": 1}, "text": code}})
    chat(guanjia, env, [f"remind me to task{number} in {2 + 3 * number} days" for number in range(REAL)])
    multiply(env, PENDING * scale // REAL, {"items": ["id"]}, REAL)

    with subprocess.Popen([guanjia, "serve"], env=env, stderr=subprocess.DEVNULL) as service:
        time.sleep(3)
        for number in range(TIMED):
            run([guanjia, "reminder", "add", f"timed{number}", "--when", f"in {number + 2} seconds"], env)
        time.sleep(TIMED + 4)
        before = cpu_seconds(service.pid)
        time.sleep(IDLE_SECONDS)
        cpu, mib = 100 * (cpu_seconds(service.pid) - before) / IDLE_SECONDS, resident_mib(service.pid)
        service.terminate()

    with database(env) as db:
        due = db.execute("SELECT title, due_at FROM items JOIN rings ON item = id WHERE title LIKE 'timed%'").fetchall()
        (pending,) = db.execute("SELECT count(*) FROM items WHERE next_at IS NOT NULL").fetchone()
    delays = [1000 * (left - at) for title, at in due for left, text in sent if title in text]
    if (pending, len(delays)) != (PENDING * scale, TIMED):
        raise RuntimeError(f"{pending} reminders are pending, and {len(delays)} arrived")
    yield Figure(f"The idle service with {PENDING:,} reminders pending: memory", mib, "MiB", MAX_MIB)
    yield Figure("Its share of a core", cpu, "%", MAX_CPU_PERCENT)
    yield Figure("Its model calls", len(model_calls), "", 0)
    yield Figure(f"The longest delay of {TIMED} reminders", max(delays), "ms", MAX_DELAY_MS)
