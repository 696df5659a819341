//! The planner's settings in `config.toml`.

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
pub const HOME_START: Key<Time> = Setting::new("plan.home_start", Kind::Time, "19:00")
    .only_for(PLANNING_TOOLS)
    .time();
pub const HOME_END: Key<Time> = Setting::new("plan.home_end", Kind::Time, "22:00")
    .only_for(PLANNING_TOOLS)
    .time();
pub const DINNER_MINUTES: Key<u64> = Setting::new("plan.dinner_minutes", Kind::Number(0, 240), "60")
    .only_for(PLANNING_TOOLS)
    .number();
pub const USUAL_MINUTES: Key<u64> = Setting::new("plan.usual_minutes", Kind::Number(5, 480), "30")
    .only_for(PLANNING_TOOLS)
    .number();
pub const CHECK_IN: Key<Option<Time>> = Setting::new("plan.check_in", Kind::Time, "")
    .only_for(&[])
    .optional_time();

pub(super) const ALL: &[Setting] = &[
    START.setting,
    END.setting,
    LUNCH_MINUTES.setting,
    DAYS.setting,
    BUFFER_MINUTES.setting,
    DAILY_MINUTES.setting,
    HOME_START.setting,
    HOME_END.setting,
    DINNER_MINUTES.setting,
    USUAL_MINUTES.setting,
    CHECK_IN.setting,
];

const PLANNING_TOOLS: &[&str] = &["plan_todos", "adjust_plan", "apply_plan", "next_task", "list_wishes"];
