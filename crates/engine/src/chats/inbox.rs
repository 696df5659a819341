//! The stored queue of messages from chat apps. A message is checked against the contacts and rate limits, stored
//! before it is acknowledged to the platform, and then handled once, in order.

use guanjia_messages::Result;
use guanjia_store::{Id, Json, Store, UnixTime};
use jiff::SignedDuration;
use rusqlite::OptionalExtension;
use serde::{Deserialize, Serialize};

use super::{Contact, Invitation, OutgoingMessage, outgoing};
use crate::config::{Config, keys};
use crate::protocol::{Address, Party};

const HOUR: i64 = 3600;
/// No platform delivers a message again after this long.
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);
/// How many pairing codes may be tried in an hour: by one sender, and by all senders together.
const GUESSES: (u64, u64) = (5, 200);

/// A message as a channel hands it in. One in a group must be addressed to the assistant. A stored format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incoming {
    /// The platform's id for the message, by which a duplicate delivery is recognised.
    pub key: String,
    /// Where it was sent.
    pub chat: Address,
    /// Whether that is a group.
    pub in_group: bool,
    /// The platform's id for its sender.
    pub sender: String,
    /// What they call themselves.
    pub name: String,
    /// When it was sent, if the platform says.
    pub sent_at: Option<UnixTime>,
    /// The key of a button on the message that it replies to.
    pub quoted_button: Option<String>,
    /// What is in it.
    pub content: Content,
}

/// What is in a message.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    /// The sender's own words.
    Text(String),
    /// Someone else's words, which the sender forwarded.
    Forwarded(String),
    /// A voice note that the sender recorded. This is what the channel needs to fetch it.
    Voice(String),
    /// A voice note that the sender either recorded or forwarded, on a channel that does not say which.
    UnattributedVoice(String),
    /// A picture, someone else's recording, or any other file.
    File {
        /// The words that came with it.
        caption: String,
        /// What the channel needs to fetch it.
        reference: String,
    },
    /// A button was pressed. This holds its key.
    Press(String),
    /// A sticker, a location or the like.
    Other,
}

/// How a message was admitted.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    /// Its sender may speak, as this party.
    Speaks(Party),
    /// It is a valid pairing code.
    Pairs,
    /// It is the first message over its chat's rate limit. Later ones are ignored.
    OverLimit,
}

/// A message that was admitted. A stored format.
#[derive(Serialize, Deserialize)]
pub struct Received {
    #[serde(skip)]
    id: Id<Received>,
    /// The message.
    pub incoming: Incoming,
    /// How it was admitted.
    pub standing: Standing,
    /// Whether it arrived before the reply to the previous message was sent, and so cannot be an answer to that reply.
    pub is_early: bool,
    /// Whether a process that has since died had begun on it.
    #[serde(skip)]
    pub was_begun: bool,
}

/// Stores `incoming` unless it is known already or is to be ignored, and returns how it was admitted.
pub fn receive(store: &Store, incoming: Incoming, config: &Config) -> Result<Option<Standing>> {
    let key = format!("{} {}", incoming.chat.channel, incoming.key);
    let address = Json(incoming.chat.clone());
    store.write(|db| {
        if db.prepare("SELECT 1 FROM inbox WHERE key = ?")?.exists([&key])? {
            return Ok(None);
        }
        let Some(standing) = admit(store, &incoming, config)? else {
            return Ok(None);
        };
        let behind = "SELECT 1 FROM inbox WHERE address = ?1 AND body IS NOT NULL
            UNION ALL SELECT 1 FROM letters WHERE address = ?1 AND notice IS NULL AND NOT is_sending";
        let is_early = db.prepare(behind)?.exists([&address])?;
        let received = Received {
            id: Id::default(),
            incoming,
            standing: standing.clone(),
            is_early,
            was_begun: false,
        };
        db.execute(
            "DELETE FROM inbox WHERE body IS NULL AND at < ?",
            [store.unix_time() - REMEMBERED_FOR],
        )?;
        let row = (key, &address, store.unix_time(), Json(received));
        db.execute("INSERT INTO inbox (key, address, at, body) VALUES (?, ?, ?, ?)", row)?;
        Ok(Some(standing))
    })
}

