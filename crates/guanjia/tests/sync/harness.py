"""The real binary in a scratch home, real servers on loopback, and a proxy between them that can misbehave."""

import http.client
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from datetime import datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from zoneinfo import ZoneInfo

BINARY = os.environ.get("TEST_BINARY", str(Path(__file__).resolve().parents[4] / "target/debug/guanjia"))
TAIPEI = ZoneInfo("Asia/Taipei")


class Clock:
    """The time on both sides. It is Monday 2027-01-04, and each look at it takes a minute."""

    def __init__(self):
        self.now = datetime(2027, 1, 4, 8, tzinfo=TAIPEI)

    def tick(self):
        self.now += timedelta(minutes=1)
        return self.now


class Machine:
    def __init__(self, test, clock):
        self.home = Path(test.enterContext(tempfile.TemporaryDirectory()))
        self.clock = clock
        self.process = None

    def start(self, *words):
        variables = {"GUANJIA_HOME": str(self.home), "HOME": str(self.home), "PATH": str(self.home / "bin")}
        variables |= {"TZ": "Asia/Taipei", "GUANJIA_LANG": "en", "GUANJIA_NOW": self.clock.tick().isoformat()}
        variables |= {"HTTPS_PROXY": "http://127.0.0.1:1", "HTTP_PROXY": "http://127.0.0.1:1"}
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        self.process = subprocess.Popen([BINARY, *map(str, words)], env=variables, text=True, **pipes)
        return self.process

    def run(self, *words, typed=""):
        """Its exit status, and all that it printed."""
        process = self.start(*words)
        out, err = process.communicate(typed, timeout=120)
        assert "panicked" not in err, err
        return process.returncode, out + err

    def ok(self, *words, typed=""):
        status, printed = self.run(*words, typed=typed)
        assert status == 0, f"{words}: exit {status}\n{printed}"
        return printed

    def json(self, *words):
        return json.loads(self.ok("--json", *words))

    def events(self):
        return self.json("agenda", "--from", "2027-01-01", "--to", "2027-03-31")

    def titles(self):
        return [event["title"] for event in self.events()]


def serve(test, handler):
    """Serves on a free port until the test ends, and returns the address."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    test.addCleanup(server.server_close)
    test.addCleanup(server.shutdown)
    return f"http://127.0.0.1:{server.server_port}"


def handler_for(answer):
    """A handler that gives `answer(method, path, headers, body)`: a status, headers and a body, or None to hang up."""

    class Handler(BaseHTTPRequestHandler):
        def __getattr__(self, name):
            if name.startswith("do_"):
                return self.respond
            raise AttributeError(name)

        def respond(self):
            body = self.rfile.read(int(self.headers.get("content-length", 0)))
            if reply := answer(self.command, self.path, self.headers, body):
                self.send_response_only(reply[0])
                for name, value in reply[1].items():
                    if name.lower() not in ("content-length", "transfer-encoding", "connection"):
                        self.send_header(name, value)
                self.send_header("content-length", str(len(reply[2])))
                self.end_headers()
                self.wfile.write(reply[2])

    return Handler


def request(url, method, path, headers=(), body=b""):
    connection = http.client.HTTPConnection(url.removeprefix("http://"), timeout=60)
    try:
        connection.request(method, path, body, dict(headers))
        response = connection.getresponse()
        return response.status, dict(response.getheaders()), response.read()
    finally:
        connection.close()


class Proxy:
    """Passes requests on and lists them. `meddle(method, body, forward)`, if set, answers in the server's place."""

    def __init__(self, test, server):
        self.seen = []
        self.meddle = None

        def answer(method, path, headers, body):
            self.seen.append((method, path))

            def forward():
                return request(server, method, path, headers.items(), body)

            return self.meddle(method, body, forward) if self.meddle else forward()

        self.url = serve(test, handler_for(answer))

    def writes(self):
        return [seen for seen in self.seen if seen[0] in ("PUT", "PATCH", "POST", "DELETE") and seen[1] != "/token"]


def real_server(test, name):
    """Starts Radicale or Xandikos, and returns its address. The user is `mei`, and Radicale's password `sesame`."""
    folder = Path(test.enterContext(tempfile.TemporaryDirectory()))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "users").write_text("mei:sesame\n")
    (folder / "config").write_text("[auth]\ndelay = 0\n")
    arguments = {
        "radicale": f"--config {folder}/config --server-hosts 127.0.0.1:{port} --storage-filesystem-folder {folder}/data"
        f" --auth-type htpasswd --auth-htpasswd-filename {folder}/users --auth-htpasswd-encryption plain",
        "xandikos": f"serve -d {folder}/data --state-dir {folder}/state --autocreate --current-user-principal /mei/"
        f" -l 127.0.0.1 -p {port} --no-detect-systemd",
    }[name]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    server = subprocess.Popen([sys.executable, "-m", name, *arguments.split()], env={"HOME": str(folder)}, **quiet)
    test.addCleanup(server.wait)
    test.addCleanup(server.kill)

    def is_listening():
        assert server.poll() is None, f"{name} did not start"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    until(is_listening)
    return f"http://127.0.0.1:{port}"


def until(is_so):
    """Waits. The limit only ends a test that would otherwise hang."""
    deadline = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < deadline, "it never came to pass"
        time.sleep(0.05)
