//! The board with each hole coloured by a number.

use super::Svg;
use super::geometry::Point;
use super::shapes::{HOLE, INK, circle, label, pixels};
use super::svg::WOOD;
use crate::game::Place;

/// These colours go from little to much. They darken evenly, so they can be read without their hues.
const RAMP: [[f64; 3]; 3] = [[255.0, 225.0, 120.0], [240.0, 120.0, 40.0], [100.0, 0.0, 40.0]];

/// A hole that is filled by `share` of the most. The square root keeps one busy hole from drowning the rest.
fn spot(at: Point, share: f64, text: &str) -> String {
    let heat = 2.0 * share.sqrt();
    let (lower, beyond) = if heat < 1.0 { (0, heat) } else { (1, heat - 1.0) };
    let [red, green, blue] = [0, 1, 2]
        .map(|it| (RAMP[lower][it] + beyond * (RAMP[lower + 1][it] - RAMP[lower][it])) as u8);
    circle(at, HOLE + 0.08, &format!("fill=\"#{red:02x}{green:02x}{blue:02x}\""))
        + &label(at, text, if heat < 1.3 { INK } else { "#fff" })
}

impl Svg<'_> {
    /// A whole `<svg>`, with its scale below. The places are those of arm 0.
    pub(crate) fn heat_map(self, values: &[(Place, f64)], caveat: Option<&str>) -> String {
        let this = self.numbered_for(0);
        let most = values.iter().fold(0.0, |most, it| it.1.max(most));
        let mut layers = this.board_layer_for(&[0]) + "<g font-size=\"18\">\n";
        for &(place, value) in values.iter().filter(|it| it.1 > 0.0) {
            layers += &spot(
                this.geometry.place(0, place),
                value / most,
                &this.geometry.game.board().place_text(place),
            );
        }
        let ([left, top], [width, _]) = this.area();
        let below = -f64::from(top) / f64::from(pixels(1.0));
        let y = pixels(0.2) - top;
        let caveat_room = if caveat.is_some() { 1.2 } else { 0.0 };
        let height = pixels(1.4 + caveat_room);
        layers += &format!(
            "</g>\n<g font-size=\"32\" text-anchor=\"start\">\n\
             <rect x=\"{left}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"16\" fill=\"{WOOD}\"/>\n"
        );
        for (column, share) in (0..).zip([1.0, 0.5, 0.2, 0.05]).filter(|_| most > 0.0) {
            let at = Point { x: 4.0 * f64::from(column) - 7.0, y: below + 0.9 };
            let value = share * most;
            let decimals = usize::from(value < 10.0) + usize::from(value < 1.0);
            layers += &(spot(at, share, "")
                + &label(Point { x: at.x + 0.7, ..at }, &format!("{value:.decimals$}"), INK));
        }
        if let Some(caveat) = caveat {
            layers += &label(Point { x: -7.4, y: below + 2.1 }, caveat, INK);
        }
        this.frame_with_foot(&(layers + "</g>\n"), 1.6 + caveat_room)
    }
}
