//! 下午, 今晚, 三點一刻.

use super::{ends_half, minute_suffix, sharp, uncounted};
use crate::cursor::{Cursor, One};
use crate::grammar::clock as any;
use crate::grammar::clock::Certainty;
use crate::numerals::small;
use crate::syntax::{Clock, Day, Dial, Part};

const PARTS: [(&str, Part); 9] = [
    ("凌晨", Part::Dawn),
    ("早上|上午|早晨|清晨|清早|一早|一大早|大清早|透早", Part::Morning),
    ("中午|正午|午休|午休时间|午餐时间|午饭时间", Part::Noon),
    ("下午|午后", Part::Afternoon),
    ("傍晚|黄昏|晚餐时间|晚饭时间", Part::Evening),
    ("下班|下班后|下班时|下班时间|下班之后|下班以后", Part::AfterWork),
    ("晚上|晚间|夜晚|夜里|夜间|睡前|睡觉前|晚上睡前|晚上睡觉前", Part::Night),
    ("半夜|午夜|深夜|三更半夜", Part::Midnight),
    ("结束前|结束之前", Part::EndOfDay),
];

pub fn part(c: Cursor<'_>) -> One<'_, Part> {
    match c.lookup(&PARTS) {
        Some((Part::EndOfDay, _)) if !c.follows("天|日") => None,
        Some((Part::Afternoon, end)) => Some((Part::Afternoon, end.unless("茶|雷阵雨")?)),
        // 早 and 晚 are parts of the day only before an hour, and 晚一點 is "a little later".
        None => c
            .lookup(&[("早", Part::Morning), ("晚", Part::Night)])
            .filter(|&(_, end)| {
                !end.sees("一点") && any::clock(end).is_some_and(|((_, certainty), _)| certainty == Certainty::Firm)
            }),
        found => found,
    }
}

/// 今晚, 明早.
pub fn day_and_part(c: Cursor<'_>) -> One<'_, (Day, Part)> {
    let (day, rest) = c.lookup(&[("今|今儿", 0), ("明|明儿", 1), ("昨", -1), ("前", -2), ("后", 2)])?;
    let parts = [
        ("早|晨|早上", Part::Morning),
        ("晚|夜|晚上", Part::Night),
        ("午", Part::Noon),
    ];
    let (part, end) = rest
        .lookup(&parts)
        .filter(|&(part, _)| day * day <= 1 || part == Part::Night)?;
    // In 今晚上課 the 上 belongs to the next word.
    let short = rest.trim().advance();
    let end = if end.at_end() || clock(end).is_some() {
        end
    } else {
        short
    };
    Some(((Day::Relative(day), part), end))
}

/// 三點, 三點半, 15時20分, 差五分三點.
pub fn clock(c: Cursor<'_>) -> One<'_, Clock> {
    let (short_by, c) = shortfall(c).unwrap_or((0, c));
    let (hour, rest) = small(c)?;
    let rest = match rest.word("点钟|点") {
        Some(rest) if c.sees("一点") && !c.follows("下午|中午|凌晨") => rest.unless("点|也|都|儿")?,
        Some(rest) => rest,
        None => rest.word("时")?.unless("间|候|段|区|代|期|之间|兴起|冲动")?,
    };
    let on_the_hour = Clock {
        short_by,
        ..Clock::new(hour, 0, Dial::Unsaid)
    };
    if let Some((short_by, end)) = shortfall(rest) {
        return Some((
            Clock {
                short_by,
                ..on_the_hour
            },
            end,
        ));
    }
    let Some((minute, rest)) = minutes(rest) else {
        return Some((on_the_hour, rest));
    };
    let seconds = small(rest).and_then(|(second, end)| Some((second, end.word("秒")?)));
    let (second, end) = seconds.unwrap_or((0, rest));
    Some((
        Clock {
            minute,
            second,
            ..on_the_hour
        },
        end,
    ))
}

/// 差五分, 差一刻.
fn shortfall(c: Cursor<'_>) -> One<'_, i32> {
    let rest = c.word("差")?;
    let counted = || small(rest).and_then(|(minutes, end)| Some((minutes, end.word("分|分钟")?)));
    rest.word("一刻")
        .map(|end| (15, end))
        .or_else(counted)
        .filter(|&(minutes, _)| minutes < 60)
}

fn minutes(c: Cursor<'_>) -> One<'_, i32> {
    if let Some(end) = c.word("半") {
        return Some((30, ends_half(end)?.skip("钟")));
    }
    if let Some(end) = sharp(c) {
        return Some((0, end));
    }
    if let Some(found) = c.lookup(&[("一刻|1刻", 15), ("两刻|二刻", 30), ("三刻|3刻", 45)]) {
        return Some(found);
    }
    let start = c.skip("过|又").trim();
    let (minute, rest) = small(start)?;
    if let Some(end) = minute_suffix(rest) {
        let means_very = start.sees("十分")
            && end
                .unless("重要|紧急|感谢|抱歉|必要|关键|严重|危险|方便|期待|满意|困难")
                .is_none();
        return end
            .unless("钟|之一")
            .filter(|_| !means_very)
            .map(|end| (minute, sharp(end).unwrap_or(end)));
    }
    // With no 分 it takes two digits, or a ten: 三點一起 and 十點1對1 end at the hour.
    let two_digits = minute >= 10 || rest.position() - start.position() == 2;
    uncounted(rest)
        .filter(|_| two_digits && !rest.sees("字路|全"))
        .map(|end| (minute, end))
}
