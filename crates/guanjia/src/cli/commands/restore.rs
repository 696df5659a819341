//! `guanjia backup`, and `guanjia restore`, which keeps what it replaces.

use std::path::PathBuf;

use guanjia_core::{View, msg, store};
use serde_json::json;

use super::{Exit, Own, path};

pub(super) const BACKUP: Own = Own {
    name: "backup",
    arguments: |command| command,
    run: |around, out, _| {
        let file = store::back_up(&around.home.clone()?, &around.registry, &around.clock()?)?;
        out.result(
            &json!({"file": file.to_string_lossy()}),
            &View::of(around.say(msg!("backed-up", file = file.as_path()))),
        );
        Ok(Exit::Done)
    },
};

pub(super) const COMMAND: Own = Own {
    name: "restore",
    arguments: |command| command.arg(path("file").required(true)),
    run: |around, out, given| {
        let Some(file) = given.get_one::<PathBuf>("file") else { return Ok(Exit::Usage) };
        let saved = store::restore(&around.home.clone()?, &around.registry, &around.clock()?, file)?;
        let view = View::of(around.say(msg!("restored", file = file.as_path(), saved = saved.as_path())));
        out.result(&json!({"restored": file.to_string_lossy(), "saved": saved.to_string_lossy()}), &view);
        Ok(Exit::Done)
    },
};
