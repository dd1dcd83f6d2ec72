//! SVG elements, placed in the units of the board.

use super::geometry::Point;

/// The radius of a hole.
pub(super) const HOLE: f64 = 0.39;
pub(super) const INK: &str = "#2b2118";

/// Whole pixels keep files short, and the same on every machine.
pub(super) fn pixels(length: f64) -> i32 {
    const PIXELS_A_STEP: f64 = 40.0;
    (length * PIXELS_A_STEP).round() as i32
}

fn list(points: impl IntoIterator<Item = Point>) -> String {
    let pairs = points.into_iter().map(|point| format!("{},{}", pixels(point.x), pixels(point.y)));
    pairs.collect::<Vec<_>>().join(" ")
}

pub(super) fn circle(at: Point, radius: f64, style: &str) -> String {
    format!(
        "<circle cx=\"{}\" cy=\"{}\" r=\"{}\" {style}/>\n",
        pixels(at.x),
        pixels(at.y),
        pixels(radius)
    )
}

pub(super) fn polygon(points: impl IntoIterator<Item = Point>, style: &str) -> String {
    format!("<polygon points=\"{}\" {style}/>\n", list(points))
}

/// A rounded patch that reaches `margin` beyond the points.
pub(super) fn patch(points: &[Point], margin: f64, colour: &str) -> String {
    let style = format!(
        "fill=\"{colour}\" stroke=\"{colour}\" stroke-width=\"{}\" stroke-linejoin=\"round\" stroke-linecap=\"round\"",
        pixels(2.0 * margin)
    );
    format!("<path d=\"M{}Z\" {style}/>\n", list(points.iter().copied()))
}

/// `text` is the program's own: it is not escaped.
pub(super) fn label(at: Point, text: &str, colour: &str) -> String {
    format!(
        "<text x=\"{}\" y=\"{}\" dy=\".35em\" fill=\"{colour}\">{text}</text>\n",
        pixels(at.x),
        pixels(at.y)
    )
}

pub(super) fn star(at: Point) -> String {
    let corners = (0..10).map(|corner| {
        let radius = if corner % 2 == 0 { 0.78 } else { 0.46 };
        let (sin, cos) = libm::sincos(std::f64::consts::TAU * f64::from(corner) / 10.0);
        Point { x: at.x + radius * sin, y: at.y - radius * cos }
    });
    polygon(corners, &format!("fill=\"{INK}\""))
}

/// From the rim of one hole to the rim of another, which gets a ring.
pub(super) fn arrow(from: Point, to: Point, is_hollow: bool) -> String {
    const HEAD: f64 = 0.4;
    let length = from.distance(to);
    let at = |back: f64, aside: f64| {
        let on_line = to.towards(from, back / length);
        Point {
            x: on_line.x + aside * (to.y - from.y) / length,
            y: on_line.y - aside * (to.x - from.x) / length,
        }
    };
    let tail = length - HOLE;
    let neck = HOLE + HEAD;
    let tail = tail.max(neck);
    let (shaft, barb) = if is_hollow { (0.15, 0.32) } else { (0.1, 0.28) };
    let outline = [
        (tail, shaft),
        (neck, shaft),
        (neck, barb),
        (HOLE, 0.0),
        (neck, -barb),
        (neck, -shaft),
        (tail, -shaft),
    ];
    let (dashes, paint) = match is_hollow {
        true => (
            " stroke-dasharray=\"6 5\"",
            format!("fill=\"#fff\" stroke=\"{INK}\" stroke-width=\"3\""),
        ),
        false => ("", format!("fill=\"{INK}\" stroke=\"#fff\"")),
    };
    circle(to, HOLE + 0.1, &format!("fill=\"none\" stroke=\"{INK}\" stroke-width=\"4\"{dashes}"))
        + &polygon(outline.map(|(back, aside)| at(back, aside)), &paint)
}
