//! Unticking and correcting the proposed rows in words: 不要 2, "only 1 and 3", 2 改成 1/21 下午三點.

use guanjia_engine::services::focus;
use guanjia_engine::{Call, Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, ErrorKind, Result, View, checked_text, msg};
use guanjia_when::text::fold;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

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
const CHANGING: [&str; 14] = [
    "改成",
    "改到",
    "改为",
    "改叫",
    "应该是",
    "改",
    "是",
    "should be",
    "is at",
    "is on",
    "is",
    "to",
    "=",
    ":",
];
const CHANGE_LEADS: [&str; 5] = ["把", "change", "move", "rename", "make"];

/// The call for `message`, if it is about the rows that have just been proposed.
pub(super) fn call_for(message: &str) -> Option<Call> {
    let folded = fold(message.trim().trim_end_matches(['。', '.', '!', '！']));
    let beside = |words: &[&str]| {
        words
            .iter()
            .find_map(|word| numbers(folded.strip_prefix(word).or(folded.strip_suffix(word))?))
    };
    let arguments = match (beside(&DROPPING), beside(&KEEPING)) {
        (Some(rows), _) => json!({"drop": rows}),
        (_, Some(rows)) => json!({"keep": rows}),
        _ => {
            let rest = CHANGE_LEADS
                .iter()
                .find_map(|lead| folded.strip_prefix(lead))
                .unwrap_or(&folded);
            let (row, value) = CHANGING.iter().find_map(|word| {
                let (row, value) = rest
                    .split_once(word)
                    .filter(|(_, value)| *word != ":" || value.starts_with(' '))?;
                Some((<[usize; 1]>::try_from(numbers(row)?).ok()?[0], value.trim()))
            })?;
            // Folding keeps the number of characters, so this is the value as it was typed.
            let typed: String = message
                .trim()
                .chars()
                .skip(folded.chars().count() - value.chars().count())
                .take(value.chars().count())
                .collect();
            json!({"row": row, "to": typed})
        }
    };
    Some(Call::new(Revise::NAME, arguments))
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
        .map(|part| part.parse().ok().or(focus::ordinal(part)))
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
    /// Its time, or else its title
    to: Option<String>,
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
    let is_kept = |number: &usize| !args.drop.contains(number) && (args.keep.is_empty() || args.keep.contains(number));
    Ok((1..)
        .zip(rows)
        .filter(|(number, _)| is_kept(number))
        .map(|(_, row)| row)
        .collect())
}

/// Gives `row` the time `value`, keeping what that does not mention. If it is no time, it is the new title.
fn correct(cx: &Context, row: &mut Row, value: &str) -> Result<()> {
    if matches!(cx.time_reader().read(value), Err(guanjia_when::Error::NotATime)) {
        row.item.title = checked_text(msg!("field-title"), value, MAX_TITLE_CHARS)?;
        return Ok(());
    }
    row.item = moving::at_another_time(cx, row.item.clone(), value)?;
    row.has_wrong_weekday = false;
    Ok(())
}
