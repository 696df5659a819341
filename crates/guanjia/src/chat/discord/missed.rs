//! The gateway does not keep messages for a bot that is away, so the owner's are read from their chat's history.

use std::path::PathBuf;

use guanjia_core::chats::{Contact, Incoming, Role, Setback};
use guanjia_core::{Cancel, home};
use serde_json::Value;

use super::{Discord, NAME};
use crate::chat::Failure;
use crate::chat::api::{items, json, words};

/// As long as Telegram keeps a message. An older request is unlikely to be wanted still.
const MAX_AGE_SECONDS: i64 = 86_400;

impl Discord {
    /// Holds the id of the last private message. It is not in the database, or a restore would have messages run again.
    fn heard_file(&self) -> PathBuf {
        self.api.link.home.data.join("discord-heard")
    }

    fn last_heard(&self) -> Option<u64> {
        home::read_text(&self.heard_file()).ok()??.parse().ok()
    }

    pub(super) fn mark_heard(&self, message: &Incoming) -> Result<(), Failure> {
        if !message.in_group && message.key.parse().ok() > self.last_heard() {
            home::replace_file(&self.heard_file(), &message.key)?;
        }
        Ok(())
    }

    /// What has come to the owner's chat since the last that was heard, the oldest first.
    pub(super) fn missed(&self, cancel: &Cancel) -> Result<Vec<Value>, Failure> {
        let contacts = Contact::all(self.api.link.store().db())?;
        let owner = contacts.iter().find(|one| one.role == Role::Owner && one.address.channel == NAME);
        let Some((owner, heard)) = owner.zip(self.last_heard()) else { return Ok(Vec::new()) };
        let latest = match self.call(&format!("/channels/{}/messages?limit=100", owner.address.chat), None, cancel) {
            Ok(response) => json(&response),
            Err(failure) if failure.setback == Setback::Passing => return Err(failure),
            // A chat that is gone must not keep the others from being heard.
            Err(_) => Value::Null,
        };
        let oldest = self.api.link.clock.now().timestamp().as_second() - MAX_AGE_SECONDS;
        // Ids grow with time.
        let id = |message: &Value| words(&message["id"]).parse::<u64>().unwrap_or(0);
        let is_missed = |message: &&Value| id(message) > heard && super::sent_at(message) >= Some(oldest);
        let mut missed: Vec<Value> = items(&latest).filter(is_missed).cloned().collect();
        missed.sort_by_key(id);
        Ok(missed)
    }
}
