//! A plan as a job for the driver. Each step plays one cell.

use std::path::PathBuf;

use super::record_files::RecordFiles;
use super::{Heading, Plan, Study};
use crate::engine::Dice;
use crate::error::Result;
use crate::lab::driver::{Job, Progress, State, Step};
use crate::lab::signature;
use crate::store::Settings;
use crate::store::outputs::{Checkpoint, Files};
use crate::system::{Note, Ongoing, Phase};

impl Job for Plan<'_> {
    type State = Study;
    const OPTIONS: &'static [&'static str] =
        &["checkpoint", "resume", "shard", "game_records", "decision_records", "board_records"];

    fn title(&self) -> String {
        self.title.clone()
    }

    fn settings(&self) -> Settings {
        self.study.job_settings()
    }

    fn other_outputs(&self) -> Vec<(PathBuf, &'static str)> {
        self.tables.iter().map(|path| (path.clone(), "csv")).collect()
    }

    fn sign(&mut self) -> Result<()> {
        self.study.signatures = signature::of_matches(self.matches.iter().flatten(), &self.work)?;
        Ok(())
    }

    fn resume(&mut self, stored: Study) -> Result<()> {
        self.study = self.study.continuing(stored)?;
        self.is_resumed = true;
        Ok(())
    }

    fn begin(&mut self) -> Result<Option<Ongoing>> {
        self.note_repeated_games();
        self.records = RecordFiles::open(&self.study, self.options, &self.work)?;
        let Progress { done, planned, .. } = self.progress();
        Ok(Some(self.work.begin(Phase::Playing, planned, done)))
    }

    fn step(&mut self, checkpoint: &mut Checkpoint) -> Result<Step> {
        self.measure_costs(self.next_cell)?;
        let work = self.work.clone();
        let mut records = std::mem::take(&mut self.records);
        let recorder = records.recorder.clone();
        let played = self.play_cell(self.next_cell, &recorder, &work, &mut |study, rows| {
            records.append(rows)?;
            if checkpoint.is_due() && records.secure(study)? {
                checkpoint.save(|| study.to_text())?;
            }
            Ok(())
        });
        self.records = records;
        played?;
        self.next_cell += 1;
        Ok(Step::done_if(self.next_cell == self.matches.len()))
    }

    fn state(&mut self) -> Result<Option<Study>> {
        let matches_records = self.records.secure(&mut self.study)?;
        Ok(matches_records.then(|| self.study.clone()))
    }

    fn progress(&self) -> Progress {
        Progress { done: self.study.games(), planned: self.study.planned_games(), unit: "games" }
    }

    fn write_others(&mut self, files: &mut Files) -> Result<()> {
        std::mem::take(&mut self.records).finish(files)?;
        self.write_tallied(files, true)
    }

    fn write_partial_others(&self, files: &mut Files) -> Result<()> {
        self.write_tallied(files, false)
    }
}

impl Plan<'_> {
    /// Writes the further results that come from the tallies.
    fn write_tallied(&self, files: &mut Files, is_whole: bool) -> Result<()> {
        if let Some(path) = &self.tables {
            files.write_rows(path, self.study.rows(), is_whole)?;
        }
        if let Some(path) = &self.options.board_records {
            files.write_rows(path, self.study.board_rows()?, is_whole)?;
        }
        Ok(())
    }

    fn note_repeated_games(&self) {
        let has_copies_only = |Heading { specs, dice, .. }: &Heading| {
            let has_copy = |spec: &String| specs.iter().filter(|it| *it == spec).count() > 1;
            *dice == Dice::Shared && specs.iter().all(has_copy)
        };
        let mut headings = self.study.cells.iter().flat_map(|cell| &cell.headings);
        if self.study.records != [None; 2] && headings.any(has_copies_only) {
            let text = "the games of a block share their dice, so copies of a strategy may play one game several times, and the records then repeat it";
            let fresh = vec![("dice", Some("fresh".to_owned()))];
            self.work.note(Note::from(text).with_remedy("give each game its own dice", fresh));
        }
    }
}
