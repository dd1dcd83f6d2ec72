//! The exact chances of positions, from the solver.

use std::path::Path;

use crate::analysis::Positions;
use crate::error::{Result, bad_input, ensure};
use crate::solver::Table;
use crate::store::outputs::check_ending;
use crate::store::paths;
use crate::system::Work;

pub(super) fn chances(
    Positions { games, listed }: &Positions,
    file: Option<&Path>,
    work: &Work,
) -> Result<Vec<f64>> {
    games.iter().try_for_each(|game| Table::check_size(game))?;
    ensure!(!file.is_some_and(paths::is_stream), "a table needs a file of its own: name one");
    file.filter(|path| !path.exists()).map_or(Ok(()), |path| check_ending(path, "table"))?;
    if let Some(other) = file.and(games.iter().find(|it| !Table::serves_both(&games[0], it))) {
        let arms = games[0].arms();
        let others = other.arms();
        return Err(bad_input!(
            "arms {arms:?} and {others:?} need a table each: name none, or split the positions"
        ));
    }
    // It goes game by game, so that one table is in memory at a time.
    let mut wins = vec![0.0; listed.len()];
    for (index, game) in games.iter().enumerate() {
        let table = Table::load_or_solve(game, file, work)?;
        for (win, (_, position)) in wins.iter_mut().zip(listed).filter(|it| it.1.0 == index) {
            *win = table.win(position);
        }
    }
    Ok(wins)
}
