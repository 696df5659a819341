//! A [`Command`] while it is being read: the words that it has accounted for so far, and its arguments.

use serde_json::{Map, Value};

use crate::marks::{Keyword, Sentence, Span, Strength, overlaps};
use crate::propose::Proposer;
use crate::reading::{Intent, Reading, Risk, Step};

/// These add nothing to any command.
const FILLER: [Keyword; 5] = [
    Keyword::Opening,
    Keyword::Closing,
    Keyword::Filler,
    Keyword::Article,
    Keyword::Polite,
];

#[derive(Clone)]
pub(super) struct Command<'a> {
    pub(super) proposer: &'a Proposer<'a>,
    /// The words that ask for it.
    pub(super) keys: Vec<(Keyword, Span)>,
    /// Where its arguments are.
    pub(super) slots: Vec<Span>,
    /// The classes of the other words that may be part of it.
    pub(super) companions: Vec<Keyword>,
    /// The classes of the companions that its text does not start with.
    pub(super) leads: Vec<Keyword>,
    /// Those that it does not end with, nor start with before a key.
    pub(super) edges: Vec<Keyword>,
    pub(super) arguments: Map<String, Value>,
    /// The place of its free text among the keys, as evidence.
    pub(super) text_shape: Option<String>,
    pub(super) can_be_exact: bool,
    pub(super) is_a_guess: bool,
}

impl Proposer<'_> {
    /// A command that no word has asked for yet.
    pub(super) fn blank_command(&self) -> Command<'_> {
        Command {
            proposer: self,
            keys: Vec::new(),
            slots: Vec::new(),
            companions: Vec::new(),
            leads: Vec::new(),
            edges: Vec::new(),
            arguments: Map::new(),
            text_shape: None,
            can_be_exact: true,
            is_a_guess: false,
        }
    }

    /// The command that one of `ways` asks for. A way is a set of classes, and needs a word of each.
    pub(super) fn command(&self, ways: &[&[Keyword]]) -> Option<Command<'_>> {
        self.blank_command().needs(ways)
    }
}

impl<'a> Command<'a> {
    pub(super) fn sentence(&self) -> &'a Sentence {
        self.proposer.sentence
    }

    /// Takes the keys of the first of `ways` that the sentence has. The words of the other ways become companions.
    pub(super) fn needs(&self, ways: &[&[Keyword]]) -> Option<Self> {
        let is_there = |way: &&&[Keyword]| way.iter().all(|keyword| self.sentence().has_keyword(*keyword));
        let with_its_keys = |way: &&[Keyword]| way.iter().try_fold(self.clone(), |command, key| command.with_key(*key));
        let mut command = ways.iter().filter(is_there).find_map(with_its_keys)?;
        let classes = ways.iter().copied().flatten();
        command
            .companions
            .extend(classes.filter(|class| class.strength() != Strength::Hint));
        Some(command)
    }

    fn with_key(mut self, keyword: Keyword) -> Option<Self> {
        let span = self
            .sentence()
            .keyword_spans(keyword)
            .find(|span| !self.has_taken(span))?;
        self.can_be_exact &= keyword.strength() != Strength::Hint;
        self.keys.push((keyword, span));
        Some(self)
    }

    /// Where its key of the class `keyword` is.
    pub(super) fn key(&self, keyword: Keyword) -> Option<Span> {
        let found = self.keys.iter().find(|(own, _)| *own == keyword);
        found.map(|(_, span)| span.clone())
    }

    /// Its keys and its slots.
    pub(super) fn taken(&self) -> impl Iterator<Item = &Span> {
        self.keys.iter().map(|(_, span)| span).chain(&self.slots)
    }

    pub(super) fn has_taken(&self, span: &Span) -> bool {
        self.taken().any(|taken| overlaps(taken, span))
    }

    /// Lets words of these classes be part of it.
    pub(super) fn allows(mut self, companions: &[Keyword]) -> Self {
        self.companions.extend(companions);
        self
    }

    /// The same, and keeps them from the edges of its text.
    pub(super) fn trims(mut self, edges: &[Keyword]) -> Self {
        self.edges.extend(edges);
        self.allows(edges)
    }

    pub(super) fn with(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.arguments.insert(name.to_owned(), value.into());
        self
    }

    /// Takes the words of `span` as the argument `name`.
    pub(super) fn with_words(mut self, name: &str, span: Span) -> Self {
        let words = self.sentence().text(&span);
        self.slots.push(span);
        self.with(name, words)
    }

    /// Leaves it to the ranking, unless `is_sure`.
    pub(super) fn exact_only_if(mut self, is_sure: bool) -> Self {
        self.can_be_exact &= is_sure;
        self
    }

    /// Every word that it accounts for, if it is a request with this `risk`.
    pub(super) fn explained(&self, risk: Risk) -> Vec<Span> {
        let is_allowed = |keyword: &Keyword| {
            FILLER.contains(keyword)
                || self.companions.contains(keyword)
                || (risk == Risk::Question && [Keyword::Show, Keyword::What, Keyword::Particle].contains(keyword))
        };
        let words = self.sentence().keywords().iter();
        let words = words.filter(|(keyword, _)| is_allowed(keyword)).map(|(_, span)| span);
        words.chain(self.taken()).cloned().collect()
    }

    /// Its reading, if its route can be meant here.
    pub(super) fn reading(self, intent: Intent, route: &'static str) -> Option<Reading> {
        let step = Step::new(route, self.arguments.clone().into());
        self.reading_of(intent, vec![step])
    }

    /// Its reading, if that is exact. Other wordings of it have proposers of their own, or would be too hard to tell.
    pub(super) fn exact_reading(self, intent: Intent, route: &'static str) -> Option<Reading> {
        self.is_exact(intent.risk()).then(|| self.reading(intent, route))?
    }

    /// Its reading with several `steps`.
    pub(super) fn reading_of(self, intent: Intent, steps: Vec<Step>) -> Option<Reading> {
        if self.has_a_second_request() {
            return None;
        }
        let world = self.proposer.dialogue.world;
        let steps: Vec<Step> = steps
            .into_iter()
            .map(|step| world.refined(step))
            .collect::<Option<_>>()?;
        let mut reading = Reading::new(intent, steps);
        reading.is_exact = self.is_exact(intent.risk());
        reading.is_a_guess = self.is_doubtful(intent);
        self.note_evidence(&mut reading);

        reading.keywords = self.keys;
        Some(reading)
    }
}
