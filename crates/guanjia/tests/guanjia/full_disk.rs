//! A disk that is full or read-only.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::process::Child;

use crate::support::{BINARY, Machine, Service, finish, until};

fn with_a_todo_and_a_reminder() -> Machine {
    let machine = Machine::new();
    for line in &[
        "todo add kept",
        "reminder add pills --when 11:00",
        "config set weather.place Taipei",
    ] {
        machine.ok(line);
    }
    machine
}

/// Starts a command that cannot add a byte to any file.
fn with_no_room(machine: &Machine, line: &str) -> Child {
    let mut shell = machine.command("/bin/sh");
    shell
        .args(["-c", "ulimit -S -f 0; exec \"$@\"", "sh", BINARY])
        .args(line.split(' '))
        .spawn()
        .unwrap()
}

#[test]
fn a_read_only_home_can_be_read_and_exported_but_not_changed() {
    let machine = with_a_todo_and_a_reminder();
    // Root may write anywhere, so the command then runs as nobody, from a copy that nobody can reach.
    let binary = machine.folder.path().join("guanjia");
    fs::hard_link(BINARY, &binary)
        .or_else(|_| fs::copy(BINARY, &binary).map(drop))
        .unwrap();
    let set_mode = |name: &str, mode| fs::set_permissions(machine.file(name), Permissions::from_mode(mode)).unwrap();
    for (name, mode) in [
        ("guanjia.db", 0o444),
        ("guanjia.db-wal", 0o444),
        ("guanjia.db-shm", 0o444),
        ("config.toml", 0o444),
        ("", 0o555),
        ("..", 0o777),
    ] {
        set_mode(name, mode);
    }
    let run = |line: &str| {
        let mut command = machine.command(&binary);
        if fs::metadata(machine.file("")).unwrap().uid() == 0 {
            command.uid(65534);
        }
        finish(command.args(line.split(' ')).spawn().unwrap())
    };
    for line in &["todo add new", "config set language en"] {
        run(line).failed(1, "read-only");
    }
    let listed = run("todo list");
    let exported = run("export ~/out");
    assert!(
        listed.code == 0 && listed.out.contains("kept") && exported.code == 0,
        "{listed:?} {exported:?}"
    );
    assert!(machine.read("../out/todos.csv").contains("kept"));
    set_mode("", 0o700);
    assert_eq!(machine.column("todo list", "title"), "kept");
}

#[test]
fn a_full_disk_refuses_changes_and_still_lists_and_rings() {
    let mut machine = with_a_todo_and_a_reminder();
    for line in ["todo add new", "config set weather.place Tainan"] {
        let ran = finish(with_no_room(&machine, line));
        assert!(
            ran.code == 1 && ran.out.is_empty() && ran.err.contains("disk"),
            "{ran:?}"
        );
    }
    let ran = finish(with_no_room(machine.at("12-23T11:00"), "what are my todos"));
    assert!(
        ran.code == 0 && ran.out.contains("kept") && ran.out.contains("⏰ pills"),
        "{ran:?}"
    );
    assert_eq!(machine.column("todo list", "title"), "kept");
    assert_eq!(machine.ok("config get weather.place"), "Taipei\n");
}

#[test]
fn on_a_full_disk_the_service_rings_and_its_status_says_what_is_wrong() {
    let mut machine = with_a_todo_and_a_reminder();
    machine.script("notify-send", "ulimit -S -f unlimited; echo \"$*\" >>\"$0.log\"");
    let _service = Service(with_no_room(machine.at("12-23T11:00"), "serve"));
    until(|| machine.stubbed("notify-send").contains("pills"));
    let status = finish(with_no_room(&machine, "service status"));
    assert!(status.out.contains("disk is full"), "{status:?}");
}
