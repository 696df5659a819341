//! The Notion plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting, Text};

pub const TOKEN: Key<Text> = Setting::new("notion.token", Kind::Secret, "").text();
pub const TASKS: Key<Text> = Setting::new("notion.tasks", Kind::Text, "").text();
pub const DUE_COLUMN: Key<Text> = Setting::new("notion.due_column", Kind::Text, "").text();
pub const API_URL: Key<Text> = Setting::new("notion.api_url", Kind::Url, "https://api.notion.com/v1").text();

pub(super) const ALL: &[Setting] = &[TOKEN.setting, TASKS.setting, DUE_COLUMN.setting, API_URL.setting];
