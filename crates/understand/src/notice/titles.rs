//! A short name for a dated item, from the words around its date and from what the notice is about.

use guanjia_when::text::is_han;

use super::line::{Cue, Line, Span};
use super::marks::Marked;
use super::site::Site;
use super::{Kind, details};

/// A title is cut at about this many cells of a terminal.
const WIDEST: usize = 60;

pub(super) fn of(site: &Site, kind: Kind) -> String {
    let line = site.line();
    let place = details::place_in_its_line(site)
        .filter(|_| kind == Kind::Event)
        .map(|place| place.whole);
    let lead = site.clause.start..site.day.span.start;
    // 看診日期： and 繳費期限： say what is to be done, but not what it is about.
    let is_a_label = line.closing(Cue::Filler, &lead).is_some() && line.folded_text(&lead).trim_end().ends_with(':');
    let own = words_without(&site.notice[site.row], &site.clause, place.as_ref());
    // "Has been postponed" does not say what has. A make-up class is something of its own.
    let only_says_moved = |own: &String| {
        Line::new(own).has(Cue::Moved, &(0..own.chars().count())) && !own.contains('補') && !own.contains("make")
    };
    let own = match own {
        Some(own) if only_says_moved(&own) => beside_its_former_date(site).or(Some(own)),
        own => own,
    };
    let own = own.or_else(|| (!is_a_label).then(|| in_other_clauses(site)).flatten());
    let says_enough =
        |own: &String| !is_a_label && width(own) > 4 && !Line::new(own).has(Cue::Vague, &(0..own.chars().count()));
    let about = heading(site).filter(|_| kind != Kind::Bring && !own.as_ref().is_some_and(says_enough));
    shortened(&match (about, own) {
        (Some(about), Some(own)) if own.contains(&about) || about.starts_with(&own) => own,
        (Some(about), Some(own)) if !about.contains(&own) => format!("{about} {own}"),
        (Some(words), _) | (None, Some(words)) => words,
        (None, None) => line.text(&site.sentence),
    })
}

/// The words around the date before it, which is where something that has been moved is named.
fn beside_its_former_date(site: &Site) -> Option<String> {
    let marked = &site.notice[site.row];
    let line = site.line();
    let former = marked.days.iter().rfind(|day| day.span.end <= site.day.span.start)?;
    let clause = line.clause_around(&former.span);
    let reason = clause.clone().find(|position| line.at(*position) == '因');
    let verb = line.find(Cue::Moved, &clause).map(|word| word.start);
    let end = reason.into_iter().chain(verb).min().unwrap_or(clause.end);
    words_in(marked, &(clause.start..end))
}

/// The words of the nearest other clause of its sentence.
fn in_other_clauses(site: &Site) -> Option<String> {
    let marked = &site.notice[site.row];
    let line = site.line();
    let follows_a_date = marked.days.iter().any(|day| day.span.end <= site.day.span.start);
    if follows_a_date && line.has(Cue::Moved, &site.clause) {
        return beside_its_former_date(site);
    }
    let neighbours = [
        site.clause.end + 1..site.sentence.end,
        site.sentence.start..site.clause.start,
    ];
    let mut clauses = neighbours.iter().flat_map(|span| clauses_of(line, span));
    let is_a_place = |clause: &Span| line.opening(Cue::PlaceLabel, clause).is_some();
    let beside = clauses.find_map(|clause| words_in(marked, &clause).filter(|_| !is_a_place(&clause)));
    // A date on a line of its own is the heading of what follows it.
    let below = site.below().next().filter(|next| {
        site.day.span.len() + 2 >= line.len()
            && [Cue::TimeLabel, Cue::PlaceLabel]
                .into_iter()
                .all(|label| next.line.value_of(label).is_none())
    });
    beside.or_else(|| opening_of(below?, below?.line.len()))
}

fn clauses_of(line: &Line, span: &Span) -> impl Iterator<Item = Span> {
    let mut start = span.start;
    std::iter::from_fn(move || {
        let clause = (start < span.end).then(|| start..line.clause_around(&(start..start)).end.min(span.end))?;
        start = clause.end + 1;
        Some(clause)
    })
}

/// What the notice says that the item is about: its own heading in a list, else the subject, the sender or the opening.
fn heading(site: &Site) -> Option<String> {
    let above = &site.notice[..site.row];
    let is_a_list_heading = |marked: &&Marked| {
        let line = &marked.line;
        marked.days.is_empty() && line.len() < 24 && !line.folded.contains(&':') && bullet_end(line) > 0
    };
    let nearest = above
        .iter()
        .rev()
        .take(4)
        .find(is_a_list_heading)
        .and_then(|marked| opening_of(marked, marked.line.len()));
    let subject = || {
        site.notice.iter().find_map(|marked| {
            let value = marked.line.value_of(Cue::SubjectLabel)?;
            words_in(marked, &clauses_of(&marked.line, &value).next()?)
        })
    };
    let sender = || {
        let line = &site.notice.first()?.line;
        let close = line.folded.iter().position(|c| "】]".contains(*c))?;
        "【[".contains(line.at(0)).then(|| line.text(&(1..close)))
    };
    let opening = || {
        let in_lines_above = above.iter().find_map(|marked| opening_of(marked, marked.line.len()));
        in_lines_above.or_else(|| opening_of(&site.notice[site.row], site.clause.start))
    };
    nearest
        .or_else(subject)
        .or_else(sender)
        .or_else(opening)
        .map(|heading| without_genre(&heading))
}

