//! The text of one page, in its lines. lopdf's own extraction starts a line at every change of font, and a Chinese
//! document changes font around every number.

use lopdf::content::{Content, Operation};
use lopdf::{Document, Encoding, Object, ObjectId};
use unicode_normalization::UnicodeNormalization;

use crate::document::MAX_EXPANDED_BYTES;
use crate::without_stray_spaces;

/// Baselines that are this many points apart are different lines.
const LINE_GAP: f32 = 3.0;
/// A step of this many thousandths of the font's size between two glyphs is a space.
const WORD_GAP: f32 = 100.0;

/// An affine transformation, as PDF writes it.
#[derive(Clone, Copy)]
struct Matrix([f32; 6]);

impl Matrix {
    const IDENTITY: Self = Self::translation(0.0, 0.0);

    const fn translation(x: f32, y: f32) -> Self {
        Self([1.0, 0.0, 0.0, 1.0, x, y])
    }

    /// This, and then `outer`.
    fn within(self, outer: Self) -> Self {
        let [a, b, c, d, x, y] = self.0;
        let o = outer.0;
        let turned = |x: f32, y: f32| [x * o[0] + y * o[2], x * o[1] + y * o[3]];
        let [[a, b], [c, d], [x, y]] = [turned(a, b), turned(c, d), turned(x, y)];
        Self([a, b, c, d, x + o[4], y + o[5]])
    }

    /// How far the origin is across the direction of writing, so that a page that is turned has lines too.
    fn baseline(self) -> f32 {
        let [a, b, _, _, x, y] = self.0;
        (a * y - b * x) / a.hypot(b)
    }
}

/// What has been written so far, and where the next text goes.
struct Pen {
    text: String,
    page: Matrix,
    saved: Vec<Matrix>,
    line: Matrix,
    last_baseline: f32,
}

impl Pen {
    fn follow(&mut self, operation: &Operation) {
        let numbers: Vec<f32> = operation
            .operands
            .iter()
            .filter_map(|operand| operand.as_float().ok())
            .collect();
        match (operation.operator.as_str(), &numbers[..]) {
            ("q", _) => self.saved.push(self.page),
            ("Q", _) => self.page = self.saved.pop().unwrap_or(self.page),
            ("cm", &[a, b, c, d, x, y]) => self.page = Matrix([a, b, c, d, x, y]).within(self.page),
            ("Tm", &[a, b, c, d, x, y]) => self.line = Matrix([a, b, c, d, x, y]),
            ("Td" | "TD", &[x, y]) => self.line = Matrix::translation(x, y).within(self.line),
            ("T*" | "'" | "\"", _) => self.text.push('\n'),
            ("BT", _) => {
                self.line = Matrix::IDENTITY;
                self.text.push(' ');
            }
            _ => {}
        }
    }

    fn write(&mut self, shown: &Object, font: &Encoding) {
        let baseline = self.line.within(self.page).baseline();
        if (baseline - std::mem::replace(&mut self.last_baseline, baseline)).abs() > LINE_GAP {
            self.text.push('\n');
        }
        for part in shown.as_array().map_or(std::slice::from_ref(shown), Vec::as_slice) {
            match (part.as_str(), part.as_float()) {
                (Ok(bytes), _) => self.text += &Document::decode_text(font, bytes).unwrap_or_default(),
                (_, Ok(step)) if -step > WORD_GAP => self.text.push(' '),
                _ => {}
            }
        }
    }
}

pub(super) fn text_of(pdf: &Document, page: ObjectId) -> Option<String> {
    let fonts: Vec<(Vec<u8>, Encoding)> = pdf
        .get_page_fonts(page)
        .ok()?
        .into_iter()
        .filter_map(|(name, font)| Some((name, font.get_font_encoding_with_limit(pdf, MAX_EXPANDED_BYTES).ok()?)))
        .collect();
    let content = Content::decode(&pdf.get_page_content_with_limit(page, MAX_EXPANDED_BYTES).ok()?).ok()?;
    let mut pen = Pen {
        text: String::new(),
        page: Matrix::IDENTITY,
        saved: Vec::new(),
        line: Matrix::IDENTITY,
        last_baseline: 0.0,
    };
    let mut font = None;
    for operation in &content.operations {
        pen.follow(operation);
        match (operation.operator.as_str(), &operation.operands[..], font) {
            ("Tf", [Object::Name(wanted), ..], _) => {
                font = fonts
                    .iter()
                    .find(|(name, _)| name == wanted)
                    .map(|(_, encoding)| encoding);
            }
            ("Tj" | "TJ" | "'" | "\"", [.., shown], Some(font)) => pen.write(shown, font),
            _ => {}
        }
    }
    let text: String = pen.text.chars().map(ordinary).collect();
    let lines = text
        .lines()
        .map(|line| without_stray_spaces(&line.split_whitespace().collect::<Vec<_>>().join(" ")));
    Some(lines.filter(|line| !line.is_empty()).collect::<Vec<_>>().join("\n"))
}

/// The character that `c` looks like, if it is a radical. A font has one glyph for ⽉ and 月, and a PDF often names the first.
fn ordinary(c: char) -> char {
    const UNMAPPED: [&str; 2] = ["⺠⻄⻑⻘⻝⻣⻤⻩", "民西長青食骨鬼黃"];
    if !('\u{2e80}'..='\u{2fdf}').contains(&c) {
        return c;
    }
    let listed = UNMAPPED[0]
        .chars()
        .zip(UNMAPPED[1].chars())
        .find(|(radical, _)| *radical == c);
    listed.map(|(_, character)| character).or(c.nfkc().next()).unwrap_or(c)
}
