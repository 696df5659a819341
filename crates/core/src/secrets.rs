//! Secrets that a plugin comes to hold, such as a calendar's private address. Each is a private file beside the
//! settings, so none is in the database, the journal or a backup.

use std::path::PathBuf;

use crate::home::{private_folder, read_text, replace_file};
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

    fn secret_file(&self, name: &str) -> PathBuf {
        self.home().config.join("secrets").join(name)
    }
}
