//! What questions about the weather and the time share: the place that they name, and the words that are left over.

use super::Proposer;
use crate::marks::{Cue, Span, Token, overlaps};

/// A Chinese name that ends in one of these is a place, whether or not it is a known one.
const ENDINGS: &str = "山岭市县乡镇岛州湖潭港湾国岸";

impl Proposer<'_> {
    /// Where the sentence names a place that is not in the table. Such a name must reach the tool, or the answer would
    /// be about home. `filler` is the class of the words that may stand beside it.
    pub(super) fn unknown_place(&self, filler: Cue) -> Option<Span> {
        let sentence = self.sentence;
        let words = sentence.unexplained(&sentence.spans_of(&[filler, Cue::Here]));
        if sentence.is_chinese {
            return self.chinese_name(&words);
        }
        let is_unexplained = |span: &Span| words.iter().any(|word| word.span.start == span.start);
        self.name_after_in().filter(is_unexplained).or_else(|| {
            let is_a_name =
                |word: &&&Token| self.is_capitalised(word) || (words.len() == 1 && self.heads_a_search(word));
            words.iter().find(is_a_name).map(|word| word.span.clone())
        })
    }

    /// Whether `word` stands as a place does in a web search: "xindian weather", "weather xindian tomorrow".
    fn heads_a_search(&self, word: &Token) -> bool {
        let [first, second, ..] = &self.sentence.tokens[..] else {
            return false;
        };
        let is_the_topic = |token: &Token| ["weather", "forecast", "temperature"].contains(&token.text.as_str());
        (first.span == word.span && is_the_topic(second)) || (is_the_topic(first) && second.span == word.span)
    }

    /// The first run of the unexplained `words`, if it ends as a place does or stands right before a word such as 天氣.
    fn chinese_name(&self, words: &[&Token]) -> Option<Span> {
        let sentence = self.sentence;
        let run = words.chunk_by(|one, next| one.span.end == next.span.start).next()?;
        let mut name = run.first()?.span.start..run.last()?.span.end;
        // 阿 and 里 are filler by themselves, but also parts of names such as 阿里山.
        while name.start > 0 && "阿里".contains(sentence.folded[name.start - 1]) {
            name.start -= 1;
        }
        let after = sentence.folded_text(&(name.end..sentence.len()));
        let leads_the_topic = ["天气", "现在几点"]
            .iter()
            .any(|topic| after.trim_start_matches('的').starts_with(topic));
        let is_a_place = leads_the_topic || ENDINGS.contains(sentence.folded[name.end - 1]);
        (is_a_place && (2..=8).contains(&name.len())).then_some(name)
    }

    fn name_after_in(&self) -> Option<Span> {
        let sentence = self.sentence;
        let mut stops: Vec<Span> = sentence.times.iter().map(|time| time.span.clone()).collect();
        stops.extend(sentence.spans_of(&[Cue::Here, Cue::Forecast]));
        let follows_in = |(whole, name): &(Span, Span)| sentence.folded_text(&(whole.start..name.start)).trim() == "in";
        let (_, name) = self.places(&stops).into_iter().find(follows_in)?;
        let before = sentence.folded_text(&(0..name.start));
        before.ends_with("in ").then_some(name)
    }

    /// Whether `word` has a capital that the start of a clause does not account for.
    fn is_capitalised(&self, word: &Token) -> bool {
        let sentence = self.sentence;
        let letters = &sentence.original[word.span.clone()];
        let start = word.span.start;
        let is_before_the_topic = sentence
            .spans(Cue::Forecast)
            .iter()
            .any(|topic| overlaps(topic, &(word.span.end..word.span.end + 2)));
        let starts_a_clause = start < 2 || (start - 2..start).any(|at| sentence.is_break(at));
        letters.len() > 2
            && letters[0].is_uppercase()
            && letters[1].is_lowercase()
            && (!starts_a_clause || is_before_the_topic)
    }

    /// Whether the sentence is one clause that asks, with no word for anything of the owner's own.
    pub(super) fn is_only_a_question(&self) -> bool {
        use Cue::{Alarm, Birthday, Calendar, Chore, Foreign, Free, ListWord, Mail, Music, Occasion, Task, Todo};
        let sentence = self.sentence;
        let other_topics = [
            Alarm, Birthday, Calendar, Chore, Foreign, Free, ListWord, Mail, Music, Occasion, Task, Todo,
        ];
        sentence.may_ask() && sentence.clauses().len() == 1 && !sentence.has_any(&other_topics)
    }

    /// The words that nothing accounts for in the clauses that have one of `topic`. Other clauses are asides.
    pub(super) fn spare_words(&self, topic: &[Cue], explained: &[Span]) -> Vec<&Token> {
        let sentence = self.sentence;
        let mut clauses = sentence.clauses();
        let has_the_topic = |clause: &Span| sentence.cues_in(clause).any(|cue| topic.contains(&cue));
        if clauses.iter().any(has_the_topic) {
            clauses.retain(has_the_topic);
        }
        let mut words = sentence.unexplained(explained);
        words.retain(|word| clauses.iter().any(|clause| clause.contains(&word.span.start)));
        words
    }
}
