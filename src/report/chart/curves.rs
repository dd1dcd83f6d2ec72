//! Lines with bands for their intervals, under a legend.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Frame};
use super::style::{LINE, MARGIN, height_of, plain, wrap, write};
use super::{Canvas, Chart, Drawn, style};
use crate::stats::Estimate;
use crate::store::sheet::Unit;

/// The room for a sample of the line in the legend.
const KEY: i32 = 32;
/// A longer series has a marker on only some of its points.
const MAX_MARKERS: usize = 24;

pub(in crate::report) struct Series {
    /// Empty for no entry in the legend.
    pub label: String,
    /// They go from left to right.
    pub points: Vec<(f64, Estimate)>,
}

pub(in crate::report) struct Curves {
    /// The name and unit of each axis. One of plain numbers may become logarithmic.
    pub x: (String, Unit),
    pub y: (String, Unit),
    pub par: Option<f64>,
    pub series: Vec<Series>,
}

impl Curves {
    fn legend(&self, width: i32) -> impl Iterator<Item = Vec<String>> {
        self.series.iter().map(move |series| wrap(&series.label, width - KEY - 2 * MARGIN))
    }

    fn legend_bottom(&self, width: i32) -> i32 {
        MARGIN + self.legend(width).map(|lines| height_of(&lines)).sum::<i32>()
    }

    fn draw_legend(&self, canvas: &Canvas, width: i32) -> Drawn {
        let mut top = MARGIN;
        for (index, lines) in self.legend(width).enumerate().filter(|(_, lines)| !lines.is_empty())
        {
            let y = top + LINE / 2;
            let pen = style::colour(index).stroke_width(2);
            canvas.draw(&PathElement::new([(MARGIN, y), (MARGIN + 24, y)], pen))?;
            style::marker(canvas, index, (MARGIN + 12, y))?;
            write(canvas, &lines, &plain(HPos::Left), (MARGIN + KEY, top))?;
            top += height_of(&lines);
        }
        Ok(())
    }
}

impl Chart for Curves {
    fn height(&self, width: i32) -> i32 {
        self.legend_bottom(width) + 190 + width / 5
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        self.draw_legend(canvas, width)?;
        let points = || self.series.iter().flat_map(|series| &series.points);
        let xs: Vec<f64> = points().map(|point| point.0).collect();
        let ys = points().flat_map(|(_, y)| [y.low, y.value, y.high]).chain(self.par);
        let log = Axis::logarithmic(&xs, width / 60).filter(|_| self.x.1 == Unit::Number);
        let x = log.unwrap_or_else(|| Axis::around(xs, self.x.1, width / 60));
        let across = x.range();
        let frame = Frame {
            x: (x, &self.x.0),
            y: (Axis::around(ys, self.y.1, 8), &self.y.0),
            top: self.legend_bottom(width) + MARGIN,
            left: MARGIN / 2,
            right: 2 * MARGIN,
        };
        frame.draw(canvas, |pixel| {
            if let Some(par) = self.par {
                style::dashed(canvas, pixel(across.start, par), pixel(across.end, par))?;
            }
            for (index, Series { points, .. }) in self.series.iter().enumerate() {
                let colour = style::colour(index);
                let trace = |part: fn(&Estimate) -> f64| -> Vec<(i32, i32)> {
                    points.iter().map(|(x, y)| pixel(*x, part(y))).collect()
                };
                let line = trace(|y| y.value);
                let lows = trace(|y| y.low);
                let highs = trace(|y| y.high);
                for (&low, &high) in lows.iter().zip(&highs).filter(|(low, high)| low != high) {
                    canvas.draw(&PathElement::new([low, high], colour))?;
                }
                let band: Vec<_> = lows.into_iter().chain(highs.into_iter().rev()).collect();
                canvas.draw(&Polygon::new(band, colour.mix(0.15).filled()))?;
                canvas.draw(&PathElement::new(line.clone(), colour.stroke_width(2)))?;
                for &point in line.iter().step_by(line.len().div_ceil(MAX_MARKERS).max(1)) {
                    style::marker(canvas, index, point)?;
                }
            }
            Ok(())
        })
    }
}
