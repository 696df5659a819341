//! Reads wishes about the plan, such as 家事只能晚上或週末做, by the forms in `wishes.txt`, and adds them to a [`Draft`].

use guanjia_agenda::{DaySet, Item, ItemNumber, Kind, Times};
use guanjia_engine::Context;
use guanjia_engine::plugin::lookup;
use guanjia_engine::services::schedule;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_when::text::{fold, is_han};
use guanjia_when::{numerals, show};
use jiff::SignedDuration;
use jiff::civil::Time;
use regex_lite::Regex;

use super::draft::Draft;
use super::rules::{Area, Rule};
use super::times::{self, LoneHour};
use super::week;
use crate::agenda::views::wording;
use crate::agenda::{records, todos::lists};

pub(super) const MAX_WISH_CHARS: usize = 300;
const MAX_GAP_MINUTES: u32 = 240;
const MAX_DAILY_MINUTES: u32 = 24 * 60;
/// What the owner calls all their todos of one area, folded.
const AREA_NAMES: [(Area, &str); 2] = [
    (
        Area::Home,
        "家事|家务|家里的事|私事|家里|私人|chores|housework|home|personal",
    ),
    (Area::Work, "工作|公司|公事|work"),
];

/// What came of a message.
#[derive(Default)]
pub(in crate::agenda) struct Heard {
    /// Whether any clause can only be a wish about the plan. A commitment alone could as well be an event.
    pub(super) is_sure: bool,
    /// The clauses that were not understood.
    pub(in crate::agenda) unread: Vec<String>,
}

/// Adds each wish in `message` to `draft`. It fails if the wishes contradict each other.
pub(in crate::agenda) fn hear(cx: &Context, draft: &mut Draft, message: &str) -> Result<Heard> {
    let mut heard = Heard::default();
    for clause in clauses(message) {
        let mut kind = None;
        for found in matches(&clause) {
            if found.apply(cx, draft)? {
                kind = Some(found.kind);
                break;
            }
        }
        match kind {
            Some("commitment" | "replan") => {}
            Some(_) => heard.is_sure = true,
            None => heard.unread.push(clause),
        }
    }
    Ok(heard)
}

/// Whether a clause of `message` has the form of a wish. This is quick, and reads no record.
pub(super) fn may_hold_one(message: &str) -> bool {
    clauses(message)
        .iter()
        .any(|clause| matches(clause).any(|found| found.kind != "commitment"))
}

/// The clauses of `message`, without their polite words.
fn clauses(message: &str) -> Vec<String> {
    let mut clauses: Vec<String> = Vec::new();
    for part in message
        .split([',', '，', '。', ';', '；', '\n', '!', '！'])
        .flat_map(|part| part.split(". "))
    {
        let mut part = part.trim().trim_end_matches(['.', '喔', '吧', '啦', '哦', '了']);
        for polite in ["請", "幫我", "還有", "另外", "please ", "Please ", "and ", "also "] {
            part = part.strip_prefix(polite).unwrap_or(part);
        }
        let goes_on = ["每次", "再做", "for "].iter().any(|start| part.starts_with(start))
            || (part.starts_with('再') && clauses.last().is_some_and(|last| last.starts_with('先')));
        match clauses.last_mut().filter(|_| goes_on) {
            Some(last) => *last = format!("{last},{}{part}", if part.is_ascii() { " " } else { "" }),
            None if part.is_empty() => {}
            None => clauses.push(part.to_owned()),
        }
    }
    clauses
}

/// A clause that fits one of the forms.
struct Found {
    kind: &'static str,
    /// The name and the words of each group of the form, as they were typed.
    groups: Vec<(String, String)>,
}

fn matches(clause: &str) -> impl Iterator<Item = Found> + '_ {
    let folded = fold(clause);
    let is_chinese = clause.chars().any(is_han);
    include_str!("wishes.txt").lines().filter_map(move |line| {
        let mut fields = line.split('\t');
        let (kind, cues, form) = (fields.next()?, fields.next()?, fields.next()?);
        if (!is_chinese && !cues.is_ascii()) || !cues.split('|').any(|cue| folded.contains(&fold(cue))) {
            return None;
        }
        let form = Regex::new(&format!("^(?:{})$", fold(form))).ok()?;
        let captures = form.captures(&folded)?;
        let group = |name: &str| {
            // Folding keeps the number of characters.
            let found = captures.name(name)?;
            let typed = clause.chars().skip(folded.get(..found.start())?.chars().count());
            let typed: String = typed.take(found.as_str().chars().count()).collect();
            Some((name.to_owned(), typed.trim().to_owned()))
        };
        let groups = form.capture_names().flatten().filter_map(group).collect();
        Some(Found { kind, groups })
    })
}

impl Found {
    fn get(&self, name: &str) -> &str {
        let group = self.groups.iter().find(|(known, _)| known == name);
        group.map_or("", |(_, words)| words)
    }

