//! What the Python package is built on. No part of the public API.

mod commands;

pub use commands::*;
