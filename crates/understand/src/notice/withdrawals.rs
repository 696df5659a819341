//! The days on which a notice says that something will not happen after all.

use jiff::civil::Date;

use super::Kind;
use super::line::Cue;
use super::marks::Marked;
use super::site::Site;

/// A day that a notice gives up.
#[derive(Clone, Debug, PartialEq)]
pub struct Withdrawal {
    /// The day.
    pub day: Date,
    /// The day that takes its place, if the notice names one.
    pub new_day: Option<Date>,
    /// The sentence that says so.
    pub quote: String,
}

pub(super) fn all(notice: &[Marked]) -> Vec<Withdrawal> {
    let mut sites = Vec::new();
    for (row, marked) in notice.iter().enumerate() {
        sites.extend((0..marked.days.len()).map(|position| Site::new(notice, row, position)));
    }
    let mut found = Vec::new();
    for (position, site) in sites.iter().enumerate() {
        if !site.is_given_up(Kind::Event) {
            continue;
        }
        let line = site.line();
        let sentence = line.sentence_around(&site.day.span);
        // The new day mostly follows, but not in "on the 29th instead of the 15th".
        let earlier = position.checked_sub(1).map(|position| &sites[position]);
        let earlier = earlier.filter(|other| other.row == site.row && sentence.contains(&other.day.span.start));
        let later = sites
            .get(position + 1)
            .filter(|other| other.row <= site.row + 1 && other.line().has(Cue::Moved, &other.sentence));
        let new = later.or(earlier).filter(|other| !other.is_given_up(Kind::Event));
        if new.is_some() || line.has(Cue::Cancelled, &sentence) {
            found.push(Withdrawal {
                day: site.day.first,
                new_day: new.map(|other| other.day.first),
                quote: line.text(&sentence).trim().to_owned(),
            });
        }
    }
    found
}
