//! A crosstable, blue where the row is ahead and orange where it is behind.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::style::{self, GRID, LINE, MARGIN, height_of, plain, text_width, wrap, write};
use super::{Canvas, Draw, Drawn};

/// A longer name is cut short above its column, and is whole beside its row.
const LONGEST_NAME: i32 = 150;
const SCALE: i32 = 3 * LINE + MARGIN;
const WIDEST_CELL: i32 = 110;

#[derive(Clone, Copy)]
pub(in crate::report) struct Score {
    /// The row's win rate, unless it is the same against every column.
    pub rate: Option<f64>,
    /// It is a fraction of 1.
    pub lead: f64,
    pub is_significant: bool,
}

pub(in crate::report) struct HeatMap {
    pub labels: Vec<String>,
    /// It is indexed by row, and then by column.
    pub scores: Vec<Vec<Option<Score>>>,
}

impl HeatMap {
    /// Each row's label and height.
    fn rows(&self, width: i32) -> Vec<(Vec<String>, i32)> {
        let row = |label: &String| {
            let lines = wrap(label, width * 32 / 100);
            let height = height_of(&lines).max(26) + 8;
            (lines, height)
        };
        self.labels.iter().map(row).collect()
    }

    /// Where the cells begin, and how wide each is.
    fn columns(&self, width: i32) -> (i32, i32) {
        let rows = self.rows(width);
        let widest = rows.iter().flat_map(|row| &row.0).map(|line| text_width(line)).max();
        let left = widest.unwrap_or(0) + MARGIN + 4;
        (left, ((width - left - 4) / rows.len().max(1) as i32).min(WIDEST_CELL))
    }

    /// The height of the columns' names, and whether they must stand on end.
    fn head(&self, width: i32) -> (i32, bool) {
        let widest = self.labels.iter().map(|label| text_width(label)).fold(0, i32::max);
        let is_upright = widest > self.columns(width).1;
        (MARGIN + 4 + if is_upright { widest.min(LONGEST_NAME + LINE) } else { LINE }, is_upright)
    }

    fn draw_names(&self, canvas: &Canvas, width: i32) -> Drawn {
        let (left, side) = self.columns(width);
        let (head, is_upright) = self.head(width);
        for (column, label) in
            (0..).zip(&self.labels).step_by(((LINE - 1) / side.max(1) + 1) as usize)
        {
            let middle = left + column * side + side / 2;
            if is_upright {
                let lines = wrap(label, LONGEST_NAME);
                let name = format!(
                    "{}{}",
                    lines.first().map_or("", |first| first),
                    if lines.len() > 1 { "…" } else { "" }
                );
                canvas.draw_text(
                    &name,
                    &plain(HPos::Left).transform(FontTransform::Rotate270),
                    (middle, head - 4),
                )?;
            } else {
                canvas.draw_text(label, &plain(HPos::Center), (middle, MARGIN + LINE / 2))?;
            }
        }
        Ok(())
    }
}

impl Draw for HeatMap {
    fn height(&self, width: i32) -> i32 {
        self.head(width).0 + self.rows(width).iter().map(|row| row.1).sum::<i32>() + SCALE + MARGIN
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let rows = self.rows(width);
        let (left, side) = self.columns(width);
        let centred = plain(HPos::Center);
        let largest =
            self.scores.iter().flatten().flatten().fold(0.001, |most, it| it.lead.abs().max(most));
        self.draw_names(canvas, width)?;
        let mut top = self.head(width).0;
        for ((label, height), scores) in rows.iter().zip(&self.scores) {
            write(
                canvas,
                label,
                &plain(HPos::Left),
                (MARGIN, top + (height - height_of(label)) / 2),
            )?;
            for (x, score) in (0..).map(|column| left + column * side).zip(scores) {
                let fill = score.map_or(GRID, |score| shade(score.lead / largest));
                canvas.draw(&Rectangle::new(
                    [(x, top), (x + side - 1, top + height - 1)],
                    fill.filled(),
                ))?;
                if let Some(score) = *score {
                    let text = cell_text(score, side);
                    canvas.draw_text(&text, &centred, (x + side / 2, top + height / 2))?;
                }
            }
            top += height;
        }
        draw_scale(canvas, (width / 2, top + MARGIN), largest)
    }
}

/// As much of the number as a cell has room for.
fn cell_text(Score { rate, lead, is_significant }: Score, side: i32) -> String {
    let star = if is_significant { "*" } else { "" };
    let decimals = usize::from(side >= 46);
    match rate {
        _ if side < 32 => star.to_owned(),
        Some(rate) => format!("{:.decimals$}{star}", 100.0 * rate),
        None => format!("{:+.decimals$}{star}", 100.0 * lead).replace('-', "−"),
    }
}

fn draw_scale(canvas: &Canvas, (middle, top): (i32, i32), largest: f64) -> Drawn {
    const STEPS: i32 = 10;
    const STEP: i32 = 10;
    for step in -STEPS..=STEPS {
        let x = middle + step * STEP;
        let strength = f64::from(step) / f64::from(STEPS);
        let corners = [(x - STEP / 2, top), (x + STEP / 2, top + 12)];
        canvas.draw(&Rectangle::new(corners, shade(strength).filled()))?;
        if step % STEPS == 0 {
            let text = format!("{:.1}", 100.0 * strength * largest).replace('-', "−");
            write(canvas, &[text], &plain(HPos::Center), (x, top + LINE))?;
        }
    }
    let name = "Colour: the row's lead, in points".to_owned();
    write(canvas, &[name], &plain(HPos::Center), (middle, top + 2 * LINE))
}

/// The strength is from -1 to 1. It stays light enough for dark text.
fn shade(strength: f64) -> RGBColor {
    let RGBColor(red, green, blue) = if strength < 0.0 { style::VERMILION } else { style::BLUE };
    let tint = |full: u8| (250.0 - 0.65 * strength.abs() * (250.0 - f64::from(full))) as u8;
    RGBColor(tint(red), tint(green), tint(blue))
}
