//! Two or three requests in one message. It is cut where a new request could begin, and each part is read by itself.

use std::collections::HashMap;

use guanjia_when::Shape;

use super::shared_times;
use crate::decide::Understanding;
use crate::dialogue::Dialogue;
use crate::marks::{Cue, Sentence, Span};
use crate::rank::Weights;
use crate::reading::{Intent, Reading, Risk};
use crate::titles;

/// No more places to cut than this are tried.
const MOST_CUTS: usize = 6;
/// A part is a request only if its best reading is at least this likely.
const LEAST_LEAD: f32 = 0.15;
/// No one request names more times than this. Reading such a part is slow, so it is not tried.
const MOST_TIMES_A_PART: usize = 4;
/// Nor does it give more hours than its own and one other, such as its old one or its alert's.
const MOST_HOURS_A_PART: usize = 2;
/// The words that ask for something to be stored.
const STORING: [Cue; 7] = [
    Cue::Remind,
    Cue::Alarm,
    Cue::Wake,
    Cue::Calendar,
    Cue::Todo,
    Cue::ListWord,
    Cue::Note,
];

/// The best reading of a part, and how likely that is.
type Part = (Reading, f32);

pub(crate) fn several(sentence: &Sentence, dialogue: &Dialogue, weights: &dyn Weights) -> Vec<Reading> {
    let end = shared_times::time_for_all(sentence).map_or(sentence.len(), |(start, _)| start);
    let mut cuts = cuts(sentence);
    cuts.retain(|cut| cut.end < end);
    let mut known: HashMap<Span, Option<Part>> = HashMap::new();
    let mut read = |span: Span| {
        known
            .entry(span.clone())
            .or_insert_with(|| read_part(sentence, span, dialogue, weights))
            .clone()
    };
    let mut ways: Vec<Vec<&Span>> = cuts.iter().map(|cut| vec![cut]).collect();
    for (position, first) in cuts.iter().enumerate() {
        ways.extend(
            cuts[position + 1..]
                .iter()
                .filter(|second| second.start > first.end)
                .map(|second| vec![first, second]),
        );
    }
    // Each line of a longer message can be a request of its own.
    let lines: Vec<Span> = (0..sentence.len())
        .filter(|position| sentence.folded[*position] == '\n')
        .map(|position| position..position + 1)
        .collect();
    ways.extend((lines.len() > 2).then(|| lines.iter().collect()));
    let mut readings = Vec::new();
    for way in ways {
        let starts = [0].into_iter().chain(way.iter().map(|cut| cut.end));
        let ends = way.iter().map(|cut| cut.start).chain([end]);
        let spans: Vec<Span> = starts
            .zip(ends)
            .map(|(start, end)| start..end)
            .filter(|span| !span.is_empty())
            .collect();
        if spans.iter().any(|span| has_too_many_times(sentence, span)) {
            continue;
        }
        let Some(parts) = spans.iter().cloned().map(&mut read).collect::<Option<Vec<Part>>>() else {
            continue;
        };
        if parts.len() > 1 && parts.windows(2).all(|pair| pair[0].0.steps != pair[1].0.steps) {
            readings.push(joined(sentence, &way, &spans, parts));
        }
    }
    readings
}

fn has_too_many_times(sentence: &Sentence, span: &Span) -> bool {
    let times = sentence.times.iter().filter(|time| span.contains(&time.core.start));
    times.clone().count() > MOST_TIMES_A_PART
        || times.filter(|time| time.class() == "<hour>").count() > MOST_HOURS_A_PART
}

