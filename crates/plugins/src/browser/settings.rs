//! The browser plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting, Text};

pub const PROGRAM: Key<Text> = Setting::new("browser.program", Kind::Path, "").text();
pub const WINDOW: Key<bool> = Setting::new("browser.window", Kind::Switch, "true").switch();
pub const IDLE_SECONDS: Key<u64> = Setting::new("browser.idle_seconds", Kind::Number(1, 86_400), "600").number();

pub(super) const ALL: &[Setting] = &[PROGRAM.setting, WINDOW.setting, IDLE_SECONDS.setting];
