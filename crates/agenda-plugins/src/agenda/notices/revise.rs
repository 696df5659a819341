//! Unticking and correcting the proposed rows in words: 不要 2, "only 1 and 3", 2 改成 1/21 下午三點.

use guanjia_engine::{Call, Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg};
use guanjia_when::numerals::ordinal;
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::row::{Draft, Row};
use super::tools::{Then, present};
use crate::agenda::MAX_TITLE_CHARS;
use crate::agenda::changes::moving;
use crate::agenda::views::Answer;

// These are folded. A longer word comes before one that it starts with.
const DROPPING: [&str; 13] = [
    "不要", "不用", "去掉", "拿掉", "删掉", "删除", "取消", "drop", "remove", "skip", "untick", "without", "not",
];
const KEEPING: [&str; 7] = ["只要", "只加", "只留", "keep only", "only", "just", "keep"];
const CHANGING: [&str; 12] = [
    "改成",
    "改到",
    "改为",
    "改叫",
    "应该是",
    "改",
    "是",
    "should be",
    "is",
    "to",
    "=",
    ":",
];
const PLACES: [&str; 5] = ["的地点", "地点", "'s place", "place", "location"];
const CHANGE_LEADS: [&str; 5] = ["把", "change", "move", "rename", "make"];

/// The call for `message`, if it is about `rows`, which have just been proposed.
pub(super) fn call_for(rows: &[Row], message: &str) -> Option<Call> {
    let message = message.trim().trim_end_matches(['。', '.', '!', '！']);
    let folded = fold(message);
    let beside = |words: &[&str]| {
        words
            .iter()
            .find_map(|word| rows_named(rows, folded.strip_prefix(word).or(folded.strip_suffix(word))?))
    };
    let arguments = match (beside(&DROPPING), beside(&KEEPING)) {
        (Some(numbers), _) => json!({"drop": numbers}),
        (_, Some(numbers)) => json!({"keep": numbers}),
        _ => correction_in(rows, message, &folded)?,
    };
    Some(Call::new(Revise::NAME, arguments))
}

/// The arguments for a message such as 2 改成下午三點, or 2 的地點是活動中心.
fn correction_in(rows: &[Row], message: &str, folded: &str) -> Option<Value> {
    let rest = CHANGE_LEADS
        .iter()
        .find_map(|lead| folded.strip_prefix(lead))
        .unwrap_or(folded);
    CHANGING.iter().find_map(|word| {
        let (subject, value) = around(rest, word).filter(|(_, value)| *word != ":" || value.starts_with(' '))?;
        let of_a_place = PLACES.iter().find_map(|place| subject.trim().strip_suffix(place));
        let row = match of_a_place.unwrap_or(subject).trim() {
            "" | "it"
                if rows.len() == 1 && (of_a_place.is_some() || word.starts_with('改') || subject.trim() == "it") =>
            {
                1
            }
            named => <[usize; 1]>::try_from(rows_named(rows, named)?).ok()?[0],
        };
        // Folding keeps the number of characters, so this is the value as it was typed.
        let typed: String = message
            .chars()
            .skip(folded.chars().count() - value.trim_start().chars().count())
            .collect();
        Some(json!({"row": row, if of_a_place.is_some() { "place" } else { "to" }: typed}))
    })
}

/// What stands before and after the first `word` in `text`. The "is" of "dentist" is no word.
fn around<'a>(text: &'a str, word: &str) -> Option<(&'a str, &'a str)> {
    let is_a_letter = |c: char| c.is_ascii_alphabetic() || c == '\'';
    text.match_indices(word).find_map(|(start, _)| {
        let (before, after) = (text.get(..start)?, text.get(start + word.len()..)?);
        let runs_on = (word.starts_with(is_a_letter) && before.ends_with(is_a_letter))
            || (word.ends_with(is_a_letter) && after.starts_with(is_a_letter));
        (!runs_on).then_some((before, after))
    })
}

