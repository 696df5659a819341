//! Words that are on a cue list, but ask for nothing where they stand.

use super::{CHANGING, Cue, Sentence, Span, Token};

impl Sentence {
    /// Each denial with the verb of change that it denies: "don't cancel", 先別改.
    pub(super) fn denied_changes(&self) -> Vec<Span> {
        // These are cues of change too, but "don't stop by" and 不是 deny none.
        const NO_VERBS: &str =
            "not|no|don't|forget|miss|have|has|been|just|is|are|got|now|it's|its|put|make it|是|了|不要|不用|好了";
        let mut denied = Vec::new();
        // The 別 of 特別 denies nothing.
        let mut denials = self.spans(Cue::Deny);
        denials.retain(|denial| self.cue_up_to(Cue::Keep, denial.end, 0).is_none());
        for denial in denials {
            let verbs = CHANGING.iter().chain(&[Cue::Touch]);
            let ends = verbs.filter_map(|cue| self.cue_from(*cue, denial.end, self.len()));
            let verb = ends.max().map(|end| denial.end..end);
            let is_a_verb = |verb: &Span| !NO_VERBS.split('|').any(|word| word == self.folded_text(verb).trim());
            // 提醒我不要關窗 is about the window, and 那個提醒不要關 about the reminder.
            let is_addressed =
                |cue: &Span| self.folded_text(cue).ends_with('我') || self.folded_text(cue).ends_with(" me");
            let is_in_a_title = self
                .spans(Cue::Remind)
                .iter()
                .any(|cue| cue.end <= denial.start && is_addressed(cue));
            if let Some(verb) = verb.filter(|verb| is_a_verb(verb) && !self.is_break(verb.start) && !is_in_a_title) {
                denied.push(denial.start..verb.end);
            }
        }
        denied
    }

    /// The cue words that are only part of what is to be done, as "alarm" does in "remind me to test the smoke alarm".
    pub(super) fn cues_in_a_title(&self) -> Vec<Span> {
        // What follows "tell me" is as often a question as a title.
        let is_a_request = |cue: &Span| {
            self.cue_from(Cue::Question, cue.start, cue.end).is_none() || self.folded_text(cue).starts_with("remind")
        };
        let Some(asking) = self.spans(Cue::Remind).into_iter().find(is_a_request) else {
            return Vec::new();
        };
        let is_explained = |end: usize| {
            [Cue::Lead, Cue::Tail, Cue::Add, Cue::Common]
                .into_iter()
                .any(|cue| self.cue_up_to(cue, end, 0).is_some())
                || self.times.iter().any(|time| time.span.end + 1 == end)
        };
        let mut nouns = self.spans_of(&[Cue::Alarm, Cue::Timer, Cue::Calendar]);
        nouns.retain(|word| {
            let is_one_word = !self.folded[word.clone()].contains(&' ');
            let follows_a_word = word.start > asking.end + 1 && self.folded[word.start - 2].is_alphanumeric();
            is_one_word && follows_a_word && !is_explained(word.start)
        });
        // The "to do" of "remind me to do the dishes".
        let is_a_verb =
            |word: &Span| word.start > asking.end && self.folded_text(word) == "to do" && !self.has(Cue::ListWord);
        nouns.extend(self.spans(Cue::Todo).into_iter().filter(is_a_verb));
        nouns
    }

    /// The short words in capitals, such as the IT of "IT audit", unless the whole sentence is shouted.
    pub(super) fn capitals(&self) -> Vec<Span> {
        let is_in_capitals = |token: &&Token| {
            token.span.len() == 2 && self.original[token.span.clone()].iter().all(char::is_ascii_uppercase)
        };
        let is_calm = self.original.iter().any(char::is_ascii_lowercase);
        let words = self
            .tokens
            .iter()
            .filter(is_in_capitals)
            .filter(|token| is_calm && token.text != "ok");
        words.map(|token| token.span.clone()).collect()
    }

    /// Each "'s" that follows a time, as in "skip Thursday's pill". It is no "is".
    pub(super) fn possessives(&self) -> Vec<Span> {
        let after_times = self.times.iter().map(|time| time.core.end..time.core.end + 2);
        after_times
            .filter(|span| self.folded.get(span.clone()) == Some(&['\'', 's']))
            .collect()
    }

    /// The verbs for "note" that are nouns here, as "store" is in "mandatory store meeting".
    pub(super) fn notes_in_a_title(&self) -> Vec<Span> {
        let follows_a_word = |word: &Span| {
            let is_filler = |cue| self.cue_up_to(cue, word.start, 0).is_some();
            word.start > 1
                && self.folded[word.start - 2].is_alphabetic()
                && ![Cue::Lead, Cue::Tail, Cue::Add, Cue::Joiner].into_iter().any(is_filler)
        };
        let is_also_a_noun =
            |word: &Span| ["store", "log", "record", "update"].contains(&self.folded_text(word).as_str());
        let mut words = self.spans(Cue::Note);
        // After "todo:", they are things to do.
        let is_a_todo = self.cue_from(Cue::TodoCommand, 0, self.len()).is_some();
        words.retain(|word| is_also_a_noun(word) && (follows_a_word(word) || is_a_todo));
        words
    }

    /// The cue words that are people here, as in "send it to Mark".
    pub(super) fn first_names(&self) -> Vec<Span> {
        let is_a_name = |pair: &&[Token]| {
            ["mark", "will", "pop"].contains(&pair[1].text.as_str())
                && self.original[pair[1].span.start].is_uppercase()
                && pair[0].text.starts_with(char::is_alphanumeric)
        };
        let names = self.tokens.windows(2).filter(is_a_name);
        names.map(|pair| pair[1].span.clone()).collect()
    }
}
