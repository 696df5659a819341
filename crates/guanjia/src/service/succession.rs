//! How a service that starts by itself takes over from one that is left from before an upgrade.

use std::time::Duration;

use guanjia_engine::services::autostart;
use guanjia_engine::services::service_report::ServiceReport;
use guanjia_messages::Result;
use guanjia_store::Home;

use super::lock;
use super::unit::Unit;
use crate::environment::Environment;

/// A service that has only just started gets this long to write its report, and so to show that it is not old.
const STARTING: Duration = Duration::from_secs(3);

/// Whether this process is to become the service.
pub(super) enum Way {
    /// No: a current one is running.
    Taken,
    /// Yes. It `stays` for good if the one that it replaces would have.
    Clear { stays: bool },
}

/// Stops a running service that is older than this program. An installed one is restarted by its service manager.
pub(super) fn make_way(environment: &Environment, home: &Home) -> Result<Way> {
    let own = std::env::current_exe().ok().and_then(|path| autostart::built_at(&path));
    let older = || ServiceReport::of(home).filter(|report| Some(report.built_at) < own);
    lock::within(STARTING, || older().is_none());
    let Some(older) = older() else {
        return Ok(if home.service_is_running() {
            Way::Taken
        } else {
            Way::Clear { stays: false }
        });
    };
    let installed = Unit::of(environment).ok().filter(|unit| unit.file().exists());
    if !older.is_automatic && installed.is_some_and(|unit| unit.install().is_ok()) {
        return Ok(Way::Taken);
    }
    lock::stop(home)?;
    Ok(Way::Clear {
        stays: !older.is_automatic,
    })
}
