//! Reading, describing and storing repeats.

use guanjia_when::{Lang, Repeat};
use jiff::civil::{date, time};

use crate::{NOW, brief, check, read, reader, taipei};

#[expect(clippy::unwrap_used, reason = "test set-up")]
fn repeat(text: &str) -> Repeat {
    reader(NOW).schedule(text).unwrap().repeat.unwrap()
}

#[test]
fn next_times() {
    check(
        |text| read(&reader(NOW), text),
        "
        每天早晚八點 => 2026-12-23 20:00, 2026-12-24 08:00, 2026-12-24 20:00
        every day bar Thursday at 6pm => 2026-12-23 18:00, 2026-12-25 18:00, 2026-12-26 18:00
        on alternate Fridays at 11am => 2026-12-25 11:00, 2027-01-08 11:00, 2027-01-22 11:00
        on alternate days at 6pm, first one Friday => 2026-12-25 18:00, 2026-12-27 18:00, 2026-12-29 18:00
        fortnightly Fridays at 11am => 2026-12-25 11:00, 2027-01-08 11:00, 2027-01-22 11:00
        the third Friday in each month at noon => 2027-01-15 12:00, 2027-02-19 12:00, 2027-03-19 12:00
        on a daily basis at 6pm => 2026-12-23 18:00, 2026-12-24 18:00, 2026-12-25 18:00
        every Wednesday at 3pm, stop after January 6 => 2026-12-23 15:00, 2026-12-30 15:00, 2027-01-06 15:00
        每天九點到六點每兩小時 => 2026-12-23 11:00, 2026-12-23 13:00, 2026-12-23 15:00
        每天晚上十點到凌晨兩點每三小時 => 2026-12-23 22:00, 2026-12-24 01:00, 2026-12-24 22:00
        每週五晚上12點 => 2026-12-26 00:00, 2027-01-02 00:00, 2027-01-09 00:00
        隔週五下午三點 => 2026-12-25 15:00, 2027-01-08 15:00, 2027-01-22 15:00
        從2026/12/18開始隔週五九點 => 2027-01-01 09:00, 2027-01-15 09:00, 2027-01-29 09:00
        每單月15號 => 2027-01-15 09:00, 2027-03-15 09:00, 2027-05-15 09:00
        每月31號 => 2026-12-31 09:00, 2027-01-31 09:00, 2027-02-28 09:00
        每季第一天 => 2027-01-01 09:00, 2027-04-01 09:00, 2027-07-01 09:00
        every day until Friday at 4pm => 2026-12-23 16:00, 2026-12-24 16:00, 2026-12-25 16:00
        每個六日早上十點 => 2026-12-26 10:00, 2026-12-27 10:00, 2027-01-02 10:00
        every second week on Friday at 10:00 => 2026-12-25 10:00, 2027-01-08 10:00, 2027-01-22 10:00
        每天晚上睡前九點半 => 2026-12-23 21:30, 2026-12-24 21:30, 2026-12-25 21:30
        每季末 => 2026-12-31 09:00, 2027-03-31 09:00, 2027-06-30 09:00
        每月第二、四個週六 => 2026-12-26 09:00, 2027-01-09 09:00, 2027-01-23 09:00
        the first and third Monday of every month => 2027-01-04 09:00, 2027-01-18 09:00, 2027-02-01 09:00
        週末每天十點 => 2026-12-26 10:00, 2026-12-27 10:00, 2027-01-02 10:00
        每月第五個週五 => 2027-01-29 09:00, 2027-04-30 09:00, 2027-07-30 09:00
        每年2月29日 => 2027-02-28 09:00, 2028-02-29 09:00, 2029-02-28 09:00
        每年尾牙 => 2027-01-23 09:00, 2028-01-12 09:00, 2029-01-30 09:00
        農曆每月初二、十六 => 2026-12-24 09:00, 2027-01-09 09:00, 2027-01-23 09:00
        每三天早上八點 => 2026-12-26 08:00, 2026-12-29 08:00, 2027-01-01 08:00
        每十分鐘共兩次 => 2026-12-23 10:10, 2026-12-23 10:20
        明天到週五每天八點 => 2026-12-24 08:00, 2026-12-25 08:00
        每小時到中午12點 => 2026-12-23 11:00, 2026-12-23 12:00
        每30秒 => TooOften
        每年2月30日 => Impossible
        每週八 => Impossible
        每天八點到昨天 => Impossible
        每天三次 => NotATime
        every second friday => NotATime
    ",
    );
}

