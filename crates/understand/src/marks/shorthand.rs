//! Times that `guanjia_when` does not read by themselves, because only the sentence around them shows that they are
//! times: the 7 of "make it 7", "2 to 3", 五次, "daily".

use guanjia_when::Shape;

use super::times::is_where_a_move_starts;
use super::{Cue, Role, Sentence, TimeMark};

/// Words for a time, and what `guanjia_when` knows it as.
const WORDS: &[(&str, &str)] = &[
    ("平日|每个上学日|上学日|每个上课日", "每個平日"),
    ("初一十五|初一、十五|初一跟十五|初一和十五", "每月初一十五"),
    ("初二十六|初二、十六", "每月初二十六"),
    ("一三五", "每週一三五"),
    ("二四六", "每週二四六"),
    ("拜一", "週一"),
    ("拜二", "週二"),
    ("拜三", "週三"),
    ("拜四", "週四"),
    ("拜五", "週五"),
    ("拜六", "週六"),
    ("今仔日", "今天"),
    ("明仔载", "明天"),
    ("透早", "清晨"),
    ("下晡", "下午"),
    ("暗时", "晚上"),
    ("逐天|逐工|逐日", "每天"),
    ("a week today", "7天後"),
    ("半点钟后", "半小時後"),
    (
        "twice a day|twice daily|2x a day|2x daily|一天两次|每天两次|一日两次|早晚各一次",
        "每天早晚",
    ),
    (
        "three times a day|3 times a day|3x a day|3x daily|three times daily|一天三次|每天三次|一日三次|每天三餐|三餐",
        "每天早中晚",
    ),
    ("daily|everyday|each day", "every day"),
    (
        "every school day|every schoolday|school days|school mornings",
        "every weekday",
    ),
    ("mwf|m/w/f", "every Mon, Wed and Fri"),
    ("tth|t/th|tu/th", "every Tue and Thu"),
    ("隔天一次|隔一天一次", "每兩天"),
    ("这个六日|这六日|六日", "這週末"),
    (
        "the rest of my day|the rest of the day|rest of my day|rest of the day",
        "today",
    ),
    ("every single night", "every night"),
    ("weds|wed", "Wednesday"),
    ("tomorrow week|a week tomorrow", "8天後"),
    ("tn|tonite|2nite|2night", "tonight"),
    ("2moro|2mrw|2morrow|the morra", "tomorrow"),
    ("2day", "today"),
    ("m-f|mon-fri", "every weekday"),
    ("this aft", "this afternoon"),
    ("teatime|tea time", "5pm"),
    ("wkdays|wkday|all weekdays", "every weekday"),
    ("this wknd|this wkend", "this weekend"),
    ("next wk|nxt wk", "next week"),
    ("this wk", "this week"),
    (
        "before the month is out|by month end|by month's end",
        "the end of the month",
    ),
    ("before the week is out", "the end of the week"),
    ("before the year is out", "the end of the year"),
    ("nightly", "every night"),
    ("hourly", "every hour"),
    ("weekly", "every week"),
    ("fortnightly|biweekly", "every 2 weeks"),
    ("monthly", "every month"),
    ("quarterly", "every 3 months"),
    ("yearly|annually", "every year"),
];
/// A bare number after one of these may be an hour.
const BEFORE_AN_HOUR: &str =
    "come|from|for|to|it|that|and|by|say|said|meant|do|not|be|at|around|till|til|until|now|@|,|改|成|到";
/// The same for a number that is spelt out.
const BEFORE_AN_HOUR_IN_WORDS: [&str; 9] = ["to", "it", "that", "said", "meant", "not", "till", "til", "until"];
const BETWEEN_HOURS: [&str; 8] = [" to ", " til ", " till ", " until ", " - ", "-", "–", "~"];

fn mark(start: usize, written: &str, words: String, shape: Shape, role: Role) -> TimeMark {
    let core = start..start + written.chars().count();
    TimeMark {
        span: core.clone(),
        core,
        words,
        shape,
        role,
    }
}

