//! Lists that people type: Markdown checklists (with Obsidian's marks), todo.txt, and plain lines.

use guanjia_messages::{msg, text};
use jiff::civil::Date;
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag};

use super::table::Table;

const BULLETS: [char; 9] = ['-', '*', '+', '•', '・', '‧', '·', '●', '–'];
/// Each box, and whether its item is done.
const BOXES: [(&str, &str); 16] = [
    ("[ ]", "no"),
    ("[]", "no"),
    ("[\u{3000}]", "no"),
    ("[\u{a0}]", "no"),
    ("[/]", "no"),
    ("[x]", "yes"),
    ("[X]", "yes"),
    ("[v]", "yes"),
    ("[-]", "cancelled"),
    ("☐", "no"),
    ("□", "no"),
    ("⬜", "no"),
    ("☑", "yes"),
    ("☒", "yes"),
    ("✅", "yes"),
    ("✓", "yes"),
];
/// Obsidian's marks, each with the column that the words after it belong in.
const MARKS: [(char, &str); 6] = [
    ('📅', "due"),
    ('⏳', "scheduled date"),
    ('🛫', "start date"),
    ('🔁', "repeat"),
    ('✅', "completed_at"),
    ('➕', "created_at"),
];
const PRIORITY_MARKS: [(char, &str); 5] = [
    ('🔺', "high"),
    ('⏫', "high"),
    ('🔼', "medium"),
    ('🔽', "low"),
    ('⏬', "low"),
];
const MOST_NAMED: usize = 3;
const MAX_HEADING_CHARS: usize = 40;

type Fields = Vec<(String, String)>;

/// What follows a bullet or a number, if `line` starts with one. Neither `-5` nor `1.5` does.
pub(super) fn after_bullet(line: &str) -> Option<&str> {
    let starts_with_digit = |rest: &str| rest.starts_with(char::is_numeric);
    if let Some(rest) = line.strip_prefix(BULLETS) {
        let is_markup = line.starts_with(['*', '+']) && !rest.starts_with(char::is_whitespace);
        return (!starts_with_digit(rest) && !is_markup).then(|| rest.trim_start());
    }
    let number = line.trim_start_matches(['(', '（']);
    let rest = number.trim_start_matches(|c: char| c.is_numeric() || "一二三四五六七八九十".contains(c));
    let is_decimal = rest.strip_prefix('.').is_some_and(starts_with_digit);
    let rest = rest
        .strip_prefix(['.', ')', '、', '．', '）'])
        .filter(|_| rest.len() < number.len())?;
    (!is_decimal).then(|| rest.trim_start())
}

/// The state of the box that `line` starts with, and what follows it.
fn after_box(line: &str) -> Option<(&'static str, &str)> {
    let line = after_bullet(line).unwrap_or(line);
    let (state, rest) = BOXES
        .iter()
        .find_map(|(mark, state)| Some((*state, line.strip_prefix(mark)?)))?;
    let rest = rest.trim_start_matches('\u{fe0f}');
    // `[x](address)` is a link, and `[]` alone is JSON.
    (!rest.starts_with('(') && (!rest.trim().is_empty() || line != "[]")).then(|| (state, rest.trim()))
}

pub(super) fn is_checklist(text: &str) -> bool {
    text.lines().any(|line| after_box(line.trim()).is_some())
}

/// The lines that have words in them, with their numbers. Markdown's comments and fenced code are left out.
fn numbered_lines(text: &str) -> Vec<(usize, &str)> {
    let mut hidden = Vec::new();
    for (event, range) in Parser::new(text).into_offset_iter() {
        let is_comment = text
            .get(range.clone())
            .is_some_and(|block| block.trim().starts_with("<!--"));
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => hidden.push(range),
            Event::Start(Tag::HtmlBlock) if is_comment => hidden.push(range),
            _ => {}
        }
    }
    let mut hidden = hidden.into_iter().peekable();
    let mut lines = Vec::new();
    let mut end = 0;
    for (number, line) in (1..).zip(text.split_inclusive('\n')) {
        let start = end;
        end += line.len();
        while hidden.next_if(|range| range.end <= start).is_some() {}
        let is_hidden = hidden.peek().is_some_and(|range| range.start < end);
        if !is_hidden && line.contains(char::is_alphanumeric) {
            lines.push((number, line.trim()));
        }
    }
    lines
}

