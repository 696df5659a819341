//! The service as a process: its lock, its unit, and reminders that reach the desktop whatever happens to it.

use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::support::{BINARY, Machine, provided, until};

fn desktop() -> Machine {
    let mut machine = Machine::new();
    machine.stub("notify-send");
    machine
}

fn shown(machine: &Machine, words: &str) {
    until(|| machine.stubbed("notify-send").contains(words));
}

#[test]
fn each_home_has_one_service_which_only_that_home_can_stop() {
    let ours = desktop();
    let theirs = desktop();
    let mut service = ours.serve();
    let _other = theirs.serve();
    ours.fails("serve", &format!("process {}", service.0.id()));
    assert_eq!(ours.json("service status")["pid"], service.0.id());
    ours.says("service stop", "Stopped");
    assert!(service.0.wait().unwrap().success());
    assert_eq!(
        (ours.run("service status").code, theirs.run("service status").code),
        (1, 0)
    );
    ours.says("service stop", "not running");
}

#[test]
fn a_reminder_from_another_process_reaches_the_desktop_and_every_open_terminal() {
    let mut machine = desktop();
    let _service = machine.serve();
    let mut terminals = [(); 2].map(|()| machine.spawn(&["chat"]));
    let mut screens = terminals.each_mut().map(|terminal| {
        std::io::Write::write_all(terminal.stdin.as_mut().unwrap(), b"1+1\n").unwrap();
        let mut lines = BufReader::new(terminal.stdout.take().unwrap())
            .lines()
            .map(Result::unwrap);
        lines.next().map(|_| lines).unwrap()
    });
    assert!(
        !machine
            .at("12-23T09:59")
            .ok("reminder add --when 10:00 -- -x<b>\\n")
            .contains("No background")
    );
    shown(&machine, "-x&lt;b&gt;\\\\n");
    assert!(
        screens
            .iter_mut()
            .all(|lines| lines.any(|line| line.contains("⏰ -x<b>\\n")))
    );
    assert!(!machine.ok("1+1").contains('⏰') && !machine.stubbed("notify-send").contains("Late"));
    for terminal in terminals {
        let _ = terminal.wait_with_output();
    }
}

#[test]
fn what_no_channel_takes_waits_for_a_terminal_and_wrong_settings_stop_nothing() {
    let mut machine = Machine::new();
    machine.ok("reminder add tea --when 10:30");
    machine.write("config.toml", "nonsense =");
    machine.write("logs/serve.log", vec![b'x'; 1 << 20]);
    let _service = machine.at("12-23T10:30").serve();
    until(|| machine.count("SELECT count(*) FROM outbox WHERE stranded_at IS NOT NULL") == 1);
    until(|| {
        ["config.toml", "notify-send was not found"]
            .iter()
            .all(|words| machine.ok("service status").contains(words))
    });
    machine.write("config.toml", "");
    until(|| !machine.ok("service status").contains("config.toml"));
    machine.says("1+1", "⏰ tea");
    assert!(machine.file("logs/serve.log.1").exists() && machine.count("SELECT count(*) FROM outbox") == 0);
}

#[test]
fn a_failing_plugin_and_channel_hold_up_no_reminder_and_come_back() {
    let mut machine = desktop();
    for line in [
        "reminder add tea --when 10:30",
        "config set telegram.api_url http://127.0.0.1:1",
        "config set telegram.token x",
    ] {
        machine.ok(line);
    }
    machine
        .database()
        .execute_batch("ALTER TABLE calendars RENAME TO gone")
        .unwrap();
    let _service = machine.at("12-23T10:30").serve();
    shown(&machine, "tea");
    until(|| {
        ["calendar", "telegram"]
            .iter()
            .all(|part| machine.json("service status")["parts"][part].is_string())
    });
    machine
        .database()
        .execute_batch("ALTER TABLE gone RENAME TO calendars")
        .unwrap();
    until(|| machine.json("service status")["parts"].get("calendar").is_none());
}

