//! Draws charts as SVG, at any width, so that a phone gets a layout of its own.

mod axis;
mod curves;
mod heat_map;
mod histogram;
mod intervals;
mod legend;
mod multiples;
mod side_by_side;
mod style;

use plotters::coord::Shift;
use plotters::prelude::*;

use crate::error::{Result, bad_input};
pub(super) use curves::{Curves, Series};
pub(super) use heat_map::{HeatMap, Score};
pub(super) use histogram::Histogram;
pub(super) use intervals::{Intervals, Mark, MarkGroup};
pub(super) use multiples::{Multiples, Panel};
pub(super) use side_by_side::{RowGroup, SideBySide};
pub(super) use style::MAX_SERIES;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

trait Draw {
    /// The height that the chart needs at this width, in pixels.
    fn height(&self, width: i32) -> i32;

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn;
}

pub(super) enum Chart {
    Curves(Curves),
    HeatMap(HeatMap),
    Histogram(Histogram),
    Intervals(Intervals),
    Multiples(Multiples),
    SideBySide(SideBySide),
}

impl Chart {
    /// A `warning` goes below the chart.
    pub fn svg(&self, width: i32, warning: Option<&str>) -> Result<String> {
        let chart: &dyn Draw = match self {
            Self::Curves(chart) => chart,
            Self::HeatMap(chart) => chart,
            Self::Histogram(chart) => chart,
            Self::Intervals(chart) => chart,
            Self::Multiples(chart) => chart,
            Self::SideBySide(chart) => chart,
        };
        let height = chart.height(width);
        let foot = warning.map_or(0, |_| style::LINE + style::MARGIN);
        let mut svg = String::new();
        let size = (width.unsigned_abs(), (height + foot).unsigned_abs());
        let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        let draw = || {
            canvas.fill(&WHITE)?;
            let (above, below) = canvas.split_vertically(height);
            chart.draw(&above, width)?;
            if let Some(warning) = warning {
                let font = style::font(FontStyle::Bold).color(&style::VERMILION);
                below.draw_text(warning, &font, (style::MARGIN, 0))?;
            }
            canvas.present()
        };
        draw().map_err(|error| bad_input!("cannot draw a chart: {error}"))?;
        drop(canvas);
        Ok(svg)
    }
}
