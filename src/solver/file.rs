//! A table as a file. `docs/solver.md` gives the format.

use std::path::Path;

use super::Table;
use super::bounds::CERTAIN;
use super::layout::{Layout, MAX_MEGABYTES, seat_distance};
use crate::error::{Error, Result, bad_input, ensure};
use crate::game::{Game, Rules};
use crate::store::files;

const MAGIC: &[u8; 8] = b"AGGTABLE";
const VERSION: u32 = 1;

impl Table {
    /// Writes the table, whole or not at all.
    pub(crate) fn save(&self, path: &Path) -> Result<()> {
        const CHANCES_A_WRITE: usize = 1 << 14;

        let mut checksum = crc32fast::Hasher::new();

        let arms = [0, 1].map(|seat| self.game.arms()[seat] as u8);
        let rules = format!("{}\n", self.game.rules());
        let header = [&MAGIC[..], &VERSION.to_le_bytes(), &arms, rules.as_bytes()].concat();
        let body = self.chances.chunks(CHANCES_A_WRITE);
        let body =
            body.map(|chances| chances.iter().flat_map(|chance| chance.to_le_bytes()).collect());
        files::write_with(path, |file| {
            for bytes in std::iter::once(header).chain(body) {
                checksum.update(&bytes);
                file.write_all(&bytes)?;
            }
            file.write_all(&checksum.finalize().to_le_bytes())
        })
    }

    /// Reads a table of this game, or of one with the same chances: the same moves, and seats as
    /// far apart.
    pub(crate) fn load(game: &Game, path: &Path) -> Result<Self> {
        let layout = Layout::new(game)?;
        let bytes = files::read_bytes(path, MAX_MEGABYTES / 2 + 1)?;
        let chances = read_chances(game, &layout, &bytes)
            .map_err(|error| error.within(format!("table `{}`", path.display())))?;
        Ok(Self { game: game.clone(), layout, chances })
    }
}

/// All that a game's chances depend on, as one word.
pub(super) fn identity(rules: &Rules, arms: &[usize]) -> String {
    let Rules { preset, teammate_capture, max_rolls, .. } = Rules::czech();
    let plain = Rules { preset, teammate_capture, max_rolls, ..rules.clone() };
    format!("{plain}/{}", seat_distance(arms))
}

fn damaged() -> Error {
    bad_input!("it is damaged or cut short. Delete it, and it will be solved again")
}

pub(super) fn read_chances(game: &Game, layout: &Layout, bytes: &[u8]) -> Result<Vec<u32>> {
    let rest = checked_contents(bytes)?;
    let (arms, rest) =
        rest.split_first_chunk::<2>().filter(|(arms, _)| arms[0] < arms[1]).ok_or_else(damaged)?;
    let arms = arms.map(usize::from);
    let line_end = rest.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?;
    let rules: Rules = String::from_utf8_lossy(&rest[..line_end]).parse()?;
    ensure!(
        identity(&rules, &arms) == identity(game.rules(), game.arms()),
        "it was solved for `{rules}` on arms {arms:?}, not for `{}` on arms {:?}. Name another file",
        game.rules(),
        game.arms()
    );
    let (words, spare) = rest[line_end + 1..].as_chunks();
    let chances: Vec<u32> = words.iter().copied().map(u32::from_le_bytes).collect();
    let is_whole = spare.is_empty() && chances.len() == layout.slots();
    if is_whole && chances.iter().all(|&chance| chance <= CERTAIN) {
        Ok(chances)
    } else {
        Err(damaged())
    }
}

/// What lies between the version and the checksum.
fn checked_contents(bytes: &[u8]) -> Result<&[u8]> {
    let rest = bytes
        .strip_prefix(MAGIC)
        .ok_or_else(|| bad_input!("it is not a table that `sim solve` wrote. Name another file"))?;
    let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
    let version = u32::from_le_bytes(*version);
    ensure!(
        version == VERSION,
        "it has format version {version}, and this program reads version {VERSION}. Delete it, or name another file"
    );
    let (contents, checksum) = rest.split_last_chunk::<4>().ok_or_else(damaged)?;
    let is_intact =
        crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() == *checksum;
    if is_intact { Ok(contents) } else { Err(damaged()) }
}

/// A file name that differs between games and between versions of the format.
pub(super) fn file_name(game: &Game) -> String {
    let hash = crc32fast::hash(identity(game.rules(), game.arms()).as_bytes());
    format!("table-v{VERSION}-marbles{}-{hash:08x}.bin", game.rules().marbles)
}