/// The one of [`WORDS`] that `rest` starts with. `rest` is the folded sentence from `start` on.
pub(super) fn word(start: usize, rest: &str) -> Option<TimeMark> {
    let is_next = |word: &&str| {
        rest.strip_prefix(word)
            .is_some_and(|after| !word.is_ascii() || !after.starts_with(|c: char| c.is_ascii_alphabetic()))
    };
    WORDS.iter().find_map(|(words, known_as)| {
        let written = words.split('|').find(is_next)?;
        let shape = guanjia_when::prefixes(known_as).first()?.shape;
        Some(mark(start, written, (*known_as).to_owned(), shape, Role::Plain))
    })
}

/// A day that is every week's or every month's: "Sunday nights", 固定週三, 週末十點都提醒我, "first Monday of the month".
pub(super) fn habit(start: usize, rest: &str) -> Option<TimeMark> {
    let is_weekend = rest.starts_with("周末") || rest.starts_with("六日");
    let is_weekday = is_weekend || ["周", "礼拜", "星期"].iter().any(|week| rest.starts_with(week));
    let is_in_a_month = ["first ", "second ", "third ", "fourth ", "last "]
        .iter()
        .filter_map(|place| {
            rest.trim_start_matches("on ")
                .trim_start_matches("the ")
                .strip_prefix(place)?
                .split_once(' ')
        })
        .any(|(day, after)| day.len() > 5 && day.ends_with("day") && after.starts_with("of the month"));
    if is_weekday || is_in_a_month {
        let time = *guanjia_when::prefixes(rest)
            .first()
            .filter(|time| time.shape != Shape::Repeat)?;
        let (written, after) = rest.split_at_checked(time.len)?;
        let is_always = ["都提醒", "都要提醒", "都叫", "都要叫", "都要起", "固定"]
            .iter()
            .any(|words| after.starts_with(words));
        let every = if is_weekend {
            "每個"
        } else if is_weekday {
            "每"
        } else {
            "every month "
        };
        return (is_in_a_month || is_always)
            .then(|| mark(start, written, format!("{every}{written}"), Shape::Repeat, Role::Plain));
    }
    if let Some(day) = rest
        .strip_prefix("固定")
        .filter(|day| day.starts_with(['周', '礼', '星']))
    {
        let day = day.get(..guanjia_when::prefixes(day).first()?.len)?;
        return Some(mark(
            start,
            &format!("固定{day}"),
            format!("每{day}"),
            Shape::Repeat,
            Role::Plain,
        ));
    }
    let (day, after) = rest
        .split_once(' ')
        .filter(|(day, _)| day.len() > 5 && day.ends_with("day"))?;
    let part = ["morning", "lunchtime", "afternoon", "evening", "night"]
        .iter()
        .find(|part| after.starts_with(&format!("{part}s")))?;
    Some(mark(
        start,
        &format!("{day} {part}s"),
        format!("every {day} {part}"),
        Shape::Repeat,
        Role::Plain,
    ))
}

/// A day or a part of one that is cut to one character before an hour in figures: 明6:20, 晚6.
pub(super) fn initial(start: usize, rest: &str) -> Option<TimeMark> {
    let (first, after) = rest.split_at_checked('明'.len_utf8())?;
    let (hour, words) = clock(after)?;
    let is_counted = after
        .get(hour.len()..)?
        .starts_with(['分', '个', '天', '小', '周', '年']);
    match first {
        "明" | "今" => Some(mark(start, first, format!("{first}天"), Shape::Day, Role::Plain)),
        "早" | "晚" if !is_counted => {
            let words = format!("{first}上{}", words.trim_start_matches("早上"));
            Some(mark(start, &format!("{first}{hour}"), words, Shape::Hour, Role::Plain))
        }
        _ => None,
    }
}

/// "Sat" or "sun" after a word that neither the verb nor the star would follow: "am I free sat".
pub(super) fn weekend_day(start: usize, word: &str, previous: &str) -> Option<TimeMark> {
    let day = match word {
        "sat" => "Saturday",
        "sun" => "Sunday",
        _ => return None,
    };
    let is_a_day = ["free", "busy", "me", "anything", "doing", "plans"].contains(&previous);
    is_a_day.then(|| mark(start, word, day.to_owned(), Shape::Day, Role::Plain))
}

