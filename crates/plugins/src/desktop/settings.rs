//! The desktop plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Lists, Setting, Text};

pub const SEARCH_URL: Key<Text> = Setting::new("desktop.search_url", Kind::Url, "https://www.google.com/search?q=")
    .only_for(&["search_in_browser"])
    .text();
pub const MUSIC_URL: Key<Text> = Setting::new(
    "desktop.music_url",
    Kind::Url,
    "https://www.youtube.com/results?search_query=",
)
.only_for(&["play_music"])
.text();
pub const MUSIC: Key<Text> = Setting::new("desktop.music", Kind::Path, "")
    .only_for(&["play_music"])
    .text();
pub const PROJECTS: Key<Text> = Setting::new("desktop.projects", Kind::Path, "")
    .only_for(&["open"])
    .text();
pub const EDITOR: Key<Text> = Setting::new("desktop.editor", Kind::Text, "VS Code")
    .powerful()
    .only_for(&["open"])
    .text();
pub const APPS: Key<Lists> = Setting::new("desktop.apps", Kind::Lists, "")
    .powerful()
    .only_for(&["open"])
    .lists();
pub const COPY_TO_APPLE: Key<bool> = Setting::new("desktop.copy_to_apple", Kind::Switch, "false")
    .powerful()
    .only_for(&[])
    .switch();
pub const APPLE_CALENDAR: Key<Text> = Setting::new("desktop.apple_calendar", Kind::Text, "")
    .powerful()
    .only_for(&["add_to_apple"])
    .text();

pub(super) const ALL: &[Setting] = &[
    SEARCH_URL.setting,
    MUSIC_URL.setting,
    MUSIC.setting,
    PROJECTS.setting,
    EDITOR.setting,
    APPS.setting,
    COPY_TO_APPLE.setting,
    APPLE_CALENDAR.setting,
];
