//! The times in a sentence, each with its role.

use guanjia_when::Shape;
use guanjia_when::text::is_han;

use super::{Cue, Sentence, Span, shorthand};

/// No time is written in more characters than this.
const LONGEST_TIME: usize = 80;

/// What the words around a time say that it is for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Role {
    Plain,
    /// A repeat starts then.
    Start,
    /// A repeat or an event ends then.
    End,
    /// It is no time but a number of times.
    Count,
    /// It is a number that could be an hour.
    Number,
}

pub(crate) struct TimeMark {
    /// The time itself.
    pub(crate) core: Span,
    /// The time with the words that give its role.
    pub(crate) span: Span,
    pub(crate) words: String,
    pub(crate) shape: Shape,
    pub(crate) role: Role,
}

impl TimeMark {
    pub(crate) fn class(&self) -> &'static str {
        match (self.role, self.shape) {
            (Role::Count, _) => "<count>",
            (Role::Number, _) => "<number>",
            (_, Shape::Day) => "<day>",
            (_, Shape::DayPart) => "<part>",
            (_, Shape::Hour) => "<hour>",
            (_, Shape::Offset) => "<offset>",
            (_, Shape::Span) => "<span>",
            (_, Shape::Duration) => "<length>",
            (_, Shape::Repeat) => "<repeat>",
            // It is taken for what it looks like, so that the tool gets to say what is wrong with it.
            (_, Shape::Impossible) if self.words.contains(['點', '点', ':']) => "<hour>",
            (_, Shape::Impossible) => "<day>",
        }
    }

    /// Where it comes when times are put together.
    pub(crate) fn order(&self) -> u8 {
        match (self.role, self.shape) {
            (_, Shape::Repeat) => 0,
            (Role::Start, _) => 4,
            (Role::End | Role::Count, _) | (_, Shape::Duration) => 5,
            (_, Shape::Span) if !guanjia_when::has_time_of_day(&self.words) => 1,
            (_, Shape::Day) => 1,
            (_, Shape::DayPart) => 2,
            _ => 3,
        }
    }
}

pub(super) fn find(sentence: &Sentence) -> Vec<TimeMark> {
    let mut marks: Vec<TimeMark> = Vec::new();
    // In 前一天晚上八點 the time is 晚上八點, and 一天 is no length.
    let mut reserved = sentence.spans_of(&[Cue::DayBefore, Cue::SameTime, Cue::SameDay]);
    // No time starts with the end of another word, as 後晚 would in 然後晚上, and 下週 in 排一下週四.
    let words = sentence.spans_of(&[Cue::Joiner, Cue::Lead]).into_iter();
    let words = words.filter(|word| ["然后", "以后", "一下", "关于"].contains(&sentence.folded_text(word).as_str()));
    reserved.extend(
        words
            .map(|word| word.start + 1..word.end)
            .chain(sentence.numbering.clone()),
    );

    // 太晚 is "too late", so its 晚 is no evening.
    let too = sentence.tokens.iter().filter(|token| token.text == "太");
    reserved.extend(too.map(|token| token.span.end..token.span.end + 1));

    // "Night night" is said at bedtime, and is no part of "at 7".
    let mut goodnights = sentence.spans(Cue::Morning);
    goodnights.retain(|word| sentence.folded_text(word).ends_with("night"));
    reserved.extend(goodnights.iter().cloned());

    // Nor is the greeting of "Morning! What's on?"
    let greeting = sentence
        .tokens
        .first()
        .filter(|token| ["morning", "evening", "afternoon"].contains(&token.text.as_str()));
    reserved.extend(
        greeting
            .filter(|word| sentence.folded.get(word.span.end) == Some(&'!'))
            .map(|word| word.span.clone()),
    );

    for (position, token) in sentence.tokens.iter().enumerate() {
        let start = token.span.start;
        let floor = marks.last().map_or(0, |last| last.span.end);
        if start < floor || sentence.is_quoted(start) || reserved.iter().any(|span| span.contains(&start)) {
            continue;
        }
        // The "now" of "now add milk" only leads on to the next request.
        let leads_on = token.text == "now" && sentence.cue_from(Cue::Add, token.span.end, sentence.len()).is_some();
        if leads_on || is_part_of_a_name(sentence, position, floor) {
            continue;
        }
        let goodnight = goodnights.iter().find(|word| word.start > start);
        let ahead = start
            ..goodnight
                .map_or(sentence.len(), |word| word.start)
                .min(start + LONGEST_TIME);
        let folded = sentence.folded_text(&ahead);
        let said = [
            shorthand::word(start, &folded),
            read(sentence, ahead, floor),
            shorthand::habit(start, &folded),
            shorthand::hours_and_minutes(start, &folded),
            shorthand::interval(start, &folded),
            shorthand::week_on(start, &folded),
            shorthand::month(start, &folded),
        ];
        let overriding = shorthand::next_few(start, &folded)
            .or_else(|| shorthand::military(start, &folded))
            .or_else(|| shorthand::minutes_before(start, &folded))
            .or_else(|| shorthand::word(start, &folded).filter(|_| token.text == "2"))
            .or_else(|| {
                shorthand::habit(start, &folded)
                    .or(shorthand::word(start, &folded))
                    .filter(|_| folded.starts_with("六日") && !sentence.folded[..start].ends_with(&['五']))
            });
        let longest = overriding.or(said.into_iter().flatten().max_by_key(|mark| mark.core.end));
        let previous = position.checked_sub(1).map(|previous| &sentence.tokens[previous]);
        let follows_a_time = floor > 0 && previous.is_some_and(|previous| previous.span.end == floor);
        let previous = previous.map_or("", |previous| &previous.text);
        let is_within_a_number =
            start > 1 && ".:".contains(sentence.folded[start - 1]) && sentence.folded[start - 2].is_ascii_digit();
        let mark = longest.or_else(|| shorthand::clipped(start, &folded));
        let mark = mark.or_else(|| shorthand::weekend_day(start, &token.text, previous));
        let mark = mark.or_else(|| shorthand::initial(start, &folded).filter(|_| !ends_a_word(sentence, start, floor)));
        let mark = mark.or_else(|| shorthand::count(sentence, start, &folded, floor));
        marks.extend(mark.or_else(|| {
            shorthand::hours(sentence, start, &folded, previous, follows_a_time).filter(|_| !is_within_a_number)
        }));
    }
    marks
}

