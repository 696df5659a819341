//! Its keys in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting};

pub const MAX_TOKENS: Key<u64> = Setting::new("jobs.max_tokens", Kind::Number(1000, 100_000_000), "200000")
    .only_for(&["add_job"])
    .number();
pub const GRACE_MINUTES: Key<u64> = Setting::new("jobs.grace_minutes", Kind::Number(1, 100_000), "360")
    .only_for(&[])
    .number();

pub(super) const ALL: &[Setting] = &[MAX_TOKENS.setting, GRACE_MINUTES.setting];
