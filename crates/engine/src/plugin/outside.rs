//! [`Outside`]: a value that someone other than the owner or the program may have written.

use std::cmp::Ordering;

use super::Context;

/// A value that may be outside text, with where it came from if it is.
///
/// The only way to put it in a view or a result is [`Outside::read`], which records that the call has read it. A model that
/// gets the result is then exposed.
#[derive(Clone, Default)]
pub struct Outside<T> {
    value: T,
    source: Option<String>,
}

impl<T> Outside<T> {
    /// `value`, from `source`. With no source it is the owner's own.
    pub fn new(value: T, source: Option<String>) -> Self {
        Self { value, source }
    }

    /// Returns the value, and records its source with the call in `cx`.
    pub fn read(&self, cx: &Context) -> &T {
        if let Some(source) = &self.source {
            cx.read_outside(source.clone());
        }
        &self.value
    }

    /// The label that tells the owner where it came from, if it is outside text.
    pub fn source(&self) -> Option<&str> {
        self.source.as_deref()
    }

    /// Whether the value passes `test`. A yes or a no carries none of its words, so nothing is recorded.
    pub fn satisfies(&self, test: impl FnOnce(&T) -> bool) -> bool {
        test(&self.value)
    }

    /// The value with nothing recorded, for the engine's own search index, which stores the source beside it.
    pub(crate) fn unrecorded(&self) -> &T {
        &self.value
    }
}

// Two are compared by their values alone, wherever those came from.

impl<T: PartialEq> PartialEq for Outside<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Outside<T> {}

impl<T: Ord> PartialOrd for Outside<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T: Ord> Ord for Outside<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.value.cmp(&other.value)
    }
}
