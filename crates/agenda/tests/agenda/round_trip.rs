use guanjia_agenda::icalendar::{self, Export};
use guanjia_agenda::{Item, Kind, Moment, Schedule};
use guanjia_when::{Defaults, Reader};
use jiff::civil::date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan, ZonedDateTime};

const ZONES: [&str; 3] = ["Asia/Taipei", "America/New_York", "Australia/Sydney"];
const DAYS: [&str; 14] = [
    "每天",
    "每三天",
    "每週二、五",
    "隔週六",
    "每月15號",
    "每月30號",
    "每月31號",
    "每月5號和20號",
    "每月第二個週三",
    "每月最後一個週五",
    "每年2月28日",
    "每個上班日",
    "每月農曆初一",
    "每年農曆八月十五",
];
const HOURS: [&str; 3] = ["早上九點", "晚上十一點半", "早上八點和晚上八點"];
const ENDS: [&str; 4] = ["", "，共十次", "，直到2027年9月30日", "，國定假日除外"];

fn random_schedule(random: &mut fastrand::Rng, now: &ZonedDateTime) -> Option<(String, Schedule)> {
    let words = [random.choice(DAYS)?, random.choice(HOURS)?, random.choice(ENDS)?].concat();
    let there = now.in_tz(random.choice(ZONES)?).unwrap();
    let said = Reader::new(there, Defaults::default()).schedule(&words).ok()?;
    let mut schedule = Schedule::at(&said.at, said.repeat.clone()).lasting(random.i64(0..5) * 1800);
    match random.u8(..4) {
        0 => schedule.start = Moment::in_zone_of(&said.at),
        1 => schedule = Schedule::days(said.at.date(), said.at.date()).repeating(said.repeat),
        _ => {}
    }
    let owners = now.time_zone();
    let first_few: Vec<_> = schedule.starting_from(now.timestamp(), owners).take(6).collect();
    for occurrence in first_few {
        let later = Moment::instant(occurrence.start + 26.hours() + 5.minutes());
        match random.u8(..8) {
            0 => schedule.skip(occurrence.slot),
            1 => schedule.override_mut(occurrence.slot).start = Some(later),
            2 => schedule.override_mut(occurrence.slot).title = Some("另一個, 名字;".to_owned()),
            3 => schedule.pause(occurrence.slot.date(), occurrence.slot.date() + 2.days(), owners),
            _ => {}
        }
    }
    Some((words, schedule))
}

type Times = Vec<(Timestamp, Timestamp, String, Vec<i32>)>;

#[test]
fn any_schedule_reads_back_from_its_export_with_the_same_times_titles_and_alerts() {
    let mut random = fastrand::Rng::with_seed(18);
    let mut compared = 0;
    for _ in 0..150 {
        let owners = TimeZone::get(random.choice(ZONES).unwrap()).unwrap();
        let now = date(2027, 1, 4)
            .at(10, 0, 0, 0)
            .to_zoned_datetime(owners.clone())
            .unwrap();
        let Some((words, schedule)) = random_schedule(&mut random, &now) else {
            continue;
        };
        let event = Item {
            uid: "one".to_owned(),
            schedule: Some(schedule.clone()),
            alerts: vec![-540, 10],
            ..Item::new(Kind::Event, "會議".to_owned(), now.timestamp())
        };
        let mut export = Export::new(now.timestamp(), owners.clone());
        export.add(&event, now.timestamp());
        let file = export.file(&export.entries);
        let contents = icalendar::read(file.as_bytes(), &owners).unwrap();

        let range = now.timestamp()..now.timestamp() + (500 * 24).hours();
        let mut ours = Times::new();
        for one in schedule.between(&range, &owners) {
            ours.push((
                one.start,
                one.end,
                event.as_on(one.slot).title.clone(),
                event.alerts.clone(),
            ));
        }
        let mut read_back = Times::new();
        for series in &contents.series {
            for one in series.schedule.between(&range, &owners) {
                read_back.push((one.start, one.end, series.title.clone(), series.alerts.clone()));
            }
        }
        ours.sort();
        read_back.sort();
        assert_eq!(ours, read_back, "{words}\n{schedule:?}");
        compared += 1;
    }
    assert!(compared > 120);
}

#[test]
fn a_plain_repeat_is_one_rule_and_a_lunar_one_is_separate_events() {
    let now = date(2027, 1, 4).at(10, 0, 0, 0).in_tz("Asia/Taipei").unwrap();
    let written = |words: &str| {
        let said = Reader::new(now.clone(), Defaults::default()).schedule(words).unwrap();
        let event = Item {
            schedule: Some(Schedule::at(&said.at, said.repeat)),
            ..Item::new(Kind::Event, "x".to_owned(), now.timestamp())
        };
        let mut export = Export::new(now.timestamp(), now.time_zone().clone());
        (export.add(&event, now.timestamp()), export.file(&export.entries))
    };
    let (last_day, weekly) = written("每週三早上九點");
    assert!(
        last_day.is_none() && weekly.contains("RRULE:FREQ=WEEKLY;INTERVAL=1;WKST=MO;BYDAY=WE\r\n"),
        "{weekly}"
    );
    let (last_day, lunar) = written("每年農曆八月十五早上九點");
    assert_eq!(
        (last_day, lunar.matches("BEGIN:VEVENT").count()),
        (Some(date(2028, 10, 3)), 2)
    );
    assert!(!lunar.contains("RRULE") && !lunar.contains("RDATE"));
}
