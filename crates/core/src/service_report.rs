//! How the service is doing, for other processes to read.

use serde::{Deserialize, Serialize};

use crate::home;

/// What a running service says of itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServiceReport {
    /// Whether it has a program to sound an alarm with.
    pub can_ring: bool,
    /// Each channel that it runs and each part that is failing, with what is wrong.
    pub parts: std::collections::BTreeMap<String, Option<String>>,
}

impl crate::Home {
    /// What the service says of itself, if it is running.
    pub fn service_report(&self) -> Option<ServiceReport> {
        let written = || serde_json::from_str(&home::read_text(&self.service_report_file()).ok()??).ok();
        self.service_is_running().then(|| written().unwrap_or_default())
    }
}
