//! Games and positions as arrays, for the models of the Python package. No part of the public API.

mod batch;
mod encoding;
mod model;
mod opponents;
mod records;
mod saved;
mod share;
mod slot;
mod step;
mod threads;

pub use batch::{Batch, Layout};
pub use encoding::{Encoding, observe};
pub use model::{Answer, model_evaluator};
pub use records::{Encoded, Record};
pub use step::Step;
