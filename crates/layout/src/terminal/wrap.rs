//! Wraps text to a width in terminal cells. Untrusted text passes through here, and any character that could control
//! the terminal is replaced by its escape sequence.

use guanjia_messages::text::printable;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// Chinese can break between any two characters, but not before one of these.
const CLOSING: &str = "，。、；：！？）」』】》…,.;:!?)";

/// Wraps `text`, which is all in one `style`.
pub fn paragraph(text: &str, style: Style, width: usize) -> Vec<Line<'static>> {
    wrap(&[Span::styled(text, style)], width)
}

/// Breaks at line ends, after spaces and around wide characters, and anywhere in a word that is too long.
pub fn wrap(spans: &[Span], width: usize) -> Vec<Line<'static>> {
    let safe = |span: &Span| {
        (
            printable(&span.content.replace("\r\n", "\n")).replace('\t', "    "),
            span.style,
        )
    };
    let pieces: Vec<(String, Style)> = spans.iter().map(safe).collect();
    let mut lines = Vec::new();
    let mut row = Vec::<(&str, Style)>::new();
    let mut used = 0;
    let mut last_break = 0;
    for (grapheme, style) in pieces
        .iter()
        .flat_map(|(text, style)| text.graphemes(true).map(move |one| (one, *style)))
    {
        let previous = row.last().map_or("", |(previous, _)| previous);
        // The space at which a line breaks is not drawn.
        if grapheme == "\n" || (grapheme == " " && previous != " " && used + 1 > width) {
            lines.push(line(row.drain(..)));
            (used, last_break) = (0, 0);
            continue;
        }
        if previous == " " || ((previous.width() > 1 || grapheme.width() > 1) && !CLOSING.contains(grapheme)) {
            last_break = row.len();
        }
        while used + grapheme.width() > width && !row.is_empty() {
            // A word that would leave most of the line empty, such as a path, is broken instead.
            let end = if last_break * 3 > row.len() {
                last_break
            } else {
                row.len()
            };
            lines.push(line(row.drain(..end)));
            (used, last_break) = (row.iter().map(|(one, _)| one.width()).sum(), 0);
        }
        used += grapheme.width();
        row.push((grapheme, style));
    }
    if !row.is_empty() {
        lines.push(line(row.into_iter()));
    }
    lines
}

fn line<'a>(graphemes: impl Iterator<Item = (&'a str, Style)>) -> Line<'static> {
    let mut spans: Vec<Span> = Vec::new();
    for (grapheme, style) in graphemes {
        match spans.last_mut() {
            Some(last) if last.style == style => last.content.to_mut().push_str(grapheme),
            _ => spans.push(Span::styled(grapheme.to_owned(), style)),
        }
    }
    spans.into()
}

/// Puts `mark` before the first line. The others get it too if it `repeats`, and otherwise as many spaces.
pub fn indented(mut lines: Vec<Line<'static>>, mark: Span<'static>, repeats: bool) -> Vec<Line<'static>> {
    for (index, line) in lines.iter_mut().enumerate() {
        line.spans.insert(
            0,
            if index == 0 || repeats {
                mark.clone()
            } else {
                " ".repeat(mark.width()).into()
            },
        );
    }
    lines
}
