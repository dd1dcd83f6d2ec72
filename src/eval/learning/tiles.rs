//! Lets rows that mean nearly the same learn from each other, as in tile coding.
//!
//! A tile is a set of rows, such as four holes in a row. Beside their own steps, they all take one step
//! down the sum of their slopes. A short training sees each single row too seldom.

use rayon::prelude::*;

use super::adam::Adam;
use super::gradient::{Gradient, Slopes};
use crate::eval::network::{GROUP, Network};
use crate::eval::scope::Scope;
use crate::eval::threats::{HITTING_FACES, THREAT_BITS};
use crate::system::Kernel;

const HOLES_IN_TILE: usize = 4;
/// A tile's rate, as a share of that of a single row.
const RATE_SHARE: f32 = 0.5;

pub(super) struct Tiles {
    /// The rows of each tile.
    tiles: Vec<Vec<usize>>,
    rows_in_group: usize,
    /// For each group and tile, this has the mean slopes and their mean squares.
    moments: Vec<[[f32; GROUP]; 2]>,
}

impl Tiles {
    pub fn new(network: &Network) -> Self {
        let scope = &network.scope;
        let slots = 0..scope.distances().len();
        let tiles: Vec<_> =
            slots.flat_map(|slot| of_player(scope, scope.first_row(slot))).collect();
        let moments = vec![[[0.0; GROUP]; 2]; network.groups * tiles.len()];
        Self { tiles, rows_in_group: scope.rows(), moments }
    }

    pub fn step(
        &mut self,
        gradients: &[Gradient],
        adam: Adam,
        rate: f32,
        weights: &mut [[f32; GROUP]],
        kernel: Kernel,
    ) {
        let Self { tiles, rows_in_group, moments } = self;
        let groups =
            moments.par_chunks_mut(tiles.len()).zip(weights.par_chunks_mut(*rows_in_group));
        groups.enumerate().for_each(|(group, (moments, weights))| {
            kernel.vectorised(
                #[cfg_attr(optimised, inline(always))]
                || {
                    for (tile, [means, squares]) in tiles.iter().zip(moments) {
                        let mut slopes = Slopes::ZERO;
                        for gradient in gradients {
                            for &row in tile {
                                slopes.add(&gradient.0[group * *rows_in_group + row]);
                            }
                        }
                        let steps = adam.steps(&slopes, means, squares, RATE_SHARE * rate);
                        for &row in tile {
                            for unit in 0..GROUP {
                                weights[row][unit] -= steps[unit];
                            }
                        }
                    }
                },
            );
        });
    }
}

/// The tiles among the rows of one player: runs of holes, each kind of threat in all zones, and all the
/// faces that hit in one zone.
fn of_player(scope: &Scope, first_row: usize) -> Vec<Vec<usize>> {
    let holes: Vec<usize> = (first_row..first_row + scope.holes()).collect();
    let threats = first_row + scope.place_rows()..first_row + scope.rows_per_player();
    let faces = HITTING_FACES.count_ones() as usize;
    let mut tiles: Vec<Vec<usize>> = holes.chunks(HOLES_IN_TILE).map(<[_]>::to_vec).collect();
    for kind in 0..THREAT_BITS {
        tiles.push(threats.clone().skip(kind).step_by(THREAT_BITS).collect());
    }
    for zone in threats.step_by(THREAT_BITS) {
        tiles.push((zone..zone + faces).collect());
    }
    tiles
}
