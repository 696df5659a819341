//! The linear model. A reading's score is the sum of the weights of its own features, and of the sentence's features
//! crossed with its intent. Features are hashed into one table, so nothing has to be loaded.

use crate::reading::{Intent, Reading};

/// How many weights there are.
pub const SIZE: usize = 1 << 20;
/// A stored weight is a signed byte, in steps of this.
pub const STEP: f32 = 1.0 / 32.0;

static STORED: &[u8; SIZE] = include_bytes!("weights.bin");

/// A table of [`SIZE`] weights.
pub trait Weights {
    /// The weight at `index`.
    fn get(&self, index: usize) -> f32;
}

/// The weights that are compiled in.
pub struct BuiltIn;

impl Weights for BuiltIn {
    fn get(&self, index: usize) -> f32 {
        f32::from(STORED[index] as i8) * STEP
    }
}

/// Where the weight of a reading's own feature is.
pub fn index_of(feature: u32) -> usize {
    (feature ^ (feature >> 20)) as usize % SIZE
}

/// Where the two weights of a sentence's feature are: first that for all intents of the same risk, then that for
/// `intent` itself. They lie close together, so that scoring touches few pages of the program's file.
pub fn indices_of(sentence_feature: u32, intent: Intent) -> [usize; 2] {
    const RISKS: usize = 6;
    let base = index_of(sentence_feature);
    [
        (base + intent.risk() as usize) % SIZE,
        (base + RISKS + intent as usize) % SIZE,
    ]
}

/// Sets the probability of each of `readings`, for a sentence with these features.
pub fn weigh(sentence_features: &[u32], readings: &mut [Reading], weights: &dyn Weights) {
    let mut by_intent: Vec<(Intent, f32)> = Vec::new();
    for reading in readings.iter_mut() {
        let known = by_intent.iter().find(|(intent, _)| *intent == reading.intent);
        let shared = known.map(|(_, score)| *score).unwrap_or_else(|| {
            let indices = sentence_features
                .iter()
                .flat_map(|feature| indices_of(*feature, reading.intent));
            let score = indices.map(|index| weights.get(index)).sum();
            by_intent.push((reading.intent, score));
            score
        });
        let own: f32 = reading
            .features
            .iter()
            .map(|feature| weights.get(index_of(*feature)))
            .sum();
        reading.probability = shared + own;
    }
    let best = readings
        .iter()
        .map(|reading| reading.probability)
        .fold(f32::MIN, f32::max);
    let mut total = 0.0;
    for reading in readings.iter_mut() {
        reading.probability = (reading.probability - best).exp();
        total += reading.probability;
    }
    for reading in readings {
        reading.probability /= total;
    }
}
