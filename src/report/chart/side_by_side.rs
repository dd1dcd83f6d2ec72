//! Several measures of the same rows, in a column each. On a phone the columns come in bands.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::intervals::whiskers;
use super::style::{GRID, LINE, MARGIN, height_of, plain, text_width, wrap, write};
use super::{Canvas, Draw, Drawn, style};
use crate::stats::Estimate;
use crate::store::sheet::Unit;

const NARROWEST_COLUMN: i32 = 72;
/// A cell has its number, and below that its mark.
const CELL_HEIGHT: i32 = 2 * LINE + 4;
const GAP: i32 = 8;

pub(in crate::report) struct SideBySide {
    /// Each has a heading and a unit.
    pub columns: Vec<(&'static str, Unit)>,
    pub groups: Vec<RowGroup>,
}

pub(in crate::report) struct RowGroup {
    pub title: String,
    /// Each has a label, and a value for each column.
    pub rows: Vec<(String, Vec<Option<Estimate>>)>,
}

/// The sizes at one width.
#[derive(Clone, Copy)]
struct Layout {
    width: i32,
    labels: i32,
    columns_in_band: usize,
    column: i32,
}

impl Layout {
    fn left_of(self, place: usize) -> i32 {
        MARGIN + self.labels + GAP + place as i32 * self.column
    }

    /// Bold letters are wider.
    fn title_lines(self, title: &str) -> Vec<String> {
        wrap(title, (self.width - 2 * MARGIN) * 9 / 10)
    }

    fn title_height(self, title: &str) -> i32 {
        if title.is_empty() { 0 } else { height_of(&self.title_lines(title)) + GAP }
    }

    fn row_height(self, label: &str) -> i32 {
        CELL_HEIGHT.max(height_of(&wrap(label, self.labels)) + GAP)
    }
}

impl SideBySide {
    const HEAD: i32 = 2 * LINE + GAP;

    fn rows(&self) -> impl Iterator<Item = &(String, Vec<Option<Estimate>>)> {
        self.groups.iter().flat_map(|group| &group.rows)
    }

    fn layout(&self, width: i32) -> Layout {
        let widest = self.rows().map(|(label, _)| text_width(label)).fold(0, i32::max);
        let labels = widest.min(width * 30 / 100);
        let room = width - 2 * MARGIN - labels - GAP;
        let bands = self.columns.len().div_ceil((room / NARROWEST_COLUMN).max(1) as usize);
        let columns_in_band = self.columns.len().div_ceil(bands);
        Layout { width, labels, columns_in_band, column: room / columns_in_band as i32 }
    }

    fn band_height(&self, layout: Layout) -> i32 {
        let titles: i32 = self.groups.iter().map(|group| layout.title_height(&group.title)).sum();
        let rows: i32 = self.rows().map(|(label, _)| layout.row_height(label)).sum();
        MARGIN + Self::HEAD + titles + rows
    }

    /// Each column runs from its lowest value to its highest.
    fn axis(&self, column: usize) -> Axis {
        let values = self.rows().filter_map(|(_, values)| values[column]);
        Axis::around(values.flat_map(|it| [it.low, it.high]), self.columns[column].1, 2)
    }

    fn draw_band(&self, canvas: &Canvas, layout: Layout, first: usize, mut top: i32) -> Drawn {
        let columns = first..self.columns.len().min(first + layout.columns_in_band);
        let axes: Vec<Axis> = columns.clone().map(|column| self.axis(column)).collect();
        for (place, column) in columns.clone().enumerate() {
            let words: Vec<String> = self.columns[column].0.split(' ').map(String::from).collect();
            let corner = (layout.left_of(place), top + 2 * LINE - height_of(&words));
            write(canvas, &words, &plain(HPos::Left), corner)?;
        }
        top += Self::HEAD;
        for RowGroup { title, rows } in &self.groups {
            let height = layout.title_height(title);
            style::title_band(canvas, &layout.title_lines(title), layout.width, top..top + height)?;
            top += height;
            for (label, values) in rows {
                let lines = wrap(label, layout.labels);
                write(canvas, &lines, &plain(HPos::Left), (MARGIN, top + 2))?;
                for (place, column) in columns.clone().enumerate() {
                    let Some(estimate) = values[column] else { continue };
                    let left = layout.left_of(place);
                    let text = self.columns[column].1.show(estimate.value);
                    write(canvas, &[text], &plain(HPos::Left), (left, top + 2))?;
                    let ends = (left, left + layout.column - 2 * GAP);
                    draw_mark(canvas, &axes[place], estimate, ends, top + LINE + GAP + 2)?;
                }
                top += layout.row_height(label);
            }
        }
        Ok(())
    }
}

fn draw_mark(canvas: &Canvas, axis: &Axis, estimate: Estimate, ends: (i32, i32), y: i32) -> Drawn {
    let across = |value| axis.map(&value, ends);
    canvas.draw(&PathElement::new([(ends.0, y), (ends.1, y)], GRID.stroke_width(3)))?;
    whiskers(canvas, 0, [estimate.low, estimate.high].map(across), y)?;
    style::marker(canvas, 0, (across(estimate.value), y))
}

impl Draw for SideBySide {
    fn height(&self, width: i32) -> i32 {
        let layout = self.layout(width);
        let bands = self.columns.len().div_ceil(layout.columns_in_band) as i32;
        bands * self.band_height(layout) + MARGIN
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let layout = self.layout(width);
        let firsts = (0..self.columns.len()).step_by(layout.columns_in_band);
        for (band, first) in (0..).zip(firsts) {
            self.draw_band(canvas, layout, first, MARGIN + band * self.band_height(layout))?;
        }
        Ok(())
    }
}
