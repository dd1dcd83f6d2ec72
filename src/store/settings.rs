//! All that decides a job's result, by name, so that a message can say how two jobs differ.

use serde::{Deserialize, Serialize};

use crate::error::{Result, bad_input, quote};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings(Vec<(String, String)>);

impl Settings {
    pub fn add(&mut self, name: impl Into<String>, value: impl ToString) {
        self.0.push((name.into(), value.to_string()));
    }

    /// Keeps the settings whose name and value are wanted.
    pub fn retain(&mut self, is_wanted: impl Fn(&str, &str) -> bool) {
        self.0.retain(|(name, value)| is_wanted(name, value));
    }

    /// The first setting in which `other` differs, with its value and this one's.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let mut pairs = self.0.iter().zip(&other.0);
        match pairs.find(|(own, other)| own != other) {
            Some(((name, own), (_, other))) => {
                let alike = own.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
                Some(format!("{name} {}, not {}", around(other, alike), around(own, alike)))
            }
            None => {
                let extra = |(name, value): &(String, String)| format!("{name} {}", quote(value));
                let lacking = self
                    .0
                    .get(other.0.len())
                    .map(|it| format!("other settings, without {}", extra(it)));
                lacking.or(other
                    .0
                    .get(self.0.len())
                    .map(|it| format!("other settings, with {}", extra(it))))
            }
        }
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    /// Refuses the settings of a checkpoint, if they differ from these.
    pub fn check_stored(&self, stored: &Self) -> Result<()> {
        self.difference(stored).map_or(Ok(()), |difference| {
            Err(bad_input!("it has {difference}. Use its settings, or start anew"))
        })
    }

    /// Eight hexadecimal digits that tell these settings from others.
    pub fn fingerprint(&self) -> String {
        let mut hash = crc32fast::Hasher::new();
        self.0.iter().for_each(|(name, value)| hash.update(format!("{name}={value};").as_bytes()));
        format!("{:08x}", hash.finalize())
    }
}

/// Quoted so that the letter at `index` shows, however long the text.
fn around(text: &str, index: usize) -> String {
    const LEAD: usize = 80;
    match index.saturating_sub(LEAD) {
        0 => quote(text),
        skipped => quote(&format!("…{}", text.chars().skip(skipped).collect::<String>())),
    }
}
