//! Each switch's name, range and spelling, in one table.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::{Centre, CentreIn, CentreOut, Duty, Hop, Roll, Rules, Safe, Six, ThirdSix};
use crate::error::{Error, Result, bad_input, ensure, quote};

const MAX_ROLLS: u32 = 1_000_000_000;

const SIX: [(&str, Six); 3] = [
    ("enter-or-again", Six::EnterOrAgain),
    ("again", Six::Again),
    ("again-if-used", Six::AgainIfUsed),
];
const HOP: [(&str, Hop); 3] =
    [("last-star", Hop::LastStar), ("any-star", Hop::AnyStar), ("off", Hop::Off)];
const CENTRE: [(&str, Centre); 3] =
    [("from-star", Centre::FromStar), ("exact", Centre::Exact), ("off", Centre::Off)];
const DUTY: [(&str, Duty); 2] = [("compulsory", Duty::Compulsory), ("free", Duty::Free)];
const SAFE: [(&str, Safe); 3] =
    [("none", Safe::None), ("start", Safe::Start), ("stars", Safe::Stars)];
const CENTRE_IN: [(&str, CentreIn); 2] =
    [("any-star", CentreIn::AnyStar), ("first-star", CentreIn::FirstStar)];
const CENTRE_OUT: [(&str, CentreOut); 2] =
    [("any-star", CentreOut::AnyStar), ("last-star", CentreOut::LastStar)];
const THIRD_SIX: [(&str, ThirdSix); 3] =
    [("free", ThirdSix::Free), ("void", ThirdSix::Void), ("back", ThirdSix::Back)];
const NO_FACES: &str = "none";
const FLAG: [(&str, bool); 2] = [("true", true), ("false", false)];

pub(super) struct Switch {
    pub key: &'static str,
    pub about: &'static str,
    pub get: fn(&Rules) -> String,
    set: fn(&mut Rules, &str) -> Result<()>,
    /// Any of its values, from random bits.
    #[cfg(test)]
    pub draw: fn(u32) -> String,
}

macro_rules! switch {
    ($field:ident, $read:expr, $write:expr, $draw:expr, $about:literal) => {
        Switch {
            key: stringify!($field),
            about: $about,
            get: |rules| $write(rules.$field),
            set: |rules, text| $read(text).map(|value| rules.$field = value),
            #[cfg(test)]
            draw: |bits| $write($draw(bits)),
        }
    };
    ($field:ident in $range:expr, $about:literal) => {
        switch!(
            $field,
            |text| read_number(text, $range),
            number_text,
            |bits| $range.start() + bits % ($range.end() - $range.start() + 1),
            $about
        )
    };
    ($field:ident from $words:expr, $about:literal) => {
        switch!(
            $field,
            |text| read_word(text, &$words),
            |value| word_text(value, &$words),
            |bits| $words[bits as usize % $words.len()].1,
            $about
        )
    };
}

/// How many of them release 0.1.0 had.
const FIRST_SWITCHES: usize = 14;

pub(super) const SWITCHES: [Switch; 24] = [
    switch!(arms from [("4", 4), ("6", 6)], "arms of the board"),
    switch!(arm_holes in 7..=16, "holes of the track on each arm"),
    switch!(first_star in 1..=14, "the hole of the first star"),
    switch!(gap in 0..=1, "holes between a player's last hole and start"),
    switch!(marbles in 1..=4, "marbles of each player"),
    switch!(
        enter_on,
        |text| read_some_faces(text, "enter"),
        faces_text,
        tests::any_faces,
        "the faces that enter a marble"
    ),
    switch!(six from SIX, "when a 6 rolls again"),
    switch!(hop from HOP, "where a hop may leave the stars"),
    switch!(centre from CENTRE, "how the centre is entered"),
    switch!(teammate_capture from DUTY, "whether a teammate must be captured"),
    switch!(may_decline from FLAG, "pass in place of a capture, a shortcut or an entry on 6"),
    switch!(pass_own from FLAG, "own marbles may be passed"),
    switch!(entry_first from FLAG, "entering and clearing the start come first"),
    switch!(max_rolls in 1..=MAX_ROLLS, "a game stops unfinished after this many rolls"),
    switch!(
        again_on,
        read_again_faces,
        faces_text,
        tests::few_faces,
        "the faces that roll again, as `six` says"
    ),
    switch!(again_on_capture from FLAG, "capturing an opponent rolls again"),
    switch!(capture from DUTY, "whether an opponent must be captured"),
    switch!(safe from SAFE, "where a marble cannot be landed on"),
    switch!(pass_own_in_home from FLAG, "`pass_own` holds in home too"),
    switch!(centre_in from CENTRE_IN, "the stars that lead into the centre"),
    switch!(centre_out from CENTRE_OUT, "the stars that the centre leads to"),
    switch!(
        centre_out_on,
        |text| read_some_faces(text, "leave the centre"),
        faces_text,
        tests::any_faces,
        "the faces that lead out of the centre"
    ),
    switch!(tries in 1..=3, "rolls that a player who waits to enter a marble gets"),
    switch!(third_six from THIRD_SIX, "what a third 6 in a row costs"),
];

