//! Joins the budgets of each bot at one table, and labels the lines.

use tiny_sort::stable::sort_by;

use super::{MAX_CHARTS, Point};
use crate::report::chart::{MAX_SERIES, Series};
use crate::report::sections::{grouped, specs};

/// The lines for the cost with this index. Their labels begin with the table's `name`, if it has one.
pub(super) fn of(table: &[&Point], cost: usize, name: &str, files: &[String]) -> Vec<Series> {
    let known = table.iter().copied().filter(|point| point.costs[cost].is_some());
    let mut families = grouped(known, |point| specs::family(&point.spec));
    families.truncate(MAX_CHARTS * MAX_SERIES);
    let all: Vec<String> = families.iter().map(|(family, _)| family.clone()).collect();
    let labels: Vec<_> = families.iter().map(|(_, members)| shared_label(members)).collect();
    let mut lines = Vec::new();
    for ((family, members), label) in families.iter().zip(&labels) {
        let is_unique = labels.iter().filter(|other| *other == label).count() == 1;
        let bot = match label {
            Some(label) if is_unique => (*label).to_owned(),
            _ => specs::short_name(family, &all),
        };
        for (source, members) in by_source(members, files) {
            let mut words = vec![name, &source, &bot];
            words.retain(|word| !word.is_empty());
            let point = |point: &&Point| Some((point.costs[cost]?, point.strength));
            let mut points: Vec<_> = members.iter().filter_map(point).collect();
            sort_by(&mut points, |a, b| a.0.total_cmp(&b.0));
            lines.push(Series { label: words.join(": "), points });
        }
    }
    lines.truncate(MAX_CHARTS * MAX_SERIES);
    lines
}

/// A line must not go through one budget twice, so a bot whose budgets repeat gets a line for each file and
/// each seed.
fn by_source<'a>(members: &[&'a Point], files: &[String]) -> Vec<(String, Vec<&'a Point>)> {
    let repeats = grouped(members, |point| &point.spec).len() < members.len();
    let files_differ = members.iter().any(|point| point.file != members[0].file);
    let seeds_differ = |file| {
        let own: Vec<_> = members.iter().filter(|point| point.file == file).collect();
        own.iter().any(|point| point.seed != own[0].seed)
    };
    let sources =
        grouped(members.iter().copied(), |point| repeats.then_some((point.file, &point.seed)));
    let named = |(source, points): (Option<(usize, &String)>, _)| {
        let mut words = Vec::new();
        if let Some((file, seed)) = source {
            words.extend(files.get(file).filter(|_| files_differ).cloned());
            words.extend(seeds_differ(file).then(|| format!("seed {seed}")));
        }
        (words.join(", "), points)
    };
    sources.into_iter().take(MAX_CHARTS * MAX_SERIES).map(named).collect()
}

/// The label that all budgets of a bot have, but for the numbers that tell them apart.
fn shared_label<'a>(members: &[&'a Point]) -> Option<&'a str> {
    let name = |point: &'a Point| {
        let numbered = point.label.rsplit_once('#').filter(|(_, copy)| copy.parse::<u32>().is_ok());
        numbered.map_or(&*point.label, |(name, _)| name)
    };
    let first = name(members[0]);
    members.iter().all(|point| name(point) == first).then_some(first)
}
