//! The web plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting, Text};

pub const SEARXNG_URL: Key<Text> = Setting::new("search.searxng_url", Kind::Url, "").text();
pub const BRAVE_KEY: Key<Text> = Setting::new("search.brave_key", Kind::Secret, "").text();
pub const BRAVE_URL: Key<Text> = Setting::new(
    "search.brave_url",
    Kind::Url,
    "https://api.search.brave.com/res/v1/web/search",
)
.text();

pub const COUNTRY: Key<Text> = Setting::new("search.country", Kind::Text, "").text();

pub(super) const ALL: &[Setting] = &[
    COUNTRY.setting,
    SEARXNG_URL.setting,
    BRAVE_KEY.setting,
    BRAVE_URL.setting,
];
