//! A proposed schedule. This file fits its jobs into the calendar with `place`, shows the result, and builds the calls
//! that create the events and todos, which the owner approves with one answer.

use guanjia_engine::plugin::{Agenda, Occurrence, TimeRange};
use guanjia_engine::services::schedule::{self, week_of};
use guanjia_engine::services::week_grid;
use guanjia_engine::{Call, Context};
use guanjia_messages::{Result, View, msg};
use guanjia_when::show;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::place::{Need, Room, length, place};
use super::settings;
use super::wishes::Wishes;

const CANDIDATES: usize = 3;
const MAX_WEEKS_DRAWN: usize = 3;

/// A piece of work to schedule: a new step or an existing todo.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Job {
    pub(super) title: String,
    pub(super) minutes: u32,
    /// Lines to show under the job, such as how to start it and what counts as done.
    pub(super) notes: Vec<String>,
    /// The start time that the owner fixed for the job, if any.
    pub(super) pinned: Option<i64>,
    pub(super) deadline: Option<i64>,
    /// The source of the title, if the title is outside text (text that neither the owner nor the program wrote).
    pub(super) outside: Option<String>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Proposal {
    pub(super) jobs: Vec<Job>,
    pub(super) wishes: Wishes,
    /// Whether the jobs are new steps, which are scheduled in order and each get a todo. Otherwise they are existing
    /// todos.
    pub(super) is_new_work: bool,
    /// The alternative times that were offered, when the proposal is a single block. The first is the one proposed.
    pub(super) candidates: Vec<TimeRange>,
}

/// A proposal fitted into the current calendar: what to show the owner, and the calls that would carry it out.
pub(super) struct Laid {
    pub(super) view: View,
    pub(super) calls: Vec<Call>,
}

impl Proposal {
    /// Fits the jobs into the current calendar, and updates `candidates`.
    pub(super) fn lay(&mut self, cx: &Context) -> Result<Laid> {
        let days = self
            .jobs
            .iter()
            .filter_map(|job| job.pinned)
            .map(|at| cx.zoned(at).date());
        let (first, last) = days.fold(self.wishes.days(cx), |(first, last), day| {
            (first.min(day), last.max(day))
        });
        let agenda = schedule::agenda(cx, (week_of(first).0, week_of(last).1))?;
        let seconds = |key| cx.config().get::<u64>(key) as i64 * 60;
        let buffer = seconds(settings::BUFFER_MINUTES);
        let daily = seconds(settings::DAILY_MINUTES);
        let mut room = Room {
            days: self.wishes.hours(cx),
            busy: agenda.busy(),
            buffer,
            daily,
        };
        let (pinned, mut notes) = self.pin(cx, &mut room, &agenda);
        if !notes.is_empty() {
            // The time that the owner asked for is not available, so search the usual hours instead.
            room.days = self.wishes.at_any_hour().hours(cx);
        }
        let need = |(job, pinned): (&Job, &Option<TimeRange>)| Need {
            seconds: if pinned.is_some() {
                0
            } else {
                i64::from(job.minutes) * 60
            },
            deadline: job.deadline.or(self.wishes.deadline).unwrap_or(i64::MAX),
        };
        let needs: Vec<Need> = self.jobs.iter().zip(&pinned).map(need).collect();
        let mut blocks = self.around_pins(&needs, &pinned, &room);
        for (blocks, pinned) in blocks.iter_mut().zip(&pinned) {
            blocks.extend(pinned);
        }
        self.candidates = match (needs.as_slice(), blocks.as_slice()) {
            ([need], [only]) if only.len() == 1 && need.seconds > 0 => candidates(*need, room),
            _ => Vec::new(),
        };
        let short = self
            .jobs
            .iter()
            .zip(&blocks)
            .map(|(job, blocks)| i64::from(job.minutes) * 60 - length(blocks))
            .sum::<i64>();
        if short > 0 {
            notes.push(cx.say(msg!("plan-short", length = show::duration(short, cx.lang()))));
        }
        let mut all = blocks.concat();
        all.sort_unstable();
        let busiest = all
            .chunk_by(|a, b| cx.zoned(a.0).date() == cx.zoned(b.0).date())
            .map(length)
            .max()
            .filter(|most| *most > daily);
        notes.extend(busiest.map(|most| cx.say(msg!("plan-heavy", length = show::duration(most, cx.lang())))));
        let view = self
            .list(cx, &blocks)
            .then(self.grids(cx, &blocks, &agenda))
            .notes(agenda.notes);
        Ok(Laid {
            view: notes.into_iter().fold(view, View::text),
            calls: self.calls(cx, &blocks),
        })
    }

    /// Reserves in `room` each time that the owner fixed, if it is in the future and free. Returns each job's reserved
    /// block, and a note for each time that could not be reserved.
    fn pin(&self, cx: &Context, room: &mut Room, agenda: &Agenda) -> (Vec<Option<TimeRange>>, Vec<String>) {
        let mut notes = Vec::new();
        let pin = |job: &Job| {
            let block @ (start, end) = job.pinned.map(|start| (start, start + i64::from(job.minutes) * 60))?;
            if start <= cx.unix_time() || room.busy.iter().any(|(from, to)| *from < end && start < *to) {
                let when = schedule::describe_range(cx, block);
                notes.push(cx.say(
                    match agenda.events.iter().find(|event| event.is_busy && event.touches(block)) {
                        Some(event) => msg!("plan-clash", when = when, title = event.shown_title(cx)),
                        None => msg!("plan-taken", when = when),
                    },
                ));
                return None;
            }
            room.busy.push(block);
            Some(block)
        };
        (self.jobs.iter().map(pin).collect(), notes)
    }

