//! Cue words. `zh-TW.txt` and `en.txt` list them under the name of each class, and say what the class is for.

use super::Span;
use super::lexicon::{self, Lexicon};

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
    Cancel Once Always Onwards Done Move Earlier Later Longer Shorter Correct Not Rename Remark PlaceLead WeakPlaceLead Pointer All Except More
    Ahead DayBefore NextDay SameDay SameTime Start End Lasting Times LooseTime Morning Evening
    Question WhenQuestion LastTime Free Weather Forecast Clock Countdown Workday DaysOff Check ItIs Thanks Greeting Heard
    Mail Unread AboutMail Sound Play Music Playback OtherAudio NextUp Almost Deny NotYet Hedge Another LastDay Suspend Touch Restart Stays Theirs Delete OtherOne
    Chore Occasion State Measurement Foreign Never Reason Hearsay Past Condition Task ForAModel Joiner And FactCommand TodoCommand EventCommand NoteCommand Lead WeakLead AfterList AfterTime Tail WeakTail Keep Common
    Louder Quieter Mute Unmute FullVolume HalfVolume Resume Pause NextTrack PreviousTrack AnyOf AfterSong Vague
    AboutWeather AboutTime Here
}

static CHINESE: Lexicon<Cue> = include!(concat!(env!("OUT_DIR"), "/Cue.zh-TW.rs"));
static ENGLISH: Lexicon<Cue> = include!(concat!(env!("OUT_DIR"), "/Cue.en.rs"));

/// Whether `word` is too common in English to name anything.
pub(crate) fn is_common(word: &str) -> bool {
    word.is_ascii() && lexicon::starting_with(ENGLISH, word).contains(&(word, Cue::Common))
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
    lexicon::find(folded, CHINESE, ENGLISH)
}
