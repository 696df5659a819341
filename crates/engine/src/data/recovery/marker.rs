//! Records a restore or a recovery in the journal.

use guanjia_messages::Result;
use guanjia_store::journal::{self, Journal};

use crate::plugin::Context;
use crate::protocol::ONE_SHOT;

/// Logs something that was done to the database as a whole. It cannot be undone, so a bare `undo` stops there.
pub(super) fn append_marker(cx: &Context, tool: &str, summary: String) -> Result<()> {
    let entry = cx.journal_entry(tool, summary, Vec::new());
    journal::append(&Journal::new(cx.db(), ONE_SHOT), &cx.author(), None, None, &entry)?;
    Ok(())
}
