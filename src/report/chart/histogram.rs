//! How often each length of game occurred.

use std::collections::BTreeMap;

use plotters::prelude::*;

use super::axis::{Axis, Frame};
use super::style::MARGIN;
use super::{Canvas, Chart, Drawn, style};
use crate::store::sheet::Unit;

const MAX_BARS: u64 = 50;

/// The number of games of each length.
pub(in crate::report) struct Histogram(pub BTreeMap<u64, u64>);

impl Chart for Histogram {
    fn height(&self, width: i32) -> i32 {
        190 + width / 5
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let shortest = self.0.keys().next().copied().unwrap_or(0);
        let longest = self.0.keys().next_back().copied().unwrap_or(0);
        let step = (longest - shortest) / MAX_BARS + 1;
        let games = self.0.values().sum::<u64>() as f64;
        let mut shares = BTreeMap::new();
        for (length, &count) in &self.0 {
            *shares.entry(length / step * step).or_insert(0.0) += count as f64 / games;
        }
        let tallest = shares.values().copied().fold(0.01, f64::max);
        let ends = [shortest / step * step, longest + step].map(|length| length as f64);
        let x_name = format!("Rolls per game, in bars of {step}");
        let frame = Frame {
            x: (Axis::around(ends, Unit::Count, width / 60), &x_name),
            y: (Axis::exact(0.0..1.05 * tallest, Unit::Rate, 8), "Share of games"),
            top: MARGIN,
            left: MARGIN / 2,
            right: 2 * MARGIN,
        };
        frame.draw(canvas, |pixel| {
            shares.iter().try_for_each(|(&from, &share)| {
                let (right, bottom) = pixel((from + step) as f64, 0.0);
                let corners = [pixel(from as f64, share), (right - 1, bottom)];
                canvas.draw(&Rectangle::new(corners, style::BLUE.filled()))
            })
        })
    }
}