impl Rules {
    /// Sets one switch from its text.
    pub fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let switch = find(key)?;
        (switch.set)(self, value.trim())
            .map_err(|error| error.within(format!("switch `{}`", switch.key)))
    }

    pub(crate) fn keys() -> impl Iterator<Item = &'static str> {
        SWITCHES.iter().map(|switch| switch.key)
    }

    /// Whether the switch of this name came after release 0.1.0. A stored experiment may have a variable
    /// that had the name first.
    pub(crate) fn is_newer_than_first_release(name: &str) -> bool {
        SWITCHES[FIRST_SWITCHES..].iter().any(|switch| switch.key.eq_ignore_ascii_case(name))
    }

    /// In how many switches the play differs. The limit of rolls is no part of it.
    pub(crate) fn switches_unlike(&self, other: &Self) -> usize {
        let other = Self { max_rolls: self.max_rolls, ..other.clone() };
        SWITCHES.iter().filter(|switch| (switch.get)(self) != (switch.get)(&other)).count()
    }

    /// One switch's value, as [`Rules::set`] reads it.
    pub fn get(&self, key: &str) -> Result<String> {
        Ok((find(key)?.get)(self))
    }
}

pub(super) fn find(key: &str) -> Result<&'static Switch> {
    let plain = key.trim().to_ascii_lowercase().replace('-', "_");
    let found = SWITCHES.iter().find(|switch| switch.key == plain);
    found.ok_or_else(|| Error::unknown("switch", key, SWITCHES.iter().map(|switch| switch.key)))
}

fn read_number<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Result<T> {
    let number = text.replace('_', "").parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        bad_input!(
            "{} is not a whole number from {} to {}",
            quote(text),
            range.start(),
            range.end()
        )
    })
}

fn number_text(number: impl Display) -> String {
    number.to_string()
}

fn read_word<T: Copy>(text: &str, words: &[(&str, T)]) -> Result<T> {
    let plain = text.to_ascii_lowercase().replace('_', "-");
    let found = words.iter().find(|(word, _)| *word == plain).map(|(_, value)| *value);
    found.ok_or_else(|| Error::unknown("value", text, words.iter().map(|(word, _)| *word)))
}

fn word_text<T: PartialEq>(value: T, words: &[(&str, T)]) -> String {
    words.iter().filter(|(_, meaning)| *meaning == value).map(|(word, _)| *word).collect()
}

fn read_faces(text: &str) -> Result<[bool; 6]> {
    let mut faces = [false; 6];
    for face in text.split([',', '+', ';', ' ', '[', ']']).filter(|face| !face.is_empty()) {
        faces[read_number(face, 1..=6_usize)? - 1] = true;
    }
    Ok(faces)
}

fn read_again_faces(text: &str) -> Result<[bool; 6]> {
    let faces = if text.eq_ignore_ascii_case(NO_FACES) { [false; 6] } else { read_faces(text)? };
    ensure!(
        faces.contains(&false),
        "a turn would never end: list fewer faces, or write `{NO_FACES}`"
    );
    Ok(faces)
}

/// `deed` is what a marble does on these faces.
fn read_some_faces(text: &str, deed: &str) -> Result<[bool; 6]> {
    let faces = read_faces(text)?;
    ensure!(
        faces.contains(&true),
        "no marble could ever {deed}: list faces from 1 to 6, such as `1,6`"
    );
    Ok(faces)
}

/// Joined by `+`, which needs no quoting in a CSV file.
fn faces_text(faces: [bool; 6]) -> String {
    let listed = Roll::ALL.iter().filter(|roll| faces[roll.index()]);
    listed.map(Roll::to_string).reduce(|all, face| all + "+" + &face).unwrap_or(NO_FACES.to_owned())
}

#[cfg(test)]
mod tests {
    pub fn few_faces(bits: u32) -> [bool; 6] {
        any_faces(bits).map(|is_left_out| !is_left_out)
    }

    pub fn any_faces(bits: u32) -> [bool; 6] {
        std::array::from_fn(|face| (1 + bits % 63) >> face & 1 == 1)
    }
}
