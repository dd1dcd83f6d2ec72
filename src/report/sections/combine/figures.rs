//! Draws the figures that several files have in common into one chart each.

use crate::report::chart::{Chart, Curves, MAX_SERIES, MarkGroup, Multiples, Panel};
use crate::report::sections::run::colour_by_label;
use crate::report::sections::{Figure, grouped};

/// `files` has the figures of each file, and `names` its name.
pub(super) fn shared(names: &[String], files: impl Iterator<Item = Vec<Figure>>) -> Vec<Figure> {
    let all = names.iter().zip(files);
    let all = all.flat_map(|(name, figures)| figures.into_iter().map(move |it| (name, it)));
    let mut shared: Vec<Figure> = Vec::new();
    for (_, alike) in grouped(all, |(_, figure)| figure.title.clone()) {
        let first = shared.len();
        for (name, figure) in alike {
            let figure = named(figure, name);
            let rest = match shared[first..].last_mut() {
                Some(latest) => add(latest, figure),
                None => Some(figure),
            };
            shared.extend(rest);
        }
    }
    shared
}

/// Writes the file's name into the figure.
fn named(mut figure: Figure, name: &str) -> Figure {
    let add_name = |text: &mut String| {
        *text = if text.is_empty() { name.to_owned() } else { format!("{name}: {text}") };
    };
    match &mut figure.chart {
        Chart::Curves(chart) => chart.series.iter_mut().for_each(|it| add_name(&mut it.label)),
        Chart::Histogram(chart) => chart.0.iter_mut().for_each(|(label, _)| add_name(label)),
        Chart::Intervals(chart) => chart.groups.iter_mut().for_each(|it| add_name(&mut it.title)),
        Chart::Multiples(chart) => chart.legend = vec![name.to_owned()],
        Chart::SideBySide(chart) => chart.groups.iter_mut().for_each(|it| add_name(&mut it.title)),
        Chart::HeatMap(_) => figure.title = format!("{}: {name}", figure.title),
    }
    figure
}

/// Draws `other` into `figure`. If that chart has no room for it, it is given back.
fn add(figure: &mut Figure, mut other: Figure) -> Option<Figure> {
    match (&mut figure.chart, &mut other.chart) {
        (Chart::Curves(own), Chart::Curves(new))
            if own.x == new.x
                && own.y == new.y
                && own.series.len() + new.series.len() <= MAX_SERIES =>
        {
            add_curves(own, new);
        }
        (Chart::Histogram(own), Chart::Histogram(new)) if own.0.len() < MAX_SERIES => {
            own.0.append(&mut new.0);
        }
        (Chart::Intervals(own), Chart::Intervals(new)) => {
            let is_coloured = |group: &MarkGroup| group.marks.iter().any(|mark| mark.series > 0);
            own.groups.append(&mut new.groups);
            if own.groups.iter().any(is_coloured) {
                colour_by_label(&mut own.groups);
            }
        }
        (Chart::Multiples(own), Chart::Multiples(new)) if own.legend.len() < MAX_SERIES => {
            add_panels(own, new);
        }
        (Chart::SideBySide(own), Chart::SideBySide(new)) => own.groups.append(&mut new.groups),
        _ => return Some(other),
    }
    // The longer caption has a remark that the other lacks.
    if other.caption.len() > figure.caption.len() {
        figure.caption = other.caption;
    }
    figure.caveat = figure.caveat.or(other.caveat);
    None
}

fn add_curves(own: &mut Curves, new: &mut Curves) {
    own.series.append(&mut new.series);
    own.par = own.par.filter(|_| own.par == new.par);
}

fn add_panels(own: &mut Multiples, new: &mut Multiples) {
    let earlier = own.legend.len();
    own.legend.append(&mut new.legend);
    for Panel { title, lines } in new.panels.drain(..) {
        let known = own.panels.iter().position(|panel| panel.title == title);
        let place = known.unwrap_or_else(|| {
            own.panels.push(Panel { title, lines: Vec::new() });
            own.panels.len() - 1
        });
        own.panels[place].lines.resize(earlier, Vec::new());
        own.panels[place].lines.extend(lines);
    }
}
