//! Routing by `guanjia_understand`: gives it the conversation and the plugins' records, and turns its readings into calls.

use std::cell::RefCell;

use guanjia_messages::{Error, ErrorKind, Mention, Result, text};
use guanjia_understand::{
    Decision, Dialogue, Intent, Reading, Record, Risk, Shown, Step, Understanding, World, understand,
};
use jiff::civil::Date;
use serde::Serialize;

use crate::gate;
use crate::plugin::Context;
use crate::plugin::roles::{Referents, Wanted};
use crate::protocol::{Audience, Call, Choice};
use crate::services::drafts;
use crate::services::focus::Focus;

/// With a model to check it, a reading is acted on at once only if it is this likely.
const LEAD_OVER_A_MODEL: f32 = 0.85;
/// It must be this likely while the model is also waiting for answers about a draft.
const LEAD_OVER_A_DRAFT: f32 = 0.99;
/// A model is asked to pick among readings only if together they are this likely. Otherwise it gets the message whole.
const WORTH_A_PICK: f32 = 0.5;
const MOST_READINGS_SHOWN: usize = 5;
/// The preview of a change has one line for what is, and one for what will be.
const MOST_PREVIEW_LINES: usize = 2;

/// What to do about a sentence.
pub(super) enum Understood {
    /// Make these calls, of which the first has this route.
    Act(Reading, Vec<Call>),
    /// Ask which of these is meant.
    Offer(Doubt),
    Nothing,
}

/// The readings of a sentence that is not sure enough to act on, the likeliest first.
pub(crate) struct Doubt {
    pub(crate) readings: Vec<Offered>,
    /// Whether there is only one, which would have been acted on if there were no model.
    pub(crate) is_clear: bool,
    /// Whether their words hold the title of something that another person wrote.
    pub(crate) shows_outside_text: bool,
}

/// One reading, as the owner or a model can pick it.
pub(crate) struct Offered {
    /// Its words and its calls. The owner's pick may also teach the wording, by one more call.
    pub(crate) choice: Choice,
    /// Its calls without that lesson.
    pub(crate) calls: Vec<Call>,
    pub(crate) route: &'static str,
    pub(crate) lead: f32,
    pub(crate) risk: Risk,
}

impl Doubt {
    pub(crate) fn into_choices(self) -> Vec<Choice> {
        self.readings.into_iter().map(|reading| reading.choice).collect()
    }
}

/// Every plugin's records. [`World`] cannot fail, so the first failure is kept to be reported afterwards.
struct Records<'a> {
    cx: &'a Context<'a>,
    focus: &'a Focus,
    failure: RefCell<Option<Error>>,
}

impl Records<'_> {
    fn gather<T>(&self, ask: impl Fn(&dyn Referents) -> Result<Vec<T>>) -> Vec<T> {
        let mut all = Vec::new();
        for source in self
            .cx
            .registry()
            .roles(self.cx.audience())
            .filter_map(|roles| roles.referents)
        {
            match ask(source) {
                Ok(found) => all.extend(found),
                Err(error) => _ = self.failure.borrow_mut().get_or_insert(error),
            }
        }
        all
    }

    fn find(&self, wanted: Wanted) -> Vec<Record> {
        self.gather(|source| source.records(self.cx, wanted))
    }
}

impl World for Records<'_> {
    fn named(&self, fit: &dyn Fn(&str) -> usize) -> Vec<Record> {
        self.find(Wanted::Named(fit))
    }

    fn between(&self, first: Date, last: Date) -> Vec<Record> {
        self.find(Wanted::Between(first, last))
    }

    fn on_list(&self, name: &str) -> Vec<Record> {
        self.find(Wanted::OnList(name))
    }

    fn numbered(&self, number: i64) -> Vec<Record> {
        self.find(Wanted::Numbered(number))
    }

    fn shown_at(&self, position: usize) -> Option<Record> {
        self.find(Wanted::Shown(self.focus.at(position)?)).pop()
    }

    fn lists(&self) -> Vec<String> {
        self.gather(|source| source.lists(self.cx))
    }

    fn refined(&self, step: Step) -> Option<Step> {
        let route = self.cx.registry().open_route(self.cx.audience(), step.route)?;
        let arguments = (route.refine)(self.cx, step.arguments)?;
        Some(Step { arguments, ..step })
    }
}

fn shown(mention: &Mention) -> Shown {
    Shown {
        kind: mention.kind().to_owned(),
        number: mention.id(),
    }
}

