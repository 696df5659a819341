"""Google Calendar, Tasks and sign-in, as far as their published documents and others' reports describe them.

Each request is checked against Google's discovery documents: its path, parameters, scopes and body. One that fails is
refused and kept in `faults`.
"""

import base64
import copy
import hashlib
import importlib.util
import json
import re
import threading
from datetime import UTC, date, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit
from zoneinfo import ZoneInfo

from dateutil.rrule import rrulestr
from harness import TAIPEI, handler_for, serve

DOCUMENTS = Path(importlib.util.find_spec("googleapiclient").origin).parent / "discovery_cache/documents"
APIS = [json.loads((DOCUMENTS / name).read_text()) for name in ("calendar.v3.json", "tasks.v1.json")]
CLIENT = {"client_id": "1.apps.googleusercontent.com", "client_secret": "hush"}
NOT_WITH_A_TOKEN = {"timeMin", "timeMax", "updatedMin", "orderBy", "q", "iCalUID", "privateExtendedProperty"}
HOME, HOLIDAYS, TASKS = "mei@example.com", "zh-tw.taiwan#holiday@group.v.calendar.google.com", "MTIz"


class Refusal(Exception):
    def __init__(self, status, reason):
        self.status, self.reason = status, reason


def require(is_so, reason, status=400):
    if not is_so:
        raise Refusal(status, reason)


def check_schema(api, schema, value, where):
    schema = api["schemas"][schema["$ref"]] if "$ref" in schema else schema
    if value is None or schema["type"] == "any":
        return
    kinds = {"object": dict, "array": list, "string": str, "boolean": bool, "integer": int}
    require(isinstance(value, kinds[schema["type"]]), f"{where} is not {schema['type']}")
    require(value in schema.get("enum", [value]), f"{where} is not in its enum")
    if schema["type"] == "array":
        for item in value:
            check_schema(api, schema["items"], item, where)
    elif schema["type"] == "object":
        for name, item in value.items():
            inner = schema.get("properties", {}).get(name, schema.get("additionalProperties"))
            require(inner, f"{where}.{name} is unknown")
            check_schema(api, inner, item, f"{where}.{name}")


def checked_method(verb, path, query, body, scopes):
    """The id of the method that a request is for, and the values in its path."""
    for api in APIS:
        for method in (one for resource in api["resources"].values() for one in resource.get("methods", {}).values()):
            pattern = re.sub(r"\{\w+}", "([^/]+)", f"/{api['servicePath']}{method['path']}")
            if method["httpMethod"] == verb and (match := re.fullmatch(pattern, path)):
                require(set(scopes) & set(method["scopes"]), "insufficientPermissions", 403)
                for name, value in query.items():
                    parameter = method.get("parameters", {}).get(name, {})
                    require(parameter.get("location") == "query", f"unknown parameter {name}")
                    allowed = ["true", "false"] if parameter["type"] == "boolean" else parameter.get("enum", [value])
                    require(value in allowed, f"bad {name}")
                require((body is None) == ("request" not in method), "wrong body")
                if body is not None:
                    check_schema(api, method["request"], body, "body")
                return method["id"], [unquote(value) for value in match.groups()]
    raise Refusal(400, f"no method {verb} {path}")


def merged(old, patch):
    """A patch merges objects, replaces arrays, and clears with null."""
    new = dict(old)
    for name, value in patch.items():
        if value is None:
            new.pop(name, None)
        else:
            new[name] = merged(old.get(name, {}), value) if isinstance(value, dict) else value
    return new


def moment(time):
    if "date" in time:
        return datetime.fromisoformat(time["date"])
    at = datetime.fromisoformat(time["dateTime"])
    zone = ZoneInfo(time["timeZone"]) if "timeZone" in time else at.tzinfo
    require(zone, "a time needs an offset or a zone")
    return at.astimezone(zone) if at.tzinfo else at.replace(tzinfo=zone)


def time_like(like, at):
    return {"date": at.date().isoformat()} if "date" in like else like | {"dateTime": at.isoformat()}


def starts_of(master):
    """Its regular times in 2027, without those that an EXDATE leaves out."""
    first = moment(master["start"])
    lines = [line.replace(";VALUE=DATE", "") for line in master.get("recurrence", [])]
    if not lines:
        return [first]
    end = datetime(2028, 1, 1, tzinfo=first.tzinfo)
    return rrulestr("\n".join(lines), dtstart=first, forceset=True, tzids=ZoneInfo).between(first, end, inc=True)


