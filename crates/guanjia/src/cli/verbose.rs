//! `--verbose`: the causes of errors, and how long each step took, on standard error.

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::fmt::time::uptime;
use tracing_subscriber::prelude::*;

/// Starts printing guanjia's own traces. Its libraries' are left out, as they can hold addresses with keys in them.
pub(super) fn enable() {
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(std::io::stderr)
        .with_timer(uptime())
        .with_target(false)
        .with_span_events(FmtSpan::CLOSE);
    let ours = Targets::new().with_target("guanjia", Level::DEBUG);
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
}
