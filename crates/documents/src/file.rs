//! Reading a small file that the owner may have edited.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use guanjia_messages::{Error, ErrorKind, Result, msg};

use crate::text::plain;

/// The most that is read from a settings, specialist or case file.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The text of a file in any usual encoding, or `None` if there is no such file.
pub fn read_text_file(path: &Path) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        Err(error) => return Err(Error::io(path, &error)),
        Ok(size) if size as u64 > MAX_FILE_BYTES => {
            return Err(Error::new(
                ErrorKind::Config,
                msg!("file-too-large", path = path, limit = MAX_FILE_BYTES >> 20),
            ));
        }
        Ok(_) => {}
    }
    let unreadable = || Error::new(ErrorKind::Config, msg!("file-not-utf8", path = path));
    Ok(Some(plain(&bytes).ok_or_else(unreadable)?.text))
}
