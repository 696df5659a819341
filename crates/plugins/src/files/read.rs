//! The tools that list, read and search files. File names and contents both count as outside text, which is
//! text that neither the owner nor the program wrote.

use guanjia_documents::Document;
use guanjia_engine::services::documents;
use guanjia_engine::services::files::{Location, Walk};
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg, text};
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The length of a page. It fits in a tool result even if every character is escaped.
const PAGE_CHARS: usize = 5500;
const MAX_LISTED: usize = 150;
const MAX_HITS: usize = 40;
const MAX_WORDS_CHARS: usize = 200;
const HIT_CHARS: usize = 160;
/// A search reads no more than this in all.
const MAX_SEARCHED_BYTES: u64 = 64 << 20;

/// Records that the conversation has read outside text from `location`.
fn expose(cx: &Context, location: &Location) {
    cx.read_outside(location.real(cx).display().to_string());
}

/// A call that reads `location`, with the `plan` that is made of it.
pub(super) fn prepared<P>(cx: &Context, location: Location, plan: impl FnOnce(Location) -> P) -> Result<Prepared<P>> {
    let preview = cx.say(msg!("file-will-read", path = &*location.real(cx)));
    Ok(Prepared::new(location.read_effect(), plan(location), preview))
}

#[derive(Serialize)]
pub(super) struct Lines {
    lines: Vec<String>,
    /// A note that there were more lines, if the list was cut short.
    #[serde(skip_serializing_if = "Option::is_none")]
    cut: Option<String>,
}

impl Lines {
    fn new(cx: &Context, folder: &Location, mut lines: Vec<String>, limit: usize, is_whole: bool) -> Self {
        if !lines.is_empty() {
            expose(cx, folder);
        }
        let cut = (lines.len() > limit || !is_whole).then(|| cx.say(msg!("files-more")));
        lines.truncate(limit);
        Self { lines, cut }
    }

    fn view(&self) -> View {
        View::default().list(self.lines.clone()).notes(self.cut.clone())
    }
}

pub(super) struct List;

/// List the files under a folder, with their sizes.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ListArgs {
    path: Option<String>,
}

impl Tool for List {
    const NAME: &'static str = "list_files";
    const OFFER: Offer = Offer::OnRequest;
    const IS_INDEPENDENT: bool = true;
    type Args = ListArgs;
    type Plan = Location;
    type Output = Lines;

    fn prepare(&self, cx: &Context, args: ListArgs) -> Result<Prepared<Location>> {
        prepared(cx, Location::find(cx, args.path.as_deref().unwrap_or("."))?, |folder| {
            folder
        })
    }

    fn run(&self, run: &mut Run, folder: Location) -> Result<Lines> {
        let Walk { files, is_whole } = folder.walk(run)?;
        let lines = files
            .iter()
            .map(|(file, size)| format!("{} ({size} B)", file.as_seen()))
            .collect();
        Ok(Lines::new(run, &folder, lines, MAX_LISTED, is_whole))
    }

    fn view(&self, _: &Context, lines: &Lines) -> View {
        lines.view()
    }
}

pub(super) struct Read;

/// Read a page of a text, PDF, docx or xlsx file; or see a picture, such as a chart you made.
#[derive(Deserialize, JsonSchema)]
pub(super) struct ReadArgs {
    path: String,
    /// The next_offset of the page before
    offset: Option<usize>,
}

#[derive(Serialize)]
pub(super) struct Page {
    format: String,
    total_characters: usize,
    /// Where the rest starts, when this is not all.
    next_offset: Option<usize>,
    text: String,
}

impl Tool for Read {
    const NAME: &'static str = "read_file";
    const OFFER: Offer = Offer::OnRequest;
    const IS_INDEPENDENT: bool = true;
    type Args = ReadArgs;
    type Plan = (Location, usize);
    type Output = Page;

    fn prepare(&self, cx: &Context, args: ReadArgs) -> Result<Prepared<(Location, usize)>> {
        prepared(cx, Location::find(cx, &args.path)?, |file| {
            (file, args.offset.unwrap_or(0))
        })
    }

    fn run(&self, run: &mut Run, (path, offset): (Location, usize)) -> Result<Page> {
        let bytes = path.existing(run)?;
        let document = match guanjia_documents::media(&bytes) {
            Some(media) => {
                run.show_model(&path.as_seen(), media);
                Some(Document {
                    text: "[It follows these results.]".to_owned(),
                    format: "picture or audio".to_owned(),
                })
            }
            None => documents::read(run, &bytes, usize::MAX, guanjia_documents::PATIENCE),
        };
        let document = document.ok_or_else(|| Error::invalid(msg!("file-not-text", path = path.as_seen())))?;
        expose(run, &path);
        let total_characters = document.text.chars().count();
        let next_offset = Some(offset.saturating_add(PAGE_CHARS)).filter(|next| *next < total_characters);
        let text = document.text.chars().skip(offset).take(PAGE_CHARS).collect();
        Ok(Page {
            format: document.format,
            total_characters,
            next_offset,
            text,
        })
    }

    fn view(&self, _: &Context, page: &Page) -> View {
        View::of(&page.text)
    }
}

pub(super) struct Search;

/// Find the lines that contain some text, in either script and any case.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SearchArgs {
    text: String,
    /// A folder or a file
    path: Option<String>,
}

impl Tool for Search {
    const NAME: &'static str = "search_files";
    const OFFER: Offer = Offer::OnRequest;
    const IS_INDEPENDENT: bool = true;
    type Args = SearchArgs;
    type Plan = (Location, String);
    type Output = Lines;

    fn prepare(&self, cx: &Context, args: SearchArgs) -> Result<Prepared<(Location, String)>> {
        let wanted = checked_text(msg!("field-sought"), &args.text, MAX_WORDS_CHARS)?;
        let folder = Location::find(cx, args.path.as_deref().unwrap_or("."))?;
        prepared(cx, folder, |folder| (folder, fold(&wanted)))
    }

    fn run(&self, run: &mut Run, (folder, wanted): (Location, String)) -> Result<Lines> {
        let Walk { files, mut is_whole } = folder.walk(run)?;
        let mut hits = Vec::new();
        let mut searched = 0;
        for (path, size) in &files {
            if hits.len() > MAX_HITS || searched > MAX_SEARCHED_BYTES {
                is_whole = false;
                break;
            }
            let Ok(bytes) = path.existing(run) else {
                is_whole = false;
                continue;
            };
            searched += size;
            let content = documents::read(run, &bytes, usize::MAX, guanjia_documents::PATIENCE)
                .map(|document| document.text)
                .unwrap_or_default();
            let found = (1..)
                .zip(content.lines())
                .filter(|(_, line)| fold(line).contains(&wanted))
                .take(MAX_HITS + 1);
            hits.extend(found.map(|(number, line): (usize, _)| {
                format!("{}:{number}: {}", path.as_seen(), text::shorten(line.trim(), HIT_CHARS))
            }));
        }
        Ok(Lines::new(run, &folder, hits, MAX_HITS, is_whole))
    }

    fn view(&self, _: &Context, lines: &Lines) -> View {
        lines.view()
    }
}
