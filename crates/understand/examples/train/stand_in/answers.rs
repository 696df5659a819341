//! The stand-in for the tools that answer questions.

use guanjia_understand::{Kind, Step, is_same_list, is_shopping};
use guanjia_when::text::fold;
use guanjia_when::{Lang, When, show};
use jiff::ToSpan;
use jiff::civil::DateTime;

use super::{Home, Stored};

impl Home {
    pub(super) fn answer(&mut self, step: &Step) -> Option<()> {
        let today = self.now.date();
        let days = step
            .text("when")
            .map(|words| self.reader().days_of_plans(words))
            .transpose()
            .ok()?;
        let hours = match step.text("when").map(|words| self.reader().read(words)) {
            Some(Ok(When::Range {
                start,
                end,
                whole_days: false,
            })) => Some((start.time(), end.time())),
            Some(Ok(When::DateTime(at))) if step.route == "calendar.free" => {
                Some((at.time(), at.time().saturating_add(1.hour())))
            }
            _ => None,
        };
        let is_within = |stored: &Stored| {
            let mut times = self
                .times_on(stored, days.unwrap_or((today, today + 6.days())))
                .into_iter();
            let in_hours = |at: DateTime, (from, to)| {
                (at.time() >= from || (at + stored.minutes.minutes()).time() > from) && (at.time() < to || to <= from)
            };
            times.any(|at| {
                stored.is_all_day || step.route == "reminder.list" || hours.is_none_or(|hours| in_hours(at, hours))
            })
        };
        let has_today = days.is_none_or(|(first, last)| (first..=last).contains(&today));
        let is_shown = |stored: &&Stored| match (step.route, stored.kind) {
            ("memory.list", kind) => {
                kind == Kind::Fact && step.arguments.get("id").is_none_or(|id| *id == stored.number)
            }
            (_, Kind::Fact) | ("weather" | "clock" | "clock.days_off" | "pleasantry", _) => false,
            ("agenda.history", _) => step.arguments["id"] == stored.number,
            _ if stored.is_done != step.arguments.contains_key("done") => false,
            ("agenda.find", _) => step
                .text("words")
                .is_some_and(|words| fold(&stored.title).contains(&fold(words))),
            ("calendar.list", _) => is_within(stored),
            ("calendar.free", kind) => {
                kind == Kind::Event && is_within(stored) && days.is_some_and(|(first, last)| last <= first + 2.days())
            }
            ("reminder.list", kind) => kind == Kind::Reminder && (days.is_none() || is_within(stored)),
            (_, Kind::Todo) if step.arguments.contains_key("list") => stored
                .list
                .as_deref()
                .zip(step.text("list"))
                .is_some_and(|(a, b)| is_same_list(a, b)),
            (_, Kind::Todo) if step.arguments.contains_key("agenda") && days.is_some() => {
                is_within(stored)
                    || (stored.first.is_none()
                        && has_today
                        && hours.is_none()
                        && stored.list.as_deref().is_none_or(|list| !is_shopping(list)))
            }
            (_, Kind::Todo) => days.is_none() || is_within(stored) || (stored.first.is_none() && has_today),
            _ => step.arguments.contains_key("agenda") && is_within(stored),
        };
        let mut shown: Vec<Stored> = self.records.iter().filter(is_shown).cloned().collect();
        if step.arguments.contains_key("next") {
            shown.retain(|stored| stored.kind == Kind::Event || step.arguments.contains_key("also"));
            shown.sort_by_key(|stored| self.times(stored, 1));
            shown.truncate(1);
        }
        self.listed = shown.iter().map(|stored| stored.number).collect();
        self.it = self.listed.first().copied().filter(|_| self.listed.len() == 1);
        for stored in shown {
            self.show(&stored);
            if let Some(next) = self.times(&stored, 1).pop().filter(|_| step.route == "agenda.find") {
                let days = next.date().duration_since(today).as_hours() / 24;
                self.shown += &format!("{days} 天 {days} days ");
            }
        }
        self.last_question = Some(step.clone());
        Some(())
    }

    pub(super) fn show(&mut self, stored: &Stored) {
        self.shown += &format!("{} {} ", stored.title, stored.place);
        for at in self.times(stored, 1) {
            let days = [Lang::ZhTw, Lang::En].map(|lang| show::near_date(at.date(), self.now.date(), lang));
            self.shown += &format!(
                "{} {} {} ",
                days.join(" "),
                at.strftime("%R"),
                (at + stored.minutes.minutes()).strftime("%R")
            );
        }
    }
}
