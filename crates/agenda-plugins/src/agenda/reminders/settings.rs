//! Its keys in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting};

pub const INSIST_MINUTES: Key<u64> = Setting::new("reminders.insist_minutes", Kind::Number(1, 1440), "10")
    .only_for(&["insist_on_reminder"])
    .number();

pub(super) const ALL: &[Setting] = &[INSIST_MINUTES.setting];
