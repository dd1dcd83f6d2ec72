//! Reads files within limits, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result, bad_input, ensure};

const MEGABYTE: u64 = 1 << 20;

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    Ok(match is_standard_stream(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| Error::reading(path, error))?),
    })
}

/// Reads a whole file, or standard input for `-`, unless it is larger than `max_megabytes`.
pub(crate) fn read_bytes(path: &Path, max_megabytes: u64) -> Result<Vec<u8>> {
    let most = max_megabytes * MEGABYTE;
    let too_large =
        || bad_input!("`{}` is larger than the limit of {max_megabytes} MB", path.display());
    if !is_standard_stream(path) && fs::metadata(path).is_ok_and(|about| about.len() > most) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    open(path)?
        .take(most + 1)
        .read_to_end(&mut bytes)
        .map_err(|error| Error::reading(path, error))?;
    if bytes.len() as u64 > most { Err(too_large()) } else { Ok(bytes) }
}

/// Whether the path is `-`, which stands for standard input or output.
pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Fails now if [`write_whole`] would fail later for want of a folder or a permission.
pub fn check_writable(path: &Path) -> Result<()> {
    if is_special(path) { Ok(()) } else { AtomicFile::create(path).map(drop) }
}

/// Fails if the path is named like one of the product's other kinds of file than `extension`: that
/// is a slip of the hand, and would destroy rules, weights or results.
pub(crate) fn check_kind(path: &Path, extension: &str) -> Result<()> {
    const KINDS: [(&str, &str); 3] =
        [("csv", "results"), ("toml", "rules or an experiment"), ("weights", "weights")];
    let ending = path.extension().unwrap_or_default();
    match KINDS.iter().find(|(kind, _)| *kind != extension && ending.eq_ignore_ascii_case(kind)) {
        None => Ok(()),
        Some((_, content)) => Err(bad_input!(
            "`{}` names {content}: choose another file, such as one that ends in .{extension}",
            path.display()
        )),
    }
}

/// Fails if two of the paths name one file.
pub(crate) fn check_distinct<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<()> {
    let resolved = |path: &Path| {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let in_folder = |folder: PathBuf| folder.join(path.file_name().unwrap_or_default());
        fs::canonicalize(path)
            .or_else(|_| fs::canonicalize(folder.unwrap_or(Path::new("."))).map(in_folder))
    };
    let mut seen = Vec::new();
    for path in paths.filter(|path| !is_special(path) && !is_standard_stream(path)) {
        let Ok(file) = resolved(path) else { continue };
        ensure!(
            !seen.contains(&file),
            "`{}` is named for two things: give each its own file",
            path.display()
        );
        seen.push(file);
    }
    Ok(())
}

/// `run.csv.ending` for `run.csv`.
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{ending}"));
    name.into()
}

/// Replaces the file in one step, so that a reader or a crash never meets half of it.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(bytes).map_err(|error| Error::writing(path, error))?;
    file.finish()
}

/// A device or a pipe, such as `/dev/null`: to be written to, never replaced.
pub(crate) fn is_special(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// A file that is written bit by bit and takes its name only in [`AtomicFile::finish`].
pub(crate) struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<File>,
    draft: Option<tempfile::TempPath>,
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        let fail = |error| Error::writing(path, error);
        if is_special(path) {
            let writer = BufWriter::new(File::options().write(true).open(path).map_err(fail)?);
            return Ok(Self { path: path.to_owned(), writer, draft: None });
        }
        let names_folder =
            path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(
            !names_folder,
            "cannot write `{}`: it is a folder. Name a file in it",
            path.display()
        );
        ensure!(path.file_name().is_some(), "cannot write `{}`: name a file", path.display());
        match fs::metadata(path) {
            Ok(about) if about.permissions().readonly() => {
                return Err(bad_input!("cannot write `{}`: it is read-only", path.display()));
            }
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(fail(error)),
            _ => {}
        }
        // Through a link, it is the target that is replaced.
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = folder.unwrap_or(Path::new("."));
        ensure!(
            folder.is_dir(),
            "cannot write `{}`: there is no folder `{}`. Create it, or choose another path",
            path.display(),
            folder.display()
        );
        let (file, draft) = draft_in(folder).map_err(fail)?.into_parts();
        Ok(Self { path: target, writer: BufWriter::new(file), draft: Some(draft) })
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        let fail = |error| Error::writing(&self.path, error);
        self.writer.flush().map_err(fail)?;
        if let Some(draft) = self.draft {
            self.writer.get_ref().sync_all().map_err(fail)?;
            draft.persist(&self.path).map_err(|refusal| fail(refusal.error))?;
        }
        Ok(())
    }
}

/// Made like any new file, so that it gets the user's usual permissions.
fn draft_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".sim-draft-").make_in(folder, |path| File::create_new(path))
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.csv");
        write_whole(&path, b"old").unwrap();
        AtomicFile::create(&path).unwrap().write_all(b"new").unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
