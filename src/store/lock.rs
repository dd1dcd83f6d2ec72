//! One writer for each file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::paths;
use crate::error::{Error, Result};

/// It is on a hidden file beside the one that it guards, as that is replaced while it is written.
/// The system frees it if this process dies.
pub(crate) struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    pub fn take(guarded: &Path) -> Result<Self> {
        let target = paths::target(guarded);
        // A hash, since the name itself may be as long as a name can be.
        let hash = crc32fast::hash(target.file_name().unwrap_or_default().as_encoded_bytes());
        let path = target.with_file_name(format!(".sim-{hash:08x}.lock"));
        loop {
            let blamed = || if path.exists() { &path } else { guarded };
            let file = open(&path).map_err(|error| Error::writing(blamed(), error))?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    return Err(Error::Busy { path: guarded.to_owned() });
                }
                Err(TryLockError::Error(error)) if error.kind() == ErrorKind::PermissionDenied => {
                    return Err(Error::writing(guarded, error));
                }
                // Any other failure is of a file system that has no locks.
                _ => {}
            }
            // Its last holder may have removed it meanwhile.
            let held = file.try_clone().and_then(same_file::Handle::from_file).ok();
            if held.is_none() || held == same_file::Handle::from_path(&path).ok() {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

/// A colleague's job may have left the file, so it is opened only to read if that is all that is allowed.
/// Windows can lock it either way, though not if it is opened only to append.
fn open(path: &Path) -> io::Result<File> {
    match File::options().read(true).write(true).create(true).truncate(false).open(path) {
        Err(error) if error.kind() == ErrorKind::PermissionDenied => {
            File::open(path).or(Err(error))
        }
        opened => opened,
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Left behind, it would do no harm.
        let _ = fs::remove_file(&self.path);
    }
}
