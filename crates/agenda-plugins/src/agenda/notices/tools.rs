//! Reading a notice, proposing its rows as one question, and adding each row that the owner leaves ticked.

use guanjia_agenda::Item;
use guanjia_engine::services::schedule;
use guanjia_engine::{Call, Context, Effect, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_store::home;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::reading;
use super::row::{Draft, Row};
use crate::agenda::adding::Addition;
use crate::agenda::records;
use crate::agenda::views::{Answer, json, wording};

/// What is to become of the rows.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Then {
    Ask,
    Add,
    Show,
}

/// Keeps `draft`, queues what `then` says, and returns what to show before that.
pub(super) fn present(run: &mut Run, draft: &Draft, then: Then) -> Result<Answer> {
    run.read_outside(run.say(msg!("scan-source")));
    draft.save(run)?;
    let calls = draft
        .rows
        .iter()
        .map(|row| Call::new(AddRow::NAME, json!({"row": row.item.uid})));
    let mut view = View::default().notes(draft.notes.clone());
    if draft.known > 0 {
        view = view.text(run.say(msg!("scan-known", count = draft.known, rest = draft.rows.len())));
    }
    match then {
        _ if draft.rows.is_empty() => {}
        Then::Add => calls.for_each(|call| run.follow_with(call)),
        Then::Ask => {
            run.propose(calls.collect());
            view = view.notes([run.say(msg!("scan-how-to-change", count = draft.rows.len()))]);
        }
        Then::Show => {
            for (number, row) in (1..).zip(&draft.rows) {
                view = view.text(format!("{number}. {}", row.words(run)));
            }
        }
    }
    let rows: Vec<Value> = draft.rows.iter().map(|row| row_json(run, row)).collect();
    Ok(Answer {
        data: json!({"rows": rows, "known": draft.known, "notes": draft.notes}),
        view,
    })
}

fn row_json(cx: &Context, row: &Row) -> Value {
    let first = row
        .item
        .schedule
        .as_ref()
        .and_then(|schedule| schedule.first(cx.now().time_zone()));
    json!({
        "kind": row.item.kind,
        "title": row.item.title,
        "start": first.as_ref().map(|first| json::time(cx, first.start, first.all_day)),
        "end": first.as_ref().map(|first| json::time(cx, first.end, first.all_day)),
        "place": row.item.place,
        "note": row.item.note,
        "quote": row.quote,
        "wrong_weekday": row.has_wrong_weekday,
    })
}

pub(super) struct Scan;

/// Propose the events, deadlines and things to bring that are in a notice, PDF, photo or .ics file.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct Args {
    file: Option<String>,
    /// The notice itself, in place of a file
    text: Option<String>,
    /// The day on which it was written
    written: Option<String>,
    /// Add them all without asking
    #[serde(default)]
    yes: bool,
    /// Only show them
    #[serde(default)]
    dry_run: bool,
}

impl Tool for Scan {
    const NAME: &'static str = "scan";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Args;
    type Output = Answer;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<Args>> {
        if args.file.is_some() == args.text.is_some() {
            return Err(Error::invalid(msg!("scan-what")));
        }
        Ok(Prepared::read(args))
    }

    fn run(&self, run: &mut Run, args: Args) -> Result<Answer> {
        let content = match &args.file {
            Some(file) => home::read_within_limit(&run.owners_path(file))?,
            None => args.text.unwrap_or_default().into_bytes(),
        };
        let then = match (args.dry_run, args.yes) {
            (true, _) => Then::Show,
            (_, true) => Then::Add,
            _ => Then::Ask,
        };
        let written = match schedule::days(run, args.written.as_deref())? {
            Some((day, _)) if day < run.now().date() => day.to_zoned_datetime(run.now().time_zone().clone())?,
            _ => run.time_reader().now().clone(),
        };
        let draft = reading::read(run, &content, &written)?;
        present(run, &draft, then)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct Propose;

/// Propose the rows of the notice that has just been read.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

impl Tool for Propose {
    const NAME: &'static str = "propose_scanned";
    const OFFER: Offer = Offer::Never;
    type Args = NoArgs;
    type Plan = Draft;
    type Output = Answer;

    fn prepare(&self, cx: &Context, _: NoArgs) -> Result<Prepared<Draft>> {
        Draft::load(cx).map(Prepared::read)
    }

    fn run(&self, run: &mut Run, draft: Draft) -> Result<Answer> {
        present(run, &draft, Then::Ask)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct AddRow;

/// Apply one row of the notice just read: add its item, or move or remove the event that it replaces.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RowArgs {
    /// The uid of its item, not its number in the list
    row: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RowPlan {
    addition: Addition,
    replaces: Option<Item>,
    cancels: bool,
    has_wrong_weekday: bool,
}

impl Tool for AddRow {
    const NAME: &'static str = "add_scanned";
    const OFFER: Offer = Offer::Never;
    type Args = RowArgs;
    type Plan = RowPlan;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: RowArgs) -> Result<Prepared<RowPlan>> {
        cx.read_outside(cx.say(msg!("scan-source")));
        let row = Draft::load(cx)?.rows.into_iter().find(|row| row.item.uid == args.row);
        let row = row.ok_or_else(|| Error::invalid(msg!("scan-no-draft")))?;
        let preview = row.words(cx);
        let plan = RowPlan {
            addition: Addition::of(cx, row.item, Vec::new())?,
            replaces: row.replaces,
            cancels: row.cancels,
            has_wrong_weekday: row.has_wrong_weekday,
        };
        Ok(Prepared::new(Effect::Undoable, plan, preview))
    }

    fn run(&self, run: &mut Run, plan: RowPlan) -> Result<Answer> {
        let new = &plan.addition.item;
        // This opens the transaction, so that the check below and the write happen together.
        run.writable()?;
        let Some(old) = &plan.replaces else {
            // The same notice can have been waiting for a yes in two conversations.
            if !guanjia_agenda::tables::with_uids(run.db(), &[&new.uid])?.is_empty() {
                return Err(Error::invalid(msg!("scan-known", count = 1_usize, rest = 0_usize)));
            }
            let warning = plan.has_wrong_weekday.then(|| run.say(msg!("scan-wrong-weekday")));
            return plan.addition.apply(run, Vec::from_iter(warning));
        };
        if plan.cancels {
            let answer = Answer {
                data: json::of(run, old)?,
                view: View::of(run.say(msg!("scan-removed", item = wording::current_line(run, old)?))),
            };
            return records::remove(run, old).map(|()| answer);
        }
        let moved = Item {
            schedule: new.schedule.clone(),
            place: new.place.clone().or(old.place.clone()),
            rings_from: Some(run.now().timestamp()),
            ..old.clone()
        };
        records::replace(run, old, &moved)?;
        Ok(Answer {
            data: json::of(run, &moved)?,
            view: View::of(run.say(msg!("scan-moved", item = wording::current_line(run, &moved)?)))
                .about([moved.mention()]),
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
