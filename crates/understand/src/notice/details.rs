//! What else a notice says of a dated item: where it is, what to bring, what it costs and its booking code.

use super::line::{Cue, Line, Span};
use super::marks::Marked;
use super::site::Site;
use super::titles::{shortened, trimmed};

/// No place that a sentence names in passing has more characters than this.
const LONGEST_PLACE: usize = 40;

/// A place within a line.
pub(super) struct Place {
    name: Span,
    /// The name, and the word that leads up to it.
    pub(super) whole: Span,
}

/// The place of an event: in its own line, on a labelled line under it, or on one just above it.
pub(super) fn place(site: &Site) -> Option<String> {
    let above = &site.notice[..site.row];
    let just_above = above
        .last()
        .filter(|_| above.iter().all(|marked| marked.days.is_empty()));
    let labelled = site.below().chain(just_above).find_map(labelled_place);
    labelled.or_else(|| Some(shortened(&site.line().text(&place_in_its_line(site)?.name))))
}

pub(super) fn labelled_place(marked: &Marked) -> Option<String> {
    Some(shortened(&marked.line.text(&marked.line.value_of(Cue::PlaceLabel)?)))
}

pub(super) fn place_in_its_line(site: &Site) -> Option<Place> {
    let place = in_its_column(site)
        .or_else(|| after_a_label(site))
        .or_else(|| in_passing(site))?;
    let has_a_time = |span: &Span| place.name.contains(&span.start);
    let is_a_name = !site.line().is_blank(&place.name)
        && place.name.len() <= LONGEST_PLACE
        && !site.clocks().iter().any(|clock| has_a_time(&clock.span));
    is_a_name.then_some(place)
}

fn in_its_column(site: &Site) -> Option<Place> {
    let cells = site.line().cells();
    let column = site.notice[..site.row].iter().find_map(|header| {
        let names = header.line.cells();
        let is_its_header = header.days.is_empty() && names.len() == cells.len() && names.len() > 1;
        names
            .iter()
            .position(|name| is_its_header && header.line.has(Cue::PlaceLabel, name))
    })?;
    Some(Place {
        name: cells[column].clone(),
        whole: cells[column].clone(),
    })
}

/// As in 看診時間10:20，地點：西址1樓.
fn after_a_label(site: &Site) -> Option<Place> {
    let line = site.line();
    let label = line
        .find(Cue::PlaceLabel, &site.tail)
        .filter(|label| line.at(label.end) == ':')?;
    let end = line.clause_around(&label).end;
    Some(Place {
        name: label.end + 1..end,
        whole: label.start..end,
    })
}

/// As in 晚上7點在視聽教室舉行, or "at 6pm in the gym".
fn in_passing(site: &Site) -> Option<Place> {
    let line = site.line();
    let start = site.after().start;
    let rest = start..site.sentence.end.max(start);
    if let Some(lead) = line.opening(Cue::PlaceBefore, &rest) {
        let verb = line.find(Cue::PlaceAfter, &(lead.end + 2..line.clause_around(&lead).end))?;
        return Some(Place {
            name: lead.end..verb.start,
            whole: lead.start..verb.end,
        });
    }
    let last_hour = site
        .clocks()
        .iter()
        .rfind(|clock| site.sentence.contains(&clock.span.start));
    let after_times = last_hour.map_or(start, |clock| clock.span.end.max(start));
    let lead = line.opening(
        Cue::PlaceIn,
        &(after_times + usize::from(line.at(after_times) == ',')..site.sentence.end),
    )?;
    let end = line.clause_around(&lead).end;
    Some(Place {
        name: lead.end..end,
        whole: lead.start..end,
    })
}

/// The first sum of money in `span`.
pub(super) fn amount(line: &Line, span: &Span) -> Option<String> {
    let is_in_a_number = |position: usize| {
        line.at(position).is_ascii_digit()
            || (",.".contains(line.at(position)) && line.at(position + 1).is_ascii_digit())
    };
    span.clone().find_map(|position| match line.at(position) {
        '$' | '£' | '€' if line.at(position + 1).is_ascii_digit() => {
            let start = (0..position)
                .rev()
                .take_while(|before| line.at(*before).is_ascii_alphabetic())
                .last();
            let end = (position + 1..).find(|after| !is_in_a_number(*after))?;
            Some(line.text(&(start.unwrap_or(position)..end)))
        }
        '元' => {
            let start = (0..position)
                .rev()
                .take_while(|before| is_in_a_number(*before))
                .filter(|before| line.at(*before).is_ascii_digit())
                .last()?;
            Some(line.text(&(start..position + 1)))
        }
        _ => None,
    })
}

/// The booking code in `line`, with its label.
pub(super) fn booking_code(line: &Line) -> Option<String> {
    let label = line.find(Cue::BookingCode, &line.whole())?;
    let start = (label.end..label.end + 4).find(|position| line.at(*position).is_ascii_alphanumeric())?;
    let end = (start..).find(|position| !line.at(*position).is_ascii_alphanumeric() && line.at(*position) != '-')?;
    (start..end)
        .any(|position| line.at(position).is_ascii_digit())
        .then(|| line.text(&(label.start..end)))
}

/// What `line` asks its reader to bring, if it does.
pub(super) fn to_bring(line: &Line) -> Option<String> {
    let word = line.find(Cue::Bring, &line.whole())?;
    let clause = line.clause_around(&word);
    let lead = line.folded_text(&(clause.start..word.start));
    let is_asked = ["请", "记得", "需", "须", "要", "please", "remember", "must", "should"]
        .iter()
        .any(|ask| lead.contains(ask))
        || line.is_blank(&(clause.start..word.start));
    trimmed(line, word.start..clause.end)
        .filter(|_| is_asked)
        .map(|words| shortened(&words))
}