#[test]
fn descriptions() {
    let both = |text: &str| {
        read(&reader(NOW), text);
        [Lang::ZhTw, Lang::En]
            .map(|lang| repeat(text).describe(lang))
            .join(" / ")
    };
    check(both, "
        每週一三晚上七點 => 每週一、三 19:00 / every Mon and Wed at 19:00
        every weekday at seven => 每週一到週五 07:00 / every weekday at 07:00
        每天八點到月底 => 每天 08:00，直到 2026-12-31（週四） / every day at 08:00, until Thu 2026-12-31
        每半小時 => 每 30 分鐘 / every 30 minutes
        每小時 => 每小時 / every hour
        每月1、15號 => 每月 1 號、15 號 09:00 / every month on the 1st and the 15th at 09:00
        每月最後一個上班日 => 每月最後一個上班日 09:00 / every month on the last workday at 09:00
        每年母親節 => 每年 5 月第二個週日 09:00 / every year on the 2nd Sun of May at 09:00
        每年中秋節 => 每年農曆八月十五 09:00 / every year on lunar month 8, day 15 at 09:00
        每年清明節 => 每年清明節 09:00 / every year on Tomb Sweeping Day at 09:00
        每年大雪 => 每年大雪 09:00 / every year on Major Snow at 09:00
        every 2 hours from 9am to 6pm on weekdays => 每週一到週五 09:00 到 18:00 每 2 小時 / every weekday from 09:00 to 18:00, every 2 hours
    ");
}

/// These strings are in people's databases. They may never change.
#[test]
fn stored_form() {
    let stored = |text: &str| {
        let json = serde_json::to_string(&repeat(text)).unwrap();
        assert_eq!(serde_json::from_str::<Repeat>(&json).unwrap(), repeat(text));
        json
    };
    check(
        stored,
        r#"
        每天八點到月底 => {"days":{"daily":{"every":1}},"times":{"at":["08:00:00"]},"start":"2026-12-24","until":"2026-12-31T23:59:59"}
        隔週五半夜一點 => {"days":{"weekly":{"every":2,"on":["friday"]}},"times":{"at":["25:00:00"]},"start":"2026-12-25"}
        每月5號、最後一天、第一個週一、第一個上班日 => {"days":{"monthly":{"every":1,"on":[{"day":5},"last_day",{"nth_weekday":{"nth":1,"weekday":"monday"}},{"nth_workday":1}]}},"times":{"at":["09:00:00"]},"start":"2026-12-31"}
        每年3月8日、中秋、除夕 => {"days":{"yearly":{"every":1,"on":[{"solar":{"month":3,"on":{"day":8}}},{"lunar":{"month":8,"leap":false,"day":15}},{"days_before_lunar_new_year":1}]}},"times":{"at":["09:00:00"]},"start":"2027-02-05"}
        每年清明、復活節、感恩節 => {"days":{"yearly":{"every":1,"on":[{"solar_term":15},{"days_after_easter":0},{"days_after_thanksgiving":0}]}},"times":{"at":["09:00:00"]},"start":"2027-03-28"}
        每逢初一十五 => {"days":{"lunar_monthly":{"on":[1,15]}},"times":{"at":["09:00:00"]},"start":"2027-01-08"}
        上班日九點到六點每小時 => {"days":"workdays","times":{"between":{"from":"09:00:00","to":"18:00:00","every_seconds":3600}},"start":"2026-12-23"}
        每個假日 => {"days":"days_off","times":{"at":["09:00:00"]},"start":"2026-12-25"}
        每兩小時 => {"days":{"daily":{"every":1}},"times":{"interval":{"first":"2026-12-23T04:00:00Z","every_seconds":7200}},"start":"2026-12-23"}
    "#,
    );
}

#[test]
fn stored_nonsense_never_happens() {
    let run = |fields: &str| match serde_json::from_str::<Repeat>(&format!(r#"{{{fields},"start":"2026-01-01"}}"#)) {
        Ok(repeat) => {
            let _ = (
                repeat.describe(Lang::ZhTw),
                repeat.describe(Lang::En),
                repeat.next_day_after(date(2027, 1, 1)),
            );
            format!("{:?}", repeat.next_after(&taipei(NOW)))
        }
        Err(_) => "refused".into(),
    };
    check(
        run,
        r#"
        "days":{"daily":{"every":0}},"times":{"at":["08:00:00"]} => None
        "days":{"daily":{"every":2147483647}},"times":{"at":["08:00:00"]} => None
        "days":{"weekly":{"every":1,"on":[]}},"times":{"at":["08:00:00"]} => None
        "days":{"monthly":{"every":1,"on":[{"day":99},{"nth_workday":-2147483648}]}},"times":{"at":["08:00:00"]} => None
        "days":{"yearly":{"every":1,"on":[{"lunar":{"month":-3,"leap":true,"day":0}},{"solar_term":7}]}},"times":{"at":["08:00:00"]} => None
        "days":{"lunar_monthly":{"on":[-1]}},"times":{"at":["08:00:00"]} => None
        "days":"workdays","times":{"at":[]} => None
        "days":"workdays","times":{"between":{"from":"09:00:00","to":"08:00:00","every_seconds":60}} => None
        "days":"workdays","times":{"interval":{"first":"2026-01-01T00:00:00Z","every_seconds":-1}} => None
        "days":"workdays","times":{"at":["99:00:00"]} => refused
    "#,
    );
}

#[test]
fn far_from_the_anchor() {
    let next = |text: &str| {
        repeat(text)
            .next_after(&taipei("9000-01-01T00:00"))
            .as_ref()
            .map_or("never".into(), brief)
    };
    check(
        next,
        "
        每分鐘 => 9000-01-01 00:01
        每月底 => 9000-01-31 09:00
        每年中秋節 => never
    ",
    );
}

#[test]
fn days_and_retiming() {
    let fridays = repeat("每週五八點到一月一號");
    assert_eq!(fridays.next_day_after(date(2026, 12, 25)), Some(date(2027, 1, 1)));
    assert_eq!(fridays.next_day_after(date(2027, 1, 1)), None);
    assert_eq!(
        fridays.retimed(time(9, 0, 0, 0), time(15, 0, 0, 0)),
        Some(repeat("每週五三點到一月一號"))
    );
    assert_eq!(repeat("每兩小時").retimed(time(9, 0, 0, 0), time(15, 0, 0, 0)), None);
}

#[test]
fn a_rule_is_read_with_its_own_meaning_or_not_at_all() {
    let taipei = jiff::tz::TimeZone::get("Asia/Taipei").unwrap();
    let sunday = jiff::civil::date(2026, 3, 1).at(7, 0, 0, 0);
    let read = |rule| guanjia_when::Repeat::from_rrule(rule, sunday, &taipei);
    for (in_utc, as_a_day) in [
        ("FREQ=DAILY;UNTIL=20260309T230000Z", "FREQ=DAILY;UNTIL=20260310"),
        ("FREQ=DAILY;UNTIL=20260309T225959Z", "FREQ=DAILY;UNTIL=20260309"),
        (
            "FREQ=WEEKLY;INTERVAL=2;WKST=SU;BYDAY=TU,TH",
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,TH",
        ),
        ("FREQ=YEARLY;BYMONTHDAY=1", "FREQ=YEARLY"),
    ] {
        assert_eq!(read(in_utc).unwrap(), read(as_a_day).unwrap(), "{in_utc}");
    }
    for rule in [
        "FREQ=WEEKLY;INTERVAL=2;WKST=SU;BYDAY=SU,TU",
        "FREQ=YEARLY;BYDAY=20MO",
        "FREQ=YEARLY;BYMONTHDAY=1,15",
        "FREQ=YEARLY;BYMONTH=3,9;BYDAY=MO;BYSETPOS=1",
        "RSCALE=HEBREW;FREQ=YEARLY",
    ] {
        assert!(read(rule).is_none(), "{rule}");
    }
}
