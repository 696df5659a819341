//! Validates a text argument, such as a title.

use crate::text::is_hidden;
use crate::{Error, Msg, Result, msg};

/// Returns `text` trimmed. Fails with an error that names `field` if it is blank or longer than `limit` characters.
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
