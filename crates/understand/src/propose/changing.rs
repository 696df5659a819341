//! Changes to what is stored: finishing, cancelling, moving, correcting and adding to it.

use guanjia_when::{Shape, When};
use jiff::civil::DateTime;
use serde_json::json;

use super::Proposer;
use super::adding::minutes_before;
use super::names::Target;
use crate::dialogue::{Kind, Record};
use crate::marks::times::{self, Time};
use crate::marks::{Cue, Span};
use crate::reading::{Intent, Reading, Step};
use crate::titles::{self, Title};

fn finishing(record: &Record) -> Step {
    match record.kind {
        Kind::Todo => Step::new("todo.done", json!({"id": record.number})),
        _ => Step::new("reminder.done", json!({"id": record.number})),
    }
}

/// Removes `record`, or only its times on the days `on` if it repeats.
fn removing(record: &Record, on: Option<&str>) -> Step {
    let id = record.number;
    match (record.kind, on.filter(|_| record.repeat.is_some())) {
        (Kind::Fact, _) => Step::new("memory.forget", json!({"id": id})),
        (Kind::Todo, None) => Step::new("todo.delete", json!({"id": id})),
        (Kind::Reminder, None) => Step::new("reminder.cancel", json!({"id": id})),
        (Kind::Event, None) => Step::new("calendar.remove", json!({"id": id})),
        (Kind::Reminder, on) => Step::new("reminder.skip", json!({"id": id, "on": on})),
        (_, on) => Step::new("agenda.skip", json!({"id": record.key, "on": on})),
    }
}

fn moving(record: &Record, when: &str, on: Option<&str>, earlier: bool) -> Step {
    let (route, id) = match record.kind {
        Kind::Todo if on.is_none() && !earlier => {
            return Step::new("todo.postpone", json!({"id": record.number, "to": when}));
        }
        Kind::Reminder => ("reminder.move", record.number),
        Kind::Event => ("calendar.move", record.number),
        _ => ("agenda.move", record.key),
    };
    Step::new(route, json!({"id": id, "when": when, "on": on, "earlier": earlier}))
}

