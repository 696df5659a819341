//! Fitting the weights: logistic regression over each sentence's readings, by AdaGrad.

use guanjia_understand::rank::{self, SIZE, STEP, Weights};
use guanjia_understand::{Intent, Reading};

use crate::sources::LESSON;

const EPOCHS: usize = 10;
const RATE: f32 = 0.07;
/// While learning, each wrong reading counts as this many times likelier than it is, so that the right ones get a margin.
const HANDICAP: f32 = 2.0;
/// Each step pulls the weights that it touches this much towards zero.
const DECAY: f32 = 0.002;
/// The share of a sentence's features that each step does not see, so that no one word decides.
const DROPOUT: f32 = 0.3;

/// A sentence's features and readings, and which readings are to be learnt.
#[derive(Clone)]
pub struct Example {
    pub features: Vec<u32>,
    pub readings: Vec<Reading>,
    pub is_right: Vec<bool>,
    pub weight: f32,
}

impl Example {
    /// It is never quite 0, so that it can be divided by.
    fn probability_of_being_right(&self) -> f32 {
        let right = self
            .readings
            .iter()
            .zip(&self.is_right)
            .filter(|(_, is_right)| **is_right);
        right.map(|(reading, _)| reading.probability + 1e-20).sum()
    }
}

pub struct Table(Vec<f32>);

impl Weights for Table {
    fn get(&self, index: usize) -> f32 {
        self.0[index]
    }
}

impl Table {
    pub fn zeros() -> Self {
        Self(vec![0.0; SIZE])
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0
            .iter()
            .map(|weight| (weight / STEP).round() as i8 as u8)
            .collect()
    }
}

/// The mean of two fits that see the examples in different orders, which owes less to chance than either.
pub fn fit(examples: &mut [&mut Example]) -> Table {
    let mut copies: Vec<Example> = examples.iter().map(|example| (**example).clone()).collect();
    let (mut mean, other) = std::thread::scope(|scope| {
        let other = scope.spawn(|| fit_once(&mut copies.iter_mut().collect::<Vec<_>>(), 20));
        let one = fit_once(examples, 19);
        (
            one,
            other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        )
    });
    for (weight, other) in mean.0.iter_mut().zip(other.0) {
        *weight = weight.midpoint(other);
    }
    rehearse(examples, &mut mean);
    mean
}

fn fit_once(examples: &mut [&mut Example], seed: u64) -> Table {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut table = Table::zeros();
    let mut squares = vec![0.5_f32; SIZE];
    let mut average = Table::zeros();
    let mut gradient = vec![0.0_f32; SIZE];
    for epoch in 0..EPOCHS {
        random.shuffle(examples);
        for example in examples.iter_mut() {
            let mut seen = example.features.clone();
            seen.retain(|_| random.f32() > DROPOUT);
            rank::weigh(&seen, &mut example.readings, &table);
            let mut touched = Vec::new();
            for (index, change) in slopes(example, &seen) {
                if gradient[index] == 0.0 {
                    touched.push(index);
                }
                gradient[index] += change;
            }
            for index in touched {
                let slope = std::mem::take(&mut gradient[index]) * example.weight;
                squares[index] += slope * slope;
                table.0[index] += RATE * (slope - DECAY * table.0[index]) / squares[index].sqrt();
            }
        }
        // The average of the later epochs does better on new sentences than the last alone.
        if epoch >= EPOCHS / 2 {
            for (sum, weight) in average.0.iter_mut().zip(&table.0) {
                *sum += weight / (EPOCHS - EPOCHS / 2) as f32;
            }
        }
    }
    average
}

/// Goes over the lessons until each has the lead that the program needs to act on it.
fn rehearse(examples: &mut [&mut Example], table: &mut Table) {
    const MOST_ROUNDS: usize = 40;
    const SURE: f32 = 0.96;
    const SMALL_RATE: f32 = 0.02;
    for _ in 0..MOST_ROUNDS {
        for lesson in examples.iter_mut().filter(|example| example.weight == LESSON) {
            rank::weigh(&lesson.features, &mut lesson.readings, table);
            if lesson.probability_of_being_right() < SURE {
                for (index, slope) in slopes(lesson, &lesson.features) {
                    table.0[index] += SMALL_RATE * slope;
                }
            }
        }
    }
}

/// How much each weight should rise, for the right readings to become likelier together.
fn slopes(example: &Example, sentence_features: &[u32]) -> Vec<(usize, f32)> {
    let total = example.probability_of_being_right();
    let total_with_handicap = total + HANDICAP * (1.0 - total);
    let mut slopes = Vec::new();
    let mut by_intent: Vec<(Intent, f32)> = Vec::new();
    for (reading, is_right) in example.readings.iter().zip(&example.is_right) {
        let slope = if *is_right {
            (reading.probability + 1e-20) / total - reading.probability / total_with_handicap
        } else {
            -HANDICAP * reading.probability / total_with_handicap
        };
        if slope.abs() < 1e-4 {
            continue;
        }
        slopes.extend(reading.features.iter().map(|feature| (rank::index_of(*feature), slope)));
        match by_intent.iter_mut().find(|(intent, _)| *intent == reading.intent) {
            Some((_, sum)) => *sum += slope,
            None => by_intent.push((reading.intent, slope)),
        }
    }
    for (intent, slope) in by_intent {
        let indices = sentence_features
            .iter()
            .flat_map(|feature| rank::indices_of(*feature, intent));
        slopes.extend(indices.map(|index| (index, slope)));
    }
    slopes
}
