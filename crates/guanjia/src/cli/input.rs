//! Reading standard input a line at a time, within a limit.

use std::io::{self, BufRead, IsTerminal, Read};

use guanjia_core::{Error, MAX_MESSAGE_BYTES, Result, msg};

/// The next line, or `None` at the end. A line that is refused is passed over whole.
pub(super) fn line() -> Option<Result<String>> {
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    stdin.by_ref().take(MAX_MESSAGE_BYTES as u64 + 2).read_until(b'\n', &mut bytes).ok().filter(|read| *read > 0)?;
    if bytes.len() > MAX_MESSAGE_BYTES && !bytes.ends_with(b"\n") {
        let _ = stdin.skip_until(b'\n');
        return Some(Err(Error::invalid(msg!("message-too-long", limit = MAX_MESSAGE_BYTES >> 10))));
    }
    let text = String::from_utf8(bytes).map_err(|_| Error::invalid(msg!("not-utf8")));
    Some(text.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned()))
}

/// A line that is not echoed.
pub(super) fn secret() -> Option<Result<String>> {
    if io::stdin().is_terminal() {
        rpassword::read_password().ok().map(|key| Ok(key.trim().to_owned()))
    } else {
        line()
    }
}
