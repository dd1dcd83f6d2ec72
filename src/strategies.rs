//! The bots in `strategies/`, which the build script lists.

include!(concat!(env!("OUT_DIR"), "/strategies.rs"));

pub(crate) fn built_in() -> Vec<crate::strategy::Bot> {
    BOTS.to_vec()
}
