//! The status that the background service writes to a file, for other processes to read.

use std::path::Path;

use guanjia_documents::read_text_file;
use guanjia_models::Cancel;
use guanjia_platform::Os;
use guanjia_platform::notification::{self, MacStyle, SOUND_PLAYERS};
use guanjia_store::{Home, UnixTime};
use serde::{Deserialize, Serialize};

use super::system::System;
use crate::config::Variables;

/// How a process can get the owner's attention on this computer.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Abilities {
    /// Whether it has a program to sound an alarm with.
    pub can_ring: bool,
    /// Whether it has a desktop to show a notification on.
    pub can_notify: bool,
}

impl Abilities {
    /// Those of a process with these environment variables.
    pub fn of(variables: &Variables) -> Self {
        let system = System::new(variables, &Cancel::new());
        // A service manager's services find the session's bus in the runtime folder.
        let has_bus = system.variable("DBUS_SESSION_BUS_ADDRESS").is_some()
            || system
                .variable("XDG_RUNTIME_DIR")
                .is_some_and(|folder| Path::new(folder).join("bus").exists());
        let notifier = notification::command(Os::CURRENT, MacStyle::Alert, "").program;
        Self {
            can_ring: SOUND_PLAYERS.iter().any(|name| system.find(name).is_some()),
            can_notify: (has_bus || system.has_display()) && system.find(notifier).is_some(),
        }
    }
}

/// What a running service says of itself.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ServiceReport {
    /// What it can do on this computer.
    #[serde(flatten)]
    pub abilities: Abilities,
    /// When its program file was last modified, or zero if unknown. By this, a newer program replaces an older service.
    pub built_at: UnixTime,
    /// Whether a command started it in the background, rather than the owner or a service manager. It then leaves when
    /// it has nothing to wait for.
    pub is_automatic: bool,
    /// The port on which it serves the web app, if it does.
    pub web_port: Option<u16>,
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