/// The month of "the February one" or "March's rent". By itself its name could be a person's.
pub(super) fn month(start: usize, rest: &str) -> Option<TimeMark> {
    const MONTHS: &str = "january|february|march|april|may|june|july|august|september|october|november|december";
    let name = MONTHS.split('|').find(|name| rest.starts_with(name))?;
    let is_a_person = ["april", "may", "june"].contains(&name);
    let after = rest.get(name.len()..)?;
    let is_a_month = after == " one" || after.starts_with(" one ") || (after.starts_with("'s") && !is_a_person);
    is_a_month.then(|| mark(start, name, format!("in {name}"), Shape::Span, Role::Plain))
}

/// An hour as soldiers say it. Nobody means a length by "1600 hours".
pub(super) fn military(start: usize, rest: &str) -> Option<TimeMark> {
    let (figures, words) = clock(rest).filter(|(figures, _)| figures.len() == 4 && figures.parse::<u16>().is_ok())?;
    let unit = [" hours", " hrs", "hrs"]
        .into_iter()
        .find(|unit| rest.get(4..).is_some_and(|after| after.starts_with(unit)))?;
    Some(mark(
        start,
        &format!("{figures}{unit}"),
        words,
        Shape::Hour,
        Role::Plain,
    ))
}

/// The minutes of "ping me 15 before".
pub(super) fn minutes_before(start: usize, rest: &str) -> Option<TimeMark> {
    let (minutes, after) = rest.split_once(' ')?;
    let is_usual = ["5", "10", "15", "20", "30", "45"].contains(&minutes);
    let ends_there = after
        .strip_prefix("before")
        .is_some_and(|after| !after.starts_with(' '));
    (is_usual && ends_there).then(|| {
        mark(
            start,
            minutes,
            format!("{minutes} minutes"),
            Shape::Duration,
            Role::Plain,
        )
    })
}

/// Whether `rest` is a bare range of hours, such as the 9-12 of "block Wed 9-12 for writing".
pub(super) fn starts_with_bare_hours(rest: &str) -> bool {
    let after_range = || {
        let (first, _) = clock(rest)?;
        let to = rest.get(first.len()..)?.strip_prefix(['-', '–'])?;
        to.get(clock(to)?.0.len()..)
    };
    after_range().is_some_and(|after| after.starts_with(' ') && guanjia_when::prefixes(rest).is_empty())
}

/// "In 20", which is minutes, and "half four".
pub(super) fn clipped(start: usize, rest: &str) -> Option<TimeMark> {
    let (lead, after) = rest.split_once(' ')?;
    let (length, number) = guanjia_when::numerals::leading(after)?;
    let (written, after) = rest.split_at_checked(lead.len() + 1 + length)?;
    let (words, shape) = match (lead, number.parse().ok()?) {
        ("in", minutes @ 5..=90_u32) if minutes % 5 == 0 => (format!("in {minutes} minutes"), Shape::Offset),
        ("half", hour @ 1..=12) => (format!("{hour}點半"), Shape::Hour),
        _ => return None,
    };
    after
        .chars()
        .next()
        .is_none_or(|next| " ,.!".contains(next))
        .then(|| mark(start, written, words, shape, Role::Number))
}

/// Hours, and minutes with no unit: "in 1h15", "for an hour and 15".
pub(super) fn hours_and_minutes(start: usize, rest: &str) -> Option<TimeMark> {
    let (lead, length) = rest.split_once(' ').filter(|(lead, _)| ["in", "for"].contains(lead))?;
    let (digits, hours) =
        guanjia_when::numerals::leading(length).or(length.starts_with("an ").then(|| (2, "1".to_owned())))?;
    let units = [" hours and ", " hour and ", " hours ", " hour ", "hr", "h"];
    let unit_on = length.get(digits..)?;
    let (minutes, after) = units
        .iter()
        .find_map(|unit| unit_on.strip_prefix(unit))?
        .split_at_checked(2)?;
    let minutes: u8 = minutes
        .parse()
        .ok()
        .filter(|minutes| *minutes < 60 && minutes % 5 == 0)?;
    let ends = after.is_empty() || after.starts_with([' ', ',', '.', '!']);
    let shape = if lead == "in" { Shape::Offset } else { Shape::Duration };
    let written = rest
        .strip_suffix(after)
        .filter(|_| ends && !after.starts_with(" min"))?;
    let words = format!("{lead} {hours} hours {minutes} minutes");
    Some(mark(start, written, words, shape, Role::Plain))
}

