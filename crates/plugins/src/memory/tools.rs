//! The `remember`, `recall` and `forget` tools. Forgetting also erases the fact from past conversations, through the
//! engine's `data::erasure`.

use guanjia_engine::data::erasure;
use guanjia_engine::plugin::lookup;
use guanjia_engine::search::{self, Query};
use guanjia_engine::{Context, Effect, Offer, Prepared, Record, ResultSchema, Run, Tool};
use guanjia_messages::{MessageId, Result, View, checked_text, msg, msg_id};
use guanjia_store::Id;
use guanjia_when::text::fold;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fact::{Fact, MAX_FACT_CHARS};

const MAX_RECALLED: usize = 50;

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Fact")]
pub(super) struct FactJson {
    id: Id<Fact>,
    text: String,
    source: String,
    #[schemars(with = "String")]
    date: Date,
    /// Whether the fact was already known, so that the call changed nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    already: bool,
    /// The older fact that it took the place of.
    #[serde(skip_serializing_if = "Option::is_none")]
    replaced: Option<String>,
}

impl FactJson {
    fn new(cx: &Context, fact: Fact) -> Self {
        Self {
            id: fact.id,
            text: fact.text,
            source: fact.source,
            date: cx.zoned(fact.created_at).date(),
            already: false,
            replaced: None,
        }
    }

    fn receipt(&self, cx: &Context, id: MessageId) -> View {
        let replaced = self
            .replaced
            .as_ref()
            .map(|text| cx.say(msg!("memory-replaces", text = text)));
        View::of(cx.say(msg!(id, id = self.id, text = &self.text)))
            .notes(replaced)
            .about([Fact::mention(self.id)])
    }
}

pub(super) struct Remember;

/// Keep a lasting fact that the owner told you about themselves. Not for tasks.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RememberArgs {
    /// One short fact, in the owner's words: 我對花生過敏
    text: String,
    /// The id of the fact that it makes out of date
    #[schemars(extend("hidden" = true))]
    replaces: Option<Id<Fact>>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    text: String,
    known: Option<Fact>,
    is_newest: bool,
    #[serde(default)]
    outdated: Option<Fact>,
}

impl Tool for Remember {
    const NAME: &'static str = "remember";
    const OFFER: Offer = Offer::UpFront;
    type Args = RememberArgs;
    type Plan = Plan;
    type Output = FactJson;

    fn prepare(&self, cx: &Context, args: RememberArgs) -> Result<Prepared<Plan>> {
        let text = checked_text(msg!("field-fact"), &args.text, MAX_FACT_CHARS)?;
        let mut preview = cx.say(msg!("memory-will-add", text = &text));
        let facts = Fact::all(cx)?;
        let known = facts.iter().find(|fact| fold(&fact.text) == fold(&text)).cloned();
        let is_newest = known.is_some() && known.as_ref() == facts.first();
        let outdated = facts
            .into_iter()
            .find(|fact| Some(fact.id) == args.replaces && Some(fact) != known.as_ref());
        if let Some(outdated) = &outdated {
            preview = format!("{preview} ({})", cx.say(msg!("memory-replaces", text = &outdated.text)));
        }
        let plan = Plan {
            text,
            known,
            is_newest,
            outdated,
        };
        Ok(if is_newest {
            Prepared::read(plan)
        } else {
            Prepared::new(Effect::Instruct, plan, preview)
        })
    }

    fn run(&self, run: &mut Run, plan: Plan) -> Result<FactJson> {
        match plan.known {
            Some(known) if plan.is_newest => {
                return Ok(FactJson {
                    already: true,
                    ..FactJson::new(run, known)
                });
            }
            // A repeated fact is stored afresh, so that it outranks any fact that has contradicted it since.
            Some(known) => run.remove(&known)?,
            None => {}
        }
        if let Some(outdated) = &plan.outdated {
            run.remove(outdated)?;
        }
        let fact = Fact::add(run, plan.text)?;
        Ok(FactJson {
            replaced: plan.outdated.map(|outdated| outdated.text),
            ..FactJson::new(run, fact)
        })
    }

