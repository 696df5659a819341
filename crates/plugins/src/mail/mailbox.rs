//! A [`Mailbox`], which is one connected account, and a [`Place`], which is where one message is in it.

use guanjia_engine::plugin::lookup::Named;
use guanjia_engine::plugin::record::WritePermit;
use guanjia_engine::services::secrets;
use guanjia_engine::{Authority, Context, Record};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::{Id, Json};
use rusqlite::{Connection, OptionalExtension};
use serde::{Deserialize, Serialize};
use url::Url;

/// How the names of the files with passwords start.
pub(super) const SECRET_PREFIX: &str = "mail-";
const TLS_PORT: u16 = 993;
const STARTTLS_PORT: u16 = 143;

/// The servers of some providers, each with the domains of its addresses.
const PROVIDERS: [(&str, &[&str]); 4] = [
    ("imap.gmail.com", &["gmail.com", "googlemail.com"]),
    ("imap.mail.me.com", &["icloud.com", "me.com", "mac.com"]),
    ("imap.mail.yahoo.com", &["yahoo.com", "yahoo.com.tw", "ymail.com"]),
    ("imap.fastmail.com", &["fastmail.com"]),
];
/// Microsoft's, which take no password of any kind.
const OUTLOOK: [&str; 5] = ["outlook", "hotmail", "live", "msn", "office365"];

/// A stored format.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Mailbox {
    pub(super) id: Id<Self>,
    pub(super) address: String,
    pub(super) user: String,
    pub(super) server: Server,
    /// The name of the private file that has its password.
    pub(super) secret: String,
}

/// A stored format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Server {
    pub(super) host: String,
    pub(super) port: u16,
    /// Whether TLS starts at once. Otherwise it starts on request, unless the server is on this computer.
    pub(super) has_tls_port: bool,
}

impl Server {
    /// The server that the owner has `given` as `HOST`, `HOST:PORT` or an address, or else the usual one for `address`.
    pub(super) fn of(address: &str, given: Option<&str>) -> Result<Self> {
        let domain = address.rsplit('@').next().unwrap_or_default().to_lowercase();
        let usual = PROVIDERS
            .iter()
            .find(|(_, domains)| domains.contains(&domain.as_str()))
            .map(|(host, _)| *host);
        let named = given.unwrap_or(&domain).to_lowercase();
        let is_outlook = |name: &&str| {
            [".com", ".com.tw", ".tw"].iter().any(|ending| {
                format!(".{}", named.split(':').next().unwrap_or_default()).ends_with(&format!(".{name}{ending}"))
            })
        };
        if OUTLOOK.iter().any(is_outlook) {
            return Err(Error::invalid(msg!("mail-outlook")));
        }
        let written = given
            .or(usual)
            .ok_or_else(|| Error::invalid(msg!("mail-which-server", domain = &domain)))?;
        let (scheme, rest) = written.split_once("://").unwrap_or(("", written));
        let url = Url::parse(&format!("https://{rest}"))
            .ok()
            .filter(|url| url.password().is_none() && ["", "imap", "imaps"].contains(&scheme));
        let url = url.ok_or_else(|| Error::invalid(msg!("mail-bad-server")))?;
        let port = url
            .port()
            .unwrap_or(if scheme == "imap" { STARTTLS_PORT } else { TLS_PORT });
        let is_plain_by_habit = port == STARTTLS_PORT || (guanjia_models::is_loopback(&url) && port != TLS_PORT);
        Ok(Self {
            host: url.host_str().unwrap_or_default().trim_matches(['[', ']']).to_owned(),
            port,
            has_tls_port: scheme == "imaps" || (scheme.is_empty() && !is_plain_by_habit),
        })
    }

    pub(super) fn is_on_this_computer(&self) -> bool {
        self.host == "localhost"
            || self
                .host
                .parse::<std::net::IpAddr>()
                .is_ok_and(|address| address.is_loopback())
    }
}

impl Record for Mailbox {
    const KIND: &'static str = "mailbox";
    const TABLE: &'static str = "mailboxes";
    const AUTHORITY: Authority = Authority::Automation;

    fn id(&self) -> Id<Self> {
        self.id
    }

    fn load(db: &Connection, id: Id<Self>) -> Result<Option<Self>> {
        let found = db.query_row("SELECT body FROM mailboxes WHERE id = ?", [id], |row| row.get(0));
        Ok(found.optional()?.map(|Json(one)| one))
    }

    fn save(&self, cx: &Context, _: WritePermit) -> Result<()> {
        cx.db()
            .execute("REPLACE INTO mailboxes VALUES (?, ?)", (self.id, Json(self)))?;
        Ok(())
    }