/// If some lines have boxes, only those and any bullets among them are todos. Else the same goes for bullets.
pub(super) fn read(text: &str) -> Table {
    let lines = numbered_lines(text);
    let has_boxes = lines
        .iter()
        .any(|(_, line)| line.contains('[') && after_box(line).is_some());
    let has_bullets = 2 * lines.iter().filter(|(_, line)| after_bullet(line).is_some()).count() >= lines.len();
    let is_todo_txt = lines.iter().any(|(_, line)| is_todo_txt(line));
    let mut records = Vec::new();
    let mut left_out = Vec::new();
    let mut heading = "";
    let mut headings = Vec::new();
    for (position, (number, line)) in lines.iter().enumerate() {
        let is_heading = line.starts_with("# ") || line.starts_with("##") || line.ends_with([':', '：']);
        let is_title = position == 0 && lines.len() > 1 && is_name_of_a_list(line);
        let fields = match (after_box(line), after_bullet(line)) {
            (Some((state, rest)), _) => Some([with_marks(rest), vec![field("done", state)]].concat()),
            (None, Some(rest)) if !has_boxes => Some(with_marks(rest)),
            _ if has_boxes || has_bullets || is_heading || is_title => None,
            _ if is_todo_txt => Some(from_todo_txt(line)),
            _ => Some(with_marks(line)),
        };
        match fields {
            Some(fields) => {
                records.push((*number, fields));
                headings.push(heading);
            }
            None if line.starts_with('#') => heading = line.trim_start_matches('#').trim(),
            None => left_out.push(*line),
        }
    }
    // Headings that sort the items are their lists. A lone one is only the page's title.
    if headings.iter().any(|heading| *heading != headings[0]) {
        for ((_, fields), heading) in records.iter_mut().zip(headings) {
            fields.push(field("list", &text::shorten(heading, MAX_HEADING_CHARS)));
        }
    }
    let mut table = Table::of_records(records);
    if !left_out.is_empty() {
        let examples: Vec<String> = left_out
            .iter()
            .take(MOST_NAMED)
            .map(|line| text::shorten(line, 30))
            .collect();
        table.warnings.push(msg!(
            "import-lines-left",
            count = left_out.len(),
            examples = examples.join(" / ")
        ));
    }
    table
}

fn is_name_of_a_list(line: &str) -> bool {
    let name = guanjia_when::text::fold(line);
    [
        "待办",
        "待办事项",
        "清单",
        "todo",
        "todos",
        "to do",
        "to-do",
        "todo list",
        "to-do list",
        "to do list",
        "shopping list",
    ]
    .iter()
    .any(|ending| name == *ending || (!ending.is_ascii() && name.ends_with(ending) && name.chars().count() <= 6))
}

fn field(name: &str, value: &str) -> (String, String) {
    (name.to_owned(), value.to_owned())
}

