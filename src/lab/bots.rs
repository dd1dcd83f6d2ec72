//! The bots in `strategies/`, which the build script lists.

include!(concat!(env!("OUT_DIR"), "/strategies.rs"));

/// The bots that every job knows.
pub fn built_in_bots() -> Vec<crate::strategy::Bot> {
    [BOTS, crate::strategy::formula::built_in()].concat()
}
