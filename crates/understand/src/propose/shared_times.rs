//! What one of several requests in a message leaves to the others to say: its day, its month, its part of the day.

use guanjia_when::Shape;

use crate::dialogue::Dialogue;
use crate::marks::{Cue, Sentence, Span, TimeMark};
use crate::times::Time;
use crate::titles;

/// The words of `span`, with the parts of its time that the rest of the sentence gives.
pub(super) fn completed(sentence: &Sentence, span: &Span, dialogue: &Dialogue) -> String {
    let with_its_own = || with_its_day(sentence, span, dialogue).or_else(|| with_its_lead(sentence, span, dialogue));
    match time_for_all(sentence) {
        Some((_, time)) => {
            let words = with_its_lead(sentence, span, dialogue).unwrap_or_else(|| sentence.text(span));
            format!("{words} {}", time.words)
        }
        None => with_its_own().unwrap_or_else(|| sentence.text(span)),
    }
}

/// The words of `span`. If they have an hour but no day, the day that the rest of the sentence gives is put in.
fn with_its_day(sentence: &Sentence, span: &Span, dialogue: &Dialogue) -> Option<String> {
    let (own, others): (Vec<&TimeMark>, Vec<&TimeMark>) =
        sentence.times.iter().partition(|time| span.contains(&time.core.start));
    let hour = own
        .first()
        .filter(|_| own.iter().all(|time| guanjia_when::is_hour_alone(&time.words)))?;
    let is_day =
        |words: &str, shape| matches!(shape, Shape::Day | Shape::Repeat) && !guanjia_when::has_time_of_day(words);
    let mut dated = others
        .iter()
        .filter(|time| !guanjia_when::is_hour_alone(&time.words) && time.shape != Shape::Duration);
    let earlier = dated.clone().rfind(|time| time.core.end <= span.start);
    let Some(lender) = earlier.or_else(|| dated.clone().find(|time| is_day(&time.words, time.shape))) else {
        let next = dated
            .next()
            .filter(|next| next.core.start <= hour.core.end + " and at ".len())?;
        return Some(format!("{} {}", sentence.text(span), day_after_its_hour(&next.words)?));
    };
    let at = |words: &str| dialogue.reader().schedule(words).ok().map(|said| said.at);
    // Of 明天早上七點, a bare 八點 shares 明天早上, but 三點 only 明天.
    let shared = guanjia_when::prefixes(&lender.words).into_iter().find_map(|prefix| {
        let words = lender.words.get(..prefix.len)?;
        let whole = format!("{words} {}", hour.words);
        let has_no_hour = Time::read(words.to_owned(), Vec::new(), dialogue).is_some_and(|time| !time.has_hour);
        let goes_on = has_no_hour
            && guanjia_when::has_time_of_day(words)
            && guanjia_when::has_bare_hour(&hour.words)
            && at(&whole) > at(&lender.words);
        (goes_on || (is_day(words, prefix.shape) && at(&whole).is_some())).then_some(whole)
    });
    let shared = shared.or_else(|| Some(format!("{} {}", day_after_its_hour(&lender.words)?, hour.words)))?;
    // What follows a wake-up call on the same day is in that morning too.
    let follows_waking = sentence.spans(Cue::Wake).iter().any(|cue| cue.end <= span.start);
    let in_the_morning = shared
        .strip_suffix(&hour.words)
        .map(|day| format!("{day}早上 {}", hour.words))
        .filter(|words| {
            follows_waking
                && guanjia_when::has_bare_hour(&shared)
                && at(words).is_some_and(|at| (5..12).contains(&at.hour()))
        });
    let shared = in_the_morning.unwrap_or(shared);
    Some(
        [
            sentence.text(&(span.start..hour.core.start)),
            shared,
            sentence.text(&(hour.core.end.min(span.end)..span.end)),
        ]
        .concat(),
    )
}

/// The words of `span`, with the start that its time shares with an earlier one: the 每個月 of 每個月5號…15號…, or the 晚上 of
/// 晚上9點…10點半….
fn with_its_lead(sentence: &Sentence, span: &Span, dialogue: &Dialogue) -> Option<String> {
    let position = sentence.times.iter().position(|time| span.contains(&time.core.start))?;
    let own = &sentence.times[position];
    let at = |words: &str| dialogue.reader().schedule(words).ok().map(|said| said.at);
    let lead = sentence.times[..position].iter().rev().find_map(|earlier| {
        let lead = lead_shared_by(&earlier.words, &own.words)?;
        let whole = at(&format!("{lead}{}", own.words));
        (whole.is_some() && (lead.starts_with('每') || whole > at(&earlier.words))).then_some(lead)
    })?;
    let [before, after] = [span.start..own.core.start, own.core.start..span.end].map(|words| sentence.text(&words));
    Some(format!("{before}{lead}{after}"))
}

/// The start of the time `earlier` that the time `later` leaves out.
fn lead_shared_by<'a>(earlier: &'a str, later: &str) -> Option<&'a str> {
    let starts_with_one_of =
        |leads: &[&str]| earlier.get(..leads.iter().find(|lead| earlier.starts_with(*lead))?.len());
    let after_a_number = guanjia_when::numerals::leading(later).and_then(|(length, _)| later.get(length..));
    if after_a_number.is_some_and(|unit| unit.starts_with(['號', '号', '日'])) {
        earlier.get(..earlier.find('月')? + '月'.len_utf8())
    } else if ["週", "周", "禮拜", "星期"].iter().any(|week| later.starts_with(week)) {
        starts_with_one_of(&["每個", "每", "下個", "下"]).filter(|_| earlier.contains(['週', '周', '拜', '期']))
    } else if guanjia_when::has_bare_hour(later) && guanjia_when::is_hour_alone(later) {
        starts_with_one_of(&["晚上", "下午"])
    } else {
        None
    }
}

/// A time at the end that is for every request before it, and where its words start: "both at 6pm", 都早上十點.
pub(super) fn time_for_all(sentence: &Sentence) -> Option<(usize, &TimeMark)> {
    let [_, .., last] = &sentence.times[..] else {
        return None;
    };
    let word = sentence
        .spans(Cue::All)
        .into_iter()
        .rfind(|word| word.end <= last.span.start)?;
    let is_filler = |words: Span| titles::trimmed(sentence, words).is_empty();
    let starts_a_clause = sentence
        .clauses()
        .iter()
        .any(|clause| clause.contains(&word.start) && is_filler(clause.start..word.start));
    (starts_a_clause && is_filler(word.end..last.span.start) && is_filler(last.span.end..sentence.len()))
        .then_some((word.start, last))
}

/// The "tomorrow morning" of "5:10 tomorrow morning", which the 5:00 just before it shares.
fn day_after_its_hour(words: &str) -> Option<&str> {
    guanjia_when::prefixes(words).into_iter().find_map(|prefix| {
        let (hour, day) = words.split_at_checked(prefix.len)?;
        (guanjia_when::is_hour_alone(hour) && day.starts_with(' ')).then(|| day.trim())
    })
}
