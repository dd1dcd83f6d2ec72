//! Asks a formula what each term of its score gives to each move.

use super::rolled::{Rolled, has_score};
use super::{Answer, Batches, Sink};
use crate::analysis::Positions;
use crate::engine::Contest;
use crate::error::Result;
use crate::strategy::Spec;
use crate::strategy::formula::Summands;

pub(super) fn ask(
    spec: &Spec,
    seed: u64,
    positions: &Positions,
    batches: &Batches,
    sink: Sink,
) -> Result<()> {
    let work = batches.work;
    let mut by_game = Vec::new();
    for game in &positions.games {
        let summands = Summands::of(spec, game, work.kernel);
        by_game.push(summands.map_err(|error| error.in_setting("explain"))?);
        // This refuses a text that is not the one which the spec's checksum names.
        Contest::alone(spec, game.clone(), work)?;
    }

    batches.each(1, sink, &mut |indices| {
        let index = indices.start;
        // A give is no move, and `score` has no say in it.
        let rolled: Vec<_> =
            Rolled::all(positions, index, seed).filter(|it| it.roll.is_some()).collect();
        let decisions: Vec<_> = rolled.iter().map(|it| it.decision(work.cancel.flag())).collect();

        let values = by_game[positions.listed[index].0].values(&decisions);
        let moves = decisions.iter().flat_map(|it| it.moves.iter().map(|&mv| (it.roll, mv)));
        let mut answers = Vec::new();
        for ((roll, mv), terms) in moves.zip(values).filter(|&((_, mv), _)| has_score(mv)) {
            for (term, value) in terms {
                answers.push((index, Answer::Term { roll, mv, term, value }));
            }
        }
        Ok(answers)
    })
}
