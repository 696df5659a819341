//! What is entered in a field: the form that a date or time input needs, and whether the field kept it.

use guanjia_engine::Context;
use guanjia_messages::{Error, Result, msg};
use guanjia_when::When;
use guanjia_when::text::fold;

/// `text` as an input of this type takes it. Such an input silently drops anything else.
pub(super) fn in_the_fields_form(cx: &Context, input_type: &str, text: &str) -> Result<String> {
    let pattern = match input_type {
        "date" => "%F",
        "datetime-local" => "%FT%R",
        "time" => "%R",
        "month" => "%Y-%m",
        _ => return Ok(text.to_owned()),
    };
    if text.is_empty()
        || jiff::fmt::strtime::parse(pattern, text)
            .and_then(|time| time.to_string(pattern))
            .is_ok_and(|same| same == text)
    {
        return Ok(text.to_owned());
    }
    let wall = match cx.time_reader().read(text) {
        Ok(When::Date(date)) if !pattern.contains("%R") => date.at(0, 0, 0, 0),
        Ok(When::DateTime(at)) => at.datetime(),
        _ => {
            let example = cx.now().strftime(pattern).to_string();
            return Err(Error::invalid(msg!(
                "browser-wrong-form",
                text = text,
                example = example
            )));
        }
    };
    Ok(wall.strftime(pattern).to_string())
}

/// Whether a field that holds `value` has kept `typed`. Pages may add or drop spaces, dashes and capitals.
pub(super) fn is_kept(typed: &str, value: &str) -> bool {
    let letters = |text: &str| fold(text).replace(|c: char| !c.is_alphanumeric(), "");
    letters(typed) == letters(value)
}