/// The stretches between which a new request could begin: a clause break, a word such as 還有, or nothing before a time.
fn cuts(sentence: &Sentence) -> Vec<Span> {
    let changing = [
        Cue::Cancel,
        Cue::Done,
        Cue::Move,
        Cue::Shopping,
        Cue::Question,
        Cue::Add,
    ];
    let signs = sentence.spans_of(&STORING).len()
        + sentence.times.len()
        + changing.iter().filter(|cue| sentence.has(**cue)).count();
    if signs < 2 {
        return Vec::new();
    }
    let mut cuts = sentence.spans(Cue::Joiner);
    // 跟 and 和 mostly mean "with", unless what follows them plainly starts anew.
    let starts = sentence
        .times
        .iter()
        .map(|time| time.span.start)
        .chain(sentence.spans_of(&STORING).into_iter().map(|cue| cue.start));
    let starts: Vec<usize> = starts.collect();
    cuts.retain(|cut| !"跟和".contains(sentence.folded[cut.start]) || starts.contains(&cut.end));
    cuts.extend(
        (0..sentence.len())
            .filter(|position| sentence.is_break(*position))
            .map(|position| position..position + 1),
    );
    let later_times = sentence
        .times
        .iter()
        .skip(1)
        .filter(|time| time.shape != Shape::Duration && sentence.is_chinese)
        // The time of 買三點一刻奶茶 is part of what is bought.
        .filter(|time| {
            sentence
                .cue_up_to(Cue::Chore, time.span.start, 0)
                .is_none_or(|verb| time.span.start - verb > 1)
        });
    // 、 mostly parts the things on a list, but not when a new request plainly starts after it.
    let is_before_a_request = |position: &usize| {
        let next_word = sentence
            .spans_of(&STORING)
            .into_iter()
            .find(|word| word.start > *position);
        sentence.folded[*position] == '、' && next_word.is_some_and(|word| word.start - position <= 3)
    };
    cuts.extend(
        (0..sentence.len())
            .filter(is_before_a_request)
            .map(|position| position..position + 1),
    );
    cuts.extend(later_times.map(|time| time.span.start..time.span.start));
    cuts.extend(before_a_run_on_reminder(sentence).map(|start| start..start));
    cuts.retain(|cut| {
        sentence
            .times
            .iter()
            .all(|time| cut.end <= time.core.start || cut.start >= time.core.end)
    });
    cuts.sort_by_key(|cut| (cut.start, cut.end));
    let mut merged: Vec<Span> = Vec::new();
    for cut in cuts {
        match merged.last_mut() {
            Some(last) if (last.end..cut.start).all(|position| sentence.folded[position] == ' ') => {
                last.end = last.end.max(cut.end)
            }
            _ => merged.push(cut),
        }
    }
    let has_words = |span: Span| !titles::trimmed(sentence, span).is_empty();
    merged.retain(|cut| has_words(0..cut.start) && has_words(cut.end..sentence.len()));
    // 跟 belongs to what follows it in 三點跟小美喝茶.
    merged.retain(|cut| {
        !sentence.times.iter().any(|time| time.span.end == cut.start)
            || sentence.is_break(cut.start)
            || sentence.times.iter().any(|time| time.span.start == cut.end)
    });
    let reasons = sentence.spans(Cue::Reason);
    let clauses = sentence.clauses();
    let asides: Vec<&Span> = clauses
        .iter()
        .filter(|clause| reasons.iter().any(|reason| reason.start == clause.start))
        .collect();
    merged.retain(|cut| !asides.iter().any(|aside| aside.contains(&cut.end)));
    merged.truncate(MOST_CUTS);
    merged
}

/// Where a reminder starts that follows another request with no pause, as it does in dictation.
fn before_a_run_on_reminder(sentence: &Sentence) -> Option<usize> {
    let cue = sentence.spans(Cue::Remind).pop()?;
    let time = sentence.times.iter().find(|time| time.span.end == cue.start);
    let start = time.map_or(cue.start, |time| time.span.start);
    let earlier = sentence.spans_of(&[Cue::Note, Cue::Todo, Cue::ListWord]);
    earlier.iter().any(|other| other.end <= start).then_some(start)
}

/// Reads `span` of the sentence, with the day and the asking words that it leaves to the rest.
fn read_part(sentence: &Sentence, span: Span, dialogue: &Dialogue, weights: &dyn Weights) -> Option<Part> {
    let is_inside = |other: &Span| span.start <= other.start && other.end <= span.end;
    let text = shared_times::completed(sentence, &span, dialogue);
    let first_time = sentence.times.iter().find(|time| is_inside(&time.core));
    let asks_itself = sentence.spans_of(&STORING).iter().any(is_inside);
    let borrowed = sentence
        .spans_of(&[Cue::Remind, Cue::Alarm, Cue::Wake])
        .into_iter()
        .find(|cue| cue.end <= span.start || titles::trimmed(sentence, cue.end..sentence.len()).is_empty())
        .filter(|_| !asks_itself && first_time.is_some());
    // "…then at 3 to bill them" cannot stand by itself.
    let starts_with_to = |start: usize| {
        sentence
            .folded_text(&(start..span.end.max(start)))
            .trim_start()
            .starts_with("to ")
    };
    let goes_on = borrowed.is_some()
        && (starts_with_to(span.start) || first_time.is_some_and(|time| starts_with_to(time.span.end)));
    let mut versions = Vec::from_iter((!goes_on).then(|| text.clone()));
    if let Some(cue) = borrowed {
        let verb = shared_verb(sentence, &cue).filter(|_| text.trim_start().starts_with("the "));
        if verb.is_some() {
            versions.clear();
        }
        let asking = sentence.text(&cue) + &verb.unwrap_or_default();
        versions.push(format!("{asking} {}", text.trim_start()));
    }
    let mut best: Option<Part> = None;
    for (position, version) in versions.iter().enumerate() {
        let part = Sentence::mark(version.trim());
        let understanding = Understanding::rank(&part, super::part(&part, dialogue), weights);
        let Some(reading) = understanding.readings.iter().find(|reading| {
            !matches!(
                reading.intent,
                Intent::Nothing | Intent::Pleasantry | Intent::Absent | Intent::Unfinished
            )
        }) else {
            continue;
        };
        // Borrowed words make any part look like a request, so they count only if it is not clearly one without them. A
        // time with a chore is no appointment, though, when a reminder has just been asked for.
        let is_a_chore = reading.intent == Intent::AddEvent && versions.len() > 1 && !part.has(Cue::Occasion);
        let lead = understanding.lead_of(reading)
            * if is_a_chore {
                0.6
            } else if position == 0 {
                1.0
            } else {
                0.8
            };
        if lead >= LEAST_LEAD && best.as_ref().is_none_or(|(_, other)| lead > *other) {
            best = Some((reading.clone(), lead));
        }
    }
    best
}

