//! The `coach` and `continue_plan` tools. A coaching turn has up to three kinds of stage (support, review and plan). A
//! model suggests which to run, and the code here enforces their order.

use guanjia_engine::services::models;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, msg, msg_id, text};
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::planning;
use super::review::{self, Report};
use super::session::Session;
use crate::agenda::planner::tools::no_plan;

const MAX_SENTENCES: usize = 3;
const MAX_OPENING_CHARS: usize = 240;
const MAX_SUPPORT_CHARS: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Stage {
    Support,
    Review,
    Plan,
}

/// Parses the stage names in `words`, in the order given, and ignores any other words.
fn named_in(words: &str) -> Vec<Stage> {
    let names = words.split(|c: char| !c.is_ascii_alphabetic());
    names
        .filter_map(|name| serde_json::from_value(name.to_lowercase().into()).ok())
        .collect()
}

/// Puts the stages in the order in which they run. Support comes first if and only if the mood is low, and Review comes
/// before Plan. Support also closes a review or a plan if the mood is low, or it was asked for last.
fn ordered(asked: &[Stage], is_low: bool) -> Vec<Stage> {
    let work: Vec<Stage> = [Stage::Review, Stage::Plan]
        .into_iter()
        .filter(|stage| asked.contains(stage))
        .collect();
    let closes = !work.is_empty() && (is_low || asked.last() == Some(&Stage::Support));
    is_low
        .then_some(Stage::Support)
        .into_iter()
        .chain(work)
        .chain(closes.then_some(Stage::Support))
        .collect()
}

/// The output of the coach's tools: the text that the owner was shown while the tool ran, which a model must not
/// repeat.
#[derive(Default, Serialize)]
pub(super) struct Told {
    already_shown_to_the_owner: Vec<String>,
}

impl Told {
    pub(super) fn tell(&mut self, cx: &Context, view: View) {
        self.already_shown_to_the_owner.push(view.plain());
        cx.tell(view);
    }
}

pub(super) struct Start;

/// Have the coach answer the owner's message: comfort them, review a period, plan a task into their free time.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// low if they are tired, stressed, sad or stuck; else ok
    mood: String,
    /// In order, from: support, review, plan
    stages: Option<String>,
    /// One to three sentences that tell them what comes next
    next: Option<String>,
    /// The period to review, in their words
    period: Option<String>,
    /// What "this" or "it" is, if only earlier messages say
    about: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Pipeline {
    stages: Vec<Stage>,
    opening: Option<String>,
    period: (Date, Date),
    about: Option<String>,
}

impl Tool for Start {
    const NAME: &'static str = "coach";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Pipeline;
    type Output = Told;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Pipeline>> {
        let asked = named_in(args.stages.as_deref().unwrap_or_default());
        let is = |mood: &str| args.mood.trim().eq_ignore_ascii_case(mood);
        let stages = ordered(&asked, is("low"));
        if stages.is_empty() {
            return Err(Error::invalid(if is("ok") {
                msg!("coach-no-stage")
            } else {
                msg!("coach-bad-mood")
            }));
        }
        let is_brief = |words: &String| {
            let sentences = words
                .split(['。', '！', '？', '.', '!', '?'])
                .filter(|sentence| !sentence.trim().is_empty())
                .count();
            (1..=MAX_SENTENCES).contains(&sentences) && words.chars().count() <= MAX_OPENING_CHARS
        };
        // The model's opening describes the order that it asked for, so it is used only if that order was kept.
        let own = || {
            cx.say(msg!(
                match [Stage::Review, Stage::Plan].map(|stage| stages.contains(&stage)) {
                    [true, true] => msg_id!("coach-will-both"),
                    [true, false] => msg_id!("coach-will-review"),
                    [false, _] => msg_id!("coach-will-plan"),
                }
            ))
        };
        let opening = (stages != [Stage::Support]).then(|| {
            args.next
                .filter(|next| asked == stages && is_brief(next))
                .unwrap_or_else(own)
        });
        let period = review::period(cx, args.period.as_deref().filter(|_| stages.contains(&Stage::Review)))?;
        Ok(Prepared::read(Pipeline {
            stages,
            opening,
            period,
            about: args.about,
        }))
    }

