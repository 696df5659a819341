//! How long a todo with no estimate is likely to take.

use std::collections::HashSet;

use guanjia_agenda::{Item, tables};
use guanjia_engine::Context;
use guanjia_messages::Result;
use guanjia_when::text::{fold, is_han};

use super::settings;

/// How many finished todos are compared.
const MOST_COMPARED: u32 = 500;
const ENGLISH_FILLERS: [&str; 10] = ["the", "a", "an", "to", "for", "of", "and", "my", "with", "on"];

/// The titles and estimates of the newest finished todos.
pub(super) struct Estimator {
    finished: Vec<(HashSet<String>, u32)>,
    usual_minutes: u32,
}

impl Estimator {
    pub(super) fn load(cx: &Context) -> Result<Self> {
        let finished = tables::finished_with_estimates(cx.db(), MOST_COMPARED)?;
        Ok(Self {
            finished: finished
                .iter()
                .filter_map(|todo| Some((terms(&todo.title), todo.minutes?)))
                .collect(),
            usual_minutes: cx.config().get(settings::USUAL_MINUTES) as u32,
        })
    }

    /// The median for the finished todos that share half their terms with `todo`, or else the usual length.
    pub(super) fn guess(&self, todo: &Item) -> u32 {
        let own = terms(&todo.title);
        let is_similar =
            |other: &HashSet<String>| !own.is_empty() && 4 * own.intersection(other).count() >= own.len() + other.len();
        let similar = self.finished.iter().filter(|(other, _)| is_similar(other));
        let mut minutes: Vec<u32> = similar.map(|(_, minutes)| *minutes).collect();
        minutes.sort_unstable();
        minutes.get(minutes.len() / 2).copied().unwrap_or(self.usual_minutes)
    }
}

/// The words of an English title, and each pair of characters of a Chinese one. Numbers count for nothing.
fn terms(title: &str) -> HashSet<String> {
    let title = fold(title);
    let words = title.split(|c: char| !c.is_alphabetic() || is_han(c));
    let words = words
        .filter(|word| !word.is_empty() && !ENGLISH_FILLERS.contains(word))
        .map(str::to_owned);
    let characters: Vec<char> = title
        .chars()
        .filter(|c| is_han(*c) && !"一二三四五六七八九十第".contains(*c))
        .collect();
    words.chain(characters.windows(2).map(String::from_iter)).collect()
}