/// Ranks the readings of `text`.
pub(super) fn read(cx: &Context, text: &str, focus: &Focus) -> Result<Understanding> {
    let _span = tracing::debug_span!("understand").entered();
    let records = Records {
        cx,
        focus,
        failure: RefCell::default(),
    };
    // A sentence cannot be about a notice that appeared only after it was typed.
    let unseen: Vec<Record> = focus
        .unseen()
        .iter()
        .flat_map(|mention| records.find(Wanted::Shown(mention)))
        .collect();
    let mut rung = records.find(Wanted::Rung);
    rung.retain(|record| !unseen.contains(record));
    let dialogue = Dialogue {
        now: cx.time_reader().now().clone(),
        hours: cx.config().hours(),
        world: &records,
        it: focus
            .sole()
            .and_then(|mention| records.find(Wanted::Shown(mention)).pop()),
        last_shown: focus.sole().map(shown),
        listed: focus.listed().iter().map(shown).collect(),
        rung,
        last_question: focus.last_question().map(str::to_owned),
        last_asked_about: focus.last_asked_about().map(str::to_owned),
        unfinished: focus.unfinished().and_then(|call| step_of(cx, call)),
    };
    let understanding = understand(text, &dialogue);
    records.failure.take().map_or(Ok(understanding), Err)
}

/// The route and the calls of the command that accounts for every word, if one does.
pub(super) fn exact(cx: &Context, understanding: &Understanding) -> Option<(&'static str, Vec<Call>)> {
    let reading = understanding.exact()?;
    Some((reading.steps[0].route, calls_of(cx, reading)?))
}

/// Decides what to do. A wording that the owner has explained before is taken as they explained it.
pub(super) fn decide(cx: &Context, understanding: &Understanding, has_model: bool) -> Result<Understood> {
    let wordings = cx.registry().roles(cx.audience()).find_map(|roles| roles.wordings);
    let meaning = wordings
        .map(|wordings| wordings.meaning_of(cx, &understanding.wording))
        .transpose()?
        .flatten();
    let act = |reading: &Reading| {
        calls_of(cx, reading).map_or(Understood::Nothing, |calls| Understood::Act(reading.clone(), calls))
    };
    if let Some(reading) = meaning.and_then(|meaning| understanding.clear_as(&meaning)) {
        return Ok(act(reading));
    }
    let is_owner = cx.audience() == Audience::Owner;
    let (readings, is_clear) = match understanding.decide(|reading| is_owner && choice_of(cx, reading).is_some()) {
        Decision::Nothing => return Ok(Understood::Nothing),
        // Anyone else is only answered, and only by the routes that are open to them.
        Decision::Act(reading) if !is_owner && reading.risk() != Risk::Question => return Ok(Understood::Nothing),
        Decision::Act(reading) if !has_model => return Ok(act(&reading)),
        Decision::Act(reading) if may_be_for_the_model(cx, understanding, &reading) => return Ok(Understood::Nothing),
        Decision::Act(reading) if understanding.lead_of(&reading) >= LEAD_OVER_A_MODEL => return Ok(act(&reading)),
        Decision::Act(reading) => (vec![reading], true),
        Decision::Offer(readings) => (readings, false),
    };
    let mut offered: Vec<Offered> = Vec::new();
    for reading in &readings {
        let Some(mut choice) = choice_of(cx, reading) else {
            continue;
        };
        if offered.iter().any(|other| other.choice.text == choice.text) {
            continue;
        }
        let calls = choice.calls.clone();
        let meaning = reading.intent.name();
        let would_be_taken = understanding
            .clear_as(meaning)
            .is_some_and(|clear| clear.steps == reading.steps);
        if let Some(wordings) = wordings.filter(|_| would_be_taken) {
            choice.calls.push(wordings.learning(&understanding.wording, meaning));
        }
        offered.push(Offered {
            choice,
            calls,
            route: reading.steps[0].route,
            lead: understanding.lead_of(reading),
            risk: reading.risk(),
        });
    }
    let nothing = understanding
        .readings
        .iter()
        .find(|reading| reading.intent == Intent::Nothing);
    let is_far_fetched = nothing.is_some_and(|nothing| 1.0 - nothing.probability < WORTH_A_PICK);
    if offered.is_empty() || (has_model && (is_far_fetched || has_a_draft(cx))) {
        return Ok(Understood::Nothing);
    }
    Ok(Understood::Offer(Doubt {
        readings: offered,
        is_clear,
        shows_outside_text: !cx.outside_so_far().is_clean(),
    }))
}

