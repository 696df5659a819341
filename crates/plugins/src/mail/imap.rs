//! A blocking [`Session`] with an IMAP server. Reading never marks a message as read, and the only writes are adding
//! a draft and deleting one.

use std::fmt::Debug;
use std::sync::Arc;
use std::time::Duration;

use async_imap::error::Error as ImapError;
use async_imap::types::{Fetch, Flag, NameAttribute};
use futures_util::TryStreamExt;
use guanjia_engine::Context;
use guanjia_engine::services::secrets;
use guanjia_messages::{Error, ErrorKind, Result, msg, text};
use guanjia_models::Cancel;
use guanjia_store::UnixTime;
use rustls_platform_verifier::ConfigVerifierExt;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::runtime::Runtime;

use super::folders::Folder;
use super::mailbox::{Mailbox, Place, Server};

const CONNECTING: Duration = Duration::from_secs(10);
const PATIENCE: Duration = Duration::from_secs(60);
/// The largest message that is read.
pub(super) const MAX_MESSAGE_BYTES: u32 = 40 << 20;
const SUMMARY: &str = "(UID FLAGS INTERNALDATE BODY.PEEK[HEADER.FIELDS (FROM SUBJECT)])";

trait Stream: AsyncRead + AsyncWrite + Unpin + Send + Debug {}
impl<T: AsyncRead + AsyncWrite + Unpin + Send + Debug> Stream for T {}

pub(super) struct Session {
    imap: async_imap::Session<Box<dyn Stream>>,
    waiter: Waiter,
}

/// Runs one step of the protocol to its end.
struct Waiter {
    runtime: Runtime,
    cancel: Cancel,
    host: String,
}

/// A folder that has been opened.
pub(super) struct Opened {
    pub(super) validity: u32,
    pub(super) count: u32,
}

/// What a listing shows of a message.
pub(super) struct Summary {
    pub(super) uid: u32,
    pub(super) is_unread: bool,
    pub(super) received_at: UnixTime,
    pub(super) header: Vec<u8>,
}

impl Waiter {
    /// An error of the kind `Refused` means that the server has said no, and the session can go on.
    fn run<T>(&self, limit: Duration, step: impl Future<Output = Result<T, ImapError>>) -> Result<T> {
        let waited = self
            .runtime
            .block_on(async { self.cancel.run_until_cancelled(tokio::time::timeout(limit, step)).await });
        let failed = |kind, cause: String| {
            Error::new(
                kind,
                msg!("mail-failed", host = &self.host, cause = text::shorten(&cause, 200)),
            )
        };
        match waited.ok_or_else(Error::cancelled)? {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(ImapError::No(said) | ImapError::Bad(said))) => Err(failed(ErrorKind::Refused, said)),
            // Such an error can quote the bytes that were received.
            Ok(Err(ImapError::Io(error))) if error.kind() == std::io::ErrorKind::Other => {
                Err(failed(ErrorKind::Service, "IMAP".to_owned()))
            }
            Ok(Err(error)) => Err(failed(ErrorKind::Service, error.to_string())),
            Err(_) => Err(Error::new(
                ErrorKind::Service,
                msg!("mail-silent", host = &self.host, seconds = limit.as_secs()),
            )),
        }
    }
}

async fn with_tls(server: &Server, stream: Box<dyn Stream>) -> std::io::Result<Box<dyn Stream>> {
    let invalid = |error: String| std::io::Error::new(std::io::ErrorKind::InvalidInput, error);
    guanjia_models::prepare_tls();
    let config = rustls::ClientConfig::with_platform_verifier().map_err(|error| invalid(error.to_string()))?;
    let name =
        rustls::pki_types::ServerName::try_from(server.host.clone()).map_err(|error| invalid(error.to_string()))?;
    Ok(Box::new(
        tokio_rustls::TlsConnector::from(Arc::new(config))
            .connect(name, stream)
            .await?,
    ))
}

