"""Ordinary days and bad ones, against Radicale and against the Google fake."""

import json
import sqlite3
import unittest
from contextlib import closing
from datetime import datetime

import google_fake
from harness import TAIPEI, until
from phones import phone_for


def at(day, hour):
    return datetime(2027, 1, day, hour, tzinfo=TAIPEI)


class Days:
    """What holds for every kind of account."""

    maxDiff = None

    def setUp(self):
        self.phone = phone_for(self, self.account)
        self.machine = self.phone.machine
        self.ok = self.machine.ok

    def start(self):
        self.phone.connect()
        self.ok("config", "set", "calendar.default", "Home")
        self.ok("sync")

    def id_of(self, title):
        return next(event["id"] for event in self.machine.events() if event["title"] == title)

    def test_the_first_sync_is_previewed_and_doubles_nothing(self):
        self.phone.add_event("E1 牙醫", at(12, 15))
        self.phone.add_event("E2", at(13, 9))
        self.ok("event", "add", "E1 牙醫", "--when", at(12, 15).isoformat(), "--place", "內湖")
        self.ok("event", "add", "E3 private", "--when", at(14, 15).isoformat())
        self.ok("todo", "add", "T1", "--list", "errands")
        printed = self.phone.connect()
        self.assertIn("Home: bring in 1, match 1 already here, send 0", printed)
        self.assertIn("Errands: bring in 0, match 0 already here, send 1", printed)
        self.assertEqual(self.phone.proxy.writes(), [])
        self.ok("sync")
        self.assertEqual(self.machine.titles(), ["E1 牙醫", "E2", "E3 private"])
        self.assertEqual([(title, place) for title, _, place in self.phone.events()], [("E1 牙醫", "內湖"), ("E2", "")])
        self.ok("sync", "on", "Home", "--existing")
        self.ok("sync")
        self.assertTrue(self.phone.has("E3") and self.phone.has("T1"))

    def test_an_event_that_is_in_a_feed_too_is_listed_once(self):
        self.phone.add_event("E1", at(12, 15))
        self.start()
        uid = self.phone.find("E1")["iCalUID"] if self.account == "google" else self.phone.find("E1").id
        feed = (
            f"BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:{uid}\nSUMMARY:E1\nDTSTART:20270112T070000Z\nEND:VEVENT\nEND:VCALENDAR"
        )
        (self.machine.home / "feed.ics").write_text(feed)
        self.ok("calendar", "add", self.machine.home / "feed.ics")
        self.assertEqual(self.machine.titles(), ["E1"])

    def test_fields_merge_and_the_newer_wins_and_the_other_can_be_taken(self):
        self.phone.add_event("E1", at(12, 15))
        self.start()
        self.ok("item", "edit", self.id_of("E1"), "--title", "E1 ours", "--place", "ours")
        self.phone.edit("E1", "title", "E1 theirs")
        self.phone.edit("E1", "start", at(13, 9))
        self.assertIn("Kept the newer, from there: E1 theirs. The other was: E1 ours.", self.ok("sync"))
        self.assertEqual(self.phone.events(), [("E1 theirs", at(13, 9).isoformat(), "ours")])
        self.ok("sync", "take", 1)
        self.ok("sync")
        self.assertEqual(self.phone.events(), [("E1 ours", at(13, 9).isoformat(), "ours")])
        self.assertIn("teal", self.phone.raw("E1"))

    def test_a_sentence_changes_one_occurrence_and_undo_works_across_the_sync(self):
        self.phone.add_event("E1 瑜珈", at(7, 19), repeats=True)
        self.start()
        whole = self.phone.events()
        for sentence in ["下週四的瑜珈改到晚上八點", "下週四的瑜珈不去了"]:
            self.ok(sentence)
            self.ok("sync")
            self.assertEqual(len(set(whole) - set(self.phone.events())), 1)
            self.ok("undo")
            self.ok("sync")
            self.assertEqual(self.phone.events(), whole)
        self.ok("event", "remove", self.id_of("E1 瑜珈"))
        self.ok("sync")
        self.assertEqual(self.phone.events(), [])
        self.ok("undo")
        self.ok("sync")
        self.assertEqual(self.phone.events(), whole)
        self.assertIn("teal", self.phone.raw("E1"))

    def test_a_series_that_is_moved_or_split_keeps_its_exceptions(self):
        self.phone.add_event("E1", at(7, 19), repeats=True)
        self.phone.edit_one("E1", at(14, 19), None)
        self.phone.edit_one("E1", at(21, 19), at(22, 10))
        self.start()
        for words in [["8pm"], ["6pm", "--on", "2027-01-28", "--following"]]:
            self.ok("item", "move", self.id_of("E1"), *words)
            self.ok("sync")
            self.ok("sync")
            self.assertEqual(
                [start for _, start, _ in self.phone.events()], [e["start"] for e in self.machine.events()]
            )
        days = ["01-07T20", "01-22T10", "01-28T18", "02-04T18", "02-11T18"]
        self.assertEqual([start[5:13] for _, start, _ in self.phone.events()], days)

    def test_whole_days_and_lunar_repeats_reach_the_phone(self):
        self.start()
        self.ok("event", "add", "E1", "--when", "1/20 to 1/22")
        self.ok("event", "anniversary", "E2 媽媽生日", "農曆三月初五")
        self.ok("sync")
        self.assertEqual([start for _, start, _ in self.phone.events()][:2], ["2027-01-20", "2027-04-11"])
        self.ok("event", "move", self.id_of("E1"), "1/25 3pm to 4pm")
        self.ok("sync")
        self.assertEqual(self.phone.events()[0][1], at(25, 15).isoformat())

    def test_a_reminder_is_copied_and_its_copy_follows_it(self):
        self.start()
        self.ok("config", "set", "sync.reminders", "home")
        id = self.machine.json("reminder", "add", "E1 倒垃圾", "--when", at(5, 19).isoformat())["id"]
        self.ok("sync")
        self.assertRegex(self.phone.raw("E1"), "(?is)(?=.*transparent)(?=.*(TRIGGER:-?P|'minutes': 0))")
        self.assertEqual(self.machine.events(), [])
        for words, starts in [(["move", id, "1/6 7am"], [at(6, 7).isoformat()]), (["done", id], [])]:
            self.ok("item", *words)
            self.ok("sync")
            self.assertEqual([start for _, start, _ in self.phone.events()], starts)
        self.ok("remind me every day at 8am and 8pm for 3 days to take pills")
        self.ok("sync")
        self.assertEqual(len(self.phone.events()), len({start for _, start, _ in self.phone.events()}))
        self.assertIn(at(5, 20).isoformat(), [start for _, start, _ in self.phone.events()])

    def test_a_snooze_moves_the_copy(self):
        self.start()
        self.ok("config", "set", "sync.reminders", "Home")
        id = self.machine.json("reminder", "add", "E1", "--when", at(4, 9).isoformat())["id"]
        self.ok("sync")
        self.phone.clock.now = at(4, 9)
        self.ok("reminder", "list")
        self.ok("reminder", "snooze", id, "1 hour")
        self.ok("sync")
        self.assertEqual([start[11:13] for _, start, _ in self.phone.events()], ["10"])

    def test_planned_blocks_go_where_the_owner_chose(self):
        self.start()
        self.ok("config", "set", "sync.blocks", "Home")
        self.ok("todo", "add", "E1 report", "--due", "Friday", "--estimate", "1 hour")
        self.ok("plan", "--yes")
        self.ok("sync")
        self.assertEqual([title for title, _, _ in self.phone.events()], ["E1 report"])

    def test_a_repeating_todo_keeps_its_time_and_a_tick_there_finishes_one_time(self):
        self.start()
        self.ok("config", "set", "sync.todos", "Errands")
        self.ok("todo", "add", "T1", "--due", "Tuesday 3pm", "--repeat", "every week")
        self.ok("sync")
        self.assertEqual(self.phone.todos(), [("T1", "2027-01-05", False)])
        self.phone.edit("T1", "done", True)
        self.ok("sync")
        self.assertEqual(self.phone.todos(), [("T1", "2027-01-12", False)])
        [todo] = self.machine.json("todo", "list")
        self.assertEqual((todo["due"], todo["due_time"]), ("2027-01-12", "15:00"))

    def test_a_change_that_would_mail_guests_asks_first_and_so_does_its_undo(self):
        self.phone.add_event("E1", at(12, 15), guest="sam@example.com")
        self.start()
        status, printed = self.machine.run("event", "move", self.id_of("E1"), "1/13 3pm")
        self.assertEqual(status, 3)
        self.assertIn("guests", printed)
        self.ok("chat", typed="move E1 to 1/13 3pm\nyes\n")
        self.ok("sync")
        self.assertEqual(self.phone.events()[0][1], at(13, 15).isoformat())
        self.assertIn("sam@example.com", self.phone.raw("E1"))
        self.ok("undo", self.machine.json("log")[0]["id"])
        self.assertEqual(self.machine.run("sync")[0], 3)
        self.assertEqual(self.phone.events()[0][1], at(13, 15).isoformat())
        self.ok("sync", "keep", "Home")
        self.assertEqual(self.machine.events()[0]["start"], at(13, 15).isoformat())

    def test_many_deletions_on_either_side_stop_and_ask(self):
        keys = ["E1", "E2", "E3", "E4"]
        for day, key in enumerate(keys):
            self.phone.add_event(key, at(12 + day, 9))
        self.start()
        for delete in [self.phone.delete, lambda key: self.ok("event", "remove", self.id_of(key))]:
            for key in keys:
                delete(key)
            status, printed = self.machine.run("sync")
            self.assertEqual((status, len(self.machine.events()) + len(self.phone.events())), (3, 4), printed)
            self.ok("sync", "keep", "Home")
            self.assertEqual((self.machine.titles(), [title for title, _, _ in self.phone.events()]), (keys, keys))
        for key in keys:
            self.phone.delete(key)
        self.assertEqual(self.machine.run("sync")[0], 3)
        self.ok("sync", "go-ahead", "Home", "--yes")
        self.assertEqual(self.machine.titles(), [])

    def test_a_restore_deletes_nothing_there(self):
        self.start()
        self.ok("backup")
        backup = max((self.machine.home / "backups").glob("manual*"))
        for day in range(12, 16):
            self.ok("event", "add", f"E{day}", "--when", at(day, 9).isoformat())
        self.ok("sync")
        self.ok("restore", backup)
        self.ok("sync")
        self.assertEqual((len(self.machine.events()), len(self.phone.events())), (4, 4))

    def test_a_write_that_meets_a_newer_version_is_merged_and_sent_again(self):
        self.phone.add_event("E1", at(12, 15))
        self.start()
        self.ok("item", "edit", self.id_of("E1"), "--place", "ours")

        def get_there_first(method, body, forward):
            if method in ("PUT", "PATCH"):
                self.phone.proxy.meddle = None
                self.phone.edit("E1", "title", "E1 theirs")
            return forward()

        self.phone.proxy.meddle = get_there_first
        self.ok("sync")
        self.assertEqual(self.phone.events(), [("E1 theirs", at(12, 15).isoformat(), "ours")])

    def test_changes_wait_while_offline_and_status_and_doctor_say_so(self):
        self.start()
        self.phone.proxy.meddle = lambda *_: None
        self.ok("dinner with mum tomorrow at 7pm")
        self.assertEqual(self.machine.run("sync")[0], 1)
        for command in [["sync", "status"], ["service", "status"], ["doctor"]]:
            self.assertRegex(self.machine.run(*command)[1], "Home: last in step .*, 1 waiting")
        self.phone.proxy.meddle = None
        self.ok("sync")
        self.assertEqual(len(self.phone.events()), 1)

    def test_a_write_that_is_forbidden_is_told_once_and_kept(self):
        self.start()
        self.ok("event", "add", "E1", "--when", at(12, 9).isoformat())
        self.phone.proxy.meddle = lambda method, _, forward: (403, {}, b"") if method in ("PUT", "POST") else forward()
        self.ok("--json", "sync", "--due")
        self.ok("--json", "sync", "--due")
        self.assertEqual(self.ok("todo", "list").count("does not let you write"), 1)
        self.assertEqual((self.machine.titles(), len(self.phone.proxy.writes())), (["E1"], 1))

    def test_disconnecting_deletes_nothing_there_and_erases_the_credentials(self):
        self.phone.add_event("E1", at(12, 15))
        self.start()
        self.ok("event", "add", "E2", "--when", at(13, 9).isoformat())
        self.ok("sync")
        self.ok("sync", "off", "Home")
        self.ok("undo")
        self.ok("sync")
        self.assertEqual(self.machine.titles(), ["E1", "E2"])
        for calendar in self.machine.json("calendar", "list"):
            self.ok("calendar", "remove", calendar["id"])
        self.assertEqual((self.machine.titles(), len(self.phone.events())), (["E2"], 2))
        stored = b"".join(file.read_bytes() for file in self.machine.home.rglob("*") if file.is_file())
        self.assertFalse(b"sesame" in stored or b"refresh-token" in stored)
        self.start()
        self.assertEqual((self.machine.titles(), len(self.phone.events())), (["E1", "E2"], 2))

    def test_the_service_sends_and_fetches_by_itself(self):
        self.start()
        service = self.machine.start("serve")
        self.addCleanup(service.communicate)
        self.addCleanup(service.kill)
        self.phone.add_event("E1", at(12, 15))
        self.ok("event", "add", "E2", "--when", at(13, 9).isoformat())
        until(lambda: self.phone.has("E2") and self.machine.titles() == ["E1", "E2"])
        until(lambda: not any(own["waiting"] for own in self.machine.json("sync", "status")["calendars"]))
        self.ok("sync")


