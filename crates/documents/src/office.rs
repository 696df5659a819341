//! Word and Excel files. Both come out as lines, with a tab between the cells of a table.

use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, Xlsx};
use quick_xml::events::Event;
use zip::ZipArchive;

use crate::document::{Document, MAX_EXPANDED_BYTES};

const BODY: &str = "word/document.xml";
/// The other parts of a Word file that hold text, by the start of their names. Each section can have its own headers and
/// footers, which are numbered.
const OTHER_PARTS: [(&str, &str); 5] = [
    ("word/header", "Header"),
    ("word/footer", "Footer"),
    ("word/footnotes", "Footnotes"),
    ("word/endnotes", "Endnotes"),
    ("word/comments", "Comments"),
];
/// Elements whose text stands elsewhere too: a text box's copy for old programs, and where a tracked move came from.
const COPIES: [&str; 2] = ["Fallback", "moveFrom"];

pub(super) fn read(bytes: &[u8]) -> Option<Document> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
    // The sizes that an archive declares can be lies, so it is really expanded.
    let mut room = MAX_EXPANDED_BYTES as u64;
    for index in 0..archive.len() {
        room = room.checked_sub(io::copy(&mut archive.by_index(index).ok()?.take(room + 1), &mut io::sink()).ok()?)?;
    }
    if archive.index_for_name(BODY).is_none() {
        return Some(Document {
            text: sheets(bytes)?,
            format: "xlsx".to_owned(),
        });
    }
    let mut names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
    names.sort();
    let mut text_of = |name: &str| paragraphs(&io::read_to_string(archive.by_name(name).ok()?).ok()?);
    let mut text = text_of(BODY)?;
    for (part, label) in OTHER_PARTS {
        for name in names.iter().filter(|name| name.starts_with(part)) {
            if let Some(words) = text_of(name).filter(|words| !words.trim().is_empty()) {
                text += &format!("[{label}]\n{}\n", words.trim());
            }
        }
    }
    Some(Document {
        text,
        format: "docx".to_owned(),
    })
}

fn paragraphs(xml: &str) -> Option<String> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut text = String::new();
    let mut in_words = false;
    let mut in_run = false;
    let end_with = |text: &mut String, trimmed: char, mark: char| {
        text.truncate(text.strip_suffix(trimmed).map_or(text.len(), str::len));
        text.push(mark);
    };
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                "t" => in_words = true,
                "r" => in_run = true,
                name if COPIES.contains(&name) => {
                    reader.read_to_end(tag.name()).ok()?;
                }
                _ => {}
            },
            Event::Text(words) if in_words => text += &words.xml10_content(),
            Event::GeneralRef(name) if in_words => {
                text += &quick_xml::escape::unescape(&format!("&{};", name.xml10_content())).ok()?
            }
            // Outside a run, a tab only sets a tab stop.
            Event::Empty(tag) => match tag.local_name().as_ref() {
                "tab" if in_run => text.push('\t'),
                "br" | "cr" | "p" => text.push('\n'),
                _ => {}
            },
            Event::End(tag) => match tag.local_name().as_ref() {
                "t" => in_words = false,
                "r" => in_run = false,
                "p" => text.push('\n'),
                "tc" => end_with(&mut text, '\n', '\t'),
                "tr" => end_with(&mut text, '\t', '\n'),
                _ => {}
            },
            Event::Eof => return Some(text),
            _ => {}
        }
    }
}

/// Reads cell by cell: a sheet with one cell in each far corner would not fit in memory as a grid.
fn sheets(bytes: &[u8]) -> Option<String> {
    let mut book = Xlsx::new(Cursor::new(bytes)).ok()?;
    let mut text = String::new();
    for name in book.sheet_names() {
        text += &format!("[Sheet {name}]");
        let mut cells = book.worksheet_cells_reader(&name).ok();
        let mut last = None;
        if cells.is_none() {
            text += " [It is a chart, or could not be read.]";
        }
        while let Some(cell) = cells
            .as_mut()
            .map(|cells| cells.next_cell())
            .transpose()
            .ok()?
            .flatten()
        {
            let (row, column) = cell.get_position();
            let value = shown(cell.get_value().clone().into());
            let gap = match last {
                _ if value.is_empty() => continue,
                Some((last_row, last_column)) if last_row == row => column.saturating_sub(last_column),
                _ => {
                    text.push('\n');
                    column
                }
            };
            if text.len() + gap as usize > MAX_EXPANDED_BYTES {
                return None;
            }
            text.extend(std::iter::repeat_n('\t', gap as usize));
            text += &value.replace(['\t', '\n'], " ");
            last = Some((row, column));
        }
        text.push('\n');
    }
    Some(text)
}

fn shown(value: Data) -> String {
    let Data::DateTime(moment) = value else {
        return value.to_string();
    };
    match moment.to_ymd_hms_milli() {
        _ if moment.is_duration() || moment.as_f64() < 1.0 => {
            let sign = if moment.as_f64() < 0.0 { "-" } else { "" };
            let seconds = (moment.as_f64().abs() * 86_400.0).round() as i64;
            format!(
                "{sign}{:02}:{:02}:{:02}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            )
        }
        (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
        (year, month, day, hour, minute, second, _) => {
            format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
        }
    }
}
