//! Finding the events, deadlines and things to bring in a notice that someone else wrote.
//!
//! `line` holds the text with its cue words, `marks` finds the days and hours in a line, and `site` is one day in its
//! surroundings. `meaning`, `hour`, `titles` and `details` say what a site is for, when, by what name and where, and
//! `findings` collects them. `withdrawals` collects the days that are given up.
//!
//! ```
//! let now = jiff::civil::date(2027, 1, 4).at(10, 0, 0, 0).in_tz("Asia/Taipei")?;
//! let found = guanjia_understand::notice::read("親師座談會訂於1/20(三)下午2:00舉行。", &now);
//! assert_eq!((found[0].title.as_str(), found[0].start), ("親師座談會", Some(jiff::civil::time(14, 0, 0, 0))));
//! # Ok::<(), jiff::Error>(())
//! ```

mod details;
mod findings;
mod hour;
mod line;
mod marks;
mod meaning;
mod site;
mod titles;
mod withdrawals;

use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};
use line::{Cue, Line};
use marks::Marked;
pub use withdrawals::Withdrawal;

/// The longest notice that is read.
pub const MAX_CHARS: usize = 20_000;
/// A shorter text is a sentence, however it is worded.
const SHORTEST_NOTICE_CHARS: usize = 24;

/// What a date in a notice is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Something happens then.
    Event,
    /// Something is to be done by then.
    Deadline,
    /// Something is to be brought on that day.
    Bring,
}

/// One dated item of a notice.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// What its date is for.
    pub kind: Kind,
    /// A short name, in the notice's own words.
    pub title: String,
    /// Its day, or the first of them.
    pub day: Date,
    /// The last day of an event that has several.
    pub last_day: Option<Date>,
    /// The hour at which it starts or is due.
    pub start: Option<Time>,
    /// The hour at which it ends.
    pub end: Option<Time>,
    /// Where it is.
    pub place: Option<String>,
    /// What the notice says to bring to it.
    pub to_bring: Option<String>,
    /// A sum to pay, or a booking code.
    pub reference: Option<String>,
    /// The words that it came from.
    pub quote: String,
    /// Whether the notice gives a weekday that its date does not fall on.
    pub has_wrong_weekday: bool,
}

/// The items in `text` that are still to come at `now`, in the order in which it names them.
pub fn read(text: &str, now: &ZonedDateTime) -> Vec<Finding> {
    findings::all(&Marked::all(text, now), now)
}

/// The days on which `text` says that something is called off, or from which it is moved.
pub fn withdrawals(text: &str, now: &ZonedDateTime) -> Vec<Withdrawal> {
    withdrawals::all(&Marked::all(text, now))
}

/// Every day and hour that a text names, whatever for.
#[derive(Default)]
pub struct Times {
    /// The days, in order, each with whether it comes with a weekday that contradicts it.
    pub days: Vec<(Date, bool)>,
    /// The hours, in order.
    pub hours: Vec<Time>,
}

/// The days and hours in `text`, against which someone else's reading of it can be checked.
pub fn times_in(text: &str, now: &ZonedDateTime) -> Times {
    let mut times = Times::default();
    for line in Marked::all(text, now) {
        for mark in &line.days {
            times.days.push((mark.first, mark.has_wrong_weekday));
            times.days.extend(mark.last.map(|last| (last, false)));
        }
        times.hours.extend(
            line.clocks
                .iter()
                .flat_map(|clock| [Some(clock.start), clock.end])
                .flatten(),
        );
    }
    times
}

/// Whether `message` reads as a notice that the owner has pasted, and not as something that they say.
pub fn is_pasted(message: &str) -> bool {
    if message.chars().nth(SHORTEST_NOTICE_CHARS).is_none() || message.chars().nth(MAX_CHARS).is_some() {
        return false;
    }
    let lines: Vec<Line> = message.trim().lines().map(Line::new).collect();
    // What the owner wants done with it stands before it or after it.
    for edge in [lines.first(), lines.last()].into_iter().flatten() {
        let opening = 0..edge.len().min(SHORTEST_NOTICE_CHARS);
        if edge.has(Cue::Request, &opening) {
            return lines.len() > 1 && edge.len() <= 2 * SHORTEST_NOTICE_CHARS && edge.has(Cue::TakeIn, &edge.whole());
        }
    }
    let signs: usize = lines.iter().map(|line| line.count(Cue::Announcement)).sum();
    let is_long = message.chars().nth(crate::MAX_CHARS).is_some();
    let opens_as_one = lines
        .first()
        .is_some_and(|first| first.opening(Cue::Announcement, &first.whole()).is_some());
    signs >= 2 || (signs == 1 && (is_long || opens_as_one))
}
