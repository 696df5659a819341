//! A model sees the workspace as `/`. The owner is shown where its files really are.

use std::path::Path;

/// `text` with the real path in place of each `/name` that is a file in `workspace`.
pub(super) fn real(text: &str, workspace: &Path) -> String {
    let is_break = |c: char| c.is_whitespace() || "`\"'()[]<>*|,:;，。、：；！？（）「」".contains(c);
    let mapped = |piece: &str| {
        let name = piece.trim_end_matches(is_break).trim_end_matches('.').strip_prefix('/');
        let is_ours =
            name.is_some_and(|name| !name.starts_with('/') && !name.contains("..") && workspace.join(name).is_file());
        if is_ours { format!("{}{piece}", workspace.display()) } else { piece.to_owned() }
    };
    text.split_inclusive(is_break).map(mapped).collect()
}
