//! The shell plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting};

pub const TIMEOUT_SECONDS: Key<u64> = Setting::new("shell.timeout_seconds", Kind::Number(1, 86_400), "120")
    .only_for(&["execute"])
    .number();

pub const MEMORY_MIB: Key<u64> = Setting::new("shell.memory_mib", Kind::Number(16, 10_000_000), "4096")
    .only_for(&["execute"])
    .number();
pub const PROCESSES: Key<u64> = Setting::new("shell.processes", Kind::Number(8, 1_000_000), "512")
    .only_for(&["execute"])
    .number();

pub(super) const ALL: &[Setting] = &[TIMEOUT_SECONDS.setting, MEMORY_MIB.setting, PROCESSES.setting];
