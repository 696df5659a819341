"""The web app with ten years of data: the size of its script, the server's answers, and the service's memory."""

import gzip
import json
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener
from zoneinfo import ZoneInfo

from everyday import old_home
from harness import Figure, program
from service import resident_mib

RUNS = 50
WEB = Path(__file__).resolve().parents[2] / "web"


def fetch(url: str, body: object = None, token: str = "") -> bytes:
    data = None if body is None else json.dumps(body).encode()
    with build_opener(ProxyHandler({})).open(Request(url, data, {"Authorization": f"Bearer {token}"})) as response:
        return bytes(response.read())


def median_ms(url: str, body: object, token: str) -> float:
    def once() -> float:
        start = time.perf_counter()
        if "problem" in {name for name, value in json.loads(fetch(url, body, token)).items() if value}:
            raise RuntimeError(f"{body} was refused")
        return 1000 * (time.perf_counter() - start)

    return statistics.median(once() for _ in range(RUNS))


def script_kb(origin: str) -> float:
    """Every script that the page names, and those that they name in turn."""
    sizes: dict[str, int] = {}
    paths = ["/", "/worker.js"]
    while paths:
        path = paths.pop()
        if path not in sizes:
            content = fetch(origin + path)
            sizes[path] = len(gzip.compress(content))
            paths += [f"/{name}" for name in re.findall(r"assets/[\w.-]+\.js", content.decode())]
    return sum(sizes.values()) / 1000


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    env = old_home(guanjia, folder / "home", scale)
    today = datetime.now(ZoneInfo(env["TZ"])).date()
    week = {"tool": "show_day", "arguments": {"when": f"{today} to {today + timedelta(days=6)}"}}

    def link() -> str:
        return str(json.loads(subprocess.check_output([guanjia, "web", "--no-open", "--json"], env=env))["url"])

    with subprocess.Popen([guanjia, "serve"], env=env, stderr=subprocess.DEVNULL) as service:
        try:
            while not (Path(env["GUANJIA_HOME"]) / "serve.json").exists():
                time.sleep(0.1)
            origin, code = link().split("/#pair=")
            token = json.loads(fetch(f"{origin}/pair", {"code": code}))["token"]
            yield Figure("The web app's script, compressed", script_kb(origin), "KB", 250)
            loading = [program("node"), str(WEB / "tests/time-today.js"), link()]
            yield Figure("Today until it is usable", float(subprocess.check_output(loading)), "ms", 300)
            yield Figure("A week's data", median_ms(f"{origin}/api/read", week, token), "ms", 30)
            typed = {"text": "明天早上八點提醒我倒垃圾"}
            yield Figure("The typing preview", median_ms(f"{origin}/api/preview", typed, token), "ms", 10)
            time.sleep(15)
            yield Figure("The idle service after that", resident_mib(service.pid), "MiB", 25)
        finally:
            service.terminate()
