//! From ranked readings to what the program does.

use crate::marks::Sentence;
use crate::rank::{self, Weights};
use crate::reading::{Intent, Reading, Risk, Support};

/// The most readings that the owner is offered.
const MOST_CHOICES: usize = 4;
/// Nothing is offered for a sentence that is this likely to be no request of ours.
const SURELY_NOTHING: f32 = 0.97;

/// If a sentence is this likely to be some question about the agenda, a reading needs only most of that.
const SURELY_ABOUT_THE_AGENDA: f32 = 0.86;
/// Something is added unasked only if its exact title is this likely.
const SURE_TITLE: f32 = 0.6;
/// Once the owner has explained a wording, a reading needs this share among those of its intent.
const SURE_GIVEN_THE_INTENT: f32 = 0.8;
/// The leads were chosen by cross-validation, as the highest that leave enough requests done at once. English has more of
/// those to spare, so its questions are held to less doubt.
const DOUBT_ALLOWED_IN_ENGLISH: f32 = 0.4;

/// How likely a reading must be to be worth offering. A far-fetched change to something stored is alarming to read.
fn worth_offering(risk: Risk) -> f32 {
    if risk >= Risk::Change { 0.015 } else { 0.004 }
}

/// How likely `reading` must be for the program to act on it unasked.
fn lead_needed(reading: &Reading) -> f32 {
    match (reading.risk(), reading.support) {
        (Risk::None, _) => 1.0,
        (_, Support::Fragment) => 0.95,
        (Risk::Question, _) if is_about_the_agenda(reading) => SURELY_ABOUT_THE_AGENDA,
        (Risk::Question | Risk::Act, Support::Asked) => 0.45,
        (Risk::Question, _) => 0.75,
        (Risk::Act, _) if matches!(reading.intent, Intent::Volume | Intent::Playback) => 0.75,
        (Risk::Act, _) => 0.85,
        // Any of its parts can be wrong, and so can the cuts between them.
        (Risk::Addition, _) if reading.intent == Intent::Several => 0.9,
        (Risk::Addition, Support::Asked) => 0.8,
        (Risk::Addition | Risk::Change, _) => 0.9,
        (Risk::Removal, _) => 0.91,
    }
}

fn is_about_the_agenda(reading: &Reading) -> bool {
    use Intent::{Day, Events, Find, Free, Next, Reminders, Todos};
    matches!(reading.intent, Day | Events | Reminders | Todos | Free | Find | Next)
}

/// A sentence's readings, the likeliest first.
pub struct Understanding {
    /// The readings.
    pub readings: Vec<Reading>,
    /// The hashes of the sentence's own features.
    pub features: Vec<u32>,
    /// Each mark's class and words.
    pub marks: Vec<(String, String)>,
    /// The sentence with its times and numbers masked. Sentences that share this are worded alike.
    pub wording: String,
    /// Whether every word of it is a time, a cue word or a known place.
    pub is_all_marked: bool,
    is_chinese: bool,
}

/// What to do about a sentence.
pub enum Decision {
    /// This reading has a clear lead.
    Act(Reading),
    /// One of these is probably meant.
    Offer(Vec<Reading>),
    /// It is no everyday request.
    Nothing,
}

impl Understanding {
    pub(crate) fn rank(sentence: &Sentence, mut readings: Vec<Reading>, weights: &dyn Weights) -> Self {
        let features = sentence.features();
        rank::weigh(&features, &mut readings, weights);
        let tossed: Vec<f32> = readings
            .iter()
            .filter(|one| one.is_a_toss_up)
            .map(|one| one.probability)
            .collect();
        for reading in readings.iter_mut().filter(|one| one.is_a_toss_up) {
            reading.probability = tossed.iter().sum::<f32>() / tossed.len() as f32;
        }
        readings.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        let taken = readings.iter().find(|reading| reading.is_exact).or(readings.first());
        Self {
            marks: sentence.describe_marks(taken.map_or(&[], |reading| &reading.keywords)),
            readings,
            features,
            wording: sentence.wording(),
            is_all_marked: sentence.is_all_marked(),
            is_chinese: sentence.is_chinese,
        }
    }

    /// The command that accounts for every word of the sentence, if one does. It is taken without [deciding](Self::decide).
    pub fn exact(&self) -> Option<&Reading> {
        self.readings.iter().find(|reading| reading.is_exact)
    }

