//! Strength against cost, with a line for each bot through its budgets.

use tiny_sort::stable::sort_by;

use super::run::ESTIMATE;
use super::{Figure, grouped, league, specs};
use crate::error::Result;
use crate::report::chart::{Chart, Curves, MAX_SERIES, Series};
use crate::stats::Estimate;
use crate::store::sheet::{ParsedRow, Unit, column};

/// Each measure of cost has a column, a word for the title, and a name for its axis.
const COSTS: [(&str, &str, &str); 2] = [
    (column::EFFORT, "effort", "Effort for one decision"),
    (column::MICROSECONDS, "time", "Microseconds for one decision"),
];
/// An experiment gets charts for at most this many tables, and each has at most this many.
const MAX_CHARTS: usize = 10;
/// Win rates can only be compared where these columns agree, and the opponents.
const TABLE: [&str; 5] =
    [column::RULES, column::ARMS, column::TEAM_SIZE, column::START, column::ARM];

/// Strengths that can be compared with each other.
struct Comparison<'a> {
    points: Vec<(&'a ParsedRow, Estimate)>,
    /// The name and unit of the strength.
    scale: (String, Unit),
    par: Option<f64>,
    /// It is added to the title.
    detail: String,
    caption: &'static str,
}

pub fn of_league(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let ratings = league::ratings(rows)?.into_iter();
    let comparison = Comparison {
        points: ratings.map(|(row, mark)| (row, mark.estimate)).collect(),
        scale: ("Elo".to_owned(), Unit::Elo),
        par: Some(0.0),
        detail: String::new(),
        caption: "Ratings with 95% intervals. A line joins the budgets of one bot.",
    };
    comparison.figures()
}

/// Each set of opponents that has met entrants of different cost at one table gets its own charts.
pub fn of_experiment(cells: &[Vec<&ParsedRow>]) -> Result<Vec<Figure>> {
    let rows = cells.iter().flatten().copied();
    let mut tables = grouped(rows, |row| (opponents(row), TABLE.map(|name| row.text(name))));
    tables.retain(|((opponents, _), rows)| {
        let differs = |name| rows.iter().any(|row| row.text(name) != rows[0].text(name));
        !opponents.is_empty() && differs(column::SPEC) && COSTS.iter().any(|it| differs(it.0))
    });
    tables.truncate(MAX_CHARTS);
    let all_opponents: Vec<String> =
        tables.iter().flat_map(|((specs, _), _)| specs.iter().map(|&it| it.to_owned())).collect();
    let mut figures = Vec::new();
    for ((opponents, _), rows) in &tables {
        let mut names: Vec<String> =
            opponents.iter().map(|spec| specs::short_name(spec, &all_opponents)).collect();
        names.dedup();
        let against = format!("against {}", names.join(", "));
        let details = [vec![against.clone()], shared_levels(rows)].concat();
        let point = |&row| Ok((row, ParsedRow::estimate(row, ESTIMATE)?));
        let comparison = Comparison {
            points: rows.iter().map(point).collect::<Result<_>>()?,
            scale: (axis_name(&against), Unit::Rate),
            par: rows[0].optional(column::FAIR_SHARE)?,
            detail: if tables.len() > 1 {
                format!(": {}", details.join(", "))
            } else {
                String::new()
            },
            caption: "Win rates with 95% intervals. A line joins the budgets of one bot, and the dashed line is par.",
        };
        figures.extend(comparison.figures()?);
    }
    Ok(figures)
}

/// The specs of the other entrants at a row's table.
fn opponents(row: &ParsedRow) -> Vec<&str> {
    let mut lineup = specs::split(row.text(column::LINEUP), ',');
    match lineup.iter().position(|spec| *spec == row.text(column::SPEC)) {
        Some(own) => drop(lineup.remove(own)),
        None => lineup.clear(),
    }
    lineup
}

/// The levels of the factors in which these rows agree, and their arm if they have one.
fn shared_levels(rows: &[&ParsedRow]) -> Vec<String> {
    let mut factors = rows[0].columns_from(column::FACTOR);
    factors.retain(|factor| rows.iter().all(|row| row.text(factor) == rows[0].text(factor)));
    let mut levels = super::experiment::levels(rows[0], &factors);
    let arm = rows[0].text(column::ARM);
    levels.extend((!arm.is_empty()).then(|| format!("arm {arm}")));
    levels
}

/// A longer name would not fit beside the chart.
fn axis_name(against: &str) -> String {
    const LONGEST: usize = 28;
    if against.len() <= LONGEST { format!("Win rate {against}") } else { "Win rate".to_owned() }
}

impl Comparison<'_> {
    fn figures(&self) -> Result<Vec<Figure>> {
        let mut figures = Vec::new();
        for (cost, word, axis) in COSTS {
            let mut lines = self.lines(cost)?.into_iter().peekable();
            let is_unknown = |(row, _): &(&ParsedRow, _)| row.text(cost).is_empty();
            let gaps = match self.points.iter().any(is_unknown) {
                true => " A bot whose cost is not known is left out.",
                false => "",
            };
            while lines.peek().is_some() {
                let chart = Curves {
                    x: (axis.to_owned(), Unit::Cost),
                    y: self.scale.clone(),
                    par: self.par,
                    series: lines.by_ref().take(MAX_SERIES).collect(),
                };
                let title = format!("Strength against {word}{}", self.detail);
                let caption = format!("{}{gaps}", self.caption);
                figures.push(Figure::new(title, caption, Chart::Curves(chart)));
            }
        }
        Ok(figures)
    }

    fn lines(&self, cost: &str) -> Result<Vec<Series>> {
        let known = self.points.iter().filter(|(row, _)| !row.text(cost).is_empty());
        let mut families = grouped(known, |(row, _)| match row.text(column::SPEC) {
            "" => row.text(column::STRATEGY).to_owned(),
            spec => specs::family(spec),
        });
        families.truncate(MAX_CHARTS * MAX_SERIES);
        let all: Vec<String> = families.iter().map(|(family, _)| family.clone()).collect();
        let labels: Vec<_> = families.iter().map(|(_, members)| shared_label(members)).collect();
        let mut lines = Vec::new();
        for ((family, members), label) in families.iter().zip(&labels) {
            let is_unique = labels.iter().filter(|other| *other == label).count() == 1;
            let label = match label {
                Some(label) if is_unique => (*label).to_owned(),
                _ => specs::short_name(family, &all),
            };
            let point = |(row, strength): &&(&ParsedRow, _)| Ok((row.number(cost)?, *strength));
            let mut points = members.iter().map(point).collect::<Result<Vec<_>>>()?;
            sort_by(&mut points, |a, b| a.0.total_cmp(&b.0));
            lines.push(Series { label, points });
        }
        Ok(lines)
    }
}

/// The label that all budgets of a bot have, but for the numbers that tell them apart.
fn shared_label<'a>(members: &[&(&'a ParsedRow, Estimate)]) -> Option<&'a str> {
    let name = |row: &'a ParsedRow| {
        let label = row.text(column::STRATEGY);
        let numbered = label.rsplit_once('#').filter(|(_, copy)| copy.parse::<u32>().is_ok());
        numbered.map_or(label, |(name, _)| name)
    };
    let first = name(members[0].0);
    members.iter().all(|(row, _)| name(row) == first).then_some(first)
}
