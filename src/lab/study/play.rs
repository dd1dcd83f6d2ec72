//! Plays a plan cell by cell, and keeps its checkpoint and records in step.

use std::ops::ControlFlow;
use std::path::Path;

use super::chunk::{ChunkPlayer, Piece};
use super::records::Recorder;
use super::state::Counts;
use super::{Cell, Evidence, Heading, Plan, Study, Until};
use crate::engine::{Contest, Dice, play_blocks};
use crate::error::{Error, Result, ensure};
use crate::lab::{Played, signature};
use crate::store::files::Digest;
use crate::store::outputs::{Files, Naming, RecordFile};
use crate::store::sheet::{Row, csv_bytes};
use crate::system::{Event, Note, Phase, Work};

impl Plan<'_> {
    /// Claims the files, and takes over a checkpoint's counts if that is asked for.
    pub fn open(&mut self, title: &str, tables: Option<&Path>) -> Result<Files> {
        let fingerprint = self.study.settings_with_shard().fingerprint();
        let fingerprint = Some(&*fingerprint);
        self.tables = tables.map(Path::to_owned);
        let mut named = self.options.named_files();
        named.others.extend(self.tables.clone().map(|path| (path, "csv")));
        let naming = Naming { title, extension: "csv", fingerprint };
        let mut files = Files::claim(&named, naming, &self.work)?;
        self.study.records =
            files.records.each_ref().map(|it| it.as_ref().map(|_| Digest::default()));
        if files.checkpoint.path().is_some() || self.study.shard.is_some() {
            self.study.signatures =
                signature::of_matches(self.matches.iter().flatten(), &self.work)?;
        }
        let resume = |text: &str| self.study.continuing(Study::from_text(text)?);
        if let Some(resumed) = files.checkpoint.resume(resume, &self.work)? {
            self.work.note(format!("resuming after {} games", resumed.games()));
            self.study = resumed;
            self.is_resumed = true;
        }
        self.preparing = None;
        Ok(files)
    }

    /// Plays what is left, and writes the study's own rows.
    pub fn play<T>(self, files: Files, result: impl FnOnce(Study) -> T) -> Played<T> {
        self.play_into(files, |study| {
            let rows = study.with_shard(study.rows());
            (result(study), rows)
        })
    }

    /// After an error or a stop, `result` gets the blocks up to the first that is missing.
    pub fn play_into<T>(
        mut self,
        mut files: Files,
        result: impl FnOnce(Study) -> (T, Vec<Row>),
    ) -> Played<T> {
        files.make_room(Study::earlier_work)?;
        self.note_repeated_games();
        let recorder = Recorder::new(&self.study);
        let mut records = [None, None];
        for (index, header) in recorder.headers().iter().enumerate() {
            if let (Some(path), Some(written)) = (&files.records[index], self.study.records[index])
            {
                records[index] = Some(RecordFile::open(path, written, header, &self.work)?);
            }
        }
        let mut ended = self.play_cells(&mut files, &mut records, &recorder);
        let work = &self.work;
        let games = self.study.games();
        let _writing = work.busy(Phase::Writing);
        match ended {
            Ok(()) => ended = self.write_others(&mut files, records),
            Err(error) if games > 0 => {
                let planned =
                    self.study.planned_games().map_or(String::new(), |it| format!(" of {it}"));
                files
                    .checkpoint
                    .note_shortfall(format!("the result is partial: {games}{planned} games"), work);
                ended = Err(error);
            }
            Err(error) => {
                if matches!(error, Error::Interrupted) && !work.job_cancel.has_cause() {
                    work.note("interrupted before one block was finished, so there is not even a partial result");
                }
                return Err(error.into());
            }
        }
        let (value, rows) = result(self.study);
        files.finish(value, rows, ended)
    }

    /// Writes all that a finished study has beside its result.
    fn write_others(&self, files: &mut Files, records: [Option<RecordFile>; 2]) -> Result<()> {
        files.compare_with_earlier(|text| self.study.relation_to(text));
        records.into_iter().flatten().try_for_each(|file| file.finish(files))?;
        if let Some(path) = &self.tables {
            files.write(path, &csv_bytes(&self.study.rows()))?;
        }
        let Some(path) = &self.options.board_records else { return Ok(()) };
        files.write(path, &csv_bytes(&self.study.board_rows()?))
    }

    fn note_repeated_games(&self) {
        let has_copies_only = |Heading { specs, dice, .. }: &Heading| {
            *dice == Dice::Shared
                && specs.iter().all(|spec| specs.iter().filter(|it| *it == spec).count() > 1)
        };
        if self.study.records != [None; 2]
            && self.study.cells.iter().flat_map(|cell| &cell.headings).any(has_copies_only)
        {
            let text = "the games of a block share their dice, so copies of a strategy may play one game several times, and the records then repeat it";
            let fresh = vec![("dice", Some("fresh".to_owned()))];
            self.work.note(Note::from(text).with_remedy("give each game its own dice", fresh));
        }
    }

    fn play_cells(
        &mut self,
        files: &mut Files,
        records: &mut [Option<RecordFile>; 2],
        recorder: &Recorder,
    ) -> Result<()> {
        let work = self.work.clone();
        let checkpoint = &mut files.checkpoint;
        let mut keep = |study: &mut Study, rows: &[Vec<u8>; 2], is_due: bool| {
            for (file, rows) in records.iter_mut().zip(rows) {
                file.as_mut().map_or(Ok(()), |file| file.append(rows))?;
            }
            if !is_due && !checkpoint.is_due() {
                return Ok(());
            }
            for (written, file) in study.records.iter_mut().zip(records.iter_mut()) {
                *written = file.as_mut().map(RecordFile::secure).transpose()?;
            }
            checkpoint.save(|| study.to_text())
        };
        keep(&mut self.study, &Default::default(), true)?;
        let playing = work.begin(Phase::Playing, self.study.planned_games(), self.study.games());
        let mut are_files_sound = true;
        let played = (0..self.matches.len()).try_for_each(|cell| {
            self.play_cell(cell, recorder, &work, |study, rows| {
                keep(study, rows, false).inspect_err(|_| are_files_sound = false)
            })
        });
        drop(playing);
        // After a failed write the last checkpoint stands, as only that one matches the records.
        if are_files_sound {
            keep(&mut self.study, &Default::default(), true)?;
        }
        played
    }

    /// `keep` gets the study each time that it has grown, with the rows of its new games.
    pub fn play_cell(
        &mut self,
        index: usize,
        recorder: &Recorder,
        work: &Work,
        mut keep: impl FnMut(&mut Study, &[Vec<u8>; 2]) -> Result<()>,
    ) -> Result<()> {
        let study = &mut self.study;
        let matches = &self.matches[index];
        let cell = &study.cells[index];
        let blocks = study.cells[index].blocks_left(study.shard);
        if blocks.is_empty() {
            return Ok(());
        }
        let contests: Vec<Contest> =
            matches.iter().map(|it| it.contest(work)).collect::<Result<_>>()?;
        ensure!(
            contests.iter().map(Heading::of).eq(cell.headings.iter().cloned()),
            "a file that a strategy names has changed since the run began: restore it, and resume"
        );
        let judge = cell
            .luck
            .as_ref()
            .map(|name| self.catalogue.evaluator(name)?.build(&contests[0].game, work));
        let player = ChunkPlayer {
            stop: cell.stop,
            blank: Counts::new(
                &cell.headings,
                cell.luck.is_some(),
                cell.stop.until,
                study.counts_places(),
            ),
            judge: judge.transpose()?.map(|judge| judge.evaluator),
            recorder,
            first_table: 1 + index * cell.headings.len(),
        };
        let collect = |pieces: Vec<Piece>| {
            for piece in pieces {
                study.cells[index].counts.merge(&piece.counts);
                keep(study, &piece.records)?;
                if study.cells[index].has_stopped() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            work.tell(Event::Status(status(&study.cells, index)));
            Ok(ControlFlow::Continue(()))
        };
        play_blocks(
            &contests,
            blocks,
            work,
            |workers, blocks| player.play_chunk(workers, blocks),
            collect,
        )
    }
}

fn status(cells: &[Cell], index: usize) -> String {
    let cell = &cells[index];
    let place = (cells.len() > 1).then(|| format!("cell {} of {}", index + 1, cells.len()));
    let state = match cell.stop.until {
        Until::LastBlock => None,
        Until::Precision(_) => Some(format!("±{:.3}%", 100.0 * cell.margin())),
        Until::Test(test) => cell.evidence().map(|Evidence { llr, .. }| {
            let (low, high) = test.bounds();
            format!("LLR {llr:.2} ({low:.2}, {high:.2})")
        }),
    };
    place.into_iter().chain(state).collect::<Vec<_>>().join(", ")
}
