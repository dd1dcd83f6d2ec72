//! Keeps the files of game records and decision records in step with a study's tallies.

use super::{Recorder, Study};
use crate::error::Result;
use crate::lab::Options;
use crate::store::outputs::{Files, RecordFile};
use crate::system::Work;

#[derive(Default)]
pub(super) struct RecordFiles {
    /// It makes the rows.
    pub recorder: Recorder,
    files: [Option<RecordFile>; 2],
    /// After a failed write the files no longer match the tallies.
    has_failed: bool,
}

impl RecordFiles {
    /// Each file goes on from what the study says is written.
    pub fn open(study: &Study, options: &Options, work: &Work) -> Result<Self> {
        let mut opened = Self { recorder: Recorder::new(study), ..Self::default() };
        let headers = opened.recorder.headers();
        for (index, path) in options.named_files().records.iter().enumerate() {
            if let (Some(path), Some(written)) = (path, study.records[index]) {
                opened.files[index] = Some(RecordFile::open(path, written, &headers[index], work)?);
            }
        }
        Ok(opened)
    }

    pub fn append(&mut self, rows: &[Vec<u8>; 2]) -> Result<()> {
        for (file, rows) in self.files.iter_mut().zip(rows) {
            if let Some(file) = file {
                file.append(rows).inspect_err(|_| self.has_failed = true)?;
            }
        }
        Ok(())
    }

    /// Puts all rows on the disk, and tells the study how much that is. Returns whether the study may
    /// then be saved.
    pub fn secure(&mut self, study: &mut Study) -> Result<bool> {
        if self.has_failed {
            return Ok(false);
        }
        for (written, file) in study.records.iter_mut().zip(&mut self.files) {
            if let Some(file) = file {
                *written = Some(file.secure().inspect_err(|_| self.has_failed = true)?);
            }
        }
        Ok(true)
    }

    /// Gives the files their final names.
    pub fn finish(self, files: &mut Files) -> Result<()> {
        self.files.into_iter().flatten().try_for_each(|file| file.finish(files))
    }
}
