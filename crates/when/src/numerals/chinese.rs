//! Chinese numerals, Arabic digits, and mixtures such as 3萬5千.

use super::Decimal;
use crate::cursor::{Cursor, One};

/// One Chinese digit.
pub fn digit(c: Cursor<'_>) -> One<'_, u32> {
    let value = match c.peek()? {
        '零' | '〇' | '○' => 0,
        '一' | '壹' => 1,
        '二' | '两' | '贰' => 2,
        '三' | '叁' => 3,
        '四' | '肆' => 4,
        '五' | '伍' => 5,
        '六' => 6,
        '七' | '柒' => 7,
        '八' | '捌' => 8,
        '九' | '玖' => 9,
        _ => return None,
    };
    Some((value, c.advance()))
}

/// 0 to 99: 五, 零五, 十五, 二十五, 廿五.
pub fn small(c: Cursor<'_>) -> One<'_, i32> {
    let (tens, rest) = match (c.peek()?, digit(c)) {
        ('十', _) => (1, c.advance()),
        ('廿', _) => (2, c.advance()),
        ('卅', _) => (3, c.advance()),
        (_, Some((0, rest))) => (0, rest),
        (_, Some((value, rest))) => match rest.symbol("十") {
            Some(rest) => (value, rest),
            None => return Some((value as i32, rest)),
        },
        _ => return None,
    };
    // 兩 never ends a number: 三月十兩點 is two o'clock on the tenth.
    let (ones, end) = digit(rest).filter(|_| rest.peek() != Some('两')).unwrap_or((0, rest));
    Some(((tens * 10 + ones) as i32, end))
}

/// Digits read out one by one, as in 二〇二六, and how many there were.
pub fn spelled(mut c: Cursor<'_>) -> One<'_, (Decimal, usize)> {
    let mut value = Decimal::default();
    let mut len = 0;
    while let Some((next, rest)) = digit(c) {
        (value, len, c) = (value.append(next)?, len + 1, rest);
    }
    Some(((value, len), c))
}

/// A number of any size, with a fraction after 點 or a point.
pub fn number(c: Cursor<'_>) -> One<'_, Decimal> {
    let (mut value, mut end) = match spelled(c)? {
        ((value, 3..), end) if place(end).is_none() => (value, end),
        _ => below(c, u128::MAX)?,
    };
    if let Some(mut rest) = end.symbol("点") {
        let whole = end;
        let mut fractional = value;
        while let Some((next, after)) = digit(rest).or_else(|| arabic_digit(rest)) {
            (fractional, rest) = (fractional.append_decimal(next)?, after);
        }
        // 三點二十 is a time of day, not 3.2 and a ten.
        if rest.position() > whole.position() + 1 && value.scale == 0 && rest.symbol("十").is_none() {
            (value, end) = match place(rest) {
                Some((size, after)) => (fractional.times(size)?, after),
                None => (fractional, rest),
            };
        }
    }
    Some((value, end))
}

fn place(c: Cursor<'_>) -> One<'_, u128> {
    let size = match c.peek()? {
        '十' | '拾' => 10,
        '百' | '佰' => 100,
        '千' | '仟' => 1_000,
        '万' => 10_000,
        '亿' => 100_000_000,
        '兆' => 1_000_000_000_000,
        _ => return None,
    };
    // 3千克 and 百分比 hold a unit, not a place.
    Some((size, c.advance().unless("克|瓦|卡|分比")?))
}

/// A number whose places are all smaller than `limit`.
fn below(c: Cursor<'_>, limit: u128) -> One<'_, Decimal> {
    let (mut value, mut end) = match (c.peek()?, digit(c)) {
        ('十' | '拾', _) if limit > 10 => (Decimal::whole(1), c),
        ('廿' | '卅', _) if limit > 10 => small(c).map(|(value, end)| (Decimal::whole(value as u128), end))?,
        (_, Some((value, end))) => (Decimal::whole(value.into()), end),
        _ => arabic(c)?,
    };
    let mut largest = 1;
    while let Some((size, rest)) = place(end).filter(|&(size, _)| largest < size && size < limit && value.units > 0) {
        (value, end, largest) = (value.times(size)?, rest, size);
        if let Some((tail, rest)) = remainder(rest, size) {
            (value, end) = (value.plus(tail)?, rest);
        }
    }
    (end.position() > c.position()).then_some((value, end))
}

/// What follows a place of this size. A lone digit stands for the next place down: 三千六 is 3600.
fn remainder(c: Cursor<'_>, size: u128) -> One<'_, Decimal> {
    let start = c.symbol("零〇").unwrap_or(c);
    let (value, end) = below(start, size).filter(|(value, _)| value.scale == 0 && value.units < size)?;
    let lone = end.position() == c.position() + 1 && value.units < 10;
    Some((if lone { value.times(size / 10)? } else { value }, end))
}

fn arabic_digit(c: Cursor<'_>) -> One<'_, u32> {
    Some((c.peek()?.to_digit(10)?, c.advance()))
}

/// 1280, 1,280.5 or .5
fn arabic(start: Cursor<'_>) -> One<'_, Decimal> {
    let mut value = Decimal::default();
    let mut c = start;
    let mut grouped = false;
    loop {
        while let Some((next, rest)) = arabic_digit(c) {
            (value, c) = (value.append(next)?, rest);
        }
        let may_group = grouped || (1..=3).contains(&(c.position() - start.position()));
        match c
            .symbol(",")
            .filter(|group| may_group && group.at_digit() && group.digits_of(3).is_some())
        {
            Some(group) => (c, grouped) = (group, true),
            None => break,
        }
    }
    if let Some(fraction) = c.symbol(".").filter(|fraction| fraction.at_digit()) {
        c = fraction;
        while let Some((next, rest)) = arabic_digit(c) {
            (value, c) = (value.append_decimal(next)?, rest);
        }
    }
    (c.position() > start.position()).then_some((value, c))
}
