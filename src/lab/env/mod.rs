//! The batched environment of the Python package. No part of the public API.

mod batch;
mod encoding;
mod slots;

pub use batch::Batch;
pub use encoding::Encoding;
pub use slots::Step;
