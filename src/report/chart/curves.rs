//! Lines with bands for their intervals, under a legend.

use plotters::prelude::*;

use super::axis::{Axis, Frame};
use super::legend::Legend;
use super::style::MARGIN;
use super::{Canvas, Draw, Drawn, style};
use crate::stats::Estimate;
use crate::store::sheet::Unit;

/// A longer series has a marker on only some of its points.
const MAX_MARKERS: usize = 24;

pub(in crate::report) struct Series {
    /// Empty for no entry in the legend.
    pub label: String,
    /// They go from left to right.
    pub points: Vec<(f64, Estimate)>,
}

pub(in crate::report) struct Curves {
    /// The name and unit of each axis. One of costs is logarithmic, and one of plain numbers may be.
    pub x: (String, Unit),
    pub y: (String, Unit),
    pub par: Option<f64>,
    pub series: Vec<Series>,
}

impl Curves {
    fn legend(&self, width: i32) -> Legend {
        Legend::new(self.series.iter().map(|series| &*series.label), width)
    }

    fn x_axis(&self, xs: Vec<f64>, max_ticks: i32) -> Axis {
        let logarithmic = match self.x.1 {
            Unit::Cost => Some(Axis::by_decades(&xs, max_ticks)),
            Unit::Number => Axis::logarithmic(&xs, max_ticks),
            _ => None,
        };
        logarithmic.unwrap_or_else(|| Axis::around(xs, self.x.1, max_ticks))
    }
}

impl Draw for Curves {
    fn height(&self, width: i32) -> i32 {
        // Bots of like cost and strength need room to stay apart.
        let plot = if self.x.1 == Unit::Cost { 280 } else { 190 };
        self.legend(width).bottom + plot + width / 5
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let legend = self.legend(width);
        legend.draw(canvas)?;
        let points = || self.series.iter().flat_map(|series| &series.points);
        let x = self.x_axis(points().map(|point| point.0).collect(), width / 60);
        let ys = points().flat_map(|(_, y)| [y.low, y.value, y.high]).chain(self.par);
        let across = x.range();
        let frame = Frame {
            x: (x, &self.x.0),
            y: (Axis::around(ys, self.y.1, 8), &self.y.0),
            top: legend.bottom + MARGIN,
            left: MARGIN / 2,
            right: 2 * MARGIN,
        };
        frame.draw(canvas, |pixel| {
            if let Some(par) = self.par {
                style::dashed(canvas, pixel(across.start, par), pixel(across.end, par))?;
            }
            for (index, Series { points, .. }) in self.series.iter().enumerate() {
                for (x, y) in points.iter().filter(|(_, y)| y.low != y.high) {
                    let ends = [pixel(*x, y.low), pixel(*x, y.high)];
                    canvas.draw(&PathElement::new(ends, style::colour(index)))?;
                }
                let line = draw_line(canvas, index, points, pixel)?;
                for &point in line.iter().step_by(line.len().div_ceil(MAX_MARKERS).max(1)) {
                    style::marker(canvas, index, point)?;
                }
            }
            Ok(())
        })
    }
}

/// Draws the line through the values, on a band for their intervals. Returns its corners in pixels.
pub(super) fn draw_line(
    canvas: &Canvas,
    series: usize,
    points: &[(f64, Estimate)],
    pixel: &dyn Fn(f64, f64) -> (i32, i32),
) -> Drawn<Vec<(i32, i32)>> {
    let colour = style::colour(series);
    let line: Vec<_> = points.iter().map(|(x, y)| pixel(*x, y.value)).collect();
    let lows = points.iter().map(|(x, y)| pixel(*x, y.low));
    let highs = points.iter().rev().map(|(x, y)| pixel(*x, y.high));
    canvas.draw(&Polygon::new(lows.chain(highs).collect::<Vec<_>>(), colour.mix(0.2).filled()))?;
    canvas.draw(&PathElement::new(&*line, colour.stroke_width(2)))?;
    Ok(line)
}
