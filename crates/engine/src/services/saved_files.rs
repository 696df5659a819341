//! Saves content that is too large for a request as a new workspace file, which the model can then read in pages.

use std::io::{self, Write};

use cap_std::fs::{Dir, OpenOptions};
use guanjia_messages::{Error, ErrorKind, Result, msg};
use guanjia_store::home::{MAX_WORKSPACE_FILE_BYTES, private_folder};

use super::sent_files;
use crate::plugin::Context;
use crate::protocol::Party;

/// The folder within the workspace.
const FOLDER: &str = "saved";

/// Keeps a picture that was taken, and shows it to the model that asked, or to an owner who is in a chat app.
pub fn save_picture(cx: &Context, name: &str, picture: &[u8]) -> Result<String> {
    let path = save(cx, name, picture)?;
    if cx.is_for_model() {
        if let Some(media) = guanjia_documents::media(picture) {
            cx.show_model(&path, media);
        }
    } else if cx.chat().is_some() {
        cx.tell(sent_files::attach(cx, name, picture)?);
    }
    Ok(path)
}

/// Saves `content` in a new file named after the time and `name`, and returns its path as a model sees it. No file is
/// ever replaced.
pub fn save(cx: &Context, name: &str, content: &[u8]) -> Result<String> {
    if *cx.caller.party != Party::Owner {
        return Err(Error::new(ErrorKind::Refused, msg!("refused-unattended")));
    }
    if content.len() > MAX_WORKSPACE_FILE_BYTES {
        let limit = MAX_WORKSPACE_FILE_BYTES >> 20;
        return Err(Error::new(
            ErrorKind::Limit,
            msg!("file-too-large", path = name, limit = limit),
        ));
    }
    let root = cx.home().workspace();
    private_folder(&cx.home().data)?;
    let write = || -> io::Result<String> {
        std::fs::create_dir_all(&root)?;
        // A command may have made the folder a link, which this handle does not follow out.
        let workspace = Dir::open_ambient_dir(&root, cap_std::ambient_authority())?;
        workspace.create_dir_all(FOLDER)?;
        let mut paths = (1_u64..).map(|n| format!("{FOLDER}/{}-{n}-{name}", cx.now().strftime("%Y%m%d-%H%M")));
        let path = paths
            .find(|path| workspace.symlink_metadata(path).is_err())
            .unwrap_or_default();
        let mut file = workspace.open_with(&path, OpenOptions::new().write(true).create_new(true))?;
        file.write_all(content)?;
        Ok(format!("/{path}"))
    };
    write().map_err(|error| Error::io(&root.join(FOLDER), &error))
}
