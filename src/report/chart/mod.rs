//! Draws charts as SVG, at any width, so that a phone gets a layout of its own.

mod axis;
mod curves;
mod heat_map;
mod histogram;
mod intervals;
mod multiples;
mod style;

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::error::{Result, bad_input};
pub(super) use curves::{Curves, Series};
pub(super) use heat_map::{HeatMap, Score};
pub(super) use histogram::Histogram;
pub(super) use intervals::{Intervals, Mark, MarkGroup};
pub(super) use multiples::Multiples;
pub(super) use style::MAX_SERIES;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) trait Chart {
    /// The height that the chart needs at this width, in pixels.
    fn height(&self, width: i32) -> i32;

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn;

    fn svg(&self, width: i32) -> Result<String> {
        let mut svg = String::new();
        let size = (width.unsigned_abs(), self.height(width).unsigned_abs());
        let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        canvas
            .fill(&WHITE)
            .and_then(|()| self.draw(&canvas, width))
            .and_then(|()| canvas.present())
            .map_err(|error| bad_input!("cannot draw a chart: {error}"))?;
        drop(canvas);
        Ok(svg)
    }
}

/// A chart with a warning below it.
pub(super) struct Captioned(pub Box<dyn Chart>, pub &'static str);

impl Chart for Captioned {
    fn height(&self, width: i32) -> i32 {
        self.0.height(width) + style::LINE + style::MARGIN
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let (above, below) = canvas.split_vertically(self.0.height(width));
        self.0.draw(&above, width)?;
        below.draw_text(
            self.1,
            &style::font(FontStyle::Bold).color(&style::VERMILION),
            (style::MARGIN, 0),
        )
    }
}
