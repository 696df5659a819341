//! Formats and backups.

use guanjia_engine::*;
use guanjia_when::Lang;

use crate::lab::{Lab, SCHEMA};
use crate::support::*;

const NOW: &str = "2026-12-23T02:00:00Z";

fn backups(world: &World) -> Vec<String> {
    let files = std::fs::read_dir(world.folder.path().join("backups")).unwrap();
    let mut names: Vec<String> = files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_migration_runs_after_a_backup_and_an_older_build_then_leaves_the_file_alone() {
    let world = World::new();
    say(&world.talk(), "mark kept");
    drop(
        Assistant::open(parts(
            &world.folder,
            NOW,
            &Lab(&[SCHEMA, "ALTER TABLE marks ADD colour TEXT"]),
        ))
        .unwrap(),
    );
    assert_eq!(
        backups(&world),
        ["before-upgrade-20261223-020000.db", "daily-2026-12-23.db"]
    );
    assert_eq!(world.marks(), ["kept"]);

    let World { folder, assistant, .. } = world;
    drop(assistant);
    let before = std::fs::read(folder.path().join("guanjia.db")).unwrap();
    let older = parts(&folder, NOW, &Lab(&[SCHEMA]));
    let error = Assistant::open(older.clone()).err().unwrap();
    assert!(older.catalog.say(&error.message, Lang::En).contains("newer guanjia"));
    assert!(std::fs::read(folder.path().join("guanjia.db")).unwrap() == before);
}

#[test]
fn a_failed_migration_changes_nothing() {
    let world = World::new();
    say(&world.talk(), "mark kept");
    assert!(
        Assistant::open(parts(
            &world.folder,
            NOW,
            &Lab(&[SCHEMA, "DELETE FROM marks; NONSENSE"])
        ))
        .is_err()
    );
    drop(world.later(NOW));
    assert_eq!(world.marks(), ["kept"]);
}

#[test]
fn a_week_of_daily_backups_is_kept() {
    let world = World::new();
    for day in 10..20 {
        let assistant = world.later(&format!("2026-12-{day}T02:00:00Z"));
        say(
            &Conversation::start(
                &assistant,
                Participant {
                    party: Party::Owner,
                    front_end: FrontEnd::OneShot,
                },
            )
            .unwrap(),
            "mark x",
        );
    }
    assert_eq!(
        backups(&world),
        (13..20)
            .map(|day| format!("daily-2026-12-{day}.db"))
            .collect::<Vec<_>>()
    );
}
