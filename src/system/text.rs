//! Files as text, however people's programs saved them.

use std::io::{self, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::files;
use crate::error::{Error, Result, ensure};

/// How much of a stream is looked at to tell its encoding.
const SAMPLE_BYTES: u64 = 4 << 20;

/// UTF-8, from UTF-8, UTF-16 with a byte order mark, or a code page such as Windows-1252.
pub(crate) fn decoded(mut source: impl Read) -> io::Result<impl Read> {
    let (mut sample, mut detector) = (Vec::new(), EncodingDetector::new(Iso2022JpDetection::Deny));
    source.by_ref().take(SAMPLE_BYTES).read_to_end(&mut sample)?;
    detector.feed(&sample, (sample.len() as u64) < SAMPLE_BYTES);
    // The country settles doubt in favour of Windows-1252.
    let encoding = detector.guess(Some(b"uk"), Utf8Detection::Allow);
    let bytes = Cursor::new(sample).chain(source);
    Ok(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(bytes))
}

/// A whole file, in which every line then ends in `\n`.
pub(crate) fn read_text(path: &Path, max_megabytes: u64) -> Result<String> {
    let bytes = files::read_bytes(path, max_megabytes)?;
    let text = decoded(&bytes[..]).and_then(io::read_to_string);
    let text = text.map_err(|error| Error::reading(path, error))?;
    ensure!(!text.contains('\0'), "`{}` is not a text file: save it as UTF-8", path.display());
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_reads_alike_in_every_encoding() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for word in ["é", "£5", "naïve", "µ", "±0.1%", "Œuf", "Größe", "Žižka", "“x”", "þór"]
        {
            let marked = format!("\u{feff}{word}\r\nb");
            let utf16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let (clean, old_mac) = (format!("{word}\nb"), format!("{word}\rb"));
            let western = encoding_rs::WINDOWS_1252.encode(&old_mac).0;
            for bytes in [clean.as_bytes(), marked.as_bytes(), &western, &utf16] {
                std::fs::write(&file, bytes).unwrap();
                assert_eq!(read_text(file.path(), 1).unwrap(), clean);
            }
        }
        std::fs::write(&file, b"# caf\xe9").unwrap();
        assert_eq!(read_text(file.path(), 1).unwrap(), "# café");
    }
}
