//! Catches up on the owner's Discord messages after a disconnection. The gateway does not keep messages for a bot that
//! is offline, so they are read from the chat's history.

use std::path::PathBuf;

use guanjia_documents::read_text_file;
use guanjia_engine::chats::{Contact, Incoming, Role, SendFailure};
use guanjia_messages::msg;
use guanjia_models::Cancel;
use guanjia_store::UnixTime;
use guanjia_store::home;
use jiff::SignedDuration;
use serde_json::Value;

use super::{Discord, NAME};
use crate::chat::api::{items, json, words};
use crate::chat::{Failure, locked};

/// Older messages are skipped, as they are unlikely to be wanted still. Telegram keeps messages for the same time.
const MAX_AGE: SignedDuration = SignedDuration::from_hours(24);
/// The most messages that Discord gives at a time.
const PAGE: usize = 100;

impl Discord {
    /// The file that holds the id of the last private message received. It is kept out of the database, because
    /// restoring a backup would otherwise make messages run again.
    fn heard_file(&self) -> PathBuf {
        self.api.link.home.data.join("discord-heard")
    }

    fn last_heard(&self) -> Option<u64> {
        read_text_file(&self.heard_file()).ok()??.parse().ok()
    }

    pub(super) fn mark_heard(&self, message: &Incoming) -> Result<(), Failure> {
        if !message.in_group && message.key.parse().ok() > self.last_heard() {
            home::replace_file(&self.heard_file(), &message.key)?;
        }
        Ok(())
    }

    /// Returns the messages in the owner's chat that are newer than the last one received, oldest first. Only the
    /// latest [`PAGE`] are fetched, and those older than [`MAX_AGE`] are skipped. Either loss sets a warning.
    pub(super) fn missed(&self, cancel: &Cancel) -> Result<Vec<Value>, Failure> {
        let contacts = Contact::all(self.api.link.store().db())?;
        let owner = contacts
            .iter()
            .find(|one| one.role == Role::Owner && one.address.channel == NAME);
        let Some((owner, heard)) = owner.zip(self.last_heard()) else {
            return Ok(Vec::new());
        };
        let latest = match self.call(
            &format!("/channels/{}/messages?limit={PAGE}", owner.address.chat),
            None,
            cancel,
        ) {
            Ok(response) => json(&response),
            Err(failure) if failure.failure_kind == SendFailure::Temporary => return Err(failure),
            // A deleted chat must not stop the channel from listening to other chats.
            Err(_) => Value::Null,
        };
        let oldest = UnixTime::from(&self.api.link.clock.now()) - MAX_AGE;
        // Ids grow with time.
        let id = |message: &Value| words(&message["id"]).parse::<u64>().unwrap_or(0);
        let unheard: Vec<Value> = items(&latest).filter(|message| id(message) > heard).cloned().collect();
        let is_page_full = unheard.len() >= PAGE;
        let (mut missed, stale): (Vec<Value>, Vec<Value>) = unheard
            .into_iter()
            .partition(|message| super::sent_at(message) >= Some(oldest));
        let stale = stale
            .iter()
            .filter(|message| message["author"]["bot"] != true)
            .map(id)
            .max();
        if is_page_full || stale.is_some() {
            *locked(&self.warning) = Some(msg!("discord-left-unread", count = PAGE));
        }
        // Messages that were too old count as received, so that the next connection does not warn of them again.
        if let Some(last) = stale {
            home::replace_file(&self.heard_file(), last.to_string())?;
        }
        missed.sort_by_key(id);
        Ok(missed)
    }
}
