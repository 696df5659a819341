//! Numbers in Arabic, full-width and Chinese numerals, and in English words.

pub(crate) mod chinese;
pub(crate) mod english;
mod position;

use std::fmt;

pub use position::ordinal;

use crate::MAX_CHARS;
use crate::cursor::{Cursor, One, Source};

/// The longest number at the very start of `text`: the bytes it takes and its exact value as a plain decimal.
///
/// A number of more than 38 digits is not read.
///
/// ```
/// use guanjia_when::numerals::leading;
///
/// assert_eq!(leading("三千六打八折"), Some((9, "3600".into())));
/// assert_eq!(leading("1,280.5 + 2"), Some((7, "1280.5".into())));
/// ```
pub fn leading(text: &str) -> Option<(usize, String)> {
    if text.starts_with(char::is_whitespace) {
        return None;
    }
    let source = Source::sentence(text, MAX_CHARS);
    let (value, end) = number(source.start())?;
    Some((end.bytes_in(text), value.to_string()))
}

/// Any number, with its fraction.
pub(crate) fn number(c: Cursor<'_>) -> One<'_, Decimal> {
    chinese::number(c.trim()).or_else(|| english::number(c))
}

/// A number below 100 in digits or Chinese, as in a date or on a clock.
pub(crate) fn small(c: Cursor<'_>) -> One<'_, i32> {
    match c.digits() {
        Some((digits, end)) => (digits.len <= 2).then_some((digits.value, end)),
        None => chinese::small(c.trim()),
    }
}

/// A whole number in any script.
pub(crate) fn count(c: Cursor<'_>) -> One<'_, i32> {
    let (value, end) = number(c)?;
    Some((i32::try_from(value.times_exactly(1)?).ok()?, end))
}

/// An exact number: `units` divided by ten to the power of `scale`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Decimal {
    units: u128,
    scale: u32,
}

impl Decimal {
    pub const HALF: Self = Self { units: 5, scale: 1 };
    pub const QUARTER: Self = Self { units: 25, scale: 2 };
    pub const THREE_QUARTERS: Self = Self { units: 75, scale: 2 };

    pub const fn whole(units: u128) -> Self {
        Self { units, scale: 0 }
    }

    pub fn plus(self, other: Self) -> Option<Self> {
        let scale = self.scale.max(other.scale);
        let widen = |n: Self| n.units.checked_mul(10u128.checked_pow(scale - n.scale)?);
        Some(Self {
            units: widen(self)?.checked_add(widen(other)?)?,
            scale,
        })
    }

    pub fn times(self, factor: u128) -> Option<Self> {
        Some(Self {
            units: self.units.checked_mul(factor)?,
            ..self
        })
    }

    /// The product, if it is a whole number.
    pub fn times_exactly(self, factor: i64) -> Option<i64> {
        let product = self.times(factor.try_into().ok()?)?.units;
        let divisor = 10u128.checked_pow(self.scale)?;
        product
            .is_multiple_of(divisor)
            .then(|| (product / divisor).try_into().ok())?
    }

    /// Appends a digit to `units` and leaves `scale` as it is, so a whole number 12 becomes 123 with the digit 3.
    fn append(self, digit: u32) -> Option<Self> {
        Some(Self {
            units: self.units.checked_mul(10)?.checked_add(digit.into())?,
            ..self
        })
    }

    /// Writes one more digit after the point.
    fn append_decimal(self, digit: u32) -> Option<Self> {
        Some(Self {
            scale: self.scale + 1,
            ..self.append(digit)?
        })
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scale = self.scale as usize;
        let digits = format!("{:0width$}", self.units, width = scale + 1);
        let (whole, fraction) = digits.split_at(digits.len() - scale);
        match fraction.trim_end_matches('0') {
            "" => f.write_str(whole),
            fraction => write!(f, "{whole}.{fraction}"),
        }
    }
}
