//! Days and hours as wishes give them, such as 晚上或週末 or "weekday mornings": reading them, and saying them back.

use guanjia_agenda::{DaySet, Times};
use guanjia_engine::Context;
use guanjia_messages::msg;
use guanjia_when::text::{fold, is_han};
use guanjia_when::{Shape, When};
use jiff::SignedDuration;
use jiff::civil::{Time, time};

use super::week::Hours;
use crate::agenda::views::wording;

// The words in these lists are folded.
const SEPARATORS: [&str; 9] = ["或是", "或者", "或", "、", "跟", "和", " or ", " and ", "/ "];
const FILLERS: [&str; 5] = ["每个", "每", "在", "都", "的"];
const ENGLISH_FILLERS: [&str; 9] = ["on", "in", "the", "at", "every", "each", "during", "from", "for"];
const NAMED_DAYS: [(&str, DaySet); 3] = [
    ("每天|天天|every day|each day|daily", DaySet::Every),
    ("周末|假日|放假|weekends|weekend|days off", DaySet::Off),
    ("平日|上班日|工作日|weekdays|weekday|workdays|workday", DaySet::Work),
];
/// Words that make a day a particular one.
const DATED: [&str; 8] = ["下周", "下个", "下礼拜", "下星期", "这", "本周", "next ", "this "];
const ENGLISH_DAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const PARTS_OF_THE_DAY: [(&str, Hours); 5] = [
    ("早上|上午|mornings|morning", (time(9, 0, 0, 0), time(12, 0, 0, 0))),
    ("下午|afternoons|afternoon", (time(13, 0, 0, 0), time(18, 0, 0, 0))),
    ("傍晚", (time(17, 0, 0, 0), time(19, 0, 0, 0))),
    (
        "晚上|下班后|下班以后|evenings|evening|nights|night|after work",
        (time(19, 0, 0, 0), LATEST),
    ),
    ("白天|daytime", (time(9, 0, 0, 0), time(18, 0, 0, 0))),
];
const EARLIEST: Time = time(8, 0, 0, 0);
const LATEST: Time = time(22, 0, 0, 0);

/// What an hour with no end stands for.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::agenda) enum LoneHour {
    /// The hour that begins then, as for a commitment.
    AnHour,
    /// Any time from then on, as for a task.
    Onwards,
}

/// The alternatives that all of `words` name, or `None` if any of them is not a time.
pub(in crate::agenda) fn read(cx: &Context, words: &str, lone_hour: LoneHour) -> Option<Vec<Times>> {
    let joined = SEPARATORS
        .iter()
        .fold(fold(words), |text, separator| text.replace(separator, "|"));
    let mut all: Vec<Times> = joined
        .split('|')
        .map(|part| read_one(cx, part, lone_hour))
        .collect::<Option<_>>()?;
    // In 週一和週三晚上 the hours are those of both days.
    let last = all.last()?.clone();
    for times in &mut all {
        if matches!((&times.days, &last.days), (DaySet::Weekdays(_), DaySet::Weekdays(_))) {
            times.hours = times.hours.or(last.hours);
        }
    }
    Some(all)
}

fn read_one(cx: &Context, words: &str, lone_hour: LoneHour) -> Option<Times> {
    let is_dated = DATED.iter().any(|word| words.contains(word));
    let (days, rest) = match recurring_days(words).filter(|_| !is_dated) {
        Some(found) => found,
        None => particular_days(cx, &without_fillers(words)).unwrap_or((DaySet::Every, words.to_owned())),
    };
    let hours = match without_fillers(&rest).as_str() {
        "" if rest != words => None,
        rest => Some(hours(cx, rest, lone_hour)?),
    };
    Some(Times { days, hours })
}

fn without_fillers(words: &str) -> String {
    let bare = FILLERS
        .iter()
        .fold(words.to_owned(), |text, filler| text.replace(filler, ""));
    let kept: Vec<&str> = bare
        .split_whitespace()
        .filter(|word| !ENGLISH_FILLERS.contains(word))
        .collect();
    kept.join(" ")
}

