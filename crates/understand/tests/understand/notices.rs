//! Notices that were written and labelled by a model that had not seen this code. The rules were developed against
//! `notices.train.jsonl` and `notices.distracting.jsonl`.
//! `notices.dev.jsonl` is only scored, so its notices are never printed.

use guanjia_understand::notice::{self, Finding, Kind};
use jiff::civil::{Date, Time, date, time};
use jiff::{Timestamp, ZonedDateTime};
use serde::Deserialize;

#[derive(Deserialize)]
struct Case {
    id: String,
    now: Timestamp,
    text: String,
    items: Vec<Labelled>,
}

#[derive(Deserialize)]
struct Labelled {
    date: Date,
    time: Option<Time>,
}

/// The percentage of items that were proposed with the right date and time, and of proposals that match no item.
fn score(cases: &str, report: impl Fn(&str, &[(Date, Option<Time>)], &[Finding])) -> (f64, f64) {
    let [mut items, mut right, mut proposed] = [0.0; 3];
    for line in cases.lines() {
        let case: Case = serde_json::from_str(line).unwrap();
        let mut found = notice::read(&case.text, &case.now.in_tz("Asia/Taipei").unwrap());
        let mut missed: Vec<_> = case.items.iter().map(|item| (item.date, item.time)).collect();
        items += missed.len() as f64;
        proposed += found.len() as f64;
        found.retain(|finding| {
            let position = missed.iter().position(|item| *item == (finding.day, finding.start));
            position.map(|position| missed.remove(position)).is_none()
        });
        right += (case.items.len() - missed.len()) as f64;
        if !missed.is_empty() || !found.is_empty() {
            report(&case.id, &missed, &found);
        }
    }
    (100.0 * right / items, 100.0 * (proposed - right) / proposed)
}

#[test]
fn the_notices_that_the_rules_were_developed_against_are_read() {
    let (right, wrong) = score(include_str!("notices.train.jsonl"), |id, missed, extra| {
        let extra: Vec<_> = extra.iter().map(|one| (one.day, one.start, &one.quote)).collect();
        println!("{id}: missed {missed:?}, and proposed {extra:?}");
    });
    println!("{right:.1}% right, {wrong:.1}% false");
    assert!(right >= 95.0 && wrong <= 3.0);
}

/// Each of these has dates that concern other people, such as another class or building, which words alone seldom tell.
#[test]
fn notices_full_of_distractions_are_read() {
    let (right, wrong) = score(include_str!("notices.distracting.jsonl"), |_, _, _| {});
    println!("{right:.1}% right, {wrong:.1}% false");
    assert!(right >= 90.0 && wrong <= 27.0);
}

#[test]
fn unseen_notices_are_read() {
    let (right, wrong) = score(include_str!("notices.dev.jsonl"), |_, _, _| {});
    println!("{right:.1}% right, {wrong:.1}% false");
    assert!(right >= 85.0 && wrong <= 5.0);
}

fn monday() -> ZonedDateTime {
    date(2027, 1, 4).at(10, 0, 0, 0).in_tz("Asia/Taipei").unwrap()
}

#[test]
fn labelled_lines_make_one_event_with_its_place_and_what_to_bring() {
    let text = "【校外教學】\n日期：116年1月20日（三）\n時間：上午8:30至下午3:00\n地點：木柵動物園\n請攜帶水壺、雨具。";
    let expected = Finding {
        kind: Kind::Event,
        title: "校外教學".into(),
        day: date(2027, 1, 20),
        last_day: None,
        start: Some(time(8, 30, 0, 0)),
        end: Some(time(15, 0, 0, 0)),
        place: Some("木柵動物園".into()),
        to_bring: Some("攜帶水壺、雨具".into()),
        reference: None,
        quote: "日期：116年1月20日（三） … 時間：上午8:30至下午3:00".into(),
        has_wrong_weekday: false,
    };
    assert_eq!(notice::read(text, &monday()), [expected]);
}

