//! Acknowledging reminders that have rung.

use guanjia_agenda::rings::ItemRings;
use guanjia_agenda::{Item, Kind, tables};
use guanjia_engine::{Arguments, Context, Effect, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use schemars::JsonSchema;
use serde::Deserialize;

use super::JUST_RUNG;
use crate::agenda::changes::{Revision, finish};
use crate::agenda::find;
use crate::agenda::records::present;
use crate::agenda::views::{Answer, json, wording};

/// Every sentence is read against what has just rung, so no more rings than this are looked at.
const MOST_RINGS: u32 = 50;

/// The items that rang a short while ago and still await an answer, the latest first.
pub(in crate::agenda) fn just_rung(cx: &Context) -> Result<Vec<Item>> {
    let present = present(cx);
    let mut awaited = Vec::new();
    for item in tables::rung_since(cx.db(), present.now - JUST_RUNG, MOST_RINGS)? {
        if ItemRings::of(cx.db(), &item, &present)?.awaited().is_some() {
            awaited.push(item);
        }
    }
    Ok(awaited)
}

/// Words such as 知道了 mean a reminder only if it has been shown. Without an id they mean the last that was.
pub(super) fn follows_a_showing(cx: &Context, mut arguments: Arguments) -> Option<Arguments> {
    if arguments.remove("shown").is_none() {
        return Some(arguments);
    }
    let reminder = match arguments.get("id") {
        Some(id) => find::item(
            cx,
            Some(Kind::Reminder),
            &id.as_str().map_or(id.to_string(), str::to_owned),
        )
        .ok()?,
        None => just_rung(cx)
            .ok()?
            .into_iter()
            .find(|item| item.kind == Kind::Reminder)?,
    };
    arguments.insert("id".to_owned(), reminder.number().0.into());
    ItemRings::of(cx.db(), &reminder, &present(cx))
        .ok()?
        .awaited()
        .map(|_| arguments)
}

pub(super) struct ListRung;

/// List the reminders that have rung and await an answer.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

impl Tool for ListRung {
    const NAME: &'static str = "list_rung";
    const OFFER: Offer = Offer::Never;
    const RESULT: ResultSchema = ResultSchema::of::<Vec<json::Reminder>>();
    type Args = NoArgs;
    type Plan = ();
    type Output = Answer;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Answer> {
        let mut rung = [just_rung(run)?, find::unanswered(run, find::RECENT_RINGS)?].concat();
        let mut seen = std::collections::HashSet::new();
        rung.retain(|item| item.kind == Kind::Reminder && seen.insert(item.id));
        let lines = rung.iter().map(|item| wording::current_line(run, item));
        Ok(Answer {
            data: rung.iter().map(|item| json::of(run, item)).collect::<Result<_>>()?,
            view: View::default().list(lines.collect::<Result<Vec<_>>>()?),
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct Finish;

/// Mark a reminder as done. A repeating one keeps its later times.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// Its id, or words from its title; without one, all that have been shown and not acknowledged
    id: Option<String>,
}

impl Tool for Finish {
    const NAME: &'static str = "finish_reminder";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Vec<Revision>;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Vec<Revision>>> {
        let reminders = match &args.id {
            Some(id) => vec![find::item(cx, Some(Kind::Reminder), id)?],
            None => find::unanswered(cx, u32::MAX)?,
        };
        if reminders.is_empty() {
            return Err(Error::invalid(msg!("reminder-none-awaited")));
        }
        let mut revisions = Vec::new();
        let mut previews = Vec::new();
        for reminder in reminders {
            let revision = finish::finished(cx, reminder, None)?;
            previews.push(revision.preview(cx)?);
            revisions.push(revision);
        }
        if revisions.iter().all(Revision::changes_nothing) {
            return Ok(Prepared::read(revisions));
        }
        Ok(Prepared::new(Effect::Reschedule, revisions, previews.join("\n")))
    }

    fn run(&self, run: &mut Run, revisions: Vec<Revision>) -> Result<Answer> {
        let mut results = Vec::new();
        let mut view = View::default();
        for revision in revisions {
            let answer = revision.apply(run)?;
            results.push(answer.data);
            view = view.then(answer.view);
        }
        Ok(Answer {
            data: results.into(),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}
