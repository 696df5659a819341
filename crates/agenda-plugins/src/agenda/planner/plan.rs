//! A [`Plan`]: the changes that would bring the calendar in line with a draft, in words and as one action.

use std::ops::Range;

use guanjia_agenda::{Block, Item, ItemNumber, Kind, Moment, Occurrence, Schedule, tables};
use guanjia_engine::{Context, Run};
use guanjia_messages::{Error, ErrorKind, Msg, Result, View, msg};
use guanjia_when::show;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::draft::Draft;
use super::problem::Solved;
use super::rules::Rule;
use super::{wishes, work};
use crate::agenda::views::{Answer, json, wording};
use crate::agenda::{calendar, delivery, records};

#[derive(Serialize, Deserialize)]
pub(super) struct Plan {
    rules: Vec<Rule>,
    /// Each new or changed todo, after the version that is stored, if there is one.
    todos: Vec<(Option<Item>, Item)>,
    /// The lines that say what those rules and todos are.
    wishes: Vec<String>,
    pub(super) changes: Vec<Change>,
}

/// What happens to the blocks of one todo. The first that are removed move to the first times that are added.
#[derive(Serialize, Deserialize)]
pub(super) struct Change {
    pub(super) todo: Item,
    minutes: u32,
    has_missed: bool,
    pub(super) removed: Vec<Item>,
    pub(super) added: Vec<Range<Timestamp>>,
    /// Whether the owner chose the new times.
    is_pinned: bool,
}

/// A plan as models, scripts and the web app see it.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Plan")]
pub(super) struct PlanJson {
    wishes: Value,
    changes: Vec<ChangeJson>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Change")]
struct ChangeJson {
    todo: Option<ItemNumber>,
    title: String,
    minutes: u32,
    is_guess: bool,
    removed: Vec<BlockJson>,
    added: Vec<BlockJson>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Block")]
struct BlockJson {
    start: String,
    end: String,
}

impl Plan {
    /// The rules and todos of `draft`, with no blocks.
    pub(super) fn of_wishes(cx: &Context, draft: &Draft) -> Result<Self> {
        let stored = if draft.todos.is_empty() {
            Vec::new()
        } else {
            tables::open_todos(cx.db())?
        };
        let known = [draft.todos.as_slice(), &stored].concat();
        let mut wishes: Vec<String> = draft.rules.iter().map(|rule| rule.words(cx)).collect();
        let mut todos = Vec::new();
        for todo in &draft.todos {
            let before = work::open_todo(&stored, &todo.uid);
            if todo.is_stored() && before.is_none() {
                continue;
            }
            let mut words = wishes::words(cx, todo, &known);
            if before.is_none_or(|before| before.schedule != todo.schedule) {
                words = [vec![words], wording::current_time(cx, todo)?]
                    .concat()
                    .join(wording::DOT);
            }
            wishes.push(if before.is_some() {
                words
            } else {
                cx.say(msg!("plan-new-todo", todo = words))
            });
            // The draft may be older than the owner's latest change to the todo's other fields.
            let (wishes, minutes, schedule) = (todo.wishes.clone(), todo.minutes, todo.schedule.clone());
            todos.push((
                before.cloned(),
                Item {
                    wishes,
                    minutes,
                    schedule,
                    ..before.unwrap_or(todo).clone()
                },
            ));
        }
        Ok(Self {
            rules: draft.rules.clone(),
            todos,
            wishes,
            changes: Vec::new(),
        })
    }

