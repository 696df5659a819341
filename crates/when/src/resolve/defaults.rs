//! The hours that vague words such as "evening" stand for.

use jiff::civil::Time;

/// The hours that a reminder takes when none is said.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Defaults {
    /// A bare day, or 早上.
    pub morning: Time,
    /// 中午.
    pub noon: Time,
    /// 下午.
    pub afternoon: Time,
    /// 傍晚 and 下班.
    pub evening: Time,
    /// 晚上.
    pub night: Time,
    /// How long 等一下 is.
    pub soon_minutes: u32,
}

impl Default for Defaults {
    fn default() -> Self {
        let at = |hour| Time::constant(hour, 0, 0, 0);
        Self {
            morning: at(9),
            noon: at(12),
            afternoon: at(15),
            evening: at(18),
            night: at(20),
            soon_minutes: 30,
        }
    }
}
