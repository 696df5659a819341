//! The prices of models' tokens, from the owner's `[prices]` table or the built-in `prices.txt`.

use guanjia_models::Usage;

use super::Config;

/// US dollars for a million tokens.
#[derive(Clone, Copy)]
pub(crate) struct Price {
    input: f64,
    output: f64,
    cached: f64,
}

impl Price {
    /// Reads `[input, output]` or `[input, output, cached]`. Cached input defaults to a tenth of the input price.
    pub(crate) fn of(figures: &[f64]) -> Option<Self> {
        let price = match *figures {
            [input, output] => Self {
                input,
                output,
                cached: input / 10.0,
            },
            [input, output, cached] => Self { input, output, cached },
            _ => return None,
        };
        figures
            .iter()
            .all(|figure| (0.0..=1e6).contains(figure))
            .then_some(price)
    }

    /// The owner's price under exactly this name, or else the built-in price for the name without its date.
    pub(crate) fn for_model(config: &Config, model: &str) -> Option<Self> {
        let undated = without_date(model);
        config.price(model).or_else(|| {
            let figures = include_str!("prices.txt")
                .lines()
                .find_map(|line| line.strip_prefix(undated)?.strip_prefix(' '))?;
            Self::of(
                &figures
                    .split(' ')
                    .filter_map(|figure| figure.parse().ok())
                    .collect::<Vec<_>>(),
            )
        })
    }

    /// Returns the cost of `usage` in US dollars.
    pub(crate) fn cost_of(self, usage: Usage) -> f64 {
        let fresh = usage.input_tokens.saturating_sub(usage.cached_tokens);
        (fresh as f64 * self.input
            + usage.cached_tokens as f64 * self.cached
            + usage.output_tokens as f64 * self.output)
            / 1e6
    }
}

/// `model` without the date of a snapshot, which is written `-20261001` or `-2026-10-01`.
fn without_date(model: &str) -> &str {
    for length in ["-20261001".len(), "-2026-10-01".len()] {
        if let Some((name, date)) = model.split_at_checked(model.len().saturating_sub(length))
            && date
                .strip_prefix('-')
                .is_some_and(|date| date.parse::<jiff::civil::Date>().is_ok())
        {
            return name;
        }
    }
    model
}
