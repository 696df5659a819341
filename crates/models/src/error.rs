//! Why a request over the network failed.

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
}
