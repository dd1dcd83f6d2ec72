//! Solving a game once, and finding its table again.

use std::path::{Path, PathBuf};

use super::{Table, Watch, file, layout};
use crate::error::{Result, bad_input};
use crate::files;
use crate::game::Game;

const FOLDER_VARIABLE: &str = "AGGRAVATION_CACHE";

impl Table {
    /// Loads the game's table, or solves the game and saves it, if there is no such file yet.
    ///
    /// With no `path` the file is in the folder that `AGGRAVATION_CACHE` names, or else in the
    /// user's cache folder. A file that is damaged or for another game is an error, and stays.
    pub(crate) fn load_or_solve(game: &Game, path: Option<&Path>, watch: Watch) -> Result<Self> {
        // A game that is too large is refused before any folder is made.
        Self::check_size(game)?;
        let path = match path {
            Some(path) => path.to_owned(),
            None => cache_folder()?.join(file::file_name(game)),
        };
        if path.is_file() {
            return Self::load(game, &path);
        }
        files::check_writable(&path)?;
        let table = Self::solve_watched(game, watch)?;
        table.save(&path)?;
        Ok(table)
    }

    /// Refuses a game that is too large to solve.
    pub(crate) fn check_size(game: &Game) -> Result<()> {
        layout::check_size(game)
    }

    /// Whether one file holds the chances of these two-player games.
    pub(crate) fn serves_both(game: &Game, other: &Game) -> bool {
        file::identity(game.rules(), game.arms()) == file::identity(other.rules(), other.arms())
    }
}

fn cache_folder() -> Result<PathBuf> {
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
