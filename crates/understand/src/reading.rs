//! A [`Reading`]: one thing that a sentence may mean, with the evidence that the ranking weighs.

use serde_json::{Map, Value};

use crate::features::feature;
use crate::marks::{Keyword, Span, overlaps};

macro_rules! intents {
    ($($risk:ident: $($intent:ident)*;)*) => {
        /// What a reading asks for.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[allow(missing_docs, reason = "each is named for what it does")]
        pub enum Intent { $($($intent,)*)* }

        impl Intent {
            /// Its name, which is part of its features, so renaming one takes new weights.
            pub fn name(self) -> &'static str {
                match self { $($(Self::$intent => stringify!($intent),)*)* }
            }

            /// What it would cost to be wrong about it.
            pub fn risk(self) -> Risk {
                match self { $($(Self::$intent => Risk::$risk,)*)* }
            }
        }
    };
}

intents! {
    None: Nothing;
    Question: Day Events Reminders Todos Free Find History Recall Weather Clock DaysOff Next Mail Pleasantry Unfinished
        Help Log Brief Review NextTask Week Overdue Finished Memories Talks Notion Jobs Background ReadMail Sum;
    Act: Volume Playback PlaySong Sync Plan AdjustPlan Tired Open Search Capture Tidy;
    Addition: AddReminder AddEvent AddAnniversary AddTodo AddItems AddFact Several AddJob Delegate;
    Change: Move MoveOnce Snooze Edit Lengthen Alert Convert Finish ReplaceFact Relist
        Redo Reopen ControlJob PostponeOverdue FinishDay;
    Removal: Skip Remove Undo Absent;
}

/// What it would cost to act on a wrong reading. The more, the greater the lead that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Risk {
    /// Nothing is done.
    None,
    /// The wrong thing is shown.
    Question,
    /// The computer does something that was not meant, such as playing a song.
    Act,
    /// Something is stored that was not meant.
    Addition,
    /// Something that was stored is changed.
    Change,
    /// Something that was stored goes.
    Removal,
}

/// How much the sentence's own words say for a reading. The less, the greater the lead that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Support {
    /// A word asks for it outright, as "remind me" does, or it is a question with no word to spare.
    Asked,
    Usual,
    /// The sentence is a few words that could start many requests: 門診預約, "meeting tomorrow".
    Fragment,
}

/// One call: a route's name, and the arguments for its tool.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// The route.
    pub route: &'static str,
    /// The arguments.
    pub arguments: Map<String, Value>,
}

impl Step {
    /// `arguments` is a JSON object. Its nulls and falses are left out.
    pub(crate) fn new(route: &'static str, arguments: Value) -> Self {
        let Value::Object(mut arguments) = arguments else {
            return Self {
                route,
                arguments: Map::new(),
            };
        };
        arguments.retain(|_, value| !matches!(value, Value::Null | Value::Bool(false)));
        Self { route, arguments }
    }

    fn gist(&self) -> String {
        let telling = self
            .arguments
            .iter()
            .filter(|(name, _)| !["title", "text", "place", "words"].contains(&name.as_str()));
        telling.fold(self.route.to_owned(), |gist, (_, value)| format!("{gist} {value}"))
    }

    /// The argument `name`, if it is text.
    pub fn text(&self, name: &str) -> Option<&str> {
        self.arguments.get(name)?.as_str()
    }
}

