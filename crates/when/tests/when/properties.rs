//! What holds for any text. The seed is fixed, so a failure can be run again.

use guanjia_when::{Defaults, Lang, Reader, When, numerals, prefixes, show, text};
use jiff::{Timestamp, ZonedDateTime};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

use crate::{NOW, read, reader};

const WORDS: &str = "每|每天|每週|每月|每年|隔|下|上|這|個|週|月|年|天|號|點|分|半|小時|後|前|到|從|開始|和|、|一|三|五|十|廿|初|底|\
    第|最後|農曆|閏|除夕|明天|今晚|早上|下午|半夜|上班日|共|次|連續|0|1|12|31|2027|999999999|:|/|-|.|(|)| |T|Z|+|every |next |last |\
    in |at |on |the |of |from |to |until |and |day |week |month |hours |friday |may |first |twenty |pm |noon |half ";

/// Text that is nearly a time, which reaches much further into the grammar than random characters do.
fn near_times() -> impl Strategy<Value = String> {
    prop::collection::vec(select(WORDS.split('|').collect::<Vec<_>>()), 1..7).prop_map(|words| words.concat())
}

fn repeats() -> impl Strategy<Value = String> {
    let days =
        "每天|每三天|每週一五|隔週日|每月31號|每單月最後一個週五|每個上班日|每逢初一十五|每年除夕|每兩年的2月29日|";
    let hours = "凌晨兩點半|早晚八點|半夜一點|九點到六點每兩小時|晚上十點到凌晨三點每45分鐘|每90分鐘|";
    let part = |words: &'static str| select(words.split('|').collect::<Vec<_>>());
    (part(days), part(hours), part("|共五次|到2090年底")).prop_map(|(days, hours, end)| format!("{days} {hours} {end}"))
}

/// Instants from 2020 to 2060, in zones with and without daylight saving.
fn instants() -> impl Strategy<Value = ZonedDateTime> {
    let zones = select(vec![
        "Asia/Taipei",
        "America/New_York",
        "Australia/Lord_Howe",
        "America/Santiago",
    ]);
    (1_577_836_800..2_840_140_800_i64, zones).prop_filter_map("a known zone", |(second, zone)| {
        Timestamp::from_second(second).ok()?.in_tz(zone).ok()
    })
}

fn try_everything(reader: &Reader, now: &ZonedDateTime, text: &str) {
    let _ = (
        reader.read(text),
        reader.schedule(text),
        reader.reschedule(text, now),
        reader.deadline(text),
        reader.days(text),
    );
    let lengths = prefixes(text)
        .into_iter()
        .map(|prefix| prefix.len)
        .chain(numerals::leading(text).map(|(len, _)| len));
    for len in lengths {
        assert!(len > 0 && text.is_char_boundary(len), "{text}");
    }
    assert_eq!(text::fold(text).chars().count(), text.chars().count());
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_text_panics(text in prop_oneof![".{0,40}", near_times()], now in instants()) {
        try_everything(&Reader::new(now.clone(), Defaults::default()), &now, &text);
    }

    #[test]
    fn whatever_is_found_in_a_sentence_reads_back(text in near_times(), now in instants()) {
        let reader = Reader::new(now, Defaults::default());
        for prefix in prefixes(&text) {
            read(&reader, text.get(..prefix.len).unwrap());
        }
    }

    #[test]
    fn what_is_shown_reads_back(at in instants(), seconds in 0..400_000_000_i64, lang in select(vec![Lang::ZhTw, Lang::En])) {
        let reader = Reader::new(at.clone(), Defaults::default());
        prop_assert_eq!(reader.read(&show::date(at.date(), lang)), Ok(When::Date(at.date())));
        prop_assert_eq!(reader.read(&show::moment(&at, lang)), Ok(When::DateTime(at)));
        prop_assert_eq!(reader.read(&show::duration(seconds, lang)), Ok(When::Duration { seconds }));
    }

    #[test]
    fn repeats_only_move_forward(text in repeats(), now in instants()) {
        let reader = Reader::new(now.clone(), Defaults::default());
        read(&reader, &text);
        if let Ok(When::Repeat { repeat, .. }) = reader.read(&text) {
            let times: Vec<_> = std::iter::successors(Some(now), |at| repeat.next_after(at)).take(8).collect();
            prop_assert!(times.len() > 1 && times.is_sorted_by(|earlier, later| earlier < later));
        }
    }
}

#[test]
fn the_ends_of_time_and_long_texts_do_not_panic() {
    for now in [Timestamp::MIN, Timestamp::MAX].map(|end| end.in_tz("UTC").unwrap()) {
        for text in [
            "明天",
            "上週",
            "三點",
            "除夕",
            "每天八點",
            "每小時",
            "每年中秋",
            "十個工作天後",
            "等一下",
        ] {
            try_everything(&Reader::new(now.clone(), Defaults::default()), &now, text);
        }
    }
    for word in [
        "week of ",
        "每天八點、",
        "一分",
        "9",
        "明天到",
        "八點和",
        "初一",
        "the 1st and ",
    ] {
        let text: String = word.chars().cycle().take(200).collect();
        try_everything(&reader(NOW), &crate::taipei(NOW), &text);
    }
}
