//! The settings of the chat apps. The service does not open a channel whose settings are invalid, but such settings do
//! not block the pairing tools.
#![allow(missing_docs, reason = "docs/reference/settings.md describes each")]

use guanjia_engine::config::{Key, Kind, Setting, Text};

pub const TELEGRAM_TOKEN: Key<Text> = Setting::new("telegram.token", Kind::Secret, "").only_for(&[]).text();
pub const TELEGRAM_API_URL: Key<Text> = Setting::new("telegram.api_url", Kind::Url, "https://api.telegram.org")
    .only_for(&[])
    .text();
pub const DISCORD_TOKEN: Key<Text> = Setting::new("discord.token", Kind::Secret, "").only_for(&[]).text();
pub const DISCORD_API_URL: Key<Text> = Setting::new("discord.api_url", Kind::Url, "https://discord.com/api/v10")
    .only_for(&[])
    .text();
pub const LINE_TOKEN: Key<Text> = Setting::new("line.token", Kind::Secret, "").only_for(&[]).text();
pub const LINE_SECRET: Key<Text> = Setting::new("line.secret", Kind::Secret, "").only_for(&[]).text();
pub const LINE_PORT: Key<u64> = Setting::new("line.port", Kind::Number(1, 65_535), "8787")
    .only_for(&[])
    .number();
pub const LINE_PUBLIC_URL: Key<Text> = Setting::new("line.public_url", Kind::Url, "").only_for(&[]).text();
pub const LINE_MONTHLY_PUSHES: Key<u64> = Setting::new("line.monthly_pushes", Kind::Number(0, 100_000_000), "200")
    .only_for(&[])
    .number();
pub const LINE_API_URL: Key<Text> = Setting::new("line.api_url", Kind::Url, "https://api.line.me")
    .only_for(&[])
    .text();
pub const LINE_DATA_URL: Key<Text> = Setting::new("line.data_url", Kind::Url, "https://api-data.line.me")
    .only_for(&[])
    .text();

pub(super) const ALL: &[Setting] = &[
    TELEGRAM_TOKEN.setting,
    TELEGRAM_API_URL.setting,
    DISCORD_TOKEN.setting,
    DISCORD_API_URL.setting,
    LINE_TOKEN.setting,
    LINE_SECRET.setting,
    LINE_PORT.setting,
    LINE_PUBLIC_URL.setting,
    LINE_MONTHLY_PUSHES.setting,
    LINE_API_URL.setting,
    LINE_DATA_URL.setting,
];
