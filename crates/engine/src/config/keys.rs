//! The program's own settings. Each is described by the message `setting-SECTION-NAME`, from which
//! docs/reference/settings.md is generated: look there for what a setting does, and for its unit.
//!
//! `powerful` marks a setting that an import asks about before it sets it. Addresses, paths, models and secrets count as
//! such without the mark.
#![allow(missing_docs, reason = "docs/reference/settings.md describes each")]

use jiff::civil::Time;

use super::{Key, Kind, Setting, Text};

pub const LANGUAGE: Key<Text> = Setting::new("language", Kind::Choice(&["auto", "zh-TW", "en"]), "auto")
    .overridden_by("GUANJIA_LANG")
    .text();
pub const MODEL_NAME: Key<Text> = Setting::new("model.name", Kind::Model, "")
    .overridden_by("GUANJIA_MODEL")
    .text();
pub const MODEL_BASE_URL: Key<Text> = Setting::new("model.base_url", Kind::Url, "")
    .overridden_by("GUANJIA_BASE_URL")
    .text();
pub const MODEL_API_KEY: Key<Text> = Setting::new("model.api_key", Kind::Secret, "")
    .overridden_by("GUANJIA_API_KEY")
    .text();
pub const MODEL_TIMEOUT_SECONDS: Key<u64> =
    Setting::new("model.timeout_seconds", Kind::Number(1, 1800), "120").number();
pub const MODEL_ANTHROPIC_VERSION: Key<Text> = Setting::new("model.anthropic_version", Kind::Text, "2023-06-01").text();
pub const MODEL_OPENAI_API: Key<Text> =
    Setting::new("model.openai_api", Kind::Choice(&["auto", "chat", "responses"]), "auto").text();
pub const MODEL_CLAUDE_PROGRAM: Key<Text> = Setting::new("model.claude_program", Kind::Path, "").text();
pub const MODEL_CODEX_PROGRAM: Key<Text> = Setting::new("model.codex_program", Kind::Path, "").text();
pub const MODEL_CONTEXT_TOKENS: Key<u64> =
    Setting::new("model.context_tokens", Kind::Number(2048, 100_000_000), "40000").number();
pub const MODEL_OUTPUT_TOKENS: Key<u64> =
    Setting::new("model.output_tokens", Kind::Number(256, 1_000_000), "16000").number();
pub const MODEL_FALLBACKS: Key<Text> = Setting::new("model.fallbacks", Kind::Models, "").text();
// A daily cap of 0 allows no call. The cap on tokens covers only hosted models whose price is unknown.
pub const MODEL_DAILY_CALLS: Key<u64> = Setting::new("model.daily_calls", Kind::Number(0, 1_000_000), "2000")
    .powerful()
    .number();
pub const MODEL_DAILY_USD: Key<Text> = Setting::new("model.daily_usd", Kind::Amount, "10").powerful().text();
pub const MODEL_DAILY_TOKENS: Key<u64> =
    Setting::new("model.daily_tokens", Kind::Number(0, 100_000_000_000), "2000000")
        .powerful()
        .number();
pub const HISTORY_DAYS: Key<u64> = Setting::new("history.days", Kind::Number(1, 36_500), "30")
    .powerful()
    .number();
pub const HISTORY_MIB: Key<u64> = Setting::new("history.mib", Kind::Number(1, 10_000_000), "1024")
    .powerful()
    .number();
pub const COMPACTION_TOKENS: Key<u64> =
    Setting::new("compaction.tokens", Kind::Number(500, 100_000_000), "20000").number();
pub const COMPACTION_MESSAGES: Key<u64> = Setting::new("compaction.messages", Kind::Number(2, 100_000), "50").number();
pub const AGENT_MAX_STEPS: Key<u64> = Setting::new("agent.max_steps", Kind::Number(1, 1000), "100").number();
pub const AGENT_MAX_TOKENS: Key<u64> =
    Setting::new("agent.max_tokens", Kind::Number(1000, 100_000_000), "1000000").number();
pub const CLASSIFIER_ENABLED: Key<bool> = Setting::new("classifier.enabled", Kind::Switch, "true").switch();
pub const CLASSIFIER_MODEL: Key<Text> = Setting::new("classifier.model", Kind::Model, "").text();
pub const CLASSIFIER_BASE_URL: Key<Text> = Setting::new("classifier.base_url", Kind::Url, "").text();
pub const CLASSIFIER_API_KEY: Key<Text> = Setting::new("classifier.api_key", Kind::Secret, "").text();
pub const CLASSIFIER_TIMEOUT_SECONDS: Key<u64> =
    Setting::new("classifier.timeout_seconds", Kind::Number(1, 600), "8").number();
pub const SPEECH_BASE_URL: Key<Text> = Setting::new("speech.base_url", Kind::Url, "").text();
pub const SPEECH_API_KEY: Key<Text> = Setting::new("speech.api_key", Kind::Secret, "").text();
pub const SPEECH_MODEL: Key<Text> = Setting::new("speech.model", Kind::Text, "gpt-transcribe").text();
/// Unset, it follows [`LANGUAGE`]. With `auto`, the server detects it.
pub const SPEECH_LANGUAGE: Key<Text> = Setting::new("speech.language", Kind::Choice(&["auto", "zh", "en"]), "").text();
pub const SPEECH_TIMEOUT_SECONDS: Key<u64> =
    Setting::new("speech.timeout_seconds", Kind::Number(1, 3600), "300").number();
