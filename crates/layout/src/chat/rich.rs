//! Converts views and Markdown to runs of styled text, which each channel then renders in its platform's format.

use guanjia_engine::chats::{OutgoingMessage, Segment};
use guanjia_messages::text::printable;
use guanjia_messages::{Part, View};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A table with more columns than this is sent as an aligned code block. Narrower ones read better on a phone as plain
/// lines.
const MOST_LOOSE_COLUMNS: usize = 6;

/// How a run of text looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Style {
    /// Ordinary text.
    #[default]
    Plain,
    /// Strong emphasis, or a heading.
    Bold,
    /// Emphasis.
    Italic,
    /// Struck through.
    Struck,
    /// Code within a line.
    Code,
    /// Lines in a font of fixed width.
    Block,
}

/// A span of text in one style.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    /// Its style.
    pub style: Style,
    /// Its text.
    pub text: String,
}

/// The text of `runs` without their styles.
pub fn plain(runs: &[Run]) -> String {
    runs.iter().map(|run| run.text.as_str()).collect()
}

/// Adds `text` to `runs`, joining it to the last if they have the same style.
pub(super) fn push(runs: &mut Vec<Run>, style: Style, text: &str) {
    match runs.last_mut() {
        Some(last) if last.style == style => last.text.push_str(text),
        _ => runs.extend((!text.is_empty()).then(|| Run {
            style,
            text: text.to_owned(),
        })),
    }
}

/// Converts all the text of `outgoing_message` to styled runs.
pub fn runs(outgoing_message: &OutgoingMessage) -> Vec<Run> {
    let mut writer = Writer::default();
    for passage in &outgoing_message.passages {
        match passage {
            Segment::View(view) => view.parts().iter().for_each(|part| writer.part(part)),
            Segment::Markdown(text) => {
                for event in Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
                    writer.event(event);
                }
            }
        }
        writer.end_line(2);
    }
    writer.runs
}

#[derive(Default)]
struct Writer {
    runs: Vec<Run>,
    /// The number of line breaks to write before the next text.
    breaks: usize,
    styles: Vec<Style>,
    /// The next number of each open list, or none for bullets.
    lists: Vec<Option<u64>>,
    /// The target of each open link, and the text so far.
    links: Vec<(String, String)>,
    table: Option<Vec<Vec<String>>>,
    /// Whether a list marker has been written and its item's text has not.
    is_at_bullet: bool,
}

impl Writer {
    fn end_line(&mut self, breaks: usize) {
        self.breaks = if self.runs.is_empty() || self.is_at_bullet {
            0
        } else {
            self.breaks.max(breaks)
        };
    }

    fn write(&mut self, style: Style, text: &str) {
        for (_, shown) in &mut self.links {
            shown.push_str(text);
        }
        if let Some(rows) = &mut self.table {
            return rows
                .iter_mut()
                .flatten()
                .last()
                .into_iter()
                .for_each(|cell| cell.push_str(text));
        }
        if self.breaks > 0 {
            // A block of code ends with a line break of its own.
            if let Some(last) = self.runs.last_mut() {
                last.text.truncate(last.text.trim_end_matches('\n').len());
            }
            push(
                &mut self.runs,
                Style::Plain,
                &"\n".repeat(std::mem::take(&mut self.breaks)),
            );
        }
        push(&mut self.runs, style, &printable(text));
        self.is_at_bullet = false;
    }

    fn part(&mut self, part: &Part) {
        match part {
            Part::Heading(text) => self.write(Style::Bold, text),
            Part::List(items) => self.write(Style::Plain, &format!("• {}", items.join("\n• "))),
            Part::Table(rows) if rows.iter().all(|row| row.len() <= MOST_LOOSE_COLUMNS) => {
                let line = |row: &Vec<String>| {
                    row.iter()
                        .filter(|cell| !cell.is_empty())
                        .cloned()
                        .collect::<Vec<_>>()
                        .join(" · ")
                };
                self.write(Style::Plain, &rows.iter().map(line).collect::<Vec<_>>().join("\n"));
            }
            Part::Table(_) | Part::Diff(_) => self.write(Style::Block, &part.plain()),
            Part::Text(_) | Part::Note(_) | Part::Steps(_) => self.write(Style::Plain, &part.plain()),
            Part::File(_) => {}
        }
        self.end_line(1);
    }

