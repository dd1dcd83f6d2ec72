//! The folder for what takes long to work out, and can be worked out again.

use std::path::PathBuf;

use crate::error::{Result, bad_input};

const FOLDER_VARIABLE: &str = "AGGRAVATION_CACHE";

/// Made if need be.
pub(crate) fn folder() -> Result<PathBuf> {
    let chosen = std::env::var_os(FOLDER_VARIABLE).filter(|folder| !folder.is_empty());
    let folder = chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("aggravation")));
    let folder = folder
        .ok_or_else(|| bad_input!("there is no cache folder: name one in `{FOLDER_VARIABLE}`"))?;
    std::fs::create_dir_all(&folder).map_err(|error| {
        bad_input!(
            "cannot make the cache folder `{}`: {error}. Name another in `{FOLDER_VARIABLE}`",
            folder.display()
        )
    })?;
    Ok(folder)
}