#[test]
fn a_title_says_who_and_what_and_leaves_out_the_greeting_and_the_place() {
    for (text, expected) in [
        (
            "【海山銀行】本期應繳NT$3,200，繳款截止日01/18。",
            "海山銀行 繳款截止日||NT$3,200",
        ),
        (
            "Your Harbor Telecom bill is ready. Payment is due on January 25.",
            "Harbor Telecom bill Payment||",
        ),
        (
            "家長您好：親師座談會訂於1/28(四)晚上7點在視聽教室舉行。",
            "親師座談會|視聽教室|",
        ),
        (
            "The concert will be held on January 21 at 6pm in the gym.",
            "concert|the gym|",
        ),
        (
            "You have an appointment with Dr. Chen on January 14 at 3:30 PM.",
            "appointment with Dr. Chen||",
        ),
        (
            "原訂1/9(六)早上9點的羽球因場地整修，改到1/16(六)下午2點，地點一樣。",
            "羽球||",
        ),
        (
            "Date | Event | Venue\nJan 9 10:00 | Match with the Owls | Riverside",
            "Match with the Owls|Riverside|",
        ),
        (
            "訂位代號：08123456\n2/4 台北 10:21 → 左營 12:20",
            "台北→左營||訂位代號：08123456",
        ),
        ("20:11\t王老師\t提醒這週五要帶彩色筆喔", "帶彩色筆||"),
        ("1/20 研習\n時間\t內容\t地點\n09:00\t報到\t大廳", "研習||"),
        ("1/15 回條截止", "回條截止||"),
        ("1/18(一) 10:00 自然科考試", "自然科考試||"),
        ("5/13（四）\n畢業考試週", "畢業考試週||"),
    ] {
        let [found] = &notice::read(text, &monday())[..] else {
            panic!("{text} has not exactly one finding")
        };
        let details = [&found.place, &found.reference].map(|detail| detail.clone().unwrap_or_default());
        assert_eq!(format!("{}|{}", found.title, details.join("|")), expected);
    }
}

#[test]
fn a_weekday_that_contradicts_its_date_is_flagged() {
    for text in [
        "家長會1/20(四)下午2:00",
        "1月20日 星期四 14:00 家長會",
        "Parents' meeting on Thursday 20 January at 2pm",
    ] {
        let found = notice::read(text, &monday());
        let found: Vec<_> = found
            .iter()
            .map(|one| (one.day, one.start, one.has_wrong_weekday))
            .collect();
        assert_eq!(found, [(date(2027, 1, 20), Some(time(14, 0, 0, 0)), true)], "{text}");
    }
}

#[test]
fn what_the_owner_says_is_not_taken_for_a_pasted_notice() {
    let notice = "各位家長好：\n親師座談會訂於1/20(三)下午2:00舉行，回條請於1/15前交回。";
    for (message, is_pasted) in [
        (notice.to_owned(), true),
        (format!("幫我加到行事曆\n{notice}"), true),
        (format!("幫我翻譯成英文\n{notice}"), false),
        (format!("{notice}\nsummarise this"), false),
        (
            "提醒我明天通知各位家長，1/20下午兩點要開親師座談會，回條請於1/15前交回".to_owned(),
            false,
        ),
        (
            "明天早上八點倒垃圾\n週五前交報告\n下週三下午三點跟家長開會，地點在三樓".to_owned(),
            false,
        ),
    ] {
        assert_eq!(notice::is_pasted(&message), is_pasted, "{message}");
    }
}

#[test]
fn shuffled_notices_never_panic() {
    let all: Vec<char> = include_str!("notices.train.jsonl")
        .replace("\\n", "\n")
        .chars()
        .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let piece = |_| {
            all[random.usize(..all.len() - 12)..]
                .iter()
                .take(random.usize(1..12))
                .collect::<String>()
        };
        let text: String = (0..12).map(piece).collect();
        assert!(
            notice::read(&text, &monday())
                .iter()
                .all(|finding| finding.day >= monday().date())
        );
    }
}
