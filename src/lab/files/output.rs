//! Where results go: standard output, a named file, or a new file under `results/`.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::error::{Error, Result, bad_input, ensure};
use crate::eval::weights_file;
use crate::lab::Output;
use crate::system::files;

const RESULTS_FOLDER: &str = "results";
const CHECKPOINT: &str = "checkpoint";
const LONGEST_STEM: usize = 60;

/// Data on standard output. Unlike `println!`, it reports a closed pipe or a full disk.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout();
    stdout
        .write_all(text.as_ref())
        .and_then(|()| stdout.flush())
        .map_err(|error| Error::writing(Path::new("standard output"), error))
}

/// Forgives a closed pipe.
pub(crate) fn unless_reader_left(error: Error) -> Result<()> {
    match error {
        Error::File { source, .. } if source.kind() == ErrorKind::BrokenPipe => Ok(()),
        _ => Err(error),
    }
}

/// Checks the path of a CSV file that a command writes beside its main result.
pub(super) fn check_further_file(path: &Path) -> Result<()> {
    ensure!(!files::is_standard_stream(path), "only the result can go to `-`: name a file");
    check_file(path, "csv")
}

pub(super) fn check_file(path: &Path, extension: &str) -> Result<()> {
    files::check_kind(path, extension)?;
    ensure!(
        extension == "weights" || !weights_file::is_at(path),
        "`{}` holds weights: choose another file",
        path.display()
    );
    files::check_writable(path)
}

/// A place for a result, known to be writable before the work begins.
pub(super) enum Destination {
    Nowhere,
    Stdout,
    Named(PathBuf),
    /// A file under `results/` that does not exist yet, with this at the end of its name.
    Fresh(String),
}

impl Destination {
    /// `title` and `extension` name the file if it is a new one.
    pub fn new(output: &Output, title: &str, extension: &str) -> Result<Self> {
        match output {
            Output::Nowhere => Ok(Self::Nowhere),
            Output::File(path) if files::is_standard_stream(path) => Ok(Self::Stdout),
            Output::File(path) => Ok(Self::Named(path.to_owned())),
            Output::NewFile => {
                let folder = Path::new(RESULTS_FOLDER);
                let safe = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '-' };
                let ending = format!(
                    "{}.{extension}",
                    title.chars().map(safe).take(LONGEST_STEM).collect::<String>()
                );
                let checked =
                    fs::create_dir_all(folder).map_err(|error| Error::writing(folder, error));
                checked
                    .and_then(|()| files::check_writable(&folder.join(&ending)))
                    .map_err(|error| bad_input!("{error}. Name another place").in_setting("out"))?;
                Ok(Self::Fresh(ending))
            }
        }
    }

    /// Where the checkpoint goes. A new file's name is not known before the end, so its checkpoint
    /// is named by the `fingerprint` of the settings.
    pub fn checkpoint(&self, fingerprint: &str) -> Result<Option<PathBuf>> {
        Ok(match self {
            Self::Named(path) if !files::is_special(path) => {
                Some(files::with_ending(path, CHECKPOINT))
            }
            Self::Fresh(_) => {
                let folder = Path::new(RESULTS_FOLDER).join(".checkpoints");
                fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, error))?;
                Some(folder.join(format!("{fingerprint}.{CHECKPOINT}")))
            }
            _ => None,
        })
    }

    /// Writes the result, and returns the path if it went to a file.
    pub fn write(&self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let path = match self {
            Self::Nowhere => return Ok(None),
            Self::Stdout => return print(bytes).map(|()| None),
            Self::Named(path) => {
                return files::write_whole(path, bytes).map(|()| Some(path.clone()));
            }
            Self::Fresh(ending) => {
                let folder = Path::new(RESULTS_FOLDER);
                let runs =
                    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
                        entry
                            .file_name()
                            .to_str()?
                            .strip_prefix("run-")?
                            .split('-')
                            .next()?
                            .parse::<u32>()
                            .ok()
                    });
                let next = u64::from(runs.max().unwrap_or(0)) + 1;
                claim(|tried| folder.join(format!("run-{:03}-{ending}", next + tried)))?
            }
        };
        fill(path, bytes).map(Some)
    }

    /// [`Destination::write`] for work that was cut short. It goes beside a file that exists, never over it.
    pub fn write_partial(&self, bytes: &[u8]) -> Result<Option<PathBuf>> {
        match self {
            Self::Named(path) if path.is_file() => {
                let extension = path
                    .extension()
                    .map_or(String::new(), |ending| format!(".{}", ending.display()));
                let beside = claim(|tried| match tried {
                    0 => path.with_extension(format!("partial{extension}")),
                    _ => path.with_extension(format!("partial-{}{extension}", tried + 1)),
                })?;
                fill(beside, bytes).map(Some)
            }
            Self::Fresh(ending) => Self::Fresh(ending.replacen('.', ".partial.", 1)).write(bytes),
            _ => self.write(bytes),
        }
    }
}

/// Creates the first of these files that does not exist, so that two runs never choose the same.
fn claim(candidate: impl Fn(u64) -> PathBuf) -> Result<PathBuf> {
    let mut tried = 0;
    loop {
        let path = candidate(tried);
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => tried += 1,
            Err(error) => return Err(Error::writing(&path, error)),
        }
    }
}

/// Writes a claimed file, or gives the claim up.
fn fill(path: PathBuf, bytes: &[u8]) -> Result<PathBuf> {
    files::write_whole(&path, bytes).inspect_err(|_| drop(fs::remove_file(&path)))?;
    Ok(path)
}
