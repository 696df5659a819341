//! What every chat app shares: who may speak, what has come in, and what is on its way out. All of it is stored, so a
//! kill loses nothing. Talking to the platforms is the front end's job.

mod contacts;
mod dispatch;
mod inbox;
mod letters;

use std::path::PathBuf;
use std::time::Duration;

pub use contacts::{Contact, Invitation, Role};
pub use inbox::{Content, Incoming, Received, Standing};
pub use letters::{Button, Letter, Passage, Posted, Press, Setback};
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use crate::focus::Focus;
use crate::home::{create_private, private_folder};
use crate::store::Json;
use crate::{Assistant, Cancel, Context, Conversation, Error, Party, Result, Seat, Venue, View};

/// The chat apps, as settings and addresses name them.
pub const CHANNELS: [&str; 3] = ["telegram", "discord", "line"];
/// The channel that is this computer's own notifications.
pub const DESKTOP: &str = "desktop";

/// How long the copy of a file that was sent is kept.
pub const FILES_KEPT: Duration = Duration::from_secs(7 * 86_400);

/// One chat on one channel. A stored format.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Address {
    /// One of [`CHANNELS`], or [`DESKTOP`].
    pub channel: String,
    /// The platform's id for the chat.
    pub chat: String,
}

impl Address {
    /// The chat `chat` on `channel`.
    pub fn new(channel: &str, chat: impl Into<String>) -> Self {
        Self { channel: channel.to_owned(), chat: chat.into() }
    }
}

impl<'a> Conversation<'a> {
    /// The conversation of the chat at `address`. It starts afresh if asked to, or after a long pause.
    pub fn in_chat(assistant: &'a Assistant, address: &Address, party: Party, afresh: bool) -> Result<Self> {
        let (seat, now) = (Seat { party, venue: Venue::ChatApp }, assistant.clock.now().timestamp().as_second());
        let since = now - assistant.config.number("chats.pause_minutes") as i64 * 60;
        assistant.store.note(|db| {
            // One that holds only notices has nothing to forget, and "done" may still be said of them.
            let sql = "SELECT conversation FROM chats JOIN conversations c ON c.id = conversation
                WHERE address = ? AND seat = ? AND (at > ? OR NOT EXISTS (SELECT 1 FROM messages WHERE conversation = c.id))";
            let current = db.query_row(sql, (Json(address), Json(&seat), since), |row| row.get(0)).optional()?;
            let mut conversation = match current.filter(|_| !afresh) {
                Some(id) => Self::resume(assistant, id)?,
                None => Self::start(assistant, seat)?,
            };
            db.execute("REPLACE INTO chats VALUES (?, ?, ?)", (Json(address), conversation.id()?, now))?;
            conversation.chat = Some(address.clone());
            conversation.speak(assistant.owners_lang());
            Ok(conversation)
        })
    }

    /// Makes "it" mean what the notice with the button `key` is about, as the next message is a reply to that.
    pub fn point_at(&self, key: &str) -> Result<()> {
        let cancel = Cancel::new();
        let (cx, sql) =
            (self.context(&cancel), "SELECT about FROM buttons WHERE key = ? AND address = ? AND about IS NOT NULL");
        let about = cx.db().query_row(sql, (key, Json(&self.chat)), |row| row.get(0)).optional()?;
        about.map_or(Ok(()), |Json(about)| Focus::load(&cx)?.after(&[about], true).save(&cx))
    }
}

/// Keeps `content` for a week as the file `name`, in a folder whose name cannot be guessed, and returns its path.
pub fn keep_sent_file(home: &crate::Home, name: &str, content: &[u8]) -> Result<PathBuf> {
    let random = ring::rand::generate::<[u8; 16]>(&ring::rand::SystemRandom::new());
    let random = random.map_err(|_| Error::new(crate::ErrorKind::Storage, crate::msg!("no-randomness")))?.expose();
    let folder = home.sent_files().join(format!("{:032x}", u128::from_be_bytes(random)));
    private_folder(&folder)?;
    let path = folder.join(crate::text::file_name(name));
    let written = create_private(&path).and_then(|mut file| std::io::Write::write_all(&mut file, content));
    written.map_err(|error| Error::io(&path, &error))?;
    Ok(path)
}

/// Removes the copies of files that were sent more than a week ago.
pub(crate) fn remove_old_sent_files(home: &crate::Home) {
    for old in std::fs::read_dir(home.sent_files()).into_iter().flatten().flatten() {
        if crate::home::age_of(&old.path()) > Some(FILES_KEPT) {
            let _ = std::fs::remove_dir_all(old.path());
        }
    }
}

impl Context<'_> {
    /// The chat that this call comes from.
    pub fn chat(&self) -> Option<Address> {
        self.caller.chat.cloned()
    }

    /// A view that sends `content` to the chat as the file `name`. A copy is kept for a week, out of any tool's reach.
    pub fn hand_over(&self, name: &str, content: &[u8]) -> Result<View> {
        Ok(View::default().file(&keep_sent_file(self.home(), name, content)?))
    }
}
