//! Pairing: the people and groups that may talk to the assistant in a chat app, and the one-time codes that admit them.

use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::{Id, Json, UnixTime};
use ring::digest::{SHA256, digest};
use ring::rand::{SystemRandom, generate};
use rusqlite::{Connection, OptionalExtension};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Incoming;
use crate::plugin::record::WritePermit;
use crate::plugin::{Authority, Context, Record};
use crate::protocol::{Address, Party};

/// Thirty-two characters, none of which looks like another.
const ALPHABET: &[u8; 32] = b"23456789ABCDEFGHJKLMNPQRSTUVWXYZ";
/// Ten characters of five bits each give a code fifty bits of randomness.
const CODE_LENGTH: usize = 10;

/// What someone is paired as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The owner, in private.
    #[default]
    Owner,
    /// Someone else, in private.
    Guest,
    /// Everyone in one group.
    Group,
}

/// A person or group that may speak to the assistant. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Its id.
    pub id: Id<Self>,
    /// What they are paired as.
    pub role: Role,
    /// Their chat.
    pub address: Address,
    /// The platform's id for whoever sent the code.
    pub sender: String,
    /// What that person calls themselves.
    pub name: String,
}

/// A code that has been given out. A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    /// Its id.
    pub id: Id<Self>,
    /// The chat app in which the code works.
    pub channel: String,
    /// The role that whoever sends the code is given.
    pub role: Role,
    /// When it stops working.
    pub expires_at: UnixTime,
    /// The SHA-256 digest of the code. The code itself is not stored, since the journal would then hold it.
    digest: Vec<u8>,
}

fn all<T: DeserializeOwned>(db: &Connection, sql: &'static str) -> Result<Vec<T>> {
    Ok(db
        .prepare_cached(sql)?
        .query_map([], |row| row.get(0).map(|Json(one)| one))?
        .collect::<Result<_, _>>()?)
}

impl Contact {
    /// Everyone who is paired, the earliest first.
    pub fn all(db: &Connection) -> Result<Vec<Self>> {
        all(db, "SELECT body FROM contacts ORDER BY id")
    }

    /// Returns the party that the sender of `incoming` speaks as, or `None` if the message is not from this contact. In
    /// a group, even the owner speaks as the group.
    pub(super) fn party_of(&self, incoming: &Incoming) -> Option<Party> {
        match self.role {
            _ if self.address != incoming.chat => None,
            Role::Group => Some(Party::Group),
            _ if incoming.in_group || self.sender != incoming.sender => None,
            Role::Guest => Some(Party::Guest),
            Role::Owner => Some(Party::Owner),
        }
    }
}

impl Invitation {
    /// Creates an invitation with a random code, and returns both.
    pub fn issue(id: Id<Self>, channel: String, role: Role, expires_at: UnixTime) -> Result<(Self, String)> {
        let random = generate::<[u8; CODE_LENGTH]>(&SystemRandom::new());
        let random = random
            .map_err(|_| Error::new(ErrorKind::Storage, msg!("no-randomness")))?
            .expose();
        let mut code: String = random
            .iter()
            .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]))
            .collect();
        let digest = digest(&SHA256, code.as_bytes()).as_ref().to_vec();
        code.insert(CODE_LENGTH / 2, '-');
        Ok((
            Self {
                id,
                channel,
                role,
                expires_at,
                digest,
            },
            code,
        ))
    }

    /// Every invitation, expired ones included.
    pub fn all(db: &Connection) -> Result<Vec<Self>> {
        all(db, "SELECT body FROM invitations ORDER BY id")
    }

    /// Returns `message` as a normalised code, if it has the form of one. Telegram's links put `/start` before the
    /// code.
    pub(super) fn code_in(message: &str) -> Option<String> {
        let folded = guanjia_when::text::fold(message.get(..message.len().min(100))?);
        let code = folded
            .trim()
            .trim_start_matches("/start")
            .trim()
            .replacen('-', "", 1)
            .to_ascii_uppercase();
        (code.len() == CODE_LENGTH && code.bytes().all(|byte| ALPHABET.contains(&byte))).then_some(code)
    }

    /// Finds the unexpired invitation to `channel` whose code is `message`.
    pub fn answered_by(db: &Connection, channel: &str, message: &str, now: UnixTime) -> Result<Option<Self>> {
        let Some(code) = Self::code_in(message) else {
            return Ok(None);
        };
        let given = digest(&SHA256, code.as_bytes());
        Ok(Self::all(db)?
            .into_iter()
            .find(|one| one.channel == channel && now < one.expires_at && one.digest == given.as_ref()))
    }
}

macro_rules! record_as_json {
    ($record:ty, $kind:literal, $table:literal, $description:expr) => {
        impl Record for $record {
            const KIND: &'static str = $kind;
            const TABLE: &'static str = $table;
            const AUTHORITY: Authority = Authority::Permission;

            fn description(&self) -> String {
                $description(self)
            }

            fn id(&self) -> Id<Self> {
                self.id
            }

            fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
                let found = db.query_row(
                    concat!("SELECT body FROM ", $table, " WHERE id = ?"),
                    [id],
                    |row| row.get(0),
                );
                Ok(found.optional()?.map(|Json(one)| one))
            }

            fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
                Ok(cx
                    .db()
                    .execute(
                        concat!("REPLACE INTO ", $table, " VALUES (?, ?)"),
                        (self.id, Json(self)),
                    )
                    .map(drop)?)
            }

            fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
                Ok(db
                    .execute(concat!("DELETE FROM ", $table, " WHERE id = ?"), [id])
                    .map(drop)?)
            }
        }
    };
}

record_as_json!(Contact, "contact", "contacts", |contact: &Contact| {
    format!(
        "{} {} ({} {}, {:?})",
        contact.address.channel, contact.name, contact.address.chat, contact.sender, contact.role
    )
});
record_as_json!(Invitation, "invitation", "invitations", |invitation: &Invitation| {
    invitation.channel.clone()
});
