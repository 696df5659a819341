//! A damaged database, and going back to a backup.

use std::fs;

use crate::support::Machine;

const PAGE: usize = 4096;

/// Its only backup was made after the first of its five todos.
fn with_five_todos() -> Machine {
    let machine = Machine::new();
    for number in 1..=5 {
        machine.ok(&format!("todo add t{number}"));
    }
    machine
}

fn damage(machine: &Machine, harm: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = fs::read(machine.file("guanjia.db")).unwrap();
    harm(&mut bytes);
    machine.write("guanjia.db", &bytes);
    bytes
}

fn overwrite_tables(machine: &Machine, tables: &[&str]) {
    let root = |table| machine.count(&format!("SELECT rootpage FROM sqlite_schema WHERE name = '{table}'")) as usize;
    let pages: Vec<usize> = tables.iter().map(root).collect();
    damage(machine, |bytes| {
        pages
            .iter()
            .for_each(|page| bytes[(page - 1) * PAGE..][..PAGE].fill(0xff))
    });
}

fn backup(machine: &Machine) -> String {
    machine.json("backup")["file"].as_str().unwrap().to_owned()
}

#[test]
fn with_its_header_or_first_page_gone_every_row_is_recovered_and_the_damaged_file_is_kept() {
    for length in [16, 100, PAGE] {
        let machine = with_five_todos();
        let damaged = damage(&machine, |bytes| bytes[..length].fill(b'x'));
        let ran = machine.run("todo add t6");
        ran.failed(0, "was damaged, and has been rebuilt");
        assert!(ran.err.contains("Nothing is missing"), "{length}: {ran:?}");
        assert_eq!(machine.column("todo list", "title"), "t1 t2 t3 t4 t5 t6");

        let aside = ran.err.trim_end().rsplit(' ').next().unwrap();
        assert!(fs::read(aside).unwrap() == damaged && machine.run("doctor").out.contains(aside));
        machine.fails(&format!("restore {aside}"), "not a sound guanjia backup");
    }
}

#[test]
fn a_table_that_cannot_be_read_is_rebuilt_from_the_log() {
    let machine = with_five_todos();
    for line in &["todo delete 1", "todo edit 4 --title four"] {
        machine.ok(line);
    }
    overwrite_tables(&machine, &["items"]);
    machine.run("todo list").failed(0, "has been rebuilt");
    assert_eq!(machine.column("todo list", "title"), "t2 t3 four t5");
}

#[test]
fn what_cannot_be_recovered_is_named_and_its_ids_are_not_used_again() {
    let machine = with_five_todos();
    overwrite_tables(&machine, &["items", "entries"]);
    machine
        .run("todo list")
        .failed(0, "Missing: todo, reminder or event #2");
    machine.ok("todo add new");
    assert_eq!(machine.column("todo list", "id"), "1 6");
}

#[test]
fn a_database_that_is_cut_short_emptied_or_gone_never_starts_empty_in_silence() {
    let harms: [fn(&Machine); 4] = [
        |machine| drop(damage(machine, |bytes| bytes.truncate(5000))),
        |machine| drop(damage(machine, |bytes| bytes[PAGE..].fill(0xff))),
        |machine| drop(damage(machine, Vec::clear)),
        |machine| fs::remove_file(machine.file("guanjia.db")).unwrap(),
    ];
    for harm in harms {
        let machine = with_five_todos();
        harm(&machine);
        let ran = machine.run("todo list");
        ran.failed(0, "Missing");
        assert!(
            ran.out.contains("t1") && ran.err.contains("daily-2026-12-23.db"),
            "{ran:?}"
        );
    }
}

#[test]
fn a_backup_dated_in_the_future_does_not_pass_for_the_newest() {
    let mut machine = Machine::new();
    machine
        .set("GUANJIA_NOW", "2031-01-01T10:00:00+08:00")
        .ok("todo add early");
    machine.at("12-23T10:00").ok("todo add later");
    backup(&machine);
    damage(&machine, Vec::clear);
    assert_eq!(machine.column("todo list", "title"), "early later");
}

#[test]
fn a_restore_lists_what_it_drops_and_reuses_no_id() {
    let machine = Machine::new();
    machine.ok("todo add kept");
    let file = backup(&machine);
    machine.ok("todo add dropped");
    let restored = machine.json(&format!("restore {file}"));
    assert_eq!(restored["dropped"], serde_json::json!(["todo #2 dropped"]));
    machine.fails("undo", "cannot be undone");
    machine.says("todo add next", "#3");

    machine.ok(&format!("restore {}", restored["saved"].as_str().unwrap()));
    assert_eq!(machine.column("todo list", "title"), "kept dropped");
}

#[test]
fn a_restore_revives_no_revoked_grant_and_rings_nothing_twice() {
    let mut machine = Machine::new();
    for line in &["grants add rm", "reminder add pills --when 11:00"] {
        machine.ok(line);
    }
    let file = backup(&machine);
    machine.ok("grants revoke 1");
    machine.at("12-23T11:00").says("1+1", "⏰ pills");
    machine.says(&format!("restore {file}"), "Not brought back");
    assert_eq!(machine.column("grants list", "prefix"), "");
    assert!(!machine.at("12-23T11:05").ok("1+1").contains("pills"));
}

#[test]
fn the_service_carries_on_after_damage_and_tells_the_owner() {
    let mut machine = with_five_todos();
    damage(&machine, |bytes| bytes[..100].fill(b'x'));
    let _service = machine.stub("notify-send").serve();
    crate::support::until(|| machine.stubbed("notify-send").contains("rebuilt"));
    assert_eq!(machine.column("todo list", "id"), "1 2 3 4 5");
}

#[test]
fn damage_under_a_running_service_loses_nothing_and_leaves_no_stale_failure() {
    let machine = Machine::new();
    machine.ok("todo add one");
    let _service = machine.serve();
    machine.ok("todo add two");
    damage(&machine, |bytes| bytes[..100].fill(b'x'));
    machine.ok("todo add three");
    crate::support::until(|| {
        machine.run("backup");
        machine.read("logs/serve.log").matches("Started").count() > 1
    });
    assert_eq!(machine.column("todo list", "title"), "one two three");
    assert!(!machine.ok("service status").contains("not a database"));
}

#[test]
fn after_a_command_the_database_file_is_whole_and_its_kept_log_holds_nothing() {
    let machine = Machine::new();
    machine.ok("todo add 買貓砂");
    let older = std::fs::read(machine.file("guanjia.db")).unwrap();
    machine.ok("todo add 繳房租");
    assert!(machine.file("guanjia.db-wal").exists());

    let elsewhere = Machine::new();
    elsewhere.write("guanjia.db", std::fs::read(machine.file("guanjia.db")).unwrap());
    assert_eq!(elsewhere.count("SELECT count(*) FROM items"), 2);

    machine.write("guanjia.db", older);
    assert_eq!(machine.column("todo list", "title"), "買貓砂");
}