class CalDav(Days, unittest.TestCase):
    account = "radicale"

    def test_a_server_with_no_tokens_or_that_forgets_them_is_synced_by_etags(self):
        self.phone.add_event("E1", at(12, 15))
        self.start()
        self.phone.proxy.meddle = lambda _, body, forward: (403, {}, b"") if b"sync-collection" in body else forward()
        self.phone.delete("E1")
        self.phone.add_event("E2", at(12, 15))
        self.ok("sync")
        self.phone.proxy.seen.clear()
        self.ok("sync")
        self.assertEqual((self.machine.titles(), len(self.phone.proxy.seen)), (["E2"], 2))

    def test_an_empty_reply_deletes_nothing_and_is_forgotten_when_the_server_recovers(self):
        for day in range(12, 16):
            self.phone.add_event(f"E{day}", at(day, 9))
        self.start()
        self.phone.proxy.meddle = lambda *_: (207, {}, b'<multistatus xmlns="DAV:"/>')
        self.assertEqual(self.machine.run("sync")[0], 3)
        self.phone.proxy.meddle = None
        self.ok("sync")
        self.assertEqual(len(self.machine.events()), 4)

    def test_an_event_that_cannot_be_read_is_named_and_costs_only_itself(self):
        self.phone.add_event("E1", at(12, 15))
        self.phone.add_event("E2", at(13, 15))

        def garble(method, body, forward):
            status, headers, reply = forward()
            return status, headers, reply.replace(b"20270112T15", b"soon")

        self.phone.proxy.meddle = garble
        self.start()
        self.assertRegex(self.ok("sync", "status"), "E1.*soon")
        self.assertEqual((self.machine.titles(), self.phone.proxy.writes()), (["E2"], []))

    def test_a_wrong_password_is_told_once_and_adding_the_account_again_mends_it(self):
        self.start()
        self.ok("event", "add", "E1", "--when", at(12, 9).isoformat())
        next((self.machine.home / "secrets").iterdir()).write_text("old")
        for _ in range(2):
            self.machine.run("--json", "sync", "--due")
        self.assertEqual(self.ok("todo", "list").count("Syncing Home needs you"), 1)
        self.assertIn("new password", self.phone.connect())
        self.ok("sync", "--due")
        self.assertTrue(self.phone.has("E1"))

    def test_an_account_of_the_first_release_only_adds_until_the_owner_agrees(self):
        self.phone.add_event("E1", at(12, 15))
        self.phone.connect()
        with closing(sqlite3.connect(self.machine.home / "guanjia.db")) as db, db:
            db.execute("UPDATE calendars SET body = json_remove(body, '$.sync_key', '$.contents')")
        self.assertIn("No calendar is synced", self.machine.run("sync")[1])
        self.assertIn("is not synced", self.machine.run("event", "remove", "E1")[1])
        self.ok("event", "add", "E2", "--when", at(13, 9).isoformat(), "--calendar", "Home")
        self.assertIn("Home: bring in 2", self.ok("sync", "on", "Home"))
        self.ok("sync")
        self.ok("event", "remove", "E1")
        self.ok("sync")
        self.assertEqual((self.machine.titles(), self.phone.has("E1")), (["E2"], False))


