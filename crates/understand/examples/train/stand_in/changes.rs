//! The stand-in for the tools that add and change records.

use guanjia_understand::{Kind, Step};
use guanjia_when::{Repeat, When};
use jiff::SignedDuration;
use jiff::civil::DateTime;

use super::{Home, Stored};

impl Home {
    pub(super) fn add(&mut self, step: &Step) -> Option<()> {
        let mut new = Stored {
            kind: Kind::Fact,
            number: self.records.iter().map(|stored| stored.number).max().unwrap_or(0) + 1,
            title: step.text("title").or(step.text("text"))?.to_owned(),
            list: step.text("list").map(str::to_owned),
            place: step.text("place").unwrap_or_default().to_owned(),
            note: String::new(),
            is_done: false,
            first: None,
            is_all_day: false,
            is_alarm: step.arguments.contains_key("ring") || matches!(step.text("title"), Some("起床" | "Wake up")),
            minutes: 0,
            repeat: None,
            changed: Vec::new(),
            alert_minutes: self.minutes(step.text("alert")),
        };
        let kind = match step.route {
            "reminder.add" => Kind::Reminder,
            "todo.add" => Kind::Todo,
            "memory.add" => Kind::Fact,
            _ => Kind::Event,
        };
        self.set_time(
            &mut new,
            kind,
            step.text("when").or(step.text("due")).or(step.text("date")),
        )?;
        new.minutes = self.minutes(step.text("length")).unwrap_or(new.minutes);
        if step.route == "calendar.anniversary" {
            new.repeat = Repeat::yearly(new.first?.date(), false);
        }
        self.records
            .retain(|stored| Some(stored.number) != step.arguments.get("replaces").and_then(|id| id.as_i64()));
        self.it = Some(new.number);
        self.show(&new);
        self.records.push(new);
        Some(())
    }

    fn minutes(&self, words: Option<&str>) -> Option<i64> {
        match self.reader().read(words?) {
            Ok(When::Duration { seconds }) => Some(seconds / 60),
            _ => None,
        }
    }

    fn set_time(&self, stored: &mut Stored, kind: Kind, words: Option<&str>) -> Option<()> {
        stored.kind = kind;
        let Some(words) = words else { return Some(()) };
        if kind == Kind::Todo {
            let due = self.reader().deadline(words).ok()?;
            stored.first = Some(due.date.to_datetime(due.time.unwrap_or_default()));
            stored.is_all_day = due.time.is_none();
            stored.repeat = due.repeat.map(|repeat| repeat.at(due.time.unwrap_or_default()));
            return Some(());
        }
        let said = self.reader().schedule(words).ok()?;
        stored.first = Some(said.at.datetime());
        stored.is_all_day = false;
        stored.minutes = match (kind, self.reader().read(words)) {
            (Kind::Reminder, _) => 0,
            (_, Ok(When::Date(_) | When::Range { whole_days: true, .. })) => {
                let (first, last) = self.reader().days_of_plans(words).ok()?;
                stored.first = Some(first.into());
                stored.is_all_day = true;
                last.duration_since(first).as_mins() + 1440
            }
            (_, Ok(When::Range { start, end, .. })) if said.notes.is_empty() => end.duration_since(&start).as_mins(),
            _ => guanjia_when::length_of_hours(words).map_or(60, |seconds| seconds / 60),
        };
        stored.repeat = said.repeat;
        (said.at > self.now || (stored.is_all_day && said.at.date() >= self.now.date())).then_some(())
    }

