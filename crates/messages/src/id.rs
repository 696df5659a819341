//! Message ids, which are checked against the Fluent files while compiling.

/// The id of a message that is known to exist. [`crate::msg_id!`] makes one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MessageId(pub(crate) &'static str);

/// The ids of this crate's messages, which every crate may use.
pub(crate) const SHARED_IDS: &[&str] = include!(concat!(env!("OUT_DIR"), "/message_ids.rs"));

impl MessageId {
    /// Returns `id` as a `MessageId` if it is a shared message or is in `own_ids`, which must be sorted.
    pub const fn find(id: &'static str, own_ids: &[&str]) -> Option<Self> {
        if contains(SHARED_IDS, id) || contains(own_ids, id) {
            Some(Self(id))
        } else {
            None
        }
    }
}

/// A binary search, written out because the standard library's cannot run while compiling.
const fn contains(sorted: &[&str], wanted: &str) -> bool {
    let wanted = wanted.as_bytes();
    let mut low = 0;
    let mut high = sorted.len();
    while low < high {
        let middle = (low + high) / 2;
        let candidate = sorted[middle].as_bytes();
        let mut same = 0;
        while same < candidate.len() && same < wanted.len() && candidate[same] == wanted[same] {
            same += 1;
        }
        if same == candidate.len() && same == wanted.len() {
            return true;
        } else if same == candidate.len() || (same < wanted.len() && candidate[same] < wanted[same]) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    false
}

/// The [`MessageId`] for a literal. An id that no `en.ftl` defines fails to compile:
///
/// ```compile_fail
/// const MESSAGE_IDS: &[&str] = &[];
/// fn main() {
///     guanjia_messages::msg_id!("no-such-message");
/// }
/// ```
///
/// It looks among the shared messages and in the calling crate's `MESSAGE_IDS`.
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "each crate has its own list")]
macro_rules! msg_id {
    ($id:literal) => {{
        const ID: $crate::MessageId =
            $crate::MessageId::find($id, crate::MESSAGE_IDS).expect(concat!("no en.ftl defines ", $id));
        ID
    }};
}

/// Defines `MESSAGE_IDS` at the root of a crate that has messages of its own. That crate must use this crate's build
/// script, which generates the list.
#[macro_export]
macro_rules! declare_message_ids {
    () => {
        const MESSAGE_IDS: &[&str] = include!(concat!(env!("OUT_DIR"), "/message_ids.rs"));
    };
}
