//! The `show_log` tool, which lists the journal's latest actions: what was done, by whom and when.

use guanjia_engine::{Context, Offer, Prepared, ResultSchema, Run, Tool};
use guanjia_messages::{Error, Result, View, msg};
use guanjia_store::journal::{Action, ActionKind, Actor, Entry};
use guanjia_store::{ActionId, UnixTime, rfc3339};
use guanjia_when::show;
use jiff::SignedDuration;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const USUAL_COUNT: u32 = 20;
const MAX_COUNT: u32 = 100_000;

/// Returns the entries of `action` for display, and records as read any outside text (text that neither the owner nor
/// the program wrote) in their summaries.
pub(super) fn entries_of(cx: &Context, action: &Action) -> Result<Vec<Entry>> {
    let entries = cx.journal().entries(action.id)?;
    for source in entries.iter().flat_map(|entry| &entry.outside) {
        cx.read_outside(source.clone());
    }
    Ok(entries)
}

pub(super) struct Log;

/// Show the latest actions.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    count: Option<u32>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Action")]
pub(super) struct Logged {
    id: ActionId,
    at: String,
    #[schemars(with = "String")]
    actor: Actor,
    #[schemars(with = "String")]
    kind: ActionKind,
    done: Vec<String>,
    undone: bool,
    #[serde(skip)]
    second: UnixTime,
}

impl Tool for Log {
    const NAME: &'static str = "show_log";
    const OFFER: Offer = Offer::Never;
    const RESULT: ResultSchema = ResultSchema::of::<Self::Output>();
    type Args = Args;
    type Plan = u32;
    type Output = Vec<Logged>;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<u32>> {
        match args.count.unwrap_or(USUAL_COUNT) {
            count @ 1..=MAX_COUNT => Ok(Prepared::read(count)),
            _ => Err(Error::invalid(msg!("log-count", limit = u64::from(MAX_COUNT)))),
        }
    }

    fn run(&self, run: &mut Run, count: u32) -> Result<Vec<Logged>> {
        let logged = |action: Action| {
            let undone = action.reverts.is_none() && run.journal().tip(&action)?.is_undo();
            let at = rfc3339(&run.zoned(action.at));
            let done = entries_of(run, &action)?
                .into_iter()
                .map(|entry| entry.summary)
                .collect();
            Ok(Logged {
                id: action.id,
                at,
                actor: action.actor,
                kind: action.kind,
                done,
                undone,
                second: action.at,
            })
        };
        run.journal().latest(count)?.into_iter().map(logged).collect()
    }

    fn view(&self, cx: &Context, actions: &Vec<Logged>) -> View {
        let mut rows = Vec::new();
        for action in actions {
            let who = cx.say(msg!("log-actor", actor = action.actor.name()));
            let mut head = vec![
                action.id.to_string(),
                show::moment(
                    &cx.zoned(action.second.rounded_down(SignedDuration::from_mins(1))),
                    cx.lang(),
                ),
                who,
            ];
            for summary in &action.done {
                let what = if action.undone {
                    cx.say(msg!("log-undone", what = summary))
                } else {
                    summary.clone()
                };
                rows.push(
                    std::mem::replace(&mut head, vec![String::new(); 3])
                        .into_iter()
                        .chain([what])
                        .collect(),
                );
            }
        }
        if rows.is_empty() {
            View::of(cx.say(msg!("log-empty")))
        } else {
            View::default().table(rows)
        }
    }
}
