"""Running and timing a command, and a model that answers at once."""

import json
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

Environment = dict[str, str]


def program(name: str) -> str:
    return shutil.which(name) or sys.exit(f"{name} was not found: build it, or install taskwarrior and time")


def environment(home: Path) -> Environment:
    home.mkdir()
    return {"HOME": str(home), "GUANJIA_HOME": str(home / "guanjia"), "TZ": "Asia/Taipei"}


def run(command: list[str], env: Environment) -> tuple[float, str]:
    """The milliseconds that a command took, and its standard error."""
    start = time.perf_counter()
    done = subprocess.run(command, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True)
    return 1000 * (time.perf_counter() - start), done.stderr


def timed_with_memory(command: list[str], env: Environment) -> tuple[float, float]:
    """Its milliseconds, and its peak resident size in MiB."""
    milliseconds, errors = run([program("time"), "-f", "%M", *command], env)
    return milliseconds, int(errors.split()[-1]) / 1024


def fake_model(answer: Callable[[dict[str, Any]], str]) -> Environment:
    """Serve `answer(request)` as chat completions, and return the variables that point at it."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            text = answer(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            chunk = {"choices": [{"delta": {"content": text}, "finish_reason": "stop"}]}
            self.wfile.write(f"HTTP/1.0 200 OK\r\n\r\ndata: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return {"GUANJIA_MODEL": "openai:fake", "GUANJIA_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1"}
