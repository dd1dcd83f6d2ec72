//! A comment in a report, by which the next report on the same files knows its own earlier work.
//!
//! That work may be replaced, as it is only a drawing of those files. Anything else, such as a page that
//! somebody has edited, is set aside first.

use std::path::{Path, PathBuf};

use crate::store::files::Digest;
use crate::store::{files, paths};

const MARK: &str = "aggravation-report";
const MAX_MEGABYTES: u64 = 1024;

pub(super) struct Seal {
    /// The checksum of the names of the report's inputs.
    subject: u32,
    charts: Vec<Digest>,
}

impl Seal {
    pub fn new(inputs: &[PathBuf]) -> Self {
        let mut names = Digest::default();
        for name in inputs.iter().filter_map(|input| input.file_name()) {
            names.extend(name.as_encoded_bytes());
        }
        Self { subject: names.checksum, charts: Vec::new() }
    }

    pub fn add_chart(&mut self, svg: &str) {
        self.charts.push(Digest::of(svg.as_bytes()));
    }

    /// Adds a comment with the digests of the text and of its charts. `ending` is that of its file.
    pub fn close(&self, mut text: String, ending: &str) -> String {
        let digests = [Digest::of(text.as_bytes())].into_iter().chain(self.charts.iter().copied());
        let words: Vec<String> =
            digests.map(|it| format!("{:x}:{:x}", it.bytes, it.checksum)).collect();
        let line = format!("{MARK} {:x} {}", self.subject, words.join(" "));
        let comment =
            if ending == "tex" { format!("% {line}\n") } else { format!("<!-- {line} -->\n") };
        // A paper ends with its command, and the first line of a page may end within its styles.
        let is_paper = ["tex", "md", "markdown"].contains(&ending);
        let at = text.find('\n').filter(|_| is_paper).map_or(text.len(), |end| end + 1);
        text.insert_str(at, &comment);
        text
    }

    /// The charts of an earlier report on the same inputs, and its page if nobody has changed that.
    pub fn earlier_outputs(&self, page: &Path) -> Vec<Digest> {
        let is_file = page.is_file() && !paths::is_stream(page);
        let bytes = is_file.then(|| files::read_bytes(page, MAX_MEGABYTES).ok()).flatten();
        let text = bytes.and_then(|bytes| String::from_utf8(bytes).ok()).unwrap_or_default();
        let mark = format!("{MARK} {:x} ", self.subject);
        let Some(line) = text.split_inclusive('\n').find(|line| line.contains(&mark)) else {
            return Vec::new();
        };
        let mut digests: Vec<Digest> = line.split_whitespace().filter_map(digest).collect();
        if digests.first() == Some(&Digest::of(text.replacen(line, "", 1).as_bytes())) {
            digests.push(Digest::of(text.as_bytes()));
        }
        digests
    }
}

fn digest(word: &str) -> Option<Digest> {
    let (bytes, checksum) = word.split_once(':')?;
    let bytes = u64::from_str_radix(bytes, 16).ok()?;
    Some(Digest { bytes, checksum: u32::from_str_radix(checksum, 16).ok()? })
}
