//! The service that starts by itself. These tests run on the real clock, since it never starts on one set by hand.

use std::process::Command;
use std::time::{Duration, SystemTime};

use crate::support::{BINARY, Machine, provided, until};

/// A machine on the real clock, whose service is stopped when the test ends.
struct Live(Machine);

impl Live {
    fn new() -> Self {
        let mut machine = Machine::new();
        machine.variables.remove("GUANJIA_NOW");
        Self(machine)
    }

    fn with_desktop() -> Self {
        let mut live = Self::new();
        live.0.stub("notify-send").set("DISPLAY", ":9");
        live
    }

    fn pid(&self) -> Option<i64> {
        serde_json::from_str::<serde_json::Value>(&self.0.run("--json service status").out).ok()?["pid"].as_i64()
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.0.run("service stop");
    }
}

#[test]
fn it_starts_for_a_timer_says_so_once_and_leaves_when_nothing_is_waiting() {
    let live = Live::with_desktop();
    live.0.ok("todo add a");
    assert_eq!(live.pid(), None);
    live.0.says("倒數三秒", "已啟動背景服務");
    until(|| live.0.stubbed("notify-send").contains("時間到"));
    until(|| live.pid().is_none());
    assert!(!live.0.ok("倒數三分鐘").contains("已啟動"));
    until(|| live.pid().is_some());
}

#[test]
fn any_request_brings_it_back_unless_that_is_turned_off() {
    let live = Live::with_desktop();
    live.0.ok("remind me to stretch tomorrow at 3pm");
    for _ in 0..2 {
        until(|| live.pid().is_some());
        live.0.ok("service stop");
        assert_eq!(live.pid(), None);
        live.0.ok("todo list");
    }
    until(|| live.pid().is_some());
    live.0.ok("config set service.autostart false");
    live.0.ok("service stop");
    live.0
        .says("remind me to stretch tomorrow at 4pm", "No background service");
}

#[test]
fn the_receipt_says_when_nothing_can_deliver() {
    let live = Live::new();
    live.0
        .says("remind me to stretch tomorrow at 3pm", "Nothing can deliver it");
    until(|| live.pid().is_some());
}

#[test]
fn a_service_from_before_an_upgrade_gives_way() {
    let live = Live::with_desktop();
    let older = live.0.folder.path().join("older");
    assert!(
        Command::new("/bin/cp")
            .arg(BINARY)
            .arg(&older)
            .status()
            .unwrap()
            .success()
    );
    let last_year = SystemTime::now() - Duration::from_secs(365 * 86_400);
    std::fs::File::open(&older).unwrap().set_modified(last_year).unwrap();
    let mut old = crate::support::Service(live.0.command(&older).arg("serve").spawn().unwrap());
    until(|| live.0.file("serve.json").exists());
    live.0.ok("todo list");
    until(|| old.0.try_wait().unwrap().is_some());
    until(|| live.pid().is_some());
}

#[test]
#[ignore = "needs notify-send, and dunst on a D-Bus session of its own"]
fn a_timer_in_a_fresh_home_brings_up_a_real_notification() {
    let mut live = Live::new();
    let bus = provided("TEST_DBUS_ADDRESS");
    live.0.borrow(&["notify-send"]);
    live.0.set("DBUS_SESSION_BUS_ADDRESS", &bus).ok("倒數三秒");
    let dunst = |command: &str| {
        let output = Command::new("/usr/bin/dunstctl")
            .env("DBUS_SESSION_BUS_ADDRESS", &bus)
            .arg(command)
            .output();
        String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
    };
    until(|| {
        dunst("close-all");
        dunst("history").contains("⏰ 時間到")
    });
}
