//! Tells whether a bot still plays as it did, where its spec cannot: a program, or a caller's code.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Match, sample};
use crate::engine::{Contest, Referee};
use crate::error::{Result, ensure, quote};
use crate::game::{Game, Position};
use crate::store::files::Digest;
use crate::strategy::{FaultKind, SavedDecision, Spec};
use crate::system::{Phase, Work};

/// A slow bot gets no more questions after this long.
const MAX_TIME: Duration = Duration::from_secs(2);
/// The share of unsteady answers is itself an estimate, which adds half to the variance of a count.
const VARIANCE_FACTOR: f64 = 1.5;
/// The answer of a bot that resigned or made an illegal move.
const NO_MOVE: u8 = u8::MAX;

/// What one bot did at one table when a job began.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Signature {
    label: String,
    /// These are the indices of the moves that it chose in some fixed decisions.
    answers: Vec<u8>,
    /// How many of them changed when it was asked again. A bot with dice of its own has some.
    unsteady: usize,
    /// The checksums of the files that its command names.
    files: BTreeMap<String, u32>,
}

/// Takes each distinct bot's signature once for each table.
pub(crate) fn of_matches<'a>(
    matches: impl IntoIterator<Item = &'a Match>,
    work: &Work,
) -> Result<Vec<Signature>> {
    let mut signatures = Vec::new();
    let mut seen = BTreeSet::new();
    for Match { conditions, entries } in matches {
        for spec in entries.iter().flat_map(|entry| &entry.members).filter(|it| !it.is_pinned()) {
            let game = Arc::new(conditions.game()?);
            let table = format!("{} {:?} {}", game.rules(), game.arms(), game.team_size());
            if seen.insert(format!("{spec} {table}")) {
                signatures.push(Signature::of(spec, &game, conditions.start_in(&game)?, work)?);
            }
        }
    }
    Ok(signatures)
}

/// Those of a match's bots, and of its judge if that is code which came with the job.
#[cfg(feature = "tune")]
pub(crate) fn with_judge(
    matchup: &Match,
    judge: Option<&crate::search::Judge>,
    work: &Work,
) -> Result<Vec<Signature>> {
    let mut matchup = matchup.clone();
    let custom = judge.filter(|judge| judge.is_custom);
    matchup.entries[0].members.extend(custom.map(|judge| judge.as_bot(0)));
    of_matches([&matchup], work)
}

/// Refuses the signatures of the same job, if one of its bots has changed. Releases before 0.3 stored
/// none, and so pass.
pub(crate) fn check_same(stored: &[Signature], current: &[Signature]) -> Result<()> {
    stored.iter().zip(current).try_for_each(|(stored, current)| stored.check_same(current))
}

/// Refuses a bot of this match that plays otherwise than when a stored run at the same table began.
pub(crate) fn check_unchanged(stored: &[Signature], matchup: &Match, work: &Work) -> Result<()> {
    if stored.is_empty() {
        return Ok(());
    }
    check_same(stored, &of_matches([matchup], work)?)
}

impl Signature {
    pub fn of(spec: &Spec, game: &Arc<Game>, start: Position, work: &Work) -> Result<Self> {
        let _checking = work.busy(Phase::Preparing);
        let files = spec.program_files();
        let before = checksums(&files, work)?;
        let alone = Contest::alone(spec, game.clone(), work)?;
        let decisions = sample::mixed(game, start, work)?;
        let answers = ask(&alone, &decisions, work)?;
        let again = ask(&alone, &decisions[..answers.len()], work)?;
        // A file that changed meanwhile is one that the bot writes, such as its log.
        let mut files = checksums(&files, work)?;
        files.retain(|name, checksum| before.get(name) == Some(checksum));
        Ok(Self {
            label: spec.label.clone(),
            unsteady: differences(&answers, &again),
            answers,
            files,
        })
    }

    fn check_same(&self, current: &Self) -> Result<()> {
        let label = quote(&self.label);
        for (name, checksum) in &self.files {
            let is_same = current.files.get(name).is_none_or(|other| other == checksum);
            ensure!(is_same, "{label} is no longer the same bot: its file {} differs", quote(name));
        }
        let asked = self.answers.len().min(current.answers.len());
        let changed = differences(&self.answers, &current.answers);
        // The same bot differs from its earlier answers as often as it differs from itself.
        let share = f64::midpoint(self.unsteady_share(), current.unsteady_share());
        let expected = share * asked as f64;
        let deviation = (VARIANCE_FACTOR * expected * (1.0 - share)).sqrt();
        let by_chance = if share == 0.0 { 0.0 } else { expected + 4.0 * deviation + 2.0 };
        ensure!(
            changed as f64 <= by_chance,
            "{label} is no longer the same bot: it makes another move in {changed} of {asked} test positions"
        );
        Ok(())
    }

    fn unsteady_share(&self) -> f64 {
        self.unsteady as f64 / self.answers.len().max(1) as f64
    }
}

fn differences(one: &[u8], other: &[u8]) -> usize {
    one.iter().zip(other).filter(|(one, other)| one != other).count()
}

fn checksums(files: &[PathBuf], work: &Work) -> Result<BTreeMap<String, u32>> {
    let mut checksums = BTreeMap::new();
    for path in files {
        // A program may be one that can be run but not read.
        if let Ok(digest) = Digest::of_file(path, work) {
            checksums.insert(path.to_string_lossy().into_owned(), digest.checksum);
        }
    }
    work.check_cancel().map(|()| checksums)
}

/// A timeout or a crash may be the machine's fault, so it ends the questions and is no answer.
fn ask(alone: &Contest, saved: &[SavedDecision], work: &Work) -> Result<Vec<u8>> {
    let mut referee = Referee::new(alone, work)?;
    let mut answers = Vec::new();
    let began = Instant::now();
    let batch_size = alone.entrants[0].members[0].batch_size.max(1);
    for batch in saved.chunks(batch_size).take_while(|_| began.elapsed() < MAX_TIME) {
        let decisions: Vec<_> =
            batch.iter().map(|it| it.decision(&alone.game, work.cancel.flag())).collect();
        for (decision, answer) in decisions.iter().zip(referee.ask_many(0, &decisions)?) {
            let index = decision.moves().iter().position(|&mv| Ok(mv) == answer);
            match answer {
                Err(FaultKind::Timeout | FaultKind::Crash | FaultKind::Flood) => {
                    return Ok(answers);
                }
                _ => answers.push(index.map_or(NO_MOVE, |index| index as u8)),
            }
        }
    }
    Ok(answers)
}
