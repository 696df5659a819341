//! The owner's answers: to what sync has held back, and to a conflict.

use guanjia_agenda::{Item, ItemNumber, tables};
use guanjia_engine::{Call, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::calendar_called;
use crate::agenda::changes::synced;
use crate::agenda::records::present;
use crate::agenda::sync::conflicts::{Disagreement, Lost};
use crate::agenda::sync::holds::{self, Held};
use crate::agenda::sync::link::Link;
use crate::agenda::views::wording;

/// The links that the owner was shown, and the name of their calendar.
#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct Shown {
    name: String,
    links: Vec<Id<Link>>,
}

fn held_in(cx: &Context, calendar: &str) -> Result<(Shown, View)> {
    let calendar = calendar_called(cx, calendar)?;
    let held = Held::of(cx, calendar.id)?;
    if held.all.is_empty() {
        return Err(Error::invalid(msg!("sync-nothing-held", name = &calendar.name)));
    }
    let view = held.view(cx, &calendar.name);
    let shown = Shown {
        name: calendar.name,
        links: held.all.iter().map(|(id, ..)| *id).collect(),
    };
    Ok((shown, view))
}

fn answer(run: &mut Run, shown: Shown, settle: fn(&Context, Id<Link>) -> Result<()>) -> Result<Shown> {
    run.writable()?;
    for id in &shown.links {
        settle(run, *id)?;
    }
    run.follow_with(Call::new("sync", json!({})));
    Ok(shown)
}

pub(in crate::agenda) struct GoAhead;

/// Let sync do the deletions or send the mail that it has held back.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct GoAheadArgs {
    id: String,
    /// Do not ask
    #[serde(default)]
    yes: bool,
}

impl Tool for GoAhead {
    const NAME: &'static str = "allow_held_sync";
    const OFFER: Offer = Offer::Never;
    type Args = GoAheadArgs;
    type Plan = Shown;
    type Output = Shown;

    fn prepare(&self, cx: &Context, args: GoAheadArgs) -> Result<Prepared<Shown>> {
        let (shown, view) = held_in(cx, &args.id)?;
        Ok(Prepared::showing(Effect::Confirm { undoable: args.yes }, shown, view))
    }

    fn run(&self, run: &mut Run, shown: Shown) -> Result<Shown> {
        answer(run, shown, holds::allow)
    }

    fn view(&self, cx: &Context, shown: &Shown) -> View {
        View::of(cx.say(msg!("sync-allowed", name = &shown.name, count = shown.links.len())))
    }
}

pub(in crate::agenda) struct Keep;

/// Refuse what sync has held back: deleted records come back, and guests get no mail.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct KeepArgs {
    id: String,
}

impl Tool for Keep {
    const NAME: &'static str = "refuse_held_sync";
    const OFFER: Offer = Offer::Never;
    type Args = KeepArgs;
    type Plan = Shown;
    type Output = Shown;

    fn prepare(&self, cx: &Context, args: KeepArgs) -> Result<Prepared<Shown>> {
        let (shown, view) = held_in(cx, &args.id)?;
        Ok(Prepared::showing(Effect::Undoable, shown, view))
    }

    fn run(&self, run: &mut Run, shown: Shown) -> Result<Shown> {
        answer(run, shown, holds::refuse)
    }

    fn view(&self, cx: &Context, shown: &Shown) -> View {
        View::of(cx.say(msg!("sync-kept", name = &shown.name, count = shown.links.len())))
    }
}

pub(in crate::agenda) struct TakeOther;

/// Take the version that lost when both sides had changed the same thing.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct TakeArgs {
    number: Id<Disagreement>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::agenda) struct TakePlan {
    disagreement: Disagreement,
    item: Item,
}

#[derive(Serialize)]
pub(in crate::agenda) struct Taken {
    id: ItemNumber,
    /// The item in words, as it now is or as it was before it was removed.
    item: String,
    removed: bool,
}

impl Tool for TakeOther {
    const NAME: &'static str = "take_other_version";
    const OFFER: Offer = Offer::Never;
    type Args = TakeArgs;
    type Plan = TakePlan;
    type Output = Taken;

    fn prepare(&self, cx: &Context, args: TakeArgs) -> Result<Prepared<TakePlan>> {
        let unknown = || Error::new(ErrorKind::NotFound, msg!("sync-conflict-unknown", number = args.number));
        let disagreement = Disagreement::select(cx.db(), "WHERE id = ?", [args.number])?
            .pop()
            .ok_or_else(unknown)?;
        let item = tables::load(cx.db(), disagreement.item)?.ok_or_else(unknown)?;
        Ok(Prepared::showing(
            Effect::Undoable,
            TakePlan { disagreement, item },
            View::default(),
        ))
    }

    fn run(&self, run: &mut Run, TakePlan { disagreement, item }: TakePlan) -> Result<Taken> {
        let piece = disagreement.piece;
        let before = piece.record(&item, &present(run));
        let before = before.ok_or_else(|| {
            Error::new(
                ErrorKind::NotFound,
                msg!("sync-conflict-unknown", number = disagreement.id),
            )
        })?;
        match &disagreement.lost {
            Lost::Value(conflict) => {
                let mut after = before.clone();
                conflict.field.copy(&conflict.other, &mut after, run.now().time_zone());
                synced::apply(run, &item, piece, &before, &after)?;
            }
            Lost::RemovalHere | Lost::RemovalThere => synced::remove(run, &item, piece)?,
        }
        run.writable()?
            .execute("DELETE FROM sync_conflicts WHERE id = ?", [disagreement.id])?;
        let now = tables::load(run.db(), item.id)?;
        Ok(Taken {
            id: item.number(),
            item: wording::current_line(run, now.as_ref().unwrap_or(&item))?,
            removed: now.is_none(),
        })
    }

    fn view(&self, cx: &Context, taken: &Taken) -> View {
        let message = if taken.removed {
            msg!("sync-took-removal")
        } else {
            msg!("sync-took")
        };
        View::of(cx.say(message.with("item", &taken.item)))
    }
}
