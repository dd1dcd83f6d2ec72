//! A replay as one HTML page that needs no other file.
//!
//! Labels reach the page only as escaped HTML. Its script gets drawings and numbers.

use std::collections::HashMap;

use serde::Serialize;

use super::{Record, Step};
use crate::draw::{Svg, colour_of};
use crate::game::{Move, Position};
use crate::report::escape;

/// The marbles at each step. Most stand still, so each distinct line of SVG is kept once.
#[derive(Default, Serialize)]
struct Film {
    lines: Vec<String>,
    frames: Vec<Frame>,
    #[serde(skip)]
    numbers: HashMap<String, usize>,
}

#[derive(Serialize)]
struct Frame {
    /// The arm whose numbers the board shows.
    arm: usize,
    position: String,
    lines: Vec<usize>,
}

impl Film {
    fn of(record: &Record) -> Self {
        let (game, mut film) = (&record.contest.game, Self::default());
        let svg = Svg::new(game);
        let mut shoot = |position: &Position, chosen: Option<Move>| {
            let lines =
                svg.marble_layer(position, chosen).lines().map(|it| film.number(it)).collect();
            let (arm, position) = (position.mover(), game.position_text(position));
            film.frames.push(Frame { arm, position, lines });
        };
        record.steps.iter().for_each(|step| shoot(&step.ply.position, step.ply.chosen));
        shoot(&record.end, None);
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

pub(crate) fn replay_page(record: &Record) -> String {
    let game = &record.contest.game;
    let board = |&arm: &usize| {
        format!("<g data-arm=\"{arm}\">{}</g>\n", Svg::new(game).numbered_for(arm).board_layer())
    };
    let layers = game.arms().iter().map(board).collect::<String>() + "<g id=\"marbles\"></g>\n";
    let seat = |&arm: &usize| {
        let ((colour, ink), label) = (colour_of(arm), escape(record.label(arm)));
        format!("<li><i style=\"background:{colour};color:{ink}\">{arm}</i> {label}</li>\n")
    };
    let worst = record.worst_title().map_or(String::new(), |title| {
        let steps: String = record.worst().into_iter().map(|step| item(record, step)).collect();
        format!("<h2>{}</h2>\n<ol id=\"worst\">\n{steps}</ol>\n", escape(&title))
    });
    format!(
        include_str!("page.html"),
        style = include_str!("page.css"),
        script = include_str!("page.js"),
        title = escape(&record.title()),
        seats = game.arms().iter().map(seat).collect::<String>(),
        board = Svg::new(game).frame(&layers),
        worst = worst,
        steps = record.steps.iter().map(|step| item(record, step)).collect::<String>(),
        last = record.steps.len() + 1,
        ending = escape(&record.ending()),
        film = Film::of(record).json(),
    )
}

fn item(record: &Record, step: &Step) -> String {
    let (number, text) = (step.number, escape(&record.step_text(step)));
    let mark = record.mistake_text(step).map_or(String::new(), |it| format!(" <mark>{it}</mark>"));
    format!("<li><a href=\"#{number}\">{number}. {text}{mark}</a></li>\n")
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::sync::atomic::AtomicBool;

    use super::*;
    use crate::cpu::Kernel;
    use crate::report::browser::page_after_scripts;
    use crate::runner::{Simulation, luck};

    /// Works the page in frames as wide as a phone and a desktop, and prints what it then shows.
    const DRIVE: &str = r##"<script>
addEventListener("load", () => document.body.textContent = [...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument, find = selector => page.querySelector(selector);
  const press = key => page.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  const step = () => parseInt(find("#caption").textContent), marbles = () => find("#marbles").innerHTML;
  const [steps, first] = [[step()], marbles()];
  for (const act of [() => press("ArrowLeft"), () => press("ArrowRight"), () => find("#next").click(),
    () => find("#back").click(), () => press("Home")]) { act(); steps.push(step()); }
  press("End");
  const ends = find("#caption").textContent.includes(" wins after ") && marbles() != first;
  find("#worst a").click();
  const marked = step() == parseInt(find("#worst a").textContent) && !!find("#caption mark");
  const boards = [...page.querySelectorAll("[data-arm]")].filter(it => it.getBoundingClientRect().width).length;
  const fits = page.documentElement.scrollWidth <= page.documentElement.clientWidth
    && find("#next").getBoundingClientRect().bottom <= frame.height;
  const plain = !find("b") && find("#seats").textContent.includes("\x3c/script>");
  return `${frame.width}: steps ${steps}, ends ${ends}, marked ${marked}, boards ${boards}, `
    + `marbles ${page.querySelectorAll("#marbles text").length}, fits ${fits}, plain ${plain}`;
}).join("; "));
</script><iframe width=340 height=640 src=game.html></iframe><iframe width=1200 height=700 src=game.html></iframe>"##;

    #[test]
    #[ignore = "needs `chromium` on the PATH"]
    fn in_a_browser_keys_and_buttons_step_through_the_game() {
        let (kernel, never) = (Kernel::fastest(), AtomicBool::new(false));
        let lineup = "random:label=<b>,random:label=</script>,greedy";
        let contest = Simulation::new(lineup).contest(kernel).unwrap();
        let mut record = Record::play(&contest, 0, &never).unwrap();
        record.mark_worst(5, &luck::judge("race", &contest.game, kernel).unwrap(), &never).unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("game.html"), replay_page(&record)).unwrap();
        let found = page_after_scripts(folder.path(), DRIVE);
        for width in [340, 1200] {
            let expected = format!(
                "{width}: steps 1,1,2,3,2,1, ends true, marked true, boards 1, marbles 12, fits true, plain true"
            );
            assert!(found.contains(&expected), "{found}");
        }
    }
}