impl Proposer<'_> {
    pub(super) fn changes(&self, readings: &mut Vec<Reading>) {
        for target in &self.targets {
            let mut own = Vec::new();
            self.endings(target, &mut own);
            if !target.is_fact() {
                self.moves(target, &mut own);
                self.edits(target, &mut own);
            }
            for reading in &mut own {
                target.note_on(reading, self.sentence);
            }
            readings.extend(own);
        }
        self.endings_of_several(readings);
    }

    /// The times that name a day or some days on which `record` happens.
    fn days_of<'a>(&'a self, target: &'a Target) -> impl Iterator<Item = &'a Time> {
        self.times.iter().filter(|time| {
            let is_named = time.marks.iter().any(|mark| target.time_marks.contains(mark));
            is_named && time.repeat.is_none() && !guanjia_when::is_hour_alone(&time.words)
        })
    }

    fn endings(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
        let mut add = |intent, step, time: Option<&Time>| {
            let mut reading = Reading::new(intent, vec![step]);
            self.note_marks(&mut reading, target, time, None);
            readings.push(reading);
        };
        if matches!(record.kind, Kind::Todo | Kind::Reminder)
            && (target.coverage > 0 || sentence.has_any(&[Cue::Done, Cue::Heard]))
        {
            add(Intent::Finish, finishing(record), None);
        }
        if !sentence.has(Cue::Cancel) {
            return;
        }
        add(Intent::Remove, removing(record, None), None);
        if record.repeat.is_none() {
            return;
        }
        add(Intent::Skip, removing(record, Some("next")), None);
        let mut days: Vec<&Time> = self.days_of(target).collect();
        for time in &days {
            add(Intent::Skip, removing(record, Some(&time.words)), Some(time));
        }
        days.retain(|time| time.marks.len() == 1);
        if let [first, .., last] = days.as_slice() {
            let steps = days.iter().map(|time| removing(record, Some(&time.words))).collect();
            let mut reading = Reading::new(Intent::Skip, steps);
            let between = sentence.times[first.marks[0]].span.end..sentence.times[last.marks[0]].span.start;
            reading.note("several days", sentence.folded_text(&between).trim());
            readings.push(reading);
        }
    }

    /// Finishing or removing all that is named, all on a list, or all on a day.
    fn endings_of_several(&self, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let world = self.dialogue.world;
        let mut named: Vec<&Target> = self
            .targets
            .iter()
            .filter(|target| target.coverage > 1 && !target.is_fact())
            .collect();
        // Two records that the same words name are rivals, and not both meant.
        let all = named.clone();
        named.retain(|target| {
            all.iter().all(|other| {
                other.coverage <= target.coverage || !target.spans.iter().all(|span| other.spans.contains(span))
            })
        });
        let mut groups: Vec<(&str, Vec<Record>, Option<&str>)> = Vec::new();
        groups.push((
            "named",
            named.iter().map(|target| target.record.clone()).collect(),
            None,
        ));
        if sentence.has_any(&[Cue::All, Cue::Except]) {
            let recent = self.targets.iter().find_map(|target| target.record.list.clone());
            if let Some(list) = self.list_names().into_iter().find_map(|list| list.name).or(recent) {
                let mut on_list = world.on_list(&list);
                groups.push(("list", on_list.clone(), None));
                on_list.retain(|record| named.iter().all(|target| target.record.number != record.number));
                groups.extend((!named.is_empty()).then_some(("the rest", on_list, None)));
            }
            for time in self
                .times
                .iter()
                .filter(|time| time.marks.len() == 1 && time.repeat.is_none())
            {
                let Ok((first, last)) = self.dialogue.reader().days_of_plans(&time.words) else {
                    continue;
                };
                let mut on_day = world.between(first, last);
                if let Ok(When::Range {
                    start,
                    end,
                    whole_days: false,
                }) = self.dialogue.reader().read(&time.words)
                {
                    on_day.retain(|record| {
                        record
                            .next
                            .is_some_and(|next| (start.time()..end.time()).contains(&next.time()))
                    });
                }
                let is_wanted = |record: &Record| match record.kind {
                    Kind::Reminder => !sentence.has(Cue::Calendar),
                    _ => record.kind == Kind::Event && !sentence.has_any(&[Cue::Remind, Cue::Alarm]),
                };
                on_day.retain(is_wanted);
                groups.push(("day", on_day, Some(&time.words)));
            }
        }
        for (how, records, on) in groups
            .into_iter()
            .filter(|(how, records, _)| records.len() > usize::from(*how == "named"))
        {
            let mut ways = Vec::new();
            if records.iter().all(|record| record.kind == Kind::Todo) {
                ways.push(Reading::new(Intent::Finish, records.iter().map(finishing).collect()));
            }
            if sentence.has(Cue::Cancel) {
                ways.push(Reading::new(
                    Intent::Remove,
                    records.iter().map(|record| removing(record, on)).collect(),
                ));
            }
            for mut reading in ways {
                reading.note("several", how);
                reading.note(
                    how,
                    &format!(
                        "all {} except {} named {}",
                        sentence.has(Cue::All),
                        sentence.has(Cue::Except),
                        named.len().min(2)
                    ),
                );
                reading.note(
                    how,
                    &format!(
                        "least {}",
                        named.iter().map(|target| target.coverage).min().unwrap_or(0)
                    ),
                );
                reading.note(
                    how,
                    &format!("and {} not {}", sentence.has(Cue::And), sentence.has(Cue::Cancel)),
                );
                readings.push(reading);
            }
        }
    }

    /// Notes the part that each time mark plays: the day that `target` is on, its new time, its old time, or none.
    fn note_marks(&self, reading: &mut Reading, target: &Target, on: Option<&Time>, new: Option<&Time>) {
        let sentence = self.sentence;
        let mut parts = String::new();
        for (position, mark) in sentence.times.iter().enumerate() {
            let has = |time: Option<&Time>| time.is_some_and(|time| time.marks.contains(&position));
            let part = match (has(on), has(new), target.time_marks.contains(&position)) {
                (true, ..) => "on",
                (_, true, true) => "new and old",
                (_, true, false) => "new",
                (_, _, true) => "old",
                _ => "spare",
            };
            let before: Vec<&str> = sentence
                .tokens
                .iter()
                .rev()
                .filter(|token| token.span.end <= mark.core.start)
                .take(2)
                .map(|token| token.masked())
                .collect();
            let after = sentence.tokens.iter().find(|token| token.span.start >= mark.core.end);
            reading.note(part, mark.class());
            reading.note_shared(part, &format!("after {}", before.first().unwrap_or(&"")));
            reading.note_shared(part, &format!("after two {}", before.concat()));
            reading.note_shared(part, &format!("before {}", after.map_or("", |token| token.masked())));
            for cue in [Cue::Move, Cue::Not]
                .into_iter()
                .filter(|cue| sentence.cue_up_to(*cue, mark.core.start, 0).is_some())
            {
                reading.note(part, cue.name());
            }
            let clause_end = (mark.span.end..sentence.len())
                .find(|position| sentence.is_break(*position))
                .unwrap_or(sentence.len());
            let clause_start = (0..mark.span.start)
                .rev()
                .find(|position| sentence.is_break(*position))
                .unwrap_or(0);
            let is_cancelling = sentence
                .cues_in(&(clause_start..clause_end))
                .any(|cue| cue == Cue::Cancel);
            reading.note(part, if is_cancelling { "by a cancel" } else { "by no cancel" });
            parts += part;
        }
        reading.note("parts", &parts);
    }

    fn moves(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
        let mut days: Vec<Option<&Time>> = vec![None];
        if record.repeat.is_some() {
            days.extend(self.days_of(target).filter(|time| time.marks.len() == 1).map(Some));
        }
        for on in days {
            let current = self.current(record, on);
            let mut add = |step, time: &Time, to: Option<DateTime>, making: &str| {
                let is_once = on.is_some()
                    || (record.repeat.is_some() && time.repeat.is_none() && !guanjia_when::is_hour_alone(&time.words));
                let mut reading = Reading::new(if is_once { Intent::MoveOnce } else { Intent::Move }, vec![step]);
                self.note_marks(&mut reading, target, on, Some(time));
                reading.note("how", making);
                if let (Some(from), Some(to)) = (current, to) {
                    let hours = to.time().duration_since(from.time()).abs().as_hours();
                    reading.note_shared(making, &format!("hours away {}", (hours / 2).min(4)));
                    reading.note(
                        "goes",
                        &format!("{:?} past {}", to.cmp(&from), to <= self.dialogue.now.datetime()),
                    );
                    if making.ends_with("half") {
                        self.note_half(&mut reading, to.hour());
                    }
                }
                for cue in [Cue::Earlier, Cue::Later].into_iter().filter(|cue| sentence.has(*cue)) {
                    for span in sentence.spans(cue) {
                        reading.note_shared(making, &sentence.folded_text(&span));
                    }
                }
                readings.push(reading);
            };
            let on_words = on.map(|on| on.words.as_str());
            let is_apart = |time: &&Time| on.is_none_or(|on| on.marks.iter().all(|mark| !time.marks.contains(mark)));
            for time in self.times.iter().filter(is_apart) {
                let length = time
                    .marks
                    .first()
                    .and_then(|mark| times::seconds_of(&sentence.times[*mark], self.dialogue));
                if let (Some(seconds), [_]) = (length, time.marks.as_slice()) {
                    let words = guanjia_when::show::duration(seconds, guanjia_when::Lang::En);
                    for (earlier, making) in [(false, "later"), (true, "earlier")] {
                        add(moving(record, &words, on_words, earlier), time, None, making);
                        // A length moves one time of a repeat, so all of them are moved by naming the hour.
                        let shift = jiff::SignedDuration::from_secs(if earlier { -seconds } else { seconds });
                        let hour = current
                            .filter(|_| record.repeat.is_some() && on.is_none())
                            .map(|at| at.time().wrapping_add(shift));
                        if let Some(hour) = hour.map(|hour| hour.strftime("%R").to_string()) {
                            add(
                                moving(record, &hour, None, false),
                                &Time {
                                    words: hour.clone(),
                                    ..time.clone()
                                },
                                None,
                                making,
                            );
                        }
                    }
                    if sentence.times[time.marks[0]].shape == Shape::Duration {
                        continue;
                    }
                }
                let from = current
                    .and_then(|at| self.dialogue.zoned(at))
                    .unwrap_or(self.dialogue.now.clone());
                let Ok(moved) = self.dialogue.reader().reschedule(&time.words, &from) else {
                    continue;
                };
                let to = moved.at.datetime();
                let is_bare = guanjia_when::has_bare_hour(&time.words) && time.repeat.is_none();
                add(
                    moving(record, &time.words, on_words, false),
                    time,
                    Some(to),
                    if is_bare { "usual half" } else { "as said" },
                );
                let is_hour = guanjia_when::is_hour_alone(&time.words);
                let written = |at: DateTime| at.strftime(if is_hour { "%R" } else { "%FT%R" }).to_string();
                if is_bare {
                    let other = to
                        .date()
                        .to_datetime(to.time().wrapping_add(jiff::SignedDuration::from_hours(12)));
                    add(
                        moving(record, &written(other), on_words, false),
                        time,
                        Some(other),
                        "other half",
                    );
                }
                // 改到晚上 keeps an hour that is in the evening already, and moves a morning hour twelve hours on.
                if let (false, true, Some(from)) = (time.has_hour, guanjia_when::has_time_of_day(&time.words), current)
                {
                    let hour = from.hour() % 12 + if to.hour() >= 12 { 12 } else { 0 };
                    let kept = to.date().at(hour, from.minute(), 0, 0);
                    add(
                        moving(record, &written(kept), on_words, false),
                        time,
                        Some(kept),
                        "keeps its hour",
                    );
                }
                // 改週四, said of something next week, can mean that week's.
                if let Some(later) = current.filter(|from| {
                    !is_hour && time.repeat.is_none() && from.date() > to.date() + jiff::Span::new().days(3)
                }) {
                    let weeks = (later.date().duration_since(to.date()).as_hours() / 24 + 3) / 7;
                    let that_week = to + jiff::Span::new().weeks(weeks);
                    add(
                        moving(record, &written(that_week), on_words, false),
                        time,
                        Some(that_week),
                        "in its week",
                    );
                }
            }
        }
        if record.kind == Kind::Reminder && self.dialogue.rung.contains(record) {
            let delays = self.times.iter().map(Some).chain([None]);
            for delay in delays {
                let arguments = json!({"id": record.number, "delay": delay.map(|delay| &delay.words), "shown": true});
                let mut reading = Reading::of(Intent::Snooze, "reminder.snooze", arguments);
                self.note_marks(&mut reading, target, None, delay);
                readings.push(reading);
            }
        }
    }

    /// When `record` is, on the days `on` if those are named.
    fn current(&self, record: &Record, on: Option<&Time>) -> Option<DateTime> {
        let next = record.next?;
        let (Some(on), Some(repeat)) = (on, &record.repeat) else {
            return Some(next);
        };
        let (first, last) = self.dialogue.reader().days_of_plans(&on.words).ok()?;
        Some(repeat.days_between(first, last).next()?.to_datetime(next.time()))
    }

    fn edits(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
        let mut edit = |field: &str, value: String, how: &str| {
            let mut reading = Reading::of(Intent::Edit, "agenda.edit", json!({"id": record.key, field: value}));
            reading.gist += field;
            reading.note(field, how);
            reading.note("edit", &format!("{field} {}", sentence.times.len()));
            reading.note_count(field, value.chars().count() / if sentence.is_chinese { 2 } else { 6 });
            readings.push(reading);
        };
        for (whole, name) in self.places(&[]) {
            edit(
                "place",
                sentence.text(&name),
                sentence.folded_text(&(whole.start..name.start)).trim(),
            );
        }
        if sentence.has_any(&[Cue::Rename, Cue::Correct, Cue::Not, Cue::Move]) && !record.is_outside_text {
            for (title, how) in self.new_titles(target) {
                edit("title", title, &how);
            }
        }
        let anchor = record.next.and_then(|next| {
            Time::read(
                next.strftime(if record.is_all_day { "%F" } else { "%FT%R" })
                    .to_string(),
                Vec::new(),
                self.dialogue,
            )
        });
        for (anchor, alert) in anchor
            .iter()
            .flat_map(|anchor| self.alerts_before(anchor).into_iter().map(move |alert| (anchor, alert)))
        {
            let arguments = json!({"id": record.key, "alert": format!("{} minutes", minutes_before(anchor, &alert))});
            let mut reading = Reading::of(Intent::Alert, "agenda.edit", arguments);
            self.note_marks(&mut reading, target, None, Some(&alert));
            reading.note(
                "alert",
                &format!("{} {} {}", alert.making, record.kind.name(), sentence.has(Cue::Remind)),
            );
            readings.push(reading);
        }
        for (cue, kind) in [
            (Cue::Todo, Kind::Todo),
            (Cue::Remind, Kind::Reminder),
            (Cue::Calendar, Kind::Event),
        ] {
            // A time said alone completes what was just stored without one.
            let completes = kind == Kind::Reminder && record.next.is_none() && target.is_it;
            if kind == record.kind || !(sentence.has(cue) || completes) {
                continue;
            }
            let times = self
                .times
                .iter()
                .flat_map(|time| time.clone().in_either_half(self.dialogue))
                .map(Some);
            for time in times.chain((record.next.is_some() && sentence.has(cue)).then_some(None)) {
                let arguments =
                    json!({"id": record.key, "to": kind.name(), "when": time.as_ref().map(|time| &time.words)});
                let mut reading = Reading::of(Intent::Convert, "agenda.convert", arguments);
                self.note_time(&mut reading, time.as_ref(), None);
                reading.note(
                    "convert",
                    &format!("{} {} {completes}", record.kind.name(), kind.name()),
                );
                let used = [
                    time.map(|time| time.spans(sentence)).unwrap_or_default(),
                    sentence.spans(cue),
                    target.spans.clone(),
                ]
                .concat();
                Title::of(sentence, &[], titles::pieces(sentence, &used)).note_on(&mut reading, sentence, None);
                readings.push(reading);
            }
        }
    }

    /// What the title may be corrected to: some words of the sentence, or the title with them in place of others.
    fn new_titles(&self, target: &Target) -> Vec<(String, String)> {
        let sentence = self.sentence;
        let old = &target.record.title;
        let mut used = sentence.spans_of(&[Cue::Rename, Cue::Correct, Cue::Not, Cue::Move]);
        used.extend(sentence.times.iter().map(|time| time.span.clone()));
        let pieces = titles::pieces(sentence, &used);
        let follows = |piece: &Span, cue| {
            sentence
                .spans(cue)
                .iter()
                .any(|span| span.end <= piece.start && titles::trimmed(sentence, span.end..piece.start).is_empty())
        };
        let wrong = pieces
            .iter()
            .map(|piece| sentence.text(&piece.span))
            .enumerate()
            .find(|(position, words)| follows(&pieces[*position].span, Cue::Not) && old.contains(words.as_str()));
        let mut found = Vec::new();
        for piece in pieces.iter().filter(|piece| !follows(&piece.span, Cue::Not)).take(4) {
            let words = sentence.text(&piece.span);
            let lead = [Cue::Rename, Cue::Move, Cue::Correct]
                .into_iter()
                .find(|cue| follows(&piece.span, *cue))
                .map_or("", Cue::name);
            let place = format!("{lead} last {}", Some(piece) == pieces.last());
            if old.contains(&words) {
                continue;
            }
            match (&wrong, with_one_slip_mended(old, &words)) {
                (Some((_, wrong)), _) => {
                    found.push((old.replacen(wrong.as_str(), &words, 1), format!("in place of {place}")))
                }
                (None, Some(mended)) => found.push((mended, format!("mended {place}"))),
                (None, None) => {}
            }
            found.push((words, format!("whole {place}")));
        }
        found
    }
}

/// `title` with `words` in place of the stretch that differs from them by one character: 徐小姐 becomes 許小姐.
fn with_one_slip_mended(title: &str, words: &str) -> Option<String> {
    let title: Vec<char> = title.chars().collect();
    let words: Vec<char> = words.chars().collect();
    let is_slip = |stretch: &[char]| stretch.iter().zip(&words).filter(|(a, b)| a != b).count() == 1;
    let start = title
        .windows(words.len())
        .position(is_slip)
        .filter(|_| words.len() > 1)?;
    Some(
        [&title[..start], &words, &title[start + words.len()..]]
            .concat()
            .into_iter()
            .collect(),
    )
}
