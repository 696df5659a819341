//! Resolves the folder that the owner named, and checks that it may be tidied.

use std::fs;
use std::path::{Path, PathBuf};

use guanjia_documents::read_text_file;
use guanjia_engine::Context;
use guanjia_engine::services::folders;
use guanjia_messages::{Error, ErrorKind, Result, checked_text, msg, msg_id};

use super::name::folded;
use super::survey::{is_bundle, is_repository};

const MAX_PATH_CHARS: usize = 4096;
/// The standard folders of a home directory. Each has its key in `user-dirs.dirs`, and the names that it may have on
/// disk or in a message.
const USUAL: [(&str, &[&str]); 6] = [
    ("DOWNLOAD", &["Downloads", "下載", "下載項目", "download"]),
    ("DESKTOP", &["Desktop", "桌面"]),
    ("DOCUMENTS", &["Documents", "文件", "我的文件"]),
    ("PICTURES", &["Pictures", "圖片", "照片", "photos"]),
    ("VIDEOS", &["Videos", "Movies", "影片"]),
    ("MUSIC", &["Music", "音樂"]),
];

/// The real path of the folder that `words` name: a path, or a usual name such as 下載.
pub(super) fn named(cx: &Context, words: &str) -> Result<PathBuf> {
    let words = checked_text(msg!("field-folder"), words, MAX_PATH_CHARS)?;
    let literal = cx.owners_path(&words);
    let path = if literal.exists() {
        literal
    } else {
        usual(cx, &words).unwrap_or(literal)
    };
    checked(cx, &path)
}

/// Returns the standard folder, such as Downloads, that `words` name. A folder of that name in the current directory is
/// ignored.
pub(super) fn usual(cx: &Context, words: &str) -> Option<PathBuf> {
    let (key, names) = USUAL
        .iter()
        .find(|(_, names)| names.iter().any(|name| folded(name) == folded(words)))?;
    let listed = read_text_file(&cx.owners_path("~/.config/user-dirs.dirs"))
        .ok()
        .flatten()
        .unwrap_or_default();
    let chosen = listed
        .lines()
        .find_map(|line| line.strip_prefix(&format!("XDG_{key}_DIR=")));
    let chosen = chosen.map(|path| path.trim().trim_matches('"').replacen("$HOME", "~", 1));
    let places: Vec<_> = chosen
        .into_iter()
        .chain(names.iter().map(|name| format!("~/{name}")))
        .map(|path| cx.owners_path(&path))
        .collect();
    places.iter().find(|path| path.is_dir()).or(places.first()).cloned()
}

/// The real path of `path`, if it is a folder that may be tidied.
pub(super) fn checked(cx: &Context, path: &Path) -> Result<PathBuf> {
    let root = fs::canonicalize(path).ok().filter(|root| root.is_dir());
    let root = root.ok_or_else(|| Error::new(ErrorKind::NotFound, msg!("tidy-no-folder", path = path)))?;
    let is_ours = |ours: &PathBuf| {
        root == *ours
            || ["backups", "specialists", "skills"]
                .iter()
                .any(|part| root.starts_with(ours.join(part)))
    };
    let refusal = if is_repository(&root)
        || root
            .ancestors()
            .any(|folder| is_bundle(folder) || folder.ends_with(".git"))
    {
        msg_id!("tidy-refused-whole")
    } else if folders::is_in_workspace(cx, &root) {
        return Ok(root);
    } else if folders::own_folders(cx).iter().any(is_ours) || folders::is_off_limits(cx, &root) {
        msg_id!("tidy-refused")
    } else {
        return Ok(root);
    };
    Err(Error::new(ErrorKind::Refused, msg!(refusal, path = &*root)))
}
