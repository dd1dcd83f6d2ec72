//! Plays a plan cell by cell, and keeps its checkpoint and records in step.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::chunk::{Job, Piece};
use super::ledger::Count;
use super::record_file::{Mark, RecordFile};
use super::records::Recorder;
use super::{Cell, Checkpoint, Ledger, Plan, Stop};
use crate::error::{Result, ensure};
use crate::play::Contest;
use crate::runner::{Heading, Machine, Watch, luck, spread};

/// What is written while a study plays.
pub(crate) struct Outputs {
    pub checkpoint: Checkpoint,
    /// The per-game and the per-decision records.
    pub records: [Option<PathBuf>; 2],
}

/// The open files of some [`Outputs`].
pub(crate) struct OpenFiles {
    checkpoint: Checkpoint,
    records: [Option<RecordFile>; 2],
    recorder: Recorder,
}

impl OpenFiles {
    fn save(&mut self, ledger: &mut Ledger) -> Result<()> {
        self.checkpoint.save(|| {
            for (mark, file) in ledger.records.iter_mut().zip(&mut self.records) {
                *mark = file.as_mut().map(RecordFile::secure).transpose()?;
            }
            Ok(ledger.to_text())
        })
    }
}

impl Plan {
    /// Takes over a checkpoint's counts, if that is asked for, and opens the records.
    pub fn open(&mut self, outputs: Outputs, watch: &dyn Watch) -> Result<OpenFiles> {
        let Outputs { mut checkpoint, records: paths } = outputs;
        self.ledger.records = paths.each_ref().map(|path| path.as_ref().map(|_| Mark::default()));
        let resume = |text: &str| self.ledger.continuing(Ledger::from_text(text)?);
        if let Some(resumed) = checkpoint.open(resume, |text| self.ledger.fate_of(text), watch)? {
            watch.note(&format!("resuming after {} games", resumed.games()));
            self.ledger = resumed;
        }
        let (recorder, mut records) = (Recorder::new(&self.ledger), [None, None]);
        for (index, header) in recorder.headers().iter().enumerate() {
            if let (Some(path), Some(mark)) = (&paths[index], self.ledger.records[index]) {
                records[index] = Some(RecordFile::open(path, mark, header)?);
            }
        }
        let mut open_files = OpenFiles { checkpoint, records, recorder };
        open_files.save(&mut self.ledger)?;
        Ok(open_files)
    }

    /// After an error or a stop, the ledger holds the blocks up to the first that is missing.
    pub fn play(
        &mut self,
        mut open_files: OpenFiles,
        machine: &Machine,
        watch: &dyn Watch,
    ) -> Result<()> {
        let recorder = std::mem::take(&mut open_files.recorder);
        let mut are_files_sound = true;
        watch.begin(self.ledger.planned_games(), self.ledger.games());
        let played = (0..self.seatings.len()).try_for_each(|cell| {
            self.play_cell(cell, &recorder, machine, watch, |ledger, rows| {
                let mut write = || {
                    for (file, rows) in open_files.records.iter_mut().zip(rows) {
                        file.as_mut().map_or(Ok(()), |file| file.append(rows))?;
                    }
                    if open_files.checkpoint.is_due() { open_files.save(ledger) } else { Ok(()) }
                };
                write().inspect_err(|_| are_files_sound = false)
            })
        });
        watch.end();
        // After a failed write the last checkpoint stands, as only that one matches the records.
        if are_files_sound {
            open_files.save(&mut self.ledger)?;
        }
        open_files.checkpoint.close(played.is_ok(), watch);
        played?;
        open_files.records.into_iter().flatten().try_for_each(RecordFile::finish)
    }

    /// `keep` gets the ledger each time that it has grown, with the rows of its new games.
    pub(super) fn play_cell(
        &mut self,
        index: usize,
        recorder: &Recorder,
        machine: &Machine,
        watch: &dyn Watch,
        mut keep: impl FnMut(&mut Ledger, &[Vec<u8>; 2]) -> Result<()>,
    ) -> Result<()> {
        let cell = &self.ledger.cells[index];
        let blocks = cell.blocks_left(self.ledger.shard);
        if blocks.is_empty() {
            return Ok(());
        }
        let contests = self.seatings[index].iter().map(|seating| seating.contest(machine.kernel));
        let contests: Vec<Contest> = contests.collect::<Result<_>>()?;
        ensure!(
            contests.iter().map(Heading::of).eq(cell.headings.iter().cloned()),
            "a file of weights has changed since the run began: restore it, and use --resume"
        );
        let judge =
            cell.luck.as_ref().map(|name| luck::judge(name, &contests[0].game, machine.kernel));
        let job = Job {
            goal: cell.goal,
            blank: Count::new(&cell.headings, cell.luck.is_some()),
            judge: judge.transpose()?.map(|judge| judge.evaluator),
            recorder,
            first_table: 1 + index * cell.headings.len(),
        };
        let ledger = &mut self.ledger;
        let collect = |pieces: Vec<Piece>| {
            for piece in pieces {
                ledger.cells[index].count.merge(&piece.count);
                keep(ledger, &piece.records)?;
                if ledger.cells[index].has_stopped() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            watch.status(&status(&ledger.cells, index));
            Ok(ControlFlow::Continue(()))
        };
        spread(
            &contests,
            blocks,
            machine,
            watch,
            |workers, blocks| job.digest(workers, blocks),
            collect,
        )
    }
}

fn status(cells: &[Cell], index: usize) -> String {
    let cell = &cells[index];
    let place = (cells.len() > 1).then(|| format!("cell {} of {}", index + 1, cells.len()));
    let state = match cell.goal.stop {
        Stop::Never => None,
        Stop::Precision(_) => Some(format!("±{:.3}%", 100.0 * cell.margin())),
        Stop::Test(test) => cell.evidence().map(|(llr, _)| {
            let (low, high) = test.bounds();
            format!("LLR {llr:.2} ({low:.2}, {high:.2})")
        }),
    };
    place.into_iter().chain(state).collect::<Vec<_>>().join(", ")
}
