//! No text makes `understand` panic, whatever was said before it.

use guanjia_understand::{Dialogue, EmptyWorld, Kind, MAX_CHARS, Record, Shown, understand};

const PIECES: &str = "提醒我|明天|每天|週三|三點|半|到|前|的|改|取消|不是|清單|加|跟|和|「|」|\"|1.|2.|0|630|99999999999|:|，| |\n|?|開會|\
    記一下|記住|新增待辦|提前|一天|五次|地點在|同一時間|固定|接下來|個|é|İ|👍|remind me |to |at |in |from |half |list |called |add |\
    move |not |rename |every |sunday nights |next |'s |h|\
    待辦|排程|第|號|#|-|~/|前兩個|都|上網查|打開|給我|整理|幾|多少|%|一|todo |job |undo |done |open |search |how many |each |the ";

#[test]
fn random_runs_of_cue_words_never_panic() {
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let now = jiff::civil::date(2027, 1, 4)
        .at(10, 0, 0, 0)
        .in_tz("Asia/Taipei")
        .unwrap();
    let mut random = fastrand::Rng::with_seed(19);
    let rounds = std::env::var("TEST_SENTENCES").map_or(500, |rounds| rounds.parse().unwrap());
    for round in 0..rounds {
        let length = if round % 1000 == 0 {
            MAX_CHARS / 3
        } else {
            random.usize(0..10)
        };
        let text: String = (0..length).map(|_| pieces[random.usize(..pieces.len())]).collect();
        let kind = [Kind::Todo, Kind::Reminder, Kind::Event, Kind::Fact][round % 4];
        let it = Record {
            kind,
            next: (round % 3 > 0).then(|| now.datetime().tomorrow().unwrap()),
            ..Record::fact(1, "開會 h".to_owned())
        };
        let shown = Shown {
            kind: ["todo", "reminder", "job"][round % 3].to_owned(),
            number: 1,
        };
        let dialogue = Dialogue {
            last_shown: (round % 5 > 1).then(|| shown.clone()),
            listed: vec![shown; round % 4],
            rung: vec![it.clone()],
            it: Some(it),
            ..Dialogue::new(now.clone(), &EmptyWorld)
        };
        let understood = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| understand(&text, &dialogue)));
        let total: f32 = understood
            .expect(&text)
            .readings
            .iter()
            .map(|reading| reading.probability)
            .sum();
        assert!((total - 1.0).abs() < 0.01, "{text}");
    }
}
