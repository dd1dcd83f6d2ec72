//! The last line of a report, by which the next report on the same files knows its own earlier work.
//!
//! That work may be replaced, as it is only a drawing of those files. Anything else, such as a page that
//! somebody has edited, is set aside first.

use std::path::{Path, PathBuf};

use crate::system::files::{self, Digest};
use crate::system::paths;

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
    pub fn close(&self, text: String, ending: &str) -> String {
        let digests = [Digest::of(text.as_bytes())].into_iter().chain(self.charts.iter().copied());
        let words: Vec<String> =
            digests.map(|it| format!("{:x}:{:x}", it.bytes, it.checksum)).collect();
        let line = format!("{MARK} {:x} {}", self.subject, words.join(" "));
        text + &if ending == "tex" { format!("% {line}\n") } else { format!("<!-- {line} -->\n") }
    }

    /// The charts of an earlier report on the same inputs, and its page if nobody has changed that.
    pub fn earlier_outputs(&self, page: &Path) -> Vec<Digest> {
        let is_file = page.is_file() && !paths::is_stream(page);
        let bytes = is_file
            .then(|| files::read_bytes(page, MAX_MEGABYTES).ok())
            .flatten()
            .unwrap_or_default();
        let last_line =
            bytes.split_inclusive(|&byte| byte == b'\n').next_back().unwrap_or_default();
        let line = String::from_utf8_lossy(last_line);
        let Some((_, listed)) = line.split_once(&format!("{MARK} {:x} ", self.subject)) else {
            return Vec::new();
        };
        let mut digests: Vec<Digest> = listed.split_whitespace().filter_map(digest).collect();
        if digests.first() == Some(&Digest::of(&bytes[..bytes.len() - last_line.len()])) {
            digests.push(Digest::of(&bytes));
        }
        digests
    }
}

fn digest(word: &str) -> Option<Digest> {
    let (bytes, checksum) = word.split_once(':')?;
    Some(Digest {
        bytes: u64::from_str_radix(bytes, 16).ok()?,
        checksum: u32::from_str_radix(checksum, 16).ok()?,
    })
}
