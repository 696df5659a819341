//! Plans without a model: first by the owner's rules, then by each file's kind (listed in `kinds.txt`) and year.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use guanjia_messages::{msg, msg_id};
use guanjia_when::Lang;
use wildmatch::WildMatch;

use super::{Board, year};
use crate::organizer::name::{extension, folded};
use crate::organizer::settings;
use crate::organizer::survey::{Found, Survey};

/// A kind with this many files, from more than one year, gets a folder for each year.
const MANY: usize = 20;
/// These are compared with a folded name, so the Chinese is Simplified.
const SCREENSHOT_WORDS: [&str; 6] = ["screenshot", "screen shot", "截图", "萤幕快照", "萤幕撷取", "cleanshot"];
const CAMERA_PREFIXES: [&str; 6] = ["img_", "dsc", "pxl_", "dji_", "line_album", "photo"];
const SNIFFED_BYTES: u64 = 512;

struct Kind {
    english: &'static str,
    chinese: &'static str,
    /// Every name that this kind's folder may have, including `english` and `chinese`, normalized by [`folded`].
    names: Vec<String>,
    extensions: Vec<&'static str>,
}

static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let kind = |line: &'static str| {
        let [english, chinese, others, extensions] =
            line.split('|').map(str::trim).collect::<Vec<_>>().try_into().ok()?;
        let names = [english, chinese]
            .into_iter()
            .chain(others.split(','))
            .map(folded)
            .collect();
        Some(Kind {
            english,
            chinese,
            names,
            extensions: extensions.split_whitespace().collect(),
        })
    };
    include_str!("kinds.txt").lines().skip(1).filter_map(kind).collect()
});

/// A folder's name without the number that [`folder_for`] may have given it.
fn unnumbered(name: &OsStr) -> String {
    let name = folded(name);
    name.strip_suffix(|c: char| c.is_ascii_digit())
        .and_then(|rest| rest.strip_suffix(' '))
        .unwrap_or(&name)
        .to_owned()
}

/// Whether `name` is the name of the folder for some kind of file, such as "Documents".
pub(in crate::organizer) fn is_a_kind(name: &OsStr) -> bool {
    KINDS.iter().any(|kind| kind.names.contains(&unnumbered(name)))
}

/// Returns a matcher for names normalized by [`folded`]. A `pattern` without `*` or `?` matches anywhere in the name.
pub(in crate::organizer) fn matcher(pattern: &str) -> WildMatch {
    WildMatch::new(&folded(if pattern.contains(['*', '?']) {
        pattern.to_owned()
    } else {
        format!("*{pattern}*")
    }))
}

pub(super) fn apply_rules(board: &mut Board) {
    let cx = board.cx;
    for (folder, patterns) in cx.config().get(settings::RULES) {
        let matchers: Vec<WildMatch> = patterns.iter().map(|pattern| matcher(pattern)).collect();
        let why = cx.say(msg!("why-rule", patterns = patterns.join(", ")));
        for index in board.undecided() {
            let file = &board.survey.files[index];
            let name = folded(board.survey.files[index].name());
            if !matchers.iter().any(|matcher| matcher.matches(&name)) {
                continue;
            }
            let year = folder
                .contains("{year}")
                .then(|| year::of(cx, file, year::taken(&board.survey, file)));
            let folder = folder.replace("{year}", &year.unwrap_or_default().to_string());
            board
                .place(index, folder.as_ref(), &why)
                .unwrap_or_else(|why| board.leave(index, why));
        }
    }
}

pub(super) fn sort(board: &mut Board) {
    let cx = board.cx;
    let open = board.undecided();
    let mut by_kind = BTreeMap::<&str, Vec<(usize, i16)>>::new();
    for (done, index) in open.iter().enumerate().take_while(|_| !cx.is_cancelled()) {
        cx.progress(msg!("tidy-looking"), done, open.len());
        let file = &board.survey.files[*index];
        let taken = year::taken(&board.survey, file);
        by_kind
            .entry(kind_of(&board.survey, file, taken.is_some()))
            .or_default()
            .push((*index, year::of(cx, file, taken)));
    }
    for (kind, files) in KINDS.iter().filter_map(|kind| Some((kind, by_kind.get(kind.english)?))) {
        let folder = folder_for(board, kind);
        let years: BTreeSet<i16> = files.iter().map(|(_, year)| *year).collect();
        let is_yearly = kind.english == "Photos"
            || (files.len() >= MANY && years.len() > 1)
            || has_years(&board.survey.root.join(&folder));
        let why = cx.say(msg!(if is_yearly {
            msg_id!("why-kind-and-year")
        } else {
            msg_id!("why-kind")
        }));
        for (index, year) in files {
            if board.survey.files[*index].0.starts_with(&folder) {
                board.leave(*index, msg!("left-in-place"));
                continue;
            }
            let folder = if is_yearly {
                folder.join(year.to_string())
            } else {
                folder.clone()
            };
            board
                .place(*index, &folder, &why)
                .unwrap_or_else(|why| board.leave(*index, why));
        }
    }
}

fn kind_of(survey: &Survey, file: &Found, has_exif_date: bool) -> &'static str {
    let mut extension = extension(&file.0);
    if extension.is_empty() {
        let sniffed = survey.head(file, SNIFFED_BYTES).and_then(|head| infer::get(&head));
        extension = sniffed.map(|kind| kind.extension().to_owned()).unwrap_or_default();
    }
    let name = folded(file.name());
    match KINDS
        .iter()
        .find(|kind| kind.extensions.contains(&extension.as_str()))
        .map_or("Other", |kind| kind.english)
    {
        "Pictures" if SCREENSHOT_WORDS.iter().any(|word| name.contains(word)) => "Screenshots",
        "Pictures" if has_exif_date || CAMERA_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) => "Photos",
        kind => kind,
    }
}

/// Returns the folder for `kind`: an existing one, or else a new one named in the owner's language. A number is added
/// if the name is already taken by something else.
fn folder_for(board: &mut Board, kind: &Kind) -> PathBuf {
    let own = if board.cx.lang() == Lang::ZhTw {
        kind.chinese
    } else {
        kind.english
    };
    let folders = &board.survey.folders;
    let existing = kind.names.iter().flat_map(|name| {
        folders
            .iter()
            .filter(move |folder| unnumbered(folder.as_ref()) == *name)
    });
    let mut names: Vec<String> = existing.cloned().chain([own.to_owned()]).collect();
    names.extend((2..10).map(|number| format!("{own} {number}")));
    names
        .iter()
        .find_map(|name| board.folder(name.as_ref()).ok())
        .unwrap_or_else(|| own.into())
}

fn has_years(folder: &Path) -> bool {
    let is_year = |entry: std::fs::DirEntry| {
        entry
            .file_name()
            .to_str()
            .and_then(|name| name.parse().ok())
            .is_some_and(|year| year::PLAUSIBLE.contains(&year))
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
    };
    std::fs::read_dir(folder).into_iter().flatten().flatten().any(is_year)
}
