//! The report that tells the owner what a recovery saved and what was lost. `rebuild` fills it in.

use std::path::{Path, PathBuf};

use guanjia_messages::{Msg, Result, msg};
use guanjia_store::UnixTime;

use crate::plugin::Context;

/// A kind of record whose table lost rows.
pub(super) struct Gap {
    pub(super) kind: Msg,
    /// Whether the journal had every change to records of this kind.
    pub(super) is_exact: bool,
    /// The ids that were given out since the backup, and of which there is no trace.
    pub(super) missing_ids: Vec<i64>,
}

impl Gap {
    pub(super) const MOST_IDS: usize = 50;
}

#[derive(Default)]
pub(super) struct Report {
    pub(super) used_backup: Option<PathBuf>,
    /// The time of the backup's last change.
    pub(super) backup_at: Option<UnixTime>,
    pub(super) gaps: Vec<Gap>,
    /// The permissions that were not restored, because they may have been revoked since.
    pub(super) withheld: Vec<Msg>,
    pub(super) lost_conversations: bool,
    pub(super) lost_log: bool,
    pub(super) lost_messages: bool,
}

impl Report {
    pub(super) fn has_used_backup(&self) -> bool {
        !self.gaps.is_empty() || self.lost_conversations || self.lost_log
    }

    /// Builds the message for the owner. `aside` is where the damaged file is kept, or `None` if the file was missing.
    pub(super) fn into_message(self, cx: &Context, aside: Option<&Path>) -> Result<Msg> {
        let mut lines = Vec::new();
        let mut counts = Vec::new();
        for (_, table) in cx.registry().record_tables() {
            let count = table.ids(cx.db())?.len();
            if count > 0 {
                counts.push(cx.say(msg!("recovered-count", kind = table.kind_name(), count = count)));
            }
        }
        if !counts.is_empty() {
            lines.push(msg!("recovered-counts", counts = counts.join(", ")));
        }
        lines.extend(
            self.used_backup
                .as_deref()
                .map(|path| msg!("recovered-with-backup", path = path)),
        );
        let losses = self.losses(cx);
        if losses.is_empty() {
            lines.push(msg!("recovered-all"));
        }
        let lines: Vec<String> = lines
            .into_iter()
            .chain(losses)
            .map(|line| format!("- {}", cx.say(line)))
            .collect();
        Ok(match aside {
            Some(aside) => msg!("store-recovered", lines = lines, aside = aside),
            None => msg!("store-was-gone", lines = lines, folder = &*cx.home().data),
        })
    }

    fn losses(&self, cx: &Context) -> Vec<Msg> {
        let mut losses = Vec::new();
        let mut doubtful = Vec::new();
        for gap in &self.gaps {
            if !gap.missing_ids.is_empty() {
                let mut ids: Vec<String> = gap
                    .missing_ids
                    .iter()
                    .take(Gap::MOST_IDS)
                    .map(|id| format!("#{id}"))
                    .collect();
                if gap.missing_ids.len() > Gap::MOST_IDS {
                    ids.push("…".to_owned());
                }
                losses.push(msg!(
                    "recovered-missing-ids",
                    kind = gap.kind.clone(),
                    ids = ids.join(" ")
                ));
            }
            if !gap.is_exact {
                doubtful.push(gap.kind.clone());
            }
        }
        if self.lost_conversations {
            doubtful.push(msg!("recovered-conversations"));
        }
        if self.lost_log {
            doubtful.push(msg!("recovered-log"));
        }
        if !doubtful.is_empty() {
            let kinds = doubtful
                .into_iter()
                .map(|kind| cx.say(kind))
                .collect::<Vec<_>>()
                .join(", ");
            losses.push(match self.backup_at {
                Some(at) => msg!("recovered-missing-since", at = &cx.zoned(at), kinds = kinds),
                None => msg!("recovered-missing-no-backup", kinds = kinds),
            });
        }
        if self.lost_messages {
            losses.push(msg!("recovered-missing-messages"));
        }
        losses.extend(
            self.withheld
                .iter()
                .map(|label| msg!("recovered-withheld", record = label.clone())),
        );
        losses
    }
}
