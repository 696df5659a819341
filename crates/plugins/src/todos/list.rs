//! Listing todos, alone or with what else is coming.

use guanjia_engine::services::schedule;
use guanjia_engine::{Arguments, Context, Line, Offer, Prepared, Record, Run, Section, Tool};
use guanjia_messages::{Result, View, msg};
use guanjia_when::text::fold;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::json::TodoJson;
use super::shopping::is_shopping;
use super::todo::{Todo, checked_list_name, list_name};

/// How many todos the brief shows besides the pressing ones.
const BRIEF_OTHERS: usize = 5;
const BRIEF_PRESSING: usize = 20;

/// Plenty of things are called a list (播放清單, bucket list). Only the owner's own and the usual ones are ours.
pub(super) fn names_a_list(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    let Some(name) = arguments.get("list").and_then(|name| list_name(name.as_str()?)) else {
        return Some(arguments);
    };
    let is_own = || Todo::open(cx).is_ok_and(|todos| todos.iter().any(|todo| is_in(todo, &name)));
    (is_shopping(&name) || is_own()).then_some(arguments)
}

/// Like [`names_a_list`], for what must never be done to all the todos.
pub(super) fn names_one_list(cx: &Context, arguments: Arguments) -> Option<Arguments> {
    list_name(arguments.get("list")?.as_str()?).and(names_a_list(cx, arguments))
}

pub(super) fn is_in(todo: &Todo, list: &str) -> bool {
    todo.list
        .as_deref()
        .is_some_and(|name| fold(name) == fold(list) || (is_shopping(name) && is_shopping(list)))
}

pub(super) struct List;

/// List open todos, by priority then due date.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    list: Option<String>,
    /// Only those due then: 這週
    when: Option<String>,
    /// Finished ones instead
    done: Option<bool>,
    /// Open and finished
    all: Option<bool>,
    /// Also reminders, for "what do I have on?"
    agenda: Option<bool>,
    /// Only those past their date.
    #[schemars(extend("hidden" = true))]
    overdue: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Filter {
    list: Option<String>,
    days: Option<(Date, Date)>,
    open: bool,
    finished: bool,
    agenda: bool,
    overdue: bool,
}

impl Filter {
    fn admits(&self, cx: &Context, todo: &Todo) -> bool {
        let today = cx.now().date();
        let in_days = |(first, last): (Date, Date)| match (todo.completed_at, todo.due) {
            (Some(at), _) => (first..=last).contains(&cx.zoned(at).date()),
            // What is overdue, or has no date, is still today's business.
            (None, due) if (first..=last).contains(&today) => due.is_none_or(|due| due <= last),
            (None, due) => due.is_some_and(|due| (first..=last).contains(&due)),
        };
        self.list.as_deref().is_none_or(|list| is_in(todo, list))
            && self.days.is_none_or(in_days)
            && (!self.overdue || todo.due.is_some_and(|due| due < today))
    }
}

/// Just the array of todos, unless there is more to tell.
pub(super) struct Listing {
    todos: Vec<TodoJson>,
    also: Option<Vec<Section>>,
    filter: Filter,
}

impl Serialize for Listing {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(sections) = &self.also else {
            return self.todos.serialize(serializer);
        };
        let also: Vec<_> = sections.iter().map(Section::to_json).collect();
        serde_json::json!({"todos": self.todos, "also": also}).serialize(serializer)
    }
}

impl Tool for List {
    const NAME: &'static str = "list_todos";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Filter;
    type Output = Listing;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Filter>> {
        let days = schedule::days(cx, args.when.as_deref())?;
        let [done, all, agenda, overdue] =
            [args.done, args.all, args.agenda, args.overdue].map(Option::unwrap_or_default);
        let list = args.list.as_deref().map(checked_list_name).transpose()?.flatten();
        Ok(Prepared::read(Filter {
            list,
            days,
            open: all || !done,
            finished: all || done,
            agenda,
            overdue,
        }))
    }

    fn run(&self, run: &mut Run, filter: Filter) -> Result<Listing> {
        let mut todos = if filter.open { Todo::open(run)? } else { Vec::new() };
        if filter.finished {
            todos.extend(Todo::finished(run)?);
        }
        let todos = todos
            .iter()
            .filter(|todo| filter.admits(run, todo))
            .map(|todo| TodoJson::new(run, todo))
            .collect();
        let coming = run
            .registry()
            .roles(run.audience())
            .filter_map(|roles| roles.upcoming?.upcoming(run, filter.days).transpose());
        let also = filter.agenda.then(|| coming.collect::<Result<_>>()).transpose()?;
        Ok(Listing { todos, also, filter })
    }

    fn view(&self, cx: &Context, Listing { todos, also, filter }: &Listing) -> View {
        let what = match (&filter.list, filter.open, filter.overdue) {
            (Some(name), ..) => msg!("todo-in-list", name = name),
            (None, false, _) => msg!("todos-finished"),
            (None, _, true) => msg!("todos-overdue"),
            (None, ..) => msg!("todos-heading"),
        };
        let mut view = View::default().heading(schedule::titled(cx, what, filter.days));
        view = if todos.is_empty() {
            view.notes([cx.say(msg!("nothing-here"))])
        } else {
            view.then(table(cx, todos))
        };
        also.iter()
            .flatten()
            .fold(view, |view, section| view.then(section.view(cx)))
    }
}

pub(super) fn table(cx: &Context, todos: &[TodoJson]) -> View {
    View::default()
        .table(todos.iter().map(|todo| todo.row(cx)))
        .about(todos.iter().map(|todo| Todo::mention(todo.id)))
}

pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    let is_to_buy = |todo: &Todo| todo.due.is_none() && todo.list.as_deref().is_some_and(is_shopping);
    let (to_buy, open): (Vec<Todo>, Vec<Todo>) = Todo::open(cx)?.into_iter().partition(is_to_buy);
    let is_pressing = |todo: &&Todo| todo.due.is_some_and(|due| due <= cx.now().date());
    let (mut pressing, others): (Vec<&Todo>, Vec<&Todo>) = open.iter().partition(is_pressing);
    pressing.sort_by_key(|todo| todo.due);
    let line = |todo: &&Todo| Line {
        text: TodoJson::new(cx, todo).line(cx),
        urgent: is_pressing(todo),
        mention: Some(Todo::mention(todo.id)),
    };
    let mut lines: Vec<Line> = pressing
        .iter()
        .take(BRIEF_PRESSING)
        .chain(others.iter().take(BRIEF_OTHERS))
        .map(line)
        .collect();
    let left_out = open.len() - lines.len();
    if left_out > 0 {
        lines.push(cx.say(msg!("and-more", count = left_out)).into());
    }
    if !to_buy.is_empty() {
        lines.push(cx.say(msg!("todos-to-buy", count = to_buy.len())).into());
    }
    Ok(Section {
        title: cx.say(msg!("todos-heading")),
        lines,
    })
}
