"""The owner's other devices: clients that share no code with guanjia, each connected to one account.

A record is known by the first word of its title, which no edit changes.
"""

import uuid
from datetime import UTC, date, timedelta
from urllib.parse import urlsplit

import caldav
import google_fake
import icalendar
import recurring_ical_events
from google_fake import HOME, TASKS, moment
from harness import TAIPEI, Clock, Machine, Proxy, real_server, request

HOUR = timedelta(hours=1)
WEEKLY = "FREQ=WEEKLY;COUNT=6"


def key_of(title):
    return str(title).split()[0]


CLIENT = "\n".join(google_fake.CLIENT.values())


class CalDavPhone:
    """A calendar called Home and a list called Errands on a real server, edited with the `caldav` library."""

    def __init__(self, test, server):
        self.clock = Clock()
        self.machine = Machine(test, self.clock)
        self.server = real_server(test, server)
        self.proxy = Proxy(test, self.server)
        client = caldav.DAVClient(url=self.server, username="mei", password="sesame", require_tls=False)
        test.addCleanup(client.close)
        make = client.principal().make_calendar
        self.home = make(name="Home", cal_id="home", supported_calendar_component_set=["VEVENT"])
        self.errands = make(name="Errands", cal_id="errands", supported_calendar_component_set=["VTODO"])

    def connect(self):
        return self.machine.ok("calendar", "add", self.proxy.url, "--user", "mei", typed="sesame\n")

    def records(self):
        return self.home.events() + self.errands.todos(include_completed=True)

    def find(self, key):
        records = self.home.events() if key.startswith("E") else self.errands.todos(include_completed=True)
        return next((one for one in records if key_of(one.icalendar_component["summary"]) == key), None)

    def has(self, key):
        return self.find(key) is not None

    def raw(self, key):
        return self.find(key).data

    def add(self, part, collection):
        part.add("uid", f"{uuid.uuid4()}@phone")
        part.add("dtstamp", self.clock.tick())
        part.add("x-phone-colour", "teal")
        calendar = icalendar.Calendar(prodid="phone", version="2.0")
        calendar.add_component(part)
        calendar.add_missing_timezones(date(2020, 1, 1), date(2030, 1, 1))
        collection(calendar.to_ical().decode())

    def add_event(self, title, start, repeats=False, guest=None):
        event = icalendar.Event(summary=title)
        event.add("dtstart", start)
        event.add("dtend", start + HOUR)
        if repeats:
            event.add("rrule", icalendar.vRecur.from_ical(WEEKLY))
        if guest:
            event.add("organizer", "mailto:mei@example.com")
            event.add("attendee", f"mailto:{guest}")
        self.add(event, self.home.save_event)

    def add_todo(self, title):
        self.add(icalendar.Todo(summary=title), self.errands.save_todo)

    def change(self, key, change):
        record = self.find(key)
        calendar = icalendar.Calendar.from_ical(record.data)
        parts = calendar.events + calendar.todos
        main = next(part for part in parts if "recurrence-id" not in part)
        change(calendar, main)
        replace(main, "last-modified", self.clock.tick().astimezone(UTC))
        headers = {"authorization": "Basic bWVpOnNlc2FtZQ==", "content-type": "text/calendar"}
        status = request(self.server, "PUT", urlsplit(str(record.url)).path, headers, calendar.to_ical())[0]
        assert status < 300, status

    def edit(self, key, field, value):
        values = {
            "title": {"summary": value},
            "place": {"location": value},
            "due": {"due": value},
            "done": {"status": "COMPLETED" if value else "NEEDS-ACTION"},
        }.get(field) or {"dtstart": value, "dtend": value + HOUR}

        def change(calendar, _):
            for part in calendar.events + calendar.todos:
                for name, new in values.items():
                    replace(part, name, new)

        self.change(key, change)

    def edit_one(self, key, original, start):
        """Moves the occurrence that was first at `original` to `start`, or skips it."""

        def change(calendar, main):
            for part in calendar.events:
                if "recurrence-id" in part and part["recurrence-id"].dt == original:
                    calendar.subcomponents.remove(part)
            if start is None:
                return main.add("exdate", original)
            one = icalendar.Event({name: main[name] for name in main if name not in ("RRULE", "EXDATE")})
            for name, value in (("recurrence-id", original), ("dtstart", start), ("dtend", start + HOUR)):
                replace(one, name, value)
            calendar.add_component(one)

        self.change(key, change)

    def delete(self, key):
        self.find(key).delete()

    def events(self):
        all = []
        for record in self.home.events():
            for one in recurring_ical_events.of(icalendar.Calendar.from_ical(record.data)).between(2027, 2028):
                start = one["dtstart"].dt
                start = start.astimezone(TAIPEI) if hasattr(start, "hour") else start
                all.append((str(one["summary"]), start.isoformat(), str(one.get("location", ""))))
        return sorted(all)

    def todos(self):
        todos = [record.icalendar_component for record in self.errands.todos(include_completed=True)]
        due = [str(todo["due"].dt)[:10] if "due" in todo else None for todo in todos]
        return [(str(todo["summary"]), day, todo.get("status") == "COMPLETED") for todo, day in zip(todos, due)]