/// The numbers of the rows that `words` name, by number or by part of a title.
fn rows_named(rows: &[Row], words: &str) -> Option<Vec<usize>> {
    let part = words.trim().trim_start_matches("the ");
    let has_it = |row: &Row| part.chars().count() > 1 && fold(&row.item.title).contains(part);
    let by_title: Vec<usize> = (1..)
        .zip(rows)
        .filter(|(_, row)| has_it(row))
        .map(|(number, _)| number)
        .collect();
    numbers(words).or(Some(by_title).filter(|numbers| !numbers.is_empty()))
}

/// The row numbers that `words` list, if that is all that they are.
fn numbers(words: &str) -> Option<Vec<usize>> {
    let listed = words
        .replace(" and ", ",")
        .replace("the ", "")
        .replace(" one", "")
        .replace("row ", "");
    let parts = listed
        .split([',', '、', '和', '跟', ' ', '#'])
        .filter(|part| !part.is_empty());
    let all: Vec<usize> = parts
        .map(|part| part.parse().ok().or(ordinal(part)))
        .collect::<Option<_>>()?;
    Some(all).filter(|all| !all.is_empty())
}

pub(super) struct Revise;

/// Untick or correct rows of the notice that has just been read, and propose the rest again.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    #[serde(default)]
    drop: Vec<usize>,
    #[serde(default)]
    keep: Vec<usize>,
    row: Option<usize>,
    /// Its time, its place, or else its title
    to: Option<String>,
    place: Option<String>,
}

impl Tool for Revise {
    const NAME: &'static str = "revise_scan";
    const OFFER: Offer = Offer::Never;
    type Args = Args;
    type Plan = Draft;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Draft>> {
        let Draft { rows, .. } = Draft::load(cx)?;
        // After a slip the rows are proposed again as they were, so that the notice need not be sent again.
        let (rows, notes) = match revised(cx, rows.clone(), &args) {
            Ok(revised) => (revised, Vec::new()),
            Err(error) => (rows, vec![cx.say(error.message)]),
        };
        Ok(Prepared::read(Draft { rows, notes, known: 0 }))
    }

    fn run(&self, run: &mut Run, draft: Draft) -> Result<Answer> {
        let mut answer = present(run, &draft, Then::Ask)?;
        answer.view = answer
            .view
            .notes(draft.rows.is_empty().then(|| run.say(msg!("scan-none-left"))));
        Ok(answer)
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

fn revised(cx: &Context, mut rows: Vec<Row>, args: &Args) -> Result<Vec<Row>> {
    let count = rows.len();
    let mut named = args.drop.iter().chain(&args.keep).chain(&args.row);
    if let Some(number) = named.find(|number| !(1..=count).contains(number)) {
        return Err(Error::new(
            ErrorKind::NotFound,
            msg!("scan-no-row", number = *number, count = count),
        ));
    }
    if let (Some(number), Some(value)) = (args.row, &args.to) {
        correct(cx, &mut rows[number - 1], value)?;
    }
    if let (Some(number), Some(place)) = (args.row, &args.place) {
        rows[number - 1].item.place = Some(checked_text(msg!("field-place"), place, MAX_TITLE_CHARS)?);
    }
    let is_kept = |number: &usize| !args.drop.contains(number) && (args.keep.is_empty() || args.keep.contains(number));
    Ok((1..)
        .zip(rows)
        .filter(|(number, _)| is_kept(number))
        .map(|(_, row)| row)
        .collect())
}

/// Gives `row` the time `value`, keeping what that does not mention. If it is no time, it is a place or the new title.
fn correct(cx: &Context, row: &mut Row, value: &str) -> Result<()> {
    if matches!(cx.time_reader().read(value), Err(guanjia_when::Error::NotATime)) {
        match ["in ", "at ", "在"].iter().find_map(|lead| value.strip_prefix(lead)) {
            Some(place) => row.item.place = Some(checked_text(msg!("field-place"), place, MAX_TITLE_CHARS)?),
            None => row.item.title = checked_text(msg!("field-title"), value, MAX_TITLE_CHARS)?,
        }
        return Ok(());
    }
    row.item = moving::at_another_time(cx, row.item.clone(), value)?;
    row.has_wrong_weekday = false;
    Ok(())
}

#[test]
fn a_word_is_not_found_inside_another() {
    assert_eq!(around("dentist is friday", "is"), Some(("dentist ", " friday")));
    assert_eq!(around("2 tomorrow", "to"), None);
}