class Google(Days, unittest.TestCase):
    account = "google"

    def test_setup_names_publish_app_and_takes_the_downloaded_file(self):
        (self.machine.home / "client.json").write_text(json.dumps({"installed": google_fake.CLIENT}))
        self.phone.google.unticked = ["tasks"]
        printed = self.phone.connect(str(self.machine.home / "client.json"))
        self.assertIn("Publish app", printed)
        self.assertIn("tick every box", printed)
        self.assertNotIn("hush", printed)
        self.assertEqual([one["name"] for one in self.machine.json("calendar", "list")], ["Holidays", "Home"])

    def test_a_token_that_has_expired_or_is_gone_is_replaced(self):
        self.phone.add_event("E1", at(12, 15))
        self.start()
        self.phone.google.tokens = dict.fromkeys(self.phone.google.tokens)
        self.phone.google.events[google_fake.HOME].clear()
        self.phone.add_event("E2", at(12, 15))
        self.phone.google.oldest_token = self.phone.google.changes
        self.ok("sync")
        self.assertEqual(self.machine.titles(), ["E2"])

    def test_a_lapsed_sign_in_names_its_cause_is_not_retried_and_keeps_what_waits(self):
        self.start()
        self.ok("event", "add", "E1", "--when", at(12, 9).isoformat())
        self.phone.google.is_revoked = True
        self.phone.clock.now = at(11, 9)
        self.assertIn("Publish app", self.machine.run("sync")[1])
        self.phone.proxy.seen.clear()
        self.phone.clock.now = at(11, 15)
        self.ok("sync", "--due")
        self.assertEqual(self.phone.proxy.seen, [])
        self.phone.connect("")
        self.ok("sync", "--due")
        self.assertTrue(self.phone.has("E1"))

    def test_a_rate_limit_is_waited_out(self):
        self.start()
        self.ok("event", "add", "E1", "--when", at(12, 9).isoformat())
        limits = [(403, {}, b'{"error": {"errors": [{"reason": "rateLimitExceeded"}]}}')]
        self.phone.proxy.meddle = lambda method, _, forward: limits.pop() if method == "POST" and limits else forward()
        self.ok("sync")
        self.assertTrue(self.phone.has("E1"))

    def test_a_calendar_that_can_only_be_read_is_not_changed(self):
        self.phone.google.events_insert(google_fake.HOLIDAYS, {}, {"summary": "E1"} | self.phone.times(at(12, 9)))
        self.start()
        self.assertIn("only read", self.machine.run("event", "remove", "E1")[1])
        self.assertEqual(self.machine.events()[0]["alerts"], ["2027-01-12T08:30:00+08:00"])