fn has_a_draft(cx: &Context) -> bool {
    cx.registry()
        .plugins()
        .any(|plugin| drafts::open_in(cx, plugin).is_some())
}

/// Thanks or a greeting may be meant for the model, in the middle of a talk with it. So may 大概十頁，週五要交, as the
/// answer to its question about a plan, and "add that to my calendar".
fn may_be_for_the_model(cx: &Context, understanding: &Understanding, reading: &Reading) -> bool {
    matches!(reading.intent, Intent::Pleasantry | Intent::Unfinished)
        || (understanding.lead_of(reading) < LEAD_OVER_A_DRAFT && has_a_draft(cx))
}

fn step_of(cx: &Context, call: &Call) -> Option<Step> {
    let route = cx
        .registry()
        .routes(cx.audience())
        .find(|route| route.tool == call.tool)?;
    Some(Step {
        route: route.name,
        arguments: call.arguments.clone(),
    })
}

/// The calls of `reading`, if the speaker has all its routes.
fn calls_of(cx: &Context, reading: &Reading) -> Option<Vec<Call>> {
    let call = |step: &Step| {
        let route = cx.registry().open_route(cx.audience(), step.route)?;
        Some(Call {
            tool: route.tool.to_owned(),
            arguments: step.arguments.clone(),
        })
    };
    reading.steps.iter().map(call).collect()
}

/// `reading` in the words of its tools' previews, unless one of them refuses it.
fn choice_of(cx: &Context, reading: &Reading) -> Option<Choice> {
    let calls = calls_of(cx, reading)?;
    let mut lines = Vec::new();
    for (call, step) in calls.iter().zip(&reading.steps) {
        let preview = match gate::prepare(cx, call) {
            Ok(prepared) => prepared
                .preview
                .plain()
                .lines()
                .take(MOST_PREVIEW_LINES)
                .collect::<Vec<_>>()
                .join(" "),
            Err(error) if error.kind == ErrorKind::Incomplete => String::new(),
            Err(_) => return None,
        };
        // A tool that only reads has no preview.
        lines.push(if preview.is_empty() {
            in_words(cx, step)
        } else {
            preview
        });
    }
    Some(Choice {
        text: text::visible(&lines.join(" + ")),
        calls,
    })
}

/// What `step` does, by its route and by the words of its arguments.
fn in_words(cx: &Context, step: &Step) -> String {
    const TELLING: [&str; 9] = [
        "when", "period", "due", "place", "list", "words", "query", "usual", "folder",
    ];
    let mut about: Vec<String> = TELLING
        .iter()
        .filter_map(|name| step.text(name))
        .map(str::to_owned)
        .collect();
    let has_its_own_numbers = ["job.", "background.", "mail."]
        .iter()
        .any(|plugin| step.route.starts_with(plugin));
    about.extend(
        step.arguments
            .get("id")
            .filter(|_| has_its_own_numbers)
            .map(|id| format!("#{id}")),
    );
    let filter = ["overdue", "done"]
        .into_iter()
        .find(|name| step.arguments.contains_key(*name));
    let route = filter.map_or_else(|| step.route.replace('.', "-"), |filter| format!("todo-{filter}"));
    let words = cx.say(guanjia_messages::msg!(
        "choice-question",
        route = route,
        about = about.join(" ")
    ));
    words.trim().to_owned()
}

/// One reading as `guanjia route` shows it.
#[derive(Clone, Debug, Serialize)]
pub struct RankedReading {
    /// How likely it is, from 0 to 1.
    pub score: f64,
    /// Its calls. There are none for "this is no everyday request".
    pub calls: Vec<Call>,
}

/// The likeliest readings.
pub(super) fn ranked(cx: &Context, understanding: &Understanding) -> Vec<RankedReading> {
    if let Some((_, calls)) = exact(cx, understanding) {
        return vec![RankedReading { score: 1.0, calls }];
    }
    let ranked = |reading: &Reading| {
        let score = (f64::from(reading.probability) * 1000.0).round() / 1000.0;
        Some(RankedReading {
            score,
            calls: calls_of(cx, reading)?,
        })
        .filter(|_| score > 0.0)
    };
    understanding
        .readings
        .iter()
        .filter_map(ranked)
        .take(MOST_READINGS_SHOWN)
        .collect()
}
