//! Reading standard input, within limits: a line at a time, or whole from a pipe.

use std::io::{self, BufRead, IsTerminal, Read};

use guanjia_engine::MAX_MESSAGE_BYTES;
use guanjia_messages::{Error, Result, msg};
use guanjia_store::home::MAX_WORKSPACE_FILE_BYTES;

use super::Output;

/// How long to wait for a pipe's first byte. A caller may have left one open with nothing to send.
const PIPE_SECONDS: i64 = 3;

/// Reads the next line, or returns `None` at the end of input. A line that is too long or is not UTF-8 is consumed
/// whole and gives an error.
pub(super) fn line() -> Option<Result<String>> {
    let mut stdin = io::stdin().lock();
    let mut bytes = Vec::new();
    stdin
        .by_ref()
        .take(MAX_MESSAGE_BYTES as u64 + 2)
        .read_until(b'\n', &mut bytes)
        .ok()
        .filter(|read| *read > 0)?;
    if bytes.len() > MAX_MESSAGE_BYTES && !bytes.ends_with(b"\n") {
        let _ = stdin.skip_until(b'\n');
        return Some(Err(Error::invalid(msg!(
            "message-too-long",
            limit = MAX_MESSAGE_BYTES >> 10
        ))));
    }
    let text = String::from_utf8(bytes).map_err(|_| Error::invalid(msg!("not-utf8")));
    Some(text.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned()))
}

/// Reads a line without echoing it.
pub(super) fn secret() -> Option<Result<String>> {
    if io::stdin().is_terminal() {
        rpassword::read_password().ok().map(|key| Ok(key.trim().to_owned()))
    } else {
        line()
    }
}

/// Reads all of standard input. Warns and returns nothing if no data arrives in time.
pub(super) fn piped(out: &mut Output) -> Result<Vec<u8>> {
    let stdin = io::stdin();
    let mut content = Vec::new();
    if !guanjia_platform::stdin::is_ready_within(PIPE_SECONDS) {
        out.warn_once(&Error::invalid(msg!("piped-nothing", seconds = PIPE_SECONDS)));
        return Ok(content);
    }
    let read = stdin
        .take(MAX_WORKSPACE_FILE_BYTES as u64 + 1)
        .read_to_end(&mut content);
    if read.map_err(|error| Error::io("stdin".as_ref(), &error))? > MAX_WORKSPACE_FILE_BYTES {
        return Err(Error::invalid(msg!(
            "piped-too-large",
            limit = MAX_WORKSPACE_FILE_BYTES >> 20
        )));
    }
    Ok(content)
}

/// Reads a [`secret`], first showing `prompt` if input is a terminal. Returns an empty string at the end of input.
pub(super) fn secret_after(prompt: &str) -> Result<String> {
    if io::stdin().is_terminal() {
        // Ctrl-C must not end the program while the terminal's echo is off.
        super::interrupt::listen();
        let _ = io::Write::write_all(&mut io::stderr(), prompt.as_bytes());
    }
    secret().unwrap_or(Ok(String::new()))
}
