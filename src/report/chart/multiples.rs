//! Many small curves in a grid, to be seen at once.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use super::curves::draw_line;
use super::legend::Legend;
use super::style::{GRID, LINE, MARGIN, plain, text_width, wrap};
use super::{Canvas, Draw, Drawn, Series, style};
use crate::stats::Estimate;
use crate::store::sheet::Unit;

const PANEL: (i32, i32) = (170, 128);
/// Round the plot of a panel: for the ticks on its left and below it, and its title.
const GUTTER: i32 = 50;
const BAND: i32 = LINE + 6;
/// A longer curve has no markers.
const MAX_MARKERS: usize = 12;

pub(in crate::report) struct Multiples {
    pub panels: Vec<Panel>,
    /// Where several files share the panels, this has the label of each.
    pub legend: Vec<String>,
    pub x: Unit,
    /// With differences, each panel has a line at zero.
    pub y: Unit,
}

pub(in crate::report) struct Panel {
    pub title: String,
    /// They are in the order of the legend, and may be empty.
    pub lines: Vec<Vec<(f64, Estimate)>>,
}

impl Multiples {
    /// Each curve gets a panel, with its label as the title.
    pub fn new(curves: Vec<Series>, x: Unit, y: Unit) -> Self {
        let panel = |Series { label, points }| Panel { title: label, lines: vec![points] };
        Self { panels: curves.into_iter().map(panel).collect(), legend: Vec::new(), x, y }
    }

    fn legend(&self, width: i32) -> Legend {
        Legend::new(self.legend.iter().map(String::as_str), width)
    }

    fn columns(width: i32) -> i32 {
        (width / PANEL.0).max(1)
    }

    fn draw_panel(
        &self,
        canvas: &Canvas,
        panel: &Panel,
        (left, top): (i32, i32),
        width: i32,
    ) -> Drawn {
        let xs = (left + GUTTER, left + width - MARGIN);
        let ys = (top + PANEL.1 - BAND - 4, top + BAND);
        let has_zero = self.y == Unit::Gap;
        let heights = panel.lines.iter().flatten().flat_map(|(_, y)| [y.low, y.high]);
        let x = Axis::around(panel.lines.iter().flatten().map(|it| it.0), self.x, 3);
        let y = Axis::around(heights, self.y, 4);
        let title = wrap(&panel.title, (width - 2 * MARGIN) * 8 / 10);
        let title = title.first().map_or(String::new(), |first| {
            format!("{first}{}", if title.len() > 1 { "…" } else { "" })
        });
        let bold = style::font(FontStyle::Bold).pos(Pos::new(HPos::Left, VPos::Center));
        canvas.draw_text(&title, &bold, (left + MARGIN, top + LINE / 2 + 2))?;
        for (tick, label) in y.labels() {
            let height = y.map(&tick, ys);
            canvas.draw(&PathElement::new([(xs.0, height), (xs.1, height)], GRID))?;
            if text_width(&label) <= GUTTER - 2 {
                canvas.draw_text(&label, &plain(HPos::Right), (xs.0 - 4, height))?;
            }
        }
        let mut taken = left;
        for (tick, label) in x.labels() {
            let across = x.map(&tick, xs);
            let half = text_width(&label) / 2;
            if taken < across - half && across + half < left + width {
                canvas.draw_text(&label, &plain(HPos::Center), (across, ys.0 + LINE / 2 + 4))?;
                taken = across + half + 4;
            }
        }
        if has_zero {
            style::dashed(canvas, (xs.0, y.map(&0.0, ys)), (xs.1, y.map(&0.0, ys)))?;
        }
        for (series, points) in panel.lines.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
            let pixel = |across: f64, height: f64| (x.map(&across, xs), y.map(&height, ys));
            let line = draw_line(canvas, series, points, &pixel)?;
            if line.len() > MAX_MARKERS {
                continue;
            }
            let colour = style::colour(series);
            // A lone line marks its tuned value in a colour of its own.
            let tuned = if self.legend.is_empty() { 1 } else { series };
            for (&point, (_, height)) in line.iter().zip(points) {
                match has_zero && *height == Estimate::exact(0.0) {
                    true => style::marker(canvas, tuned, point)?,
                    false => canvas.draw(&Circle::new(point, 2, colour.filled()))?,
                }
            }
        }
        Ok(())
    }
}

impl Draw for Multiples {
    fn height(&self, width: i32) -> i32 {
        self.legend(width).bottom
            + PANEL.1 * self.panels.len().div_ceil(Self::columns(width) as usize) as i32
    }

    fn draw(&self, canvas: &Canvas, width: i32) -> Drawn {
        let legend = self.legend(width);
        legend.draw(canvas)?;
        let columns = Self::columns(width);
        (0..).zip(&self.panels).try_for_each(|(number, panel)| {
            let corner =
                (number % columns * (width / columns), legend.bottom + number / columns * PANEL.1);
            self.draw_panel(canvas, panel, corner, width / columns)
        })
    }
}
