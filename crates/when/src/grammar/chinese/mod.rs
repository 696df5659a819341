//! Chinese words and word order. The word lists are folded, so they are in Simplified script.
//!
//! Chinese has no spaces to show where a time ends. This file holds the look-ahead that keeps the last character
//! of a time from being the first of another word: the 半 of 半價, the 前 of 前往.

mod clock;
mod day;
mod lunar;
mod period;

pub use self::clock::{clock, day_and_part, part};
pub use self::day::{days, month_day, month_edge, weekday, weekday_number};
pub use self::lunar::{LUNAR, lunar_day};
pub use self::period::{periods, year};

use crate::cursor::Cursor;

pub const WEEK: &str = "周|星期|礼拜";
pub const WORKDAY: &str = "工作天|工作日|上班日|上班天|营业日";

/// Measure words, and whatever else shows that the number before it is not part of the time so far.
const COUNTED: &str = "点|时|分|秒|:|个|位|人|名|楼|元|块|号|份|杯|瓶|罐|包|张|本|件|次|遍|趟|颗|粒|条|只|支|箱|盒|袋|碗|间|家|台|辆|\
                       页|题|岁|折|度|公里|公斤|公尺|公分|斤|克|百|千|万|年|月|天|周|小时|对|路|桌|组|班|届|%";

/// Fails if the number that has just been read counts something.
pub fn uncounted(c: Cursor<'_>) -> Option<Cursor<'_>> {
    // These merely begin like a measure word.
    let harmless = c.sees(
        "分享|分析|家教|班会|组会|台北|台中|台南|台东|天气|家长|包裹|对帐|对账|周会|周报|月会|年会|路跑|点名|点餐",
    );
    if harmless { Some(c) } else { c.unless(COUNTED) }
}

/// 前 in the sense of "before".
pub fn before(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("之前|以前").or_else(|| {
        c.word("前")?
            .unless("往|进|去|来|面|方|台|端|辈|任|男友|女友|夫|妻|门|院|线|后|置|景|镇|菜")
    })
}

/// 後 in the sense of "after".
pub fn after(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("之后|以后|过后")
        .or_else(|| c.word("后")?.unless("悔|续|端|院|车厢"))
}

/// Checks what follows a 半. The list is short, because mistaking 九點半 for 九點 is the worse error.
pub fn ends_half(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.unless("价|导体|小时|个小时|个月|决赛|成品|身浴")
}

/// The 分 after minutes.
pub fn minute_suffix(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("分")?.unless("享|析")
}

/// 整, for "exactly".
pub fn sharp(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("整")?.unless("理|修|合|形|顿|队|骨|脊|复")
}

/// The 號 or 日 of a date.
pub fn day_suffix(c: Cursor<'_>) -> Option<Cursor<'_>> {
    c.word("号").or_else(|| c.word("日")?.unless("游|元|圆|币|本|文|语"))
}
