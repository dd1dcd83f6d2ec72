//! Stored state as one line: the format's name, its version, a checksum, and JSON.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files::Digest;
use crate::error::{Error, Result, bad_input, ensure};

/// The name of every format begins with this.
pub(crate) const PREFIX: &str = "aggravation-";

/// What to say of each format where another is wanted.
const ORIGINS: [(&str, &str); 5] = [
    (
        "aggravation-tallies",
        "it is of a run, test, league or experiment that is finished or was played on one machine: resume it as that",
    ),
    ("aggravation-tuning", "it is of a tuning: resume it as that"),
    ("aggravation-discovery", "it is of a discovery: resume it as that"),
    ("aggravation-training", "it is of a training: resume it as that"),
    ("aggravation-shards", "it is of unfinished work on a cluster: resume it there"),
];

pub(crate) struct Format {
    pub name: &'static str,
    /// The one that is written. Earlier ones only lack fields that have defaults.
    pub version: u32,
}

impl Format {
    pub fn encode(&self, state: &impl Serialize) -> String {
        let json = serde_json::to_string(state).expect("state has no map whose keys JSON lacks");
        line(self.name, &self.version.to_string(), &json)
    }

    pub fn decode<State: DeserializeOwned>(&self, text: &str) -> Result<State> {
        let mut words = text.trim().splitn(4, ' ');
        let mut next = || words.next().unwrap_or_default();
        let name = next();
        let own = self.name;
        let origin = ORIGINS.iter().find(|(known, _)| *known == name);
        ensure!(
            name == own,
            "{}",
            origin.map_or("`sim` did not write it: name another file", |it| it.1)
        );
        let version: u32 = next().parse().map_err(|_| damaged())?;
        ensure!(
            (1..=self.version).contains(&version),
            "it has format {version}, and this release reads up to {}: upgrade `sim`",
            self.version
        );
        let checksum = u32::from_str_radix(next(), 16);
        let json = next();
        if checksum != Ok(crc32fast::hash(json.as_bytes())) {
            return Err(damaged());
        }
        serde_json::from_str(json).map_err(|_| damaged())
    }
}

fn line(name: &str, version: &str, json: &str) -> String {
    format!("{name} {version} {:08x} {json}", crc32fast::hash(json.as_bytes()))
}

/// The field that a checkpoint of any format has beside its job's own.
#[derive(Serialize, Deserialize)]
struct Outputs {
    /// The files that the job has written. Releases before 0.3 did not store them.
    outputs: Option<Vec<Digest>>,
}

/// Adds the digests of a job's outputs to its encoded state.
pub(super) fn with_outputs(encoded: &str, outputs: &[Digest]) -> String {
    let mut words = encoded.splitn(4, ' ');
    let [name, version, _, state] = [(); 4].map(|()| words.next().unwrap_or_default());
    let field = serde_json::json!(Outputs { outputs: Some(outputs.to_vec()) }).to_string();
    let own_fields = state.strip_suffix('}').unwrap_or(state);
    line(name, version, &format!("{own_fields},{}", &field[1..]))
}

/// The digests that [`with_outputs`] added.
pub(super) fn outputs_in(text: &str) -> Option<Vec<Digest>> {
    serde_json::from_str::<Outputs>(text.splitn(4, ' ').nth(3)?).ok()?.outputs
}

pub(crate) fn damaged() -> Error {
    bad_input!("it is damaged or cut short: restore a copy, or play those games again")
}
