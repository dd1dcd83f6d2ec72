//! Each entrant's strength and costs, with the table at which that strength holds.

use super::COSTS;
use crate::error::Result;
use crate::report::sections::run::ESTIMATE;
use crate::report::sections::{experiment, grouped, league, specs};
use crate::stats::Estimate;
use crate::store::sheet::{FileKind, ParsedRow, Unit, column};

/// Strengths can only be compared where these columns agree, and the opponents.
const SETTINGS: [&str; 5] =
    [column::RULES, column::ARMS, column::TEAM_SIZE, column::START, column::ARM];

pub(in crate::report::sections) struct Point {
    /// Where files are combined, this is the number of its own.
    pub(super) file: usize,
    pub(super) table: Table,
    pub(super) label: String,
    pub(super) spec: String,
    pub(super) seed: String,
    /// The levels of an experiment's factors, in words.
    pub(super) levels: Vec<String>,
    /// They are in the order of [`COSTS`].
    pub(super) costs: [Option<f64>; 2],
    pub(super) strength: Estimate,
}

pub(super) struct Table {
    settings: [String; 5],
    /// A league without a field has none.
    opponents: Vec<String>,
    /// It names the opponents in a few words.
    pub against: String,
    pub unit: Unit,
    pub par: Option<f64>,
}

impl Table {
    /// Without common opponents, a strength means something only within its own file.
    pub fn key(&self, file: usize) -> (&[String], &[String], Option<usize>) {
        (&self.settings, &self.opponents, self.opponents.is_empty().then_some(file))
    }
}

pub(in crate::report::sections) fn of_file(
    kind: FileKind,
    rows: &[ParsedRow],
) -> Result<Vec<Point>> {
    let has_cost = |row: &ParsedRow| COSTS.iter().any(|it| !row.text(it.0).is_empty());
    match kind {
        _ if !rows.iter().any(has_cost) => Ok(Vec::new()),
        FileKind::League => of_league(rows),
        FileKind::Experiment => of_experiment(rows),
        _ => Ok(Vec::new()),
    }
}

fn of_league(rows: &[ParsedRow]) -> Result<Vec<Point>> {
    let point = |(row, rating): (&ParsedRow, Estimate)| {
        let field = Some(row.text(column::FIELD)).filter(|field| !field.is_empty());
        let table = Table {
            settings: SETTINGS.map(|name| row.text(name).to_owned()),
            opponents: field.into_iter().map(str::to_owned).collect(),
            against: String::new(),
            unit: Unit::Elo,
            par: Some(0.0),
        };
        Point::new(row, table, rating)
    };
    league::ratings(rows)?.into_iter().map(|(row, mark)| point((row, mark.estimate))).collect()
}

fn of_experiment(rows: &[ParsedRow]) -> Result<Vec<Point>> {
    // A bot's copies in one cell say nothing new.
    let identity = [column::CELL, column::SPEC, column::ARM];
    let mut points = Vec::new();
    for (_, copies) in grouped(rows, |row| identity.map(|name| row.text(name))) {
        let row = copies[0];
        let mut opponents = specs::split(row.text(column::LINEUP), ',');
        let Some(own) = opponents.iter().position(|spec| *spec == row.text(column::SPEC)) else {
            continue;
        };
        opponents.remove(own);
        let mut names: Vec<String> = opponents.iter().map(|spec| specs::bot_name(spec)).collect();
        names.dedup();
        let table = Table {
            settings: SETTINGS.map(|name| row.text(name).to_owned()),
            opponents: opponents.into_iter().map(str::to_owned).collect(),
            against: format!("against {}", names.join(", ")),
            unit: Unit::Rate,
            par: row.optional(column::FAIR_SHARE)?,
        };
        points.push(Point::new(row, table, row.estimate(ESTIMATE)?)?);
    }
    Ok(points)
}

impl Point {
    pub fn of_file(self, file: usize) -> Self {
        Self { file, ..self }
    }

    pub(super) fn is_among_copies(&self) -> bool {
        self.table.unit == Unit::Rate && self.table.opponents.iter().all(|spec| *spec == self.spec)
    }

    fn new(row: &ParsedRow, table: Table, strength: Estimate) -> Result<Self> {
        let label = row.text(column::STRATEGY);
        let spec = Some(row.text(column::SPEC)).filter(|spec| !spec.is_empty()).unwrap_or(label);
        let mut levels = experiment::levels(row, &row.columns_from(column::FACTOR));
        let arm = row.text(column::ARM);
        levels.extend((!arm.is_empty()).then(|| format!("arm {arm}")));
        Ok(Self {
            file: 0,
            table,
            label: label.to_owned(),
            spec: spec.to_owned(),
            seed: row.text(column::SEED).to_owned(),
            levels,
            costs: [row.optional(COSTS[0].0)?, row.optional(COSTS[1].0)?],
            strength,
        })
    }
}
