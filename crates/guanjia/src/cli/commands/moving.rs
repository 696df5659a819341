//! `guanjia import` and `guanjia export`.

use std::path::PathBuf;

use guanjia_engine::data::moving;
use guanjia_engine::{Call, Input};
use guanjia_store::home;
use serde_json::json;

use super::{BuiltIn, Exit, path, switch, talk};

pub(super) const IMPORT: BuiltIn = BuiltIn {
    name: "import",
    arguments: |command| {
        command
            .arg(path("path").required(true))
            .args(["yes", "data-only", "subscribe"].map(switch))
    },
    run: |environment, out, given| {
        let Some(source) = given.get_one::<PathBuf>("path") else {
            return Ok(Exit::Usage);
        };
        let path = source.to_string_lossy();
        let yes = given.get_flag("yes");
        let call = if given.get_flag("subscribe") {
            Call::new("add_calendar", json!({"source": path}))
        } else if moving::is_export(&home::expand_tilde(&path, environment.variable("HOME"))) {
            Call::new(
                "import_export",
                json!({"path": path, "yes": yes, "data_only": given.get_flag("data-only")}),
            )
        } else {
            Call::new("import_data", json!({"path": path, "yes": yes}))
        };
        talk::once(environment, out, Input::Call(call))
    },
};

pub(super) const EXPORT: BuiltIn = BuiltIn {
    name: "export",
    arguments: |command| command.arg(path("folder").required(true)),
    run: |environment, out, given| {
        let Some(folder) = given.get_one::<PathBuf>("folder") else {
            return Ok(Exit::Usage);
        };
        talk::once(
            environment,
            out,
            Input::Call(Call::new("export_data", json!({"folder": folder.to_string_lossy()}))),
        )
    },
};
