//! What a path stands for: a file, the target of a link, or a stream.

use std::fs;
use std::path::{Path, PathBuf};

use tiny_sort::stable::sort;

/// Whether the path is `-`, which stands for standard input or output.
pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The path with its folder spelt in full, and then what each link in turn leads to.
fn hops(path: &Path) -> impl Iterator<Item = PathBuf> {
    const MAX_LINKS: usize = 40;
    let in_full = |path: PathBuf| match (fs::canonicalize(folder_of(&path)), path.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => path,
    };
    let next = move |link: &PathBuf| Some(in_full(folder_of(link).join(fs::read_link(link).ok()?)));
    std::iter::successors(Some(in_full(path.to_owned())), next).take(MAX_LINKS)
}

/// The one name of the file that the path leads to, whether or not that exists yet.
pub(crate) fn target(path: &Path) -> PathBuf {
    hops(path).last().unwrap_or_default()
}

pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The number of the open file that a path such as `/dev/stdout` or `/dev/fd/3` names.
pub(super) fn descriptor(path: &Path) -> Option<u32> {
    let lists_descriptors = |folder: &Path| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    };
    hops(path).find(|hop| lists_descriptors(folder_of(hop)))?.file_name()?.to_str()?.parse().ok()
}

pub(crate) fn is_stdout(path: &Path) -> bool {
    is_dash(path) || descriptor(path) == Some(1)
}

/// A device, a pipe or a file that is open already: to be added to, never replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_dash(path)
        || descriptor(path).is_some()
        || fs::metadata(path).is_ok_and(|about| !about.is_file() && !about.is_dir())
}

/// `run.csv.ending` for `run.csv`.
pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(format!(".{ending}"));
    name.into()
}

/// The files that a command, a line-up or an experiment may mean by its words.
pub(crate) fn named_in(text: &str, folder: &Path) -> Vec<PathBuf> {
    let cut = |marks: &'static str| text.split(move |it| marks.contains(it)).map(str::trim);
    let mut words = Vec::new();
    for phrase in cut("'\"").chain(cut("'\",+:=@;\n")) {
        words.push(phrase);
        words.extend(phrase.split_whitespace());
    }
    sort(&mut words);
    words.dedup();
    words.into_iter().map(|word| folder.join(word)).filter(|path| path.is_file()).collect()
}
