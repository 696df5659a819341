//! Why a request to a server or a program failed.

/// A failed request. No variant holds a key or a URL's query.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The owner interrupted the wait.
    #[error("cancelled")]
    Cancelled,
    /// No connection could be made.
    #[error("cannot reach {host}: {cause}")]
    Unreachable {
        /// The host and port that were tried.
        host: String,
        /// What the system said.
        cause: String,
    },
    /// The server stayed silent for this many seconds.
    #[error("no answer in {0} s")]
    Timeout(u64),
    /// The server answered with an error status.
    #[error("HTTP {status}: {message}")]
    Status {
        /// The HTTP status.
        status: u16,
        /// The server's explanation, shortened.
        message: String,
    },
    /// The server reported an error in the middle of a reply.
    #[error("{0}")]
    Reported(String),
    /// The reply stopped before its end.
    #[error("the reply broke off")]
    Broken,
    /// The reply was not in the back end's format.
    #[error("the reply is not in the expected format")]
    Malformed,
    /// The reply was larger than any real one.
    #[error("the reply is too large")]
    TooLarge,
    /// A program that stands in for a model could not start or ended early. Holds the reason.
    #[error("{0}")]
    Program(String),
    /// The program that stands in for a model is not logged in.
    #[error("not logged in")]
    LoggedOut,
    /// The program that stands in for a model offered or used this tool of its own, which guanjia cannot check.
    #[error("it has a tool of its own: {0}")]
    OtherTool(String),
}

impl Error {
    /// Whether the request was longer than the model's context. Servers share no error code for this, so the message is
    /// searched.
    pub fn is_overflow(&self) -> bool {
        const SIGNS: [&str; 6] = [
            "context length",
            "context_length",
            "context size",
            "context window",
            "prompt is too long",
            "token count exceeds",
        ];
        match self {
            Self::Status { status: 413, .. } => true,
            Self::Status { message, .. } | Self::Reported(message) => {
                SIGNS.iter().any(|sign| message.to_lowercase().contains(sign))
            }
            _ => false,
        }
    }

    /// Whether the server is down, busy or out of credit, so that another might do better with the same request.
    pub fn is_outage(&self) -> bool {
        match self {
            Self::Status { status, message } => {
                matches!(status, 402 | 408 | 429 | 500..) || message.contains("credit balance")
            }
            Self::Unreachable { .. } | Self::Timeout(_) | Self::Reported(_) | Self::Broken | Self::Program(_) => true,
            Self::Cancelled | Self::Malformed | Self::TooLarge | Self::LoggedOut | Self::OtherTool(_) => false,
        }
    }
}
