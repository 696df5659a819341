//! A request to add something that does not say what: 新增行程, "remind me tomorrow". The tool then asks, and the
//! answer is read as the rest of the request.

use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, Sentence};
use crate::reading::{Intent, Reading, Step};
use crate::titles;

impl Proposer<'_> {
    pub(super) fn unfinished(&self) -> Option<Reading> {
        let sentence = self.sentence;
        let is_addressed = |words: String| words.ends_with('我') || words.ends_with(" me");
        let reminds = sentence.spans(Cue::Remind);
        let is_an_order = sentence.has_any(&[Cue::Add, Cue::Wake])
            || reminds.iter().any(|cue| is_addressed(sentence.folded_text(cue)));
        let occasions = sentence.spans(Cue::Occasion);
        let names_an_occasion = occasions.iter().any(|word| !sentence.spans(Cue::Vague).contains(word));
        let says_what = sentence.unexplained_words(&[]) > 0
            || names_an_occasion
            || sentence.has_any(&[Cue::Birthday, Cue::Foreign, Cue::Weather, Cue::Mail]);
        // With an hour, a ring needs no title.
        let rings = sentence.has_any(&[Cue::Alarm, Cue::Wake]);
        let has_an_hour = self.times.iter().any(|time| time.has_hour);
        if !is_an_order || says_what || (has_an_hour && (rings || !reminds.is_empty())) {
            return None;
        }
        let time = self.times.iter().max_by_key(|time| time.marks.len());
        let when = time.map_or("", |time| &time.words);
        let (route, arguments) = if rings {
            ("reminder.add", json!({"title": "", "when": time?.words, "ring": true}))
        } else if !reminds.is_empty() {
            ("reminder.add", json!({"title": "", "when": when}))
        } else if sentence.has_any(&[Cue::Todo, Cue::ListWord]) {
            let list = self.list_names().into_iter().find(|list| list.is_known);
            let due = time.map(|time| &time.words);
            (
                "todo.add",
                json!({"title": "", "due": due, "list": list.and_then(|list| list.name)}),
            )
        } else if sentence.has_any(&[Cue::Calendar, Cue::Vague]) {
            ("calendar.add", json!({"title": "", "when": when}))
        } else {
            return None;
        };
        let mut reading = Reading::of(Intent::Unfinished, route, arguments);
        reading.steps[0].arguments.insert("unsaid".to_owned(), true.into());
        reading.note("route", &format!("{route} {}", time.is_some()));
        reading.note_if("opens with a verb", self.opens_with(Cue::Add));
        // "Add this to my calendar" is about what was just said.
        reading.is_a_guess = self.dialogue.it.is_some() && sentence.has(Cue::Pointer);
        reading.merit = 5;
        Some(reading)
    }

    /// Whether the sentence is an order to add, and has no word that could be a title.
    pub(super) fn plainly_says_nothing(&self) -> bool {
        let sentence = self.sentence;
        let asking = [
            Cue::Add,
            Cue::Calendar,
            Cue::Todo,
            Cue::Remind,
            Cue::Shopping,
            Cue::ListWord,
            Cue::Blank,
        ];
        self.opens_with(Cue::Create)
            && sentence.times.is_empty()
            && !sentence.has(Cue::Pointer)
            && !(sentence.has(Cue::Remind) && self.dialogue.it.is_some())
            && titles::pieces(sentence, &sentence.spans_of(&asking)).is_empty()
    }
}

/// Whether `answer` only drops the request: 算了, "never mind".
pub(crate) fn drops_the_request(answer: &Sentence) -> bool {
    answer.has_any(&[Cue::Cancel, Cue::Correct])
        && answer.unexplained_words(&[]) == 0
        && answer.times.is_empty()
        && !answer.has_any(&[Cue::Occasion, Cue::Alarm, Cue::Remind])
}

/// Whether `answer` can be what a request lacked, rather than a request of its own.
pub(crate) fn may_finish_a_request(answer: &Sentence) -> bool {
    let asks = answer.folded.last().is_some_and(|last| "?吗呢".contains(*last));
    let own_request = [
        Cue::Remind,
        Cue::Alarm,
        Cue::Todo,
        Cue::ListWord,
        Cue::FactCommand,
        Cue::ForAModel,
    ];
    answer.len() > 0 && !asks && !answer.has_any(&own_request)
}

/// The plain command that the unfinished `request` makes with its `answer`.
pub(crate) fn finished(request: &Step, answer: &Sentence) -> String {
    let what = answer.text(&(0..answer.len()));
    let when = request.text("when").or(request.text("due")).unwrap_or_default();
    let rings = request.arguments.contains_key("ring");
    let [chinese, english] = match (request.route, request.text("list")) {
        ("reminder.add", _) if rings => [format!("設鬧鐘{when}{what}"), format!("set an alarm for {when} {what}")],
        ("reminder.add", _) => [format!("{when}提醒我{what}"), format!("remind me {when} {what}")],
        ("calendar.add", _) => [format!("新增行程 {when}{what}"), format!("add event {when} {what}")],
        (_, Some(list)) => [
            format!("把{what}加到{list}清單"),
            format!("add {what} to my {list} list"),
        ],
        _ => [format!("新增待辦 {when}{what}"), format!("add todo {what} {when}")],
    };
    if answer.is_chinese || !when.is_ascii() {
        chinese
    } else {
        english.replace("  ", " ")
    }
}
