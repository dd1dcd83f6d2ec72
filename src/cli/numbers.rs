//! Numbers as people type and read them.

use crate::error::{Result, bad_input, quote};
use crate::runner::MOST_GAMES;

/// `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `2.5k`.
pub(super) fn parse_games(text: &str) -> Result<u64> {
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    let is_grouped = plain
        .split(',')
        .skip(1)
        .all(|group| group.len() == 3 && group.bytes().all(|digit| digit.is_ascii_digit()));
    let plain = if is_grouped { plain.replace(',', "") } else { plain };
    let suffixes = [('k', 3), ('m', 6), ('g', 9), ('b', 9)];
    let scientific = suffixes
        .iter()
        .find_map(|(suffix, power)| Some(format!("{}e{power}", plain.strip_suffix(*suffix)?)));
    // Where a dot groups thousands, `1.000` is not one game.
    let is_ambiguous = scientific.is_none() && plain.contains('.') && !plain.contains('e');
    let number = scientific.unwrap_or(plain).parse::<f64>().ok().filter(|_| !is_ambiguous);
    number.filter(|number| number.fract() == 0.0 && (1.0..=MOST_GAMES as f64).contains(number)).map(|number| number as u64).ok_or_else(|| {
        bad_input!("{} is not a whole number from 1 to {MOST_GAMES}: write it as 50000, 50_000, 5e4 or 50k", quote(text))
    })
}

/// `1,000,000`.
pub(super) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_in_every_spelling_or_refused() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1m", "1000k", "0.001G"] {
            assert_eq!(parse_games(text).unwrap(), 1_000_000, "{text}");
        }
        assert_eq!(parse_games("1.1M").unwrap(), 1_100_000);
        for text in ["", "0", "-5", "1.5", "1.000", "1,5", "1,5M", "nan", "inf", "1e30", "k", "ten"]
        {
            assert!(parse_games(text).is_err(), "{text}");
        }
    }
}
