//! The stronger baseline. Its play is fixed.

use aggravation::strategy::{Bot, Policy, Weights};

pub const BOT: Bot = Bot::new("greedy", "the most progress, gained or captured", &[], |_| {
    Ok(Box::new(Policy::Weighted(Weights::GREEDY)))
});
