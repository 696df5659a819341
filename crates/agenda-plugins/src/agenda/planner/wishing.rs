//! The tools that keep, list and remove wishes about the plan.

use guanjia_agenda::{Item, Kind, Wishes, tables};
use guanjia_engine::config::keys;
use guanjia_engine::plugin::lookup;
use guanjia_engine::{Call, Context, Effect, Offer, Prepared, Record, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg};
use guanjia_store::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::draft::Draft;
use super::plan::Plan;
use super::rules::StoredRule;
use super::week::Week;
use super::wishes::{self, MAX_WISH_CHARS};
use super::{blocks, tools};
use crate::agenda::views::Answer;
use crate::agenda::{find, records};

/// The call for `message`, if that is a wish about the plan. What has other requests in it is left to a model, if there
/// is one.
pub(super) fn call_for(cx: &Context, message: &str) -> Result<Option<Call>> {
    let is_question = message.trim_end().ends_with(['?', '？', '嗎', '呢']);
    if is_question || message.chars().nth(MAX_WISH_CHARS).is_some() || !wishes::may_hold_one(message) {
        return Ok(None);
    }
    let is_one = match wishes::hear(cx, &mut Draft::open(cx).unwrap_or_default(), message) {
        Ok(heard) => heard.is_sure && (heard.unread.is_empty() || cx.config().get(keys::MODEL_NAME).is_none()),
        Err(error) if error.kind == ErrorKind::Invalid => true,
        Err(error) => return Err(error),
    };
    Ok(is_one.then(|| Call::new(AddWish::NAME, json!({"wish": message}))))
}

pub(super) struct AddWish;

/// Keep how the owner wants their time planned: work or home hours, commitments, limits, habits, or a todo's days,
/// start, order or shortest piece.
#[derive(Deserialize, JsonSchema)]
pub(super) struct AddArgs {
    /// Short clauses: 每天五點要接小孩, 家事只能晚上或週末做, 報告排週五早上, 先調查再報告, 運動每週三次
    wish: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Wished {
    draft: Draft,
    /// Whether the wish changes a plan that has just been shown, and is kept only along with that.
    revises: bool,
    unread: Vec<String>,
}

impl Tool for AddWish {
    const NAME: &'static str = "add_wish";
    const OFFER: Offer = Offer::OnRequest;
    type Args = AddArgs;
    type Plan = Wished;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: AddArgs) -> Result<Prepared<Wished>> {
        let wish = checked_text(msg!("field-wish"), &args.wish, MAX_WISH_CHARS)?;
        let open = Draft::open(cx);
        let revises = open.is_some();
        let mut draft = open.unwrap_or_default();
        let before = (draft.todos.clone(), draft.rules.clone());
        let unread = wishes::hear(cx, &mut draft, &wish)?.unread;
        if !unread.is_empty() && (&before.0, &before.1) == (&draft.todos, &draft.rules) {
            return Err(Error::invalid(msg!("wish-unread", words = unread.join(" / "))));
        }
        draft.said.push(wish);
        let preview = Plan::of_wishes(cx, &draft)?.view(cx, msg!("wish-will-keep"));
        // A rule is read by later plans and models, so it is no place for an exposed model's words.
        let effect = match (revises, draft.rules.is_empty()) {
            (true, _) => Effect::Read,
            (false, true) => Effect::Undoable,
            (false, false) => Effect::Instruct,
        };
        Ok(Prepared::showing(effect, Wished { draft, revises, unread }, preview))
    }

