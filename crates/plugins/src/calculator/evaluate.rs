//! The `calculate` tool. It evaluates an expression with the fend library, within limits on length, nesting and time.
//! `words` first translates the expression into fend's syntax.

use std::time::{Duration, Instant};

use fend_core::CustomUnitAttribute;
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words;

const MAX_EXPRESSION_CHARS: usize = 300;
const MAX_RESULT_CHARS: usize = 2000;
const MAX_NESTING: usize = 20;
const PATIENCE: Duration = Duration::from_secs(1);
const TAIWAN_UNITS: [(&str, &str); 4] = [
    ("ping", "400/121 m^2"),
    ("jia", "2934 ping"),
    ("catty", "600 g"),
    ("tael", "37.5 g"),
];

pub(super) struct Calculate;

/// Exact arithmetic and units, with 坪 and 台斤. No currencies.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Args {
    /// e.g. 1280*0.85, 30坪
    expression: String,
    /// Unit to convert to
    to: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Answer {
    expression: String,
    result: String,
    exact: bool,
}

struct Deadline(Instant);

impl fend_core::Interrupt for Deadline {
    fn should_interrupt(&self) -> bool {
        Instant::now() > self.0
    }
}

fn nesting_of(sum: &str) -> usize {
    let depths = sum.chars().scan(0_usize, |depth, c| {
        *depth = (*depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// Whether `sum` has only arithmetic characters. This excludes fend's syntax for defining functions and variables, with
/// which an expression could recurse until the stack ran out.
fn is_plain(sum: &str) -> bool {
    sum.chars()
        .all(|c| c.is_ascii_alphanumeric() || " +-*/^().,!°π".contains(c))
}

fn evaluate(said: &str, sum: &str) -> Result<String> {
    let unreadable = || Error::invalid(msg!("calc-unreadable", expression = said));
    if !is_plain(sum) {
        return Err(unreadable());
    } else if nesting_of(sum) > MAX_NESTING {
        return Err(Error::invalid(msg!("calc-too-deep", limit = MAX_NESTING)));
    }
    let mut fend = fend_core::Context::new();
    for (name, size) in &TAIWAN_UNITS {
        fend.define_custom_unit_v1(name, name, size, &CustomUnitAttribute::None);
    }
    let deadline = Deadline(Instant::now() + PATIENCE);
    match fend_core::evaluate_with_interrupt(sum, &mut fend, &deadline) {
        Ok(result) if result.get_main_result().len() > MAX_RESULT_CHARS => Err(Error::invalid(msg!("calc-too-large"))),
        Ok(result) if result.get_main_result().contains(|c: char| c.is_ascii_digit()) => {
            Ok(result.get_main_result().to_owned())
        }
        Err(why) if why.contains("division by zero") => Err(Error::invalid(msg!("calc-by-zero"))),
        Err(why) if why.contains("interrupted") || why.contains("too large") => {
            Err(Error::invalid(msg!("calc-too-large")))
        }
        _ => Err(unreadable()),
    }
}

impl Tool for Calculate {
    const NAME: &'static str = "calculate";
    const OFFER: Offer = Offer::UpFront;
    type Args = Args;
    type Plan = Answer;
    type Output = Answer;

    fn prepare(&self, _: &Context, args: Args) -> Result<Prepared<Answer>> {
        let expression = checked_text(msg!("field-expression"), &args.expression, MAX_EXPRESSION_CHARS)?;
        let unit = args
            .to
            .map(|unit| checked_text(msg!("field-expression"), &unit, MAX_EXPRESSION_CHARS))
            .transpose()?;
        let sum = words::read(&expression).to_fend();
        let result = match &unit {
            Some(unit) => evaluate(
                &format!("{expression} → {unit}"),
                &format!("({sum}) to {}", words::read(unit).to_fend()),
            ),
            None => evaluate(&expression, &sum),
        }?;
        let (exact, result) = result
            .strip_prefix("approx. ")
            .map_or((true, result.as_str()), |rounded| (false, rounded));
        let (figure, fends_unit) = result.split_once(' ').unwrap_or((result, ""));
        // An inexact unit conversion is rounded to four decimal places, since more are only noise.
        let rounded = figure
            .parse::<f64>()
            .ok()
            .filter(|value| !exact && unit.is_some() && (1.0..1e9).contains(&value.abs()));
        let rounded = rounded.map(|value| format!("{value:.4}"));
        let figure = rounded.as_deref().unwrap_or(figure);
        let figure = if figure.contains('.') {
            figure.trim_end_matches('0').trim_end_matches('.')
        } else {
            figure
        };
        let result = format!("{figure} {}", unit.as_deref().unwrap_or(fends_unit))
            .trim_end()
            .to_owned();
        Ok(Prepared::read(Answer {
            expression,
            result,
            exact,
        }))
    }

    fn run(&self, _: &mut Run, answer: Answer) -> Result<Answer> {
        Ok(answer)
    }

    fn view(
        &self,
        _: &Context,
        Answer {
            expression,
            result,
            exact,
        }: &Answer,
    ) -> View {
        View::of(format!("{expression} {} {result}", if *exact { '=' } else { '≈' }))
    }
}
