//! Filling in the templates that prompts are written as.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use serde_json::Value;

/// Fills in a prompt. The values are never read as template text.
pub(crate) fn render(template: &str, values: &Value) -> Result<String> {
    let mut environment = minijinja::Environment::new();
    environment.set_trim_blocks(true);
    let rendered = environment
        .render_str(template, values)
        .map(|prompt| prompt.trim_end().to_owned());
    rendered.map_err(|error| Error::new(ErrorKind::Config, msg!("prompt-broken", cause = error.to_string())))
}