/// Decides how `incoming` is admitted, counting it against the rate limits. `None` means that it is ignored.
fn admit(store: &Store, incoming: &Incoming, config: &Config) -> Result<Option<Standing>> {
    let Address { channel, chat } = &incoming.chat;
    let party = Contact::all(store.db())?
        .iter()
        .find_map(|contact| contact.party_of(incoming));
    if let Content::Text(text) = &incoming.content
        && Invitation::code_in(text).is_some()
        && store.tally(&format!("guesses {channel} {}", incoming.sender), HOUR)? <= GUESSES.0
        && store.tally("guesses", HOUR)? <= GUESSES.1
        && Invitation::answered_by(store.db(), channel, text, store.unix_time())?.is_some()
    {
        return Ok(Some(Standing::Pairs));
    }
    let is_welcome = !incoming.in_group && config.get(keys::CHATS_STRANGERS) == Some("guest");
    Ok(match party.or(is_welcome.then_some(Party::Guest)) {
        Some(Party::Owner) => Some(Standing::Speaks(Party::Owner)),
        Some(party) if !matches!(incoming.content, Content::Press(_)) => {
            let count = store.tally(&format!("messages {channel} {chat}"), HOUR)?;
            match count.saturating_sub(config.get(keys::CHATS_GUEST_MESSAGES)) {
                0 => Some(Standing::Speaks(party)),
                1 => Some(Standing::OverLimit),
                _ => None,
            }
        }
        _ => None,
    })
}

/// The chats that have a message waiting, each with whether it is the owner's.
pub fn waiting_chats(store: &Store) -> Result<Vec<(Address, bool)>> {
    let sql =
        "SELECT address, max(body ->> '$.standing.speaks' IS 'owner') FROM inbox WHERE body IS NOT NULL GROUP BY 1";
    let mut query = store.db().prepare_cached(sql)?;
    Ok(query
        .query_map([], |row| {
            row.try_into().map(|(Json(chat), is_owners)| (chat, is_owners))
        })?
        .collect::<Result<_, _>>()?)
}

/// Returns the oldest waiting message in `chat`, and marks it as begun.
pub fn begin_next(store: &Store, chat: &Address) -> Result<Option<Received>> {
    store.write(|db| {
        let sql = "SELECT id, body, is_begun FROM inbox WHERE address = ? AND body IS NOT NULL ORDER BY id";
        let Some(row) = db.query_row(sql, [Json(chat)], |row| row.try_into()).optional()? else {
            return Ok(None);
        };
        let (id, Json(received), was_begun): (Id<Received>, Json<Received>, bool) = row;
        db.execute("UPDATE inbox SET is_begun = 1 WHERE id = ?", [id])?;
        Ok(Some(Received {
            id,
            was_begun,
            ..received
        }))
    })
}

/// Marks `received` as handled and queues its reply, in one step.
pub fn answer(store: &Store, received: &Received, reply: &OutgoingMessage) -> Result<()> {
    let chat = &received.incoming.chat;
    store.write(|db| {
        db.execute("UPDATE inbox SET body = NULL WHERE id = ?", [received.id])?;
        // The chat is evidently reachable, so unsent messages to it are retried at once. A stuck reply is merged with
        // this one, since LINE may accept only one reply for each message.
        let stuck = "DELETE FROM letters WHERE address = ?1 AND notice IS NULL AND sent = 0 AND next_at > ?2
            AND id = (SELECT max(id) FROM letters WHERE address = ?1 AND notice IS NULL) RETURNING body";
        let stuck = db
            .query_row(
                stuck,
                (Json(chat), store.unix_time() + SignedDuration::from_secs(1)),
                |row| row.get::<_, Json<OutgoingMessage>>(0),
            )
            .optional()?;
        db.execute("UPDATE letters SET next_at = 0 WHERE address = ?", [Json(chat)])?;
        let passages: Vec<_> = stuck
            .into_iter()
            .flat_map(|stuck| stuck.0.passages)
            .chain(reply.passages.clone())
            .collect();
        if passages.is_empty() {
            Ok(())
        } else {
            outgoing::queue(
                store,
                chat,
                &OutgoingMessage {
                    passages,
                    buttons: reply.buttons.clone(),
                },
                None,
            )
        }
    })
}