/// Whether the Chinese character at `position` may be the end of a word or a name, as 明 is of 小明.
fn ends_a_word(sentence: &Sentence, position: usize, floor: usize) -> bool {
    position > floor && is_han(sentence.folded[position - 1]) && sentence.folded[position - 1] != '我'
}

/// Whether the token at `position` only looks like the start of a time: the 1 of Q1時程, the "night" of "date night
/// Friday", the "one" of "the dentist one to 11:30". The last time ended at `floor`.
fn is_part_of_a_name(sentence: &Sentence, position: usize, floor: usize) -> bool {
    let token = &sentence.tokens[position];
    // Room 5A and seat 12A are no "5a" of the morning.
    let next = sentence.tokens.get(position + 1);
    let letter = next.filter(|next| next.span.start == token.span.end && next.text == "a");
    if token.masked() == "0" && letter.is_some_and(|letter| sentence.original[letter.span.start] == 'A') {
        return true;
    }
    let Some(previous) = sentence.tokens[..position]
        .last()
        .filter(|previous| previous.span.start >= floor)
    else {
        return false;
    };
    let follows_a_name = previous.text.starts_with(|c: char| c.is_ascii_alphabetic())
        && sentence
            .cue_up_to(Cue::Lead, previous.span.end, previous.span.start)
            .is_none()
        && sentence
            .cue_up_to(Cue::Tail, previous.span.end, previous.span.start)
            .is_none()
        && !["every", "each", "from", "last", "next", "early", "late"].contains(&previous.text.as_str());
    match token.text.as_str() {
        "morning" | "afternoon" | "evening" | "night" => {
            let after = sentence.text(&((token.span.end + 1).min(sentence.len())..sentence.len()));
            let has_a_day = guanjia_when::prefixes(&after)
                .iter()
                .any(|prefix| prefix.shape == Shape::Day);
            follows_a_name && has_a_day
        }
        "one" => follows_a_name && sentence.tokens[..position].iter().any(|token| token.text == "the"),
        _ => {
            let is_a_capital = previous.span.len() == 1 && sentence.original[previous.span.start].is_ascii_uppercase();
            let touches = sentence.folded[previous.span.end..token.span.start]
                .iter()
                .all(|c| *c == '-');
            token.masked() == "0" && is_a_capital && touches
        }
    }
}

