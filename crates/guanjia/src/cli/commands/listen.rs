//! `guanjia listen`: does what is said in a recording.

use clap::Arg;
use guanjia_engine::{Input, Speaker};
use guanjia_store::home;

use super::BuiltIn;
use crate::cli::talk;
use crate::subcommands;

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "listen",
    arguments: |command| command.arg(Arg::new("file").value_name("FILE").required(true)),
    run: |environment, out, given| {
        let file = subcommands::joined(given, "file").unwrap_or_default();
        let recording = home::read_within_limit(file.as_ref())?;
        talk::once(environment, out, Input::Spoken(recording, Speaker::Owner))
    },
};
