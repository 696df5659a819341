//! Splits text into terms for the search index. Chinese has no spaces, so it is indexed by single characters and pairs.
//! Other words are indexed whole, for stemming, and as trigrams, so that part of a word can be found.

use std::collections::BTreeSet;

use guanjia_when::text::{fold, is_han};

/// Stop words, which a question has whatever it is about. The Chinese ones are in their folded (simplified) form.
const EMPTY: &str = "为什么 什么时候 什么 怎么 有没有 是不是 记得 上次 之前 以前 那个 这个 那家 那间 我们 一下 说过 提过 提到 哪 的 了 吗 呢 吧 我 你 是 在 有 说 叫 \
    a about an and are did do does earlier for how i in is it last me mention mentioned my of on remember said say tell that the time to told was we were what when where which who with you";

/// Folds `text` and splits it into runs of letters and digits, each either all Chinese or not Chinese at all.
fn runs(text: &str) -> Vec<Vec<char>> {
    let chars: Vec<char> = fold(text).chars().collect();
    let runs = chars.chunk_by(|a, b| is_han(*a) == is_han(*b) && a.is_alphanumeric() && b.is_alphanumeric());
    runs.filter(|run| run.iter().all(|c| c.is_alphanumeric()))
        .map(<[char]>::to_vec)
        .collect()
}

/// Splits a Chinese run into pairs, and any other into trigrams. A trigram ends in `·`, which keeps it distinct from a
/// three-letter word and stops the stemmer from changing it.
fn pieces(run: &[char]) -> Vec<String> {
    match run {
        [first, ..] if is_han(*first) => run.windows(run.len().min(2)).map(String::from_iter).collect(),
        _ => run.windows(3).map(|three| String::from_iter(three) + "·").collect(),
    }
}

/// Returns all the terms that `text` is indexed under, separated by spaces.
pub(super) fn of_document(text: &str) -> String {
    let wholes = |run: &[char]| -> Vec<String> {
        if run.iter().copied().all(is_han) {
            run.iter().map(char::to_string).collect()
        } else {
            vec![String::from_iter(run)]
        }
    };
    let all: BTreeSet<String> = runs(text)
        .iter()
        .flat_map(|run| [pieces(run), wholes(run)])
        .flatten()
        .collect();
    all.into_iter().collect::<Vec<_>>().join(" ")
}

/// Returns terms that any text containing `query` must be indexed under. There may be none.
pub(super) fn certain(query: &str) -> BTreeSet<String> {
    runs(query).iter().flat_map(|run| pieces(run)).collect()
}

/// Returns the keywords of `query`: its words and pairs of Chinese characters, without the stop words.
pub(crate) fn distinctive(query: &str) -> BTreeSet<String> {
    let (chinese, english): (Vec<&str>, Vec<&str>) = EMPTY.split_whitespace().partition(|word| !word.is_ascii());
    let query = chinese.iter().fold(fold(query), |query, word| query.replace(word, " "));
    let terms = runs(&query).into_iter().flat_map(|run| {
        if run.iter().copied().all(is_han) {
            pieces(&run)
        } else {
            vec![String::from_iter(run)]
        }
    });
    terms.filter(|term| !english.contains(&term.as_str())).collect()
}
