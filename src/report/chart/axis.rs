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
    /// Only a logarithmic axis has this. A zero is drawn there.
    log_floor: Option<f64>,
}

impl Axis {
    /// A linear axis that shows all the values, with a little air at each end. If they are all whole
    /// numbers, so are its ticks.
    pub fn around(values: impl IntoIterator<Item = f64>, unit: Unit, max_ticks: i32) -> Self {
        let values: Vec<f64> = values.into_iter().collect();
        let is_plain = matches!(unit, Unit::Number | Unit::Loss | Unit::Elo);
        let is_whole = is_plain && values.iter().all(|value| value.fract() == 0.0);
        let unit = if is_whole { Unit::Count } else { unit };
        let (low, high) = extent(values);
        let is_flat = high - low <= 1e-7 * high.abs().max(1e-3);
        let least_air = if unit == Unit::Count { 0.5 } else { 0.01 };
        let air = if is_flat { (0.05 * high.abs()).max(least_air) } else { 0.06 * (high - low) };
        Self::exact(low - air..high + air, unit, max_ticks)
    }

    pub fn exact(range: Range<f64>, unit: Unit, max_ticks: i32) -> Self {
        let at_most = |most| match unit {
            Unit::Count => whole_ticks(&range, most),
            _ => RangedCoordf64::from(range.clone()).key_points(most),
        };
        // One tick gives no scale, so a short axis may get more than it asked for.
        let mut choices = (max_ticks.max(3) as usize..).take(4).map(at_most);
        let ticks = choices.find(|ticks| ticks.len() >= 2).unwrap_or_else(|| at_most(3));
        Self { range, ticks, unit, log_floor: None }
    }

    /// A logarithmic axis with ticks at powers of ten, and on a short one at 2 and 5 times those. A value
    /// of zero gets a tick of its own, well to the left of all others.
    pub fn by_decades(values: &[f64], max_ticks: i32) -> Self {
        /// A tick that is within this many decades beyond the values is taken in.
        const REACH: f64 = 0.4;
        let positive = values.iter().filter(|&&value| value > 0.0);
        let (mut low, mut high) = extent(positive.map(|&value| libm::log10(value)));
        let has_zero = values.contains(&0.0);
        let factors: &[f64] = if high - low < 1.5 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = (low.floor() as i32 - 1..=high.ceil() as i32).map(|it| libm::exp10(it.into()));
        let mut ticks: Vec<f64> =
            powers.flat_map(|it| factors.iter().map(move |by| by * it)).collect();
        ticks.retain(|&tick| (low - REACH..=high + REACH).contains(&libm::log10(tick)));
        let room = max_ticks.max(4) as usize - usize::from(has_zero);
        let step = ticks.len().div_ceil(room).max(1);
        let mut ticks: Vec<f64> = ticks.into_iter().step_by(step).collect();
        (low, high) = extent(ticks.iter().map(|&tick| libm::log10(tick)).chain([low, high]));
        if has_zero {
            ticks.insert(0, 0.0);
            low -= 0.2 * (high - low);
        }
        let air = 0.05 * (high - low);
        let range = libm::exp10(low - air)..libm::exp10(high + air);
        Self { range, ticks, unit: Unit::Cost, log_floor: Some(libm::exp10(low)) }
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
        Some(Self { range: low / air..high * air, ticks, unit: Unit::Number, log_floor: Some(low) })
    }

    /// An axis with no ticks, for rows that are placed by hand.
    pub fn blank() -> Self {
        Self { range: 0.0..1.0, ticks: Vec::new(), unit: Unit::Text, log_floor: None }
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
            Unit::Cost if tick >= 1e6 => (tick / 1e6, "M"),
            Unit::Cost if tick >= 1e3 => (tick / 1e3, "k"),
            _ => (tick, ""),
        };
        // Rounding hides the error of binary fractions, and adding 0 the sign of -0.
        format!("{}{sign}", (value * 1e9).round() / 1e9 + 0.0).replace('-', "−")
    }
}

/// At most so many multiples of a round step, which is 1, 2 or 5 times a power of ten.
fn whole_ticks(range: &Range<f64>, most: usize) -> Vec<f64> {
    let powers = (0..f64::MAX_10_EXP).map(|power| libm::exp10(power.into()));
    let mut steps = powers.flat_map(|power| [power, 2.0 * power, 5.0 * power]);
    let count = |step: f64| (range.end / step).floor() - (range.start / step).ceil() + 1.0;
    let Some(step) = steps.find(|&step| count(step) <= most as f64) else { return Vec::new() };
    let first = (range.start / step).ceil();
    (0..count(step) as usize).map(|tick| (first + tick as f64) * step).collect()
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let ends = values.into_iter().map(|value| (value, value));
    ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0))
}

impl Ranged for Axis {
    type FormatOption = DefaultFormatting;
    type ValueType = f64;

    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let scale = |value| if self.log_floor.is_some() { libm::log(value) } else { value };
        let start = scale(self.range.start);
        let end = scale(self.range.end);
        let value = self.log_floor.filter(|_| *value <= 0.0).unwrap_or(*value);
        from + ((scale(value) - start) / (end - start) * f64::from(to - from)).round() as i32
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
        let scale = if x.log_floor.is_some() { " (log scale)" } else { "" };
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
            .x_desc(format!("{x_name}{scale}"))
            .y_desc(y_name)
            .draw()?;
        content(&|x, y| chart.backend_coord(&(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> Vec<String> {
        axis.labels().map(|(_, label)| label).collect()
    }

    #[test]
    fn whole_numbers_get_whole_ticks() {
        for low in -12..40 {
            for (span, max_ticks) in (0..12).flat_map(|span| [(span, 3), (span, 12)]) {
                let ends = [low, low + span].map(f64::from);
                let labels = labels(&Axis::around(ends, Unit::Number, max_ticks));
                assert!(labels.len() > usize::from(span > 0), "{ends:?}: {labels:?}");
                assert!(labels.iter().all(|label| !label.contains('.')), "{ends:?}: {labels:?}");
            }
        }
        assert!(labels(&Axis::around([1.0, 1.5], Unit::Number, 8)).contains(&"1.2".to_owned()));
    }

    #[test]
    fn costs_get_powers_of_ten_and_a_place_for_zero() {
        let axis = Axis::by_decades(&[0.0, 2.6, 250_000.0], 12);
        assert_eq!(labels(&axis), ["0", "10", "100", "1k", "10k", "100k"]);
        let pixels = [0.0, 2.6, 10.0, 100.0, 1000.0].map(|value| axis.map(&value, (0, 1000)));
        assert!(0 < pixels[0] && pixels[0] + 50 < pixels[1], "{pixels:?}");
        assert!((2 * pixels[3] - pixels[2] - pixels[4]).abs() <= 1, "{pixels:?}");
        assert_eq!(labels(&Axis::by_decades(&[0.02, 0.03], 6)), ["0.01", "0.02", "0.05"]);
        assert_eq!(labels(&Axis::by_decades(&[0.0], 12)), ["0", "0.5", "1", "2", "5", "10", "20"]);
    }
}
