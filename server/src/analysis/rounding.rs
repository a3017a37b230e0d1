//! Rounds the shares and scores that appear in answers.

/// Rounds to four decimals, so that two thirds read `0.6667` in JSON.
pub fn rounded(value: f64) -> f64 {
    (value * 1e4).round() / 1e4
}