/// "A week on Wednesday", which is the Wednesday after the coming one.
pub(super) fn week_on(start: usize, rest: &str) -> Option<TimeMark> {
    let after = rest.strip_prefix("a week on ")?;
    let day = after.get(..guanjia_when::prefixes(after).first()?.len)?;
    let words = format!("a week after {day}");
    let shape = guanjia_when::prefixes(&words)
        .first()
        .filter(|whole| whole.len == words.len())?
        .shape;
    Some(mark(start, &format!("a week on {day}"), words, shape, Role::Plain))
}

/// The days of "a weekday alarm", and the 兩週 of 兩週換一次.
pub(super) fn interval(start: usize, rest: &str) -> Option<TimeMark> {
    let repeat = |written: &str, words| Some(mark(start, written, words, Shape::Repeat, Role::Plain));
    for days in ["weekday", "weekend"] {
        let noun = rest.strip_prefix(days).unwrap_or_default();
        if [" alarm", " reminder", " wake"]
            .iter()
            .any(|ring| noun.starts_with(ring))
        {
            return repeat(days, format!("every {days}"));
        }
    }
    let (verb_on, _) = rest.split_once("一次")?;
    let length = *guanjia_when::prefixes(verb_on)
        .first()
        .filter(|length| length.shape == Shape::Duration)?;
    let (written, verb) = verb_on.split_at_checked(length.len)?;
    let is_one_verb = (1..=3).contains(&verb.chars().count()) && verb.chars().all(guanjia_when::text::is_han);
    repeat(written, format!("每{written}")).filter(|_| is_one_verb)
}

/// The count in 接下來四個星期四 or "the next four Sundays", and the length in "the next 5 days starting tomorrow".
pub(super) fn next_few(start: usize, rest: &str) -> Option<TimeMark> {
    let number = ["接下来", "未来", "连续", "for the next ", "the next ", "next "]
        .iter()
        .find_map(|lead| rest.strip_prefix(lead))?;
    let (length, count) = guanjia_when::numerals::leading(number)?;
    let days = number.get(length..)?.trim_start_matches([' ', '个']);
    if let Some(after) = days
        .strip_prefix("days")
        .filter(|after| after.starts_with(" starting") || after.starts_with(" from"))
    {
        let written = rest.get(..rest.len() - after.len())?;
        return Some(mark(
            start,
            written,
            format!("{count} days"),
            Shape::Duration,
            Role::Plain,
        ));
    }
    let is_weekday = match ["星期", "礼拜", "周"].iter().find_map(|week| days.strip_prefix(week)) {
        Some(day) => day.starts_with(['一', '二', '三', '四', '五', '六', '日', '天']),
        None => days
            .split([' ', ','])
            .next()
            .is_some_and(|word| word.len() > 6 && word.ends_with("days")),
    };
    let written = rest.get(..rest.len() - days.len())?.trim_end();
    is_weekday.then(|| mark(start, written, format!("共{count}次"), Shape::Hour, Role::Count))
}

/// 五次 or "for 5 sessions". No word before `floor` belongs to it.
pub(super) fn count(sentence: &Sentence, start: usize, rest: &str, floor: usize) -> Option<TimeMark> {
    let (length, value) = guanjia_when::numerals::leading(rest)?;
    let count: u32 = value.parse().ok().filter(|count| *count > 1)?;
    let end = sentence.cue_from(Cue::Times, start + rest.get(..length)?.chars().count(), sentence.len())?;
    Some(TimeMark {
        core: start..end,
        span: sentence.cue_up_to(Cue::Lasting, start, floor).unwrap_or(start)..end,
        words: format!("共{count}次"),
        shape: Shape::Hour,
        role: Role::Count,
    })
}

