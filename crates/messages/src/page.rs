//! Cutting a long text into pages for a model.

use crate::{Error, Result, msg};

/// One part of a text that is too long for a tool's result.
#[derive(serde::Serialize)]
pub struct Page {
    /// The page's number, counting from 1.
    pub page: usize,
    /// The total number of pages.
    pub pages: usize,
    /// The page's text.
    pub text: String,
}

impl Page {
    /// The size of a page's text once escaped as JSON. It keeps the whole tool result under 12 KB.
    const BYTES: usize = 8000;

    /// Returns page `number` of `whole`, by default the first. Pages end at a line break where they can.
    pub fn of(mut whole: &str, number: Option<usize>) -> Result<Self> {
        let page = number.unwrap_or(1);
        let mut parts = Vec::new();
        while !whole.is_empty() || parts.is_empty() {
            let mut room = Self::BYTES;
            let size = |c: char| {
                if c.is_control() && c != '\n' {
                    6
                } else {
                    c.len_utf8() + usize::from("\n\"\\".contains(c))
                }
            };
            let most = whole.find(|c| room.checked_sub(size(c)).map(|left| room = left).is_none());
            let at_a_line = |most: usize| {
                whole
                    .get(..most)
                    .and_then(|part| part.rfind('\n'))
                    .filter(|at| *at > most / 2)
                    .map_or(most, |at| at + 1)
            };
            let (part, rest) = whole.split_at(most.map_or(whole.len(), at_a_line));
            parts.push(part);
            whole = rest;
        }
        let text = parts
            .get(page.wrapping_sub(1))
            .ok_or_else(|| Error::invalid(msg!("page-unknown", pages = parts.len())))?;
        Ok(Self {
            page,
            pages: parts.len(),
            text: (*text).to_owned(),
        })
    }
}