/// One thing that a sentence may mean.
#[derive(Clone, Debug)]
pub struct Reading {
    /// What it asks for.
    pub intent: Intent,
    /// The calls that do it, as one action. There are none if it is no request of ours.
    pub steps: Vec<Step>,
    /// How likely it is, from 0 to 1, once it has been ranked.
    pub probability: f32,
    /// The hashes of its features.
    pub features: Vec<u32>,
    /// Of two readings that are both right, the trainer teaches the one with more of this.
    pub merit: i32,
    /// What it does, whatever the exact title. Readings that share this do not compete for the lead.
    pub(crate) gist: String,
    /// Where the pieces of its title are. Readings with no piece in common do compete.
    pub(crate) title_pieces: Vec<Span>,
    /// Whether the words say no more for it than for the other readings that have this, so that the owner must choose.
    pub(crate) is_a_toss_up: bool,
    /// Whether no word in the sentence asks for it. It may be offered, but is not acted on unasked.
    pub(crate) is_a_guess: bool,
    pub(crate) support: Support,
    /// Whether it is a command that accounts for every word of the sentence. Such a one is taken, whatever its score.
    pub(crate) is_exact: bool,
    /// The keywords that ask for it, if it is a command.
    pub(crate) keywords: Vec<(Keyword, Span)>,
}

impl Reading {
    pub(crate) fn new(intent: Intent, steps: Vec<Step>) -> Self {
        let mut gists: Vec<String> = steps.iter().map(Step::gist).collect();
        gists.sort();
        Self {
            gist: gists.concat(),
            title_pieces: Vec::new(),
            is_a_toss_up: false,
            is_a_guess: false,
            support: Support::Usual,
            is_exact: false,
            keywords: Vec::new(),
            intent,
            steps,
            probability: 0.0,
            features: Vec::new(),
            merit: 0,
        }
    }

    pub(crate) fn of(intent: Intent, route: &'static str, arguments: Value) -> Self {
        Self::new(intent, vec![Step::new(route, arguments)])
    }

    /// Notes a piece of evidence. It is weighed once for this intent, and once for all that have it.
    pub(crate) fn note(&mut self, name: &str, value: &str) {
        self.features.push(feature(&[name, value]));
        self.features.push(feature(&[self.intent.name(), name, value]));
    }

    /// Notes evidence that is weighed only for this intent.
    pub(crate) fn note_own(&mut self, name: &str, value: &str) {
        self.features.push(feature(&[self.intent.name(), name, value]));
    }

    /// Notes evidence that weighs the same for every intent.
    pub(crate) fn note_shared(&mut self, name: &str, value: &str) {
        self.features.push(feature(&[name, value]));
    }

    pub(crate) fn note_if(&mut self, name: &str, is_so: bool) {
        self.note(name, if is_so { "yes" } else { "no" });
    }

    /// Notes a count. Large ones are alike.
    pub(crate) fn note_count(&mut self, name: &str, count: usize) {
        const NAMES: [&str; 9] = ["0", "1", "2", "3", "4", "5", "6", "7", "8"];
        self.note(name, NAMES[count.min(NAMES.len() - 1)]);
    }

    /// Whether `other` does the same, but for some words more or less in its title.
    pub(crate) fn is_much_like(&self, other: &Self) -> bool {
        let is_shared = |piece: &Span| other.title_pieces.iter().any(|theirs| overlaps(piece, theirs));
        let has_no_title = self.title_pieces.is_empty() || other.title_pieces.is_empty();
        self.gist == other.gist && (has_no_title || self.title_pieces.iter().any(is_shared))
    }

    /// Whether `other` is the same, or stores what was asked for as another kind of record that rings at the same time.
    pub(crate) fn has_the_effect_of(&self, other: &Self) -> bool {
        let ([own], [theirs]) = (&self.steps[..], &other.steps[..]) else {
            return self.steps == other.steps;
        };
        let is_timed = |reading: &Self| matches!(reading.intent, Intent::AddReminder | Intent::AddEvent);
        let differs_only_in_kind = self.support == Support::Asked
            && self.intent != other.intent
            && is_timed(self)
            && is_timed(other)
            && ["title", "when", "alert"]
                .iter()
                .all(|name| own.text(name) == theirs.text(name));
        own == theirs || differs_only_in_kind
    }

    /// Whether keywords ask for it.
    pub fn is_a_command(&self) -> bool {
        !self.keywords.is_empty()
    }

    /// The greatest risk among its steps.
    pub fn risk(&self) -> Risk {
        self.intent.risk()
    }
}
