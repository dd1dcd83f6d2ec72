//! A file that grows through a long run, and can be taken up again where a checkpoint left it.
//!
//! It is `NAME.partial` until the run is finished.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::Files;
use super::aside::{aside, free_number};
use crate::error::{Error, Result, bad_input};
use crate::store::files::Digest;
use crate::store::{files, paths};
use crate::system::{Phase, Work};

const DRAFT_ENDING: &str = "partial";

/// Whether a file begins with what is `written`, which goes to `copy` meanwhile.
fn begins_with(path: &Path, written: Digest, mut copy: impl Write, work: &Work) -> Result<bool> {
    if !path.is_file() || File::open(path).is_err() {
        return Ok(false);
    }
    let _reading = work.begin(Phase::Reading, Some(written.bytes), 0);
    let found = Digest::of_start(path, written.bytes, work, &mut |part| {
        work.advance(part.len() as u64);
        copy.write_all(part).map_err(|error| Error::writing(&draft_of(path), error))
    })?;
    Ok(found == written)
}

pub(super) fn draft_of(path: &Path) -> PathBuf {
    paths::with_ending(
        &if path.is_symlink() { paths::target(path) } else { path.to_owned() },
        DRAFT_ENDING,
    )
}

/// Whether this is the name of records whose run has not finished.
pub(crate) fn is_draft(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case(DRAFT_ENDING))
}

pub(crate) struct RecordFile {
    path: PathBuf,
    /// A stream has none, and is written directly.
    draft: Option<(PathBuf, File)>,
    writer: BufWriter<Box<dyn Write + Send>>,
    written: Digest,
}

impl RecordFile {
    /// Goes on from what is `written`, or begins with `header`.
    pub fn open(path: &Path, written: Digest, header: &[u8], work: &Work) -> Result<Self> {
        let (draft, writer) = if paths::is_stream(path) {
            if written.bytes > 0 {
                return Err(bad_input!(
                    "records that go to `{}` cannot be resumed: name their file",
                    path.display()
                ));
            }
            (None, files::open_stream(path).map_err(|error| Error::writing(path, error))?)
        } else {
            let draft = draft_of(path);
            let file = open_draft(path, written, header, work)?;
            let writer = file.try_clone().map_err(|error| Error::writing(&draft, error))?;
            (Some((draft, file)), Box::new(writer) as _)
        };
        let mut opened =
            Self { path: path.to_owned(), draft, writer: BufWriter::new(writer), written };
        if written.bytes == 0 {
            opened.append(header)?;
        }
        Ok(opened)
    }

    pub fn append(&mut self, rows: &[u8]) -> Result<()> {
        self.written.extend(rows);
        self.writer.write_all(rows).map_err(|error| self.failure(error))
    }

    /// Puts all that was appended on the disk.
    pub fn secure(&mut self) -> Result<Digest> {
        let flushed = self.writer.flush();
        let synced =
            flushed.and_then(|()| self.draft.as_ref().map_or(Ok(()), |(_, file)| file.sync_data()));
        synced.map(|()| self.written).map_err(|error| self.failure(error))
    }

    /// Gives a secured file its name.
    pub fn finish(self, files: &mut Files) -> Result<()> {
        drop(self.writer);
        let Some(draft) = self.draft.map(|(draft, _)| draft) else { return Ok(()) };
        files.make_way(&self.path, self.written)?;
        fs::rename(draft, paths::target(&self.path))
            .map_err(|error| Error::writing(&self.path, error))
    }

    fn failure(&self, error: io::Error) -> Error {
        // A reader that has gone is no harmless end here: the run is not finished.
        let error =
            if error.kind() == io::ErrorKind::BrokenPipe { io::Error::other(error) } else { error };
        Error::writing(self.draft.as_ref().map_or(&self.path, |(draft, _)| draft), error)
    }
}

/// The draft, holding just what is `written`. Rows of another job that are in it are set aside.
fn open_draft(path: &Path, written: Digest, header: &[u8], work: &Work) -> Result<File> {
    let draft = draft_of(path);
    let target = paths::target(path);
    let fail = |error| Error::writing(&draft, error);
    let source = if written.bytes == 0 { None } else { Some(find(path, written, work)?) };
    let is_short = fs::metadata(&draft).is_ok_and(|about| about.len() <= header.len() as u64);
    let is_bare = is_short && fs::read(&draft).is_ok_and(|bytes| header.starts_with(&bytes));
    let has_rows = draft.is_file() && !is_bare;
    if has_rows && source.as_ref() != Some(&draft) {
        let kept = aside(&target, free_number(std::slice::from_ref(&target)));
        fs::rename(&draft, &kept).map_err(fail)?;
        work.note(format!(
            "the records of an unfinished job are set aside as `{}`",
            kept.display()
        ));
    }
    let open = || File::options().write(true).create(true).truncate(false).open(&draft);
    if open().is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied) && draft.is_file()
    {
        // It is a colleague's, so a copy takes its place.
        files::write_with(&draft, |copy| io::copy(&mut File::open(&draft)?, copy).map(drop))?;
    }
    let mut file = open().map_err(fail)?;
    files::copy_access(&target, &file);
    if let Some(source) = source.filter(|source| *source != draft) {
        begins_with(&source, written, &file, work)
            .inspect_err(|_| drop(fs::remove_file(&draft)))?;
    }
    file.set_len(written.bytes).and_then(|()| file.seek(SeekFrom::End(0))).map_err(fail)?;
    Ok(file)
}

/// The file that holds what is `written`: the draft, the finished one, or one that was set aside.
fn find(path: &Path, written: Digest, work: &Work) -> Result<PathBuf> {
    let draft = draft_of(path);
    let target = paths::target(path);
    let prefix = paths::with_ending(&target, "old");
    let beside = fs::read_dir(paths::folder_of(&target))
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let kept = beside.filter(|it| it.to_string_lossy().starts_with(&*prefix.to_string_lossy()));
    // Release 0.1.0 kept the draft beside a link, not beside its target.
    for candidate in [draft.clone(), path.to_owned(), paths::with_ending(path, "partial")]
        .into_iter()
        .chain(kept)
    {
        if begins_with(&candidate, written, io::sink(), work)? {
            return Ok(candidate);
        }
    }
    Err(bad_input!(
        "neither `{}` nor `{}` holds the records so far: restore them, or start anew",
        path.display(),
        draft.display()
    ))
}
