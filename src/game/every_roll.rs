//! The routes laid out for a search, which wants the moves of all six rolls at once.

use super::routes::Routes;
use super::{MAX_MARBLES, Marbles, Move, PLACES, Place};

/// The last of a position's eight layers holds the passes.
const PASSES: u32 = 7;
/// The lowest bit of each of six bytes.
const EACH_ROLL: u64 = 0x0101_0101_0101;
/// A product with it has bit `n` of a small number as the lowest bit of byte `n`.
const BIT_TO_BYTE: u64 = 0x0008_1020_4081;

/// For each roll, one route from one place: its first, or its second, and so on.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Layer {
    moves: [Move; 6],
    /// For the place of one of the mover's marbles, this has a bit for each roll whose route it leaves open.
    open: [u8; PLACES],
}

#[derive(Clone, Debug)]
pub(super) struct EveryRoll {
    layers: Vec<Layer>,
    /// For each place, this has the numbers of its layers, a byte each, and how many there are.
    layers_from: [(u64, u32); PLACES],
    passes: [Move; 6],
}

impl EveryRoll {
    /// `routes` is by roll.
    pub fn new(routes: &[Routes]) -> Self {
        let mut layers = Vec::new();
        let layers_from = std::array::from_fn(|place| {
            let first = layers.len();
            for (roll, routes) in routes.iter().enumerate() {
                for (layer, route) in (first..).zip(routes.all_from(Place(place as u8))) {
                    if layer == layers.len() {
                        layers.push(Layer { moves: [Move::pass(false); _], open: [0; _] });
                    }
                    layers[layer].moves[roll] = route.mv;
                    for (other, open) in (0..).zip(&mut layers[layer].open) {
                        *open |= u8::from(route.path & Place(other).bit() == 0) << roll;
                    }
                }
            }
            let numbers =
                (first..layers.len()).rev().fold(0, |word, number| word << 8 | number as u64);
            (numbers, (layers.len() - first) as u32)
        });
        Self { layers, layers_from, passes: std::array::from_fn(|roll| routes[roll].pass) }
    }

    /// The open routes of the marbles on `movable`, and a pass for each roll that has none. In the rare
    /// position whose marbles have too many layers, there is no answer.
    #[inline(always)]
    pub fn open_routes(
        &self,
        own: Marbles,
        movable: [Place; MAX_MARBLES],
    ) -> Option<OpenRoutes<'_>> {
        // Each marble's numbers are added to a word of bytes, so no loop ends where it cannot be foreseen.
        let mut numbers = 0;
        let mut count = 0;
        for from in movable {
            let (own_numbers, own_count) = self.layers_from[from.index()];
            numbers |= own_numbers.wrapping_shl(8 * count);
            count += own_count;
        }
        if count > PASSES {
            return None;
        }
        let mut open = OpenRoutes { layers: [&self.passes; _], bits: 0 };
        for (slot, number) in (0..count).zip(numbers.to_le_bytes()) {
            let layer = &self.layers[usize::from(number)];
            let rolls =
                own.0.iter().fold(u8::MAX, |rolls, other| rolls & layer.open[other.index()]);
            open.layers[slot as usize] = &layer.moves;
            open.bits |= ((u64::from(rolls) * BIT_TO_BYTE) & EACH_ROLL) << slot;
        }
        // Only a byte that is zero borrows its top bit, which is that of the pass.
        let passes = EACH_ROLL << PASSES;
        open.bits |= (passes - open.bits) & passes;
        Some(open)
    }
}

/// The moves of one roll after another, without their victims.
pub(super) struct OpenRoutes<'a> {
    layers: [&'a [Move; 6]; 8],
    /// It has a byte for each roll, with a bit for each of the layers.
    bits: u64,
}

impl OpenRoutes<'_> {
    /// Where the moves of each roll end.
    #[inline(always)]
    pub fn ends(&self) -> [u8; 6] {
        let pairs = self.bits - (self.bits >> 1 & 0x5555_5555_5555);
        let nibbles = (pairs & 0x3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333);
        let counts = (nibbles + (nibbles >> 4)) & 0x0F0F_0F0F_0F0F;
        let ends = counts.wrapping_mul(EACH_ROLL).to_le_bytes();
        std::array::from_fn(|roll| ends[roll])
    }
}

impl<'a> Iterator for OpenRoutes<'a> {
    type Item = &'a Move;

    #[inline(always)]
    fn next(&mut self) -> Option<&'a Move> {
        let bit = self.bits.trailing_zeros() as usize;
        self.bits &= self.bits.wrapping_sub(1);
        self.layers[bit % 8].get(bit / 8)
    }
}
