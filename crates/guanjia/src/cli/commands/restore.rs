//! `guanjia backup` and `guanjia restore`. A restore first saves a copy of the database that it replaces.

use std::path::PathBuf;

use guanjia_engine::Assistant;
use guanjia_engine::data::recovery;
use guanjia_messages::{ErrorKind, Result, View, msg};
use serde_json::json;

use super::{BuiltIn, Environment, Exit, Output, path};

/// The most records listed under each heading of a restore's report. `--json` lists them all.
const MOST_LISTED: usize = 100;

pub(super) const BACKUP: BuiltIn = BuiltIn {
    name: "backup",
    arguments: |command| command,
    run: |environment, out, _| {
        let assistant = open_checked(environment, out)?;
        let file = assistant.store().back_up(&assistant.home, "manual")?;
        out.result(
            &json!({"file": file.to_string_lossy()}),
            &View::of(environment.say(msg!("backed-up", file = file.as_path()))),
        );
        Ok(Exit::Done)
    },
};

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "restore",
    arguments: |command| command.arg(path("file").required(true)),
    run: |environment, out, given| {
        let Some(file) = given.get_one::<PathBuf>("file") else {
            return Ok(Exit::Usage);
        };
        let restored = recovery::restore(&open_checked(environment, out)?, file, environment.lang)?;
        let mut view = View::of(environment.say(msg!(
            "restored",
            file = file.as_path(),
            saved = restored.saved.as_path()
        )));
        for (heading, records) in [
            (msg!("restore-dropped"), &restored.dropped),
            (msg!("restore-changed"), &restored.changed),
            (msg!("restore-returned"), &restored.returned),
            (msg!("restore-still-revoked"), &restored.still_revoked),
        ] {
            if !records.is_empty() {
                let more = records.len().saturating_sub(MOST_LISTED);
                view = view
                    .heading(environment.say(heading))
                    .list(records.iter().take(MOST_LISTED).cloned())
                    .notes((more > 0).then(|| environment.say(msg!("and-more", count = more))));
            }
        }
        if restored.dropped_messages > 0 {
            view = view.text(environment.say(msg!("restore-dropped-messages", count = restored.dropped_messages)));
        }
        let mut value = serde_json::to_value(&restored)?;
        value["restored"] = file.to_string_lossy().into();
        out.result(&value, &view);
        Ok(Exit::Done)
    },
};

/// Opens the database and checks all of it, so that any damage is repaired before it is copied.
pub(super) fn open_checked(environment: &Environment, out: &mut Output) -> Result<Assistant> {
    let assistant = environment.open()?;
    match assistant.check_store().map_err(|error| assistant.recover_from(error)) {
        Ok(()) => Ok(assistant),
        Err(report) if report.kind == ErrorKind::Damaged => {
            out.warn(&report);
            drop(assistant);
            environment.open_after_recovery()
        }
        Err(error) => Err(error),
    }
}