    fn minutes(&self, cx: &Context) -> Option<u32> {
        schedule::minutes(cx, self.get("length")).ok()
    }

    /// Changes `draft` and returns true, unless the words name no time or no todo after all.
    fn apply(&self, cx: &Context, draft: &mut Draft) -> Result<bool> {
        if self.kind == "replan" {
            return Ok(true);
        }
        if let Some(rule) = self.rule(cx)? {
            draft.rules.retain(|earlier| !rule.replaces(earlier));
            draft.rules.push(rule);
            return Ok(true);
        }
        let todos = draft.open_todos(cx)?;
        let Some(todo) = self.changed_todo(cx, &todos) else {
            return Ok(false);
        };
        let earlier = |todo: &&Item| {
            todos
                .iter()
                .find(|other| Some(&other.uid) == todo.wishes.after.as_ref())
        };
        if std::iter::successors(earlier(&&todo), earlier)
            .take(todos.len())
            .any(|first| first.uid == todo.uid)
        {
            return Err(Error::invalid(msg!("wish-circle", title = wording::title(cx, &todo))));
        }
        draft.change(todo);
        Ok(true)
    }

    /// The rule for the week that the clause gives, if it gives one.
    fn rule(&self, cx: &Context) -> Result<Option<Rule>> {
        let what = self.get("what");
        let times = |lone_hour| times::read(cx, self.get("times"), lone_hour);
        let standing = |lone_hour| {
            times(lone_hour).filter(|all| all.iter().all(|one| one.hours.is_some() && one.days.last().is_none()))
        };
        let list = || lists::existing_or_new(cx, what).ok().flatten();
        Ok(match self.kind {
            "work-hours" => standing(LoneHour::Onwards).map(|times| Rule::Hours {
                area: Area::Work,
                times: on_workdays(times),
            }),
            "home-hours" => standing(LoneHour::Onwards).map(|times| {
                let mut times = on_workdays(in_the_evening(times));
                if times.iter().all(|one| one.days == DaySet::Work) {
                    times.push(Times {
                        days: DaySet::Off,
                        hours: None,
                    });
                }
                Rule::Hours {
                    area: Area::Home,
                    times,
                }
            }),
            "meal" | "commitment" => standing(LoneHour::AnHour).map(|times| Rule::Busy {
                title: what.to_owned(),
                times: if week::mentions(what, "dinner") {
                    in_the_evening(times)
                } else {
                    times
                },
            }),
            "free" => times(LoneHour::AnHour).map(|times| Rule::Busy {
                title: String::new(),
                times,
            }),
            "gap" => self
                .minutes(cx)
                .filter(|minutes| *minutes <= MAX_GAP_MINUTES)
                .map(Rule::Gap),
            "daily" => self
                .minutes(cx)
                .filter(|minutes| *minutes <= MAX_DAILY_MINUTES)
                .map(Rule::Daily),
            "area" => list()
                .zip(area_called(self.get("area")))
                .map(|(list, area)| Rule::ListArea { list, area }),
            "times" => {
                let lists = guanjia_agenda::tables::list_names(cx.db())?;
                let times = times(LoneHour::Onwards).filter(|all| all.iter().all(|one| one.days.last().is_none()));
                match (area_called(what), list().filter(|list| lists.contains(list))) {
                    (Some(area), _) => times.map(|times| Rule::Hours { area, times }),
                    (None, Some(list)) => times.map(|times| Rule::ListHours { list, times }),
                    (None, None) => None,
                }
            }
            _ => None,
        })
    }

    /// The one of `todos` that the clause is about, with its wish. A habit may be a new one.
    fn changed_todo(&self, cx: &Context, todos: &[Item]) -> Option<Item> {
        if self.kind == "habit" {
            return self.habit(cx, todos);
        }
        if self.kind == "start" && !self.get("both").is_empty() {
            // Nothing marks where the title ends in 報告下週一才能開始, so each place is tried, the last first.
            let both = self.get("both");
            return both.char_indices().rev().find_map(|(at, _)| {
                let (what, first) = both.split_at(at);
                waiting_for(
                    cx,
                    todos,
                    called(what, todos)?,
                    first.trim_start_matches(['要', '得', '等', '到']),
                )
            });
        }
        let mut todo = called(self.get("what"), todos)?;
        match self.kind {
            "times" => todo.wishes.times = times::read(cx, self.get("times"), LoneHour::Onwards)?,
            "piece" => todo.wishes.shortest_minutes = Some(self.minutes(cx)?),
            "whole" => todo.wishes.shortest_minutes = Some(u32::MAX),
            "start" => return waiting_for(cx, todos, todo, self.get("first")),
            "order" => todo.wishes.after = Some(called(self.get("first"), todos)?.uid),
            _ => return None,
        }
        Some(todo)
    }

