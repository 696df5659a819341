//! Runs the owner's `claude` or `codex` program as a coding agent, with its own tools, in one project folder.

use std::path::Path;
use std::time::Duration;

use guanjia_messages::{ErrorKind, Result};
use guanjia_models::{Launch, Program};

use super::http;
use crate::config::{endpoints, keys};
use crate::plugin::Context;

/// A coding program that was found on this computer.
pub struct Coder(Launch);

impl Coder {
    /// Returns which program this is.
    pub fn program(&self) -> Program {
        self.0.program
    }

    /// Runs the program on `task` in `folder` for at most `limit`, and returns its report.
    pub fn run(&self, cx: &Context, task: &str, folder: &Path, limit: Duration) -> Result<String> {
        let report = guanjia_models::code(&self.0, task, folder, limit, cx.cancel());
        report.map_err(|error| http::to_error(ErrorKind::Model, self.0.program.command(), error))
    }
}

/// Finds the `wanted` program. By default that is the one that serves as the owner's model, or else the first that is
/// installed.
pub fn find(cx: &Context, wanted: Option<Program>) -> Result<Coder> {
    let launch = |program| endpoints::coder(cx.config(), program).map(Coder);
    let own = cx
        .config()
        .get(keys::MODEL_NAME)
        .and_then(Program::split)
        .map(|(program, _)| program);
    match wanted.or(own) {
        Some(program) => launch(program),
        None => launch(Program::ClaudeCode).or_else(|error| launch(Program::Codex).map_err(|_| error)),
    }
}
