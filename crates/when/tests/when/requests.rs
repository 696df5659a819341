//! Reminders, todos and questions.

use guanjia_when::{Defaults, Lang, Reader};
use jiff::civil::time;

use crate::{NOW, check, outcome, reader, scheduled, taipei, with_extras};

#[track_caller]
fn check_schedule(now: &str, table: &str) {
    check(|text| scheduled(reader(now).schedule(text)), table);
}

#[track_caller]
fn check_deadline(now: &str, table: &str) {
    let run = |text: &str| {
        outcome(reader(now).deadline(text), |due| {
            let time = due
                .time
                .map(|time| time.strftime(" %R").to_string())
                .unwrap_or_default();
            with_extras(
                format!("{}{time}", due.date),
                due.repeat.map(|repeat| repeat.describe_days(Lang::En)),
                &due.notes,
            )
        })
    };
    check(run, table);
}

#[test]
fn reminders() {
    check_schedule(
        NOW,
        "
        後天 => 2026-12-25 09:00; DefaultHour
        first thing wednesday => 2026-12-30 09:00; DefaultHour
        mid Feb => 2027-02-15 09:00; DefaultHour
        明天晚上 => 2026-12-24 20:00; DefaultHour
        下班 => 2026-12-23 18:00; DefaultHour
        等一下 => 2026-12-23 10:30; DefaultHour
        今天 => 2026-12-23 12:00; DefaultHour; MovedLaterToday
        今天早上 => 2026-12-23 10:30; DefaultHour; MovedLaterToday
        三分鐘 => 2026-12-23 10:03
        三點到五點 => 2026-12-23 15:00
        下週 => 2026-12-28 09:00; DefaultHour
        這週 => 2026-12-24 09:00; DefaultHour
        週末 => 2026-12-26 09:00; DefaultHour
        昨天三點 => 2026-12-22 15:00
        明天 下午三點 => 2026-12-24 15:00
        下午三點 明天 => 2026-12-24 15:00
        每天 八點 => 2026-12-24 08:00; every day at 08:00
        每三天 => 2026-12-26 09:00; every 3 days at 09:00; DefaultHour
    ",
    );
}

#[test]
fn a_default_that_has_passed_moves_later_today() {
    check_schedule(
        "2026-12-23T21:00",
        "
        今晚 => 2026-12-23 21:30; DefaultHour; MovedLaterToday
        早上 => 2026-12-24 09:00; DefaultHour
    ",
    );
    check_schedule(
        "2026-12-23T23:45",
        "今天 => 2026-12-23 23:59; DefaultHour; MovedLaterToday",
    );
}

#[test]
fn tomorrow_in_the_small_hours() {
    check_schedule(
        "2026-12-23T00:30",
        "
        明天早上八點 => 2026-12-23 08:00; TomorrowIsDawning
        tomorrow => 2026-12-23 09:00; TomorrowIsDawning; DefaultHour
        明天凌晨12點10分 => 2026-12-24 00:10
        今晚一點 => 2026-12-23 01:00
    ",
    );
    check_schedule("2026-12-23T04:00", "明天早上八點 => 2026-12-24 08:00");
    check_deadline("2026-12-23T00:30", "明天 => 2026-12-23; TomorrowIsDawning");
    check(
        |text| crate::read(&reader("2026-12-23T00:30"), text),
        "明天 => 2026-12-24",
    );
}

#[test]
fn an_unknown_work_year_is_noted() {
    check_schedule(
        "2027-12-29T10:00",
        "
        每個上班日八點 => 2027-12-30 08:00; every workday at 08:00; WorkYearUnknown(2028)
        兩個工作天後八點 => 2028-01-03 08:00; WorkYearUnknown(2028)
    ",
    );
}

#[test]
fn the_owner_sets_the_defaults_and_fractions_of_a_second_are_dropped() {
    let defaults = Defaults {
        morning: time(7, 30, 0, 0),
        soon_minutes: 10,
        ..Defaults::default()
    };
    let reader = Reader::new(taipei("2026-12-23T10:00:00.75"), defaults);
    check(
        |text| scheduled(reader.schedule(text)),
        "明天 => 2026-12-24 07:30; DefaultHour",
    );
    assert_eq!(reader.schedule("等一下").unwrap().at, taipei("2026-12-23T10:10"));
}

#[test]
fn moving() {
    let check_from = |current, table| check(|text| scheduled(reader(NOW).reschedule(text, &taipei(current))), table);
    check_from(
        "2026-12-24T19:00",
        "
        三點 => 2026-12-24 15:00
        八點 => 2026-12-24 20:00
        早上八點 => 2026-12-24 08:00
        下午 => 2026-12-24 15:00; DefaultHour
        週五 => 2026-12-25 19:00
        下週 => 2026-12-28 19:00
        一小時 => 2026-12-24 20:00
        一小時後 => 2026-12-23 11:00
        週五九點 => 2026-12-25 09:00
    ",
    );
    check_from("2026-12-24T07:00", "六點半 => 2026-12-24 06:30");
    check_from(
        "2026-12-22T09:00",
        "
        十分鐘 => 2026-12-23 10:10
        三點 => 2026-12-23 15:00
    ",
    );
}

#[test]
fn todos() {
    check_deadline(
        NOW,
        "
        週五前 => 2026-12-25
        週三前 => 2026-12-23
        今天內 => 2026-12-23
        by Friday => 2026-12-25
        月底前 => 2026-12-31
        三天內 => 2026-12-26
        三天 => 2026-12-26
        這週 => 2026-12-27
        下個月 => 2027-01-31
        下週前 => 2026-12-28
        明天下班前 => 2026-12-24
        明天下午三點前 => 2026-12-24 15:00
        每週三 => 2026-12-23; every Wed
        每天八點 => 2026-12-23 08:00; every day
        每兩小時 => WrongKind
    ",
    );
}

#[test]
fn questions() {
    check(
        |text| outcome(reader(NOW).days(text), |(first, last)| format!("{first} to {last}")),
        "
        現在 => 2026-12-23 to 2026-12-23
        今晚 => 2026-12-23 to 2026-12-23
        週三 => 2026-12-23 to 2026-12-23
        明天下午 => 2026-12-24 to 2026-12-24
        週末 => 2026-12-26 to 2026-12-27
        這週 => 2026-12-21 to 2026-12-27
        這幾天 => 2026-12-23 to 2026-12-25
        next 3 days => 2026-12-23 to 2026-12-25
        每天 => WrongKind
    ",
    );
}
