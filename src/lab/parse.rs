//! Settings as people type them, in a flag, a keyword or an experiment file.

use std::ops::RangeInclusive;
use std::path::Path;

use super::study::{MAX_GAMES, PRECISIONS};
use crate::error::{Error, Result, bad_input, quote};
use crate::game::{Roll, Rules};
use crate::store::read_text;

const MAX_RULES_MEGABYTES: u64 = 1;

/// A preset with any switches, as results write it, or a rules file in `folder`.
/// That file is shown to `reads`.
pub(crate) fn rules(text: &str, folder: &Path, reads: impl FnOnce(&Path)) -> Result<Rules> {
    let path = folder.join(text);
    let names_file = path.is_file() || (text.contains(['.', '/']) && !text.contains('='));
    match text.parse::<Rules>() {
        Err(_) if names_file || (path.exists() && !text.is_empty()) => {
            reads(&path);
            Rules::from_toml(&read_text(&path, MAX_RULES_MEGABYTES)?)
                .map_err(|error| error.within(format!("file {}", quote(text))))
        }
        named => named,
    }
}

/// `0,1,3`, or `0+1+3` as a result writes it.
pub fn arms(text: &str) -> Result<Vec<usize>> {
    let arms: Result<_, _> = text.split([',', '+']).map(|arm| arm.trim().parse()).collect();
    arms.map_err(|_| {
        bad_input!("{} is not a list of arms from 0 to 5, such as `0,1,3`", quote(text))
    })
}

/// A face of the die.
pub fn roll(text: &str) -> Result<Roll> {
    let roll = text.trim().parse().ok().and_then(Roll::new);
    roll.ok_or_else(|| bad_input!("{} is no roll: use 1 to 6", quote(text)))
}

/// A seed.
pub fn seed(text: &str) -> Result<u64> {
    let seed = text.trim().replace('_', "").parse();
    seed.map_err(|_| {
        bad_input!("{} is no seed: use a whole number from 0 to {}", quote(text), u64::MAX)
    })
}

/// `1000000`, `1_000_000`, `1,000,000`, `1e6`, `1M` or `2.5k`.
pub fn games(text: &str) -> Result<u64> {
    let plain = text.trim().replace('_', "").to_ascii_lowercase();
    let is_group = |group: &str| group.len() == 3 && group.bytes().all(|it| it.is_ascii_digit());
    let is_grouped = plain.split(',').skip(1).all(is_group);
    let plain = if is_grouped { plain.replace(',', "") } else { plain };
    let suffixes = [('k', 3), ('m', 6), ('g', 9), ('b', 9)];
    let scientific = suffixes
        .iter()
        .find_map(|(suffix, power)| Some(format!("{}e{power}", plain.strip_suffix(*suffix)?)));
    // Where a dot groups thousands, `1.000` is not one game.
    let is_ambiguous = scientific.is_none() && plain.contains('.') && !plain.contains('e');
    let is_count = |number: &f64| {
        !is_ambiguous && number.fract() == 0.0 && (1.0..=MAX_GAMES as f64).contains(number)
    };
    let number = scientific.unwrap_or(plain).parse().ok().filter(is_count);
    number.map(|number| number as u64).ok_or_else(|| {
        bad_input!(
            "{} is not a whole number from 1 to {MAX_GAMES}: write it as 50000, 50_000, 5e4 or 50k",
            quote(text)
        )
    })
}

/// How far an interval may reach to each side: `0.1%` or `0.001`.
pub fn precision(text: &str) -> Result<f64> {
    /// Someone who writes `0.05` may well mean 0.05%.
    const MAX_AS_FRACTION: f64 = 0.01;
    let plain = text.trim().trim_start_matches('±').replace(',', ".");
    let margin = match plain.strip_suffix('%') {
        Some(percent) => format!("{}e-2", percent.trim()).parse().ok(),
        None => plain.parse().ok().filter(|&fraction| fraction <= MAX_AS_FRACTION),
    };
    margin.filter(|margin| PRECISIONS.contains(margin)).ok_or_else(|| {
        bad_input!("{} is no precision: use 0.001% to 25%, with its % sign", quote(text))
    })
}

/// Whether rows are by `seat`, not by `entrant`.
pub fn by_seat(text: &str) -> Result<bool> {
    is_second(text, ["entrant", "seat"])
}

/// Whether losses are by `kind`, not by `strategy`.
pub fn by_kind(text: &str) -> Result<bool> {
    is_second(text, ["strategy", "kind"])
}

pub(crate) fn is_second(text: &str, words: [&str; 2]) -> Result<bool> {
    let found = words.iter().position(|word| word.eq_ignore_ascii_case(text.trim()));
    found.map(|index| index == 1).ok_or_else(|| Error::unknown("value", text, words))
}

/// The hypotheses of a test: `0,5`.
pub fn leads(text: &str) -> Result<[f64; 2]> {
    two_numbers(text, ",").filter(|[low, high]| low < high).ok_or_else(|| {
        bad_input!("{} is not two numbers with the lower first, such as `0,5`", quote(text))
    })
}

/// A parameter to leave out of a tuning: `KEY` or `KEY=VALUE`.
pub fn fix(text: &str) -> (String, Option<String>) {
    let (key, value) = text.split_once('=').map_or((text, None), |(key, value)| (key, Some(value)));
    (key.to_owned(), value.map(|value| value.trim().to_owned()))
}

/// A parameter's range in a tuning: `KEY=LOW..HIGH`.
pub fn bound(text: &str) -> Result<(String, RangeInclusive<f64>)> {
    let read = |(key, range): (&str, &str)| {
        two_numbers(range, "..").map(|[low, high]| (key.to_owned(), low..=high))
    };
    text.split_once('=')
        .and_then(read)
        .ok_or_else(|| bad_input!("{} is not KEY=LOW..HIGH, such as `capture=0..20`", quote(text)))
}

fn two_numbers(text: &str, separator: &str) -> Option<[f64; 2]> {
    let number =
        |text: &str| text.trim().replace('_', "").parse().ok().filter(|it: &f64| it.is_finite());
    text.split_once(separator).and_then(|(low, high)| Some([number(low)?, number(high)?]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_in_every_spelling_or_refused() {
        for text in ["1000000", "1_000_000", "1,000,000", "1e6", "1M", "1m", "1000k", "0.001G"] {
            assert_eq!(games(text).unwrap(), 1_000_000, "{text}");
        }
        assert_eq!(games("1.1M").unwrap(), 1_100_000);
        for text in ["", "0", "-5", "1.5", "1.000", "1,5", "1,5M", "nan", "inf", "1e30", "k", "ten"]
        {
            assert!(games(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_precision_is_read_unless_it_could_mean_two_things() {
        for text in ["0.1%", "0,1 %", "±0.1%", "0.001", "1e-3"] {
            assert_eq!(precision(text).unwrap(), 0.001, "{text}");
        }
        for text in ["0.1", "0.05", "1", "0%", "-1%", "90%", "nan", "%", "0.000001%"] {
            assert!(precision(text).is_err(), "{text}");
        }
    }
}
