//! The weights file. `docs/learning.md` describes the format.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::network::{GROUP, Group, MAX_OUTPUT, Network};
use super::scope::Scope;
use crate::error::{Error, Result, bad_input, ensure};

const MAGIC: &str = "aggravation-weights";
const VERSION: u32 = 1;
pub(crate) const MAX_HIDDEN: usize = 1024;
pub(crate) const MAX_MEGABYTES: u64 = 16;
/// More than the ways to seat players on six arms.
const MAX_TABLES: usize = 64;

#[derive(Serialize, Deserialize)]
struct Header {
    rules: String,
    team_size: usize,
    tables: Vec<Vec<usize>>,
    hidden: usize,
    /// How the weights were made. For people: nothing reads it.
    training: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
}

impl Header {
    fn scope(&self) -> Result<Scope> {
        if !(1..=MAX_TABLES).contains(&self.tables.len()) {
            return Err(damaged());
        }
        Ok(Scope {
            rules: self.rules.parse()?,
            team_size: self.team_size,
            tables: self.tables.clone(),
        })
    }
}

pub(crate) fn encode(network: &Network, training: &str, partial: bool) -> Vec<u8> {
    let Scope { rules, team_size, tables } = network.scope.clone();
    let hidden = network.groups * GROUP;
    let header = Header {
        rules: rules.to_string(),
        team_size,
        tables,
        hidden,
        training: training.to_owned(),
        partial,
    };
    let mut bytes = format!("{MAGIC} {VERSION}\n{}\n", serde_json::json!(header)).into_bytes();
    let weights = network.rows.iter().chain(&network.outputs).flat_map(|group| group.0);
    bytes.extend(weights.flat_map(i16::to_le_bytes));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

/// Whether a file begins as weights do.
pub(crate) fn is_at(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == MAGIC.as_bytes()
}

/// Whether the weights in a file are of a training that was cut short.
pub(crate) fn is_partial(path: &Path) -> bool {
    let header = || {
        let line = BufReader::new(File::open(path).ok()?.take(1 << 20)).lines().nth(1)?.ok()?;
        serde_json::from_str::<Header>(&line).ok()
    };
    header().is_some_and(|header| header.partial)
}

/// The checksum that ends the file, which also names the weights in a strategy's spec.
pub(crate) fn fingerprint(bytes: &[u8]) -> u32 {
    bytes.last_chunk().map_or(0, |checksum| u32::from_le_bytes(*checksum))
}

/// [`decode`], but the cells of an experiment and the threads of a run all get the same copy.
pub(crate) fn shared(bytes: &[u8]) -> Result<Arc<Network>> {
    const KEPT: usize = 8;
    static RECENT: Mutex<VecDeque<(Vec<u8>, Arc<Network>)>> = Mutex::new(VecDeque::new());
    let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, network)) = recent().iter().find(|(known, _)| known == bytes) {
        return Ok(network.clone());
    }
    let network = Arc::new(decode(bytes)?);
    let mut recent = recent();
    recent.truncate(KEPT - 1);
    recent.push_front((bytes.to_vec(), network.clone()));
    Ok(network)
}

/// What the weights are for, at no cost of reading them.
pub(crate) fn scope(bytes: &[u8]) -> Result<Scope> {
    let line = bytes.split(|&byte| byte == b'\n').nth(1).unwrap_or_default();
    serde_json::from_slice::<Header>(line).map_err(|_| damaged())?.scope()
}

fn damaged() -> Error {
    bad_input!("the weights are damaged or cut short: copy or train them again")
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Network> {
    let content = &bytes[..bytes.len().saturating_sub(size_of::<u32>())];
    let mut parts = content.splitn(3, |&byte| byte == b'\n');
    check_version(parts.next().unwrap_or_default())?;
    if crc32fast::hash(content) != fingerprint(bytes) {
        return Err(damaged());
    }
    let header: Header =
        serde_json::from_slice(parts.next().unwrap_or_default()).map_err(|_| damaged())?;
    check_hidden(header.hidden)?;
    let scope = header.scope()?;
    scope.games()?;

    let groups = header.hidden / GROUP;
    let weights = parts.next().unwrap_or_default();
    let row_groups = groups * scope.rows();
    if weights.len() != (row_groups + groups * scope.outputs()) * size_of::<Group>() {
        return Err(damaged());
    }
    let group = |bytes: &[u8]| {
        Group(std::array::from_fn(|unit| {
            i16::from_le_bytes([bytes[2 * unit], bytes[2 * unit + 1]])
        }))
    };
    let mut rows: Vec<Group> = weights.chunks_exact(size_of::<Group>()).map(group).collect();
    let outputs = rows.split_off(row_groups);
    if outputs
        .iter()
        .flat_map(|group| group.0)
        .any(|weight| !(-MAX_OUTPUT..=MAX_OUTPUT).contains(&weight))
    {
        return Err(damaged());
    }
    Ok(Network { scope, groups, rows, outputs })
}

pub(crate) fn check_hidden(hidden: usize) -> Result<()> {
    let fits = (GROUP..=MAX_HIDDEN).contains(&hidden) && hidden.is_multiple_of(GROUP);
    ensure!(
        fits,
        "a network cannot have {hidden} hidden units: use a multiple of {GROUP} up to {MAX_HIDDEN}"
    );
    Ok(())
}

fn check_version(first_line: &[u8]) -> Result<()> {
    let line = String::from_utf8_lossy(first_line);
    let version = line.strip_prefix(MAGIC).and_then(|rest| rest.trim().parse::<u32>().ok());
    let version = version
        .ok_or_else(|| bad_input!("this is not a weights file: make one with `sim train`"))?;
    ensure!(
        version == VERSION,
        "the weights have format {version}, and this release reads {VERSION}: upgrade `sim`"
    );
    Ok(())
}