    fn run(&self, run: &mut Run, Wished { draft, revises, unread }: Wished) -> Result<Answer> {
        let not_understood: Vec<String> = unread
            .iter()
            .map(|words| run.say(msg!("wish-unread", words = words)))
            .collect();
        if revises {
            return tools::show(run, draft, not_understood, false);
        }
        let mut answer = Plan::of_wishes(run, &draft)?.apply(run, msg!("wish-kept"))?;
        answer.data["not_understood"] = unread.into();
        let only = draft.todos.iter().map(|todo| todo.uid.clone()).collect();
        let remarks = blocks::offer_to_mend(run, only)?;
        answer.data["remarks"] = remarks.clone().into();
        answer.view = answer.view.notes(not_understood).notes(remarks);
        Ok(answer)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct ListWishes;

/// The owner's week as the planner sees it, and their wishes for single todos.
#[derive(Deserialize, JsonSchema)]
pub(super) struct NoArgs {}

impl Tool for ListWishes {
    const NAME: &'static str = "list_wishes";
    const OFFER: Offer = Offer::OnRequest;
    type Args = NoArgs;
    type Plan = ();
    type Output = Answer;

    fn prepare(&self, _: &Context, _: NoArgs) -> Result<Prepared<()>> {
        Ok(Prepared::read(()))
    }

    fn run(&self, run: &mut Run, (): ()) -> Result<Answer> {
        let stored = StoredRule::all(run.db())?;
        let mut week = Vec::new();
        for rule in Week::load(run, &[])?.all_rules() {
            let id = stored.iter().find(|stored| stored.rule == rule).map(|stored| stored.id);
            week.push((id, rule.words(run)));
        }
        let todos = tables::open_todos(run.db())?;
        let wished = todos.iter().filter(|todo| todo.wishes != Wishes::default());
        let wished: Vec<String> = wished.map(|todo| wishes::words(run, todo, &todos)).collect();
        let row = |(id, words): &(Option<Id<StoredRule>>, String)| {
            vec![id.map(|id| format!("{id}.")).unwrap_or_default(), words.clone()]
        };
        let view = View::default()
            .heading(run.say(msg!("wish-week")))
            .table(week.iter().map(row))
            .list(wished.clone())
            .notes([run.say(msg!("wish-how-to-remove"))]);
        let week: Vec<_> = week
            .iter()
            .map(|(id, words)| json!({"id": id, "text": words}))
            .collect();
        Ok(Answer {
            data: json!({"week": week, "todos": wished}),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

pub(super) struct RemoveWish;

/// Remove a rule of the owner's week, or all the wishes for one todo.
#[derive(Deserialize, JsonSchema)]
pub(super) struct RemoveArgs {
    /// The rule's number, or the todo's title
    id: String,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Unwanted {
    Rule(StoredRule),
    Todo(Box<Item>),
}

impl Unwanted {
    fn words(&self, cx: &Context) -> Result<String> {
        Ok(match self {
            Self::Rule(stored) => stored.rule.words(cx),
            Self::Todo(todo) => wishes::words(cx, todo, &tables::open_todos(cx.db())?),
        })
    }
}

impl Tool for RemoveWish {
    const NAME: &'static str = "remove_wish";
    const OFFER: Offer = Offer::OnRequest;
    type Args = RemoveArgs;
    type Plan = Unwanted;
    type Output = String;

    fn prepare(&self, cx: &Context, args: RemoveArgs) -> Result<Prepared<Unwanted>> {
        let unwanted = match lookup::id_in(&args.id).filter(|_| !args.id.starts_with('#')) {
            Some(id) => {
                let missing = || Error::new(ErrorKind::NotFound, msg!("rule-unknown", id = id));
                Unwanted::Rule(StoredRule::load(cx.db(), Id::new(id))?.ok_or_else(missing)?)
            }
            None => Unwanted::Todo(Box::new(find::item(cx, Some(Kind::Todo), &args.id)?)),
        };
        let preview = cx.say(msg!("wish-will-remove", wish = unwanted.words(cx)?));
        Ok(Prepared::new(Effect::Reschedule, unwanted, preview))
    }

    fn run(&self, run: &mut Run, unwanted: Unwanted) -> Result<String> {
        let words = unwanted.words(run)?;
        match unwanted {
            Unwanted::Rule(stored) => run.remove(&stored)?,
            Unwanted::Todo(todo) => records::replace(
                run,
                &todo,
                &Item {
                    wishes: Wishes::default(),
                    ..(*todo).clone()
                },
            )?,
        }
        Ok(words)
    }

    fn view(&self, cx: &Context, words: &String) -> View {
        View::of(cx.say(msg!("wish-removed", wish = words)))
    }
}
