//! Choosing which facts about the owner a model is shown.

use std::collections::HashMap;

use guanjia_messages::Result;
use guanjia_when::text::{fold, is_han};

use super::distinctive_terms;
use crate::plugin::Context;
use crate::protocol::Audience;

/// The room for facts that are not about health.
const ROOM_BYTES: usize = 1000;
/// What a prompt puts around each fact.
const FRAMING_BYTES: usize = 3;

/// Chooses from `facts`, which are newest first: all that are about health, then those most relevant to `message`, then
/// the newest, as far as there is room. They keep their order, so that the prompt changes as little as it can.
pub(crate) fn choose(facts: Vec<String>, message: &str) -> Vec<String> {
    let health_words: Vec<String> = include_str!("health.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(str::split_whitespace)
        .map(fold)
        .collect();
    let scores = relevance(&facts, message);
    let mut ranked: Vec<usize> = (0..facts.len()).collect();
    ranked.sort_by(|a, b| scores[*b].total_cmp(&scores[*a]));
    let mut is_chosen = vec![false; facts.len()];
    let mut room = ROOM_BYTES;
    for index in ranked {
        let fact = &facts[index];
        if is_about_health(fact, &health_words) {
            is_chosen[index] = true;
        } else if let Some(left) = room.checked_sub(fact.len() + FRAMING_BYTES) {
            is_chosen[index] = true;
            room = left;
        }
    }
    facts
        .into_iter()
        .zip(is_chosen)
        .filter(|(_, is_chosen)| *is_chosen)
        .map(|(fact, _)| fact)
        .collect()
}

/// Whether `fact` contains one of `health_words`. A Chinese word counts anywhere. Any other must be a whole word, or
/// the start of one if it ends in `*`.
fn is_about_health(fact: &str, health_words: &[String]) -> bool {
    let fact = fold(fact);
    let words: Vec<&str> = fact
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    health_words.iter().any(|known| match known.strip_suffix('*') {
        Some(start) => words.iter().any(|word| word.starts_with(start)),
        None if known.contains(is_han) => fact.contains(known),
        None => words.contains(&known.as_str()),
    })
}

/// Scores each fact by the terms that it shares with `message`. A term counts for less the more facts have it.
fn relevance(facts: &[String], message: &str) -> Vec<f64> {
    let wanted = terms_of(message);
    let shared: Vec<Vec<String>> = facts
        .iter()
        .map(|fact| {
            terms_of(fact)
                .into_iter()
                .filter(|term| wanted.contains(term))
                .collect()
        })
        .collect();
    let mut facts_with = HashMap::<&str, f64>::new();
    for term in shared.iter().flatten() {
        *facts_with.entry(term).or_default() += 1.0;
    }
    shared
        .iter()
        .map(|terms| terms.iter().map(|term| 1.0 / facts_with[term.as_str()]).sum())
        .collect()
}

/// Returns the terms by which `text` is compared: English words without a plural `s`, pairs of Chinese characters, and
/// single characters too, since one is often a word.
fn terms_of(text: &str) -> std::collections::BTreeSet<String> {
    let mut terms = std::collections::BTreeSet::new();
    for term in distinctive_terms(text) {
        terms.extend(term.chars().filter(|c| is_han(*c)).map(String::from));
        terms.insert(term.trim_end_matches('s').to_owned());
    }
    terms
}

/// All that is known about the owner, newest first; nothing for anyone else.
pub fn all_facts(cx: &Context) -> Result<Vec<String>> {
    let mut facts = Vec::new();
    if cx.audience() != Audience::Owner {
        return Ok(facts);
    }
    for source in cx
        .registry()
        .roles(Audience::Owner)
        .filter_map(|roles| roles.profile_source)
    {
        facts.extend(source.facts(cx)?);
    }
    Ok(facts)
}

/// The facts that a model is shown for this message.
pub fn for_this_message(cx: &Context) -> Result<Vec<String>> {
    for_message(cx, cx.caller.message)
}

pub(crate) fn for_message(cx: &Context, message: &str) -> Result<Vec<String>> {
    let facts = all_facts(cx)?
        .iter()
        .map(|fact| guanjia_messages::text::visible(fact))
        .collect();
    Ok(choose(facts, message))
}
