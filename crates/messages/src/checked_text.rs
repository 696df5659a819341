//! Checking a text that someone gave as an argument.

use crate::text::is_hidden;
use crate::{Error, Msg, Result, msg};

/// `text` trimmed, once it is known to be neither empty nor longer than `limit` characters.
pub fn checked_text(field: Msg, text: &str, limit: usize) -> Result<String> {
    let text = text.trim();
    if text.chars().all(|c| c.is_whitespace() || is_hidden(c)) {
        Err(Error::invalid(msg!("field-empty", field = field)))
    } else if text.chars().nth(limit).is_some() {
        Err(Error::invalid(msg!("field-too-long", field = field, limit = limit)))
    } else {
        Ok(text.to_owned())
    }
}
