//! Cue words. `zh-TW.txt` and `en.txt` list them under the name of each class, and say what the class is for.

use super::Span;

macro_rules! cues {
    ($($cue:ident)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Cue { $($cue,)* }

        impl Cue {
            pub(crate) fn name(self) -> &'static str {
                match self { $(Self::$cue => stringify!($cue),)* }
            }
        }
    };
}

cues! {
    Remind Wake Alarm Timer UntilDone Calendar Todo Note Add Create Blank Shopping ListWord OtherList Birthday Urgent Relaxed
    Cancel Once Always Onwards Done Move Earlier Later Correct Not Rename Remark PlaceLead WeakPlaceLead Pointer All Except More Undo
    Ahead DayBefore NextDay SameDay SameTime Start End Lasting Times LooseTime Morning Evening
    Question WhenQuestion LastTime Free Weather Forecast Clock Countdown Workday DaysOff Check ItIs Thanks Greeting Heard
    Mail Unread AboutMail Sound Play Music Playback OtherAudio NextUp Almost Deny NotYet Hedge Another LastDay Suspend Touch Restart Stays Theirs Delete OtherOne
    Chore Occasion State Measurement Foreign Never Reason Hearsay Past Condition Task ForAModel Joiner And FactCommand TodoCommand EventCommand NoteCommand Lead WeakLead AfterList AfterTime Tail WeakTail Keep Common
    Louder Quieter Mute Unmute FullVolume HalfVolume Resume Pause NextTrack PreviousTrack AnyOf AfterSong Vague
    AboutWeather AboutTime Here
}

/// Each cue word, folded, with its class, in order of word. `build.rs` makes these from the lists.
type Lexicon = &'static [(&'static str, Cue)];

static CHINESE: Lexicon = include!(concat!(env!("OUT_DIR"), "/zh-TW.rs"));
static ENGLISH: Lexicon = include!(concat!(env!("OUT_DIR"), "/en.rs"));

/// The entries of `lexicon` whose words start with `start`.
fn starting_with(lexicon: Lexicon, start: &str) -> impl Iterator<Item = &'static (&'static str, Cue)> {
    let first = lexicon.partition_point(|(word, _)| *word < start);
    lexicon[first..]
        .iter()
        .take_while(move |(word, _)| word.starts_with(start))
}

/// Whether `word` is too common in English to name anything.
pub(crate) fn is_common(word: &str) -> bool {
    word.is_ascii() && starting_with(ENGLISH, word).any(|entry| *entry == (word, Cue::Common))
}

/// Cue words that are known even with two neighbouring letters swapped.
const OFTEN_MISTYPED: [&str; 8] = [
    "remind", "reminder", "remember", "calendar", "schedule", "shopping", "cancel", "delete",
];

/// Puts right, in `word`, a swap of two neighbouring letters of one of [`OFTEN_MISTYPED`].
pub(super) fn mend_a_swap(word: &mut [char]) {
    let is_known = |word: &[char]| {
        OFTEN_MISTYPED
            .iter()
            .any(|known| known.chars().eq(word.iter().copied()))
    };
    if !(6..=8).contains(&word.len()) || is_known(word) {
        return;
    }
    for position in 1..word.len() {
        word.swap(position - 1, position);
        if is_known(word) {
            return;
        }
        word.swap(position - 1, position);
    }
}

/// Every cue word in `folded`, which is a sentence's characters. They can overlap.
pub(super) fn find(folded: &[char]) -> Vec<(Cue, Span)> {
    let text: String = folded.iter().collect();
    let is_letter = |position: usize| {
        folded
            .get(position)
            .is_some_and(|c| c.is_ascii_alphanumeric() || *c == '\'')
    };
    let chinese = (!text.is_ascii()).then_some(CHINESE);
    let english = text.contains(|c: char| c.is_ascii_alphabetic()).then_some(ENGLISH);
    let mut found = Vec::new();
    for (start, (offset, first)) in text.char_indices().enumerate() {
        let is_inside_a_word = start > 0 && is_letter(start - 1) && is_letter(start) && first != '\'';
        if is_inside_a_word {
            continue;
        }
        let rest = text.get(offset..).unwrap_or_default();
        let first = first.to_string();
        for lexicon in chinese.into_iter().chain(english) {
            for (word, cue) in starting_with(lexicon, &first).filter(|(word, _)| rest.starts_with(word)) {
                let end = start + word.chars().count();
                if !(is_letter(end - 1) && is_letter(end)) {
                    found.push((*cue, start..end));
                }
            }
        }
    }
    found.sort_by_key(|(cue, span)| (span.start, std::cmp::Reverse(span.end), *cue));
    found.dedup();
    found
}
