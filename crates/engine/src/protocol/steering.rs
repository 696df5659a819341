//! Messages that the owner types while the agent is at work.

use std::sync::{Arc, Mutex, PoisonError};

/// A queue that a front end fills from its own thread. The agent empties it before each step. What is still in it when
/// the turn ends came too late, and is the front end's to send as a new message.
#[derive(Clone, Default)]
pub struct Steering(Arc<Mutex<Vec<String>>>);

impl Steering {
    /// Adds a message.
    pub fn push(&self, message: String) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(message);
    }

    /// Removes and returns the messages, oldest first.
    pub fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
