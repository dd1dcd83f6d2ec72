//! Plays one cell of a plan.

use std::ops::ControlFlow;

use super::chunk::{ChunkPlayer, Piece};
use super::records::Recorder;
use super::state::Counts;
use super::{Cell, Evidence, Heading, Plan, Study, Until};
use crate::engine::{Contest, play_blocks};
use crate::error::{Result, ensure};
use crate::system::{Event, Work};

/// It gets the study each time that it has grown, with the records of its new games.
type Keep<'a> = &'a mut dyn FnMut(&mut Study, &[Vec<u8>; 2]) -> Result<()>;

impl Plan<'_> {
    /// Plays the blocks that this cell has left.
    pub fn play_cell(
        &mut self,
        index: usize,
        recorder: &Recorder,
        work: &Work,
        keep: Keep,
    ) -> Result<()> {
        let study = &mut self.study;
        let matches = &self.matches[index];
        let cell = &study.cells[index];
        let blocks = study.cells[index].blocks_left(study.shard);
        if blocks.is_empty() {
            return Ok(());
        }
        let contests: Vec<Contest> =
            matches.iter().map(|it| it.contest(work)).collect::<Result<_>>()?;
        ensure!(
            contests.iter().map(Heading::of).eq(cell.headings.iter().cloned()),
            "a file that a strategy names has changed since the run began: restore it, and resume"
        );
        let judge = cell
            .luck
            .as_ref()
            .map(|name| self.catalogue.evaluator(name)?.build(&contests[0].game, work));
        let player = ChunkPlayer {
            stop: cell.stop,
            blank: Counts::new(
                &cell.headings,
                cell.luck.is_some(),
                cell.stop.until,
                study.counts_places(),
                study.is_measured(),
            ),
            judge: judge.transpose()?.map(|judge| judge.evaluator),
            recorder,
            first_table: 1 + index * cell.headings.len(),
        };
        let collect = |pieces: Vec<Piece>| {
            for piece in pieces {
                study.cells[index].counts.merge(&piece.counts);
                keep(study, &piece.records)?;
                if study.cells[index].has_stopped() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            work.tell(Event::Status(status(&study.cells, index)));
            Ok(ControlFlow::Continue(()))
        };
        play_blocks(
            &contests,
            blocks,
            work,
            |workers, blocks| player.play_chunk(workers, blocks),
            collect,
        )
    }
}

fn status(cells: &[Cell], index: usize) -> String {
    let cell = &cells[index];
    let place = (cells.len() > 1).then(|| format!("cell {} of {}", index + 1, cells.len()));
    let state = match cell.stop.until {
        Until::LastBlock => None,
        Until::Precision(_) => Some(format!("±{:.3}%", 100.0 * cell.margin())),
        Until::Test(test) => cell.evidence().map(|Evidence { llr, .. }| {
            let (low, high) = test.bounds();
            format!("LLR {llr:.2} ({low:.2}, {high:.2})")
        }),
    };
    place.into_iter().chain(state).collect::<Vec<_>>().join(", ")
}
