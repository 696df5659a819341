//! Everyday wording from Taiwan, in `taiwan.jsonl`: written for this project, and model-labelled.

use guanjia_when::When;
use jiff::ZonedDateTime;
use serde_json::Value;

use crate::reader;

#[test]
fn every_case_is_read_as_labelled() {
    let minute = |at: &ZonedDateTime| at.strftime("%FT%R").to_string();
    for line in include_str!("taiwan.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let got = reader(case["now"].as_str().unwrap())
            .read(case["text"].as_str().unwrap())
            .map(|when| match when {
                When::Date(date) => date.to_string(),
                When::DateTime(at) => minute(&at),
                When::Range {
                    start,
                    end,
                    whole_days: true,
                } => format!("{}/{}", start.date(), end.date()),
                When::Range { start, end, .. } => format!("{}/{}", minute(&start), minute(&end)),
                When::Duration { seconds } => format!("PT{seconds}S"),
                When::Repeat { next, .. } => next.iter().map(minute).collect::<Vec<_>>().join(","),
            });
        let accepted = case["accept"].as_array().unwrap();
        assert!(
            got.as_ref()
                .map_or(accepted.is_empty(), |got| accepted.contains(&got.as_str().into())),
            "{line}: {got:?}"
        );
    }
}
