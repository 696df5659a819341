//! Birthdays and anniversaries: yearly events, by the solar or the lunar calendar, that give notice ahead.

use guanjia_agenda::{Anniversary, Item, Kind, Moment, Schedule};
use guanjia_engine::{Context, Offer, Prepared, Run, Tool};
use guanjia_messages::{Error, Result, View, checked_text, msg};
use guanjia_when::text::fold;
use guanjia_when::{Reader, Repeat, When};
use jiff::civil::{Date, date};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::agenda::adding::Addition;
use crate::agenda::views::Answer;
use crate::agenda::{MAX_TITLE_CHARS, timing};

/// The usual notice is this many days ahead, and again on the day.
const NOTICE_DAYS: i32 = 3;
const EARLIEST_YEAR: i16 = 1900;
/// A year below this is one of the Republic of China, whose first year was 1912.
const MINGUO_YEARS: i16 = 200;

pub(in crate::agenda) struct Add;

/// Keep a birthday or an anniversary. It comes round every year.
#[derive(Deserialize, JsonSchema)]
pub(in crate::agenda) struct Args {
    /// 媽媽生日, wedding anniversary
    title: String,
    /// 3月5日, 農曆八月十五, 1960-03-05
    date: String,
    /// The year that it began, for the age
    year: Option<i16>,
    /// How long before to give notice; default "3 days, 0"
    alert: Option<String>,
}

impl Tool for Add {
    const NAME: &'static str = "add_anniversary";
    const OFFER: Offer = Offer::OnRequest;
    type Args = Args;
    type Plan = Addition;
    type Output = Answer;

    fn prepare(&self, cx: &Context, args: Args) -> Result<Prepared<Addition>> {
        let title = checked_text(msg!("field-title"), &args.title, MAX_TITLE_CHARS)?;
        let today = cx.now().date();
        let is_lunar = guanjia_when::is_lunar(&args.date);
        let named = day_named(&cx.time_reader(), &args.date)?;
        let since = match args.year {
            Some(year) => Some(day_in_year(cx, &args.date, year, is_lunar)?),
            // A date that has passed this year is only the anniversary, not its beginning.
            None => Some(named).filter(|day| day.year() < today.year() - i16::from(is_lunar)),
        };
        let repeat = Repeat::yearly(since.unwrap_or(named), is_lunar);
        let first = repeat
            .as_ref()
            .and_then(|repeat| repeat.days_between(today, Date::MAX).next());
        let first = first.ok_or_else(|| Error::invalid(msg!("item-never")))?;
        let is_birthday = ["生日", "诞", "寿", "birthday", "bday"]
            .iter()
            .any(|word| fold(&title).contains(word));
        let event = Item {
            schedule: Some(Schedule::once(Moment::day(first)).repeating(repeat)),
            anniversary: Some(Anniversary { is_birthday, since }),
            alerts: match &args.alert {
                Some(words) => timing::alerts(cx, words, true)?,
                None => vec![timing::days_before(cx, NOTICE_DAYS), timing::days_before(cx, 0)],
            },
            ..Item::new(Kind::Event, title, cx.now().timestamp())
        };
        let addition = Addition::of(cx, event, Vec::new())?;
        let preview = addition.preview(cx)?;
        Ok(Prepared::new(addition.effect(cx)?, addition, preview))
    }

    fn run(&self, run: &mut Run, addition: Addition) -> Result<Answer> {
        addition.apply(run, Vec::new())
    }

    fn view(&self, _: &Context, answer: &Answer) -> View {
        answer.view.clone()
    }
}

fn day_named(reader: &Reader, words: &str) -> Result<Date> {
    match reader.read(words).map_err(|error| Error::time(words, error))? {
        When::Date(day) => Ok(day),
        When::Repeat { repeat, .. } => Ok(repeat.first_day()),
        _ => Err(Error::time(words, guanjia_when::Error::WrongKind)),
    }
}

/// The day that `words` named in `year`.
fn day_in_year(cx: &Context, words: &str, year: i16, is_lunar: bool) -> Result<Date> {
    let year = if (1..MINGUO_YEARS).contains(&year) {
        year + 1911
    } else {
        year
    };
    let refusal = || Error::invalid(msg!("anniversary-bad-year", first = i64::from(EARLIEST_YEAR)));
    if !(EARLIEST_YEAR..=cx.now().year()).contains(&year) {
        return Err(refusal());
    }
    // A lunar year begins some weeks into the solar one.
    let months = guanjia_when::almanac::lunar_months(date(year, 1, 1));
    let new_year = months.take(3).find(|month| month.number == 1).map(|month| month.first);
    let first_day = new_year.filter(|_| is_lunar).unwrap_or(date(year, 1, 1));
    let then = first_day.to_zoned_datetime(cx.now().time_zone().clone())?;
    day_named(&Reader::new(then, cx.config().hours()), words)
}
