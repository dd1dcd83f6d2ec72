//! A file that grows through a long run, and can be taken up again where a checkpoint left it.
//!
//! It is `NAME.partial` until the run is finished.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, ensure};
use crate::system::files;

/// The part of a file that a checkpoint vouches for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Written {
    bytes: u64,
    checksum: u32,
}

impl Written {
    fn extend(&mut self, bytes: &[u8]) {
        let mut hash = crc32fast::Hasher::new_with_initial(self.checksum);
        hash.update(bytes);
        *self = Self { bytes: self.bytes + bytes.len() as u64, checksum: hash.finalize() };
    }

    fn is_start_of(self, path: &Path) -> bool {
        let measure = || -> io::Result<Self> {
            let (mut file, mut found) = (File::open(path)?.take(self.bytes), Self::default());
            let mut buffer = vec![0; 1 << 16];
            while let count @ 1.. = file.read(&mut buffer)? {
                found.extend(&buffer[..count]);
            }
            Ok(found)
        };
        path.is_file() && measure().is_ok_and(|found| found == self)
    }
}

pub(crate) struct RecordFile {
    path: PathBuf,
    /// A pipe or a device has none, and is written directly.
    draft: Option<PathBuf>,
    writer: BufWriter<File>,
    written: Written,
}

impl RecordFile {
    /// Goes on from `written`, or begins with `header`.
    pub fn open(path: &Path, written: Written, header: &[u8]) -> Result<Self> {
        let draft = (!files::is_special(path)).then(|| files::with_ending(path, "partial"));
        let working = draft.as_deref().unwrap_or(path);
        let fail = |error| Error::writing(working, error);
        if written.bytes > 0 && !written.is_start_of(working) {
            ensure!(
                written.is_start_of(path),
                "neither `{}` nor `{}` holds the records so far: restore them, or start anew",
                path.display(),
                working.display()
            );
            fs::copy(path, working).map_err(fail)?;
        }
        let opened = File::options().write(true).create(true).truncate(false).open(working);
        let mut file = opened.map_err(fail)?;
        if draft.is_some() {
            file.set_len(written.bytes).and_then(|()| file.seek(SeekFrom::End(0))).map_err(fail)?;
        }
        let mut opened =
            Self { path: path.to_owned(), draft, writer: BufWriter::new(file), written };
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
    pub fn secure(&mut self) -> Result<Written> {
        self.writer.flush().map_err(|error| self.failure(error))?;
        if self.draft.is_some() {
            self.writer.get_ref().sync_data().map_err(|error| self.failure(error))?;
        }
        Ok(self.written)
    }

    /// Gives a secured file its name.
    pub fn finish(self) -> Result<()> {
        drop(self.writer);
        let renamed = self.draft.map_or(Ok(()), |draft| fs::rename(draft, &self.path));
        renamed.map_err(|error| Error::writing(&self.path, error))
    }

    fn failure(&self, error: io::Error) -> Error {
        // A reader that has gone is no harmless end here: the run is not finished.
        let error =
            if error.kind() == io::ErrorKind::BrokenPipe { io::Error::other(error) } else { error };
        Error::writing(self.draft.as_deref().unwrap_or(&self.path), error)
    }
}
