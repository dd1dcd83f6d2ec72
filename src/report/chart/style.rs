//! The colours, markers and text that all charts share.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Canvas, Drawn};

pub const INK: RGBColor = RGBColor(34, 34, 34);
pub const MUTED: RGBColor = RGBColor(95, 95, 95);
pub const GRID: RGBColor = RGBColor(230, 230, 230);
pub const BLUE: RGBColor = RGBColor(0, 114, 178);
pub const VERMILION: RGBColor = RGBColor(213, 94, 0);
/// From the palette of Okabe and Ito, which the colour-blind can tell apart.
const PALETTE: [RGBColor; 6] =
    [BLUE, VERMILION, RGBColor(0, 158, 115), RGBColor(204, 121, 167), RGBColor(230, 159, 0), INK];
/// How many series one chart can tell apart.
pub(in crate::report) const MAX_SERIES: usize = 2 * PALETTE.len();

pub const MARGIN: i32 = 10;
/// The height of a line of text.
pub const LINE: i32 = 16;
/// The room below a plot for its ticks and the name of its axis.
pub const FOOT: i32 = 46;

pub fn colour(series: usize) -> RGBColor {
    PALETTE[series % PALETTE.len()]
}

/// Each series has a shape as well as a colour, for print in black and white. When the colours come round
/// again, the shapes are hollow, and go with other colours.
pub fn marker(canvas: &Canvas, series: usize, (x, y): (i32, i32)) -> Drawn {
    let is_hollow = series % MAX_SERIES >= PALETTE.len();
    let fill = if is_hollow { WHITE } else { colour(series) }.filled();
    let edge = colour(series).stroke_width(2);
    let corners: &[(i32, i32)] = match (series + usize::from(is_hollow)) % PALETTE.len() {
        0 => {
            canvas.draw(&Circle::new((x, y), 4, fill))?;
            return if is_hollow { canvas.draw(&Circle::new((x, y), 4, edge)) } else { Ok(()) };
        }
        1 => &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
        2 => &[(0, -5), (5, 4), (-5, 4)],
        3 => &[(0, -5), (5, 0), (0, 5), (-5, 0)],
        4 => &[(0, 5), (5, -4), (-5, -4)],
        _ => &[(-4, -4), (4, 4), (4, -4), (-4, 4)],
    };
    let corners: Vec<_> = corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect();
    canvas.draw(&Polygon::new(&*corners, fill))?;
    if is_hollow {
        canvas.draw(&PathElement::new([&corners, &corners[..2]].concat(), edge))?;
    }
    Ok(())
}

pub fn dashed(canvas: &Canvas, from: (i32, i32), to: (i32, i32)) -> Drawn {
    canvas.draw(&plotters::element::DashedPathElement::new([from, to], 4, 3, MUTED))
}

pub fn font(weight: FontStyle) -> TextStyle<'static> {
    // Plotters writes this as 13 pixels.
    const SIZE: f64 = 16.12;
    FontDesc::new(FontFamily::Name("Helvetica, Arial, sans-serif"), SIZE, weight).color(&INK)
}

pub fn plain(anchor: HPos) -> TextStyle<'static> {
    font(FontStyle::Normal).pos(Pos::new(anchor, VPos::Center))
}

/// Writes lines one below the other, from the top of the first.
pub fn write(canvas: &Canvas, lines: &[String], style: &TextStyle, (x, top): (i32, i32)) -> Drawn {
    let mut rows = (0..).zip(lines);
    rows.try_for_each(|(row, line)| canvas.draw_text(line, style, (x, top + row * LINE + LINE / 2)))
}

/// The title of a group of rows, on a grey band of these heights. Without lines, nothing is drawn.
pub fn title_band(canvas: &Canvas, lines: &[String], width: i32, heights: Range<i32>) -> Drawn {
    if lines.is_empty() {
        return Ok(());
    }
    let corners = [(0, heights.start), (width, heights.end)];
    canvas.draw(&Rectangle::new(corners, RGBColor(244, 244, 244).filled()))?;
    let bold = font(FontStyle::Bold).pos(Pos::new(HPos::Left, VPos::Center));
    let top = (heights.start + heights.end - height_of(lines)) / 2;
    write(canvas, lines, &bold, (MARGIN, top))
}

/// A generous guess: the font is the viewer's, so it cannot be measured.
pub fn text_width(text: &str) -> i32 {
    let width = |letter| match letter {
        'i' | 'j' | 'l' | 'f' | 't' | ' ' | '.' | ',' | ':' => 5,
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 13,
        'A'..='Z' | '#' | '&' => 10,
        _ if letter.is_ascii() => 8,
        _ => 14,
    };
    text.chars().map(width).sum()
}

/// Breaks text into lines no wider than `width`, after a separator where there is one.
pub fn wrap(text: &str, width: i32) -> Vec<String> {
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in text.split_inclusive([' ', ':', ',', '+', '@', '=']) {
        let fits_a_line = text_width(word) <= width;
        for piece in word.split_inclusive(|_| !fits_a_line) {
            if !line.is_empty() && text_width(&line) + text_width(piece) > width {
                lines.push(std::mem::take(&mut line));
            }
            line += piece;
        }
    }
    lines.extend((!line.is_empty()).then_some(line));
    lines
}

pub fn height_of(lines: &[String]) -> i32 {
    lines.len() as i32 * LINE
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_keeps_every_letter_inside_the_width() {
        for text in
            ["mcts:budget=64:eval=czech-duel@1a2b3c4d", &"W".repeat(90), "猫猫猫猫猫猫猫猫猫"]
        {
            let lines = wrap(text, 100);
            assert_eq!(lines.concat(), text);
            assert!(lines.iter().all(|line| text_width(line) <= 100));
        }
    }
}
