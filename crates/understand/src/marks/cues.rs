//! Cue words. `zh-TW.txt` and `en.txt` list them under the name of each class, and say what the class is for.

use std::sync::LazyLock;

use guanjia_when::text::fold;

use super::Span;

macro_rules! cues {
    ($($cue:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Cue { $($cue,)* }

        impl Cue {
            const ALL: &[Self] = &[$(Self::$cue,)*];

            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$cue => stringify!($cue),)* }
            }
        }
    };
}

cues! {
    Remind Wake Alarm Timer UntilDone Calendar Todo Note Add Shopping ListWord Birthday Urgent Relaxed
    Cancel Once Always Done Move Earlier Later Correct Not Rename PlaceLead WeakPlaceLead Pointer All Except More Undo
    Ahead DayBefore NextDay SameDay SameTime Start End Lasting Times Morning Evening
    Question WhenQuestion LastTime Free Weather Forecast Clock DaysOff Thanks Greeting Heard
    Chore Occasion State Foreign Never Reason Hearsay Past Condition Task ForAModel Joiner And FactCommand TodoCommand EventCommand NoteCommand Lead WeakLead AfterList AfterTime Tail WeakTail Keep Common
}

/// Each cue word, folded, with its class.
type Lexicon = Vec<(&'static str, Cue)>;

static CHINESE: LazyLock<Lexicon> = LazyLock::new(|| lexicon(fold(include_str!("zh-TW.txt")).leak()));
static ENGLISH: LazyLock<Lexicon> = LazyLock::new(|| lexicon(include_str!("en.txt")));

fn lexicon(file: &'static str) -> Lexicon {
    let mut words = Vec::new();
    let mut class = None;
    for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
            Some(name) => class = Cue::ALL.iter().find(|cue| cue.name().eq_ignore_ascii_case(name)),
            None => words.extend(
                class
                    .into_iter()
                    .flat_map(|cue| line.split('|').map(|word| (word, *cue))),
            ),
        }
    }
    words
}

/// Whether `word` is too common in English to name anything.
pub(crate) fn is_common(word: &str) -> bool {
    static COMMON: LazyLock<Vec<&str>> = LazyLock::new(|| {
        ENGLISH
            .iter()
            .filter(|(_, cue)| *cue == Cue::Common)
            .map(|(word, _)| *word)
            .collect()
    });
    word.is_ascii() && COMMON.contains(&word)
}

/// Every cue word in `folded`, which is a sentence's characters. They can overlap.
pub(super) fn find(folded: &[char]) -> Vec<(Cue, Span)> {
    let text: String = folded.iter().collect();
    let offsets: Vec<usize> = text.char_indices().map(|(offset, _)| offset).collect();
    let position = |offset: usize| offsets.partition_point(|own| *own < offset);
    let is_letter = |position: usize| {
        folded
            .get(position)
            .is_some_and(|c| c.is_ascii_alphanumeric() || *c == '\'')
    };
    let chinese = (!text.is_ascii()).then(|| &*CHINESE);
    let english = text.contains(|c: char| c.is_ascii_alphabetic()).then(|| &*ENGLISH);
    let mut has_byte = [false; 256];
    for byte in text.bytes() {
        has_byte[usize::from(byte)] = true;
    }
    let mut found = Vec::new();
    for (word, cue) in chinese.into_iter().chain(english).flatten() {
        if !word.bytes().all(|byte| has_byte[usize::from(byte)]) {
            continue;
        }
        for (offset, _) in text.match_indices(word) {
            let span = position(offset)..position(offset + word.len());
            let starts_inside =
                span.start > 0 && is_letter(span.start - 1) && is_letter(span.start) && !word.starts_with('\'');
            let ends_inside = is_letter(span.end - 1) && is_letter(span.end);
            if !starts_inside && !ends_inside {
                found.push((*cue, span));
            }
        }
    }
    found.sort_by_key(|(cue, span)| (span.start, std::cmp::Reverse(span.end), *cue));
    found.dedup();
    found
}

#[test]
fn every_class_in_the_lists_exists_and_no_word_is_empty() {
    for file in [include_str!("zh-TW.txt"), include_str!("en.txt")] {
        for line in file.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                Some(name) => assert!(Cue::ALL.iter().any(|cue| cue.name() == name), "{name}"),
                None => assert!(
                    line.split('|')
                        .all(|word| !word.is_empty() && word == word.to_lowercase()),
                    "{line}"
                ),
            }
        }
    }
}
