//! Place names as arguments and answers. The table of known places is `guanjia_understand`'s.

use guanjia_messages::{Result, checked_text, msg};
pub use guanjia_understand::places::{leading, named};
use guanjia_when::text::fold;

const MAX_NAME_CHARS: usize = 80;

/// Checks that a place name, known or not, is neither empty nor too long, and returns it.
pub fn checked(name: &str) -> Result<String> {
    checked_text(msg!("field-place"), name, MAX_NAME_CHARS)
}

/// The place in an answer to "where?": 台中, 我在台中, in Taipei.
pub(crate) fn in_answer(answer: &str) -> Option<String> {
    let leads = [
        "我住在",
        "我住",
        "我在",
        "住在",
        "住",
        "在",
        "i live in ",
        "i'm in ",
        "in ",
        "",
    ];
    leads.iter().find_map(|lead| {
        let place: String = answer.chars().skip(lead.chars().count()).collect();
        (fold(answer).starts_with(lead) && named(&place).is_some()).then(|| place.trim().to_owned())
    })
}
