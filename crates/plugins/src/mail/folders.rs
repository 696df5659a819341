//! Folders and their names, which IMAP writes in modified UTF-7.

use base64::Engine;
use guanjia_messages::{Error, Result, msg, text};
use guanjia_when::text::fold;

pub(super) const INBOX: &str = "INBOX";
/// These are folded.
const INBOX_NAMES: [&str; 3] = ["inbox", "收件匣", "收件夹"];
const DRAFTS_NAMES: [&str; 4] = ["drafts", "draft", "草稿", "草稿匣"];

pub(super) struct Folder {
    /// As the server spells it.
    pub(super) raw: String,
    pub(super) name: String,
    is_drafts: bool,
}

impl Folder {
    pub(super) fn new(raw: &str, is_drafts: bool) -> Self {
        Self {
            name: decoded(raw).unwrap_or_else(|| raw.to_owned()),
            raw: raw.to_owned(),
            is_drafts,
        }
    }

    /// Its name without the folders that it is in.
    fn own_name(&self) -> String {
        fold(self.name.rsplit(['/', '.']).next().unwrap_or_default())
    }
}

fn decoded(raw: &str) -> Option<String> {
    let mut parts = raw.split('&');
    let mut name = parts.next()?.to_owned();
    for part in parts {
        let (encoded, rest) = part.split_once('-')?;
        let bytes = base64::prelude::BASE64_STANDARD_NO_PAD
            .decode(encoded.replace(',', "/"))
            .ok()?;
        let units: Vec<u16> = bytes
            .as_chunks()
            .0
            .iter()
            .map(|pair| u16::from_be_bytes(*pair))
            .collect();
        name += &if encoded.is_empty() {
            "&".to_owned()
        } else {
            String::from_utf16(&units).ok()?
        };
        name += rest;
    }
    Some(name)
}

/// The server's spelling of the folder that the owner calls `name`.
pub(super) fn called(folders: Vec<Folder>, name: &str) -> Result<String> {
    if INBOX_NAMES.contains(&fold(name).as_str()) {
        return Ok(INBOX.to_owned());
    }
    let names: Vec<String> = folders
        .iter()
        .take(50)
        .map(|folder| text::visible(&folder.name))
        .collect();
    let is_drafts = DRAFTS_NAMES.contains(&fold(name).as_str());
    let exact = folders
        .iter()
        .find(|folder| folder.own_name() == fold(name) || (is_drafts && folder.is_drafts))
        .map(|folder| folder.raw.clone());
    let found = exact.or_else(|| {
        Some(
            text::named_by(name, folders, |folder| &folder.name)
                .into_iter()
                .next()?
                .raw,
        )
    });
    found.ok_or_else(|| {
        Error::invalid(msg!(
            "mail-no-folder",
            name = text::shorten(name, 60),
            folders = names.join(", ")
        ))
    })
}

/// The server's spelling of its folder for drafts. Gmail translates that name, so its flag comes first.
pub(super) fn drafts(folders: &[Folder]) -> Result<String> {
    let flagged = folders.iter().find(|folder| folder.is_drafts);
    let found = flagged.or_else(|| {
        folders
            .iter()
            .find(|folder| DRAFTS_NAMES.contains(&folder.own_name().as_str()))
    });
    found
        .map(|folder| folder.raw.clone())
        .ok_or_else(|| Error::invalid(msg!("mail-no-drafts")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chinese_names_are_read_and_found() {
        let all =
            || ["INBOX", "[Gmail]/&g0l6Pw-", "&W8RO9lCZTv0-", "R&-D", "&broken"].map(|raw| Folder::new(raw, false));
        assert_eq!(
            all().map(|folder| folder.name),
            ["INBOX", "[Gmail]/草稿", "寄件備份", "R&D", "&broken"]
        );
        assert_eq!(called(all().into(), "寄件备份").unwrap(), "&W8RO9lCZTv0-");
        assert_eq!(drafts(&all()).unwrap(), "[Gmail]/&g0l6Pw-");
    }
}
