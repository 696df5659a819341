//! Opening the owner's text editor.

use guanjia_messages::{Error, Result, msg};

use crate::plugin::Context;

/// Lets the owner change `text` in their editor.
pub fn edit(cx: &Context, text: &str) -> Result<String> {
    let editor = cx.assistant.editor.as_ref().filter(|_| !cx.is_for_model());
    editor.ok_or_else(|| Error::invalid(msg!("editor-none")))?(text)
}
