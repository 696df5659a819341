//! Rewrites the paths in a model's replies. A model sees the workspace as `/`, but the owner is shown where the files
//! really are.

use std::path::{Path, PathBuf};

/// Returns `text` with the real path in place of each `/name` that exists in `workspace`.
pub fn real_paths(text: &str, workspace: &Path) -> String {
    let mut paths = RealPaths::new(workspace.to_owned());
    paths.push(text) + &paths.finish()
}

/// A streaming form of [`real_paths`]. It holds back only the text that may still turn out to be a workspace path.
pub(crate) struct RealPaths {
    workspace: PathBuf,
    held: String,
    /// Whether what was passed on ends inside an address or another path.
    is_within_word: bool,
}

impl RealPaths {
    pub(crate) fn new(workspace: PathBuf) -> Self {
        Self {
            workspace,
            held: String::new(),
            is_within_word: false,
        }
    }

    /// Takes the next piece, and returns what can be shown.
    pub(crate) fn push(&mut self, piece: &str) -> String {
        self.held.push_str(piece);
        self.release(false)
    }

    /// Ends the stream and returns the text that was still held back.
    pub(crate) fn finish(mut self) -> String {
        self.release(true)
    }

    fn release(&mut self, is_whole: bool) -> String {
        let text = std::mem::take(&mut self.held);
        let mut shown = String::new();
        let mut rest = text.chars();
        while let Some(c) = rest.next() {
            if c == '/' && !self.is_within_word {
                match starts_with_file(&self.workspace, rest.as_str(), is_whole) {
                    Some(true) => shown += &self.workspace.to_string_lossy(),
                    Some(false) => {}
                    None => {
                        self.held = format!("/{}", rest.as_str());
                        break;
                    }
                }
            }
            // Chinese runs on without spaces, so it may stand right before a path.
            self.is_within_word = c.is_ascii_alphanumeric() || "/.~-".contains(c);
            shown.push(c);
        }
        shown
    }
}

/// Whether `text` starts with the whole path of something in `folder`; `None` if only more text can tell.
fn starts_with_file(folder: &Path, text: &str, is_whole: bool) -> Option<bool> {
    let mut answer = Some(false);
    for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let fits = match text.strip_prefix(&name) {
            _ if !is_whole && format!("{name}/.").starts_with(text) => None,
            Some(after) => match after.strip_prefix('/').filter(|deeper| starts_name(deeper)) {
                Some(deeper) => starts_with_file(&entry.path(), deeper, is_whole),
                None => Some(!after.starts_with(|c: char| c.is_ascii_alphanumeric() || "_-".contains(c))),
            },
            None => Some(false),
        };
        match fits {
            Some(true) => return fits,
            Some(false) => {}
            None => answer = None,
        }
    }
    answer
}

fn starts_name(text: &str) -> bool {
    text.strip_prefix('.')
        .unwrap_or(text)
        .starts_with(|c: char| c.is_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_in_the_workspace_is_mapped_however_the_text_is_cut() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir(folder.path().join("tmp")).unwrap();
        for name in ["chart.png", "tmp/每月 支出.csv"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        for expected in [
            "It is in `@/chart.png`.",
            "圖存在@/chart.png了，表在 @/tmp/每月 支出.csv",
            "See @/tmp/ and @/tmp",
            "Not /tmp/other, /chart.pngs, and/chart.png, https://a.tw/chart.png, /../chart.png or 1 / 2 /",
        ] {
            let said = expected.replace('@', "");
            let expected = expected.replace('@', folder.path().to_str().unwrap());
            assert_eq!(real_paths(&said, folder.path()), expected);
            assert_eq!(real_paths(&expected, folder.path()), expected);
            let mut paths = RealPaths::new(folder.path().to_owned());
            let streamed: String = said.chars().map(|c| paths.push(&c.to_string())).collect();
            assert_eq!(streamed + &paths.finish(), expected);
        }
    }
}
