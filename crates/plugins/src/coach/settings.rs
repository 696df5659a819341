//! The coach plugin's settings in `config.toml`.

use guanjia_engine::config::{Key, Kind, Setting, Text};
use jiff::civil::Time;

pub const START: Key<Time> = Setting::new("plan.start", Kind::Time, "09:00")
    .only_for(PLANNING_TOOLS)
    .time();
pub const END: Key<Time> = Setting::new("plan.end", Kind::Time, "18:00")
    .only_for(PLANNING_TOOLS)
    .time();
pub const LUNCH_MINUTES: Key<u64> = Setting::new("plan.lunch_minutes", Kind::Number(0, 240), "60")
    .only_for(PLANNING_TOOLS)
    .number();
pub const DAYS: Key<Text> = Setting::new(
    "plan.days",
    Kind::Choice(&["auto", "taiwan", "weekdays", "all"]),
    "auto",
)
.only_for(PLANNING_TOOLS)
.text();
pub const BUFFER_MINUTES: Key<u64> = Setting::new("plan.buffer_minutes", Kind::Number(0, 240), "15")
    .only_for(PLANNING_TOOLS)
    .number();
pub const DAILY_MINUTES: Key<u64> = Setting::new("plan.daily_minutes", Kind::Number(30, 1440), "240")
    .only_for(PLANNING_TOOLS)
    .number();

pub(super) const ALL: &[Setting] = &[
    START.setting,
    END.setting,
    LUNCH_MINUTES.setting,
    DAYS.setting,
    BUFFER_MINUTES.setting,
    DAILY_MINUTES.setting,
];

const PLANNING_TOOLS: &[&str] = &["coach", "continue_plan", "plan_todos", "adjust_plan"];
