//! Folding and numerals.

use guanjia_when::numerals::leading;
use guanjia_when::text::{fold, is_han};

use crate::check;

#[test]
fn folding() {
    check(
        fold,
        "
        臺週後麼裡裏妳 => 台周后么里里你
        Ａｂ　１２：３０ => ab 12:30
        O’Clock => o'clock
    ",
    );
    assert!(is_han('管') && !is_han('a') && !is_han('，'));
}

#[test]
fn numerals() {
    let run = |text: &str| {
        leading(text).map(|(len, value)| format!("{value} {}", text.get(len..).unwrap()).trim().to_owned())
    };
    check(
        |text| run(text).unwrap_or_default(),
        "
        1,280.5 => 1280.5
        1,23 => 1 ,23
        ３６ => 36
        0.50 => 0.5
        三千六 => 3600
        兩萬五 => 25000
        一百零五 => 105
        一億兩千萬 => 120000000
        十二萬三千四百五十六 => 123456
        三點一四 => 3.14
        三點半 => 3 點半
        3萬 => 30000
        1.5億 => 150000000
        3千克 => 3 千克
        十分之一 => 10 分之一
        廿三 => 23
        二〇二六 => 2026
        two hundred and five => 205
        one hundred and two hundred => 100  and two hundred
        three point five => 3.5
        tent =>
        萬一 =>
    ",
    );
}
