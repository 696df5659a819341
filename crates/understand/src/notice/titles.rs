//! A short name and a place for a dated item, from the words around its date or else from the headings above it.

use guanjia_when::text::is_han;

use super::Kind;
use super::line::{Cue, Line, Span};
use super::marks::Marked;
use super::site::Site;

/// A title is cut at about this many cells of a terminal.
const WIDEST: usize = 60;

pub(super) fn of(site: &Site, kind: Kind) -> String {
    let marked = &site.notice[site.row];
    let line = site.line();
    let own = words_in(marked, &site.clause);
    // 看診日期： and 繳費期限： say what is to be done, but not what it is about.
    let is_a_label = line
        .closing(Cue::Filler, &(site.clause.start..site.day.span.start))
        .is_some()
        && line
            .folded_text(&(site.clause.start..site.day.span.start))
            .trim_end()
            .ends_with(':');
    let own = match own {
        Some(own) if !is_a_label && width(&own) > 4 => return shortened(&own),
        Some(own) => Some(own),
        None if is_a_label => None,
        None => {
            let neighbours = [
                site.clause.end + 1..site.sentence.end,
                site.sentence.start..site.clause.start,
            ];
            let mut said = neighbours.iter().flat_map(|span| {
                span.clone()
                    .filter_map(|at| words_in(marked, &bounded(line.clause_around(&(at..at)), span)))
            });
            match said.next() {
                Some(words) => return shortened(&words),
                None => None,
            }
        }
    };
    let about = heading(site).filter(|_| kind != Kind::Bring);
    shortened(&match (about, own) {
        (Some(about), Some(own)) if !about.contains(&own) => format!("{about} {own}"),
        (Some(words), _) | (None, Some(words)) => words,
        (None, None) => line.text(&site.sentence),
    })
}

fn bounded(span: Span, limits: &Span) -> Span {
    span.start.max(limits.start)..span.end.min(limits.end)
}

/// What the lines above say that the item is about: its own heading in a list, else the notice's subject or first line.
fn heading(site: &Site) -> Option<String> {
    let whole = |marked: &Marked| words_in(marked, &marked.line.clause_around(&(0..0)));
    let above = &site.notice[..site.row];
    let is_a_list_heading = |marked: &&Marked| {
        let line = &marked.line;
        marked.days.is_empty() && line.len() < 24 && !line.folded.contains(&':') && bullet_end(line) > 0
    };
    let nearest = above.iter().rev().take(4).find(is_a_list_heading).and_then(whole);
    let subject = || {
        let value = |marked: &Marked| {
            let value = marked.line.value_of(Cue::SubjectLabel)?;
            words_in(
                marked,
                &bounded(marked.line.clause_around(&(value.start..value.start)), &value),
            )
        };
        site.notice.iter().find_map(value)
    };
    let bracketed = || {
        let line = &site.notice.first()?.line;
        let close = line
            .folded
            .iter()
            .position(|c| "】]".contains(*c))
            .filter(|_| "【[".contains(line.at(0)))?;
        Some(line.text(&(1..close)))
    };
    let first = || {
        above
            .iter()
            .filter(|marked| {
                marked.line.opening(Cue::Greeting, &marked.line.whole()).is_none()
                    && !marked.line.has(Cue::Greeting, &(0..marked.line.len().min(8)))
            })
            .find_map(whole)
    };
    nearest.or_else(subject).or_else(bracketed).or_else(first)
}

/// Where the words of a line start, after any bullet or number.
fn bullet_end(line: &Line) -> usize {
    let first_word = line
        .whole()
        .find(|position| line.at(*position).is_alphabetic() || line.at(*position).is_ascii_digit())
        .unwrap_or(line.len());
    let is_counting = |c: char| c.is_ascii_digit() || "一二三四五六七八九十".contains(c);
    let number_end = (first_word..line.len())
        .find(|position| !is_counting(line.at(*position)))
        .unwrap_or(line.len());
    let is_a_number = (1..=2).contains(&(number_end - first_word))
        && ".、)|\u{fe0f} ".contains(line.at(number_end))
        && !line.at(number_end + 1).is_ascii_digit();
    if is_a_number { number_end + 1 } else { first_word }
}

/// The words in `span` without its dates, hours and filler, if any are left.
fn words_in(marked: &Marked, span: &Span) -> Option<String> {
    let line = &marked.line;
    let mut holes: Vec<&Span> = marked
        .days
        .iter()
        .map(|day| &day.span)
        .chain(marked.clocks.iter().map(|clock| &clock.span))
        .collect();
    holes.sort_by_key(|hole| hole.start);
    let mut start = span.start.max(bullet_end(line));
    let mut pieces = Vec::new();
    for hole in holes
        .into_iter()
        .filter(|hole| hole.end > span.start && hole.start < span.end)
        .chain([&(span.end..span.end)])
    {
        // A mark can begin with the 於 that ends a filler word, such as 訂於.
        let shared = usize::from(!hole.is_empty() && "于在".contains(line.at(hole.start)));
        pieces.extend(trimmed(line, start..hole.start + shared));
        start = start.max(hole.end);
    }
    let is_chinese = pieces.iter().any(|piece| piece.contains(is_han));
    let words = pieces.join(if is_chinese { "" } else { " " }).replace(['|', '｜'], " ");
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    (words.chars().filter(|c| c.is_alphabetic()).count() >= 2).then_some(words)
}

/// The text of `span` without the punctuation and filler at its two ends.
fn trimmed(line: &Line, mut span: Span) -> Option<String> {
    loop {
        let before = span.clone();
        let is_a_word = |position: &usize| line.at(*position).is_alphabetic() || line.at(*position).is_ascii_digit();
        span.start = span
            .clone()
            .find(|position| is_a_word(position) || "「《$".contains(line.at(*position)))?;
        let is_closed = |position: &usize| {
            "」》".contains(line.at(*position))
                || (line.at(*position) == ')' && line.folded[span.start..*position].contains(&'('))
        };
        span.end = span
            .clone()
            .rfind(|position| is_a_word(position) || is_closed(position))?
            + 1;
        if let Some(word) = line.closing(Cue::Filler, &span) {
            span.end = word.start;
        } else if let Some(word) = line.opening(Cue::Filler, &span) {
            span.start = word.end;
        }
        if span == before {
            let text = line.text(&span);
            let stray = text
                .find('】')
                .filter(|close| !text.get(..*close).unwrap_or_default().contains('【'));
            return Some(if stray.is_some() {
                text.replacen('】', " ", 1)
            } else {
                text
            });
        }
    }
}

fn width(text: &str) -> usize {
    text.chars().map(|c| if c.is_ascii() { 1 } else { 2 }).sum()
}

fn shortened(text: &str) -> String {
    let mut kept = String::new();
    for piece in text.trim().split_inclusive(|c: char| c == ' ' || !c.is_ascii()) {
        if width(&kept) + width(piece) > WIDEST && !kept.is_empty() {
            return format!("{}…", kept.trim_end());
        }
        kept.extend(piece.chars().take(WIDEST));
    }
    kept
}

/// The place of an event: on a labelled line under its date, or just above it.
pub(super) fn place(site: &Site) -> Option<String> {
    let above = site
        .row
        .checked_sub(1)
        .map(|row| &site.notice[row])
        .filter(|_| site.notice[..site.row].iter().all(|marked| marked.days.is_empty()));
    let labelled = |marked: &Marked| Some(shortened(&marked.line.text(&marked.line.value_of(Cue::PlaceLabel)?)));
    site.below().chain(above).find_map(labelled)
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
