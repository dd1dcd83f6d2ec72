//! Games and positions as arrays, for machine learning. `docs/machine-learning.md` has the layout.
//!
//! | Item | Job |
//! |---|---|
//! | [`Environment`], [`Batch`], [`Step`] | play thousands of games side by side, one action each at a time |
//! | [`Encoding`], [`observe`] | turn positions and moves into observations and actions |
//! | [`Encoded`] | turn decision records into arrays |
//! | [`model_evaluator`] | make a model of observations an evaluator |

mod batch;
mod encoding;
mod environment;
mod model;
mod opponents;
mod part;
mod records;
mod saved;
mod slot;
mod step;
mod threads;

pub use batch::Batch;
pub use encoding::{Encoding, observe};
pub use environment::Environment;
pub use model::{Prediction, model_evaluator};
pub use records::{DecisionRecord, Encoded};
pub use step::Step;
