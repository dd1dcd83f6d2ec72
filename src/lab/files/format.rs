//! Stored state as one line: the format's name, its version, a checksum, and JSON.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result, bad_input, ensure};

/// The name of every format begins with this.
pub(crate) const PREFIX: &str = "aggravation-";

pub(crate) struct Format {
    pub name: &'static str,
    pub version: u32,
}

impl Format {
    pub fn encode(&self, state: &impl Serialize) -> String {
        let json = serde_json::to_string(state).expect("state has no map whose keys JSON lacks");
        format!("{} {} {:08x} {json}", self.name, self.version, crc32fast::hash(json.as_bytes()))
    }

    pub fn decode<State: DeserializeOwned>(&self, text: &str) -> Result<State> {
        let mut words = text.trim().splitn(4, ' ');
        let mut next = || words.next().unwrap_or_default();
        ensure!(next() == self.name, "this command did not write it: name another file");
        let version: u32 = next().parse().map_err(|_| damaged())?;
        ensure!(
            version == self.version,
            "it has format {version}, and this release reads {}: upgrade `sim`",
            self.version
        );
        let (checksum, json) = (u32::from_str_radix(next(), 16), next());
        if checksum != Ok(crc32fast::hash(json.as_bytes())) {
            return Err(damaged());
        }
        serde_json::from_str(json).map_err(|_| damaged())
    }
}

pub(crate) fn damaged() -> Error {
    bad_input!("it is damaged or cut short: restore a copy, or play those games again")
}
