//! Opens the folders and files whose paths the owner writes in a message.

use std::path::PathBuf;

use guanjia_messages::Result;

use super::allowance::{Allowance, checked_folder, is_private};
use crate::plugin::Context;
use crate::protocol::{FrontEnd, Party};
use crate::services::folders;

const MAX_PATH_CHARS: usize = 300;
/// A message with more paths than this is a pasted log or listing, whose paths the owner is not pointing at.
const MAX_PATHS: usize = 8;

/// Opens each folder that `message` names for reading. Of a file's folder, only that file is opened.
pub(crate) fn open_named_in(cx: &Context, message: &str) -> Result<()> {
    let starts = starts_of_paths(message, cx.front_end() != FrontEnd::ChatApp);
    if *cx.caller.party != Party::Owner || starts.len() > MAX_PATHS {
        return Ok(());
    }
    for named in starts
        .into_iter()
        .filter_map(|rest| longest_path(rest, |path| cx.owners_path(path)))
    {
        if let Ok(folder) = checked_folder(cx, named) {
            Allowance::open(cx, &folder)?;
        } else if let Ok(file) = cx.owners_path(named).canonicalize()
            && let (Some(folder), Some(name)) = (file.parent(), file.file_name())
            && file.is_file()
            && file.to_str().is_some()
            && !is_private(cx, &file)
            && !folders::is_off_limits(cx, &file)
        {
            Allowance::change(cx, |allowance| allowance.open_file(folder, name))?;
        }
    }
    Ok(())
}

/// The rest of `message` from each place where a path could start. `./` counts only if the owner `has_a_folder` that
/// they are in.
fn starts_of_paths(message: &str, has_a_folder: bool) -> Vec<&str> {
    let mut starts = Vec::new();
    let mut word_has_a_slash = false;
    let mut previous = ' ';
    for (at, c) in message.char_indices() {
        let rest = message.get(at..).unwrap_or_default();
        let starts_anew =
            rest.starts_with("~/") || (has_a_folder && (rest.starts_with("./") || rest.starts_with("../")));
        let runs_on = previous.is_ascii_alphanumeric() || "/.~_-".contains(previous);
        if !runs_on && (starts_anew || (c == '/' && !word_has_a_slash && !rest.starts_with("//"))) {
            starts.push(rest);
        }
        word_has_a_slash = c == '/' || (word_has_a_slash && (c.is_alphanumeric() || ".~_-%".contains(c)));
        previous = c;
    }
    starts
}

/// The longest start of `text` that exists as a path. Names can hold spaces and Chinese runs on without any, so only
/// the disk can tell where one ends. `None` if what follows shows that a longer path was meant.
fn longest_path(text: &str, on_disk: impl Fn(&str) -> PathBuf) -> Option<&str> {
    let line = text.lines().next()?;
    let ends = line
        .char_indices()
        .take(MAX_PATH_CHARS)
        .map(|(at, c)| at + c.len_utf8());
    let ends: Vec<usize> = ends.collect();
    let (path, after) = ends
        .into_iter()
        .rev()
        .filter_map(|end| line.split_at_checked(end))
        .find(|(path, _)| {
            // A full stop after a folder would be the folder itself.
            !path.ends_with("/.") && on_disk(path).exists()
        })?;
    let word: String = after
        .chars()
        .take_while(|c| c.is_alphanumeric() || "/._-".contains(*c))
        .collect();
    let word = word.trim_end_matches('.');
    // After a folder, 備份.txt is the rest of another name. After a file, Chinese is the rest of the sentence.
    let goes_on = word.starts_with(|c: char| c.is_ascii()) || (on_disk(path).is_dir() && word.contains(['.', '/']));
    (!goes_on).then_some(path)
}

#[test]
fn a_path_ends_where_the_disk_says() {
    let home = tempfile::tempdir().unwrap();
    for folder in ["帳單", "My Notes", "notes"] {
        std::fs::create_dir(home.path().join(folder)).unwrap();
    }
    std::fs::write(home.path().join("帳單/一月.csv"), "").unwrap();
    let named = |message: &str| -> Vec<String> {
        let on_disk = |path: &str| home.path().join(path.trim_start_matches(['~', '/']));
        let paths = starts_of_paths(message, true)
            .into_iter()
            .filter_map(|rest| longest_path(rest, on_disk));
        paths.map(str::to_owned).collect()
    };
    assert_eq!(named("分析~/帳單裡的檔案"), ["~/帳單"]);
    assert_eq!(named("看~/帳單/一月.csv然後存成a.md"), ["~/帳單/一月.csv"]);
    assert_eq!(named("tidy \"~/My Notes\", then ~/notes."), ["~/My Notes", "~/notes"]);
    for other in [
        "~/notes-old",
        "~/notes/gone.txt",
        "~/notes備份.txt",
        "https://a.tw/notes",
        "and/notes",
    ] {
        assert_eq!(named(other), [""; 0], "{other}");
    }
}
