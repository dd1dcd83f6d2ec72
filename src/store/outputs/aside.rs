//! Makes room for new work. Whatever a job would not reproduce is set aside as `NAME.old1`, and so on.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Destination, Files, record_file};
use crate::error::{Error, Result};
use crate::store::files::Digest;
use crate::store::{format, paths};
use crate::system::Note;

/// How far the work in a checkpoint had come, when other work starts in its place.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Earlier {
    Empty,
    Unfinished,
    Finished,
}

impl Earlier {
    pub fn new(has_begun: bool, is_finished: bool) -> Self {
        match (has_begun, is_finished) {
            (false, _) => Self::Empty,
            (true, false) => Self::Unfinished,
            (true, true) => Self::Finished,
        }
    }
}

/// How a finished job stands to the finished one whose place it takes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Relation {
    /// It has done all of that job's work again, and perhaps more.
    Covers,
    /// It is the same job, but shorter.
    Shortens,
    Unrelated,
}

impl Relation {
    pub fn new(is_same_job: bool, is_as_long: bool) -> Self {
        match (is_same_job, is_as_long) {
            (false, _) => Self::Unrelated,
            (true, false) => Self::Shortens,
            (true, true) => Self::Covers,
        }
    }
}

/// The checkpoint of a finished job, which is set aside at least until the new job has finished too.
pub(super) struct Predecessor {
    path: PathBuf,
    text: String,
    relation: Relation,
}

/// `NAME.old1` and so on.
pub(super) fn aside(path: &Path, number: u32) -> PathBuf {
    paths::with_ending(path, &format!("old{number}"))
}

/// The first number that is free for all these files.
pub(super) fn free_number(files: &[PathBuf]) -> u32 {
    let is_free = |path: &Path| path.symlink_metadata().is_err();
    (1..).find(|&number| files.iter().all(|path| is_free(&aside(path, number)))).unwrap_or_default()
}

/// Gives a file a second name, so that the first can then be replaced in one step.
fn keep_as(path: &Path, kept: &Path) -> Result<()> {
    let linked = fs::hard_link(paths::target(path), kept);
    linked.or_else(|_| fs::copy(path, kept).map(drop)).map_err(|error| Error::writing(kept, error))
}

impl Files {
    /// Sets an earlier checkpoint aside, unless the job resumes. If it is unfinished, or `read` cannot
    /// open it, its records and its partial result go with it, under one number.
    pub fn make_room(&mut self, read: fn(&str) -> Result<Earlier>) -> Result<()> {
        let Some((checkpoint, text)) = self.checkpoint.to_replace()? else { return Ok(()) };
        let earlier = read(&text).unwrap_or(Earlier::Unfinished);
        if earlier == Earlier::Empty || text.is_empty() {
            return Ok(());
        }
        let records = self.records.iter().flatten().filter(|path| !paths::is_stream(path));
        let records: Vec<PathBuf> = records.map(|path| paths::target(path)).collect();
        let partials = self.partials();
        let number =
            free_number(&[&records[..], &partials, std::slice::from_ref(&checkpoint)].concat());
        let kept = aside(&checkpoint, number);
        keep_as(&checkpoint, &kept)?;
        if earlier == Earlier::Finished {
            self.predecessor =
                Some(Predecessor { path: kept, text, relation: Relation::Unrelated });
            return Ok(());
        }
        for path in &records {
            let draft = record_file::draft_of(path);
            if draft.is_file() {
                let kept = aside(path, number);
                fs::rename(draft, &kept).map_err(|error| Error::writing(&kept, error))?;
            } else if path.is_file() {
                self.keep_in_place(path, number)?;
            }
        }
        partials.iter().try_for_each(|path| self.keep_in_place(path, number))?;
        self.work.note(where_to_find(&kept));
        Ok(())
    }

    /// The file stays until the job replaces it, which it may then do.
    fn keep_in_place(&mut self, path: &Path, number: u32) -> Result<()> {
        keep_as(path, &aside(path, number))?;
        self.checkpoint.outputs.push(Digest::of_file(path, &self.work)?);
        Ok(())
    }

    /// Call it once the work is finished, and before any of its results is written. If it covers the
    /// job whose place it takes, it may replace what that job wrote.
    pub fn compare_with_earlier(&mut self, relation: impl FnOnce(&str) -> Result<Relation>) {
        let Some(predecessor) = &mut self.predecessor else { return };
        predecessor.relation = relation(&predecessor.text).unwrap_or(Relation::Unrelated);
        if predecessor.relation == Relation::Covers {
            let outputs = format::outputs_in(&predecessor.text);
            self.checkpoint.lacks_outputs = outputs.is_none();
            self.checkpoint.outputs.extend(outputs.unwrap_or_default());
        }
    }

