//! Listing todos.

use guanjia_agenda::{Item, Kind, Occurrence, tables};
use guanjia_engine::services::schedule;
use guanjia_engine::{Context, FrontEnd, Line, Offer, Prepared, ResultSchema, Run, Section, Tool};
use guanjia_messages::{Result, View, msg};
use jiff::civil::Date;
use jiff::{Timestamp, ToSpan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::lists;
use crate::agenda::find;
use crate::agenda::timing::{Days, range_of};
use crate::agenda::views::day::{self, Period};
use crate::agenda::views::{Answer, json, wording};

/// How many todos the brief shows besides the pressing ones.
const BRIEF_OTHERS: usize = 5;
/// How many an overview shows at most.
const OVERVIEW: usize = 20;

/// An open todo, with when it is next due.
pub(in crate::agenda) struct OpenTodo {
    pub(in crate::agenda) todo: Item,
    pub(in crate::agenda) due: Option<Occurrence>,
    pub(in crate::agenda) day: Option<Date>,
}

/// The open todos, by priority and then due date.
pub(in crate::agenda) fn open(cx: &Context) -> Result<Vec<OpenTodo>> {
    let mut all = Vec::new();
    for todo in tables::open_todos(cx.db())? {
        let due = find::current(cx, &todo)?;
        let day = due.as_ref().map(|due| wording::days_of(cx, due).0);
        all.push(OpenTodo { todo, due, day });
    }
    all.sort_by_key(|one| {
        let due = one.due.as_ref().map(|due| (one.day, due.all_day, due.start));
        (one.todo.priority, due.is_none(), due, one.todo.number())
    });
    Ok(all)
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
    /// Also reminders and events, for "what do I have on?"
    agenda: Option<bool>,
    /// Only those past their date.
    #[schemars(extend("hidden" = true))]
    overdue: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Filter {
    list: Option<String>,
    days: Option<Days>,
    open: bool,
    finished: bool,
    overdue: bool,
    /// The time to show reminders and events for, if they are wanted too.
    agenda: Option<Period>,
}

impl Filter {
    fn admits_open(&self, cx: &Context, one: &OpenTodo) -> bool {
        let today = cx.now().date();
        let in_days = |(first, last): Days| {
            if (first..=last).contains(&today) {
                // What is overdue, or has no date, is still today's business.
                one.day.is_none_or(|day| day <= last)
            } else {
                let times = find::starting_in(cx, &one.todo, &range_of(cx, (first, last)));
                times.iter().any(|time| !time.is_finished)
            }
        };
        self.days.is_none_or(in_days) && (!self.overdue || one.day.is_some_and(|day| day < today))
    }

    fn todos(&self, cx: &Context) -> Result<Vec<Item>> {
        let mut todos = Vec::new();
        if self.open {
            todos.extend(
                open(cx)?
                    .into_iter()
                    .filter(|one| self.admits_open(cx, one))
                    .map(|one| one.todo),
            );
        }
        if self.finished && !self.overdue {
            let range = self
                .days
                .map_or(Timestamp::MIN..Timestamp::MAX, |days| range_of(cx, days));
            let finished = tables::finished_todos(cx.db(), range.start)?.into_iter();
            todos.extend(finished.filter(|todo| todo.done_at < Some(range.end)));
        }
        todos.retain(|todo| self.list.as_deref().is_none_or(|list| lists::has(list, todo)));
        Ok(todos)
    }
}

impl Tool for List {
    const NAME: &'static str = "list_todos";
    const OFFER: Offer = Offer::UpFront;
    const RESULT: ResultSchema = ResultSchema::of::<Vec<json::Todo>>();
    type Args = Args;
    type Plan = Filter;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Filter>> {
        let [done, all, agenda, overdue] =
            [args.done, args.all, args.agenda, args.overdue].map(Option::unwrap_or_default);
        Ok(Prepared::read(Filter {
            list: args.list.as_deref().map(lists::checked_name).transpose()?.flatten(),
            days: schedule::days(cx, args.when.as_deref())?,
            open: all || !done,
            finished: all || done,
            overdue,
            agenda: agenda
                .then(|| Period::read(cx, [args.when.as_deref(), None, None], 7))
                .transpose()?,
        }))
    }

    fn run(&self, run: &mut Run, filter: Filter) -> Result<Answer> {
        let todos = filter.todos(run)?;
        let listed: Vec<Value> = todos.iter().map(|todo| json::of(run, todo)).collect::<Result<_>>()?;
        let what = match (&filter.list, filter.open, filter.overdue) {
            (Some(name), ..) => msg!("todos-named", name = wording::list_label(run, name)),
            (None, false, _) => msg!("todos-finished"),
            (None, _, true) => msg!("todos-overdue"),
            (None, ..) => msg!("todos-heading"),
        };
        let view = View::default()
            .heading(wording::heading(run, what, filter.days))
            .then(table(run, &todos, filter.list.is_some())?)
            .notes(todos.is_empty().then(|| run.say(msg!("nothing-here"))));
        let Some(period) = filter.agenda else {
            return Ok(Answer {
                data: listed.into(),
                view,
            });
        };
        let mut entries = period.entries(run, &[Kind::Event, Kind::Reminder])?;
        if filter.days.is_none() {
            // With no days named, a repeat is listed once.
            let mut seen = Vec::new();
            entries.all.retain(|entry| {
                let is_new = entry.occurrence.end >= run.now().timestamp() && !seen.contains(&entry.mention());
                seen.extend(entry.mention().filter(|_| is_new).map(Some));
                is_new
            });
        }
        let sections = day::sections(run, period.days, &entries.all);
        let also: Vec<Value> = sections.iter().map(|section| serde_json::json!(section)).collect();
        let view = match filter.days {
            Some(_) => day::whole(run, period)?.view,
            None => sections
                .iter()
                .fold(view, |view, section| view.then(section.view(run)))
                .notes(entries.notes),
        };
        Ok(Answer {
            data: json!({"todos": listed, "also": also}),
            view,
        })
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

/// Columns for a terminal, and short lines for a phone. On a named list, that name is left out of each row.
fn table(cx: &Context, todos: &[Item], is_one_list: bool) -> Result<View> {
    let mut rows = Vec::new();
    let mut lines = Vec::new();
    for todo in todos {
        let todo = &Item {
            list: todo.list.clone().filter(|_| !is_one_list),
            ..todo.clone()
        };
        let mut when = match todo.done_at {
            Some(at) => vec![cx.say(msg!(
                "todo-finished-on",
                day = wording::day(cx, wording::zoned(cx, at).date())
            ))],
            None => wording::current_time(cx, todo)?,
        };
        lines.push(format!("#{} {}", todo.number(), wording::words(cx, todo, when.clone())));
        let extras = [when.split_off(when.len().min(1)), wording::details(cx, todo)].concat();
        rows.push(vec![
            format!("#{}", todo.number()),
            wording::priority(cx, todo.priority),
            wording::title(cx, todo),
            when.concat(),
            extras.join(wording::DOT),
        ]);
    }
    let view = if cx.front_end() == FrontEnd::ChatApp {
        View::default().list(lines)
    } else {
        View::default().table(rows)
    };
    Ok(view.about(todos.iter().map(Item::mention)))
}

/// A section of the first `pressing` todos and a few `others`, which counts the rest and the shopping.
fn overview(cx: &Context, all: Vec<OpenTodo>, most_others: usize) -> Result<(Section, Vec<Item>)> {
    let is_to_buy =
        |one: &OpenTodo| one.day.is_none() && one.todo.list.as_deref().is_some_and(guanjia_understand::is_shopping);
    let is_pressing = |one: &OpenTodo| one.day.is_some_and(|day| day <= cx.now().date());
    let (to_buy, rest): (Vec<OpenTodo>, Vec<OpenTodo>) = all.into_iter().partition(is_to_buy);
    let count = rest.len();
    let (mut pressing, others): (Vec<OpenTodo>, Vec<OpenTodo>) = rest.into_iter().partition(is_pressing);
    pressing.sort_by_key(|one| one.day);
    let mut lines = Vec::new();
    let mut shown = Vec::new();
    for one in pressing
        .into_iter()
        .take(OVERVIEW)
        .chain(others.into_iter().take(most_others))
    {
        lines.push(Line {
            text: wording::current_line(cx, &one.todo)?,
            urgent: is_pressing(&one),
            mention: Some(one.todo.mention()),
        });
        shown.push(one.todo);
    }
    if count > shown.len() {
        lines.push(cx.say(msg!("and-more", count = count - shown.len())).into());
    }
    if !to_buy.is_empty() {
        lines.push(cx.say(msg!("todos-to-buy", count = to_buy.len())).into());
    }
    let title = cx.say(msg!("todos-heading"));
    Ok((Section { title, lines }, shown))
}

pub(super) fn for_brief(cx: &Context) -> Result<Section> {
    Ok(overview(cx, open(cx)?, BRIEF_OTHERS)?.0)
}

/// The todos that a view of the days from `first` on would miss: those with no date, and those due earlier.
pub(in crate::agenda) fn not_due_ahead(cx: &Context, first: Date) -> Result<(Section, Vec<json::InDay>)> {
    let mut all = open(cx)?;
    all.retain(|one| one.day.is_none_or(|day| day <= first.saturating_sub(1.day())));
    let (section, shown) = overview(cx, all, OVERVIEW)?;
    let mut listed = Vec::new();
    for todo in &shown {
        let todo = json::Todo::of(cx, todo, crate::agenda::find::current(cx, todo)?.as_ref());
        listed.push(json::InDay::Todo { todo, kind: Kind::Todo });
    }
    Ok((section, listed))
}
