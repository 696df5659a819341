//! The front ends' own messages.

use guanjia_messages::{MessageFiles, message_files};

pub(crate) const WORDING: MessageFiles = message_files!();