    fn run(
        &self,
        run: &mut Run,
        Pipeline {
            stages,
            opening,
            period,
            about,
        }: Pipeline,
    ) -> Result<Told> {
        let mut session = Session::current(run);
        let mut told = Told::default();
        // A new request starts a new session. Only a conversation about the owner's feelings continues the old one.
        if session.has_plan || stages != [Stage::Support] {
            session = Session::default();
        }
        for words in about.iter().map(String::as_str).chain([run.message()]) {
            session.hear(words);
        }
        if let Some(opening) = opening {
            told.tell(run, View::of(opening));
        }
        for (index, stage) in stages.iter().enumerate() {
            match stage {
                Stage::Support => told.tell(run, support(run, &session, index > 0, &stages[index + 1..])?),
                Stage::Review => told.tell(run, Report::of(run, period)?.worded(run)?.view(run)),
                Stage::Plan => planning::plan(run, &mut session, &mut told)?,
            }
        }
        session.keep(run).map(|()| told)
    }

    fn view(&self, _: &Context, _: &Told) -> View {
        View::default()
    }
}

/// Runs the Support stage: a few kind words from the model, or a fixed message if the model gives nothing usable.
fn support(cx: &Context, session: &Session, is_closing: bool, next: &[Stage]) -> Result<View> {
    let next: Vec<_> = next.iter().filter(|stage| **stage != Stage::Support).collect();
    let material =
        json!({"language": cx.lang(), "owner_said": session.said, "is_closing": is_closing, "comes_next": next})
            .to_string();
    Ok(View::of(
        match models::complete(cx, include_str!("prompts/support.md"), material.clone()) {
            Some(Err(error)) if error.kind == ErrorKind::Cancelled => return Err(error),
            Some(Ok(words))
                if text::is_sound(words.trim(), MAX_SUPPORT_CHARS, &material)
                    && !words.trim_start().starts_with(['{', '[']) =>
            {
                words.trim().to_owned()
            }
            _ => cx.say(msg!(if is_closing {
                msg_id!("support-closing")
            } else {
                msg_id!("support-opening")
            })),
        },
    ))
}

pub(super) struct Reply;

/// Pass the owner's message on to the plan that the coach has just shown: an answer, or a change.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ReplyArgs {}

impl Tool for Reply {
    const NAME: &'static str = "continue_plan";
    const OFFER: Offer = Offer::OnRequest;
    type Args = ReplyArgs;
    type Plan = ();
    type Output = Told;

    fn prepare(&self, cx: &Context, _: ReplyArgs) -> Result<Prepared<()>> {
        Session::current(cx)
            .plan(cx)
            .map(|_| Prepared::read(()))
            .ok_or_else(no_plan)
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Told> {
        let mut session = Session::current(run);
        let mut told = Told::default();
        session.hear(run.message());
        planning::plan(run, &mut session, &mut told)?;
        session.keep(run).map(|()| told)
    }

    fn view(&self, _: &Context, _: &Told) -> View {
        View::default()
    }
}

#[test]
fn whatever_order_a_model_gives_the_rules_hold() {
    for (asked, is_low, expected) in [
        ("", true, "support"),
        ("support", false, ""),
        ("plan, review", false, "review plan"),
        ("support,plan", false, "plan"),
        ("Plan > Support > Review", true, "support review plan support"),
        ("[\"review\", \"support\"]", false, "review support"),
        ("support plan plan nonsense support", true, "support plan support"),
    ] {
        assert_eq!(ordered(&named_in(asked), is_low), named_in(expected), "{asked}");
    }
}
