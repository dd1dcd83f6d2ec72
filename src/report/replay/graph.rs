//! Each side's chance through the game, as a graph that stretches to any width.

use maud::{Markup, html};

use crate::analysis::ReplayResult;
use crate::report::board::STYLES;

/// In the graph's own units, in which a step is one wide.
const HEIGHT: f64 = 1000.0;

pub(super) fn graph(replay: &ReplayResult) -> Markup {
    let game = &replay.game;
    let steps = replay.steps.len().max(1);
    let line = |side: usize| {
        let points = replay
            .chances
            .iter()
            .enumerate()
            .map(|(step, it)| format!("{step},{:.0}", HEIGHT * (1.0 - it.fraction(side))));
        points.collect::<Vec<_>>().join(" ")
    };
    html! {
        svg #graph viewBox={ "0 0 " (steps) " " (HEIGHT) } preserveAspectRatio="none" role="img"
            aria-label="Each side's chance of winning, from 0 to 100%. Click to go to a move." {
            path.rule d={ "M0 " (HEIGHT / 2.0) "H" (steps) } {}
            @for step in replay.worst() { path.mistake d={ "M" (step.number - 1) " 0V" (HEIGHT) } {} }
            @for side in 0..game.sides() {
                @let points = line(side);
                polyline.edge points=(points) {}
                polyline points=(points) stroke=(STYLES[game.arms()[side]].colour) {}
            }
            path #cursor d={ "M0 0V" (HEIGHT) } {}
        }
    }
}