async fn connect(server: &Server) -> Result<async_imap::Client<Box<dyn Stream>>, ImapError> {
    let connection = TcpStream::connect((server.host.as_str(), server.port)).await?;
    connection.set_nodelay(true)?;
    let mut stream: Box<dyn Stream> = Box::new(connection);
    if server.has_tls_port {
        stream = with_tls(server, stream).await?;
    }
    let mut client = async_imap::Client::new(stream);
    client.read_response().await?.ok_or(ImapError::ConnectionLost)?;
    if !server.has_tls_port && !server.is_on_this_computer() {
        client.run_command_and_check_ok("STARTTLS", None).await?;
        client = async_imap::Client::new(with_tls(server, client.into_inner()).await?);
    }
    Ok(client)
}

impl Session {
    pub(super) fn open(cx: &Context, mailbox: &Mailbox) -> Result<Self> {
        Self::open_with(cx, mailbox, &secrets::load(cx, &mailbox.secret)?)
    }

    pub(super) fn open_with(cx: &Context, mailbox: &Mailbox, password: &str) -> Result<Self> {
        mailbox.declare_outside_text(cx);
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let waiter = Waiter {
            runtime: runtime.map_err(|error| Error::io(mailbox.server.host.as_ref(), &error))?,
            cancel: cx.cancel().clone(),
            host: mailbox.server.host.clone(),
        };
        let client = waiter.run(CONNECTING, connect(&mailbox.server))?;
        let login = waiter.run(PATIENCE, async {
            match client.login(&mailbox.user, password).await {
                Ok(imap) => Ok(Ok(imap)),
                Err((ImapError::No(said) | ImapError::Bad(said), _)) => Ok(Err(said)),
                Err((error, _)) => Err(error),
            }
        })?;
        let refused = |said: String| match said.to_lowercase().contains("basic authentication is disabled") {
            true => msg!("mail-outlook"),
            false => msg!("mail-wrong-password", address = &mailbox.address),
        };
        let imap = login.map_err(|said| Error::new(ErrorKind::Config, refused(said)))?;
        Ok(Self { imap, waiter })
    }

    /// A session in which the folder of `place` is open, if its messages still have the UIDs that they had.
    pub(super) fn at(cx: &Context, place: &Place) -> Result<Self> {
        let mut session = Self::open(cx, &place.mailbox)?;
        if session.examine(&place.folder)?.validity != place.validity {
            return Err(Error::new(ErrorKind::Conflict, msg!("mail-renumbered")));
        }
        Ok(session)
    }

    pub(super) fn folders(&mut self) -> Result<Vec<Folder>> {
        let names: Vec<_> = self.waiter.run(PATIENCE, async {
            self.imap.list(None, Some("*")).await?.try_collect().await
        })?;
        let usable = names
            .iter()
            .filter(|name| !name.attributes().contains(&NameAttribute::NoSelect));
        Ok(usable
            .map(|name| Folder::new(name.name(), name.attributes().contains(&NameAttribute::Drafts)))
            .collect())
    }

    pub(super) fn examine(&mut self, folder: &str) -> Result<Opened> {
        let opened = self.waiter.run(PATIENCE, self.imap.examine(folder))?;
        Ok(Opened {
            validity: opened.uid_validity.unwrap_or_default(),
            count: opened.exists,
        })
    }

    /// The UIDs of the messages that meet `criteria`, in order.
    fn search(&mut self, criteria: &str) -> Result<Vec<u32>> {
        let mut uids = Vec::from_iter(self.waiter.run(PATIENCE, self.imap.uid_search(criteria))?);
        uids.sort_unstable();
        Ok(uids)
    }

    pub(super) fn unread(&mut self) -> Result<Vec<u32>> {
        self.search("UNSEEN UNDELETED")
    }

