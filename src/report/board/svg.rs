//! The board as SVG, in two layers: what never changes, and the marbles.

use super::STYLES;
use super::geometry::{Plot, Point};
use super::shapes::{HOLE, INK, arrow, circle, label, patch, pixels, polygon, star};
use crate::game::{Game, Kind, Move, Place, Position};

const EMPTY_ARM: &str = "#c9b48f";
pub(super) const WOOD: &str = "#ead9b8";
const MARGIN: f64 = 1.1;

/// It is written on one line. It is larger than a hole, and has a sign where a hole has a number.
fn marble(arm: usize, at: Point) -> String {
    let style = &STYLES[arm];
    let x = pixels(at.x);
    let y = pixels(at.y);
    let radius = pixels(HOLE + 0.07);
    format!(
        "<g class=\"marble\" transform=\"translate({x} {y})\"><title>arm {arm}</title><circle r=\"{radius}\" fill=\"{}\" stroke=\"{INK}\" stroke-width=\"3\"/><path d=\"{}\" fill=\"{}\"/></g>\n",
        style.colour, style.sign, style.ink
    )
}

/// A whole `<svg>` of one marble, for a legend.
#[cfg(feature = "report")]
pub(crate) fn lone_marble(arm: usize) -> String {
    format!("<svg viewBox=\"-21 -21 42 42\">{}</svg>", marble(arm, Point::CENTRE))
}

/// Draws one game's board. The output has no ids and no styles, so a page can hold many boards.
pub struct Svg<'a> {
    pub(super) geometry: Plot<'a>,
    numbered_for: Option<usize>,
}

impl<'a> Svg<'a> {
    /// A board with no numbers.
    pub fn new(game: &'a Game) -> Self {
        Self { geometry: Plot::new(game), numbered_for: None }
    }

    /// Writes in each hole what this arm calls it.
    #[must_use]
    pub fn numbered_for(self, arm: usize) -> Self {
        Self { numbered_for: Some(arm % self.geometry.game.board().arms), ..self }
    }

    /// A whole `<svg>` of the position, with an arrow for one of its moves if wanted.
    pub fn picture(&self, position: &Position, highlight: Option<Move>) -> String {
        self.frame(&(self.board_layer() + &self.marble_layer(position, highlight)))
    }

    /// A whole `<svg>` of a mistake: a hollow arrow for the move that was played, and a solid one for
    /// the better.
    pub(crate) fn mistake(&self, position: &Position, [played, better]: [Move; 2]) -> String {
        self.frame(
            &(self.board_layer()
                + &self.arrow(position, played, true)
                + &self.marble_layer(position, Some(better))),
        )
    }

    fn arrow(&self, position: &Position, mv: Move, is_hollow: bool) -> String {
        let [from, to] =
            [mv.from(), mv.to()].map(|place| self.geometry.place(position.mover(), place));
        if matches!(mv.kind(), Kind::Pass | Kind::Give) {
            String::new()
        } else {
            arrow(from, to, is_hollow)
        }
    }

    /// An `<svg>` of the right size around any layers.
    pub(crate) fn frame(&self, layers: &str) -> String {
        self.frame_with_foot(layers, 0.0)
    }

