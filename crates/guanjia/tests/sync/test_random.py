"""Random edits on both sides, with outages and kills, must converge, and lose and double nothing.

SYNC_EDITS and SYNC_SEED ask for another run.
"""

import os
import random
import unittest
from collections import defaultdict
from datetime import date, datetime, timedelta

from harness import TAIPEI
from phones import key_of, phone_for

EDITS = int(os.environ.get("SYNC_EDITS", "500"))
MOST_RECORDS = 14


class Run:
    def __init__(self, test, account):
        self.test = test
        self.random = random.Random(int(os.environ.get("SYNC_SEED", "1")))
        self.phone = phone_for(test, account)
        self.machine = self.phone.machine
        self.count = 0
        # The values of each record when both sides were last seen to agree.
        self.agreed = {}
        # Since then: each side's last value for each record and field. The field "exists" is for adding and deleting.
        self.edits = defaultdict(dict)
        # The first start of each weekly event.
        self.series = {}
        self.ids = {}

    def time(self):
        return datetime(2027, 1, self.random.randint(11, 31), self.random.randint(8, 20), tzinfo=TAIPEI)

    def step(self):
        side = self.random.choice(["here", "there"])
        self.count += 1
        known = sorted({*self.agreed, *(key for key, _ in self.edits)})
        key = self.random.choice(known) if len(known) > self.random.randrange(MOST_RECORDS) else None
        if key is None:
            return self.add(side)
        if side == "there" and not self.phone.has(key) or side == "here" and key not in self.ids:
            return False
        # Google Tasks keeps no id of ours, so a task whose reply was lost is found again only by its title.
        if side == "there" and key.startswith("T") and key not in self.agreed and "here" in self.edits[key, "exists"]:
            return False
        fields = (
            ["title", "due", "done"]
            if key.startswith("T")
            else ["title", "place", "one" if key in self.series else "start"]
        )
        field = self.random.choice([*fields, *fields, "exists"])
        value = {
            "title": f"{key} 改{self.count}, ok; 好",
            "place": f"room {self.count}",
            "start": self.time(),
            "due": date(2027, 2, self.random.randint(1, 28)),
            "done": not self.edits[key, "done"].get(side, self.agreed.get(key, {}).get("done")),
        }.get(field)
        if field == "one":
            original = self.series[key] + timedelta(weeks=self.random.randrange(6))
            value = self.random.choice([None, original.replace(hour=21, minute=self.count % 60)])
            field = original.date()
            return self.edit_one(side, key, original, value) and self.note(side, key, field, value)
        if side == "there":
            self.phone.delete(key) if field == "exists" else self.phone.edit(key, field, value)
        elif not self.edit_here(key, field, value):
            return False
        self.note(side, key, field, value)
        if side == "here" and self.random.random() < 0.15:
            self.undo(key, field)
        return True

    def note(self, side, key, field, value):
        self.before = self.edits[key, field].get(side, self.agreed.get(key, {}).get(field))
        self.edits[key, field][side] = value
        return True

    def add(self, side):
        kind = self.random.choice(["event", "weekly", "todo"])
        key = f"{'T' if kind == 'todo' else 'E'}{self.count}"
        start = self.time()
        if side == "there":
            self.phone.add_todo(key) if kind == "todo" else self.phone.add_event(key, start, kind == "weekly")
        elif kind == "todo":
            self.ids[key] = self.machine.json("todo", "add", key, "--list", "Errands")["id"]
        else:
            when = (
                f"every {start:%A at %H:%M} for 6 weeks from {start:%Y-%m-%d}"
                if kind == "weekly"
                else start.isoformat()
            )
            added = self.machine.json("event", "add", key, "--when", when)
            self.ids[key], start = added["id"], datetime.fromisoformat(added["start"]).astimezone(TAIPEI)
        values = {"exists": True, "title": key}
        if kind == "weekly":
            self.series[key] = start
        values |= {"due": None, "done": False} if kind == "todo" else {"place": ""}
        for field, value in (values | ({"start": start} if kind == "event" else {})).items():
            self.note(side, key, field, value)
        return True

    def edit_here(self, key, field, value):
        id = self.ids[key]
        words = {
            "title": ["item", "edit", id, "--title", value],
            "place": ["item", "edit", id, "--place", value],
            "start": ["item", "move", id, field == "start" and value.isoformat()],
            "due": ["todo", "edit", id, "--due", value],
            "done": ["todo", "done" if value else "reopen", id],
            "exists": ["item", "remove", id],
        }[field]
        status, printed = self.machine.run(*words)
        return status == 0 and "✓" in printed

    def edit_one(self, side, key, original, start):
        if side == "there":
            is_there = any(
                key_of(title) == key and at[:10] == str(original.date()) for title, at, _ in self.phone.events()
            )
            return is_there and not self.phone.edit_one(key, original, start)
        if key not in self.ids:
            return False
        words = ["move", self.ids[key], start.isoformat()] if start else ["skip", self.ids[key]]
        return self.machine.run("item", *words, "--on", original.date())[0] == 0

    def undo(self, key, field):
        """Takes the last edit back, perhaps after it has been sent. What it brings back can be either side's."""
        earlier = self.before
        if self.random.random() < 0.5:
            self.sync_badly()
        if self.machine.run("undo")[0] == 0:
            self.edits[key, field]["here"] = True if field == "exists" else earlier
            self.edits[key, field]["undone"] = self.edits[key, field].get("there", self.edits[key, field]["here"])

    def sync_badly(self):
        """A sync in which one request is lost, its reply is lost, the server is busy, or the program is killed."""
        left = self.random.randrange(4)
        mishap = self.random.choice(["down", "no reply", "busy", "kill before", "kill after"])
        only_writes = self.random.random() < 0.7

        def meddle(method, body, forward):
            nonlocal left
            left -= not only_writes or method in ("PUT", "POST", "PATCH", "DELETE")
            if left >= 0:
                return forward()
            if mishap == "busy":
                return self.random.choice([429, 503]), {"retry-after": "0"}, b""
            if mishap in ("no reply", "kill after") and left == -1:
                forward()
                left -= 1
            if mishap.startswith("kill"):
                self.machine.process.kill()
            return None

        self.phone.proxy.meddle = meddle
        self.machine.run("sync")
        self.phone.proxy.meddle = None

    def sync_and_check(self):
        status, printed = self.machine.run("sync")
        for calendar in self.machine.json("sync", "status")["calendars"] if status == 3 else []:
            if calendar["held"]:
                status, printed = self.machine.run("sync", "go-ahead", calendar["id"], "--yes")
        self.test.assertIn(status, (0, 3), printed)
        events = self.machine.events()
        todos = self.machine.json("todo", "list", "--all")
        here = sorted((event["title"], event["start"], event["place"] or "") for event in events)
        self.test.assertEqual(here, self.phone.events())
        # A finished todo is neither brought in nor sent, and stays here when it is cleared away there.
        ours = [(todo["title"], todo["due"], todo["done"]) for todo in todos]
        theirs = self.phone.todos()
        shared = {key_of(todo[0]) for todo in ours} & {key_of(todo[0]) for todo in theirs}
        counted = [sorted(todo for todo in side if not todo[2] or key_of(todo[0]) in shared) for side in (ours, theirs)]
        self.test.assertEqual(*counted)
        self.ids = {}
        found = defaultdict(dict)
        for record in events + todos:
            key = key_of(record["title"])
            self.test.assertEqual(self.ids.setdefault(key, record["id"]), record["id"], f"{key} is doubled")
            found[key] |= {"exists": True, "title": record["title"]}
            if key.startswith("T"):
                found[key] |= {"due": record["due"] and date.fromisoformat(record["due"]), "done": record["done"]}
            else:
                start = datetime.fromisoformat(record["start"])
                found[key] |= {"place": record["place"] or "", (start.date() if key in self.series else "start"): start}
        self.check_nothing_is_lost(found)
        self.agreed = {key: values for key, values in found.items() if not key.startswith("T") or key in shared}
        self.edits.clear()

    def check_nothing_is_lost(self, found):
        for key in {*self.agreed, *(key for key, _ in self.edits)}:
            edits = {field: values for (own, field), values in self.edits.items() if own == key and values}
            was_deleted = any(not value for value in edits.get("exists", {}).values()) or "undone" in edits.get(
                "exists", {}
            )
            was_finished = any(edits.get("done", {}).values())
            if key not in found:
                is_all_skipped = key in self.series and self.phone.has(key)
                self.test.assertTrue(was_deleted or was_finished or is_all_skipped, f"{key} is lost: {edits}")
                continue
            if was_deleted and len(edits) == 1 and not any(edits["exists"].values()) and not found[key].get("done"):
                self.test.fail(f"{key} came back: {edits}")
            for field in {*edits, *self.agreed.get(key, {})} - {"exists"}:
                allowed = list(edits.get(field, {}).values())
                if not allowed or was_deleted:
                    allowed.append(self.agreed.get(key, {}).get(field))
                # The value that an edit replaced can come back if that edit's side deleted the record.
                if not was_deleted and not (was_finished and key not in self.agreed):
                    self.test.assertIn(found[key].get(field), allowed, f"{key}'s {field}: {edits}")


class Converges(unittest.TestCase):
    maxDiff = None

    def converges(self, account):
        run = Run(self, account)
        run.phone.connect()
        run.machine.ok("sync")
        run.machine.ok("config", "set", "calendar.default", "Home")
        made = 0
        while made < EDITS:
            made += bool(run.step())
            if (roll := run.random.random()) < 0.14:
                run.sync_badly()
            elif roll < 0.2:
                run.sync_and_check()
        run.sync_and_check()
        run.machine.ok("sync")
        log = run.machine.ok("log")
        run.phone.proxy.seen.clear()
        run.machine.ok("sync")
        asked = [seen for seen in run.phone.proxy.seen if seen[1] != "/token"]
        self.assertEqual(run.phone.proxy.writes(), [])
        self.assertEqual(len(asked), len(run.machine.json("calendar", "list")))
        self.assertEqual(run.machine.ok("log"), log)

    def test_radicale(self):
        self.converges("radicale")

    def test_xandikos(self):
        self.converges("xandikos")

    def test_google(self):
        self.converges("google")
