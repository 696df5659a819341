//! What every chat app shares: who may speak, what has come in, and what is on its way out. All of it is stored, so a
//! kill loses nothing. Talking to the platforms is the front end's job.

mod contacts;
pub mod dispatch;
pub mod inbox;
pub mod outgoing;

use guanjia_messages::Result;
use guanjia_models::Cancel;
use guanjia_store::Json;
use rusqlite::OptionalExtension;

use crate::config::keys;
use crate::conversation::Conversation;
use crate::plugin::Assistant;
use crate::protocol::{FrontEnd, Participant, Party};
use crate::services::focus::Focus;

pub use crate::protocol::Address;
pub use contacts::{Contact, Invitation, Role};
pub use inbox::{Content, Incoming, Received, Standing};
pub use outgoing::{Button, OutgoingMessage, Press, QueuedMessage, Segment, SendFailure};

/// The chat apps, as settings and addresses name them.
pub const CHANNELS: [&str; 3] = ["telegram", "discord", "line"];
/// The channel that is this computer's own notifications.
pub const DESKTOP: &str = "desktop";
/// The channel that is the notifications of the owner's paired browsers.
pub const PUSH: &str = "push";

impl<'a> Conversation<'a> {
    /// Resumes the conversation of the chat at `address`. A new one is started if `afresh` is set, or after a long
    /// pause.
    pub fn in_chat(assistant: &'a Assistant, address: &Address, party: Party, afresh: bool) -> Result<Self> {
        let participant = Participant {
            party,
            front_end: FrontEnd::ChatApp,
        };
        let now = assistant.clock.now().timestamp().as_second();
        let since = now - assistant.config.get(keys::CHATS_PAUSE_MINUTES) as i64 * 60;
        assistant.store.write_unsynced(|db| {
            // A conversation that holds only notices is kept however old it is. It has no history to drop, and the
            // owner may still reply "done" to them.
            let sql = "SELECT conversation FROM chats JOIN conversations c ON c.id = conversation
                WHERE address = ? AND seat = ? AND (at > ? OR NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.id))";
            let current = db.query_row(sql, (Json(address), Json(&participant), since), |row| row.get(0)).optional()?;
            let mut conversation = match current.filter(|_| !afresh) {
                Some(id) => Self::resume(assistant, id)?,
                None => Self::start(assistant, participant)?,
            };
            db.execute("REPLACE INTO chats VALUES (?, ?, ?)", (Json(address), conversation.id()?, now))?;
            conversation.chat = Some(address.clone());
            conversation.speak(assistant.owners_lang());
            Ok(conversation)
        })
    }

    /// Puts in focus the record of the notice that has the button `key`, so that "it" means that record in a reply to
    /// the notice.
    pub fn point_at(&self, key: &str) -> Result<()> {
        let cancel = Cancel::new();
        let cx = self.context(&cancel);
        let sql = "SELECT about FROM buttons WHERE key = ? AND address = ? AND about IS NOT NULL";
        let about = cx
            .db()
            .query_row(sql, (key, Json(&self.chat)), |row| row.get(0))
            .optional()?;
        about.map_or(Ok(()), |Json(about)| Focus::load(&cx)?.after(&[about], true).save(&cx))
    }
}