    /// Lets the job replace files with these contents, as it has written them itself.
    pub fn adopt(&mut self, outputs: Vec<Digest>) {
        self.checkpoint.outputs.extend(outputs);
    }

    /// Prepares for `new` contents at this path. A file that is there is set aside, unless it has those
    /// contents already, or this job wrote it.
    pub(super) fn make_way(&mut self, path: &Path, new: Digest) -> Result<()> {
        self.written.push(new);
        if paths::is_stream(path) || !path.is_file() {
            return Ok(());
        }
        // The result is wanted even if the job has been cancelled. A file that cannot be read is kept.
        let old = Digest::of_file(path, &self.work.part()).ok();
        let is_own =
            |old: Digest| old == new || old.bytes == 0 || self.checkpoint.outputs.contains(&old);
        if old.is_some_and(is_own) || self.is_earlier_releases_partial(path) {
            return Ok(());
        }
        let target = paths::target(path);
        let number = free_number(std::slice::from_ref(&target));
        let name = if path.is_symlink() { &target } else { path };
        let kept = aside(name, number);
        keep_as(path, &kept)?;
        self.set_aside.push(kept);
        Ok(())
    }

    /// A checkpoint of an earlier release does not list its outputs, but a partial result says what it is.
    fn is_earlier_releases_partial(&self, path: &Path) -> bool {
        self.checkpoint.lacks_outputs && self.partials().iter().any(|partial| partial == path)
    }

    /// The partial results that are there, but for any that the job reads.
    pub(super) fn partials(&self) -> Vec<PathBuf> {
        let inputs = super::real_inputs(&self.work);
        let mut partials = self.out.partials();
        for path in &self.others {
            partials.extend(Destination::of(path).partials());
        }
        partials.retain(|path| !inputs.contains(&paths::target(path)));
        partials
    }

    /// Those partial results that this job wrote before a break, or has set aside.
    pub(super) fn own_partials(&self) -> Vec<PathBuf> {
        let Files { checkpoint, work, .. } = self;
        let is_listed = |digest| checkpoint.outputs.contains(&digest);
        let mut partials = self.partials();
        partials.retain(|path| {
            checkpoint.lacks_outputs || Digest::of_file(path, &work.part()).is_ok_and(is_listed)
        });
        partials
    }

    /// Once the result is written, what it makes needless goes. Left behind, that would do no harm.
    pub(super) fn clear_up(&mut self) {
        let is_needless = |earlier: &mut Predecessor| match earlier.relation {
            Relation::Covers => true,
            Relation::Shortens => false,
            // A result that is set aside can be extended only with its checkpoint.
            Relation::Unrelated => self.set_aside.is_empty(),
        };
        let needless = self.predecessor.take_if(is_needless);
        let inputs = super::real_inputs(&self.work);
        for path in self.own_partials().into_iter().chain(needless.map(|it| it.path)) {
            if !inputs.contains(&paths::target(&path)) {
                let _ = fs::remove_file(path);
            }
        }
    }
}

/// One note names all that was set aside. If the job did not finish, or was the shorter one, the earlier
/// checkpoint stays too.
impl Drop for Files {
    fn drop(&mut self) {
        const MAX_NAMED: usize = 5;
        let mut note = self.predecessor.as_ref().map(|it| where_to_find(&it.path));
        if !self.set_aside.is_empty() {
            let named = self.set_aside.iter().take(MAX_NAMED);
            let mut names: Vec<String> =
                named.map(|path| format!("`{}`", path.display())).collect();
            names.extend((self.set_aside.len() > MAX_NAMED).then(|| "and more".to_owned()));
            let text = format!(
                "what this job would have overwritten is set aside as {}",
                names.join(", ")
            );
            match &mut note {
                Some(note) => note.text = format!("{text}, and {}", note.text),
                None => note = Some(text.into()),
            }
        }
        note.into_iter().for_each(|note| self.work.note(note));
    }
}

fn where_to_find(aside: &Path) -> Note {
    let fields = vec![("resume", None), ("checkpoint", Some(aside.display().to_string()))];
    let text = format!("an earlier checkpoint is set aside as `{}`", aside.display());
    Note::from(text).with_remedy("go on from it", fields)
}