    /// It leaves this much room below the board.
    pub(super) fn frame_with_foot(&self, layers: &str, foot: f64) -> String {
        let (corner, size) = self.area();
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{} {} {} {}\" role=\"img\" \
             aria-label=\"Aggravation board\" font-family=\"sans-serif\" text-anchor=\"middle\">\n{layers}</svg>\n",
            corner[0],
            corner[1],
            size[0],
            size[1] + pixels(foot)
        )
    }

    pub(super) fn area(&self) -> ([i32; 2], [i32; 2]) {
        let extent = self.geometry.extent();
        let half = [extent.x, extent.y].map(|half| pixels(half + MARGIN));
        (half.map(|half| -half), half.map(|half| 2 * half))
    }

    /// The empty board, as one `<g>`.
    pub(crate) fn board_layer(&self) -> String {
        self.board_layer_for(self.geometry.game.arms())
    }

    /// Only these arms have their colours.
    pub(super) fn board_layer_for(&self, coloured: &[usize]) -> String {
        let geometry = &self.geometry;
        let board = self.geometry.game.board();
        let ([x, y], [width, height]) = self.area();
        let mut layer = format!(
            "<g font-size=\"15\">\n<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"32\" fill=\"{WOOD}\"/>\n"
        );
        let ring = geometry.ring(0).map(|(_, point)| point);
        layer += &polygon(ring, "fill=\"#f3e7cd\" stroke=\"#8a7350\" stroke-width=\"3\"");
        layer.extend((0..board.arms).map(|arm| self.paint(arm, coloured.contains(&arm))));
        layer.extend(board.stars().iter().map(|&place| star(geometry.place(0, place))));

        let counting = self.numbered_for.unwrap_or(0);
        for (place, point) in geometry.ring(counting) {
            layer += &self.hole(point, board.is_track(place).then_some(place));
        }
        if geometry.has_centre() {
            layer += &(circle(Point::CENTRE, HOLE + 0.14, &format!("fill=\"{INK}\""))
                + &self.hole(Point::CENTRE, Some(Place::CENTRE)));
        }
        for arm in 0..board.arms {
            let private = geometry
                .home(arm)
                .chain(geometry.base(arm).into_iter().map(|point| (Place::BASE, point)));
            layer.extend(
                private.map(|(place, point)| self.hole(point, (arm == counting).then_some(place))),
            );
        }
        layer + "</g>\n"
    }

    /// An arm's colour, under its base, start and home.
    fn paint(&self, arm: usize, has_colour: bool) -> String {
        let geometry = &self.geometry;
        let colour = if has_colour { STYLES[arm].colour } else { EMPTY_ARM };
        let home: Vec<_> = geometry.home(arm).map(|(_, point)| point).collect();
        let mut base = geometry.base(arm);
        if let [_, _, third, fourth] = &mut base[..] {
            // Round the outline, not across it.
            std::mem::swap(third, fourth);
        }
        let patches = patch(&base, HOLE + 0.2, colour)
            + &patch(&home, HOLE + 0.12, colour)
            + &patch(&[geometry.track(arm, 0)], HOLE + 0.16, colour);
        // Pale, so that a marble stands out on its own colour.
        format!("<g opacity=\".4\">\n{patches}</g>\n")
    }

    fn hole(&self, at: Point, name: Option<Place>) -> String {
        let name = name.filter(|_| self.numbered_for.is_some());
        let name = name.map(|place| label(at, &self.geometry.game.board().place_text(place), INK));
        circle(at, HOLE - 0.03, "fill=\"#fffdf7\" stroke=\"#8a7350\"") + &name.unwrap_or_default()
    }

    /// The marbles, as one `<g>` to lay over [`Svg::board_layer`]. `highlight` is a move about to be played.
    pub(crate) fn marble_layer(&self, position: &Position, highlight: Option<Move>) -> String {
        let mut layer = String::from("<g>\n");
        layer.extend(self.geometry.marbles(position).into_iter().map(|(arm, at)| marble(arm, at)));
        layer.extend(highlight.map(|mv| self.arrow(position, mv, false)));
        layer + "</g>\n"
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Roll, Rules};

    #[test]
    fn the_manual_shows_what_is_drawn() {
        let game = Game::new(&Rules::czech(), 6, 1).unwrap();
        let svg = Svg::new(&game).numbered_for(0);
        let drawn = svg.frame(&svg.board_layer());
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/board.svg");
        if std::env::var_os("REDRAW").is_some() {
            std::fs::write(path, &drawn).unwrap();
        }
        assert!(std::fs::read_to_string(path).unwrap() == drawn, "run this test with REDRAW=1");
    }

    #[test]
    fn a_capture_points_at_its_victim() {
        let (game, position) =
            Game::at_position(&Rules::czech(), 1, "0:b.b.5.7/3:b.b.5.61@0").unwrap();
        let svg = Svg::new(&game);
        let capture = game.moves(&position, Roll::ALL[2])[0];
        let victim = svg.geometry.track(3, 5);
        let [x, y] = [victim.x, victim.y].map(pixels);
        let marble = format!("translate({x} {y})");
        let ring = format!("cx=\"{x}\" cy=\"{y}\"");
        let [still, moving] = [None, Some(capture)].map(|mv| svg.marble_layer(&position, mv));
        assert!(still.contains(&marble) && !still.contains(&ring) && moving.contains(&ring));
        assert_eq!([r#"class="marble""#, "<text"].map(|it| still.matches(it).count()), [8, 0]);
    }
}
