//! Damaged inputs, for the fuzz tests of parsers.

use rand::RngExt;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

/// The bytes after one to three random edits.
pub(crate) fn mutated(bytes: &[u8], rng: &mut Pcg64Mcg) -> Vec<u8> {
    const AWKWARD: &[u8] = b"\0\x01\x02\x05\n\r\t\x1b\x7f\x80\xff -+:=,.0189";
    let mut bytes = bytes.to_vec();
    for _ in 0..rng.random_range(1..=3) {
        // Headers are short, and most of the parsing is there.
        let reach = if rng.random() { bytes.len() } else { bytes.len().min(64) };
        let start = rng.random_range(0..=reach);
        let span = start..bytes.len().min(start + rng.random_range(1..=4));
        let byte = if rng.random() { rng.random() } else { *AWKWARD.choose(rng).unwrap() };
        match rng.random_range(0..8) {
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(span)),
            2 => drop(bytes.splice(start..start, bytes[span].to_vec())),
            3 | 4 => bytes.insert(start, byte),
            5 => bytes[span].fill(byte),
            _ => bytes[span].iter_mut().take(1).for_each(|old| *old = byte),
        }
    }
    bytes
}

const SPLINTERS: [&str; 32] = [
    "0",
    "1",
    "3",
    "7",
    "255",
    "256",
    "-1",
    "1e308",
    "nan",
    "999999999999",
    "18446744073709551615",
    ".",
    ",",
    ":",
    "/",
    "@",
    "+",
    "=",
    "'",
    "\"",
    "[",
    "]",
    "[]",
    "{",
    "}",
    "\n",
    " ",
    "é",
    "\0",
    "h",
    "null",
    "end",
];

/// The text after one to three edits, most of them to its numbers.
pub(super) fn mutated_text(text: &str, rng: &mut Pcg64Mcg) -> String {
    let mut letters: Vec<char> = text.chars().collect();
    for _ in 0..rng.random_range(1..=3) {
        let mut start = rng.random_range(0..=letters.len());
        let mut end = (start + rng.random_range(0..4)).min(letters.len());
        // Changing one whole number keeps most formats readable, and so reaches deeper.
        if rng.random()
            && let Some(offset) = letters[start..].iter().position(char::is_ascii_digit)
        {
            start += offset;
            end = start + letters[start..].iter().take_while(|it| it.is_ascii_digit()).count();
        }
        let new: Vec<char> = match rng.random_range(0..6) {
            0 => Vec::new(),
            1 => letters[start..(start + 12).min(letters.len())].to_vec(),
            2 => SPLINTERS.choose(rng).unwrap().chars().collect(),
            _ => SPLINTERS[..11].choose(rng).unwrap().chars().collect(),
        };
        letters.splice(start..end, new);
    }
    letters.into_iter().collect()
}
