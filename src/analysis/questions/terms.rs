//! Asks a formula what each term of its score gives to each move.

use super::{Answer, Batches, Sink};
use crate::analysis::Positions;
use crate::engine::Contest;
use crate::error::Result;
use crate::game::dice::Key;
use crate::game::{Kind, Moves, Roll};
use crate::strategy::formula::Summands;
use crate::strategy::{Decision, Spec, Stream};

pub(super) fn ask(spec: &Spec, positions: &Positions, batches: &Batches, sink: Sink) -> Result<()> {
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
        let (game, position) = positions.get(index);
        // A give is no move, and `score` has no say in it.
        let choices: Vec<(Option<Roll>, Moves)> =
            game.choices(position).filter(|(roll, _)| roll.is_some()).collect();
        let stream = Stream { key: Key::default(), rolls: 0 };
        let cancelled = work.cancel.flag();
        let decisions: Vec<Decision> = choices
            .iter()
            .map(|(roll, moves)| Decision { game, position, roll: *roll, moves, stream, cancelled })
            .collect();

        let values = by_game[positions.listed[index].0].values(&decisions);
        let moves = decisions.iter().flat_map(|it| it.moves.iter().map(|&mv| (it.roll, mv)));
        let mut answers = Vec::new();
        for ((roll, mv), terms) in
            moves.zip(values).filter(|((_, mv), _)| !matches!(mv.kind(), Kind::Pass | Kind::Back))
        {
            for (term, value) in terms {
                answers.push((index, Answer::Term { roll, mv, term, value }));
            }
        }
        Ok(answers)
    })
}