    pub(super) fn of(cx: &Context, draft: &Draft, solved: &Solved) -> Result<Self> {
        let mut changes: Vec<Change> = Vec::new();
        for work in &solved.works {
            changes.push(Change {
                todo: work.todo.clone(),
                minutes: work.minutes,
                has_missed: work.has_missed,
                removed: Vec::new(),
                added: Vec::new(),
                is_pinned: solved.has_unusual_hours && work.todo.wishes.times.is_empty(),
            });
        }
        for (part, spans) in solved.parts.iter().zip(&solved.solution.blocks) {
            let planned: Vec<_> = part
                .movable
                .iter()
                .map(|block| solved.grid.around(&block.range()))
                .collect();
            let gone = part
                .movable
                .iter()
                .zip(&planned)
                .filter(|(_, span)| !spans.contains(span));
            let new = spans.iter().filter(|span| !planned.contains(span));
            let change = &mut changes[part.work];
            change.removed.extend(gone.map(|(block, _)| block.item.clone()));
            change
                .added
                .extend(new.map(|span| solved.grid.instant(span.start)..solved.grid.instant(span.end)));
        }
        for (work, range) in &solved.pins {
            changes[*work].added.push(range.clone());
            changes[*work].is_pinned = true;
        }
        changes.retain(|change| !change.removed.is_empty() || !change.added.is_empty());
        Ok(Self {
            changes,
            ..Self::of_wishes(cx, draft)?
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.wishes.is_empty() && self.changes.is_empty()
    }

    /// All that it changes, under `heading`.
    pub(super) fn view(&self, cx: &Context, heading: Msg) -> View {
        let mut view = View::of(cx.say(heading.with("count", self.changes.len()))).list(self.wishes.clone());
        for (number, change) in (1_usize..).zip(&self.changes) {
            view = view
                .text(format!("{number}. {}", change.title(cx)))
                .list(change.lines(cx));
        }
        view
    }

    pub(super) fn to_json(&self, cx: &Context) -> Value {
        let time = |range: Range<Timestamp>| BlockJson {
            start: json::time(cx, range.start, false),
            end: json::time(cx, range.end, false),
        };
        let change = |change: &Change| ChangeJson {
            todo: change.todo.is_stored().then(|| change.todo.number()),
            title: wording::title(cx, &change.todo),
            minutes: change.minutes,
            is_guess: change.todo.minutes.is_none(),
            removed: change.removed_times(cx).into_iter().map(time).collect(),
            added: change.added.iter().cloned().map(time).collect(),
        };
        json!(PlanJson {
            wishes: json!(self.wishes),
            changes: self.changes.iter().map(change).collect()
        })
    }

    /// Stores it all, and returns the receipt under `heading`.
    pub(super) fn apply(mut self, run: &mut Run, heading: Msg) -> Result<Answer> {
        for rule in self.rules.clone() {
            rule.store(run)?;
        }
        let mut mentions = Vec::new();
        for (before, todo) in self.todos.clone() {
            let stored = match before {
                Some(before) => records::replace(run, &before, &todo).map(|()| todo)?,
                None => records::add_with_its_uid(run, todo)?,
            };
            mentions.push(stored.mention());
            for change in self.changes.iter_mut().filter(|change| change.todo.uid == stored.uid) {
                change.todo = stored.clone();
            }
        }
        let mut last_block = None;
        for change in &self.changes {
            last_block = change.apply(run)?.or(last_block);
        }
        if !self.changes.is_empty() {
            mentions = self.changes.iter().map(|change| change.todo.mention()).collect();
        }
        let remarks = last_block.map(|block| delivery::remarks(run, &block)).transpose()?;
        Ok(Answer {
            data: self.to_json(run),
            view: self
                .view(run, heading)
                .notes(remarks.unwrap_or_default())
                .about(mentions),
        })
    }
}

pub(super) fn schedule_for(range: &Range<Timestamp>) -> Schedule {
    Schedule::once(Moment::instant(range.start)).lasting(range.end.duration_since(range.start).as_secs())
}

/// 明天 12/24（週四）14:00–16:00.
pub(super) fn range_in_words(cx: &Context, range: &Range<Timestamp>) -> String {
    let occurrence: Option<Occurrence> = schedule_for(range).first(cx.now().time_zone());
    occurrence
        .map(|occurrence| wording::range(cx, &occurrence))
        .unwrap_or_default()
}

impl Change {
    fn removed_times(&self, cx: &Context) -> Vec<Range<Timestamp>> {
        let blocks = self
            .removed
            .iter()
            .filter_map(|block| work::Timed::of(cx, block.clone()));
        blocks.map(|block| block.range()).collect()
    }

    fn title(&self, cx: &Context) -> String {
        let length = show::duration(i64::from(self.minutes) * 60, cx.lang());
        let mut parts = vec![work::name(cx, &self.todo)];
        parts.push(if self.todo.minutes.is_some() {
            length
        } else {
            cx.say(msg!("plan-guess", length = length))
        });
        if self.has_missed && self.added.len() > self.removed.len() {
            parts.push(cx.say(msg!("plan-slipped")));
        }
        parts.join(wording::DOT)
    }

    /// A line for each block that is moved, added or removed.
    pub(super) fn lines(&self, cx: &Context) -> Vec<String> {
        let words =
            |ranges: &[Range<Timestamp>]| ranges.iter().map(|range| range_in_words(cx, range)).collect::<Vec<_>>();
        let (removed, added) = (words(&self.removed_times(cx)), words(&self.added));
        let mut lines: Vec<String> = removed
            .iter()
            .zip(&added)
            .map(|(from, to)| format!("{from} → {to}"))
            .collect();
        lines.extend(added.iter().skip(removed.len()).cloned());
        lines.extend(
            removed
                .iter()
                .skip(added.len())
                .map(|when| cx.say(msg!("plan-freed", when = when))),
        );
        lines
    }

    /// Stores it, and returns one of the blocks that it leaves.
    fn apply(&self, run: &mut Run) -> Result<Option<Item>> {
        let now = run.now().timestamp();
        let is_open = tables::load(run.db(), self.todo.id)?.is_some_and(|todo| todo.done_at.is_none());
        if !is_open || self.added.iter().any(|range| range.end <= now) {
            return Err(Error::new(ErrorKind::Conflict, msg!("plan-stale")));
        }
        for block in self.removed.iter().skip(self.added.len()) {
            records::remove(run, block)?;
        }
        let mut last = None;
        for (position, range) in self.added.iter().enumerate() {
            let schedule = Some(schedule_for(range));
            let block = Some(Block {
                todo: self.todo.uid.clone(),
                is_pinned: self.is_pinned,
            });
            last = Some(match self.removed.get(position) {
                Some(old) => {
                    let moved = Item {
                        schedule,
                        block,
                        rings_from: Some(now),
                        snoozed_until: None,
                        ..old.clone()
                    };
                    records::replace(run, old, &moved).map(|()| moved)?
                }
                None => {
                    let event = Item::new(Kind::Event, self.todo.title.clone(), now);
                    let alerts = calendar::usual_alerts(run, false);
                    records::add(
                        run,
                        Item {
                            schedule,
                            block,
                            alerts,
                            outside: self.todo.outside,
                            ..event
                        },
                    )?
                }
            });
        }
        Ok(last)
    }
}
