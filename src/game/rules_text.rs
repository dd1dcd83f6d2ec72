//! Rules as one word (`czech:hop=off`) and as a TOML document.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use tiny_sort::stable::sort_by_key;
use toml::{Spanned, Value};

use super::Rules;
use super::rules::PRESETS;
use super::switches::{self, SWITCHES};
use crate::error::{Error, Result, bad_input, ensure, quote};

/// The preset, then each switch that differs from it.
impl fmt::Display for Rules {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}", self.preset)?;
        let preset =
            PRESETS.into_iter().find(|rules| rules.preset == self.preset).unwrap_or_default();
        for switch in SWITCHES.iter().filter(|switch| (switch.get)(self) != (switch.get)(&preset)) {
            write!(out, ":{}={}", switch.key, (switch.get)(self))?;
        }
        Ok(())
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut parts = text.split(':');
        let mut rules = Self::preset(parts.next().unwrap_or_default())?;
        parts.try_for_each(|assignment| rules.assign(assignment))?;
        Ok(rules)
    }
}

impl Rules {
    /// Sets one switch from `KEY=VALUE`.
    pub(crate) fn assign(&mut self, assignment: &str) -> Result<()> {
        let Some((key, value)) = assignment.split_once('=') else {
            return Err(bad_input!(
                "{} has no value: write KEY=VALUE, such as `hop=off`",
                quote(assignment)
            ));
        };
        self.set(key, value)
    }

    /// Reads a rules file: an optional `preset`, `czech` by default, and any switches.
    pub fn from_toml(text: &str) -> Result<Self> {
        let document: BTreeMap<String, Spanned<Value>> =
            toml::from_str(text).map_err(|error| toml_error(text, &error))?;
        ensure!(!document.is_empty(), "it holds no rules. `sim rules` prints a file to start from");
        let mut entries: Vec<_> = document.iter().collect();
        sort_by_key(&mut entries, |(key, value)| (!is_preset(key), value.span().start));
        let mut rules = Self::default();
        let mut seen = Vec::new();
        for (key, value) in entries {
            rules.set_from_toml(key, value.get_ref(), &mut seen).map_err(|error| {
                error.within(format!("line {}", line_of(text, value.span().start)))
            })?;
        }
        Ok(rules)
    }

    fn set_from_toml(&mut self, key: &str, value: &Value, seen: &mut Vec<&str>) -> Result<()> {
        ensure!(
            !value.is_table(),
            "a rules file has no sections: remove the heading {}",
            quote(key)
        );
        let name = if is_preset(key) { "preset" } else { switches::find(key)?.key };
        ensure!(!seen.contains(&name), "`{name}` is set twice: keep one");
        seen.push(name);
        let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        if is_preset(key) {
            Self::preset(&text).map(|preset| *self = preset)
        } else {
            self.set(key, &text)
        }
    }

    /// Every switch, as a file that [`Rules::from_toml`] reads.
    pub fn to_toml(&self) -> String {
        let mut text = format!("preset = \"{}\"\n", self.preset);
        for switch in &SWITCHES {
            let value = (switch.get)(self);
            let literal = if switch.key.ends_with("_on")
                && value.starts_with(|first: char| first.is_ascii_digit())
            {
                format!("[{}]", value.replace('+', ", "))
            } else if value.parse::<u32>().is_ok() || value.parse::<bool>().is_ok() {
                value
            } else {
                format!("\"{value}\"")
            };
            text += &format!("{:<32} # {}\n", format!("{} = {literal}", switch.key), switch.about);
        }
        text
    }
}

fn is_preset(key: &str) -> bool {
    key.eq_ignore_ascii_case("preset")
}

pub(crate) fn line_of(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}

/// A TOML parser's complaint on one line, with the line at fault.
pub(crate) fn toml_error(text: &str, error: &toml::de::Error) -> Error {
    let number = line_of(text, error.span().map_or(0, |span| span.start));
    let line = text.lines().nth(number - 1).unwrap_or_default();
    bad_input!("line {number}, {}: {}", quote(line.trim()), error.message())
}
