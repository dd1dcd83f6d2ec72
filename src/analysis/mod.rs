//! Looks closely at one position, one game or one bot, and lets people play.
//!
//! Each request is made and played as those of [`lab`](crate::lab) are, with the same
//! [`Options`](crate::lab::Options). `docs/analysis.md` has the methods.
//!
//! | Request | Question |
//! |---|---|
//! | [`Analyse`] | Which move is best here? |
//! | [`Replay`] | Where did that game go wrong? |
//! | [`Loss`] | How much does this bot give away, and by what mistakes? |
//! | [`Question`] | What are the moves, a bot's choices or the exact chances in these [`Positions`]? |
//! | [`CheckBot`] | Are this bot's answers legal, and do they repeat? |
//! | [`Play`] | Can I beat it? |

mod analyse;
mod check_bot;
mod loss;
mod play;
mod positions;
mod questions;
pub(crate) mod record;
mod replay;
mod review;

pub use analyse::{Analyse, AnalyseResult, Ranked, Ranking};
pub use check_bot::{CheckBot, Finding};
pub use loss::{BotLoss, Example, KindLoss, Loss, LossResult, MoveKind};
pub use play::{Play, Prompt, Reply};
pub use positions::Positions;
pub use questions::{Answer, Answers, Question};
pub use record::Record;
pub use replay::{Replay, Source};
pub use review::{Account, JudgedPly, Mistake, ReplayResult};

pub use crate::engine::Ply;

pub(crate) use loss::{EXAMPLES, example_column};
