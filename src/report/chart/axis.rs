//! A numeric axis with round ticks, and the frame that two of them make.

use std::ops::Range;

use plotters::coord::ranged1d::{DefaultFormatting, KeyPointHint};
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use tiny_sort::stable::sort_by;

use super::style::{FOOT, GRID, MARGIN, MUTED, font, text_width};
use super::{Canvas, Drawn};
use crate::store::sheet::Unit;

#[derive(Clone)]
pub struct Axis {
    range: Range<f64>,
    ticks: Vec<f64>,
    unit: Unit,
    is_log: bool,
}

impl Axis {
    /// A linear axis that shows all the values, with a little air at each end.
    pub fn around(values: impl IntoIterator<Item = f64>, unit: Unit, max_ticks: i32) -> Self {
        let (low, high) = extent(values);
        let is_flat = high - low <= 1e-7 * high.abs().max(1e-3);
        let air = if is_flat { (0.05 * high.abs()).max(0.01) } else { 0.06 * (high - low) };
        Self::exact(low - air..high + air, unit, max_ticks)
    }

    pub fn exact(range: Range<f64>, unit: Unit, max_ticks: i32) -> Self {
        let at_most = |most| RangedCoordf64::from(range.clone()).key_points(most);
        // One tick gives no scale, so a short axis may get more than it asked for.
        let mut choices = (max_ticks.max(3) as usize..).take(4).map(at_most);
        let mut ticks = choices.find(|ticks| ticks.len() >= 2).unwrap_or_default();
        ticks.retain(|tick| unit != Unit::Count || (tick - tick.round()).abs() < 1e-6);
        Self { range, ticks, unit, is_log: false }
    }

    /// A logarithmic axis with ticks at the values themselves, if they are positive and span
    /// well over a decade.
    pub fn logarithmic(values: &[f64], max_ticks: i32) -> Option<Self> {
        const LEAST_RATIO: f64 = 30.0;
        let (low, high) = extent(values.iter().copied());
        if low < 1e-9 || high < LEAST_RATIO * low {
            return None;
        }
        let mut ticks = values.to_vec();
        sort_by(&mut ticks, f64::total_cmp);
        let least_step = libm::pow(high / low, 1.0 / f64::from(max_ticks));
        ticks.dedup_by(|next, kept| *next < *kept * least_step);
        let air = libm::pow(high / low, 0.06);
        Some(Self { range: low / air..high * air, ticks, unit: Unit::Number, is_log: true })
    }

    /// An axis with no ticks, for rows that are placed by hand.
    pub fn blank() -> Self {
        Self { range: 0.0..1.0, ticks: Vec::new(), unit: Unit::Text, is_log: false }
    }

    /// The room that the labels need to the left of a vertical axis.
    pub fn gutter(&self) -> i32 {
        self.ticks.iter().map(|&tick| text_width(&self.label(tick))).max().unwrap_or(0) + 30
    }

    /// Each tick with its label.
    pub fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        self.ticks.iter().map(|&tick| (tick, self.label(tick)))
    }

    fn label(&self, tick: f64) -> String {
        let (value, sign) = match self.unit {
            Unit::Rate => (100.0 * tick, "%"),
            Unit::Gap => (100.0 * tick, ""),
            _ => (tick, ""),
        };
        // Rounding hides the error of binary fractions, and adding 0 the sign of -0.
        format!("{}{sign}", (value * 1e9).round() / 1e9 + 0.0).replace('-', "−")
    }
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let ends = values.into_iter().map(|value| (value, value));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let scale = |value| if self.is_log { libm::log(value) } else { value };
        let start = scale(self.range.start);
        let end = scale(self.range.end);
        from + ((scale(*value) - start) / (end - start) * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, _: Hint) -> Vec<f64> {
        self.ticks.clone()
    }

    fn range(&self) -> Range<f64> {
        self.range.clone()
    }
}

/// Two named axes, and the room left free around them.
pub struct Frame<'a> {
    pub x: (Axis, &'a str),
    pub y: (Axis, &'a str),
    pub top: i32,
    pub left: i32,
    pub right: i32,
}

impl Frame<'_> {
    /// Draws the axes and the grid, then the content, which is told how to turn values into pixels.
    pub fn draw(
        self,
        canvas: &Canvas,
        content: impl FnOnce(&dyn Fn(f64, f64) -> (i32, i32)) -> Drawn,
    ) -> Drawn {
        let (x, x_name) = self.x;
        let (y, y_name) = self.y;
        let mut chart = ChartBuilder::on(canvas)
            .margin_top(self.top)
            .margin_left(self.left)
            .margin_right(self.right)
            .margin_bottom(MARGIN / 2)
            .x_label_area_size(FOOT - MARGIN / 2)
            .y_label_area_size(if y_name.is_empty() { 0 } else { y.gutter() })
            .build_cartesian_2d(x.clone(), y.clone())?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .bold_line_style(GRID)
            .axis_style(MUTED)
            .label_style(font(FontStyle::Normal))
            .x_label_formatter(&|tick| x.label(*tick))
            .y_label_formatter(&|tick| y.label(*tick))
            .x_desc(if x.is_log { format!("{x_name} (log scale)") } else { x_name.to_owned() })
            .y_desc(y_name)
            .draw()?;
        content(&|x, y| chart.backend_coord(&(x, y)))
    }
}