/// The title of an item, and what its marks say.
fn with_marks(item: &str) -> Fields {
    let is_mark = |c: char| MARKS.iter().chain(&PRIORITY_MARKS).any(|(mark, _)| *mark == c);
    let item = item.replace('\u{fe0f}', "");
    let mut fields = Vec::new();
    // Obsidian puts an anchor at the end of a line that is linked to.
    let anchor = item
        .rsplit_once(" ^")
        .filter(|(_, name)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
    let mut title = anchor.map_or(item.as_str(), |(words, _)| words);
    while let Some((at, mark)) = title.char_indices().rfind(|(_, c)| is_mark(*c)) {
        let (before, rest) = title.split_at(at);
        let words = rest.trim_start_matches(mark).trim();
        // In someone's own words, these are only emoji.
        let is_value = words.parse::<Date>().is_ok() || (mark == '🔁' && words.starts_with("every"));
        match MARKS.iter().find(|(known, _)| *known == mark) {
            Some((_, column)) if is_value => fields.push(field(column, words)),
            None if words.is_empty() => {
                fields.extend(
                    PRIORITY_MARKS
                        .iter()
                        .find(|(known, _)| *known == mark)
                        .map(|(_, level)| field("priority", level)),
                );
            }
            _ => break,
        }
        title = before.trim_end();
    }
    if let Some(struck) = title.strip_prefix("~~").and_then(|rest| rest.strip_suffix("~~")) {
        fields.push(field("status", "done"));
        title = struck;
    }
    let (title, links) = without_markup(title);
    fields.extend([field("title", &title), field("note", &links.join("\n"))]);
    fields
}

/// The words of a line of Markdown, and the addresses that it links to.
fn without_markup(line: &str) -> (String, Vec<String>) {
    if !["**", "](", "[["].iter().any(|markup| line.contains(markup)) {
        return (line.to_owned(), Vec::new());
    }
    let mut words = String::new();
    let mut links = Vec::new();
    for event in Parser::new_ext(line, Options::ENABLE_WIKILINKS) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) | Event::Html(text) => words += &text,
            Event::Start(Tag::Link { dest_url, .. }) if dest_url.contains("://") => links.push(dest_url.to_string()),
            _ => {}
        }
    }
    (words, links)
}

fn todo_txt_priority(word: &str) -> Option<&'static str> {
    match word.as_bytes() {
        b"(A)" => Some("high"),
        b"(B)" => Some("medium"),
        [b'(', b'C'..=b'Z', b')'] => Some("low"),
        _ => None,
    }
}

fn is_todo_txt(line: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    let is_date = |word: &str| word.parse::<Date>().is_ok();
    words.iter().any(|word| word.strip_prefix("due:").is_some_and(is_date))
        || matches!(words[..], ["x", date, ..] if is_date(date))
        || matches!(words[..], [priority, date, ..] if todo_txt_priority(priority).is_some() && is_date(date))
}

/// A line in the format of <https://github.com/todotxt/todo.txt>.
fn from_todo_txt(line: &str) -> Fields {
    let mut words = line.split_whitespace().peekable();
    let mut fields = Vec::new();
    let is_done = words.next_if_eq(&"x").is_some();
    fields.push(field("done", if is_done { "yes" } else { "no" }));
    fields.extend(
        words
            .next_if(|word| todo_txt_priority(word).is_some())
            .and_then(todo_txt_priority)
            .map(|level| field("priority", level)),
    );
    let date_columns: &[&str] = if is_done {
        &["completed_at", "created_at"]
    } else {
        &["created_at"]
    };
    for column in date_columns {
        fields.extend(
            words
                .next_if(|word| word.parse::<Date>().is_ok())
                .map(|date| field(column, date)),
        );
    }
    let mut title = Vec::new();
    for word in words {
        let has_list = fields.iter().any(|(name, _)| name == "list");
        match (word.split_once(':'), word.strip_prefix('+')) {
            (Some(("due", date)), _) => fields.push(field("due", date)),
            (Some(("pri", letter)), _) => {
                fields.extend(todo_txt_priority(&format!("({letter})")).map(|level| field("priority", level)))
            }
            (Some(("rec", every)), _) => fields.push(field("repeat", every.trim_start_matches('+'))),
            (_, Some(project)) if !has_list && project.starts_with(char::is_alphabetic) => {
                fields.push(field("list", project))
            }
            _ => title.push(word),
        }
    }
    fields.push(field("title", &title.join(" ")));
    fields
}
