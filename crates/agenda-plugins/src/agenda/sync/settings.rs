//! Its keys in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting, Text};

pub const REMINDERS: Key<Text> = Setting::new("sync.reminders", Kind::Text, "").powerful().text();
pub const BLOCKS: Key<Text> = Setting::new("sync.blocks", Kind::Text, "").powerful().text();
pub const TODOS: Key<Text> = Setting::new("sync.todos", Kind::Text, "").powerful().text();
pub const POLL_MINUTES: Key<u64> = Setting::new("sync.poll_minutes", Kind::Number(1, 1440), "5").number();
pub const GOOGLE_URL: Key<Text> = Setting::new("sync.google_url", Kind::Url, "").text();

pub(super) const ALL: &[Setting] = &[
    REMINDERS.setting,
    BLOCKS.setting,
    TODOS.setting,
    POLL_MINUTES.setting,
    GOOGLE_URL.setting,
];
