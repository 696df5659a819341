"""A first sync of 10,000 events in each direction with a CalDAV server in memory, and a sync with nothing to do."""

import re
import subprocess
import threading
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from agenda import event, feed
from harness import Environment, Figure, await_backup, environment, run, timed_with_memory

EVENTS = 10_000
CALENDAR = (
    "<d:current-user-principal><d:href>/</d:href></d:current-user-principal><d:displayname>Work</d:displayname>"
    "<c:calendar-home-set><d:href>/</d:href></c:calendar-home-set>"
    "<d:resourcetype><d:collection/><c:calendar/></d:resourcetype>"
)


def found(path: str, properties: str) -> str:
    status = "<d:status>HTTP/1.1 200 OK</d:status>"
    return f"<d:response><d:href>{path}</d:href><d:propstat><d:prop>{properties}</d:prop>{status}</d:propstat></d:response>"


class Account:
    """One calendar whose records never change once they are there. Its sync token is how many it has."""

    def __init__(self, events: list[str]) -> None:
        self.records = {f"/work/{n}.ics": f"BEGIN:VCALENDAR\r\n{one}END:VCALENDAR\r\n" for n, one in enumerate(events)}
        self.requests = 0
        self.seconds = 0.0

    def answer(self, method: str, path: str, body: str) -> tuple[int, str]:
        etag = '<d:getetag>"1"</d:getetag>'
        if method == "PUT":
            self.records[path] = body
            return 201, ""
        if method == "PROPFIND":
            parts = [found("/work/", CALENDAR)]
        elif "calendar-multiget" in body:
            paths = re.findall(r"href>(/work/[^<]+)<", body)
            parts = [found(one, f"{etag}<c:calendar-data>{self.records[one]}</c:calendar-data>") for one in paths]
        else:
            token = re.search(r"sync-token>(\d+)<", body)
            parts = [found(one, etag) for one in list(self.records)[int(token[1]) if token else 0 :]]
            parts.append(f"<d:sync-token>{len(self.records)}</d:sync-token>")
        return (
            207,
            f'<d:multistatus xmlns:d="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav">{"".join(parts)}</d:multistatus>',
        )

    def connect(self, guanjia: str, env: Environment) -> None:
        account = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def respond(self) -> None:
                start = time.perf_counter()
                body = self.rfile.read(int(self.headers["Content-Length"])).decode()
                status, reply = account.answer(self.command, self.path, body)
                content = reply.encode()
                account.requests += 1
                account.seconds += time.perf_counter() - start
                head = f'HTTP/1.1 {status} OK\r\nETag: "1"\r\nContent-Length: {len(content)}\r\n\r\n'
                self.wfile.write(head.encode() + content)

            do_PUT = do_PROPFIND = do_REPORT = respond

            def log_message(self, format: str, *args: Any) -> None:
                pass

        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = [guanjia, "calendar", "add", f"http://127.0.0.1:{server.server_port}/", "--user", "mei"]
        subprocess.run(command, env=env, input=b"password\n", capture_output=True, check=True)

    def first_sync(self, guanjia: str, env: Environment) -> tuple[float, float]:
        """Its seconds, less the server's, and its peak memory."""
        await_backup(env)
        self.seconds = 0.0
        milliseconds, mib = timed_with_memory([guanjia, "sync"], env)
        return milliseconds / 1000 - self.seconds, mib


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    now = {"GUANJIA_NOW": "2026-12-23T10:00:00+08:00"}
    first = datetime(2027, 1, 1, tzinfo=UTC)
    events = [event(n, first + timedelta(hours=3 * n / scale), "") for n in range(EVENTS * scale)]

    env, full = environment(folder / "fetching") | now, Account(events)
    full.connect(guanjia, env)
    seconds, fetching_mib = full.first_sync(guanjia, env)
    yield Figure(f"A first sync that fetches {EVENTS:,} events", seconds, "s", 10 * scale)
    full.requests = 0
    milliseconds, _ = run([guanjia, "sync"], env)
    yield Figure("Requests of the next sync, for one calendar", full.requests, "", 1)
    yield Figure("Its time", milliseconds, "ms")

    env, empty = environment(folder / "sending") | now, Account([])
    for part in range(scale):
        file = feed(folder / "own.ics", events[part * EVENTS : (part + 1) * EVENTS])
        run([guanjia, "import", file, "--yes"], env)
    empty.connect(guanjia, env)
    run([guanjia, "sync", "on", "Work", "--existing"], env)
    seconds, sending_mib = empty.first_sync(guanjia, env)
    if len(empty.records) != len(events):
        raise RuntimeError(f"{len(empty.records)} of {len(events)} events were sent")
    yield Figure("A first sync that sends them", seconds, "s", 10 * scale)
    yield Figure("Peak memory of those two", max(fetching_mib, sending_mib), "MiB", 100 if scale == 1 else None)
