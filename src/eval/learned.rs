//! A network as the evaluator of one game.

use std::sync::Arc;

use super::inference::Inference;
use super::inputs::Inputs;
use super::network::Network;
use super::{Chances, Evaluator, Ties};
use crate::game::{Game, Position};
use crate::system::Kernel;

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
        let inference =
            Inference { network: &self.network, inputs: &self.inputs, kernel: self.kernel };
        inference.evaluate(positions, chances);
    }

    fn ties(&self) -> Ties {
        Ties::First
    }
}
