//! A replay as one HTML page that needs no other file.
//!
//! Labels reach the page only as escaped HTML. Its script gets drawings and numbers.

mod graph;

use std::collections::HashMap;

use maud::{Markup, PreEscaped, html};
use serde::Serialize;

use super::board::{Svg, lone_marble};
use super::page::document;
use crate::analysis::{JudgedPly, Replay, ReplayResult};
use crate::game::{Move, Position};
use crate::lab::{Options, Output, Played, Results};

/// The marbles at each step. Most stand still, so each distinct line of SVG is kept once.
#[derive(Default, Serialize)]
struct Film {
    lines: Vec<String>,
    frames: Vec<Still>,
    #[serde(skip)]
    numbers: HashMap<String, usize>,
}

#[derive(Serialize)]
struct Still {
    /// The arm whose numbers the board shows.
    arm: usize,
    position: String,
    lines: Vec<usize>,
    /// Each side's is in tenths of a percent.
    chances: Vec<u16>,
}

impl Film {
    fn of(replay: &ReplayResult) -> Self {
        let game = &replay.game;
        let mut film = Self::default();
        let svg = Svg::new(game);
        let mut shoot = |position: &Position, chosen: Option<Move>| {
            let lines =
                svg.marble_layer(position, chosen).lines().map(|it| film.number(it)).collect();
            let arm = position.mover();
            let position = game.position_text(position);
            let now = &replay.chances[film.frames.len()];
            let chances = (0..game.sides())
                .map(|side| (1000.0 * now.fraction(side)).round() as u16)
                .collect();
            film.frames.push(Still { arm, position, lines, chances });
        };
        replay.steps.iter().for_each(|step| shoot(&step.ply.position, step.ply.chosen));
        shoot(&replay.end, None);
        film
    }

    fn number(&mut self, line: &str) -> usize {
        *self.numbers.entry(line.to_owned()).or_insert_with(|| {
            self.lines.push(line.to_owned());
            self.lines.len() - 1
        })
    }

    /// Without a `<`, nothing in it can end its element.
    fn json(&self) -> String {
        serde_json::to_string(self).expect("lists can be written").replace('<', "\\u003c")
    }
}

impl Replay {
    /// Judges the game as [`Replay::play`] does, but the file that it writes is the game's page.
    pub fn write_page(&self, options: &Options) -> Played<ReplayResult> {
        let (files, replay) = self.review("html", options)?;
        let page = if options.out == Output::Nowhere { String::new() } else { replay.page() };
        let rows = replay.rows();
        let results = files.finish_with(replay, page.as_bytes(), Ok(()))?;
        Ok(Results { rows, ..results })
    }
}

impl ReplayResult {
    /// The game as one HTML page to step through. It needs no other file.
    pub fn page(&self) -> String {
        replay_page(self)
    }
}

fn replay_page(replay: &ReplayResult) -> String {
    let game = &replay.game;
    let board = |&arm: &usize| {
        format!("<g data-arm=\"{arm}\">{}</g>\n", Svg::new(game).numbered_for(arm).board_layer())
    };
    let layers = game.arms().iter().map(board).collect::<String>() + "<g id=\"marbles\"></g>\n";
    let title = &replay.title;
    let last = replay.steps.len() + 1;
    let body = html! {
            header {
                h1 { (title) }
                ul #seats { @for &arm in game.arms() {
                    li data-side=(game.side_of(arm)) { (PreEscaped(lone_marble(arm))) " arm " (arm) ": " (replay.label(arm)) " " output {} }
                } }
            }
            main {
                (PreEscaped(Svg::new(game).frame(&layers)))
                nav {
                    button #first title="First move (Home)" { "First" }
                    button #back title="Previous move (←)" { "← Back" }
                    button #next title="Next move (→)" { "Next →" }
                    button #last title="End of the game (End)" { "Last" }
                }
                (graph::graph(replay))
    small { "Each side's chance, from 0 to 100%. Dashes mark the worst moves. Click to go there." }
                input #slider type="range" min="1" max=(last) value="1" aria-label="Move";
                p #caption aria-live="polite" { noscript { "The board needs JavaScript." } }
                code #position {}
            }
            aside {
                @if let Some(title) = replay.worst_title() {
                    h2 { (title) }
                    ol #worst { @for step in replay.worst() { (item(replay, step)) } }
                }
                h2 { "Moves" }
                ol #moves {
                    @for step in &replay.steps { (item(replay, step)) }
                    li { a href={ "#" (last) } { (replay.ending) } }
                }
            }
            script #film type="application/json" { (PreEscaped(Film::of(replay).json())) }
            script { (PreEscaped(include_str!("page.js"))) }
        };
    document(title, include_str!("page.css"), body)
}

fn item(replay: &ReplayResult, step: &JudgedPly) -> Markup {
    html! {
        li { a href={ "#" (step.number) } {
            (step.number) ". " (replay.step_text(step))
            @if let Some(mistake) = replay.mistake_text(step) { " " mark { (mistake) } }
        } }
    }
}
