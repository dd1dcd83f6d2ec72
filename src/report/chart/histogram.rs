//! How often each length of game occurred.

use std::collections::BTreeMap;

use plotters::prelude::*;

use super::axis::{Axis, Frame};
use super::legend::Legend;
use super::style::MARGIN;
use super::{Canvas, Draw, Drawn, style};
use crate::store::sheet::Unit;

const MAX_BARS: u64 = 50;

/// Each series has a label, and the number of games of each length. A lone one is drawn as bars, and
/// several as outlines.
pub(in crate::report) struct Histogram(pub Vec<(String, BTreeMap<u64, u64>)>);

impl Histogram {
    fn legend(&self, width: i32) -> Legend {
        Legend::new(self.0.iter().map(|(label, _)| &**label), width)
    }
}

impl Draw for Histogram {
    fn height(&self, width: i32) -> i32 {
        self.legend(width).bottom + 190 + width / 5
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let legend = self.legend(width);
        legend.draw(canvas)?;
        let lengths = || self.0.iter().flat_map(|(_, counts)| counts.keys().copied());
        let shortest = lengths().min().unwrap_or(0);
        let longest = lengths().max().unwrap_or(0);
        let step = (longest - shortest) / MAX_BARS + 1;
        let starts: Vec<u64> = (shortest / step..=longest / step).map(|bar| bar * step).collect();
        let all_shares: Vec<Vec<f64>> =
            self.0.iter().map(|(_, counts)| shares(counts, &starts, step)).collect();
        let tallest = all_shares.iter().flatten().copied().fold(0.01, f64::max);
        let ends = [starts[0], longest + step].map(|length| length as f64);
        let x_name = format!("Rolls per game, in bars of {step}");
        let frame = Frame {
            x: (Axis::around(ends, Unit::Count, width / 60), &x_name),
            y: (Axis::exact(0.0..1.05 * tallest, Unit::Rate, 8), "Share of games"),
            top: legend.bottom + MARGIN,
            left: MARGIN / 2,
            right: 2 * MARGIN,
        };
        frame.draw(canvas, |pixel| {
            for (series, shares) in all_shares.iter().enumerate() {
                let top = |(&from, &share): (&u64, &f64)| {
                    [pixel(from as f64, share), pixel((from + step) as f64, share)]
                };
                let tops: Vec<_> = starts.iter().zip(shares).map(top).collect();
                match self.0.len() {
                    1 => draw_bars(canvas, &tops, pixel(0.0, 0.0).1)?,
                    _ => draw_outline(canvas, series, &tops)?,
                }
            }
            Ok(())
        })
    }
}

/// The share of the games in each bar.
fn shares(counts: &BTreeMap<u64, u64>, starts: &[u64], step: u64) -> Vec<f64> {
    let games = counts.values().sum::<u64>() as f64;
    let in_bar = |&from: &u64| counts.range(from..from + step).map(|it| it.1).sum::<u64>();
    starts.iter().map(|from| in_bar(from) as f64 / games).collect()
}

fn draw_bars(canvas: &Canvas, tops: &[[(i32, i32); 2]], bottom: i32) -> Drawn {
    for &[left, right] in tops.iter().filter(|top| top[0].1 < bottom) {
        canvas.draw(&Rectangle::new([left, (right.0 - 1, bottom)], style::BLUE.filled()))?;
    }
    Ok(())
}

/// The tallest bar gets the series' marker.
fn draw_outline(canvas: &Canvas, series: usize, tops: &[[(i32, i32); 2]]) -> Drawn {
    canvas.draw(&PathElement::new(tops.as_flattened(), style::colour(series).stroke_width(2)))?;
    let Some([left, right]) = tops.iter().min_by_key(|top| top[0].1) else { return Ok(()) };
    style::marker(canvas, series, (left.0.midpoint(right.0), left.1))
}
