//! Correcting and adding to what is stored: its place, title, alert or kind.

use guanjia_when::text::is_han;
use serde_json::json;

use super::Proposer;
use super::events::minutes_before;
use super::names::Target;
use crate::dialogue::Kind;
use crate::marks::{Cue, Role, Span, Token};
use crate::reading::{Intent, Reading};
use crate::times::Time;
use crate::titles::{self, Piece, Title};

impl Proposer<'_> {
    pub(super) fn edits(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
        let has_a_new_time = sentence.has(Cue::Move)
            && (0..sentence.times.len())
                .any(|mark| !target.time_marks.contains(&mark) && sentence.times[mark].role != Role::Number);
        let mut edit = |field: &str, value: String, how: &str| {
            let mut reading = Reading::of(Intent::Edit, "agenda.edit", json!({"id": record.key, field: value}));
            reading.gist += field;
            reading.note(field, how);
            reading.note("edit", &format!("{field} {}", sentence.times.len()));
            // The rest of 改到後天兩點，地點改內湖 is no less a part of the request.
            reading.is_a_guess = field == "place" && has_a_new_time;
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
        if let Some(note) = self.remark() {
            edit("note", note, "");
        }
        if let Some(title) = self.with_a_new_amount(target).filter(|_| !record.is_outside_text) {
            edit("title", title, "amount");
        } else if sentence.has_any(&[Cue::Rename, Cue::Correct, Cue::Not, Cue::Move]) && !record.is_outside_text {
            for (title, how) in self.new_titles(target) {
                edit("title", title, &how);
            }
        }
        if record.kind == Kind::Event {
            self.new_lengths(target, readings);
        }
        self.new_alerts(target, readings);
        self.conversions(target, readings);
    }

    /// All that follows 備註 or "add a note".
    fn remark(&self) -> Option<String> {
        let sentence = self.sentence;
        let cue = sentence.spans(Cue::Remark).into_iter().next()?;
        // In "add a note to the event: …", the note starts after the colon.
        let colon = (cue.end..sentence.len()).find(|position| sentence.is_break(*position));
        let is_only_filler_before =
            |colon: &usize| sentence.unexplained_words(&[0..cue.end, *colon..sentence.len()]) == 0;
        let start = colon
            .filter(|colon| sentence.folded[*colon] == ':')
            .filter(is_only_filler_before);
        let words = sentence.text(&(start.unwrap_or(cue.end)..sentence.len()));
        let note = words.trim_matches(|c: char| c.is_whitespace() || ":：,，。".contains(c));
        (!note.is_empty()).then(|| note.to_owned())
    }

    /// The title of something on a list, with the last amount that the sentence gives in place of its own.
    fn with_a_new_amount(&self, target: &Target) -> Option<String> {
        let sentence = self.sentence;
        let title = &target.record.title;
        let (length, old) = guanjia_when::numerals::leading(title).filter(|_| target.record.list.is_some())?;
        let rest = title.get(length..)?;
        // The 一 of 一下 is no amount, so in Chinese a number needs the title's own measure word after it.
        let measure = rest.chars().next().filter(|c| is_han(*c));
        let amount_at = |token: &Token| {
            let follows_a_numeral = token.span.start > 0
                && guanjia_when::numerals::leading(&sentence.text(&(token.span.start - 1..token.span.start))).is_some();
            let text = sentence.text(&(token.span.start..sentence.len()));
            let (length, value) = guanjia_when::numerals::leading(&text).filter(|_| !follows_a_numeral)?;
            let (written, after) = text.split_at_checked(length)?;
            let is_counted = measure.is_none_or(|measure| after.starts_with(measure)) && written != "one";
            (is_counted && value != old).then(|| written.to_owned())
        };
        let amount = sentence.tokens.iter().rev().find_map(amount_at)?;
        Some(amount + rest)
    }

    /// 提前半小時叫我.
    fn new_alerts(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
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
            // 出差前一天晚上提醒我收行李 is a reminder of something else, counted back from the trip.
            let used = [alert.spans(sentence), target.spans.clone()].concat();
            let cue = sentence.spans(Cue::Remind).pop();
            let follows_the_cue = |piece: &Piece| cue.as_ref().is_some_and(|cue| piece.span.start >= cue.end);
            let mut errands = self.titles(&[Cue::Remind], &used).0;
            errands.retain(|title| {
                title.taken.iter().all(follows_the_cue) && alert.making != "own time" && alert.making != "that day"
            });
            let has_an_errand = errands
                .iter()
                .flat_map(|title| &title.taken)
                .any(|piece| sentence.cues_in(&piece.span).any(|cue| cue == Cue::Chore));
            for title in errands {
                let mut reading = Reading::of(
                    Intent::AddReminder,
                    "reminder.add",
                    json!({"title": title.text, "when": alert.words}),
                );
                self.note_time(&mut reading, Some(&alert), cue.as_ref());
                title.note_on(&mut reading, sentence, cue.as_ref());
                reading.note("counted back from a record", "");
                reading.merit += 1;
                readings.push(reading);
            }
            if has_an_errand {
                continue;
            }
            let arguments = json!({"id": record.key, "alert": format!("{} minutes", minutes_before(anchor, &alert))});
            let mut reading = Reading::of(Intent::Alert, "agenda.edit", arguments);
            self.note_marks(&mut reading, target, None, Some(&alert));
            reading.note(
                "alert",
                &format!("{} {} {}", alert.making, record.kind.name(), sentence.has(Cue::Remind)),
            );
            readings.push(reading);
        }
    }

    /// "No, as a todo."
    fn conversions(&self, target: &Target, readings: &mut Vec<Reading>) {
        let sentence = self.sentence;
        let record = &target.record;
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
                // 等等 by itself is "wait", and no time.
                let is_waiting = |time: &Time| time.words.starts_with('等');
                reading.is_a_guess = !sentence.has(cue) && time.as_ref().is_some_and(is_waiting);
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
        let mut used = sentence.spans_of(&[Cue::Rename, Cue::Correct, Cue::Not, Cue::Move, Cue::SameTime]);
        used.extend(sentence.times.iter().map(|time| time.span.clone()));
        // "Rename milk to oat milk" says the old title first.
        let to = sentence
            .tokens
            .iter()
            .find(|token| token.text == "to" && sentence.has(Cue::Rename));
        used.extend(to.map(|to| 0..to.span.end));
        // All that follows "call it" is the name, whatever its words.
        let naming = sentence.spans(Cue::Rename).into_iter().next();
        let name_start = to.map(|to| to.span.end).or(naming.map(|words| words.end));
        used.retain(|span| name_start.is_none_or(|start| span.start < start) || sentence.clauses().len() > 1);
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
            // In "it's Sharon I need to call, not Susan", only the words up to "I" are new.
            let new_words = words.split(" I ").next().unwrap_or_default();
            if let Some((before, after)) = wrong.as_ref().and_then(|(_, wrong)| old.split_once(wrong.as_str())) {
                found.push((
                    joined_once(&joined_once(before, new_words), after),
                    format!("in place of {place}"),
                ));
                continue;
            }
            if let Some(renumbered) = with_a_new_number(old, &words) {
                found.push((renumbered, format!("renumbered {place}")));
                continue;
            }
            found.extend(with_one_slip_mended(old, &words).map(|mended| (mended, format!("mended {place}"))));
            // Among other clauses, nothing but the word before it shows which one is the title.
            let is_alone = pieces
                .iter()
                .all(|other| other == piece || old.contains(&sentence.text(&other.span)));
            // "Act 4" corrects a part of "read Hamlet act 3", and is not the whole of the new title.
            let is_a_part =
                old.len() > 2 * words.len() && words.split(' ').any(|word| old.split(' ').any(|own| own == word));
            if (is_alone || !lead.is_empty()) && (lead == Cue::Rename.name() || !is_a_part) {
                found.push((words, format!("whole {place}")));
            }
        }
        found
    }
}

