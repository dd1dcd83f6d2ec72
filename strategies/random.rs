//! The weaker baseline. Its play is fixed.

use aggravation::strategy::{Bot, Policy};

pub const BOT: Bot = Bot::new("random", "any legal move, all equally likely", &[], |_| {
    Ok(Box::new(Policy::Uniform))
});
