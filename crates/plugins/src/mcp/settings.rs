//! The MCP plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting};

pub const TIMEOUT_SECONDS: Key<u64> = Setting::new("mcp.timeout_seconds", Kind::Number(1, 3600), "60").number();

pub(super) const ALL: &[Setting] = &[TIMEOUT_SECONDS.setting];
