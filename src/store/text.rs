//! Files as text. Only UTF-8 and marked UTF-16 say what they are, so any other encoding is refused.

use std::io::Read;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::files;
use crate::error::{Error, Result, bad_input};

/// Turns marked UTF-16 into UTF-8, and drops a byte order mark. Other bytes pass unchanged.
pub(crate) fn decoded(source: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source)
}

/// The bytes as text. `first_line` is the number of the line that they begin on.
pub(crate) fn as_text(bytes: &[u8], first_line: u64) -> Result<&str> {
    let text = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let text = text.split('\0').next().unwrap_or_default();
    if text.len() == bytes.len() {
        return Ok(text);
    }
    let line = first_line + with_line_feeds(text).matches('\n').count() as u64;
    Err(bad_input!(
        "line {line} is not UTF-8 text. Save the file as UTF-8, which a spreadsheet calls \"CSV UTF-8\""
    ))
}

/// A whole file, in which every line then ends in `\n`.
pub(crate) fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    let stored = files::read_bytes(path, max_megabytes)?;
    let mut bytes = Vec::new();
    decoded(&stored[..]).read_to_end(&mut bytes).map_err(|error| Error::reading(path, error))?;
    let text = as_text(&bytes, 1).map_err(|error| error.within(format!("`{}`", path.display())))?;
    Ok(with_line_feeds(text))
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8]) -> Result<String> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        read_text(file.path(), 1)
    }

    #[test]
    fn utf_8_and_marked_utf_16_read_alike() {
        let marked = "\u{feff}střelec\r\nb";
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in
            ["střelec\nb".as_bytes(), "střelec\rb".as_bytes(), marked.as_bytes(), &little, &big]
        {
            assert_eq!(read(bytes).unwrap(), "střelec\nb");
        }
    }

    #[test]
    fn any_other_encoding_is_refused_with_its_line() {
        let windows_1250 = b"a\r\nb\r\nst\xf8elec";
        let unmarked_utf_16 = b"a\0\n\0";
        for (bytes, line) in [(&windows_1250[..], "line 3 "), (unmarked_utf_16, "line 1 ")] {
            let message = read(bytes).unwrap_err().to_string();
            assert!(message.contains(line) && message.contains("as UTF-8"), "{message}");
        }
    }
}
