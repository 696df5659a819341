//! `guanjia completions`: a completion script for a shell.

use clap::Arg;
use clap_complete::Shell;

use super::{BuiltIn, Exit, grammar};

pub(super) const COMMAND: BuiltIn = BuiltIn {
    name: "completions",
    arguments: |command| {
        command.arg(
            Arg::new("shell")
                .value_name("SHELL")
                .required(true)
                .value_parser(clap::value_parser!(Shell))
                .hide_possible_values(true),
        )
    },
    run: |environment, out, given| {
        let Some(shell) = given.get_one::<Shell>("shell") else {
            return Ok(Exit::Usage);
        };
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(*shell, &mut grammar::tree(environment), "guanjia", &mut script);
        out.raw(&String::from_utf8_lossy(&script));
        Ok(Exit::Done)
    },
};
