//! Telling running work, from any thread, to give up.

use tokio_util::sync::CancellationToken;

/// A token that work checks, or waits on, to learn that it should stop. Its clones are cancelled together.
#[derive(Clone, Debug, Default)]
pub struct Cancel {
    token: CancellationToken,
    start_watching: Option<fn()>,
}

impl Cancel {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// A token that calls `start_watching` before every check or wait. Quick work does neither, so whatever would cancel
    /// it need not be set up.
    pub fn watched_on_demand(start_watching: fn()) -> Self {
        Self {
            token: CancellationToken::new(),
            start_watching: Some(start_watching),
        }
    }

    /// Asks the work to stop.
    pub fn cancel(&self) {
        self.token.cancel();
    }

    /// Whether the work has been asked to stop.
    pub fn is_cancelled(&self) -> bool {
        self.watched().is_cancelled()
    }

    /// The output of `work`, or `None` if this is cancelled first.
    pub async fn run_until_cancelled<F: Future>(&self, work: F) -> Option<F::Output> {
        self.watched().run_until_cancelled(work).await
    }

    /// A token that is cancelled with this one, and can also be cancelled by itself.
    pub fn child_token(&self) -> Self {
        Self {
            token: self.token.child_token(),
            start_watching: self.start_watching,
        }
    }

    fn watched(&self) -> &CancellationToken {
        if let Some(start_watching) = self.start_watching {
            start_watching();
        }
        &self.token
    }
}
