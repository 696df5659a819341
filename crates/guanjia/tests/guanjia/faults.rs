//! Bad input and bad surroundings: a clear error each, and nothing lost.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;

use crate::support::{BINARY, Machine, finish, until};

#[test]
fn bad_arguments() {
    let machine = Machine::new();
    for empty in ["", " \u{3000}", "\u{200b}"] {
        machine.run_with(&["todo", "add", empty], "").failed(1, "title is empty");
    }
    machine.fails(&format!("todo add {}", "x".repeat(501)), "over 500 characters");
    machine.fails("todo add x --due 2026-13-45", "no such date");
    machine.fails("todo add x --priority soonish", "one of: 高, 中, 低");
    machine.fails("todo done 99", "no todo #99");
    machine.fails("todo done 99999999999999999999", "No todo matches");
    machine.fails("reminder cancel #7", "no reminder #7");
    machine.run_with(&[""], "").failed(1, "nothing in that message");
    finish(machine.command(BINARY).arg(OsStr::from_bytes(b"\xb4\xa3\xbf\xf4")).spawn().unwrap())
        .failed(1, "not valid UTF-8");
    assert_eq!(machine.column("log", "id"), "");
}

#[test]
fn a_chat_survives_invalid_utf8_and_a_10_mb_line() {
    let machine = Machine::new();
    let input = [b"\xff\xfe\n".as_slice(), &vec![b'x'; 10 << 20], "\n記一下買蛋\r\n".as_bytes()].concat();
    let ran = machine.run_with(&["chat"], input);
    assert!(ran.err.contains("not valid UTF-8") && ran.err.contains("over 256 KiB") && ran.err.len() < 500, "{ran:?}");
    assert_eq!(machine.column("todo list", "title"), "買蛋");
}

#[test]
fn twenty_processes_on_a_new_home_lose_nothing() {
    let machine = Machine::new();
    let children: Vec<_> = (0..20).map(|number| machine.spawn(&[&format!("記一下 item {number}")])).collect();
    children.into_iter().map(finish).for_each(|ran| assert!(ran.code == 0 && ran.err.is_empty(), "{ran:?}"));
    assert_eq!(machine.column("todo list", "id"), (1..=20).map(|id| id.to_string()).collect::<Vec<_>>().join(" "));
}

#[test]
fn the_home_and_secrets_are_private() {
    let machine = Machine::new();
    fs::create_dir(machine.file("")).unwrap();
    fs::set_permissions(machine.file(""), Permissions::from_mode(0o755)).unwrap();
    machine.ok("todo add x");
    machine.run_with(&["config", "set", "model.api_key"], "sk-secret\n");
    for name in ["", "guanjia.db", "secrets.toml", "backups", "backups/daily-2026-12-23.db"] {
        assert_eq!(fs::metadata(machine.file(name)).unwrap().mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn a_read_only_home() {
    let machine = Machine::new();
    machine.ok("todo add kept");
    // Root may write anywhere, so the command then runs as nobody, from a copy that nobody can reach.
    let binary = machine.folder.path().join("guanjia");
    fs::hard_link(BINARY, &binary).or_else(|_| fs::copy(BINARY, &binary).map(drop)).unwrap();
    for (path, mode) in
        [(machine.file("guanjia.db"), 0o444), (machine.file(""), 0o555), (machine.folder.path().into(), 0o755)]
    {
        fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    }
    for line in ["todo add new", "config set language en"] {
        let mut command = machine.command(&binary);
        if fs::metadata(machine.file("")).unwrap().uid() == 0 {
            command.uid(65534);
        }
        finish(command.args(line.split(' ')).spawn().unwrap()).failed(1, "read-only");
    }
    fs::set_permissions(machine.file(""), Permissions::from_mode(0o700)).unwrap();
    assert_eq!(machine.column("todo list", "title"), "kept");
}

#[test]
fn no_room_to_write() {
    let machine = Machine::new();
    machine.ok("todo add kept");
    machine.ok("config set weather.place Taipei");
    for line in ["todo add new", "config set weather.place Tainan"] {
        let mut command = machine.command("/bin/sh");
        let ran = finish(
            command.args(["-c", "ulimit -f 0; exec \"$@\"", "sh", BINARY]).args(line.split(' ')).spawn().unwrap(),
        );
        assert!(ran.code == 1 && ran.out.is_empty() && ran.err.contains("disk"), "{ran:?}");
    }
    assert_eq!(
        (machine.column("todo list", "title").as_str(), machine.ok("config get weather.place").as_str()),
        ("kept", "Taipei\n")
    );
}

#[test]
fn a_damaged_database_is_set_aside_whole_and_the_advice_restores_it() {
    let damages: [fn(&mut Vec<u8>); 4] =
        [|bytes| bytes[..100].fill(b'x'), |bytes| bytes[4096..].fill(0xff), |bytes| bytes.truncate(5000), Vec::clear];
    for damage in damages {
        let machine = Machine::new();
        machine.ok("todo add kept");
        let mut bytes = fs::read(machine.file("guanjia.db")).unwrap();
        damage(&mut bytes);
        machine.write("guanjia.db", &bytes);
        let ran = machine.run("todo add new");
        ran.failed(1, "set aside");
        let aside = ran.err.lines().next().unwrap().rsplit(' ').next().unwrap();
        assert!(fs::read(aside).unwrap() == bytes);

        machine.ok("todo add meanwhile");
        machine.says("doctor", aside);
        let saved = machine.json(&format!("restore {}", ran.err.split('"').nth(1).unwrap()))["saved"].take();
        assert_eq!(machine.column("todo list", "title"), "kept");
        machine.fails(&format!("restore {aside}"), "not a sound guanjia backup");
        machine.ok(&format!("restore {}", saved.as_str().unwrap()));
        assert_eq!(machine.column("todo list", "title"), "meanwhile");
    }
}

#[test]
fn a_large_database_is_backed_up_by_another_process_or_else_by_the_next_change() {
    let mut machine = Machine::new();
    machine.ok("todo add first");
    machine.database().execute("INSERT INTO file_versions VALUES (1, zeroblob(1000000))", []).unwrap();
    let marker = machine.file("backups/begun");
    machine.at("12-24T10:00").ok("todo add second");
    until(|| machine.file("backups/daily-2026-12-24.db").exists() && !marker.exists());
    let abandoned = fs::File::create(&marker).unwrap();
    machine.at("12-25T10:00").ok("todo add third");
    assert!(!machine.file("backups/daily-2026-12-25.db").exists());
    abandoned.set_modified(std::time::UNIX_EPOCH).unwrap();
    machine.ok("todo add fourth");
    assert!(machine.file("backups/daily-2026-12-25.db").exists() && !marker.exists());
    machine.ok(&format!("restore {}", machine.file("backups/daily-2026-12-24.db").display()));
    assert_eq!(machine.column("todo list", "title"), "first second");
}

#[test]
fn a_bad_clock_or_zone_is_named() {
    Machine::new().set("GUANJIA_NOW", "tomorrow").fails("現在幾點", "GUANJIA_NOW");
    Machine::new().set("TZ", "Mars/Olympus").fails("現在幾點", "Mars/Olympus");
}
