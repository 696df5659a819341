"""The service with 10,000 reminders pending and Telegram connected: idle, and the delay of a reminder."""

import json
import os
import sqlite3
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from harness import environment, fake_model, run

MAX_MIB = 20.0
MAX_CPU_PERCENT = 0.5
MAX_DELAY_MS = 1000.0
PENDING = 10_000
IDLE_SECONDS = 30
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


def measure(guanjia: str, folder: Path) -> bool:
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
    lines = "".join(f"remind me to task{n} in {2 + n % 300} days\n" for n in range(PENDING))
    subprocess.run([guanjia, "chat"], env=env, input=lines, text=True, stdout=subprocess.DEVNULL, check=True)
    store = sqlite3.connect(Path(env["GUANJIA_HOME"]) / "guanjia.db")

    with subprocess.Popen([guanjia, "serve"], env=env, stderr=subprocess.DEVNULL) as service:
        time.sleep(3)
        for number in range(TIMED):
            run([guanjia, "reminder", "add", f"timed{number}", "--when", f"in {number + 2} seconds"], env)
        time.sleep(TIMED + 4)
        before = cpu_seconds(service.pid)
        time.sleep(IDLE_SECONDS)
        cpu, mib = 100 * (cpu_seconds(service.pid) - before) / IDLE_SECONDS, resident_mib(service.pid)
        service.terminate()

    due = store.execute("SELECT title, at FROM reminders WHERE title LIKE 'timed%'").fetchall()
    delays = [1000 * (left - at) for title, at in due for left, text in sent if title in text]
    (pending,) = store.execute("SELECT count(*) FROM reminders WHERE next_at IS NOT NULL").fetchone()
    print(f"With {pending:,} pending: idle at {mib:.1f} MiB and {cpu:.2f}% of a core, {len(model_calls)} model calls.")
    print(f"The slowest of {len(delays)} reminders reached the platform {max(delays):.0f} ms after its time.")
    is_idle = mib < MAX_MIB and cpu < MAX_CPU_PERCENT and not model_calls
    return is_idle and pending == PENDING and len(delays) == TIMED and max(delays) < MAX_DELAY_MS