    /// The messages that have all of `words`. `None` if the server cannot search for them.
    pub(super) fn containing(&mut self, words: &str) -> Result<Option<Vec<u32>>> {
        let abilities = self.waiter.run(PATIENCE, self.imap.capabilities())?;
        let takes_literals = abilities.has_str("LITERAL+") || abilities.has_str("LITERAL-");
        let mut criteria = if words.is_ascii() {
            "UNDELETED"
        } else {
            "CHARSET UTF-8 UNDELETED"
        }
        .to_owned();
        // A word goes with its length, or in quotes if it has nothing that could end them.
        for word in words
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|word| !word.is_empty())
        {
            criteria += &match takes_literals {
                true => format!(" TEXT {{{}+}}\r\n{word}", word.len()),
                false if word.is_ascii() && !word.contains(['"', '\\']) => format!(" TEXT \"{word}\""),
                false => return Ok(None),
            };
        }
        self.search(&criteria).map(Some).or_else(|error| {
            if error.kind == ErrorKind::Refused {
                Ok(None)
            } else {
                Err(error)
            }
        })
    }

    /// The last `wanted` messages of the open folder, which has `count`.
    pub(super) fn last(&mut self, count: u32, wanted: u32) -> Result<Vec<Summary>> {
        if count == 0 {
            return Ok(Vec::new());
        }
        let range = format!("{}:*", count.saturating_sub(wanted) + 1);
        let fetched: Vec<Fetch> = self.waiter.run(PATIENCE, async {
            self.imap.fetch(range, SUMMARY).await?.try_collect().await
        })?;
        Ok(fetched.iter().filter_map(summary_of).collect())
    }

    pub(super) fn summaries(&mut self, uids: &[u32]) -> Result<Vec<Summary>> {
        Ok(self.fetch(uids, SUMMARY)?.iter().filter_map(summary_of).collect())
    }

    fn fetch(&mut self, uids: &[u32], parts: &str) -> Result<Vec<Fetch>> {
        if uids.is_empty() {
            return Ok(Vec::new());
        }
        let set = uids.iter().map(u32::to_string).collect::<Vec<_>>().join(",");
        let mut fetched: Vec<Fetch> = self.waiter.run(PATIENCE, async {
            self.imap.uid_fetch(set, parts).await?.try_collect().await
        })?;
        fetched.retain(|one| one.uid.is_some_and(|uid| uids.contains(&uid)));
        Ok(fetched)
    }

    /// The whole message `uid`, or with `only_header` its header.
    pub(super) fn message(&mut self, uid: u32, only_header: bool) -> Result<Vec<u8>> {
        let gone = || Error::new(ErrorKind::NotFound, msg!("mail-gone"));
        if !only_header
            && self
                .fetch(&[uid], "(UID RFC822.SIZE)")?
                .iter()
                .find_map(|one| one.size)
                .ok_or_else(gone)?
                > MAX_MESSAGE_BYTES
        {
            return Err(Error::new(
                ErrorKind::Limit,
                msg!("mail-too-large", limit = u64::from(MAX_MESSAGE_BYTES >> 20)),
            ));
        }
        let fetched = self.fetch(
            &[uid],
            if only_header {
                "(UID BODY.PEEK[HEADER])"
            } else {
                "(UID BODY.PEEK[])"
            },
        )?;
        fetched
            .iter()
            .find_map(|one| one.body().or(one.header()))
            .map(<[u8]>::to_vec)
            .ok_or_else(gone)
    }

    pub(super) fn append_draft(&mut self, folder: &str, message: &[u8]) -> Result<()> {
        self.waiter.run(
            PATIENCE,
            self.imap.append(folder, Some(r"(\Draft \Seen)"), None, message),
        )
    }

    /// The UIDs in the open folder of the message with this id, which the program made.
    pub(super) fn with_id(&mut self, message_id: &str) -> Result<Vec<u32>> {
        self.search(&format!("UNDELETED HEADER Message-ID \"{message_id}\""))
    }

    /// Deletes the message `uid` from `folder`, and no other that is marked as deleted.
    pub(super) fn delete(&mut self, folder: &str, uid: u32) -> Result<()> {
        self.waiter.run(PATIENCE, async {
            self.imap.select(folder).await?;
            self.imap
                .run_command_and_check_ok(format!(r"UID STORE {uid} +FLAGS.SILENT (\Deleted)"))
                .await?;
            if self.imap.capabilities().await?.has_str("UIDPLUS") {
                self.imap.run_command_and_check_ok(format!("UID EXPUNGE {uid}")).await?;
            }
            Ok(())
        })
    }
}

fn summary_of(fetched: &Fetch) -> Option<Summary> {
    if fetched.flags().any(|flag| flag == Flag::Deleted) {
        return None;
    }
    Some(Summary {
        uid: fetched.uid?,
        is_unread: !fetched.flags().any(|flag| flag == Flag::Seen),
        received_at: UnixTime::from_seconds(fetched.internal_date().map_or(0, |at| at.timestamp())),
        header: fetched.header()?.to_vec(),
    })
}
