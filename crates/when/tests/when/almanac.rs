//! The wall calendar.

use guanjia_when::{Lang, almanac};

use crate::check;

#[test]
fn days() {
    let run = |text: &str| {
        let date = text.parse().unwrap();
        let lunar = almanac::lunar(date, Lang::ZhTw).unwrap_or("-".into());
        format!(
            "{lunar} {:?} {:?}",
            almanac::festivals(date, Lang::ZhTw),
            almanac::is_workday(date)
        )
    };
    check(
        run,
        r#"
        2026-12-23 => 丙午年十一月十五 [] Some(true)
        2026-12-22 => 丙午年十一月十四 ["冬至"] Some(true)
        2026-12-25 => 丙午年十一月十七 ["聖誕節", "行憲紀念日"] Some(false)
        2027-02-05 => 丙午年十二月廿九 ["除夕"] Some(false)
        2027-04-05 => 丁未年二月廿九 ["清明節"] Some(false)
        2025-02-08 => 乙巳年正月十一 [] Some(true)
        2025-07-25 => 乙巳年閏六月初一 [] Some(true)
        9999-12-31 => - ["跨年夜"] None
    "#,
    );
}

#[test]
fn a_break_is_a_run_of_days_off_with_more_to_it_than_a_weekend() {
    let run = |text: &str| {
        let (first, last) = almanac::breaks(text.parse().unwrap()).next().unwrap();
        format!("{first} {last}")
    };
    check(
        run,
        "
        2026-12-14 => 2026-12-25 2026-12-27
        2026-12-26 => 2026-12-25 2026-12-27
        2027-02-15 => 2027-02-27 2027-03-01
        ",
    );
    assert!(almanac::is_make_up_workday("2025-02-08".parse().unwrap()));
    assert!(!almanac::is_make_up_workday("2027-01-09".parse().unwrap()));
}
