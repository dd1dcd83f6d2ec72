//! A network at work on many positions.

use std::hint::black_box;

use super::active::ActiveRows;
use super::chances::{second_shares, softmax};
use super::hidden::Hidden;
use super::inputs::Inputs;
use super::network::Network;
use super::threats::{ANY_SHAPE, Dangers, Finder, Shape};
use super::{Chances, Evaluator};
use crate::game::Position;
use crate::system::backend::Backend;
use crate::system::{Kernel, with_backend};

/// Each stage runs over this many positions before the next, so that the CPU can overlap them.
const BLOCK: usize = 32;

/// Its parts are borrowed, so a training can change the network between calls.
pub(super) struct Inference<'a> {
    pub network: &'a Network,
    pub inputs: &'a Inputs,
    pub kernel: Kernel,
}

impl Evaluator for Inference<'_> {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let positions = self.inputs.threats.without_absent(positions);

        with_backend!(self.kernel, cpu => self.evaluate_on(cpu, &positions, chances));
    }
}

/// Positions with their rows.
struct Block<'a, const SIDES: usize, const ALLOWS_TEAMS: bool> {
    finder: &'a Finder<'a, SIDES, ALLOWS_TEAMS>,
    positions: &'a [Position],
    active: &'a [ActiveRows; BLOCK],
}

impl Inference<'_> {
    fn evaluate_on<B: Backend>(&self, cpu: B, positions: &[Position], chances: &mut Vec<Chances>) {
        if !B::IS_SPECIALISED {
            return self.enter(cpu, ANY_SHAPE, positions, chances);
        }
        let game = &self.inputs.game;
        let has_plain_turns = game.team_size() == 1 && !game.rules().has_count();
        match game.sides() {
            2 if has_plain_turns => self.enter(cpu, Shape::<2, false>, positions, chances),
            ..=4 if has_plain_turns => self.enter(cpu, Shape::<4, false>, positions, chances),
            5.. => self.enter(cpu, Shape::<6, false>, positions, chances),
            _ => self.enter(cpu, Shape::<4, true>, positions, chances),
        }
    }

    fn enter<B: Backend, const SIDES: usize, const ALLOWS_TEAMS: bool>(
        &self,
        cpu: B,
        shape: Shape<SIDES, ALLOWS_TEAMS>,
        positions: &[Position],
        chances: &mut Vec<Chances>,
    ) {
        cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || self.infer(cpu, shape, positions, chances),
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn infer<B: Backend, const SIDES: usize, const ALLOWS_TEAMS: bool>(
        &self,
        cpu: B,
        shape: Shape<SIDES, ALLOWS_TEAMS>,
        positions: &[Position],
        chances: &mut Vec<Chances>,
    ) {
        let finder = &self.inputs.threats.finder(shape);
        let groups = self.network.groups;
        // Seen to be on the stack, each look-up in it would take two more instructions.
        let mut room = Dangers::NONE;
        let dangers = black_box(&mut room);
        let mut active = [ActiveRows::default(); BLOCK];

        for positions in positions.chunks(BLOCK) {
            for (position, active) in positions.iter().zip(&mut active) {
                finder.fill(position, dangers);
                self.inputs.find_rows(finder, position, dangers, active);
            }
            let block = Block { finder, positions, active: &active };
            let mut logits = [[0; BLOCK]; SIDES];
            // Two groups fill half of AVX2's registers.
            for pair in 0..groups / 2 {
                self.add_logits(cpu, [2 * pair, 2 * pair + 1], &block, &mut logits);
            }
            if groups % 2 == 1 {
                self.add_logits(cpu, [groups - 1], &block, &mut logits);
            }
            self.add_chances(&logits[..finder.sides], positions, chances);
        }
    }

    /// `logits` is by side and then position.
    #[cfg_attr(optimised, inline(always))]
    fn add_chances(
        &self,
        logits: &[[i32; BLOCK]],
        positions: &[Position],
        chances: &mut Vec<Chances>,
    ) {
        let first = chances.len();
        if let [own, other] = logits {
            let shares = second_shares([own, other]);
            let of_both = |&second: &i32| Chances([Chances::CERTAIN - second, second, 0, 0, 0, 0]);
            chances.extend(shares[..positions.len()].iter().map(of_both));
        } else {
            let shares = softmax(logits);
            let of_all = |index: usize| Chances(shares.each_ref().map(|side| side[index % BLOCK]));
            chances.extend((0..positions.len()).map(of_all));
        }
        for (chances, position) in chances[first..].iter_mut().zip(positions) {
            if let Some(certain) = Chances::of_finished(&self.inputs.game, position) {
                *chances = certain;
            }
        }
    }

    /// The part that these groups have in the logits, which are by side and then position.
    #[cfg_attr(optimised, inline(always))]
    fn add_logits<B: Backend, const GROUPS: usize, const SIDES: usize, const ALLOWS_TEAMS: bool>(
        &self,
        cpu: B,
        groups: [usize; GROUPS],
        block: &Block<SIDES, ALLOWS_TEAMS>,
        logits: &mut [[i32; BLOCK]; SIDES],
    ) {
        let &Self { network, inputs, .. } = self;
        let finder = block.finder;
        let rows = network.rows_of(groups);
        let outputs = network.outputs_of(groups);
        for ((index, position), active) in (0..BLOCK).zip(block.positions).zip(block.active) {
            let mut sums = Hidden::new(cpu);
            active.each(
                finder,
                #[cfg_attr(optimised, inline(always))]
                |row| sums.add(rows, row),
            );
            let hidden = sums.clamped().squared();
            for &(side, output) in inputs.outputs(position, finder.sides) {
                logits[usize::from(side) % SIDES][index] += hidden.logit(outputs, output.into());
            }
        }
    }
}
