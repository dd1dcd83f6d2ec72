//! Counts of the game tree, for checking one engine against another.

use super::{Game, Position, Roll, Stage};

impl Game {
    /// The sequences of `depth` rolls with their moves. A finished game counts once, and a give
    /// uses no depth. `None` if `keep_going` said to stop.
    pub(crate) fn perft(
        &self,
        position: &Position,
        depth: u32,
        keep_going: &impl Fn() -> bool,
    ) -> Option<u64> {
        if depth == 0 || position.stage == Stage::Over {
            return Some(1);
        }
        let below = |mv, depth| self.perft(&self.after(position, mv), depth, keep_going);
        if position.stage == Stage::Give {
            return self.gives(position).iter().map(|&give| below(give, depth)).sum();
        }
        let of_roll = |&roll: &Roll| {
            let moves = self.moves(position, roll);
            if depth == 1 {
                Some(moves.len() as u64)
            } else {
                moves.iter().map(|&mv| below(mv, depth - 1)).sum()
            }
        };
        keep_going().then(|| Roll::ALL.iter().map(of_roll).sum())?
    }
}

#[cfg(test)]
mod tests {
    use crate::game::{Game, Rules};

    #[test]
    fn counts_are_the_known_ones() {
        for line in include_str!("../../tests/cases/perft.csv").lines().skip(1) {
            let cells: Vec<&str> = line.split(',').collect();
            let rules = cells[0].parse().unwrap();
            let team_size = cells[1].parse().unwrap();
            let game = Game::on_arms(&rules, &Game::arms_in(cells[2]).unwrap(), team_size).unwrap();
            let position = game.parse_overlapping(cells[2]).unwrap();
            let count = game.perft(&position, cells[3].parse().unwrap(), &|| true);
            assert_eq!(count, cells[4].parse().ok(), "{line}");
        }
    }

    #[test]
    fn a_stopped_count_gives_no_number() {
        let game = Game::new(&Rules::czech(), 2, 1).unwrap();
        assert_eq!(game.perft(&game.start(), 30, &|| false), None);
    }
}
