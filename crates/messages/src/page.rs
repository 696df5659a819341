//! Cutting a long text into pages for a model.

use crate::{Error, Result, msg};

/// One part of a text that is too long for a tool's result.
#[derive(serde::Serialize)]
pub struct Page {
    /// Its number, from 1.
    pub page: usize,
    /// How many there are.
    pub pages: usize,
    /// Its text.
    pub text: String,
}

impl Page {
    /// Even with its escapes and all else in a result, a page is under 12 KB.
    const BYTES: usize = 8000;

    /// Part `number` of `whole`, or the first. Parts end with a line where they can.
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
