//! Bad input and bad surroundings: a clear error each, and nothing lost.

use std::ffi::OsStr;
use std::fs::{self, Permissions};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};

use crate::support::{BINARY, Machine, finish, until};

#[test]
fn bad_arguments() {
    let machine = Machine::new();
    for empty in ["", " \u{3000}", "\u{200b}"] {
        machine
            .run_with(&["todo", "add", empty], "")
            .failed(1, "title is empty");
    }
    machine.fails(&format!("todo add {}", "x".repeat(501)), "over 500 characters");
    machine.fails("todo add x --due 2026-13-45", "no such date");
    machine.fails("todo add x --priority soonish", "one of: 高, 中, 低");
    machine.fails("todo done 99", "no todo #99");
    machine.fails("todo done 99999999999999999999", "No todo matches");
    machine.fails("reminder cancel #7", "no reminder #7");
    machine.run_with(&[""], "").failed(1, "nothing in that message");
    finish(
        machine
            .command(BINARY)
            .arg(OsStr::from_bytes(b"\xb4\xa3\xbf\xf4"))
            .spawn()
            .unwrap(),
    )
    .failed(1, "not valid UTF-8");
    assert_eq!(machine.column("log", "id"), "");
}

#[test]
fn a_chat_survives_invalid_utf8_and_a_10_mb_line() {
    let machine = Machine::new();
    let input = [
        b"\xff\xfe\n".as_slice(),
        &vec![b'x'; 10 << 20],
        "\n記一下買蛋\r\n".as_bytes(),
    ]
    .concat();
    let ran = machine.run_with(&["chat"], input);
    assert!(
        ran.err.contains("not valid UTF-8") && ran.err.contains("over 256 KiB") && ran.err.len() < 500,
        "{ran:?}"
    );
    assert_eq!(machine.column("todo list", "title"), "買蛋");
}

#[test]
fn twenty_processes_on_a_new_home_lose_nothing() {
    let machine = Machine::new();
    let children: Vec<_> = (0..20)
        .map(|number| machine.spawn(&[&format!("記一下 item {number}")]))
        .collect();
    for ran in children.into_iter().map(finish) {
        assert!(ran.code == 0 && ran.err.is_empty(), "{ran:?}");
    }
    assert_eq!(
        machine.column("todo list", "id"),
        (1..=20).map(|id| id.to_string()).collect::<Vec<_>>().join(" ")
    );
}

#[test]
fn the_home_and_secrets_are_private() {
    let machine = Machine::new();
    fs::create_dir(machine.file("")).unwrap();
    fs::set_permissions(machine.file(""), Permissions::from_mode(0o755)).unwrap();
    machine.ok("todo add x");
    machine.run_with(&["config", "set", "model.api_key"], "sk-secret\n");
    for name in [
        "",
        "guanjia.db",
        "secrets.toml",
        "backups",
        "backups/daily-2026-12-23.db",
    ] {
        assert_eq!(fs::metadata(machine.file(name)).unwrap().mode() & 0o077, 0, "{name}");
    }
}

#[test]
fn a_large_database_is_backed_up_by_another_process_or_else_by_the_next_change() {
    let mut machine = Machine::new();
    machine.ok("todo add first");
    machine
        .database()
        .execute("CREATE TABLE ballast AS SELECT zeroblob(1000000)", [])
        .unwrap();
    let marker = machine.file("backups/begun");
    machine.at("12-24T10:00").ok("todo add second");
    until(|| machine.file("backups/daily-2026-12-24.db").exists() && !marker.exists());
    let abandoned = fs::File::create(&marker).unwrap();
    machine.at("12-25T10:00").ok("todo add third");
    assert!(!machine.file("backups/daily-2026-12-25.db").exists());
    abandoned.set_modified(std::time::UNIX_EPOCH).unwrap();
    machine.ok("todo add fourth");
    assert!(machine.file("backups/daily-2026-12-25.db").exists() && !marker.exists());
    machine.ok(&format!(
        "restore {}",
        machine.file("backups/daily-2026-12-24.db").display()
    ));
    assert_eq!(machine.column("todo list", "title"), "first second");
}

#[test]
fn a_bad_clock_or_zone_is_named() {
    Machine::new()
        .set("GUANJIA_NOW", "tomorrow")
        .fails("現在幾點", "GUANJIA_NOW");
    Machine::new()
        .set("TZ", "Mars/Olympus")
        .fails("現在幾點", "Mars/Olympus");
}
