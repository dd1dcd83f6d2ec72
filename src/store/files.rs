//! Reads files within limits, and writes them whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::paths;
use crate::error::{Error, Result, bad_input, ensure};
use crate::system::Work;

/// A file, or standard input for `-`.
pub(crate) fn open(path: &Path) -> Result<Box<dyn Read>> {
    Ok(match paths::is_dash(path) {
        true => Box::new(io::stdin()),
        false => Box::new(File::open(path).map_err(|error| Error::reading(path, error))?),
    })
}

/// Reads a whole file, or standard input for `-`, unless it is larger than `max_megabytes`.
pub(crate) fn read_bytes(path: &Path, max_megabytes: u64) -> Result<Vec<u8>> {
    let most = max_megabytes << 20;
    let mut bytes = Vec::new();
    let too_large =
        || bad_input!("`{}` is larger than the limit of {max_megabytes} MB", path.display());
    if !paths::is_dash(path) && fs::metadata(path).is_ok_and(|about| about.len() > most) {
        return Err(too_large());
    }
    let read = open(path)?.take(most + 1).read_to_end(&mut bytes);
    if read.map_err(|error| Error::reading(path, error))? as u64 > most {
        Err(too_large())
    } else {
        Ok(bytes)
    }
}

/// The length and the checksum of some bytes, which tell them from any others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Digest {
    pub bytes: u64,
    pub checksum: u32,
}

impl Digest {
    /// Every file that ends in its own checksum, as weights and tables do, has this one in all.
    const OF_SEALED_FILES: u32 = 0x2144_df1c;

    pub fn of(bytes: &[u8]) -> Self {
        let mut digest = Self::default();
        digest.extend(bytes);
        digest.unsealed(bytes)
    }

    pub fn of_file(path: &Path, work: &Work) -> Result<Self> {
        let mut tail = Vec::new();
        let digest = Self::of_start(path, u64::MAX, work, &mut |part| {
            tail.extend(&part[part.len().saturating_sub(size_of::<u32>())..]);
            Ok(())
        })?;
        Ok(digest.unsealed(&tail))
    }

    /// A file that ends in its own checksum is known by that one.
    fn unsealed(self, tail: &[u8]) -> Self {
        match tail.last_chunk().filter(|_| self.checksum == Self::OF_SEALED_FILES) {
            Some(own) => Self { checksum: u32::from_le_bytes(*own), ..self },
            None => self,
        }
    }

    /// Makes the digest of a file's first bytes, which `each` sees part by part. They may be gigabytes.
    pub fn of_start(
        path: &Path,
        bytes: u64,
        work: &Work,
        each: &mut dyn FnMut(&[u8]) -> Result<()>,
    ) -> Result<Self> {
        let failed = |error| Error::reading(path, error);
        let mut file = File::open(path).map_err(failed)?.take(bytes);
        let mut buffer = vec![0; 1 << 20];
        let mut digest = Self::default();
        while let count @ 1.. = file.read(&mut buffer).map_err(failed)? {
            work.check_cancel()?;
            digest.extend(&buffer[..count]);
            each(&buffer[..count])?;
        }
        Ok(digest)
    }

    pub fn extend(&mut self, bytes: &[u8]) {
        let mut hash = crc32fast::Hasher::new_with_initial(self.checksum);
        hash.update(bytes);
        self.bytes += bytes.len() as u64;
        self.checksum = hash.finalize();
    }
}

/// Opens a path for which [`paths::is_stream`] holds.
pub(crate) fn open_stream(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    // Opened again by name, a redirected stream would write over what else it is sent.
    Ok(match paths::descriptor(path) {
        _ if paths::is_stdout(path) => Box::new(io::stdout()),
        Some(2) => Box::new(io::stderr()),
        _ => Box::new(File::options().append(true).open(path)?),
    })
}

/// Fails now if [`write_whole`] would fail later for want of a folder or a permission.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    if paths::is_stream(path) { Ok(()) } else { draft_for(path).map(drop) }
}

/// Replaces the file in one step, so that a reader or a crash never meets half of it.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with(path, |file| file.write_all(bytes))
}

/// [`write_whole`] for what is written bit by bit.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let fill = |file: &mut dyn Write| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| writer.flush())
    };
    let written = if paths::is_stream(path) {
        open_stream(path).and_then(|mut stream| fill(&mut stream))
    } else {
        let (mut draft, target) = draft_for(path)?;
        let filled = fill(draft.as_file_mut()).and_then(|()| draft.as_file().sync_all());
        filled.and_then(|()| Ok(draft.persist(target).map(drop)?))
    };
    let name = if paths::is_dash(path) { Path::new("standard output") } else { path };
    written.map_err(|error| Error::writing(name, error))
}

/// Returns a draft, and the file that it is to replace. For a link, that is the link's target.
fn draft_for(path: &Path) -> Result<(NamedTempFile, PathBuf)> {
    let name = path.display();
    let target = paths::target(path);
    let names_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!names_folder, "cannot write `{name}`: it is a folder. Name a file in it");
    ensure!(path.file_name().is_some(), "cannot write `{name}`: name a file");
    match fs::metadata(path) {
        Ok(about) => {
            ensure!(!about.permissions().readonly(), "cannot write `{name}`: it is read-only");
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(Error::writing(path, error)),
    }
    let folder = paths::folder_of(&target);
    ensure!(
        folder.is_dir(),
        "cannot write `{name}`: there is no folder `{}`. Create it, or choose another path",
        folder.display()
    );
    // Made like any new file, so that it gets the user's usual permissions.
    let draft = tempfile::Builder::new()
        .prefix(".sim-draft-")
        .make_in(folder, |path| File::create_new(path));
    let draft = draft.map_err(|error| Error::writing(path, error))?;
    copy_access(&target, draft.as_file());
    Ok((draft, target))
}

/// Gives a file the mode and the owner of `model`, as far as that exists and the system allows.
pub(crate) fn copy_access(model: &Path, file: &File) {
    let Ok(about) = fs::metadata(model) else { return };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let _ = fchown(file, Some(about.uid()), Some(about.gid()))
            .or_else(|_| fchown(file, None, Some(about.gid())));
    }
    let _ = file.set_permissions(about.permissions());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_write_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.csv");
        write_whole(&path, b"old").unwrap();
        let fails = |file: &mut dyn Write| {
            file.write_all(b"new").and(Err(io::ErrorKind::StorageFull.into()))
        };
        assert!(write_with(&path, fails).is_err());
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