    fn habit(&self, cx: &Context, todos: &[Item]) -> Option<Item> {
        let what = self.get("what");
        let count = match fold(self.get("count")).trim_end_matches(" times") {
            "once" => 1,
            "twice" => 2,
            count => numerals::leading(count)?
                .1
                .parse()
                .ok()
                .filter(|count| (1..=7).contains(count))?,
        };
        // "She swims twice a week" is no request, so a new habit needs a word of wanting, or must be a bare activity.
        let is_bare_activity = week::mentions(what, "habits")
            && !what.contains(' ')
            && what.chars().count() <= if what.is_ascii() { 12 } else { 3 };
        let new = || Item {
            uid: records::new_uid(),
            ..Item::new(Kind::Todo, what.to_owned(), cx.now().timestamp())
        };
        let known = called(what, todos).filter(|todo| !todo.repeats());
        let mut habit = known.or((is_bare_activity || !self.get("wants").is_empty()).then(new))?;
        habit.wishes.times_a_week = Some(count);
        if !self.get("length").is_empty() {
            habit.minutes = Some(self.minutes(cx)?);
        }
        Some(habit)
    }
}

/// `todo`, not to be begun before `first`, which is a day or another of `todos`.
fn waiting_for(cx: &Context, todos: &[Item], mut todo: Item, first: &str) -> Option<Item> {
    match cx.time_reader().days_of_plans(first) {
        Ok((day, _)) => todo.wishes.not_before = Some(day),
        Err(_) => todo.wishes.after = Some(called(first, todos).filter(|other| other.uid != todo.uid)?.uid),
    }
    Some(todo)
}

/// The only one of `todos` that `name` stands for.
pub(super) fn called(name: &str, todos: &[Item]) -> Option<Item> {
    let name = ["the ", "my "]
        .iter()
        .fold(name.trim(), |name, article| name.strip_prefix(article).unwrap_or(name));
    let found = match lookup::id_in(name) {
        Some(number) => todos
            .iter()
            .filter(|todo| todo.number() == ItemNumber(number))
            .collect(),
        None if name.chars().count() < 2 => Vec::new(),
        None => text::named_by(name, todos.iter().collect(), |todo| &todo.title),
    };
    <[&Item; 1]>::try_from(found).ok().map(|[only]| only.clone())
}

fn area_called(name: &str) -> Option<Area> {
    let is_named = |names: &str| names.split('|').any(|known| known == fold(name));
    AREA_NAMES
        .iter()
        .find(|(_, names)| is_named(names))
        .map(|(area, _)| *area)
}

/// Hours with no days are those of working days.
fn on_workdays(mut all: Vec<Times>) -> Vec<Times> {
    for times in all.iter_mut().filter(|times| times.days == DaySet::Every) {
        times.days = DaySet::Work;
    }
    all
}

/// Takes 七點到十點 for the evening's.
fn in_the_evening(mut all: Vec<Times>) -> Vec<Times> {
    let later = |time: Time| time.saturating_add(SignedDuration::from_hours(12));
    for times in all.iter_mut().filter(|times| times.days != DaySet::Off) {
        times.hours = times.hours.map(|(from, to)| {
            if to.hour() < 12 {
                (later(from), later(to))
            } else {
                (from, to)
            }
        });
    }
    all
}

/// The title of `todo` and its wishes. The todo that it waits for is among `others`.
pub(super) fn words(cx: &Context, todo: &Item, others: &[Item]) -> String {
    let wishes = &todo.wishes;
    let first = others.iter().find(|other| Some(&other.uid) == wishes.after.as_ref());
    let shortest = wishes.shortest_minutes.map(|minutes| match minutes {
        u32::MAX => msg!("wish-whole"),
        _ => msg!(
            "wish-shortest",
            length = show::duration(i64::from(minutes) * 60, cx.lang())
        ),
    });
    let said = [
        wishes
            .times_a_week
            .map(|count| msg!("wish-habit", count = i64::from(count))),
        (!wishes.times.is_empty()).then(|| msg!("wish-times", times = times::words(cx, &wishes.times))),
        wishes
            .not_before
            .map(|day| msg!("wish-not-before", day = wording::day(cx, day))),
        first.map(|first| msg!("wish-after", title = wording::title(cx, first))),
        shortest,
    ];
    let mut parts = vec![super::work::name(cx, todo)];
    parts.extend(said.into_iter().flatten().map(|wish| cx.say(wish)));
    parts.join(wording::DOT)
}

#[test]
fn every_form_is_a_regular_expression() {
    for line in include_str!("wishes.txt").lines().filter(|line| !line.starts_with('#')) {
        assert!(
            line.split('\t')
                .nth(2)
                .is_some_and(|form| Regex::new(&fold(form)).is_ok()),
            "{line}"
        );
    }
}
