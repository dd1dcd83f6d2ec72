//! A formula's compiled functions, and the running of one of them on many boards.

use std::sync::Arc;

use super::boards::Boards;
use super::jumps::JumpGroup;
use super::machine::Machine;
use super::program::Program;
use crate::game::{Game, MAX_ARMS, Position};
use crate::system::Kernel;

/// A formula's functions for one game and one value of each parameter.
#[derive(Clone)]
pub(super) struct Compiled {
    pub game: Arc<Game>,
    pub kernel: Kernel,
    pub jumps: Arc<[JumpGroup]>,
    pub score: Option<Arc<Program>>,
    pub give: Option<Arc<Program>>,
    pub worth: Option<Arc<Program>>,
}

/// One function with the room that it needs, which is only taken once it runs.
pub(super) struct Runner {
    pub compiled: Compiled,
    pub program: Arc<Program>,
    machine: Option<Machine>,
}

impl Runner {
    pub fn of(compiled: &Compiled, program: &Option<Arc<Program>>) -> Option<Self> {
        let compiled = compiled.clone();
        let program = program.clone()?;
        Some(Self { compiled, program, machine: None })
    }

    pub fn machine(&mut self) -> &mut Machine {
        let Compiled { jumps, kernel, .. } = &self.compiled;
        self.machine
            .get_or_insert_with(|| Machine::new(self.program.clone(), jumps.clone(), *kernel))
    }

    /// For every move of the first `count` boards, in order.
    pub fn results(&mut self, boards: &Boards, count: usize) -> Vec<f32> {
        let mut all = Vec::new();
        self.machine()
            .run(boards, &Vec::from_iter(0..count as u16), |_, results| all.extend(results));
        all
    }

    /// Each side's summed worth, in each position.
    pub fn worths(
        &mut self,
        boards: &mut Boards,
        positions: &[Position],
        mut each: impl FnMut(&Position, &[f32]),
    ) {
        let game = self.compiled.game.clone();
        for positions in positions.chunks(Boards::SIZE / game.arms().len()) {
            let players =
                positions.iter().flat_map(|it| game.arms().iter().map(move |&arm| (it, arm)));
            for (board, player) in players.enumerate() {
                boards.put(board, &game, player, None, &[]);
            }
            let results = self.results(boards, positions.len() * game.arms().len());
            for (position, worths) in positions.iter().zip(results.chunks(game.arms().len())) {
                let mut sums = [0.0; MAX_ARMS];
                game.arms()
                    .iter()
                    .zip(worths)
                    .for_each(|(&arm, worth)| sums[game.side_of(arm)] += worth);
                // What is not a number is the lowest.
                each(
                    position,
                    &sums.map(
                        |sum| if sum.is_nan() { f32::MIN } else { sum.clamp(f32::MIN, f32::MAX) },
                    )[..game.sides()],
                );
            }
        }
    }
}
