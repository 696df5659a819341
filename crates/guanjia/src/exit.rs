//! How the program ends: its exit status, and the words that end a chat.

use std::process::ExitCode;

use guanjia_engine::Status;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Done = 0,
    Failed = 1,
    Usage = 2,
    Unanswered = 3,
    Interrupted = 130,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

impl From<Status> for Exit {
    fn from(status: Status) -> Self {
        match status {
            Status::Ok => Self::Done,
            Status::Failed | Status::Incomplete => Self::Failed,
            Status::Asking | Status::Unanswered => Self::Unanswered,
            Status::Cancelled => Self::Interrupted,
        }
    }
}

pub(crate) const GOODBYES: [&str; 6] = ["exit", "quit", "/exit", "/quit", "離開", "再見"];