def replace(part, name, value):
    part.pop(name, None)
    part.add(name, value)


class GooglePhone:
    """Google's own apps, which work on the fake's data directly."""

    def __init__(self, test, _=None):
        self.clock = Clock()
        self.machine = Machine(test, self.clock)
        self.google = google_fake.Google(test, self.clock)
        self.proxy = Proxy(test, self.google.url)
        self.machine.ok("config", "set", "sync.google_url", self.proxy.url)

    def connect(self, typed=CLIENT):
        """Signs in as on a machine with no browser, by pasting the address that the sign-in ends at."""
        process = self.machine.start("calendar", "add", "google")
        process.stdin.write(typed + "\n")
        process.stdin.flush()
        printed = ""
        for line in process.stdout:
            printed += line
            if line.startswith(self.proxy.url):
                _, headers, _ = request(self.proxy.url, "GET", line.strip().removeprefix(self.proxy.url))
                process.stdin.write(headers["location"] + "\n")
                process.stdin.flush()
        printed += process.communicate()[1]
        assert process.returncode == 0, printed
        return printed

    def find(self, key):
        events = [e for e in self.google.events[HOME].values() if "recurringEventId" not in e]
        live = [
            e for e in [*events, *self.google.tasks.values()] if e["status"] != "cancelled" and not e.get("deleted")
        ]
        return next((one for one in live if key_of(one.get("summary") or one["title"]) == key), None)

    def has(self, key):
        return self.find(key) is not None

    def raw(self, key):
        return str(self.find(key))

    def times(self, start):
        return {
            n: {"dateTime": at.isoformat(), "timeZone": "Asia/Taipei"}
            for n, at in (("start", start), ("end", start + HOUR))
        }

    def add_event(self, title, start, repeats=False, guest=None):
        self.clock.tick()
        event = {"summary": title, "colorId": "teal"} | self.times(start)
        event |= {"recurrence": [f"RRULE:{WEEKLY}"]} if repeats else {}
        event |= {"attendees": [{"email": HOME, "self": True}, {"email": guest}]} if guest else {}
        self.google.events_insert(HOME, {}, event)

    def add_todo(self, title):
        self.clock.tick()
        self.google.tasks_insert(TASKS, {}, {"title": title, "position": "teal"})

    def edit(self, key, field, value):
        self.clock.tick()
        id = self.find(key)["id"]
        if key.startswith("T"):
            ticked = {"status": "completed" if value else "needsAction", "hidden": bool(value)}
            body = {"title": {"title": value}, "due": {"due": f"{value}T00:00:00Z"}, "done": ticked}[field]
            return self.google.tasks_patch(TASKS, id, {}, body)
        body = {"title": {"summary": value}, "place": {"location": value}}.get(field) or self.times(value)
        for event in list(self.google.events[HOME].values()):
            if id in (event["id"], event.get("recurringEventId")) and event["status"] != "cancelled":
                self.google.events_patch(HOME, event["id"], {}, body)

    def edit_one(self, key, original, start):
        self.clock.tick()
        for one in self.google.instances(HOME, self.find(key)):
            if moment(one["originalStartTime"]) == original:
                self.google.events_patch(HOME, one["id"], {}, self.times(start) if start else {"status": "cancelled"})

    def delete(self, key):
        self.clock.tick()
        if key.startswith("T"):
            self.google.tasks_delete(TASKS, self.find(key)["id"], {}, None)
        else:
            self.google.events_delete(HOME, self.find(key)["id"], {}, None)

    def events(self):
        shown = self.google.occurrences()
        return sorted((event["summary"], start.isoformat(), event.get("location", "")) for event, start in shown)

    def todos(self):
        tasks = [task for task in self.google.tasks.values() if not task.get("deleted")]
        return [(task["title"], task.get("due", "")[:10] or None, task["status"] == "completed") for task in tasks]


def phone_for(test, account):
    return GooglePhone(test) if account == "google" else CalDavPhone(test, account)
