//! The front ends' own messages.

use guanjia_messages::{Wording, wording};

pub(crate) const WORDING: Wording = wording!();
