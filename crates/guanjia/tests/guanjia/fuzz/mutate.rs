//! Damaging sound input in the ways that find bugs, and noticing a panic even if the program contains it.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Once;

use fastrand::Rng;

use crate::support::rounds;

const AWKWARD: &str = "0|-1|00|24|31|60|99|255|366|9999|32768|65536|2147483648|4294967296|9223372036854775807|\
    99999999999999999999999|1e308|.5|零|十|兩|億|半|９|²|İ|ß|ﬁ|é|e\u{301}|👨‍👩‍👧|\u{0}|\u{feff}|\u{202e}|\u{3000}|\r|\n|\t| |\"|'|\\|\
    /|//|..|(|)|[|]|{|}|<|>|!|,|;|:|=|-|+|*|^|%|#|null|true|[]|{}|0001-01-01|9999-12-31|99991231T235959";

thread_local!(static PANICS: Cell<u32> = const { Cell::new(0) });

fn mutated(seed: &str, others: &[String], random: &mut Rng) -> String {
    let mut text: Vec<char> = seed.chars().collect();
    for _ in 0..random.usize(1..=3) {
        let mut start = random.usize(..=text.len());
        let mut end = text.len().min(start + random.usize(..4));
        let awkward = || AWKWARD.split('|').chain(["|"]).collect::<Vec<_>>();
        let piece: String = match random.u8(..8) {
            0 => String::new(),
            1 => String::from_iter(&text[start..end]).repeat(random.usize(2..40)),
            2 | 3 => {
                let other: Vec<char> = random.choice(others).unwrap().chars().collect();
                other
                    .iter()
                    .skip(random.usize(..=other.len()))
                    .take(random.usize(1..24))
                    .collect()
            }
            4 => random.choice(awkward()).unwrap().to_owned(),
            _ => {
                let is_numeral = |c: &char| c.is_ascii_digit() || "一二兩三四五六七八九十".contains(*c);
                start += text[start..].iter().position(is_numeral).unwrap_or(0);
                end = start + text[start..].iter().take_while(|c| is_numeral(c)).count();
                awkward()[random.usize(..22)].to_owned()
            }
        };
        text.splice(start..end, piece.chars());
    }
    String::from_iter(text)
}

/// Gives `target` this many damaged `seeds`, or `FUZZ` times as many. `FUZZ_SEED` picks others.
///
/// The target says whether the program took the input, as it must now and then if this is to reach far.
pub fn fuzz(count: u64, seeds: &[String], mut target: impl FnMut(&str, &mut Rng) -> bool) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            PANICS.set(PANICS.get() + 1);
            report(panic);
        }));
    });
    let mut random = Rng::with_seed(rounds("FUZZ_SEED", 1));
    let mut findings = Vec::new();
    let mut any_taken = false;
    for _ in 0..count * rounds("FUZZ", 1) {
        let input = mutated(random.choice(seeds).unwrap(), seeds, &mut random);
        let before = PANICS.get();
        any_taken |= catch_unwind(AssertUnwindSafe(|| target(&input, &mut random))).unwrap_or(false);
        if PANICS.get() > before {
            findings.push(input);
        }
        if findings.len() == 5 {
            break;
        }
    }
    assert_eq!(findings, Vec::<String>::new());
    assert!(any_taken);
}
