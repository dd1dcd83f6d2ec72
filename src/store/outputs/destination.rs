//! Where a result goes: a stream, a named file, or a new file under `results/`.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{Naming, Output};
use crate::error::{Error, Result, bad_input};
use crate::eval::weights_file;
use crate::store::sheet::column;
use crate::store::{files, paths};

const RESULTS_FOLDER: &str = "results";
const LONGEST_STEM: usize = 60;

/// Forgives a closed pipe.
pub(crate) fn unless_reader_left(error: Error) -> Result<()> {
    match error {
        Error::File { source, .. } if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    }
}

pub(super) fn checkpoint_beside(result: &Path) -> PathBuf {
    paths::with_ending(result, "checkpoint")
}

/// The checkpoint of a job whose result is a new file.
pub(crate) fn unnamed_checkpoint(fingerprint: &str) -> PathBuf {
    Path::new(RESULTS_FOLDER).join(".checkpoints").join(format!("{fingerprint}.checkpoint"))
}

pub(super) enum Destination {
    Nowhere,
    Stream(PathBuf),
    Named(PathBuf),
    /// A file under `results/` that does not exist yet, with this at the end of its name. Its number
    /// is not known before the end, so until then its files are named by the job's fingerprint.
    New {
        ending: String,
        fingerprint: String,
    },
}

impl Destination {
    pub fn of(path: &Path) -> Self {
        if paths::is_stream(path) { Self::Stream(path.into()) } else { Self::Named(path.into()) }
    }

    pub fn new(output: &Output, naming: Naming) -> Result<Self> {
        let Naming { title, extension, fingerprint } = naming;
        let path = match output {
            Output::Nowhere => return Ok(Self::Nowhere),
            Output::File(path) => return Ok(Self::of(path)),
            Output::NewFile => Path::new(RESULTS_FOLDER),
        };
        let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
        let stem: String = title.chars().map(safe).take(LONGEST_STEM).collect();
        let ending = format!("{stem}.{extension}");
        let made = fs::create_dir_all(path).map_err(|error| Error::writing(path, error));
        made.and_then(|()| files::check_writable(&path.join(&ending)))
            .map_err(|error| bad_input!("{error}. Name another place").in_setting("out"))?;
        Ok(Self::New { ending, fingerprint: fingerprint.unwrap_or("run").to_owned() })
    }

    /// Where the checkpoint goes, unless the user says otherwise.
    pub fn checkpoint(&self) -> Result<Option<PathBuf>> {
        Ok(match self {
            Self::Named(path) => Some(checkpoint_beside(path)),
            Self::New { fingerprint, .. } => {
                let path = unnamed_checkpoint(fingerprint);
                let folder = path.parent().unwrap_or(&path);
                fs::create_dir_all(folder).map_err(|error| Error::writing(folder, error))?;
                Some(path)
            }
            _ => None,
        })
    }

    /// Writes the result, and returns the path if it went to a file.
    pub fn write(&self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        match self {
            Self::Nowhere => Ok(None),
            Self::Stream(path) => files::write_whole(path, bytes).map(|()| None),
            Self::Named(path) => files::write_whole(path, bytes).map(|()| Some(path.clone())),
            Self::New { ending, .. } => {
                let path = claim_numbered(ending)?;
                files::write_whole(&path, bytes).inspect_err(|_| drop(fs::remove_file(&path)))?;
                Ok(Some(path))
            }
        }
    }

    /// [`Destination::write`] for work that was cut short. It replaces only one of the job's `own`.
    pub fn write_partial(&self, bytes: &[u8], own: &[PathBuf]) -> Result<Option<PathBuf>> {
        let Some(path) = self.partial_names().find(|path| !path.exists() || own.contains(path))
        else {
            return self.write(bytes);
        };
        files::write_whole(&path, bytes)?;
        if let (Self::Named(finished), Ok(file)) = (self, File::open(&path)) {
            files::copy_access(finished, &file);
        }
        Ok(Some(path))
    }

    /// The partial results that are there.
    pub fn partials(&self) -> Vec<PathBuf> {
        let names = self.partial_names().enumerate();
        let found = names.take_while(|(tried, path)| *tried < 2 || path.exists());
        // One with a checkpoint under its own name is another job's.
        let is_own =
            |(tried, path): &(usize, PathBuf)| *tried == 0 || !checkpoint_beside(path).exists();
        found.filter(is_own).map(|(_, path)| path).filter(|path| is_partial(path)).collect()
    }

    /// `run.csv`, `run.partial.csv`, `run.partial-2.csv` and so on.
    fn partial_names(&self) -> impl Iterator<Item = PathBuf> {
        let (path, first) = match self {
            Self::Named(path) => (Some(path.clone()), 0),
            Self::New { ending, fingerprint } => {
                (Some(Path::new(RESULTS_FOLDER).join(format!("{fingerprint}_{ending}"))), 1)
            }
            _ => (None, 0),
        };
        (first..).map_while(move |number| {
            let path = path.as_ref()?;
            let extension =
                path.extension().map_or(String::new(), |it| format!(".{}", it.display()));
            Some(match number {
                0 => path.clone(),
                1 => path.with_extension(format!("partial{extension}")),
                _ => path.with_extension(format!("partial-{number}{extension}")),
            })
        })
    }
}

/// Whether it is a CSV file with the column that marks a partial result, or such weights.
fn is_partial(path: &Path) -> bool {
    if weights_file::is_at(path) {
        return weights_file::is_partial(path);
    }
    let header = |file: File| BufReader::new(file.take(1 << 20)).lines().next()?.ok();
    let header = path.is_file().then(|| File::open(path).ok()).flatten().and_then(header);
    header.is_some_and(|line| line.split(',').any(|name| name == column::PARTIAL))
}

/// Creates the file with the next number, so that two jobs never choose the same.
fn claim_numbered(ending: &str) -> Result<PathBuf> {
    let number = |entry: fs::DirEntry| {
        entry.file_name().to_str()?.strip_prefix("run-")?.split('-').next()?.parse::<u32>().ok()
    };
    let numbers = fs::read_dir(RESULTS_FOLDER).into_iter().flatten().flatten().filter_map(number);
    let mut next = u64::from(numbers.max().unwrap_or(0));
    loop {
        next += 1;
        let path = Path::new(RESULTS_FOLDER).join(format!("run-{next:03}-{ending}"));
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(Error::writing(&path, error)),
        }
    }
}
