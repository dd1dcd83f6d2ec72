//! An evaluator that a caller brings, under a name.

use std::sync::Arc;

use super::Evaluator;
use crate::error::Result;
use crate::game::Game;
use crate::system::Work;

type Build = dyn Fn(&Game, &Work) -> Result<Arc<dyn Evaluator>> + Send + Sync;

/// An evaluator of your own. In [`Options::evaluators`](crate::lab::Options::evaluators), its name
/// works wherever an evaluator is named: under a search, and as the judge of luck.
///
/// ```
/// use std::sync::Arc;
///
/// use aggravation::eval::{Chances, CustomEvaluator, Evaluator};
/// use aggravation::game::{Game, Position};
/// use aggravation::lab::{Options, Run};
///
/// /// For two players.
/// struct Ahead(Game);
///
/// impl Evaluator for Ahead {
///     fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
///         chances.extend(positions.iter().map(|position| {
///             let odds = [0, 1].map(|side| 1 + self.0.progress(position, self.0.arms()[side]));
///             Chances::of_finished(&self.0, position).unwrap_or(Chances::from_odds(&odds))
///         }));
///     }
/// }
///
/// let mut options = Options::default();
/// options.evaluators.push(CustomEvaluator::new("ahead", |game| Ok(Arc::new(Ahead(game.clone())))));
/// let results = Run::new("expectiminimax:eval=ahead,random").play(&options)?;
/// assert!(results.standings[0].ci_low > 0.5);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone)]
pub struct CustomEvaluator {
    pub(crate) name: String,
    pub(crate) build: Arc<Build>,
}

impl CustomEvaluator {
    /// `build` makes it for a game.
    pub fn new(
        name: impl Into<String>,
        build: impl Fn(&Game) -> Result<Arc<dyn Evaluator>> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), build: Arc::new(move |game, _| build(game)) }
    }
}
