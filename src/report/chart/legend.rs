//! The key to a chart's lines. Short entries share a row.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::style::{LINE, MARGIN, height_of, plain, text_width, wrap, write};
use super::{Canvas, Drawn, style};

/// The room for a sample of the line.
const KEY: i32 = 32;

pub struct Legend {
    entries: Vec<Entry>,
    /// The chart itself begins below this height.
    pub bottom: i32,
}

struct Entry {
    series: usize,
    lines: Vec<String>,
    corner: (i32, i32),
}

impl Legend {
    /// There is a label for each series. An empty one gets no entry, and one that repeats gets a number.
    pub fn new<'a>(labels: impl Iterator<Item = &'a str>, width: i32) -> Self {
        let labels = distinct(labels);
        let room = width - 2 * MARGIN;
        let widest = labels.iter().map(|label| text_width(label)).fold(0, i32::max);
        let column_width = (KEY + widest + MARGIN).min(room);
        let mut entries = Vec::new();
        let mut corner = (MARGIN, MARGIN);
        let mut bottom = MARGIN;
        for (series, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_empty()) {
            if corner.0 + column_width > MARGIN + room {
                corner = (MARGIN, bottom);
            }
            let lines = wrap(label, room - KEY);
            bottom = bottom.max(corner.1 + height_of(&lines));
            entries.push(Entry { series, lines, corner });
            corner.0 += column_width;
        }
        Self { entries, bottom }
    }

    pub fn draw(&self, canvas: &Canvas) -> Drawn {
        for &Entry { series, ref lines, corner: (left, top) } in &self.entries {
            let middle = top + LINE / 2;
            let pen = style::colour(series).stroke_width(2);
            canvas.draw(&PathElement::new([(left, middle), (left + 24, middle)], pen))?;
            style::marker(canvas, series, (left + 12, middle))?;
            write(canvas, lines, &plain(HPos::Left), (left + KEY, top))?;
        }
        Ok(())
    }
}

fn distinct<'a>(labels: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for label in labels {
        let mut shown = label.to_owned();
        let mut copy = 1;
        while !label.is_empty() && taken.contains(&shown) {
            copy += 1;
            shown = format!("{label} ({copy})");
        }
        taken.push(shown);
    }
    taken
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_label_is_shown_twice() {
        let labels = distinct(["a", "a (2)", "a", "", "", "a"].into_iter());
        assert_eq!(labels, ["a", "a (2)", "a (3)", "", "", "a (4)"]);
    }
}