/// `first` and then `second`, without saying twice the words that end the one and start the other.
fn joined_once(first: &str, second: &str) -> String {
    let shared = first
        .char_indices()
        .filter_map(|(start, _)| first.get(start..))
        .find(|end| end.len() > 1 && second.starts_with(end));
    [first.strip_suffix(shared.unwrap_or_default()).unwrap_or(first), second].concat()
}

/// "Read chapter 5" with the number that `words` give, if they are "chapter 6".
fn with_a_new_number(title: &str, words: &str) -> Option<String> {
    let is_a_number = |word: &str| word.parse::<u32>().is_ok();
    let (label, number) = words.split_once(' ').filter(|(_, number)| is_a_number(number))?;
    let mut own: Vec<&str> = title.split(' ').collect();
    let position = own
        .windows(2)
        .position(|pair| pair[0].eq_ignore_ascii_case(label) && is_a_number(pair[1]))?;
    own[position + 1] = number;
    Some(own.join(" "))
}

/// `title` with `words` in place of the stretch that differs from them by one character: 徐小姐 becomes 許小姐.
fn with_one_slip_mended(title: &str, words: &str) -> Option<String> {
    let title: Vec<char> = title.chars().collect();
    let words: Vec<char> = words.chars().collect();
    let is_slip = |stretch: &[char]| stretch.iter().zip(&words).filter(|(a, b)| a != b).count() == 1;
    let start = title
        .windows(words.len())
        .position(is_slip)
        .filter(|_| words.len() > 1 && words.iter().all(|c| is_han(*c)))?;
    Some(
        [&title[..start], &words, &title[start + words.len()..]]
            .concat()
            .into_iter()
            .collect(),
    )
}
