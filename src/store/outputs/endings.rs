//! File endings that name a format.

use std::path::Path;

use crate::error::{Result, bad_input, ensure};
use crate::eval::weights_file;

/// Each kind of content with its endings.
const FORMATS: [(&str, &str); 12] = [
    ("results", "csv"),
    ("rules or an experiment", "toml"),
    ("weights", "weights"),
    ("a checkpoint", "checkpoint"),
    ("a page", "html htm"),
    ("a formula", "bot"),
    ("a game", "game"),
    ("a program", "rs py ipynb r sh js exe"),
    ("a document", "pdf md tex doc docx odt rtf ppt pptx"),
    ("a picture", "svg png jpg jpeg gif webp eps"),
    (
        "data in another format",
        "tsv json jsonl xml yaml yml xls xlsx ods parquet feather arrow npy npz pkl pickle h5 rds db sqlite pt onnx safetensors",
    ),
    ("an archive", "gz bz2 xz zst zip tar"),
];

/// Fails if the path is named like another format than that of `extension`, or holds weights. That
/// would mislead whoever opens it, and may be a slip that destroys something.
pub(crate) fn check_ending(path: &Path, extension: &str) -> Result<()> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let format_of =
        |ending: &str| FORMATS.iter().find(|(_, all)| all.split(' ').any(|it| it == ending));
    if let Some((content, _)) = format_of(&ending).filter(|&it| Some(it) != format_of(extension)) {
        return Err(bad_input!(
            "`{}` names {content}: choose another file, such as one that ends in .{extension}",
            path.display()
        ));
    }
    ensure!(
        extension == "weights" || !weights_file::is_at(path),
        "`{}` holds weights: choose another file",
        path.display()
    );
    Ok(())
}