    /// Leaves out the [exact](Self::exact) command, because its tool has refused it.
    pub fn rule_out_the_exact(&mut self) {
        self.readings.retain(|reading| !reading.is_exact);
        let total: f32 = self.readings.iter().map(|reading| reading.probability).sum();
        for reading in &mut self.readings {
            reading.probability /= total.max(f32::MIN_POSITIVE);
        }
    }

    /// How likely it is that `reading` is meant, or one that serves as well.
    pub fn lead_of(&self, reading: &Reading) -> f32 {
        let shows_agenda = |reading: &Reading| is_about_the_agenda(reading) && reading.steps[0].text("list").is_none();
        let asks_the_same = |other: &Reading| {
            shows_agenda(reading) && shows_agenda(other) && other.steps[0].text("when") == reading.steps[0].text("when")
        };
        let serves =
            |other: &&Reading| other.is_much_like(reading) || reading.has_the_effect_of(other) || asks_the_same(other);
        self.readings.iter().filter(serves).map(|other| other.probability).sum()
    }

    /// The reading that is meant, given that its intent has this `name`, unless there is still a doubt.
    pub fn clear_as(&self, name: &str) -> Option<&Reading> {
        let own = || self.readings.iter().filter(|reading| reading.intent.name() == name);
        let best = own().next()?;
        let share = own()
            .filter(|other| other.gist == best.gist)
            .map(|other| other.probability)
            .sum::<f32>()
            / own().map(|other| other.probability).sum::<f32>();
        (share >= SURE_GIVEN_THE_INTENT).then_some(best)
    }

    /// Whether `reading` is far enough ahead of the others to be acted on.
    fn is_clear(&self, reading: &Reading) -> bool {
        let questions = self.readings.iter().filter(|other| is_about_the_agenda(other));
        let about_the_agenda: f32 = questions.map(|other| other.probability).sum();
        let mut needed = lead_needed(reading);
        // Mail and the computer's sound are seldom mistaken, in either language.
        let is_seldom_mistaken = matches!(reading.intent, Intent::Mail | Intent::Volume | Intent::Playback);
        if !self.is_chinese && reading.risk() <= Risk::Act && !is_seldom_mistaken {
            needed = 1.0 - (1.0 - needed) * DOUBT_ALLOWED_IN_ENGLISH;
        }
        if is_about_the_agenda(reading) && about_the_agenda >= needed {
            needed = about_the_agenda * 0.6;
        }
        let is_the_same = |other: &&Reading| reading.has_the_effect_of(other);
        let own: f32 = self
            .readings
            .iter()
            .filter(is_the_same)
            .map(|other| other.probability)
            .sum();
        let has_a_sure_title = reading.risk() != Risk::Addition || own >= SURE_TITLE;
        !reading.is_a_guess && has_a_sure_title && self.lead_of(reading) >= needed
    }

    /// Decides what to do. A reading is offered only if `can_be_done` holds for it.
    pub fn decide(&self, mut can_be_done: impl FnMut(&Reading) -> bool) -> Decision {
        let nothing = self.readings.iter().find(|reading| reading.intent == Intent::Nothing);
        let nothing = nothing.map_or(0.0, |nothing| nothing.probability);
        if nothing > SURELY_NOTHING {
            return Decision::Nothing;
        }
        let mut likely: Vec<&Reading> = self
            .readings
            .iter()
            .filter(|one| one.probability > worth_offering(one.risk()))
            .collect();
        likely.retain(|reading| !reading.steps.is_empty());
        if let Some(clear) = likely.iter().find(|reading| self.is_clear(reading)) {
            return Decision::Act((*clear).clone());
        }
        // A reading that does something else is worth more to the owner than another title for the same thing.
        let rank = |position: usize| {
            let repeats = likely[..position]
                .iter()
                .filter(|other| other.gist == likely[position].gist)
                .count();
            likely[position].probability / (1 + 4 * repeats) as f32
        };
        let mut order: Vec<usize> = (0..likely.len()).collect();
        order.sort_by(|a, b| rank(*b).total_cmp(&rank(*a)));
        let mut choices: Vec<Reading> = Vec::new();
        for reading in order
            .into_iter()
            .map(|position| likely[position])
            .take(3 * MOST_CHOICES)
        {
            let is_new = choices.iter().all(|other| other.steps != reading.steps);
            let does_something = !matches!(reading.intent, Intent::Pleasantry | Intent::Unfinished);
            if choices.len() < MOST_CHOICES && is_new && does_something && can_be_done(reading) {
                choices.push(reading.clone());
            }
        }
        if choices.is_empty() {
            Decision::Nothing
        } else {
            Decision::Offer(choices)
        }
    }
}
