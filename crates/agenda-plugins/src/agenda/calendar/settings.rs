//! Its keys in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting, Text};
use jiff::civil::Time;

pub const DEFAULT: Key<Text> = Setting::new("calendar.default", Kind::Text, "")
    .powerful()
    .only_for(&["add_event"])
    .text();
pub const ALERT_MINUTES: Key<u64> = Setting::new(
    "calendar.alert_minutes",
    Kind::Number(0, guanjia_agenda::MAX_ALERT_MINUTES as i64),
    "10",
)
.only_for(&["add_event"])
.number();
pub const REFRESH_MINUTES: Key<u64> = Setting::new("calendar.refresh_minutes", Kind::Number(1, 100_000), "30")
    .only_for(&[])
    .number();
pub const DAY_START: Key<Time> = Setting::new("calendar.day_start", Kind::Time, "09:00")
    .only_for(&["find_free_time"])
    .time();
pub const DAY_END: Key<Time> = Setting::new("calendar.day_end", Kind::Time, "21:00")
    .only_for(&["find_free_time"])
    .time();

pub(super) const ALL: &[Setting] = &[
    DEFAULT.setting,
    ALERT_MINUTES.setting,
    REFRESH_MINUTES.setting,
    DAY_START.setting,
    DAY_END.setting,
];
