//! `guanjia import` and `guanjia export`. A whole export replaces the database, which no tool can do.

use std::path::PathBuf;

use guanjia_core::{Call, Input, View, moving, msg};
use serde_json::json;

use super::{Exit, Own, path, switch, talk};

pub(super) const IMPORT: Own = Own {
    name: "import",
    arguments: |command| command.arg(path("path").required(true)).arg(switch("yes")),
    run: |around, out, given| {
        let Some(source) = given.get_one::<PathBuf>("path") else { return Ok(Exit::Usage) };
        if !moving::is_archive(source) {
            let arguments = json!({"path": source.to_string_lossy(), "yes": given.get_flag("yes")});
            return talk::once(around, out, Input::Call(Call::new("import_data", arguments)));
        }
        let kept = moving::import_archive(&around.home.clone()?, &around.registry, &around.clock()?, source)?;
        let view = View::of(around.say(msg!("imported-whole", path = source.as_path())))
            .notes(kept.iter().map(|file| around.say(msg!("file-exists", path = file.as_path()))));
        let kept: Vec<_> = kept.iter().map(|file| file.to_string_lossy()).collect();
        out.result(&json!({"restored": source.to_string_lossy(), "kept": kept}), &view);
        Ok(Exit::Done)
    },
};

pub(super) const EXPORT: Own = Own {
    name: "export",
    arguments: |command| command.arg(path("folder").required(true)),
    run: |around, out, given| {
        let Some(folder) = given.get_one::<PathBuf>("folder") else { return Ok(Exit::Usage) };
        talk::once(around, out, Input::Call(Call::new("export_data", json!({"folder": folder.to_string_lossy()}))))
    },
};
