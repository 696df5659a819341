//! What the program writes in a model's history in place of a reply or a result.

/// The result of a call that waits for a yes.
pub const AWAITING: &str = "not run: awaiting the owner";
pub(crate) const BROKEN_OFF: &str = "[This reply was broken off. Do not go on with it unless the owner asks.]";
/// Replaces text that has been erased. It also appears in the log and in the owner's own messages, so it has no words
/// to translate.
pub(crate) const FORGOTTEN: &str = "[…]";
pub(crate) const INTERRUPTED: &str =
    "[Interrupted before this ended. It may or may not have been done; check before repeating it.]";
pub(crate) const LEFT_OUT: &str = "[Shown to the owner. Left out here because it holds outside text.]";
pub(crate) const NO_MORE: &str = "[No more to say.]";
/// What a model is told before the last step that it may take.
pub(crate) const WRAP_UP: &str = "[From the program: this is your last step, so call nothing more. \
    Give the best answer that you have so far, and say what is left to do.]";
pub(crate) const VOIDED: &str = "[The owner did not say yes, so that was not run.]";
/// The notes that can appear in a model's reply. The search index leaves them out.
pub(crate) const ALL_NOTES: [&str; 5] = [BROKEN_OFF, INTERRUPTED, LEFT_OUT, NO_MORE, VOIDED];
