//! The files that a user has named for a job to write.

use std::path::{Path, PathBuf};

use super::record_file;
use crate::store::paths;

/// Where a result goes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// It is only returned.
    #[default]
    Nowhere,
    /// It goes to this file, or to standard output if that is `-`.
    File(PathBuf),
    /// To a numbered file under `results/` that does not exist yet.
    NewFile,
}

impl Output {
    pub(crate) fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }
}

/// The files that a user has named for a job to write.
#[derive(Clone, Default)]
pub(crate) struct Named {
    pub out: Output,
    pub checkpoint: Option<PathBuf>,
    /// Whether the job goes on from its checkpoint.
    pub resumes: bool,
    /// These are the records of games and of decisions, which grow as the job plays.
    pub records: [Option<PathBuf>; 2],
    /// These are further results, such as a league's tables, each with the ending of its format.
    pub others: Vec<(PathBuf, &'static str)>,
}

impl Named {
    /// The checkpoint that is named, or else the one beside a result that is named.
    pub fn checkpoint_or_beside(&self) -> Option<PathBuf> {
        let beside = || self.out.path().map(super::destination::checkpoint_beside);
        self.checkpoint.clone().or_else(beside)
    }

    /// Each path with the ending of its format. `extension` is that of the result.
    pub(super) fn all<'a>(&self, extension: &'a str) -> Vec<(PathBuf, &'a str)> {
        let mut all = Vec::new();
        all.extend(self.out.path().map(|path| (path.to_owned(), extension)));
        all.extend(self.checkpoint.clone().map(|path| (path, "checkpoint")));
        for path in self.records.iter().flatten() {
            all.push((path.clone(), "csv"));
            if !paths::is_stream(path) {
                all.push((record_file::draft_of(path), "csv"));
            }
        }
        all.extend(self.others.iter().cloned());
        all
    }
}