    fn view(&self, cx: &Context, fact: &FactJson) -> View {
        fact.receipt(
            cx,
            if fact.already {
                msg_id!("memory-known")
            } else {
                msg_id!("memory-added")
            },
        )
    }
}

pub(super) struct Recall;

/// Search everything remembered about the owner. The prompt holds only some of it.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct RecallArgs {
    /// Leave out to list all
    words: Option<String>,
    /// Only the fact with this id
    #[schemars(extend("hidden" = true))]
    id: Option<Id<Fact>>,
}

impl Tool for Recall {
    const NAME: &'static str = "recall";
    const OFFER: Offer = Offer::OnRequest;
    const RESULT: ResultSchema = ResultSchema::of::<Self::Output>();
    type Args = RecallArgs;
    type Plan = RecallArgs;
    type Output = Vec<FactJson>;

    fn prepare(&self, _: &Context, args: RecallArgs) -> Result<Prepared<RecallArgs>> {
        let words = args
            .words
            .map(|words| checked_text(msg!("field-words"), &words, MAX_FACT_CHARS))
            .transpose()?;
        Ok(Prepared::read(RecallArgs { words, id: args.id }))
    }

    fn run(&self, run: &mut Run, RecallArgs { words, id }: RecallArgs) -> Result<Vec<FactJson>> {
        let mut facts = Fact::all(run)?;
        facts.retain(|fact| id.is_none_or(|id| id == fact.id));
        if let Some(words) = &words {
            let hits = search::find(
                run,
                &Query {
                    words,
                    kind: Some(Fact::KIND),
                    within: None,
                    limit: MAX_RECALLED,
                },
            )?;
            facts = hits
                .iter()
                .filter_map(|hit| facts.iter().find(|fact| fact.id.number() == hit.source).cloned())
                .collect();
        }
        Ok(facts.into_iter().map(|fact| FactJson::new(run, fact)).collect())
    }

    fn view(&self, cx: &Context, facts: &Vec<FactJson>) -> View {
        let row = |fact: &FactJson| {
            vec![
                format!("#{}", fact.id),
                fact.text.clone(),
                cx.say(msg!("memory-source", source = &fact.source, day = fact.date)),
            ]
        };
        let nothing = facts.is_empty().then(|| cx.say(msg!("nothing-here")));
        View::default()
            .heading(cx.say(msg!("memory-heading")))
            .table(facts.iter().map(row))
            .about(facts.iter().map(|fact| Fact::mention(fact.id)))
            .notes(nothing)
    }
}

pub(super) struct Forget;

/// Forget a fact, when the owner asks or has corrected it.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ForgetArgs {
    /// Its id, or words from it
    id: String,
}

#[derive(Serialize)]
pub(super) struct Forgotten {
    forgotten: FactJson,
}

impl Tool for Forget {
    const NAME: &'static str = "forget";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ForgetArgs;
    type Plan = Fact;
    type Output = Forgotten;

    fn prepare(&self, cx: &Context, args: ForgetArgs) -> Result<Prepared<Fact>> {
        let fact: Fact = lookup::find(cx, &args.id, || Fact::all(cx))?;
        let preview = cx.say(msg!("memory-will-forget", id = fact.id, text = &fact.text));
        Ok(Prepared::new(Effect::Instruct, fact, preview))
    }

    fn target(&self, fact: &Fact) -> Option<i64> {
        Some(fact.id.number())
    }

    fn run(&self, run: &mut Run, fact: Fact) -> Result<Forgotten> {
        erasure::forget(run, &fact)?;
        Ok(Forgotten {
            forgotten: FactJson::new(run, fact),
        })
    }

    fn view(&self, cx: &Context, output: &Forgotten) -> View {
        output
            .forgotten
            .receipt(cx, msg_id!("memory-forgotten"))
            .notes([cx.say(msg!(
                "memory-undo-offer",
                hours = guanjia_store::journal::UNDO_WINDOW.as_hours()
            ))])
    }
}
