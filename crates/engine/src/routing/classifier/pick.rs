//! Has the classifier's model pick among the readings that `understand` could not choose between. The prompt is short
//! and the answer is one number, which even a small model on a slow computer can give in time.

use guanjia_messages::{Result, text};
use guanjia_models::{Message, Model, Request};
use guanjia_understand::Risk;
use serde_json::{Value, json};

use super::{NONE, ask};
use crate::plugin::Context;
use crate::routing::understood::Doubt;
use crate::services::models::object;
use crate::services::spending;

/// A small model's pick is acted on only if it is the likeliest reading, and that is at least this likely.
const LEAD_WITH_A_SMALL_MODEL: f32 = 0.6;

/// What to do about a sentence with several readings.
pub(crate) enum Pick {
    /// Act on the reading at this position.
    Reading(usize),
    AskTheOwner,
    NoneOfThese,
}

pub(crate) fn pick(cx: &Context, model: &dyn Model, message: &str, doubt: &Doubt) -> Result<Pick> {
    let numbers = (1..=doubt.readings.len()).map(|number| number.to_string());
    let readings: Value = numbers
        .clone()
        .zip(&doubt.readings)
        .map(|(number, reading)| (number, reading.choice.text.as_str()))
        .collect();
    let answers: Vec<String> = numbers.chain([NONE.to_owned()]).collect();
    let now = cx.now().strftime("%F %a %R").to_string();
    let request = Request {
        system: include_str!("pick.md").to_owned(),
        messages: vec![Message::User(
            json!({"now": now, "message": message, "readings": readings}).to_string(),
        )],
        schema: Some(object(json!({"reading": {"type": "string", "enum": answers}}))),
        ..Request::default()
    };
    let answer = ask(cx, model, request)?.and_then(|reply| text::json_in::<Value>(&reply));
    let picked = answer.as_ref().and_then(|answer| {
        let number = answer["reading"].to_string().trim_matches('"').parse::<usize>().ok()?;
        number
            .checked_sub(1)
            .filter(|position| *position < doubt.readings.len())
    });
    let is_small = spending::is_small(cx, model);
    Ok(match picked {
        _ if doubt.is_clear && (is_small || answer.is_none()) => Pick::Reading(0),
        None if is_small => Pick::AskTheOwner,
        None => Pick::NoneOfThese,
        Some(position) => {
            let reading = &doubt.readings[position];
            let is_trusted = !is_small || (position == 0 && reading.lead >= LEAD_WITH_A_SMALL_MODEL);
            // A model's word does not remove anything, nor change anything once it has read outside text.
            let is_safe = reading.risk <= Risk::Question || (reading.risk < Risk::Removal && !doubt.shows_outside_text);
            if (is_trusted && is_safe) || doubt.is_clear {
                Pick::Reading(position)
            } else {
                Pick::AskTheOwner
            }
        }
    })
}
