//! Prices, and the limit on what a session spends.

use std::str::FromStr;

use super::provider::Endpoint;

/// US dollars for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

const LIST_PRICES: [(&str, f64, f64); 9] = [
    ("gpt-5", 1.25, 10.0),
    ("gpt-5-mini", 0.25, 2.0),
    ("gpt-5-nano", 0.05, 0.4),
    ("gpt-4.1", 2.0, 8.0),
    ("gpt-4.1-mini", 0.4, 1.6),
    ("gpt-4o", 2.5, 10.0),
    ("gpt-4o-mini", 0.15, 0.6),
    ("claude-opus-4-5", 5.0, 25.0),
    ("claude-sonnet-4-5", 3.0, 15.0),
];

impl Price {
    pub fn of(endpoint: &Endpoint) -> Option<Self> {
        if endpoint.provider.self_hosted {
            return Some(Self { input: 0.0, output: 0.0 });
        }
        let listed = LIST_PRICES.iter().find(|(model, ..)| *model == endpoint.model);
        listed.map(|&(_, input, output)| Self { input, output })
    }

    pub fn usd(self, input_tokens: u64, output_tokens: u64) -> f64 {
        (input_tokens as f64 * self.input + output_tokens as f64 * self.output) / 1e6
    }
}

impl FromStr for Price {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (input, output) = text.split_once(',').ok_or("give two prices, such as 0.25,2")?;
        Ok(Self { input: dollars(input)?, output: dollars(output)? })
    }
}

pub fn dollars(text: &str) -> Result<f64, String> {
    let amount = text.trim().trim_start_matches('$').parse::<f64>().ok();
    amount.filter(|amount| amount.is_finite() && *amount >= 0.0).ok_or_else(|| "give an amount such as 0.50".into())
}

/// More tokens than a prompt of this size has, in any common script.
pub fn tokens_at_most(bytes: usize) -> u64 {
    bytes as u64 / 2 + 16
}

/// An estimate: providers count images in ways of their own.
pub fn image_tokens(pixels: u64) -> u64 {
    pixels / 400 + 300
}

#[derive(Debug)]
pub struct Purse {
    pub price: Option<Price>,
    pub limit: Option<f64>,
    pub spent: f64,
}

impl Purse {
    /// The longest answer, up to `wanted` tokens, that stays within the limit.
    pub fn affords(&self, input_tokens: u64, wanted: u64) -> u64 {
        let Some((limit, price)) = self.limit.zip(self.price) else { return wanted };
        match limit - self.spent - price.usd(input_tokens, 0) {
            left if left < 0.0 => 0,
            _ if price.output == 0.0 => wanted,
            left => wanted.min((left * 1e6 / price.output) as u64),
        }
    }

    pub fn usd(&self, input_tokens: u64, output_tokens: u64) -> f64 {
        self.price.map_or(0.0, |price| price.usd(input_tokens, output_tokens))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_is_shortened_to_what_is_left() {
        let purse = |spent| Purse { price: "1,$8".parse().ok(), limit: Some(2.0), spent };
        assert_eq!(purse(0.0).affords(1_000_000, 500), 500);
        assert_eq!(purse(0.0).affords(1_000_000, 500_000), 125_000);
        assert_eq!(purse(1.5).affords(1_000_000, 500), 0);
    }

    #[test]
    fn a_price_is_two_plain_amounts() {
        assert!(["1", "1,-2", "nan,1", "1,inf", ""].iter().all(|text| text.parse::<Price>().is_err()));
    }
}