/// The hour that `text` starts with, as 7, 6.50, 06h30 or 1400: how it is written, and how `guanjia_when` reads it.
fn clock(text: &str) -> Option<(&str, String)> {
    const SEPARATORS: [char; 3] = ['.', ':', 'h'];
    let length = text
        .find(|c: char| !c.is_ascii_digit() && !SEPARATORS.contains(&c))
        .unwrap_or(text.len());
    let written = text.get(..length)?.trim_end_matches(SEPARATORS);
    let (hour, minute): (u32, u32) = match written.split_once(SEPARATORS) {
        Some((hour, minute)) if minute.len() == 2 => (hour.parse().ok()?, minute.parse().ok()?),
        Some(_) => return None,
        None if written.len() <= 2 => (written.parse().ok().filter(|hour| *hour <= 12)?, 0),
        None => written.parse().ok().map(|number: u32| (number / 100, number % 100))?,
    };
    let words = match written.starts_with('0') {
        true => format!("早上{hour}點{minute:02}分"),
        false => format!("{hour}點{minute:02}分"),
    };
    ((1..24).contains(&hour) && minute < 60 && minute % 5 == 0).then_some((written, words))
}

/// The hour that `text` starts with as an English word, in the same form as [`clock`] gives.
fn hour_in_words(text: &str) -> Option<(&str, String)> {
    let (length, digits) =
        guanjia_when::numerals::leading(text).filter(|_| text.starts_with(|c: char| c.is_ascii_alphabetic()))?;
    // "One" is far more often a pointer.
    let hour = digits.parse::<u8>().ok().filter(|hour| (2..=12).contains(hour))?;
    Some((text.get(..length)?, format!("{hour}點00分")))
}

/// A bare number, or two, that may be an hour or a range of hours. `previous` is the word before.
pub(super) fn hours(
    sentence: &Sentence,
    start: usize,
    rest: &str,
    previous: &str,
    follows_a_time: bool,
) -> Option<TimeMark> {
    let (first, from) =
        clock(rest).or_else(|| hour_in_words(rest).filter(|_| BEFORE_AN_HOUR_IN_WORDS.contains(&previous)))?;
    let after = rest.get(first.len()..)?;
    let ends = |after: &str| after.chars().next().is_none_or(|next| " ,.?!好".contains(next));
    let range = BETWEEN_HOURS.iter().find_map(|between| {
        let (second, to) = clock(after.strip_prefix(between)?)?;
        let (written, after) = rest.split_at_checked(first.len() + between.len() + second.len())?;
        ends(after).then(|| mark(start, written, format!("{from}到{to}"), Shape::Span, Role::Number))
    });
    let range = range.filter(|_| !is_where_a_move_starts(sentence, start));
    let is_led = follows_a_time
        || after.starts_with(" instead")
        || BEFORE_AN_HOUR.split('|').any(|word| word == previous)
        || sentence.has_any(&[Cue::Correct, Cue::Alarm, Cue::Wake]);
    let looks_like_a_clock = first.len() >= 4
        && (first.starts_with('0')
            || first.contains('h')
            || sentence.has_any(&[Cue::Remind, Cue::Calendar, Cue::Occasion]));
    // The 4 of "sorry, chapter 4" is none.
    let is_a_label = [
        "chapter", "ch", "act", "part", "page", "room", "gate", "level", "floor", "unit", "size", "number", "#",
    ]
    .contains(&previous);
    // Nor is the 2 of "make that 2 dozen eggs".
    let end = start + first.len();
    let next_word = sentence
        .tokens
        .iter()
        .find(|token| token.span.start == end + 1 && token.text.starts_with(char::is_alphabetic));
    let is_an_amount = first.len() <= 2
        && !follows_a_time
        && !sentence.has_any(&[Cue::Alarm, Cue::Wake, Cue::Remind])
        && ["it", "that", "to", "be", "and"].contains(&previous)
        && after.starts_with(' ')
        && next_word.is_some_and(|word| {
            sentence.cues_in(&(word.span.start..sentence.len())).next().is_none()
                && guanjia_when::prefixes(after.trim_start()).is_empty()
        });
    // Texting has 2 and 4 for "to" and "for": "remind me 2 ask Sam".
    let is_a_word = ["2", "4"].contains(&first)
        && ["me", "need", "reminder"].contains(&previous)
        && next_word.is_some_and(|word| !["to", "for", "about", "on"].contains(&word.text.as_str()));
    let is_hour = (is_led && ends(after) && !is_a_label && !is_an_amount && !is_a_word)
        || (first.len() >= 3 && previous == "me" && ends(after))
        || (first.len() >= 4 && (follows_a_time || looks_like_a_clock));
    range.or(is_hour.then(|| mark(start, first, from.clone(), Shape::Hour, Role::Number)))
}
