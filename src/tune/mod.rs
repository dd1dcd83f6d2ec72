//! Searches a strategy's parameters by CMA-ES. `docs/tuning.md` has the method.

mod history;
mod search;
mod space;

pub(crate) use history::History;
pub(crate) use search::{Trial, Tuning};
pub(crate) use space::Space;
