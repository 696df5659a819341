//! Removing an item, one time of a repeat, or a time and all that follow it.

use guanjia_agenda::{Kind, Occurrence};
use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Revision, Verb};
use crate::agenda::find::{self, Scope};

/// Cancel it, with all its repeats unless `on` is given.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// Its id, or words from its title
    id: String,
    /// The day that it is on; of a repeat, only that time goes
    on: Option<String>,
    /// With `on`: that time and all later ones
    #[serde(default)]
    following: bool,
}

/// Leave out one time of a repeat, or all its times on some days.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct SkipArgs {
    /// Its id, or words from its title
    id: String,
    /// The day or days: 明天, 下週; default its next time
    on: Option<String>,
}

pub(super) fn revise(cx: &Context, kind: Option<Kind>, args: Args) -> Result<Revision> {
    let (item, scope) = find::target(cx, kind, &args.id, args.on.as_deref(), args.following)?;
    let mut revision = Revision::of(item, Verb::Removed);
    match scope {
        Scope::All => {}
        Scope::Only(occurrences) => leave_out(&mut revision, &occurrences),
        Scope::Following(occurrence) => {
            revision.split_at(cx, &occurrence)?;
            // A cut at the first time leaves no earlier half, so the whole item is removed.
            if revision.following.take().is_some() {
                revision.verb = Verb::Ended;
                revision.about(&[occurrence]);
            }
        }
    }
    Ok(revision)
}

pub(super) fn skip(cx: &Context, kind: Option<Kind>, args: SkipArgs) -> Result<Revision> {
    let (item, scope) = find::target(cx, kind, &args.id, args.on.as_deref(), false)?;
    let occurrences = match scope {
        Scope::Only(occurrences) => occurrences,
        _ => Vec::from_iter(find::current(cx, &item)?.filter(|_| item.repeats())),
    };
    if occurrences.is_empty() {
        return Err(Error::invalid(msg!("item-no-later-time", id = item.number())));
    }
    let mut revision = Revision::of(item, Verb::Skipped);
    leave_out(&mut revision, &occurrences);
    Ok(revision)
}

fn leave_out(revision: &mut Revision, occurrences: &[Occurrence]) {
    revision.verb = Verb::Skipped;
    revision.about(occurrences);
    if let Some(schedule) = &mut revision.after.schedule {
        for occurrence in occurrences {
            schedule.skip(occurrence.slot);
        }
    }
}