    pub(super) fn change(&mut self, step: &Step) -> Option<()> {
        let position = self
            .records
            .iter()
            .position(|stored| step.arguments["id"] == stored.number)?;
        let mut stored = self.records[position].clone();
        let named = match step.text("on") {
            Some("next") | None => self.times(&stored, 1),
            Some(on) => self.times_on(&stored, self.reader().days_of_plans(on).ok()?),
        };
        match step.route {
            "todo.done" => stored.is_done = true,
            "reminder.done" if stored.repeat.is_some() => stored.changed.push((*named.first()?, None)),
            "reminder.skip" | "agenda.skip" => {
                named.first()?;
                stored.changed.extend(named.iter().map(|at| (*at, None)));
            }
            "reminder.done" | "todo.delete" | "reminder.cancel" | "calendar.remove" | "memory.forget" => {
                self.show(&stored);
                self.records.remove(position);
                return Some(());
            }
            "reminder.snooze" => {
                let later = self
                    .reader()
                    .schedule(step.text("delay").unwrap_or("10 minutes"))
                    .ok()?;
                stored.changed.push((*named.first()?, Some(later.at.datetime())));
            }
            "agenda.edit" if step.arguments.contains_key("following") => {
                let later = self
                    .times(&stored, 40)
                    .into_iter()
                    .filter(|at| Some(at) >= named.first());
                for at in later {
                    let new = self.reader().reschedule(step.text("when")?, &self.zoned(at)?).ok()?;
                    stored.changed.push((at, Some(at.date().to_datetime(new.at.time()))));
                }
            }
            "agenda.edit" => {
                stored.note = step.text("note").unwrap_or(&stored.note).to_owned();
                stored.title = step.text("title").unwrap_or(&stored.title).to_owned();
                stored.place = step.text("place").unwrap_or(&stored.place).to_owned();
                stored.alert_minutes = match step.text("alert") {
                    Some("none") => Some(0),
                    alert => self.minutes(alert).or(stored.alert_minutes),
                };
                stored.minutes = self.minutes(step.text("length")).unwrap_or(stored.minutes);
            }
            "todo.edit" => {
                stored.title = step.text("title").unwrap_or(&stored.title).to_owned();
                stored.list = step.text("list").map(str::to_owned).or(stored.list);
            }
            "agenda.convert" => {
                let kind = [Kind::Todo, Kind::Reminder, Kind::Event]
                    .into_iter()
                    .find(|kind| step.text("to") == Some(kind.name()))?;
                self.set_time(&mut stored, kind, step.text("when"))?;
            }
            _ => self.reschedule(&mut stored, step, named.first().copied())?,
        }
        self.it = Some(stored.number);
        self.show(&stored);
        self.records[position] = stored;
        Some(())
    }

    fn reschedule(&self, stored: &mut Stored, step: &Step, current: Option<DateTime>) -> Option<()> {
        let words = step.text("when").or(step.text("to"))?;
        let kind = stored.kind;
        let Some(current) = current else {
            return self.set_time(stored, kind, Some(words));
        };
        let said = self.reader().reschedule(words, &self.zoned(current)?).ok()?;
        if said.repeat.is_some() {
            let has_hour = guanjia_when::has_time_of_day(words);
            let words = if has_hour {
                words.to_owned()
            } else {
                format!("{words} {}", current.strftime("%R"))
            };
            return self.set_time(stored, kind, Some(&words));
        }
        let mut new = said.at.datetime();
        match self.reader().read(words) {
            Ok(When::Duration { seconds }) if step.arguments.contains_key("earlier") => {
                new = current - SignedDuration::from_secs(seconds)
            }
            Ok(When::Range {
                start,
                end,
                whole_days: false,
            }) if said.notes.is_empty() => {
                stored.minutes = end.duration_since(&start).as_mins();
                let first_hour = guanjia_when::prefixes(words)
                    .into_iter()
                    .find(|prefix| prefix.shape == guanjia_when::Shape::Hour);
                let first_hour = first_hour.and_then(|prefix| words.get(..prefix.len)).unwrap_or(words);
                new = self
                    .reader()
                    .reschedule(first_hour, &self.zoned(current)?)
                    .ok()?
                    .at
                    .datetime();
            }
            _ => {}
        }
        stored.is_all_day &= !guanjia_when::has_time_of_day(words);
        match &stored.repeat {
            Some(repeat) if step.text("on").is_none() && guanjia_when::is_hour_alone(words) => {
                let repeat = repeat.at(new.time());
                new = repeat.next_after(&self.now)?.datetime();
                stored.first = Some(new);
                stored.repeat = Some(repeat);
            }
            Some(_) => stored.changed.push((current, Some(new))),
            None => stored.first = Some(new),
        }
        (new > self.now.datetime() || stored.is_all_day).then_some(())
    }
}
