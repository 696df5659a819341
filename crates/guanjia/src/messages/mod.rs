//! The Fluent messages of the front ends in this crate.

use guanjia_messages::{MessageFiles, message_files};

pub(crate) const MESSAGE_FILES: MessageFiles = message_files!();
