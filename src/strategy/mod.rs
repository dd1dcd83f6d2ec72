//! What a bot is: how it is declared, what it is asked, and how it answers.
//!
//! `docs/bots.md` walks through writing one.

mod bot;
mod catalogue;
mod decision;
mod defaults;
mod doubt;
mod effort;
pub(crate) mod evaluator;
pub(crate) mod external;
mod features;
pub(crate) mod formula;
pub mod measures;
mod param;
mod policy;
pub(crate) mod rollout;
mod spec;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod weights;

pub use bot::{Bot, Setup};
pub use decision::{Choice, Decision, Fault, FaultKind};
pub use defaults::Defaults;
pub use effort::Effort;
pub use evaluator::names as evaluator_names;
pub use features::{Feature, Weights};
pub use param::Param;
pub use policy::Policy;

pub(crate) use bot::Built;
pub(crate) use catalogue::Catalogue;
pub(crate) use decision::{SavedDecision, Stream};
pub(crate) use evaluator::{EvaluatorSpec, NamedEvaluator};
pub(crate) use features::REACH;
pub(crate) use param::{Domain, Value};
pub(crate) use spec::{Player, Spec};

/// A way to play.
///
/// One object serves many games at once, at any arm, in any order. For results to repeat, its choice
/// must depend on the [`Decision`] alone: keep buffers in `self`, but no memory of earlier calls.
///
/// ```
/// use aggravation::strategy::{Choice, Decision, Strategy};
///
/// struct Hunter;
///
/// impl Strategy for Hunter {
///     fn choose(&mut self, decision: &Decision) -> Choice {
///         Ok(decision.best_by(|mv| mv.victim().is_some()))
///     }
/// }
/// ```
pub trait Strategy {
    /// Picks one of [`Decision::moves`]. It is only asked when there are two or more.
    fn choose(&mut self, decision: &Decision) -> Choice;

    /// Answers decisions from many games, in their order.
    fn choose_many(&mut self, decisions: &[Decision]) -> Vec<Choice> {
        let wanted = decisions.iter().take_while(|decision| !decision.is_cancelled());
        wanted.map(|decision| self.choose(decision)).collect()
    }

    /// How many games to keep going at once, for a strategy that gains from large batches.
    fn batch_size(&self) -> usize {
        1
    }

    /// What it makes of each of [`Decision::moves`], if it can say: higher is better. It is only asked
    /// to show people why it chooses as it does, and then also for a lone move.
    fn scores(&mut self, decision: &Decision) -> Option<Vec<f64>> {
        self.policy()?.scores(decision)
    }

    /// [`Strategy::scores`] for many decisions: those of all their moves, in order.
    fn scores_of_many(&mut self, decisions: &[Decision]) -> Option<Vec<f64>> {
        let mut all = Vec::new();
        for decision in decisions {
            all.extend(self.scores(decision)?);
        }
        Some(all)
    }

    /// Whether a call costs much the same with any number of decisions up to [`Strategy::batch_size`],
    /// so that it pays to fill it with decisions that may never come up.
    fn wants_full_batches(&self) -> bool {
        false
    }

    /// Its own work so far, from which leagues and experiments make the column `effort`.
    fn effort(&self) -> Effort {
        match self.policy() {
            Some(Policy::Uniform) => Effort::Simulated(0),
            Some(Policy::Weighted(_)) => Effort::ScoresEachMove,
            None => Effort::Unknown,
        }
    }

    /// The policy that this strategy always agrees with. The vector kernel plays it without asking.
    fn policy(&self) -> Option<Policy> {
        None
    }
}
