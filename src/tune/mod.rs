//! Searches a strategy's parameters by CMA-ES. `docs/tuning.md` has the method.

mod history;
mod search;
mod space;
mod trial;

pub(crate) use history::History;
pub(crate) use search::Tuning;
pub(crate) use space::Space;
pub(crate) use trial::Trial;