/// The words of the first clause before `end` that are more than a greeting.
fn opening_of(marked: &Marked, end: usize) -> Option<String> {
    let line = &marked.line;
    let is_a_greeting =
        |clause: &Span| line.has(Cue::Greeting, clause) && !clause.clone().any(|position| line.at(position) == '~');
    clauses_of(line, &(0..end))
        .filter(|clause| !is_a_greeting(clause))
        .find_map(|clause| words_in(marked, &clause))
}

/// 校外教學, from a heading such as 向陽國小 三年二班 校外教學通知.
fn without_genre(heading: &str) -> String {
    let line = Line::new(heading);
    let mut span = line.whole();
    if let Some(genre) = line.closing(Cue::Genre, &span) {
        span.end = genre.start;
        let last_word = span
            .clone()
            .rfind(|position| line.at(*position) == ' ')
            .map_or(0, |space| space + 1);
        if last_word < span.end && is_han(line.at(last_word)) {
            span.start = last_word;
        }
    } else if let Some(genre) = line.opening(Cue::Genre, &span) {
        span.start = genre.end;
    }
    trimmed(&line, span).unwrap_or(heading.to_owned())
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
    let is_a_decimal = ". ".contains(line.at(number_end))
        && line.at(number_end + 1).is_ascii_digit()
        && !line
            .folded_text(&(number_end..line.len().min(number_end + 4)))
            .contains('/');
    let is_a_number =
        (1..=2).contains(&(number_end - first_word)) && ".、)|\u{fe0f} ".contains(line.at(number_end)) && !is_a_decimal;
    if is_a_number { number_end + 1 } else { first_word }
}

/// The words in `span` without its dates, hours and filler, if any are left.
fn words_in(marked: &Marked, span: &Span) -> Option<String> {
    words_without(marked, span, None)
}

/// The same, without `place` either.
fn words_without(marked: &Marked, span: &Span, place: Option<&Span>) -> Option<String> {
    let line = &marked.line;
    let mut holes: Vec<&Span> = marked
        .days
        .iter()
        .map(|day| &day.span)
        .chain(marked.clocks.iter().map(|clock| &clock.span))
        .chain(place)
        .collect();
    holes.sort_by_key(|hole| hole.start);
    let greeting = line
        .find(Cue::Greeting, span)
        .and_then(|word| (word.end..span.end).find(|position| ":~".contains(line.at(*position))));
    let mut start = greeting.map_or(span.start, |end| end + 1).max(bullet_end(line));
    let mut pieces = Vec::new();
    for hole in holes
        .into_iter()
        .filter(|hole| hole.end > span.start && hole.start < span.end)
        .chain([&(span.end..span.end)])
    {
        // A mark can begin with the 於 that ends a filler word, such as 訂於.
        let shared = usize::from(!hole.is_empty() && "于在".contains(line.at(hole.start)));
        let piece = start..hole.start + shared;
        if !pieces.is_empty() && piece.clone().any(|position| line.at(position) == '→') {
            pieces.push("→".to_owned());
        }
        pieces.extend(trimmed(line, piece));
        start = start.max(hole.end);
    }
    let is_chinese = pieces.iter().any(|piece| piece.contains(is_han));
    let words = pieces.join(if is_chinese { "" } else { " " }).replace(['|', '｜'], " ");
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    (words.chars().filter(|c| c.is_alphabetic()).count() >= 2).then_some(words)
}

/// The text of `span` without the punctuation and filler at its two ends.
pub(super) fn trimmed(line: &Line, mut span: Span) -> Option<String> {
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
        // One character of two is half of a word, as the 起 of 起跑 is.
        let is_one_word = span.len() == 2
            && !span
                .clone()
                .all(|position| line.has(Cue::Filler, &(position..position + 1)));
        let is_no_half = |word: &Span| !is_one_word || word.len() == 2;
        let closing = line.closing(Cue::Filler, &span).or(line.closing(Cue::LeadIn, &span));
        if let Some(word) = closing.filter(|word| is_no_half(word) && line.closing(Cue::WholeWord, &span).is_none()) {
            span.end = word.start;
        } else if let Some(word) = line.opening(Cue::Filler, &span).filter(is_no_half) {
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

pub(super) fn shortened(text: &str) -> String {
    let mut kept = String::new();
    for piece in text.trim().split_inclusive(|c: char| c == ' ' || !c.is_ascii()) {
        if width(&kept) + width(piece) > WIDEST && !kept.is_empty() {
            return format!("{}…", kept.trim_end());
        }
        kept.extend(piece.chars().take(WIDEST));
    }
    kept
}
