//! Renders a model's Markdown as styled lines. The text may end anywhere, as it is rendered while streaming.

use pulldown_cmark::{Alignment, Event, Options, Parser, Tag, TagEnd};
use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use super::table::{self, Cell};
use super::wrap::wrap;
use super::{ACCENT, BOLD, DIM, PLAIN};

/// The padding that `padded` inserts: a Unicode noncharacter, which Markdown treats as a letter.
const PAD: char = '\u{fdd0}';

/// The lines of the Markdown `text`, none of them wider than `width`.
pub fn lines(text: &str, width: usize) -> Vec<Line<'static>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let mut writer = Writer {
        width,
        ..Writer::default()
    };
    for event in Parser::new_ext(&padded(text), options) {
        writer.take(event);
    }
    writer.flush();
    writer.lines
}

/// Inserts `PAD` between `**` and adjacent punctuation, so that `**總計：**三千` is bold. CommonMark otherwise needs a space
/// outside the `**` there, and Chinese has no spaces.
fn padded(text: &str) -> String {
    let is_mark = |c: Option<char>| c.is_some_and(|c| !c.is_alphanumeric() && !c.is_whitespace() && c != '*');
    let mut pieces = text.split("**").peekable();
    let mut padded = String::new();
    while let Some(piece) = pieces.next() {
        padded += piece;
        let Some(next) = pieces.peek() else { break };
        let sides = [piece.chars().next_back(), next.chars().next()];
        let [before, after] =
            sides.map(|side| (is_mark(side) && sides.iter().flatten().any(|c| !c.is_ascii())).then_some(PAD));
        padded.extend(before.into_iter().chain(['*', '*']).chain(after));
    }
    padded
}

#[derive(Default)]
struct Writer {
    width: usize,
    lines: Vec<Line<'static>>,
    /// The text of the current block or table cell.
    spans: Cell,
    styles: Vec<Style>,
    /// What goes before each line, outermost first, and whether it is drawn on every line rather than only the first.
    margins: Vec<(String, bool)>,
    /// The next number of each open list that has numbers.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
    table: Option<(Vec<Alignment>, Vec<Vec<Cell>>)>,
}

impl Writer {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Code(code) => self.write(&code, ACCENT),
            Event::InlineHtml(tag) if matches!(&*tag, "<br>" | "<br/>" | "<br />") => self.write("\n", PLAIN),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text, PLAIN),
            // In a chat, even a soft line break is meant to start a new line.
            Event::SoftBreak | Event::HardBreak => self.write("\n", PLAIN),
            Event::TaskListMarker(is_done) => self.write(if is_done { "[x] " } else { "[ ] " }, PLAIN),
            Event::Rule => {
                self.start_block();
                self.write(&"─".repeat(self.room()), DIM);
            }
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        let style = match &tag {
            Tag::Strong | Tag::TableHead | Tag::Heading { .. } => BOLD,
            Tag::Emphasis => PLAIN.add_modifier(Modifier::ITALIC),
            Tag::Strikethrough => PLAIN.add_modifier(Modifier::CROSSED_OUT),
            Tag::CodeBlock(_) => ACCENT,
            _ => PLAIN,
        };
        self.styles.push(self.style().patch(style));
        match tag {
            Tag::Paragraph | Tag::Heading { .. } | Tag::HtmlBlock => self.start_block(),
            Tag::BlockQuote(_) | Tag::CodeBlock(_) => {
                self.start_block();
                self.margins.push((
                    if matches!(tag, Tag::CodeBlock(_)) { "  " } else { "│ " }.to_owned(),
                    true,
                ));
            }
            Tag::List(first) => {
                self.start_block();
                self.lists.push(first);
            }
            Tag::Item => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                self.margins
                    .push((number.map_or("• ".to_owned(), |number| format!("{number}. ")), false));
            }
            Tag::Table(alignments) => {
                self.start_block();
                self.table = Some((alignments, Vec::new()));
            }
            Tag::TableHead | Tag::TableRow => self.table.iter_mut().for_each(|(_, rows)| rows.push(Vec::new())),
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => self.links.push(dest_url.into_string()),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::Item => {
                self.flush();
                self.margins.pop();
            }
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::TableCell => {
                let cell = std::mem::take(&mut self.spans);
                if let Some(row) = self.table.as_mut().and_then(|(_, rows)| rows.last_mut()) {
                    row.push(cell.clone());
                }
            }
            TagEnd::Table => {
                let (alignments, rows) = self.table.take().unwrap_or_default();
                self.emit(table::lines(&rows, Some(&alignments), self.room()));
            }
            // Where a link really leads is always shown.
            TagEnd::Link | TagEnd::Image => {
                let address = self
                    .links
                    .pop()
                    .filter(|address| self.spans.last().is_none_or(|last| last.content != **address));
                if let Some(address) = address {
                    self.write(&format!(" ({address})"), DIM);
                }
            }
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn write(&mut self, text: &str, style: Style) {
        self.spans
            .push(Span::styled(text.replace(PAD, ""), self.style().patch(style)));
    }

    /// Returns how many margins are drawn. Deeper nesting is not indented further, so that there is always room for
    /// text.
    fn depth(&self) -> usize {
        self.margins.len().min(self.width / 8)
    }

    fn room(&self) -> usize {
        self.width.saturating_sub(
            self.margins
                .iter()
                .take(self.depth())
                .map(|(margin, _)| margin.chars().count())
                .sum(),
        )
    }

    fn start_block(&mut self) {
        self.flush();
        if self.lists.is_empty() && self.lines.last().is_some_and(|last| last.width() > 0) {
            self.lines.push(Line::default());
        }
    }

    fn flush(&mut self) {
        let spans = std::mem::take(&mut self.spans);
        self.emit(wrap(&spans, self.room()));
    }

    fn emit(&mut self, lines: Vec<Line<'static>>) {
        let depth = self.depth();
        for line in lines {
            let margins = self
                .margins
                .iter_mut()
                .take(depth)
                .map(|(margin, repeats)| match repeats {
                    true => Span::styled(margin.clone(), DIM),
                    false => std::mem::replace(margin, " ".repeat(margin.chars().count())).into(),
                });
            self.lines.push(margins.chain(line.spans).collect());
        }
    }
}

