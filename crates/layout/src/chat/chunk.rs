//! Splits an outgoing message into chunks, each small enough for a chat platform to accept as one message.

use std::path::PathBuf;

use guanjia_engine::chats::{OutgoingMessage, Segment};
use guanjia_messages::Part;
use unicode_segmentation::UnicodeSegmentation;

use super::rich::{Run, plain, push, runs};

/// A long line is cut into pieces of about this many bytes, each of which fits any platform whatever is in it.
const PIECE_BYTES: usize = 120;

/// The content of one message on a chat platform.
pub enum Chunk {
    /// Some of the text.
    Text(Vec<Run>),
    /// A file to attach.
    File(PathBuf),
}

/// Splits `outgoing_message` into chunks whose text `fits`. Files come first, so that the buttons end up under the text.
/// The same message always gives the same chunks, which lets a retry skip those already sent.
pub fn chunks(outgoing_message: &OutgoingMessage, fits: impl Fn(&[Run]) -> bool) -> Vec<Chunk> {
    let parts = outgoing_message.passages.iter().flat_map(|passage| match passage {
        Segment::View(view) => view.parts(),
        Segment::Markdown(_) => &[],
    });
    let files = parts.filter_map(|part| {
        if let Part::File(path) = part {
            Some(Chunk::File(path.into()))
        } else {
            None
        }
    });
    files
        .chain(split(&runs(outgoing_message), fits).into_iter().map(Chunk::Text))
        .collect()
}

/// Splits `text` into messages that each satisfy `fits`. It cuts between lines where it can, otherwise between words,
/// and for a long word between graphemes.
fn split(text: &[Run], fits: impl Fn(&[Run]) -> bool) -> Vec<Vec<Run>> {
    let atoms: Vec<_> = text
        .iter()
        .flat_map(|run| pieces(&run.text).map(|piece| (run.style, piece)))
        .collect();
    let joined = |atoms: &[(_, &str)]| {
        let mut runs = Vec::new();
        for (style, piece) in atoms {
            push(&mut runs, *style, piece);
        }
        runs
    };
    let mut messages = Vec::new();
    let mut rest = atoms.as_slice();
    while !rest.is_empty() {
        // No message holds more atoms than the largest limit has characters.
        let counts: Vec<usize> = (1..=rest.len().min(5000)).collect();
        let most = counts.partition_point(|count| fits(&joined(&rest[..*count]))).max(1);
        let whole_lines = rest[..most]
            .iter()
            .rposition(|(_, piece)| piece.ends_with('\n'))
            .filter(|_| most < rest.len());
        let (message, after) = rest.split_at(whole_lines.map_or(most, |last| last + 1));
        messages.push(joined(message));
        rest = after;
    }
    messages.retain(|message| !plain(message).trim().is_empty());
    messages
}

/// Splits `text` after each line break and space, and cuts any piece longer than `PIECE_BYTES`.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['\n', ' ']).flat_map(|mut word| {
        std::iter::from_fn(move || {
            let ends = word.grapheme_indices(true).map(|(at, grapheme)| at + grapheme.len());
            let end = ends
                .take_while(|end| *end <= PIECE_BYTES)
                .last()
                .unwrap_or_else(|| word.floor_char_boundary(PIECE_BYTES));
            let (piece, rest) = word.split_at_checked(end).filter(|_| end > 0)?;
            word = rest;
            Some(piece)
        })
    })
}

#[test]
fn whatever_the_text_no_message_is_over_the_limit_and_nothing_is_lost() {
    use super::rich::Style;
    let mut random = fastrand::Rng::with_seed(7);
    let bits = ["字", "word ", "👨‍👩‍👧", "\n", "\u{301}", "𠮷"];
    for _ in 0..200 {
        let mut text = Vec::new();
        for _ in 0..random.usize(1..20) {
            let bit = bits[random.usize(..bits.len())].repeat(random.usize(1..300));
            push(
                &mut text,
                [Style::Plain, Style::Bold, Style::Block][random.usize(..3)],
                &bit,
            );
        }
        let fits = |runs: &[Run]| plain(runs).encode_utf16().count() <= 500;
        let messages = split(&text, fits);
        assert!(messages.iter().all(|message| fits(message)));
        assert_eq!(
            plain(&messages.concat()).replace(['\n', ' '], ""),
            plain(&text).replace(['\n', ' '], "")
        );
    }
}
