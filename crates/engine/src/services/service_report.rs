//! The status that the background service writes to a file, for other processes to read.

use guanjia_documents::read_text_file;
use guanjia_store::Home;
use serde::{Deserialize, Serialize};

/// What a running service says of itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServiceReport {
    /// Whether it has a program to sound an alarm with.
    pub can_ring: bool,
    /// Each channel that it runs and each part that is failing, with what is wrong.
    pub parts: std::collections::BTreeMap<String, Option<String>>,
}

impl ServiceReport {
    /// Reads the report of the service of `home`, or returns `None` if it is not running.
    pub fn of(home: &Home) -> Option<Self> {
        if !home.service_is_running() {
            return None;
        }
        let written = read_text_file(&home.service_report_file()).ok().flatten();
        Some(
            written
                .and_then(|json| serde_json::from_str(&json).ok())
                .unwrap_or_default(),
        )
    }
}
