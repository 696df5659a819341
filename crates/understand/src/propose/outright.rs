//! What is asked for outright. When the owner says in so many words what kind of thing to store, no other kind is considered,
//! however odd the title.

use crate::marks::{Cue, Sentence};
use crate::reading::Intent;
use crate::titles;

const FACTS: &[Intent] = &[Intent::AddFact, Intent::ReplaceFact];
const TODOS: &[Intent] = &[Intent::AddTodo, Intent::AddItems];
/// A time may also be a deadline, or that of an appointment.
const REMINDERS: &[Intent] = &[Intent::AddReminder, Intent::AddTodo, Intent::AddEvent];
const EVENTS: &[Intent] = &[Intent::AddEvent, Intent::AddAnniversary];

/// The only intents that `sentence` can have, if it is one plain command. `names_a_record` is whether its words are
/// those of something stored.
pub(super) fn intents_of(sentence: &Sentence, names_a_record: bool) -> Option<&'static [Intent]> {
    let end = sentence.len();
    let asks = sentence.folded.last().is_some_and(|last| "?吗呢".contains(*last))
        || ["什么", "怎么", "如何", "对吧", "对不对"]
            .iter()
            .any(|word| sentence.folded_text(&(0..end)).contains(word));
    // The rest of the sentence, if it is one clause with no further request in it.
    let rest_after = |cue| {
        let rest = sentence.cue_from(cue, 0, end)?..end;
        let is_one_clause = sentence
            .clauses()
            .iter()
            .filter(|clause| clause.end > rest.start)
            .count()
            == 1;
        let asks_more = sentence
            .cues_in(&rest)
            .any(|cue| [Cue::Remind, Cue::ListWord, Cue::Calendar, Cue::Todo].contains(&cue));
        (is_one_clause && !asks_more).then_some(rest)
    };
    let is_timed = !sentence.times.is_empty();
    if asks {
        None
    } else if rest_after(Cue::FactCommand).is_some() && !is_timed {
        let is_an_update = sentence.has_any(&[Cue::Correct, Cue::Not, Cue::Always])
            || sentence
                .spans(Cue::Move)
                .iter()
                .any(|word| sentence.folded[word.start] != '是');
        Some(if is_an_update { FACTS } else { &[Intent::AddFact] })
    } else if rest_after(Cue::TodoCommand).is_some() {
        Some(if sentence.folded.contains(&'、') && !is_timed {
            &[Intent::AddItems]
        } else if sentence.has(Cue::And) && !sentence.is_chinese {
            TODOS
        } else {
            &[Intent::AddTodo]
        })
    } else if lists_todos(sentence) {
        Some(TODOS)
    } else if sentence.has(Cue::Thanks)
        && titles::pieces(sentence, &sentence.spans_of(&[Cue::Thanks, Cue::Greeting])).is_empty()
    {
        Some(&[Intent::Pleasantry])
    } else if rest_after(Cue::EventCommand).is_some() && is_timed {
        Some(EVENTS)
    } else if let Some(rest) = rest_after(Cue::NoteCommand).filter(|_| !is_timed) {
        // 記一下 is a todo, unless what follows may be a statement.
        let has_a_figure = sentence
            .tokens
            .iter()
            .any(|token| token.masked() == "0" && token.span.len() > 2);
        let starts_with_a_chore = sentence.cue_from(Cue::Chore, rest.start, end).is_some();
        let is_brief = sentence.unexplained_words(&[]) <= 2 && !has_a_figure;
        (!sentence.has(Cue::State) && (starts_with_a_chore || is_brief)).then_some(&[Intent::AddTodo])
    } else if is_a_timer(sentence) {
        Some(&[Intent::AddReminder])
    } else if asks_to_be_reminded(sentence)
        && !(names_a_record && sentence.has_any(&[Cue::Later, Cue::Move, Cue::Correct]))
    {
        Some(REMINDERS)
    } else {
        adds_to_a_list(sentence).then_some(TODOS)
    }
}

/// "Todo: review the plan, book a room, file expenses", with no time and no request of another kind.
fn lists_todos(sentence: &Sentence) -> bool {
    let Some(rest) = sentence.cue_from(Cue::TodoCommand, 0, sentence.len()) else {
        return false;
    };
    let asks_more = |cue| {
        [
            Cue::Remind,
            Cue::ListWord,
            Cue::Calendar,
            Cue::Todo,
            Cue::Note,
            Cue::Delete,
        ]
        .contains(&cue)
    };
    sentence.times.is_empty() && !sentence.cues_in(&(rest..sentence.len())).any(asks_more)
}

/// 倒數三分鐘, or "timer for 3 minutes", and nothing else. It is a new timer even while another runs.
fn is_a_timer(sentence: &Sentence) -> bool {
    let [length] = &sentence.times[..] else { return false };
    let cues = sentence.spans(Cue::Timer);
    length.class() == "<length>"
        && !cues.is_empty()
        && !sentence.has_any(&[Cue::Later, Cue::Earlier, Cue::More, Cue::Pointer])
        && titles::pieces(sentence, &[cues, vec![length.span.clone()]].concat()).is_empty()
}

/// One clause with one time, in which only that time comes before 提醒我 or "remind me", and something comes after.
fn asks_to_be_reminded(sentence: &Sentence) -> bool {
    let ([cue], [time]) = (&sentence.spans(Cue::Remind)[..], &sentence.times[..]) else {
        return false;
    };
    let pieces = titles::pieces(sentence, &[cue.clone(), time.span.clone()]);
    ["提醒我", "remind me"].contains(&sentence.folded_text(cue).as_str())
        && matches!(&pieces[..], [title] if title.span.start >= cue.end)
        && (sentence.unexplained_words(&[]) > 0 || !sentence.has_any(&[Cue::Calendar, Cue::Todo, Cue::ListWord]))
        && !sentence.counts_back()
        && !sentence.has_any(&[Cue::WhenQuestion, Cue::Condition, Cue::Pointer, Cue::Task])
        && (sentence.is_chinese
            || sentence
                .tokens
                .iter()
                .all(|token| !["what", "which", "where", "who", "whats"].contains(&token.text.as_str())))
}

/// "Add … to my … list", or 把…加到…清單.
fn adds_to_a_list(sentence: &Sentence) -> bool {
    let text = sentence.folded_text(&(0..sentence.len()));
    let has_the_verb =
        (text.starts_with("add ") && text.contains(" to my ")) || (text.starts_with('把') && text.contains("加到"));
    has_the_verb
        && sentence.cue_up_to(Cue::ListWord, sentence.len(), 0).is_some()
        && sentence.spans(Cue::ListWord).len() == 1
        && !sentence.has_any(&[Cue::Foreign, Cue::Remind, Cue::Calendar, Cue::Pointer])
}
