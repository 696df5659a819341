//! The program's error type. An error carries a message that can be shown to the owner in either language, or to a
//! model.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, io};

use rusqlite::ErrorCode;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{Detail, Msg, msg};

/// The result of anything that can fail in front of the owner.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure: a kind for programs, and a message whose `.hint` gives people the next step.
#[derive(Clone, Debug)]
pub struct Error {
    /// What sort of failure it is.
    pub kind: ErrorKind,
    /// The message that explains the failure.
    pub message: Msg,
    /// The missing detail that would let the call succeed, if the owner can supply one.
    pub detail: Option<Box<Detail>>,
    /// The underlying library or system error, which `--verbose` shows.
    pub cause: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// The sorts of failure, as `--json` names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ErrorKind {
    /// The request makes no sense as it stands.
    Invalid,
    /// No record has that id.
    NotFound,
    /// The request is valid but lacks a detail.
    Incomplete,
    /// The target changed in the meantime.
    Conflict,
    /// The gate, which checks the permission for every tool call, refused the call.
    Refused,
    /// The call needed confirmation, and nobody could be asked.
    Unanswered,
    /// The request needs a model, and none is configured.
    NoModel,
    /// The model failed, broke off or declined.
    Model,
    /// The model's server is down, busy or out of credit.
    Outage,
    /// The conversation does not fit the model's context.
    Overflow,
    /// An outside service failed.
    Service,
    /// A limit was reached, such as a turn's steps or tokens, or the daily cap.
    Limit,
    /// The owner interrupted.
    Cancelled,
    /// A setting is wrong.
    Config,
    /// Reading or writing failed.
    Storage,
    /// The disk is full or read-only.
    #[serde(rename = "storage")]
    Unwritable,
    /// The database is damaged.
    Damaged,
}

impl Error {
    /// Creates an error with no detail or cause.
    pub fn new(kind: ErrorKind, message: Msg) -> Self {
        Self {
            kind,
            message,
            detail: None,
            cause: None,
        }
    }

    /// Creates the error for a request that makes no sense as it stands.
    pub fn invalid(message: Msg) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Creates the error for a request that the owner can complete by answering `question`.
    pub fn incomplete(question: Msg, detail: Detail) -> Self {
        Self {
            detail: Some(Box::new(detail)),
            ..Self::new(ErrorKind::Incomplete, question)
        }
    }

    /// Attaches the underlying error.
    pub fn caused_by(self, cause: impl std::error::Error + Send + Sync + 'static) -> Self {
        Self {
            cause: Some(Arc::new(cause)),
            ..self
        }
    }

    /// Creates the error for work that the owner interrupted.
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, msg!("cancelled"))
    }

    /// Creates the error for a failure to read or write `path`.
    pub fn io(path: &Path, error: &io::Error) -> Self {
        let (kind, message) = match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
                (ErrorKind::Unwritable, msg!("disk-full"))
            }
            io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => {
                (ErrorKind::Unwritable, msg!("no-permission", path = path))
            }
            _ => (
                ErrorKind::Storage,
                msg!("file-failed", path = path, cause = error.to_string()),
            ),
        };
        Self::new(kind, message).caused_by(io::Error::new(error.kind(), format!("{}: {error}", path.display())))
    }

    /// Creates the error for `words` that could not be parsed as a time.
    pub fn time(words: &str, error: guanjia_when::Error) -> Self {
        use guanjia_when::Error::{Impossible, NotATime, TooLong, TooOften, WrongKind};
        let text = crate::text::shorten(words, 60);
        Self::invalid(match error {
            NotATime => msg!("time-unknown", text = text),
            Impossible => msg!("time-impossible", text = text),
            TooLong => msg!("time-too-long", limit = guanjia_when::MAX_CHARS),
            TooOften => msg!("time-too-often", text = text),
            WrongKind => msg!("time-wrong-kind", text = text),
        })
    }
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        let cause = error.to_string();
        let failed = msg!("store-failed", cause = cause);
        let is_garbled = matches!(
            error,
            rusqlite::Error::FromSqlConversionFailure(..)
                | rusqlite::Error::InvalidColumnType(..)
                | rusqlite::Error::Utf8Error(..)
        );
        let explained = match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => Self::new(ErrorKind::Damaged, failed),
            Some(ErrorCode::DiskFull) => Self::new(ErrorKind::Unwritable, msg!("disk-full")),
            Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
                Self::new(ErrorKind::Unwritable, msg!("store-read-only"))
            }
            Some(ErrorCode::SystemIoFailure) => Self::new(ErrorKind::Unwritable, msg!("store-cannot-write")),
            Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
                Self::new(ErrorKind::Storage, msg!("store-busy"))
            }
            _ if is_garbled => Self::new(ErrorKind::Damaged, failed),
            _ => Self::new(ErrorKind::Storage, failed),
        };
        explained.caused_by(error)
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self::new(ErrorKind::Storage, msg!("store-failed", cause = error.to_string())).caused_by(error)
    }
}

impl From<jiff::Error> for Error {
    fn from(error: jiff::Error) -> Self {
        Self::invalid(msg!("time-out-of-range", cause = error.to_string())).caused_by(error)
    }
}

/// This is for developers. What the owner reads comes from [`crate::Catalog::explain`].
impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:?}: {}", self.kind, self.message.id)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.as_deref()?)
    }
}
