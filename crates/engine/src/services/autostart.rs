//! Starting the background service when something is waiting to ring and none is running, and replacing one that is
//! left over from before an upgrade.

use std::path::Path;
use std::time::UNIX_EPOCH;

use guanjia_messages::Result;
use guanjia_store::UnixTime;

use super::service_report::{Abilities, ServiceReport};
use super::subprocess;
use crate::config::keys;
use crate::plugin::Context;
use crate::protocol::Audience;

/// The flag of `guanjia serve` for a service that nobody started by hand.
pub const AUTOMATIC_FLAG: &str = "automatic";

/// Whether a service will be there when something comes due.
pub enum ServiceState {
    /// One is running.
    Running(Abilities),
    /// One will start when this command ends, if anything is waiting.
    WillStart {
        /// What it will be able to do.
        abilities: Abilities,
        /// Whether no service has ever run for this home.
        is_first_time: bool,
    },
    /// None is running, and none starts by itself.
    Off,
}

impl ServiceState {
    /// What the service can do, if there will be one.
    pub fn abilities(&self) -> Option<Abilities> {
        match self {
            Self::Running(abilities) | Self::WillStart { abilities, .. } => Some(*abilities),
            Self::Off => None,
        }
    }
}

/// The state that a receipt should describe.
pub fn state(cx: &Context) -> ServiceState {
    match ServiceReport::of(cx.home()) {
        // One that has only just started has not written its report yet.
        Some(report) if report.built_at == UnixTime::default() => {
            ServiceState::Running(Abilities::of(cx.config().variables()))
        }
        Some(report) => ServiceState::Running(report.abilities),
        None if is_allowed(cx) => ServiceState::WillStart {
            abilities: Abilities::of(cx.config().variables()),
            is_first_time: !cx.home().service_report_file().exists(),
        },
        None => ServiceState::Off,
    }
}

/// A clock that was set by hand is for trying things out, and must leave no process behind.
fn has_real_clock(cx: &Context) -> bool {
    cx.config().variable("GUANJIA_NOW").is_none()
}

fn is_allowed(cx: &Context) -> bool {
    has_real_clock(cx) && cx.config().get(keys::SERVICE_AUTOSTART)
}

/// Whether any plugin has something to come that the service must be running for.
pub fn is_anything_waiting(cx: &Context) -> Result<bool> {
    for roles in cx.registry().roles(Audience::Owner) {
        let rings = roles.ticker.map_or(Ok(false), |ticker| ticker.is_waiting(cx))?;
        if rings || roles.worker.map_or(Ok(false), |worker| worker.is_waiting(cx))? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// When the program file at `executable` was last modified.
pub fn built_at(executable: &Path) -> Option<UnixTime> {
    let modified = executable.metadata().ok()?.modified().ok()?;
    // Zero stands for a service that does not say, so a file with no date is given the second after it.
    let seconds = i64::try_from(modified.duration_since(UNIX_EPOCH).ok()?.as_secs()).ok()?;
    Some(UnixTime::from_seconds(seconds.max(1)))
}

/// Starts a service now, unless this program's is running.
pub fn start(cx: &Context) {
    if ServiceReport::of(cx.home()).map(|report| report.built_at) < built_at(&cx.assistant.executable) {
        subprocess::detach(cx, &["serve", &format!("--{AUTOMATIC_FLAG}")]);
    }
}

/// Starts a service if one is needed. It takes over from an older one by itself, so nothing is waited for here.
pub(crate) fn ensure(cx: &Context) -> Result<()> {
    let is_needed = match ServiceReport::of(cx.home()) {
        _ if !has_real_clock(cx) => false,
        Some(report) => Some(report.built_at) < built_at(&cx.assistant.executable),
        None => is_allowed(cx) && is_anything_waiting(cx)?,
    };
    if is_needed {
        start(cx);
    }
    Ok(())
}
