//! Understanding an everyday sentence with no model. It does no I/O.
//!
//! 1. **Mark** (`marks`): find the times, the cue words and the clause breaks, in any order.
//! 2. **Propose** (`propose`): build every [`Reading`] that the marks and the [`Dialogue`] allow. A title is what no
//!    mark used. "This is no request of ours" is a reading too.
//! 3. **Rank** (`rank`): score the readings with a linear model whose weights are compiled in.
//! 4. **Decide** ([`Understanding::decide`]): act on a clear lead, or else offer the best few.
//!
//! A command that leaves no word unexplained, such as "3 is done", needs no lead: see [`Understanding::exact`].
//!
//! [`notice`] reads the dates in a text that someone else wrote.
//!
//! To teach it a wording, add it to one of the lists in `marks`, add an example to `data/dialogues`, and run
//! `cargo run --profile train --example train`.
//!
//! ```
//! use guanjia_understand::{Decision, Dialogue, EmptyWorld, understand};
//!
//! let now = jiff::civil::date(2027, 1, 4).at(10, 0, 0, 0).in_tz("Asia/Taipei")?;
//! let dialogue = Dialogue::new(now, &EmptyWorld);
//! let Decision::Act(reading) = understand("明天晚上七點跟小美吃飯", &dialogue).decide(|_| true) else { panic!() };
//! assert_eq!(reading.steps[0].route, "calendar.add");
//! # Ok::<(), jiff::Error>(())
//! ```

mod decide;
mod dialogue;
mod features;
mod list_names;
mod marks;
pub mod notice;
pub mod places;
mod propose;
pub mod rank;
mod reading;
mod times;
mod titles;

pub use decide::{Decision, Understanding};
pub use dialogue::{Dialogue, EmptyWorld, Kind, Record, Shown, World};
pub use list_names::{is_same_list, is_shopping};
pub use reading::{Intent, Reading, Risk, Step};

use marks::Sentence;
use rank::Weights;

/// A longer message is no everyday request, and is not looked at.
pub const MAX_CHARS: usize = 300;

/// Nor is one that names more times than this.
const MAX_TIMES: usize = 12;

/// Reads `text` with the compiled-in weights.
pub fn understand(text: &str, dialogue: &Dialogue) -> Understanding {
    understand_with(text, dialogue, &rank::BuiltIn)
}

/// Reads `text` with other weights, as the trainer does.
pub fn understand_with(text: &str, dialogue: &Dialogue, weights: &dyn Weights) -> Understanding {
    let sentence = marked(text);
    let Some(request) = &dialogue.unfinished else {
        return ranked(&sentence, dialogue, weights);
    };
    if propose::drops_the_request(&sentence) {
        let reading = Reading::of(Intent::Pleasantry, "pleasantry", serde_json::json!({"dropped": true}));
        return Understanding::rank(&sentence, vec![reading], weights);
    }
    // The owner has just been asked what to add, so this is not about the record before that.
    let afresh = Dialogue {
        it: None,
        last_shown: None,
        rung: Vec::new(),
        ..dialogue.clone()
    };
    let by_itself = ranked(&sentence, &afresh, weights);
    if by_itself.exact().is_some() || !propose::may_finish_a_request(&sentence) {
        return by_itself;
    }
    match by_itself.decide(|_| false) {
        Decision::Act(reading) if reading.risk() != Risk::Addition && reading.intent != Intent::Absent => by_itself,
        _ => ranked(&marked(&propose::finished(request, &sentence)), &afresh, weights),
    }
}

/// `text` with its marks, or an empty sentence if it is past the limits.
fn marked(text: &str) -> Sentence {
    let is_too_long = text.chars().nth(MAX_CHARS).is_some();
    let sentence = Sentence::mark(if is_too_long { "" } else { text.trim() });
    if sentence.times.len() > MAX_TIMES {
        return Sentence::mark("");
    }
    sentence
}

fn ranked(sentence: &Sentence, dialogue: &Dialogue, weights: &dyn Weights) -> Understanding {
    let mut readings = propose::whole(sentence, dialogue);
    readings.extend(propose::several(sentence, dialogue, weights));
    Understanding::rank(sentence, readings, weights)
}
