//! Finding a time at the start of a sentence.

use guanjia_when::prefixes;

use crate::check;

fn all(text: &str) -> Vec<String> {
    prefixes(text)
        .iter()
        .map(|prefix| format!("{} {:?}", text.get(..prefix.len).unwrap_or("?"), prefix.shape))
        .collect()
}

fn longest(text: &str) -> String {
    all(text).into_iter().next().unwrap_or_default()
}

#[test]
fn every_length_longest_first() {
    check(
        |text| all(text).join(", "),
        "
        下週三下午三點回診 => 下週三下午三點 Hour, 下週三下午 DayPart, 下週三 Day, 下週 Span
        十分鐘後關瓦斯 => 十分鐘後 Offset, 十分鐘 Duration
    ",
    );
}

#[test]
fn shapes() {
    check(
        longest,
        "
        週五前交報告 => 週五前 Day
        在明天開會 => 在明天 Day
        by Friday pay => by Friday Day
        等一下倒垃圾 => 等一下 DayPart
        at 7 call mom => at 7 Hour
        in 2 hours to go => in 2 hours Offset
        三天內回信 => 三天內 Span
        每天八點起床 => 每天八點 Repeat
        每月5號房租 => 每月5號 Repeat
        三點十分理髮 => 三點十分 Hour
        九點半馬偕回診 => 九點半 Hour
        2月30日繳費 => 2月30日 Impossible
        明天25點開會 => 明天25點 Impossible
    ",
    );
}

#[test]
fn titles_stay_whole() {
    check(
        longest,
        "
        八點十分重要 => 八點 Hour
        三點一起開會 => 三點 Hour
        三點整理房間 => 三點 Hour
        八點二十個人 => 八點 Hour
        九點半價 => 九點 Hour
        三點前往機場 => 三點 Hour
        十點1對1 => 十點 Hour
        八點明天的簡報 => 八點 Hour
        明天一定要 => 明天 Day
        明天早餐 => 明天 Day
        明天日本 => 明天 Day
        明天2樓開會 => 明天 Day
        今天天氣 => 今天 Day
        今晚上課 => 今晚 DayPart
        週五三個人 => 週五 Day
        週一天氣 => 週一 Day
        下週一起吃飯 => 下週 Span
        每週三點名 => 每週三 Repeat
        每週一三五個人 => 每週一三 Repeat
        每天八點到十樓 => 每天八點 Repeat
        tomorrow 3 apples => tomorrow Day
    ",
    );
}

#[test]
fn ordinary_words_are_not_times() {
    check(
        longest,
        "
        may =>
        sat =>
        sun =>
        march =>
        second =>
        the second floor =>
        weekly report =>
        at one point =>
        todays =>
        十分重要 =>
        一點也不 =>
        5號出口 =>
        1/2杯 =>
        100點 =>
    ",
    );
}
