//! Values with their intervals, one a row, in titled groups.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Frame};
use super::style::{FOOT, LINE, MARGIN, height_of, plain, text_width, wrap, write};
use super::{Canvas, Draw, Drawn, style};
use crate::stats::Estimate;
use crate::store::sheet::Unit;

const ROW_PADDING: i32 = 10;

pub(in crate::report) struct Mark {
    pub label: String,
    pub series: usize,
    pub estimate: Estimate,
    /// Where this row's stretch of the dashed line runs.
    pub par: Option<f64>,
}

pub(in crate::report) struct MarkGroup {
    pub title: String,
    pub marks: Vec<Mark>,
}

pub(in crate::report) struct Intervals {
    pub axis: &'static str,
    pub unit: Unit,
    pub groups: Vec<MarkGroup>,
}

impl Intervals {
    fn marks(&self) -> impl Iterator<Item = &Mark> {
        self.groups.iter().flat_map(|group| &group.marks)
    }

    fn label_width(&self, width: i32) -> i32 {
        self.marks().map(|mark| text_width(&mark.label)).max().unwrap_or(0).min(width * 32 / 100)
    }
}

impl MarkGroup {
    fn title_lines(&self, width: i32) -> (Vec<String>, i32) {
        // Bold letters are wider.
        let lines = wrap(&self.title, (width - 2 * MARGIN) * 9 / 10);
        let height = if lines.is_empty() { 0 } else { height_of(&lines) + ROW_PADDING };
        (lines, height)
    }
}

impl Mark {
    fn label_lines(&self, width: i32) -> (Vec<String>, i32) {
        let lines = wrap(&self.label, width);
        let height = height_of(&lines).max(LINE) + ROW_PADDING;
        (lines, height)
    }
}

impl Draw for Intervals {
    fn height(&self, width: i32) -> i32 {
        let labels = self.label_width(width);
        let titles: i32 = self.groups.iter().map(|group| group.title_lines(width).1).sum();
        MARGIN + titles + self.marks().map(|mark| mark.label_lines(labels).1).sum::<i32>() + FOOT
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let labels = self.label_width(width);
        let shown = |mark: &Mark| self.unit.show(mark.estimate.value).replace('-', "−");
        let values = self.marks().map(|mark| text_width(&shown(mark))).max().unwrap_or(0);
        let left = labels + 2 * MARGIN;
        let right = (values + 2 * MARGIN).min(width / 3);
        let reach = self.marks().flat_map(|Mark { estimate, par, .. }| {
            [estimate.low, estimate.value, estimate.high].into_iter().chain(*par)
        });
        // With no intervals to give a scale, a zoomed axis would make noise look like an effect.
        let origin =
            self.marks().all(|mark| mark.estimate.low == mark.estimate.high).then_some(0.0);
        let x =
            (Axis::around(reach.chain(origin), self.unit, (width - left - right) / 55), self.axis);
        Frame { x, y: (Axis::blank(), ""), top: MARGIN, left, right }.draw(canvas, |pixel| {
            let column = |value| pixel(value, 0.0).0;
            let mut top = MARGIN;
            for group in &self.groups {
                let (title, height) = group.title_lines(width);
                style::title_band(canvas, &title, width, top..top + height)?;
                top += height;
                for mark in &group.marks {
                    let (label, height) = mark.label_lines(labels);
                    let middle = top + height / 2;
                    write(canvas, &label, &plain(HPos::Left), (MARGIN, top + ROW_PADDING / 2))?;
                    canvas.draw_text(
                        &shown(mark),
                        &plain(HPos::Right),
                        (width - MARGIN, middle),
                    )?;
                    if let Some(par) = mark.par.map(column) {
                        style::dashed(canvas, (par, top), (par, top + height))?;
                    }
                    let Estimate { value, low, high } = mark.estimate;
                    whiskers(canvas, mark.series, [low, high].map(column), middle)?;
                    style::marker(canvas, mark.series, (column(value), middle))?;
                    top += height;
                }
            }
            Ok(())
        })
    }
}

pub(super) fn whiskers(canvas: &Canvas, series: usize, [low, high]: [i32; 2], y: i32) -> Drawn {
    const CAP: i32 = 5;
    if low == high {
        return Ok(());
    }
    let strokes = [
        [(low, y), (high, y)],
        [(low, y - CAP), (low, y + CAP)],
        [(high, y - CAP), (high, y + CAP)],
    ];
    let pen = style::colour(series).stroke_width(2);
    strokes.into_iter().try_for_each(|ends| canvas.draw(&PathElement::new(ends, pen)))
}
