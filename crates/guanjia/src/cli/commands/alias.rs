//! The `gj` shell alias that `setup` offers to install.

use std::fs::OpenOptions;
use std::io::Write;
use std::path::{Path, PathBuf};

use guanjia_messages::{Error, Result};

use super::Environment;

/// A line for a shell's start-up file.
pub(super) struct Alias {
    pub(super) line: &'static str,
    pub(super) file: PathBuf,
}

impl Alias {
    /// Returns the alias for the owner's shell, or `None` if the shell is unknown or `gj` is already defined.
    pub(super) fn offer(environment: &Environment) -> Option<Self> {
        let home = environment.variable("HOME")?;
        let (line, folder, file) = match Path::new(environment.variable("SHELL")?).file_name()?.to_str()? {
            // Without noglob, zsh refuses any sentence with a ? or * in it.
            "zsh" => (
                "alias gj='noglob guanjia'",
                environment.variable("ZDOTDIR").unwrap_or(home),
                ".zshrc",
            ),
            "bash" => ("alias gj=guanjia", home, ".bashrc"),
            "fish" => ("alias gj guanjia", home, ".config/fish/config.fish"),
            _ => return None,
        };
        let file = Path::new(folder).join(file);
        let is_taken = std::fs::read(&file).is_ok_and(|bytes| {
            String::from_utf8_lossy(&bytes)
                .lines()
                .any(|line| line.starts_with("alias gj=") || line.starts_with("alias gj "))
        });
        (!is_taken).then_some(Self { line, file })
    }

    pub(super) fn install(&self) -> Result<()> {
        let file = OpenOptions::new().append(true).create(true).open(&self.file);
        file.and_then(|mut file| writeln!(file, "\n{}", self.line))
            .map_err(|error| Error::io(&self.file, &error))
    }
}