    fn delete(db: &Connection, id: Id<Self>, _: WritePermit) -> Result<()> {
        db.execute("DELETE FROM mail_numbers WHERE mailbox = ?", [id])?;
        db.execute("DELETE FROM mailboxes WHERE id = ?", [id])?;
        Ok(())
    }

    fn description(&self) -> String {
        format!("{} ({})", self.address, self.server.host)
    }
}

impl Named for Mailbox {
    fn name(&self) -> &str {
        &self.address
    }

    fn is_outside_text(&self) -> bool {
        false
    }
}

impl Mailbox {
    pub(super) fn all(cx: &Context) -> Result<Vec<Self>> {
        let mut query = cx.db().prepare_cached("SELECT body FROM mailboxes ORDER BY id")?;
        Ok(query
            .query_map([], |row| row.get(0).map(|Json(one)| one))?
            .collect::<Result<_, _>>()?)
    }

    /// Declares that the call's result or error has text from this account.
    pub(super) fn declare_outside_text(&self, cx: &Context) {
        cx.read_outside(cx.say(msg!("mail-as-source", address = &self.address)));
    }
}

/// Fails if the journal's `mailbox` is about to come back, and its password has been erased.
pub(super) fn check_password_is_kept(cx: &Context, mailbox: &serde_json::Value) -> Result<()> {
    match Mailbox::deserialize(mailbox) {
        Ok(mailbox) if !secrets::exists(cx, &mailbox.secret) => {
            Err(Error::new(ErrorKind::NotFound, msg!("mail-password-erased")))
        }
        _ => Ok(()),
    }
}

/// Where a message is.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Place {
    pub(super) mailbox: Mailbox,
    /// In the server's own spelling.
    pub(super) folder: String,
    pub(super) validity: u32,
    pub(super) uid: u32,
}

impl Place {
    /// The number that the owner knows the message by, which is the same each time that it is listed.
    pub(super) fn number(&self, db: &Connection) -> Result<Id<Self>> {
        let key = (self.mailbox.id, &self.folder, self.validity, self.uid);
        let sql = "SELECT id FROM mail_numbers WHERE mailbox = ? AND folder = ? AND validity = ? AND uid = ?";
        if let Some(number) = db.prepare_cached(sql)?.query_row(key, |row| row.get(0)).optional()? {
            return Ok(number);
        }
        db.prepare_cached("INSERT INTO mail_numbers VALUES (NULL, ?, ?, ?, ?)")?
            .execute(key)?;
        Ok(Id::new(db.last_insert_rowid()))
    }

    pub(super) fn numbered(cx: &Context, number: Id<Self>) -> Result<Self> {
        if Mailbox::all(cx)?.is_empty() {
            return Err(Error::new(ErrorKind::Config, msg!("mail-none")));
        }
        let unknown = || Error::new(ErrorKind::NotFound, msg!("mail-unknown", id = number));
        let sql = "SELECT mailbox, folder, validity, uid FROM mail_numbers WHERE id = ?";
        let row = cx.db().query_row(sql, [number], |row| row.try_into()).optional()?;
        let (mailbox, folder, validity, uid) = row.ok_or_else(unknown)?;
        Ok(Self {
            mailbox: Mailbox::load(cx.db(), mailbox)?.ok_or_else(unknown)?,
            folder,
            validity,
            uid,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::Server;

    #[test]
    fn a_password_goes_unprotected_only_to_this_computer() {
        for (address, given, expected) in [
            ("a@Gmail.com", None, Some(("imap.gmail.com", 993, true, false))),
            ("a@me.com", None, Some(("imap.mail.me.com", 993, true, false))),
            (
                "a@b.example",
                Some("mail.b.example"),
                Some(("mail.b.example", 993, true, false)),
            ),
            (
                "a@b.example",
                Some("mail.b.example:143"),
                Some(("mail.b.example", 143, false, false)),
            ),
            (
                "a@b.example",
                Some("127.0.0.1:1143"),
                Some(("127.0.0.1", 1143, false, true)),
            ),
            (
                "a@b.example",
                Some("imaps://localhost:1993"),
                Some(("localhost", 1993, true, true)),
            ),
            ("a@b.example", None, None),
            ("a@b.example", Some("a:secret@mail.b.example"), None),
            ("a@hotmail.com.tw", None, None),
            ("a@b.example", Some("outlook.office365.com:993"), None),
        ] {
            let server = Server::of(address, given).ok();
            let found = server
                .as_ref()
                .map(|one| (one.host.as_str(), one.port, one.has_tls_port, one.is_on_this_computer()));
            assert_eq!(found, expected, "{address} {given:?}");
        }
    }
}