/// The longest time that `guanjia_when` finds at the start of `span`. No word before `floor` belongs to it.
fn read(sentence: &Sentence, span: Span, floor: usize) -> Option<TimeMark> {
    let text = sentence.text(&span);
    // In 三點 前半小時提醒我, 前 belongs to the length.
    let robs_the_next = |words: &str| {
        let next = text
            .get(words.len()..)
            .and_then(|after| guanjia_when::prefixes(after).into_iter().next());
        next.is_some_and(|next| next.shape == Shape::Duration)
    };
    // The 5 of 在5A會議室 is no hour, though 在 leads it.
    let ends_in_a_label = |words: &str| {
        words
            .strip_suffix('A')
            .is_some_and(|rest| rest.ends_with(char::is_numeric))
    };
    // "The morning one" and "the Friday one" point at a record.
    let follows_the = sentence.folded_text(&(0..span.start)).ends_with("the ");
    let ends_in_a_pointer = |words: &str| {
        let words = words.to_lowercase();
        words.ends_with(" one") && !words.ends_with("at one") && (follows_the || words.starts_with("the "))
    };
    let mut prefixes = guanjia_when::prefixes(&text)
        .into_iter()
        .filter_map(|prefix| Some((text.get(..prefix.len)?, prefix.shape)));
    // "Not Wednesday, Tuesday" is no list of days.
    let is_denied = ["not ", "不是"]
        .iter()
        .any(|not| sentence.folded_text(&(0..span.start)).ends_with(not));
    let is_two_times = |words: &str| {
        (words.contains(" to ") && is_where_a_move_starts(sentence, span.start))
            || (is_denied && words.contains([',', '，']))
    };
    // In 加一個 週五的行程, 一個 週 is no length, and nor is "a quarter" in "a quarter past six".
    let is_no_length = |words: &str, shape| {
        let after = text.get(words.len()..).unwrap_or_default();
        let robs_a_weekday = words.ends_with(['週', '周', '拜', '期'])
            && after.starts_with(['一', '二', '三', '四', '五', '六', '日'])
            && !after.starts_with("一次");
        let robs_a_clock = words.ends_with("quarter") && (after.starts_with(" past") || after.starts_with(" to "));
        shape == Shape::Duration && (robs_a_weekday || robs_a_clock)
    };
    let has_military_hour = |words: &str| {
        let mut after_a_space = words.match_indices(' ').filter_map(|(space, _)| text.get(space + 1..));
        after_a_space.any(|rest| shorthand::military(0, rest).is_some())
    };
    // The 9 of "Wed 9-12 writing" is no time without its 12.
    let cuts_a_range = |words: &str| {
        let day = words.trim_end_matches(|c: char| c.is_ascii_digit() || c == ':');
        day.len() < words.len()
            && !day.is_empty()
            && text.get(day.len()..).is_some_and(shorthand::starts_with_bare_hours)
    };
    let (words, shape) = prefixes.find(|(words, shape)| {
        !(is_two_times(words)
            || ends_in_a_label(words)
            || ends_in_a_pointer(words)
            || has_military_hour(words)
            || cuts_a_range(words)
            || is_no_length(words, *shape)
            || words.ends_with('前') && robs_the_next(words))
    })?;
    let core = span.start..span.start + words.chars().count();
    let mut mark = TimeMark {
        span: core.clone(),
        core,
        words: words.to_owned(),
        shape,
        role: Role::Plain,
    };
    take_role(sentence, &mut mark, floor);
    Some(mark)
}

/// Whether a time at `start` is the old one of "move it from 3 to 5", and so starts no range.
pub(super) fn is_where_a_move_starts(sentence: &Sentence, start: usize) -> bool {
    const VERBS: &str = "move|push|shift|change|reschedule|swap|switch|bump|postpone|slide";
    let earlier = sentence.tokens.iter().take_while(|token| token.span.start < start);
    let last = earlier
        .filter(|token| token.text == "to" || VERBS.split('|').any(|verb| verb == token.text))
        .last();
    last.is_some_and(|token| token.text != "to")
}

fn take_role(sentence: &Sentence, mark: &mut TimeMark, floor: usize) {
    let before = |cue| sentence.cue_up_to(cue, mark.core.start, floor);
    let after = |cue| {
        sentence
            .cue_from(cue, mark.core.end, sentence.len())
            .filter(|_| sentence.is_chinese)
    };
    let closes = |end: &usize| !["到", "从", "自"].contains(&sentence.folded_text(&(mark.core.end..*end)).trim());
    let is_word = |end: &usize| sentence.cue_from(Cue::Keep, end - 1, sentence.len()).is_none();
    let (role, start, end) = match mark.shape {
        Shape::Duration => (Role::Plain, before(Cue::Lasting), None),
        Shape::Repeat | Shape::Offset => return,
        _ => match (before(Cue::Start), after(Cue::Start).filter(closes).filter(is_word)) {
            (None, None) => (Role::End, before(Cue::End), after(Cue::End).filter(closes)),
            (start, end) => (Role::Start, start, end),
        },
    };
    if start.is_some() || end.is_some() {
        mark.role = role;
        mark.span = start.unwrap_or(mark.core.start)..end.unwrap_or(mark.core.end);
    }
}