#[cfg(test)]
mod tests {
    fn check(markdown: &str, width: usize, expected: &str) {
        let lines: Vec<String> = super::lines(markdown, width)
            .iter()
            .map(|line| line.to_string().trim_end().to_owned())
            .collect();
        assert_eq!(lines.join("\n"), expected);
    }

    #[test]
    fn blocks_are_laid_out_by_cell_width() {
        check(
            "# 帳單\n**總計：**三千\n\n1. one two three four\n   - 倒垃圾\n2. b",
            16,
            "帳單\n\n總計：三千\n\n1. one two three\n   four\n   • 倒垃圾\n2. b",
        );
        check(
            "|月|NT$|\n|-|-:|\n|一月份的水電瓦斯|5|\n|二月|1200|",
            16,
            "月           NT$\n──────────  ────\n一月份的水     5\n電瓦斯\n二月        1200",
        );
        check("> a\n\n```sh\nls\n\n\tcd", 16, "│ a\n\n  ls\n\n      cd");
        check(
            "佔**50%**的是**「房租」**，約10~20或30~40",
            60,
            "佔50%的是「房租」，約10~20或30~40",
        );
        check("一二三四五，六", 10, "一二三四\n五，六");
    }

    #[test]
    fn nothing_is_hidden_and_nothing_reaches_the_terminal_as_a_control() {
        check(
            "a&#27;[2J \u{1b}]0;x\u{7} &#x202e;",
            60,
            "a\\u{1b}[2J \\u{1b}]0;x\\u{7} \\u{202e}",
        );
        check(
            "[bank](http://evil.example) <http://a.example>",
            60,
            "bank (http://evil.example) http://a.example",
        );
    }

    #[test]
    fn any_text_fits_any_width() {
        let pieces = [
            "> ",
            "- ",
            "1. ",
            "|",
            "|-|-|\n",
            "\n",
            "\n\n",
            "```",
            "**",
            "倒垃圾",
            "word ",
            "👨‍👩‍👧",
            "\u{1b}",
            "\t",
            "---",
            "[a](b)",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..2000 {
            let text: String = (0..random.usize(..40))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            let width = random.usize(..70);
            for line in super::lines(&text, width) {
                assert!(
                    line.width() <= width.max(2) && !line.to_string().contains(char::is_control),
                    "{text:?} {width}"
                );
            }
        }
    }
}