/// The days of every week that `words` name, and the rest of the words.
fn recurring_days(words: &str) -> Option<(DaySet, String)> {
    for (names, days) in NAMED_DAYS {
        if let Some(name) = names.split('|').find(|name| words.contains(name)) {
            return Some((days, words.replacen(name, "", 1)));
        }
    }
    let words = words.replace("星期", "周").replace("礼拜", "周");
    let mut weekdays = Vec::new();
    let mut rest = words.clone();
    if let Some((before, after)) = words.split_once('周') {
        let number = |c: char| {
            "一二三四五六日天"
                .chars()
                .position(|name| name == c)
                .map(|at| at.min(6) as i8 + 1)
        };
        let named: String = after
            .chars()
            .take_while(|c| number(*c).is_some() || "周到至".contains(*c))
            .collect();
        // In 週三五點, the last numeral is the hour.
        let is_before_hour = after.get(named.len()..)?.starts_with('点');
        let named: String = named
            .chars()
            .take(named.chars().count().saturating_sub(is_before_hour.into()))
            .collect();
        weekdays.extend(named.chars().filter_map(number));
        if let ([first, last], true) = (weekdays.as_slice(), named.contains(['到', '至'])) {
            weekdays = (*first..=*last).collect();
        }
        rest = format!("{before}{}", after.get(named.len()..)?);
    }
    for (number, name) in (1..).zip(ENGLISH_DAYS) {
        if rest.contains(name) {
            weekdays.push(number);
            rest = rest.replace(&format!("{name}s"), "|").replace(name, "|");
        }
    }
    if let ([first, last], true) = (weekdays.as_slice(), rest.contains("| to |")) {
        weekdays = (*first..=*last).collect();
    }
    (!weekdays.is_empty()).then(|| (DaySet::Weekdays(weekdays), rest.replace("| to |", "").replace('|', "")))
}

/// The coming days that `words` begin with, and the rest of the words.
fn particular_days(cx: &Context, words: &str) -> Option<(DaySet, String)> {
    let is_days = |prefix: &guanjia_when::Prefix| {
        matches!(prefix.shape, Shape::Day | Shape::Span)
            && !words.get(..prefix.len).is_some_and(guanjia_when::has_time_of_day)
    };
    let length = guanjia_when::prefixes(words).into_iter().find(is_days)?.len;
    let (days, rest) = words.split_at_checked(length)?;
    let (first, last) = cx.time_reader().days_of_plans(days).ok()?;
    (last >= cx.now().date()).then(|| (DaySet::Between(first, last), rest.to_owned()))
}

fn hours(cx: &Context, words: &str, lone_hour: LoneHour) -> Option<Hours> {
    if let Some((_, hours)) = PARTS_OF_THE_DAY
        .iter()
        .find(|(names, _)| names.split('|').any(|name| name == words))
    {
        return Some(*hours);
    }
    let without = |endings: [&str; 3], start: &str| {
        endings
            .iter()
            .find_map(|ending| words.strip_suffix(ending))
            .or(words.strip_prefix(start))
    };
    let from = without(["以后", "之后", "后"], "after ");
    let until = without(["以前", "之前", "前"], "before ");
    let hour = from.or(until).unwrap_or(words);
    // After a day, the reader takes a bare hour as people mean it.
    let tomorrow = match (hour.chars().any(is_han), hour.contains(" to ") || hour.contains('-')) {
        (true, _) => format!("明天{hour}"),
        (false, true) => format!("tomorrow from {hour}"),
        (false, false) => format!("tomorrow at {hour}"),
    };
    let later = |start: Time, hours| start.saturating_add(SignedDuration::from_hours(hours));
    let hours = match cx.time_reader().read(&tomorrow).ok()? {
        When::Range {
            start,
            end,
            whole_days: false,
        } if end.date() > start.date() => (start.time(), Time::MAX),
        When::Range {
            start,
            end,
            whole_days: false,
        } => (start.time(), end.time()),
        When::DateTime(at) if until.is_some() => (EARLIEST, at.time()),
        When::DateTime(at) if from.is_some() || lone_hour == LoneHour::Onwards => {
            (at.time(), later(at.time(), 2).max(LATEST))
        }
        When::DateTime(at) => (at.time(), later(at.time(), 1)),
        _ => return None,
    };
    (hours.0 < hours.1).then_some(hours)
}

/// `all` in the owner's language.
pub(super) fn words(cx: &Context, all: &[Times]) -> String {
    let separator = cx.say(msg!("list-separator"));
    let one = |times: &Times| {
        let days = match &times.days {
            DaySet::Every => cx.say(msg!("plan-every-day")),
            DaySet::Work => cx.say(msg!("plan-workdays")),
            DaySet::Off => cx.say(msg!("plan-days-off")),
            DaySet::Between(first, last) => wording::days(cx, (*first, *last)),
            DaySet::Weekdays(weekdays) => {
                let name = |weekday: &i8| cx.say(msg!("plan-weekday", weekday = i64::from(*weekday)));
                weekdays.iter().map(name).collect::<Vec<_>>().join(&separator)
            }
        };
        match times.hours {
            Some((from, Time::MAX)) => format!("{days} {}–24:00", from.strftime("%R")),
            Some((from, to)) => format!("{days} {}–{}", from.strftime("%R"), to.strftime("%R")),
            None => days,
        }
    };
    all.iter().map(one).collect::<Vec<_>>().join(&separator)
}