    /// Places the jobs that have no fixed time. New steps keep their order: those before a step with a fixed time end
    /// before it, and those after it start after it.
    fn around_pins(&self, needs: &[Need], pinned: &[Option<TimeRange>], room: &Room) -> Vec<Vec<TimeRange>> {
        if !self.is_new_work {
            return place(needs, room, false);
        }
        let mut room = room.clone();
        let mut blocks = Vec::new();
        for run in needs
            .iter()
            .zip(pinned)
            .collect::<Vec<_>>()
            .split_inclusive(|(_, pinned)| pinned.is_some())
        {
            let pin = run.last().and_then(|(_, pinned)| **pinned);
            let needs: Vec<Need> = run
                .iter()
                .map(|(need, _)| Need {
                    deadline: pin.map_or(need.deadline, |pin| pin.0.min(need.deadline)),
                    ..**need
                })
                .collect();
            blocks.extend(place(&needs, &room, true));
            room.busy.extend(pin.map(|(_, end)| (0, end)));
        }
        blocks
    }

    fn list(&self, cx: &Context, blocks: &[Vec<TimeRange>]) -> View {
        let mut view = View::default();
        for (number, (job, blocks)) in (1_usize..).zip(self.jobs.iter().zip(blocks)) {
            if let Some(source) = &job.outside {
                cx.read_outside(source.clone());
            }
            let whole = i64::from(job.minutes) * 60;
            let title = &job.title;
            let rest = (length(blocks) < whole).then(|| {
                cx.say(msg!(
                    "plan-no-room",
                    length = show::duration(whole - length(blocks), cx.lang())
                ))
            });
            let times = blocks
                .iter()
                .filter(|_| self.candidates.len() < 2)
                .map(|block| schedule::describe_range(cx, *block));
            view = view.text(cx.say(msg!(
                "plan-job",
                number = number,
                title = title,
                length = show::duration(whole, cx.lang())
            )));
            view = view.list(times.chain(rest).chain(job.notes.iter().cloned()));
        }
        let offered = (1_usize..).zip(&self.candidates).map(|(number, block)| {
            cx.say(msg!(
                "plan-candidate",
                number = number,
                when = schedule::describe_range(cx, *block)
            ))
        });
        view.list(offered.filter(|_| self.candidates.len() > 1))
    }

    fn grids(&self, cx: &Context, blocks: &[Vec<TimeRange>], agenda: &Agenda) -> View {
        let drafted = (1..)
            .zip(self.jobs.iter().zip(blocks))
            .flat_map(|(number, (job, blocks)): (u32, _)| {
                blocks.iter().map(move |time| Occurrence {
                    title: format!("{number}▸{}", job.title),
                    time: *time,
                    ..Occurrence::default()
                })
            });
        let mut events: Vec<Occurrence> = drafted.collect();
        let mut weeks: Vec<_> = events
            .iter()
            .map(|event| week_of(cx.zoned(event.time.0).date()).0)
            .collect();
        weeks.sort_unstable();
        weeks.dedup();
        events.extend(agenda.events.iter().cloned());
        weeks
            .into_iter()
            .take(MAX_WEEKS_DRAWN)
            .fold(View::default(), |view, week| {
                view.then(week_grid::draw(cx, week, &events))
            })
    }

    /// Returns the calls that add an event for each block and, for new work, a todo for each step. Returns no calls if
    /// nothing fits.
    fn calls(&self, cx: &Context, blocks: &[Vec<TimeRange>]) -> Vec<Call> {
        let mut calls = Vec::new();
        for (job, blocks) in self
            .jobs
            .iter()
            .zip(blocks)
            .filter(|_| blocks.iter().any(|blocks| !blocks.is_empty()))
        {
            let minutes = |seconds: i64| format!("{}m", seconds / 60);
            calls.extend(blocks.iter().map(|(start, end)| {
                let when = cx.zoned(*start).strftime("%Y-%m-%d %H:%M").to_string();
                Call::new(
                    "add_event",
                    json!({"title": job.title, "when": when, "length": minutes(end - start)}),
                )
            }));
            let due = blocks
                .last()
                .map(|(_, end)| *end)
                .or(self.wishes.deadline)
                .map(|end| cx.zoned(end - 1).date());
            let todo = json!({"title": job.title, "due": due, "estimate": minutes(i64::from(job.minutes) * 60), "note": job.notes.join(" / ")});
            if self.is_new_work {
                calls.push(Call::new("add_todo", todo));
            }
        }
        calls
    }
}

/// Returns the first slot for `need` on each of the first few days that have one.
fn candidates(need: Need, room: Room) -> Vec<TimeRange> {
    let on = |day: &Vec<TimeRange>| {
        <[TimeRange; 1]>::try_from(
            place(
                &[need],
                &Room {
                    days: vec![day.clone()],
                    ..room.clone()
                },
                true,
            )
            .pop()?,
        )
        .ok()
    };
    room.days
        .iter()
        .filter_map(on)
        .map(|[block]| block)
        .filter(|block| length(&[*block]) == need.seconds)
        .take(CANDIDATES)
        .collect()
}
