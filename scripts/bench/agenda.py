"""Ten-year feeds of 50,000 events once they are cached, and a rule that repeats every second."""

import random
import statistics
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

from harness import Figure, await_backup, environment, run

MAX_MS = 30.0
MAX_REFUSAL_MS = 1000.0
EVENTS = 50_000
RUNS = 30


def event(number: int, start: datetime, rule: str) -> str:
    times = [
        f"{name};TZID=Asia/Taipei:{at:%Y%m%dT%H%M%S}"
        for name, at in [("DTSTART", start), ("DTEND", start + timedelta(hours=1))]
    ]
    lines = ["BEGIN:VEVENT", f"UID:{number}@example.com", f"SUMMARY:會議 {number}", *times, rule, "END:VEVENT"]
    return "".join(f"{line}\r\n" for line in lines if line)


def feed(file: Path, events: list[str]) -> str:
    file.write_text(f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{''.join(events)}END:VCALENDAR\r\n")
    return str(file)


def measure(guanjia: str, folder: Path, scale: int) -> Iterator[Figure]:
    env = environment(folder / "home") | {"GUANJIA_NOW": "2026-12-23T10:00:00+08:00"}
    chance, first = random.Random(EVENTS), datetime(2018, 1, 1, tzinfo=UTC)
    # One in fifty repeats: for a term, or for good.
    rules = ["RRULE:FREQ=WEEKLY;COUNT=18", "RRULE:FREQ=WEEKLY", "RRULE:FREQ=MONTHLY", "RRULE:FREQ=YEARLY"] + [""] * 196
    seconds = 0.0
    for number in range(scale):
        starts = [first + timedelta(days=chance.randrange(3652), hours=chance.randrange(8, 20)) for _ in range(EVENTS)]
        large = feed(
            folder / f"{number}.ics", [event(n, start, chance.choice(rules)) for n, start in enumerate(starts)]
        )
        seconds += run([guanjia, "calendar", "add", large], env)[0] / 1000
    await_backup(env)
    yield Figure(f"Subscribing to {EVENTS:,} events", seconds, "s")
    agenda = statistics.median(run([guanjia, "agenda"], env)[0] for _ in range(RUNS))
    yield Figure("`agenda` from them", agenda, "ms", MAX_MS * scale)
    endless = feed(folder / "endless.ics", [event(0, first, "RRULE:FREQ=SECONDLY"), event(1, first, "")])
    refused = run([guanjia, "calendar", "add", endless], env)[0]
    yield Figure("Refusing a rule that repeats every second", refused, "ms", MAX_REFUSAL_MS)