    fn event(&mut self, event: Event) {
        let style = self.styles.last().copied().unwrap_or_default();
        match event {
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Code(text) => self.write(Style::Code, &text),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(style, &text),
            Event::SoftBreak | Event::HardBreak => self.end_line(1),
            Event::Rule => self.end_line(2),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag) {
        match tag {
            Tag::Strong | Tag::Heading { .. } => self.styles.push(Style::Bold),
            Tag::Emphasis => self.styles.push(Style::Italic),
            Tag::Strikethrough => self.styles.push(Style::Struck),
            Tag::CodeBlock(_) => {
                self.end_line(2);
                self.styles.push(Style::Block);
            }
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let number = self
                    .lists
                    .last_mut()
                    .and_then(|next| next.replace((*next)?.saturating_add(1)));
                let mark = number.map_or_else(|| "•".to_owned(), |number| format!("{number}."));
                self.end_line(1);
                self.write(
                    Style::Plain,
                    &format!("{}{mark} ", "  ".repeat(self.lists.len().saturating_sub(1).min(8))),
                );
                self.is_at_bullet = true;
            }
            Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. } => {
                self.links.push((dest_url.to_string(), String::new()))
            }
            Tag::Table(_) => self.table = Some(Vec::new()),
            Tag::TableHead | Tag::TableRow => self.table.iter_mut().for_each(|rows| rows.push(Vec::new())),
            Tag::TableCell => {
                if let Some(row) = self.table.iter_mut().flatten().last() {
                    row.push(String::new());
                }
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        if matches!(
            tag,
            TagEnd::Strong | TagEnd::Heading(_) | TagEnd::Emphasis | TagEnd::Strikethrough | TagEnd::CodeBlock
        ) {
            self.styles.pop();
        }
        match tag {
            // A link's target is always shown, so that its text cannot disguise it.
            TagEnd::Link | TagEnd::Image => {
                if let Some((target, _)) = self.links.pop().filter(|(target, shown)| target != shown) {
                    self.write(Style::Plain, &format!(" ( {target} )"));
                }
            }
            TagEnd::Table => {
                let table = View::default().table(self.table.take().unwrap_or_default());
                for part in table.parts() {
                    self.part(part);
                }
                self.end_line(2);
            }
            TagEnd::Item => self.is_at_bullet = false,
            TagEnd::List(_) => {
                self.lists.pop();
                self.end_line(if self.lists.is_empty() { 2 } else { 1 });
            }
            TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::HtmlBlock => self.end_line(2),
            TagEnd::Heading(_) => self.end_line(1),
            _ => {}
        }
    }
}

#[test]
fn markdown_keeps_its_words_and_shows_where_links_lead() {
    let said = "# 標題\n**粗** <b> [這裡](https://a.tw/x)\n\n1. 一\n   - `二`\n2. 三\n\n```\na\n\nb\n```\n|月|元|\n|-|-|\n|九|3|";
    let runs = runs(&OutgoingMessage {
        passages: vec![Segment::Markdown(said.to_owned())],
        buttons: Vec::new(),
    });
    assert_eq!(
        plain(&runs),
        "標題\n粗 <b> 這裡 ( https://a.tw/x )\n\n1. 一\n  • 二\n2. 三\n\na\n\nb\n\n月 · 元\n九 · 3"
    );
    let styled: Vec<_> = runs
        .iter()
        .filter(|run| run.style != Style::Plain)
        .map(|run| (run.style, run.text.as_str()))
        .collect();
    assert_eq!(
        styled,
        [
            (Style::Bold, "標題"),
            (Style::Bold, "粗"),
            (Style::Code, "二"),
            (Style::Block, "a\n\nb")
        ]
    );
}