pub const WEB_ALLOW: Key<Text> = Setting::new("web.allow", Kind::Text, "").powerful().text();
pub const APP_PORT: Key<u64> = Setting::new("app.port", Kind::Number(0, 65_535), "0").number();
pub const APP_URL: Key<Text> = Setting::new("app.url", Kind::Url, "").text();
pub const NOTIFY_CHANNEL: Key<Text> = Setting::new(
    "notify.channel",
    Kind::Choice(&["desktop", "telegram", "discord", "line", "push"]),
    "desktop",
)
.powerful()
.text();
pub const NOTIFY_MAC_BANNERS: Key<bool> = Setting::new("notify.mac_banners", Kind::Switch, "false").switch();
/// How long a failing channel is tried before a notice goes to the next.
pub const NOTIFY_RETRY_SECONDS: Key<u64> = Setting::new("notify.retry_seconds", Kind::Number(0, 3600), "120").number();
pub const SERVICE_AUTOSTART: Key<bool> = Setting::new("service.autostart", Kind::Switch, "true").switch();
pub const CHATS_STRANGERS: Key<Text> = Setting::new("chats.strangers", Kind::Choice(&["ignore", "guest"]), "ignore")
    .powerful()
    .text();
/// For each hour, and each guest's chat or group.
pub const CHATS_GUEST_MESSAGES: Key<u64> = Setting::new("chats.guest_messages", Kind::Number(0, 10_000), "30")
    .powerful()
    .number();
/// After a silence this long, a chat starts a new conversation.
pub const CHATS_PAUSE_MINUTES: Key<u64> =
    Setting::new("chats.pause_minutes", Kind::Number(1, 1_000_000), "360").number();
pub const HOURS_MORNING: Key<Time> = Setting::new("hours.morning", Kind::Time, "09:00").time();
pub const HOURS_NOON: Key<Time> = Setting::new("hours.noon", Kind::Time, "12:00").time();
pub const HOURS_AFTERNOON: Key<Time> = Setting::new("hours.afternoon", Kind::Time, "15:00").time();
pub const HOURS_EVENING: Key<Time> = Setting::new("hours.evening", Kind::Time, "18:00").time();
pub const HOURS_NIGHT: Key<Time> = Setting::new("hours.night", Kind::Time, "20:00").time();
pub const HOURS_SOON_MINUTES: Key<u64> = Setting::new("hours.soon_minutes", Kind::Number(1, 720), "30").number();

pub(crate) const ALL: &[Setting] = &[
    LANGUAGE.setting,
    MODEL_NAME.setting,
    MODEL_BASE_URL.setting,
    MODEL_API_KEY.setting,
    MODEL_TIMEOUT_SECONDS.setting,
    MODEL_ANTHROPIC_VERSION.setting,
    MODEL_OPENAI_API.setting,
    MODEL_CLAUDE_PROGRAM.setting,
    MODEL_CODEX_PROGRAM.setting,
    MODEL_CONTEXT_TOKENS.setting,
    MODEL_OUTPUT_TOKENS.setting,
    MODEL_FALLBACKS.setting,
    MODEL_DAILY_CALLS.setting,
    MODEL_DAILY_USD.setting,
    MODEL_DAILY_TOKENS.setting,
    HISTORY_DAYS.setting,
    HISTORY_MIB.setting,
    COMPACTION_TOKENS.setting,
    COMPACTION_MESSAGES.setting,
    AGENT_MAX_STEPS.setting,
    AGENT_MAX_TOKENS.setting,
    CLASSIFIER_ENABLED.setting,
    CLASSIFIER_MODEL.setting,
    CLASSIFIER_BASE_URL.setting,
    CLASSIFIER_API_KEY.setting,
    CLASSIFIER_TIMEOUT_SECONDS.setting,
    SPEECH_BASE_URL.setting,
    SPEECH_API_KEY.setting,
    SPEECH_MODEL.setting,
    SPEECH_LANGUAGE.setting,
    SPEECH_TIMEOUT_SECONDS.setting,
    WEB_ALLOW.setting,
    APP_PORT.setting,
    APP_URL.setting,
    NOTIFY_CHANNEL.setting,
    NOTIFY_MAC_BANNERS.setting,
    NOTIFY_RETRY_SECONDS.setting,
    SERVICE_AUTOSTART.setting,
    CHATS_STRANGERS.setting,
    CHATS_GUEST_MESSAGES.setting,
    CHATS_PAUSE_MINUTES.setting,
    HOURS_MORNING.setting,
    HOURS_NOON.setting,
    HOURS_AFTERNOON.setting,
    HOURS_EVENING.setting,
    HOURS_NIGHT.setting,
    HOURS_SOON_MINUTES.setting,
];
