//! The shell plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting};

pub const TIMEOUT_SECONDS: Key<u64> = Setting::new("shell.timeout_seconds", Kind::Number(1, 86_400), "120")
    .only_for(&["execute"])
    .number();

pub(super) const ALL: &[Setting] = &[TIMEOUT_SECONDS.setting];
