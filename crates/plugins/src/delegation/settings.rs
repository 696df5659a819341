//! The delegation plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting};

pub const CODING_MINUTES: Key<u64> = Setting::new("delegation.coding_minutes", Kind::Number(1, 1440), "60")
    .only_for(&["coding_task"])
    .number();

pub(super) const ALL: &[Setting] = &[CODING_MINUTES.setting];
