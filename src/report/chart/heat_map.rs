//! A crosstable of leads, blue where the row is ahead and orange where it is behind.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::style::{self, GRID, LINE, MARGIN, height_of, plain, text_width, wrap, write};
use super::{Canvas, Chart, Drawn};

const HEAD: i32 = MARGIN + LINE + 4;
const SCALE: i32 = 3 * LINE + MARGIN;
const WIDEST_CELL: i32 = 110;

pub(in crate::report) struct HeatMap {
    pub labels: Vec<String>,
    /// By row and column: the lead as a fraction of 1, and whether it is significant.
    pub leads: Vec<Vec<Option<(f64, bool)>>>,
}

impl HeatMap {
    /// Each row's label and height. Rows are numbered, so that columns need only the number.
    fn rows(&self, width: i32) -> Vec<(Vec<String>, i32)> {
        let row = |(number, label)| {
            let lines = wrap(&format!("{number}. {label}"), width * 32 / 100);
            let height = height_of(&lines).max(26) + 8;
            (lines, height)
        };
        (1..).zip(&self.labels).map(row).collect()
    }
}

impl Chart for HeatMap {
    fn height(&self, width: i32) -> i32 {
        HEAD + self.rows(width).iter().map(|row| row.1).sum::<i32>() + SCALE + MARGIN
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let rows = self.rows(width);
        let widest = rows.iter().flat_map(|row| &row.0).map(|line| text_width(line)).max();
        let left = widest.unwrap_or(0) + MARGIN + 4;
        let side = ((width - left - 4) / rows.len().max(1) as i32).min(WIDEST_CELL);
        let largest = self.leads.iter().flatten().flatten().fold(0.001, |a, b| b.0.abs().max(a));
        let centred = plain(HPos::Center);
        for column in (0..rows.len() as i32).step_by((20 / side.max(1) + 1) as usize) {
            let at = (left + column * side + side / 2, MARGIN + LINE / 2);
            canvas.draw_text(&(column + 1).to_string(), &centred, at)?;
        }
        let mut top = HEAD;
        for ((label, height), leads) in rows.iter().zip(&self.leads) {
            write(
                canvas,
                label,
                &plain(HPos::Left),
                (MARGIN, top + (height - height_of(label)) / 2),
            )?;
            for (x, lead) in (0..).map(|column| left + column * side).zip(leads) {
                let fill = lead.map_or(GRID, |(lead, _)| shade(lead / largest));
                canvas.draw(&Rectangle::new(
                    [(x, top), (x + side - 1, top + height - 1)],
                    fill.filled(),
                ))?;
                if let Some((lead, significant)) = *lead {
                    let text = cell_text(lead, significant, side);
                    canvas.draw_text(&text, &centred, (x + side / 2, top + height / 2))?;
                }
            }
            top += height;
        }
        draw_scale(canvas, (width / 2, top + MARGIN), largest)
    }
}

/// As much of the number as a cell has room for.
fn cell_text(lead: f64, significant: bool, side: i32) -> String {
    let star = if significant { "*" } else { "" };
    match side {
        46.. => format!("{:+.1}{star}", 100.0 * lead).replace('-', "−"),
        32.. => format!("{:+.0}{star}", 100.0 * lead).replace('-', "−"),
        _ => star.to_owned(),
    }
}

fn draw_scale(canvas: &Canvas, (middle, top): (i32, i32), largest: f64) -> Drawn {
    const STEPS: i32 = 10;
    const STEP: i32 = 10;
    for step in -STEPS..=STEPS {
        let (x, strength) = (middle + step * STEP, f64::from(step) / f64::from(STEPS));
        let corners = [(x - STEP / 2, top), (x + STEP / 2, top + 12)];
        canvas.draw(&Rectangle::new(corners, shade(strength).filled()))?;
        if step % STEPS == 0 {
            let text = format!("{:.1}", 100.0 * strength * largest).replace('-', "−");
            write(canvas, &[text], &plain(HPos::Center), (x, top + LINE))?;
        }
    }
    let name = "Lead of the row, in points of win rate".to_owned();
    write(canvas, &[name], &plain(HPos::Center), (middle, top + 2 * LINE))
}

/// From -1 to 1. It stays light enough for dark text.
fn shade(strength: f64) -> RGBColor {
    let RGBColor(red, green, blue) = if strength < 0.0 { style::VERMILION } else { style::BLUE };
    let tint = |full: u8| (250.0 - 0.65 * strength.abs() * (250.0 - f64::from(full))) as u8;
    RGBColor(tint(red), tint(green), tint(blue))
}
