//! The text being typed. It is edited by grapheme and laid out by cell width.

use guanjia_messages::text::printable;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

/// The input field, stored as the text before the caret and the text after it.
#[derive(Default)]
pub struct Editor {
    before: String,
    after: String,
    /// The width of the last layout, for moving up and down.
    width: usize,
}

/// How far a key moves the caret, or how much it deletes.
#[derive(Clone, Copy)]
pub enum Reach {
    /// One grapheme.
    Character,
    /// One word.
    Word,
    /// Up to the edge of the line.
    Line,
}

/// A row and a column.
type Caret = (usize, usize);

impl Editor {
    /// All of the text.
    pub fn text(&self) -> String {
        [self.before.as_str(), &self.after].concat()
    }

    /// The text up to the caret.
    pub fn before_caret(&self) -> &str {
        &self.before
    }

    /// The length of the text in bytes.
    pub fn len(&self) -> usize {
        self.before.len() + self.after.len()
    }

    /// Whether nothing has been typed.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Replaces all of the text, and puts the caret at its end.
    pub fn set(&mut self, text: &str) {
        self.after.clear();
        self.replace_from(0, text);
    }

    /// Types `text` at the caret.
    pub fn insert(&mut self, text: &str) {
        self.before += &printable(&text.replace("\r\n", "\n").replace('\r', "\n"));
    }

    /// Puts `text` in place of what is between `start` and the caret.
    pub fn replace_from(&mut self, start: usize, text: &str) {
        self.before.truncate(self.before.floor_char_boundary(start));
        self.insert(text);
    }

    /// Removes and returns the character, word or part of a line before the caret.
    pub fn cut_back(&mut self, reach: Reach) -> String {
        let start = match reach {
            Reach::Character => self.before.grapheme_indices(true).next_back().map(|(at, _)| at),
            Reach::Word => self
                .before
                .trim_end()
                .split_word_bound_indices()
                .next_back()
                .map(|(at, _)| at),
            Reach::Line => self.before.rfind('\n').map(|at| at + 1),
        };
        self.before.split_off(start.unwrap_or(0))
    }

    /// Removes and returns the character, word or part of a line after the caret.
    pub fn cut_ahead(&mut self, reach: Reach) -> String {
        let end = match reach {
            Reach::Character => self.after.graphemes(true).next().map(str::len),
            Reach::Word => self
                .after
                .unicode_word_indices()
                .next()
                .map(|(at, word)| at + word.len()),
            Reach::Line => self.after.find('\n'),
        };
        self.after.drain(..end.unwrap_or(self.after.len())).collect()
    }

    /// Moves the caret back.
    pub fn left(&mut self, reach: Reach) {
        let passed = self.cut_back(reach);
        self.after.insert_str(0, &passed);
    }

    /// Moves the caret forward.
    pub fn right(&mut self, reach: Reach) {
        let passed = self.cut_ahead(reach);
        self.before += &passed;
    }

    /// Moves the caret up or down by `rows` screen rows. Returns `false` if there is no such row.
    pub fn move_rows(&mut self, rows: isize) -> bool {
        let mut text = self.text();
        let (row, column) = self.caret();
        let Some(wanted) = row.checked_add_signed(rows) else {
            return false;
        };
        let on_row = places(&text, self.width).filter(|(_, _, place)| place.0 == wanted && place.1 <= column);
        let Some((at, ..)) = on_row.last() else { return false };
        self.after = text.split_off(at);
        self.before = text;
        true
    }

    /// Wraps the text to `width`, and returns the rows and the caret's position in them.
    pub fn layout(&mut self, width: usize) -> (Vec<String>, Caret) {
        self.width = width;
        let mut rows: Vec<String> = Vec::new();
        for (_, shown, (row, _)) in places(&self.text(), width) {
            rows.resize(row + 1, String::new());
            rows[row] += shown;
        }
        (rows, self.caret())
    }

    fn caret(&self) -> Caret {
        places(&self.text(), self.width)
            .find(|(at, ..)| *at >= self.before.len())
            .map_or((0, 0), |(.., place)| place)
    }
}

/// Yields each grapheme's byte offset, the text drawn for it and its position on screen. A final, empty item marks the
/// end of the text.
fn places(text: &str, width: usize) -> impl Iterator<Item = (usize, &str, Caret)> {
    let mut next: Caret = (0, 0);
    text.grapheme_indices(true)
        .chain([(text.len(), "")])
        .map(move |(at, grapheme)| {
            let shown = match grapheme {
                "\n" => "",
                "\t" => "    ",
                other => other,
            };
            let place = if next.1 > 0 && next.1 + shown.width() > width {
                (next.0 + 1, 0)
            } else {
                next
            };
            next = if grapheme == "\n" {
                (place.0 + 1, 0)
            } else {
                (place.0, place.1 + shown.width())
            };
            (at, shown, place)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_key_deletes_one_character_as_people_count_them() {
        let mut editor = Editor::default();
        editor.insert("a倒👨‍👩‍👧e\u{301}🇹🇼");
        let deleted: Vec<String> = (0..6).map(|_| editor.cut_back(Reach::Character)).collect();
        assert_eq!(deleted, ["🇹🇼", "e\u{301}", "👨‍👩‍👧", "倒", "a", ""]);
    }

    #[test]
    fn a_wide_character_is_never_split_and_the_caret_follows_the_cells() {
        let mut editor = Editor::default();
        editor.insert("a倒垃圾\r\nxy");
        assert_eq!(
            editor.layout(4),
            (vec!["a倒".to_owned(), "垃圾".to_owned(), "xy".to_owned()], (2, 2))
        );
        assert!(editor.move_rows(-1) && editor.before_caret() == "a倒垃");
        assert!(editor.move_rows(-1) && editor.before_caret() == "a" && !editor.move_rows(-1));
    }
}
