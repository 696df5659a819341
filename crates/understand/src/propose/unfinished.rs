//! A request to add something that does not say what: 新增行程, "remind me tomorrow". The tool then asks, and the
//! answer is read as the rest of the request.

use serde_json::json;

use super::Proposer;
use crate::marks::{Cue, Sentence, Span};
use crate::reading::{Intent, Reading, Step};
use crate::titles;

impl Proposer<'_> {
    pub(super) fn unfinished(&self) -> Option<Reading> {
        let sentence = self.sentence;
        let reminds = sentence.spans(Cue::Remind);
        let is_an_order =
            sentence.has_any(&[Cue::Add, Cue::Wake]) || reminds.iter().any(|cue| is_addressed(sentence, cue));
        let says_what = self.has_a_title_beside(&[Cue::Alarm, Cue::Wake, Cue::Vague, Cue::Pointer])
            || sentence.has_any(&[Cue::Birthday, Cue::Foreign]);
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
        self.opens_with(Cue::Create)
            && sentence.times.is_empty()
            && !sentence.has(Cue::Pointer)
            && !(sentence.has(Cue::Remind) && self.dialogue.it.is_some())
            && !self.has_a_title_beside(&[])
    }

    /// Whether any words are left once the times, the words that ask and those of `others` are taken out.
    fn has_a_title_beside(&self, others: &[Cue]) -> bool {
        use Cue::{Add, Blank, Calendar, ListWord, Remind, Shopping, Todo};
        let sentence = self.sentence;
        let mut used = sentence.spans_of(&[Add, Blank, Calendar, ListWord, Remind, Todo]);
        let names_a_list = |word: &Span| sentence.cue_from(ListWord, word.end, sentence.len()).is_some();
        used.extend(sentence.spans(Shopping).into_iter().filter(names_a_list));
        used.extend(sentence.spans_of(others));
        used.extend(sentence.times.iter().map(|time| time.span.clone()));
        // Whatever follows 新增待辦 or "remind me" is the title, even if it is all cue words, as 買東西 is.
        let mut commands = sentence.spans_of(&[Cue::TodoCommand, Cue::EventCommand]);
        commands.extend(
            sentence
                .spans(Remind)
                .into_iter()
                .filter(|cue| is_addressed(sentence, cue)),
        );
        let follows_a_command = commands.iter().map(|command| command.end).max().is_some_and(|end| {
            let mut others: Vec<Span> = sentence.times.iter().map(|time| time.span.clone()).collect();
            others.push(0..end);
            others.extend(
                sentence
                    .spans_of(&[Calendar, Todo])
                    .into_iter()
                    .filter(|place| place.len() > 2),
            );
            !titles::pieces(sentence, &others).is_empty()
        });
        follows_a_command || !titles::pieces(sentence, &used).is_empty()
    }
}

/// Whether `cue` is a verb with its "me", rather than a noun such as "reminder".
fn is_addressed(sentence: &Sentence, cue: &Span) -> bool {
    let words = sentence.folded_text(cue);
    words.ends_with('我') || words.ends_with(" me")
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
