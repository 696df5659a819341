//! Lets the owner edit a text in their own editor.

use std::io;
use std::process::Command;

use guanjia_engine::config::{Variables, without_secrets};
use guanjia_messages::{Error, Result, msg};

/// The size limit for the edited file, far above that of the longest plan.
const MAX_BYTES: u64 = 128 << 20;

/// Opens `text` in `$VISUAL` or `$EDITOR` on the terminal, and returns what was saved.
pub(crate) fn edit(variables: &Variables, text: &str) -> Result<String> {
    let line = ["VISUAL", "EDITOR"]
        .iter()
        .find_map(|name| variables.get(*name))
        .map_or("vi", String::as_str);
    let failed = |cause: String| Error::invalid(msg!("editor-failed", editor = line, cause = cause));
    let words = shlex::split(line).unwrap_or_default();
    let run = || -> io::Result<Vec<u8>> {
        let (program, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
        let draft = tempfile::Builder::new().prefix("guanjia-").suffix(".txt").tempfile()?;
        std::fs::write(&draft, text)?;
        let mut editor = Command::new(program);
        editor
            .args(arguments)
            .arg(draft.path())
            .env_clear()
            .envs(without_secrets(variables));
        match editor.status()? {
            status if !status.success() => Err(io::Error::other(status.to_string())),
            _ if draft.path().metadata()?.len() > MAX_BYTES => Err(io::ErrorKind::FileTooLarge.into()),
            _ => std::fs::read(&draft),
        }
    };
    let saved = run().map_err(|error| failed(error.to_string()))?;
    guanjia_documents::plain(&saved)
        .map(|saved| saved.text)
        .ok_or_else(|| failed(io::ErrorKind::InvalidData.to_string()))
}
