//! Secrets that a plugin comes to hold, such as a calendar's private address. Each is a private file beside the
//! settings, so none is in the database, the journal or a backup.

use std::path::PathBuf;

use crate::erasure::UNDO_HOURS;
use crate::home::{age_of, private_folder, read_text, replace_file};
use crate::{Context, Error, ErrorKind, Msg, Result, msg};

impl Context<'_> {
    /// Asks the owner for a secret, unseen.
    pub fn ask_secret(&self, prompt: Msg) -> Result<String> {
        let read = self.assistant.secret_reader.as_ref().filter(|_| !self.is_for_model());
        let secret = read.map(|read| read(&self.say(prompt))).transpose()?;
        secret.filter(|secret| !secret.is_empty()).ok_or_else(|| Error::invalid(msg!("secret-none")))
    }

    /// Keeps `secret` under a `name` that the program chose.
    pub fn keep_secret(&self, name: &str, secret: &str) -> Result<()> {
        let path = self.secret_file(name);
        path.ancestors().skip(1).take(2).try_for_each(private_folder)?;
        replace_file(&path, secret)
    }

    /// The secret that was kept under `name`.
    pub fn secret(&self, name: &str) -> Result<String> {
        let path = self.secret_file(name);
        read_text(&path)?.ok_or_else(|| Error::new(ErrorKind::Config, msg!("secret-gone", path = &*path)))
    }

    /// Erases the secrets whose names start with `prefix` and are not `in_use`, once no undo can need them.
    pub fn erase_unused_secrets(&self, prefix: &str, in_use: &[&str]) -> Result<()> {
        for file in std::fs::read_dir(self.home().config.join("secrets")).into_iter().flatten().flatten() {
            let name = file.file_name().to_string_lossy().into_owned();
            if !name.starts_with(prefix) || in_use.contains(&name.as_str()) {
                continue;
            }
            let has_expired = match self.journal().last_mention_of(&name)? {
                Some(at) => self.second() - at >= UNDO_HOURS * 3600,
                // It may be one that another process is about to journal, or that a restore has dropped.
                None => age_of(&file.path()).is_some_and(|age| age.as_secs() >= UNDO_HOURS.unsigned_abs() * 3600),
            };
            if has_expired {
                std::fs::remove_file(file.path()).map_err(|error| Error::io(&file.path(), &error))?;
            }
        }
        Ok(())
    }

    /// An imported record could give any name, so none may lead out of the folder.
    fn secret_file(&self, name: &str) -> PathBuf {
        self.home().config.join("secrets").join(std::path::Path::new(name).file_name().unwrap_or_default())
    }
}
