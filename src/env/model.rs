//! A model of observations as an evaluator.

use std::sync::Arc;

use super::Encoding;
use crate::error::{Result, ensure};
use crate::eval::{Chances, CustomEvaluator, Evaluator, best_for};
use crate::game::{Game, MAX_ARMS, Position, Stage};
use crate::system::Work;

/// How far from 1 a row may add up. Half-precision numbers need this much.
const SLACK: f64 = 0.02;

/// What a model returns: an array of any shape.
pub struct Prediction {
    /// Its length along each axis.
    pub shape: Vec<usize>,
    /// Row by row.
    pub cells: Vec<f64>,
}

type Predict = dyn Fn(Vec<i8>, usize) -> Result<Prediction> + Send + Sync;

/// `predict` gets up to `size` observations of positions that wait for a roll, with the length of one.
/// It answers each with a row of chances: the mover's side, then the others clockwise.
///
/// An error or a wrong answer cancels the job, and is the cause that its `Cancel` keeps.
pub fn model_evaluator(
    name: String,
    size: usize,
    predict: impl Fn(Vec<i8>, usize) -> Result<Prediction> + Send + Sync + 'static,
) -> CustomEvaluator {
    let predict: Arc<Predict> = Arc::new(predict);
    let own_name = name.clone();
    let build = move |game: &Game, work: &Work| -> Result<Arc<dyn Evaluator>> {
        let name = own_name.clone();
        let predict = predict.clone();
        Ok(Arc::new(Model {
            name,
            size: size.max(1),
            predict,
            game: game.clone(),
            work: work.clone(),
        }))
    };
    CustomEvaluator { name, build: Arc::new(build) }
}

struct Model {
    name: String,
    size: usize,
    predict: Arc<Predict>,
    game: Game,
    work: Work,
}

impl Model {
    /// The positions must wait for a roll. Once the job is cancelled, they are even.
    fn chances(&self, positions: &[Position]) -> Vec<Chances> {
        let mut chances = Vec::with_capacity(positions.len());
        // Equal parts leave no small one at the end.
        let rows = positions.len().div_ceil(positions.len().div_ceil(self.size).max(1)).max(1);
        for part in positions.chunks(rows).take_while(|_| !self.work.cancel.is_cancelled()) {
            if let Err(error) = self.call(part, &mut chances) {
                self.work.job_cancel.cancel_for(error);
                self.work.cancel.cancel();
            }
        }
        chances.resize(positions.len(), Chances::from_odds(&[1; MAX_ARMS][..self.game.sides()]));
        chances
    }

    fn call(&self, positions: &[Position], chances: &mut Vec<Chances>) -> Result<()> {
        let game = &self.game;
        let name = &self.name;
        let encoding = Encoding::new(&self.game);
        let mut cells = Vec::new();
        positions.iter().for_each(|position| encoding.append(position, None, &mut cells));
        let Prediction { shape, cells } = (self.predict)(cells, encoding.observation_size())?;
        let rows = positions.len();
        let sides = game.sides();
        ensure!(
            shape == [rows, sides],
            "evaluator `{name}` returned shape {shape:?}, not [{rows}, {sides}]: return a row for each observation, with a chance for each side"
        );
        for (position, row) in positions.iter().zip(cells.chunks(sides)) {
            ensure!(
                row.iter().all(|&chance| chance >= 0.0)
                    && (row.iter().sum::<f64>() - 1.0).abs() <= SLACK,
                "evaluator `{name}` returned {row:?} for `{}`: return chances from 0 to 1 that add up to 1",
                game.position_text(position)
            );
            let mover = game.side_of(position.mover());
            let mut odds = [0; MAX_ARMS];
            for (ahead, chance) in row.iter().enumerate() {
                odds[(mover + ahead) % sides] = (chance * f64::from(1 << 30)) as u32;
            }
            chances.push(Chances::from_odds(&odds[..sides]));
        }
        Ok(())
    }
}

impl Evaluator for Model {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        let game = &self.game;
        let mut asked = Vec::new();
        let mut counts = Vec::new();
        for position in positions {
            let before = asked.len();
            match position.stage() {
                Stage::Roll => asked.push(*position),
                // It is worth as much as the better teammate.
                Stage::Give => game.add_successors(position, &game.gives(position), &mut asked),
                Stage::Over => {}
            }
            counts.push(asked.len() - before);
        }
        let answers = self.chances(&asked);
        let mut rest = &answers[..];
        chances.extend(positions.iter().zip(counts).map(|(position, count)| {
            let own;
            (own, rest) = rest.split_at(count);
            Chances::of_finished(game, position)
                .unwrap_or_else(|| own[best_for(game.side_of(position.mover()), own)])
        }));
    }

    fn batch_size(&self) -> usize {
        self.size
    }
}
