//! Copies of the files that are sent to the owner, kept where no tool can change them.

use std::path::PathBuf;
use std::time::Duration;

use guanjia_messages::{Error, Result, View};
use guanjia_store::home::{create_private, private_folder};

use crate::plugin::Context;

/// How long the copy of a file that was sent is kept.
pub const FILES_KEPT: Duration = Duration::from_secs(7 * 86_400);

/// Keeps `content` for a week as the file `name`, in a folder whose name cannot be guessed, and returns its path.
pub fn keep_sent_file(home: &guanjia_store::Home, name: &str, content: &[u8]) -> Result<PathBuf> {
    let folder = home.sent_files().join(super::secrets::random_name()?);
    private_folder(&folder)?;
    let path = folder.join(guanjia_messages::text::file_name(name));
    let written = create_private(&path).and_then(|mut file| std::io::Write::write_all(&mut file, content));
    written.map_err(|error| Error::io(&path, &error))?;
    Ok(path)
}

/// Removes the copies of files that were sent more than a week ago.
pub(crate) fn remove_old_sent_files(home: &guanjia_store::Home) {
    for old in std::fs::read_dir(home.sent_files()).into_iter().flatten().flatten() {
        if guanjia_store::home::age_of(&old.path()) > Some(FILES_KEPT) {
            let _ = std::fs::remove_dir_all(old.path());
        }
    }
}

/// A view that sends `content` to the chat as the file `name`. A copy is kept for a week, out of any tool's reach.
pub fn attach(cx: &Context, name: &str, content: &[u8]) -> Result<View> {
    Ok(View::default().file(&keep_sent_file(cx.home(), name, content)?))
}