/// The " to call" that follows `cue` in "remind me to call the plumber at 11 and the bank at 3".
fn shared_verb(sentence: &Sentence, cue: &Span) -> Option<String> {
    let after_to = sentence.cue_from(Cue::Lead, cue.end, sentence.len())?;
    let end = sentence.cue_from(Cue::Chore, after_to, sentence.len())?;
    Some(sentence.text(&(cue.end..end)))
}

fn joined(sentence: &Sentence, cuts: &[&Span], spans: &[Span], parts: Vec<Part>) -> Reading {
    let mut reading = Reading::new(
        Intent::Several,
        parts.iter().flat_map(|(part, _)| part.steps.clone()).collect(),
    );
    let least = parts.iter().map(|(_, lead)| *lead).fold(1.0, f32::min);
    let certainty = [0.3, 0.5, 0.7, 0.85, 0.95, 0.99]
        .iter()
        .filter(|step| least > **step)
        .count();
    reading.note_count("parts", parts.len());
    reading.note_count("least lead", certainty);
    for cut in cuts {
        reading.note("cut", sentence.folded_text(cut).trim());
    }
    for pair in parts.windows(2) {
        reading.note(
            "pair",
            &format!("{} {}", pair[0].0.intent.name(), pair[1].0.intent.name()),
        );
        let target = |part: &Part| part.0.steps.first().and_then(|step| step.arguments.get("id").cloned());
        reading.note_if(
            "same target",
            target(&pair[0]).is_some() && target(&pair[0]) == target(&pair[1]),
        );
    }
    for ((part, lead), span) in parts.iter().zip(spans) {
        let asks = sentence.cues_in(span).any(|cue| STORING.contains(&cue));
        let times = sentence
            .times
            .iter()
            .filter(|time| span.contains(&time.core.start))
            .count();
        let has_title = part
            .steps
            .iter()
            .all(|step| !matches!(step.text("title"), Some("時間到" | "Time's up")));
        reading.note(
            "part",
            &format!("{} {asks} {times} {has_title} {}", part.intent.name(), *lead > 0.9),
        );
        reading.note_count("part length", span.len() / if sentence.is_chinese { 4 } else { 12 });
        reading.note_if(
            "part counts back",
            sentence
                .cues_in(span)
                .any(|cue| matches!(cue, Cue::DayBefore | Cue::SameDay)),
        );
    }
    reading.merit = -1;
    // The weather may be a condition of the rest, which only a model or the owner can weigh.
    let is_weather = |(part, _): &Part| part.intent == Intent::Weather;
    reading.is_a_guess = parts.iter().any(is_weather) && !parts.iter().all(is_weather);
    // No part is given the hour that "same time" points at.
    let adds = |(part, _): &Part| part.risk() == Risk::Addition;
    reading.is_a_guess |= sentence.has(Cue::SameTime) && parts.iter().all(adds);
    // What is in doubt by itself is so here too. Only a bare title is made surer by the requests around it.
    let is_a_bare_title = |part: &Reading| matches!(part.intent, Intent::AddTodo | Intent::AddEvent | Intent::AddFact);
    reading.is_a_guess |= parts.iter().any(|(part, _)| part.is_a_guess && !is_a_bare_title(part));
    reading
}