#[test]
fn it_follows_a_change_of_zone_and_a_restored_database() {
    let mut machine = desktop();
    let zones = machine.folder.path().join("zoneinfo");
    let travel = |to: &str| {
        std::fs::create_dir_all(&zones).unwrap();
        std::fs::copy(format!("/usr/share/zoneinfo/{to}"), zones.join("Here")).unwrap();
    };
    travel("Asia/Taipei");
    machine
        .set("TZDIR", zones.to_str().unwrap())
        .set("TZ", "Here")
        .at("12-21T10:00")
        .ok("remind me to stretch every day at 11am");
    machine.at("12-22T12:00").says("1+1", "stretch");
    let _service = machine.at("12-23T10:00").serve();
    travel("Asia/Tokyo");
    shown(&machine, "today 11:00");
    let backup = std::fs::read_dir(machine.file("backups"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    machine.ok(&format!("restore {}", backup.display()));
    machine.at("12-23T09:00").ok("reminder add afterwards --when 10:30");
    shown(&machine, "afterwards");
}

#[test]
fn killing_it_around_delivery_loses_no_reminder() {
    let mut machine = desktop();
    let mut random = fastrand::Rng::with_seed(7);
    let lines: String = (0..60)
        .map(|number| format!("remind me to task{number}x at 10:{:02}\n", 1 + number / 3))
        .collect();
    machine.run_with(&["chat"], lines);
    for minute in 1..=20 {
        let _service = machine.at(&format!("12-23T10:{minute:02}")).serve();
        std::thread::sleep(std::time::Duration::from_millis(random.u64(0..90)));
    }
    let _service = machine.serve();
    until(|| {
        machine.count("SELECT count(*) FROM items WHERE next_at IS NOT NULL")
            + machine.count("SELECT count(*) FROM outbox")
            == 0
    });
    let all = machine.stubbed("notify-send");
    assert!((0..60).all(|number| all.contains(&format!("task{number}x"))), "{all}");
    assert!(
        all.matches('⏰').count() <= 60 + 20,
        "more than one duplicate for each kill"
    );
}

#[test]
fn an_alarm_sounds_or_its_receipt_says_that_it_will_not() {
    let mut machine = desktop();
    let service = machine.serve();
    machine.says("wake me up at 11am", "will not sound");
    drop(service);
    machine.stub("paplay");
    let service = machine.serve();
    until(|| {
        std::fs::read_to_string(machine.file("serve.json"))
            .unwrap()
            .contains("true")
    });
    machine.says("set a timer for 90 minutes for the roast", "will sound");
    assert!(!machine.ok("remind me to stretch at 3pm").contains("sound"));
    drop(service);
    let _service = machine.at("12-23T11:00").serve();
    until(|| machine.stubbed("paplay").contains(".wav"));
}

#[test]
fn a_todo_is_announced_once_on_the_morning_that_it_is_due() {
    let mut machine = desktop();
    for line in [
        "todo add taxes --due tomorrow",
        "todo add known --due today",
        "todo add later --due 12/30",
    ] {
        machine.ok(line);
    }
    for (time, is_told) in [("12-24T08:50", false), ("12-24T09:00", true), ("12-24T15:00", true)] {
        // Once a job two seconds on has run, the todos have been looked at.
        machine
            .at("12-23T10:00")
            .ok(&format!("job add 1+1 --when 2026-{time}:02 --yes"));
        let _service = machine.at(time).serve();
        until(|| {
            machine.count("SELECT count(*) FROM jobs WHERE next_at IS NOT NULL")
                + machine.count("SELECT count(*) FROM job_runs WHERE outcome = 'waiting'")
                + machine.count("SELECT count(*) FROM outbox")
                == 0
        });
        assert_eq!(machine.stubbed("notify-send").contains("taxes"), is_told);
    }
    let all = machine.stubbed("notify-send");
    assert!(
        all.matches("taxes").count() == 1 && !all.contains("known") && !all.contains("later"),
        "{all}"
    );
}

/// Installs with a `systemctl` that only records what it is asked, and stands in for it by starting the service.
fn installed(machine: &mut Machine, binary: &str) -> std::path::PathBuf {
    machine.stub("systemctl");
    let install = machine.command(binary).args(["service", "install"]).spawn().unwrap();
    until(|| machine.stubbed("systemctl").contains("--now"));
    let _service = machine.serve();
    assert!(crate::support::finish(install).out.contains("awake"));
    machine.json("service status")["unit"].as_str().unwrap().into()
}

#[test]
#[cfg(target_os = "linux")]
fn each_home_installs_a_unit_of_its_own_with_no_key_in_it() {
    let mut machine = Machine::new();
    machine.fails("service install", "guanjia serve");
    let unit = installed(machine.set("GUANJIA_API_KEY", "SECRET"), BINARY);
    let name = unit.file_name().unwrap().to_str().unwrap();
    let content = std::fs::read_to_string(&unit).unwrap();
    assert!(
        content.contains(machine.file("").to_str().unwrap().trim_end_matches('/')) && !content.contains("SECRET"),
        "{content}"
    );
    assert_ne!(installed(&mut Machine::new(), BINARY).file_name(), unit.file_name());
    machine.says("service uninstall", "removed");
    assert_eq!(
        machine.stubbed("systemctl"),
        format!("--user daemon-reload\n--user enable --now {name}\n--user disable --now {name}\n")
    );
    assert!(!unit.exists());
}

#[test]
#[ignore = "needs systemd-analyze"]
fn systemd_accepts_the_unit_whatever_its_paths() {
    let mut machine = Machine::new();
    let folder = machine.folder.path().join("管家 100% $HOME");
    std::fs::create_dir(&folder).unwrap();
    std::fs::copy(BINARY, folder.join("guanjia")).unwrap();
    let unit = installed(
        machine.set("GUANJIA_HOME", folder.join("\"a\\b").to_str().unwrap()),
        folder.join("guanjia").to_str().unwrap(),
    );
    let verified = machine
        .command("/usr/bin/systemd-analyze")
        .env("XDG_RUNTIME_DIR", machine.folder.path())
        .args(["--user", "verify"])
        .arg(&unit)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&verified.stderr);
    assert!(verified.status.success() && !said.contains("guanjia"), "{said}");
}

#[test]
#[ignore = "needs notify-send, and dunst on a D-Bus session of its own"]
fn a_real_notification_daemon_receives_a_reminder() {
    let mut machine = Machine::new();
    let bus = provided("TEST_DBUS_ADDRESS");
    machine.borrow(&["notify-send"]);
    machine
        .set("DBUS_SESSION_BUS_ADDRESS", &bus)
        .set("LANG", "C")
        .ok("reminder add 倒垃圾<b>&\\n --when 10:30");
    let _service = machine.at("12-23T10:30").serve();
    let dunst = |command: &str| {
        Command::new("/usr/bin/dunstctl")
            .env("DBUS_SESSION_BUS_ADDRESS", &bus)
            .arg(command)
            .output()
            .unwrap()
            .stdout
    };
    until(|| {
        dunst("close-all");
        String::from_utf8_lossy(&dunst("history")).contains("⏰ 倒垃圾&lt;b&gt;&amp;\\\\n")
    });
}
