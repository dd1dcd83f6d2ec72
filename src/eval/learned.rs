//! A network at work on one game.

use std::sync::Arc;

use super::chances::softmax;
use super::hidden::Hidden;
use super::inputs::Inputs;
use super::network::Network;
use super::threats::{ANY_SHAPE, Dangers, Finder, Found, Shape};
use super::{Chances, Evaluator, Ties};
use crate::game::{Game, Position};
use crate::system::backend::Backend;
use crate::system::{Kernel, with_backend};

/// Each stage runs over this many positions before the next, so that the CPU can overlap them.
const BLOCK: usize = 16;

pub(crate) struct Learned {
    network: Arc<Network>,
    inputs: Inputs,
    kernel: Kernel,
}

impl Learned {
    /// The weights must fit the game.
    pub fn new(network: Arc<Network>, game: &Game, kernel: Kernel) -> Self {
        Self { inputs: Inputs::new(&network.scope, game), network, kernel }
    }
}

impl Evaluator for Learned {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        Inference { network: &self.network, inputs: &self.inputs, kernel: self.kernel }
            .evaluate(positions, chances);
    }

    fn ties(&self) -> Ties {
        Ties::First
    }
}

/// [`Learned`] from parts that are borrowed, as a training's are.
pub(super) struct Inference<'a> {
    pub network: &'a Network,

    pub inputs: &'a Inputs,
    pub kernel: Kernel,
}

impl Evaluator for Inference<'_> {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let positions = self.inputs.threats.without_absent(positions);
        let first = chances.len();
        chances.resize(first + positions.len(), Chances::default());
        with_backend!(self.kernel, cpu => self.evaluate_on(cpu, &positions, &mut chances[first..]));
    }
}

/// Positions with the threats in them.
struct Block<'a, const SIDES: usize, const HAS_TEAMS: bool> {
    finder: &'a Finder<'a, SIDES, HAS_TEAMS>,
    positions: &'a [Position],
    threats: &'a [Found; BLOCK],
}

impl Inference<'_> {
    fn evaluate_on<B: Backend>(&self, cpu: B, positions: &[Position], chances: &mut [Chances]) {
        if !B::IS_SPECIALISED {
            return self.enter(cpu, ANY_SHAPE, positions, chances);
        }
        match (self.inputs.game.sides(), self.inputs.game.team_size()) {
            (2, 1) => self.enter(cpu, Shape::<2, false>, positions, chances),
            (..=4, 1) => self.enter(cpu, Shape::<4, false>, positions, chances),
            (_, 1) => self.enter(cpu, Shape::<6, false>, positions, chances),
            _ => self.enter(cpu, Shape::<4, true>, positions, chances),
        }
    }

    fn enter<B: Backend, const SIDES: usize, const HAS_TEAMS: bool>(
        &self,
        cpu: B,
        shape: Shape<SIDES, HAS_TEAMS>,
        positions: &[Position],
        chances: &mut [Chances],
    ) {
        cpu.enable(
            #[cfg_attr(optimised, inline(always))]
            || self.infer(cpu, shape, positions, chances),
        );
    }

    #[cfg_attr(optimised, inline(always))]
    fn infer<B: Backend, const SIDES: usize, const HAS_TEAMS: bool>(
        &self,
        cpu: B,
        shape: Shape<SIDES, HAS_TEAMS>,
        positions: &[Position],
        chances: &mut [Chances],
    ) {
        let finder = &self.inputs.threats.finder(shape);
        let groups = self.network.groups;
        // Seen to be on the stack, each look-up in it would take two more instructions.
        let mut room = [Dangers::NONE; BLOCK];
        let dangers = std::hint::black_box(&mut room);
        let mut threats = [Found::default(); BLOCK];
        for (positions, chances) in positions.chunks(BLOCK).zip(chances.chunks_mut(BLOCK)) {
            for (position, dangers) in positions.iter().zip(&mut *dangers) {
                finder.fill(position, dangers);
            }
            for ((position, dangers), threats) in positions.iter().zip(&*dangers).zip(&mut threats)
            {
                finder.read(position, dangers, threats);
            }
            let block = Block { finder, positions, threats: &threats };
            let mut logits = [[0; BLOCK]; SIDES];
            // Two groups fill half of AVX2's registers.
            for pair in 0..groups / 2 {
                self.add_logits(cpu, [2 * pair, 2 * pair + 1], &block, &mut logits);
            }
            if groups % 2 == 1 {
                self.add_logits(cpu, [groups - 1], &block, &mut logits);
            }
            let shares = softmax(&logits[..finder.sides]);
            for ((index, position), chances) in (0..BLOCK).zip(positions).zip(chances) {
                for (chance, shares) in chances.0[..SIDES].iter_mut().zip(&shares) {
                    *chance = shares[index];
                }
                if let Some(certain) = Chances::of_finished(&self.inputs.game, position) {
                    *chances = certain;
                }
            }
        }
    }

    /// The part that these groups have in the logits, which are by side and then position.
    #[cfg_attr(optimised, inline(always))]
    fn add_logits<B: Backend, const GROUPS: usize, const SIDES: usize, const HAS_TEAMS: bool>(
        &self,
        cpu: B,
        groups: [usize; GROUPS],
        block: &Block<SIDES, HAS_TEAMS>,
        logits: &mut [[i32; BLOCK]; SIDES],
    ) {
        let &Self { network, inputs, .. } = self;
        let finder = block.finder;
        let rows = network.rows_of(groups);
        let outputs = network.outputs_of(groups);
        for ((index, position), threats) in (0..BLOCK).zip(block.positions).zip(block.threats) {
            let mut sums = Hidden::new(cpu);
            inputs.each_row(
                finder,
                position,
                threats,
                #[cfg_attr(optimised, inline(always))]
                |row| sums.add(rows, row),
            );
            let hidden = sums.clamped().squared();
            for &(side, output) in inputs.outputs(position, finder.sides) {
                let mut logit = 0;
                for (group, outputs) in outputs.iter().enumerate() {
                    logit += hidden.logit(group, &outputs[usize::from(output)]);
                }
                logits[usize::from(side)][index] += logit;
            }
        }
    }
}