class Google:
    def __init__(self, test, clock):
        self.clock = clock
        self.events = {HOME: {}, HOLIDAYS: {}}
        self.tasks = {}
        self.changes = 0
        self.oldest_token = 0
        self.changed_at = {}
        self.scopes = []
        self.unticked = []
        self.tokens = {}
        self.is_revoked = False
        self.mailed = []
        self.faults = []
        self.lock = threading.RLock()
        self.url = serve(test, handler_for(self.answer))
        test.addCleanup(lambda: test.assertEqual(self.faults, []))

    def answer(self, verb, target, headers, body):
        path, query = urlsplit(target).path, dict(parse_qsl(urlsplit(target).query))
        sent = {"date": format_datetime(self.clock.now.astimezone(UTC), usegmt=True)}
        with self.lock:
            try:
                if path == "/o/oauth2/v2/auth":
                    return 302, {"location": self.approve(query)}, b""
                if path == "/token":
                    status, reply = self.exchange(dict(parse_qsl(body.decode())))
                    return status, sent, json.dumps(reply).encode()
                expiry = self.tokens.get(headers.get("authorization", "").removeprefix("Bearer "))
                require(expiry and expiry > self.clock.now, "authError", 401)
                body = json.loads(body) if body else None
                method, values = checked_method(verb, path, query, body, self.scopes)
                self.condition = headers.get("if-match")
                reply = getattr(self, "_".join(method.split(".")[1:]))(*values, query=query, body=body)
                return (200, sent, json.dumps(reply).encode()) if reply else (204, sent, b"")
            except Refusal as refusal:
                if refusal.status == 400:
                    self.faults.append(f"{verb} {target} {body}: {refusal.reason}")
                error = {"code": refusal.status, "message": refusal.reason, "errors": [{"reason": refusal.reason}]}
                return refusal.status, sent, json.dumps({"error": error}).encode()
            finally:
                self.condition = None

    def approve(self, query):
        require(query["client_id"] == CLIENT["client_id"] and "client_secret" not in query, "invalid_client")
        require(query["code_challenge_method"] == "S256" and query["access_type"] == "offline", "invalid_request")
        self.challenge = query["code_challenge"]
        self.scopes = [scope for scope in query["scope"].split() if scope.rsplit("/")[-1] not in self.unticked]
        return f"{query['redirect_uri']}?{urlencode({'state': query['state'], 'code': 'the-code'})}"

    def exchange(self, form):
        require(CLIENT.items() <= form.items(), "invalid_client")
        token = f"access-{len(self.tokens)}"
        reply = {"access_token": token, "expires_in": 3600, "scope": " ".join(self.scopes)}
        if form["grant_type"] == "authorization_code":
            digest = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest())
            require(digest.decode().rstrip("=") == self.challenge and form["code"] == "the-code", "invalid_grant")
            self.is_revoked = False
            reply["refresh_token"] = "the-refresh-token"
        elif self.is_revoked or form["refresh_token"] != "the-refresh-token":
            return 400, {"error": "invalid_grant"}
        self.tokens[token] = self.clock.now + timedelta(hours=1)
        return 200, reply

    condition = None

    def stamp(self, record):
        self.changes += 1
        self.changed_at[record["id"]] = self.changes
        updated = self.clock.now.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        record |= {"etag": f'"{self.changes}"', "updated": updated}
        return record

    def paged(self, items, query, size, **last):
        """Pages are shorter than asked for, and a listing of several pages starts with an empty one."""
        start = int(query.get("pageToken", -1 if len(items) > size else 0))
        end = 0 if start < 0 else start + size
        return {"items": items[max(start, 0) : end]} | ({"nextPageToken": str(end)} if end < len(items) else last)

    def calendarList_list(self, query, body):
        home = {"id": HOME, "summary": HOME, "summaryOverride": "Home", "accessRole": "owner", "primary": True}
        return {"items": [{"id": HOLIDAYS, "summary": "Holidays", "accessRole": "reader"}, home]}

    def events_list(self, calendar, query, body):
        events = list(self.events[calendar].values())
        if "syncToken" in query:
            require(not NOT_WITH_A_TOKEN & query.keys() and query.get("showDeleted") != "false", "not with a token")
            require(int(query["syncToken"]) >= self.oldest_token, "fullSyncRequired", 410)
            events = [event for event in events if self.changed_at[event["id"]] > int(query["syncToken"])]
        events = [event for event in events if event["iCalUID"] == query.get("iCalUID", event["iCalUID"])]
        bare = ("id", "status", "etag", "recurringEventId", "originalStartTime")
        events = [e if e["status"] != "cancelled" else {k: e[k] for k in bare if k in e} for e in reversed(events)]
        page = self.paged(events, query, 40, nextSyncToken=str(self.changes))
        return page | {"defaultReminders": [{"method": "popup", "minutes": 30}]}

    def instance(self, calendar, master, start):
        suffix = start.astimezone(UTC).strftime("%Y%m%dT%H%M%SZ") if start.tzinfo else start.strftime("%Y%m%d")
        length = moment(master["end"]) - moment(master["start"])
        own = {"id": f"{master['id']}_{suffix}", "recurringEventId": master["id"]}
        own |= {name: time_like(master["start"], start) for name in ("start", "originalStartTime")}
        instance = merged(master, own | {"recurrence": None}) | {"end": time_like(master["end"], start + length)}
        return self.events[calendar].get(own["id"], instance)

    def instances(self, calendar, master):
        return [self.instance(calendar, master, start) for start in starts_of(master)]

    def events_get(self, calendar, id, query=None, body=None):
        master = self.events[calendar].get(id.split("_")[0])
        require(master, "notFound", 404)
        if id in self.events[calendar]:
            return self.events[calendar][id]
        found = [one for one in self.instances(calendar, master) if one["id"] == id]
        require(found, "notFound", 404)
        return found[0]

    def events_instances(self, calendar, id, query, body):
        wanted = datetime.fromisoformat(query["originalStart"])
        all = self.instances(calendar, self.events_get(calendar, id))
        return {"items": [one for one in all if moment(one["originalStartTime"]) == wanted]}

    def store_event(self, calendar, event, query):
        for name in ("start", "end"):
            require(("date" in event[name]) != ("dateTime" in event[name]), "invalid time")
            require("date" in event[name] or "timeZone" in event[name] or not event.get("recurrence"), "needs a zone")
            event[name] = time_like(event[name], moment(event[name]))
        require(moment(event["start"]) <= moment(event["end"]), "timeRangeEmpty")
        require(not any("DTSTART" in line for line in event.get("recurrence", [])), "invalid recurrence")
        alerts = event["reminders"].get("overrides", [])
        require(len(alerts) <= 5 and all(0 <= alert["minutes"] <= 40320 for alert in alerts), "invalid reminders")
        if event.get("transparency") == "opaque":
            del event["transparency"]
        if query.get("sendUpdates") == "all":
            self.mailed += [guest["email"] for guest in event.get("attendees", []) if not guest.get("self")]
        self.events[calendar][event["id"]] = self.stamp(event)
        return copy.deepcopy(event)

    def events_insert(self, calendar, query, body):
        require(calendar == HOME or not query, "requiredAccessLevel", 403)
        id = body.get("id", f"theirs{self.changes}")
        require(re.fullmatch("[a-v0-9]{5,1024}", id) and not ("id" in body and "iCalUID" in body), "invalid id")
        require(id not in self.events[calendar], "duplicate", 409)
        usual = {"id": id, "status": "confirmed", "iCalUID": f"{id}@google.com", "reminders": {"useDefault": True}}
        return self.store_event(calendar, merged(usual, body), query)

    def events_patch(self, calendar, id, query, body):
        require(calendar == HOME, "requiredAccessLevel", 403)
        old = self.events_get(calendar, id)
        require(self.condition in (None, old["etag"]), "conditionNotMet", 412)
        new = self.store_event(calendar, merged(old, body), query)
        # The exceptions of a series go with it, and with the times that it no longer has.
        starts = starts_of(new) if new["status"] != "cancelled" and new.get("recurrence") else []
        for other in self.events[calendar].values():
            if other.get("recurringEventId") == id and moment(other["originalStartTime"]) not in starts:
                self.stamp(other)["status"] = "cancelled"
        return new

    def events_delete(self, calendar, id, query, body):
        require(self.events_get(calendar, id)["status"] != "cancelled", "deleted", 410)
        self.events_patch(calendar, id, query, {"status": "cancelled"})

    def tasklists_list(self, query, body):
        return {"items": [{"id": TASKS, "title": "Errands"}]}

    def tasks_list(self, tasklist, query, body):
        require(int(query.get("maxResults", 20)) <= 100, "too many")
        since = datetime.fromisoformat(query.get("updatedMin", "2000-01-01T00:00:00Z"))
        tasks = [task for task in self.tasks.values() if datetime.fromisoformat(task["updated"]) >= since]
        for flag, parameter in (("deleted", "showDeleted"), ("hidden", "showHidden")):
            tasks = [task for task in tasks if not task.get(flag) or query.get(parameter) == "true"]
        return self.paged(tasks, query, int(query.get("maxResults", 20))) | {"kind": "tasks#tasks"}

    def tasks_get(self, tasklist, id, query=None, body=None):
        require(id in self.tasks, "notFound", 404)
        return self.tasks[id]

    def tasks_insert(self, tasklist, query, body):
        id = f"task{self.changes}"
        self.tasks[id] = self.stamp({"id": id, "status": "needsAction"})
        return self.tasks_patch(tasklist, id, query, body | {"id": id})

    def tasks_patch(self, tasklist, id, query, body):
        require(self.condition in (None, self.tasks_get(tasklist, id)["etag"]), "conditionNotMet", 412)
        task = merged(self.tasks[id], body)
        require(len(task.get("title", "")) <= 1024 and len(task.get("notes", "")) <= 8192, "too long")
        if "due" in task:
            day = datetime.fromisoformat(task["due"]).astimezone(UTC).date()
            task["due"] = f"{day}T00:00:00.000Z"
        self.tasks[id] = self.stamp(task)
        return task

    def tasks_delete(self, tasklist, id, query, body):
        self.tasks_patch(tasklist, id, query, {"deleted": True})

    def occurrences(self):
        """Each occurrence in the owner's calendar, with its start in Taipei, as Google's own app would show them."""
        masters = [e for e in self.events[HOME].values() if "recurringEventId" not in e and e["status"] != "cancelled"]
        events = [one for e in masters for one in (self.instances(HOME, e) if e.get("recurrence") else [e])]
        shown = [(event, moment(event["start"])) for event in events if event["status"] != "cancelled"]
        return [(event, at.astimezone(TAIPEI) if at.tzinfo else date(at.year, at.month, at.day)) for event, at in shown]
