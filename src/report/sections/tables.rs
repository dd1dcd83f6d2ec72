//! The tables of a file as a paper wants them: few columns, named in words, each value with its interval.

use super::{Numbers, grouped, league, measures, terms};
use crate::error::Result;
use crate::report::chart::{Score, Series};
use crate::stats::Estimate;
use crate::store::sheet::{FileKind, ParsedRow, Unit, column};

pub(in crate::report) struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
    /// So many columns at the left hold text, and the rest numbers.
    pub text_columns: usize,
}

impl Table {
    fn new(caption: &str, header: &[&str], rows: Vec<Vec<String>>, text_columns: usize) -> Self {
        Self {
            caption: caption.to_owned(),
            header: header.iter().map(|&it| it.to_owned()).collect(),
            rows,
            text_columns,
        }
    }

    pub(super) fn of_numbers(numbers: &Numbers) -> Self {
        let header = numbers.columns.iter().map(|column| heading(column)).collect();
        Self {
            caption: "Lengths of the games, in rolls.".to_owned(),
            header,
            rows: numbers.rows.clone(),
            text_columns: 0,
        }
    }
}

pub(super) fn of(kind: FileKind, rows: &[ParsedRow]) -> Result<Vec<Table>> {
    use column::*;
    let factors = rows[0].columns_from(FACTOR);
    let losses = "The chance of winning that is given away, in millionths of a win.";
    Ok(match kind {
        FileKind::Run | FileKind::Experiment => {
            let keys = [&[CELL][..], &factors, &[STRATEGY, ARM]].concat();
            let values: [&[&str]; 7] = [
                &[GAMES],
                &[WIN_RATE, CI_LOW, CI_HIGH],
                &[MEAN_ROLLS],
                &[UNFINISHED],
                &[FAULTS],
                &[EFFORT],
                &[MICROSECONDS],
            ];
            let rates =
                picked("Each entrant's win rate, with its 95% interval.", rows, &keys, &values)?;
            [rates].into_iter().chain(of_measures(rows, &factors)?).collect()
        }
        FileKind::Losses => {
            let values: [&[&str]; 4] = [
                &[GAMES],
                &[DECISION_LOSS, DECISION_LOSS_LOW, DECISION_LOSS_HIGH],
                &[GAME_LOSS, GAME_LOSS_LOW, GAME_LOSS_HIGH],
                &[MISTAKE_RATE],
            ];
            vec![picked(losses, rows, &[STRATEGY], &values)?]
        }
        FileKind::Mistakes => {
            let values: [&[&str]; 3] =
                [&[MISTAKES], &[GAME_LOSS, GAME_LOSS_LOW, GAME_LOSS_HIGH], &[SHARE]];
            vec![picked(losses, rows, &[STRATEGY, PLAYED, BETTER], &values)?]
        }
        FileKind::Board => vec![picked(
            "Landings and captures by place.",
            rows,
            &[CELL, STRATEGY, PLACE],
            &[&[LANDINGS], &[CAPTURES], &[CAPTURED]],
        )?],
        FileKind::League => of_league(rows)?,
        FileKind::Tuning | FileKind::Fit => of_tuning(rows)?,
        FileKind::Discovery => {
            let mut caption = "The terms, with the loss of those down to each row, in millionths of a win for one decision.".to_owned();
            caption += &match rows[0].shown(START_LOSS)?.as_str() {
                "" => " The start in the trial is greedy.".to_owned(),
                loss => format!(
                    " They are added to a formula that loses {loss}, which is the start in the trial."
                ),
            };
            let terms = picked(&caption, rows, &[TERMS, TERM, MEANING], &[&[WEIGHT], &[LOSS]])?;
            let tried = rows.iter().find(|row| !row.text(GAIN).is_empty());
            [terms].into_iter().chain(tried.map(of_trial).transpose()?).collect()
        }
        FileKind::Terms => {
            let row = |(curve, worth): (Series, Option<Estimate>)| {
                let is_tuned = |row: &&ParsedRow| {
                    row.text(PARAMETER_NAME) == curve.label && row.text(POINT) == "tuned"
                };
                let tuned =
                    rows.iter().find(is_tuned).map_or(Ok(String::new()), |row| row.shown(VALUE))?;
                Ok([curve.label, tuned]
                    .into_iter()
                    .chain(worth.map_or(Default::default(), |it| cells(it, Unit::Gap)))
                    .collect())
            };
            let rows = terms::terms(rows)?.into_iter().map(row).collect::<Result<_>>()?;
            vec![Table::new(
                "The points of win rate that are lost when one parameter is zero.",
                &["parameter", "tuned", "worth", INTERVAL],
                rows,
                1,
            )]
        }
        FileKind::Games | FileKind::Decisions => Vec::new(),
    })
}

pub(super) const INTERVAL: &str = "95% interval";

fn heading(column: &str) -> String {
    column.trim_start_matches(column::FACTOR).trim_end_matches("_ppm").replace('_', " ")
}

fn cells(Estimate { value, low, high }: Estimate, unit: Unit) -> [String; 2] {
    [unit.show(value), format!("{} to {}", unit.show(low), unit.show(high))]
}

/// Each of the `values` is one column, or three for an estimate. Those that say nothing are left out.
fn picked<'a>(
    caption: &str,
    rows: impl IntoIterator<Item = &'a ParsedRow>,
    keys: &[&str],
    values: &[&[&str]],
) -> Result<Table> {
    let rows: Vec<&ParsedRow> = rows.into_iter().collect();
    let mut table = Table::new(caption, &[], vec![Vec::new(); rows.len()], 0);
    let columns = keys.iter().map(std::slice::from_ref).chain(values.iter().copied());
    for (number, names) in columns.enumerate() {
        let is_count_of_trouble = [column::UNFINISHED, column::FAULTS].contains(&names[0]);
        if rows.iter().all(|row| {
            row.text(names[0]).is_empty() || is_count_of_trouble && row.text(names[0]) == "0"
        }) {
            continue;
        }
        table.text_columns += usize::from(number < keys.len());
        let measure = column::MEASURES.iter().position(|measure| measure == names);
        table.header.push(measure.map_or(heading(names[0]), |it| column::MEASURE_NAMES[it].into()));
        table.header.extend((names.len() == 3).then(|| INTERVAL.to_owned()));
        for (row, shown) in rows.iter().zip(&mut table.rows) {
            match *names {
                [value, _, _] if row.text(value).is_empty() => {
                    shown.extend([const { String::new() }; 2])
                }
                [value, low, high] => {
                    shown.extend(cells(row.estimate([value, low, high])?, Unit::of(value)))
                }
                [column::MEAN_ROLLS] => shown.push(
                    row.optional(names[0])?.map_or(String::new(), |rolls| Unit::Length.show(rolls)),
                ),
                _ => shown.push(row.shown(names[0])?),
            }
        }
    }
    Ok(table)
}

/// Each has a row for each cell, if the games were measured. One table would be too wide for a page.
fn of_measures(rows: &[ParsedRow], factors: &[&str]) -> Result<Vec<Table>> {
    const CAPTIONS: [&str; 2] = [
        "The length of the games in rolls, and the shares of dead rolls and forced moves, with 95% intervals.",
        "The choices at a decision, the changes of lead in a game, and the share of comebacks, with 95% intervals.",
    ];
    if !measures::are_in(rows) {
        return Ok(Vec::new());
    }
    let cells = grouped(rows, |row| row.text(column::CELL));
    let firsts: Vec<&ParsedRow> = cells.iter().map(|(_, rows)| rows[0]).collect();
    let keys = [&[column::CELL][..], factors].concat();
    let table = |(caption, measures): (&str, &[[&str; 3]])| {
        let values: Vec<&[&str]> = measures.iter().map(|names| &names[..]).collect();
        picked(caption, firsts.iter().copied(), &keys, &values)
    };
    let halves = column::MEASURES.chunks(column::MEASURES.len() / CAPTIONS.len());
    CAPTIONS.into_iter().zip(halves).map(table).collect()
}

/// Each rating has its strategy's costs beside it, if the file has them.
fn of_ratings(rows: &[ParsedRow]) -> Result<Table> {
    let caption = "Each strategy's rating in Elo, with its 95% interval.";
    let mut table = Table::new(caption, &["strategy", "Elo", INTERVAL], Vec::new(), 1);
    let is_filled = |name: &&str| rows.iter().any(|row| !row.text(name).is_empty());
    let costs: Vec<&str> =
        [column::EFFORT, column::MICROSECONDS].into_iter().filter(is_filled).collect();
    table.header.extend(costs.iter().map(|name| heading(name)));
    for (row, mark) in league::ratings(rows)? {
        let mut shown = vec![mark.label];
        shown.extend(cells(mark.estimate, Unit::Elo));
        for name in &costs {
            shown.push(row.shown(name)?);
        }
        table.rows.push(shown);
    }
    Ok(table)
}

fn of_league(rows: &[ParsedRow]) -> Result<Vec<Table>> {
    let ratings = of_ratings(rows)?;
    let grid = league::crosstable(rows)?;
    let shown = |score: &Option<Score>| {
        score.map_or(String::new(), |it| {
            let number =
                it.rate.map_or(Unit::Gap.show(it.lead), |rate| format!("{:.2}", 100.0 * rate));
            number + if it.is_significant { "*" } else { "" }
        })
    };
    let lines = grid.labels.iter().zip(&grid.scores).map(|(label, scores)| {
        [label.clone()].into_iter().chain(scores.iter().map(shown)).collect()
    });
    let header: Vec<&str> =
        [""].into_iter().chain(grid.labels.iter().map(String::as_str)).collect();
    let crosstable = Table::new(league::caption(rows), &header, lines.collect(), 1);
    Ok([ratings, crosstable].into_iter().filter(|table| !table.rows.is_empty()).collect())
}

fn of_tuning(rows: &[ParsedRow]) -> Result<Vec<Table>> {
    use column::*;
    let generation = |row: &&ParsedRow| row.number(GENERATION).map_or(0, |number| number as u64);
    let last = rows.iter().max_by_key(generation).unwrap_or(&rows[0]);
    let value = |name: &str| Ok(vec![name[PARAMETER.len()..].to_owned(), last.shown(name)?]);
    let values = last.columns_from(PARAMETER).into_iter().map(value).collect::<Result<_>>()?;
    let mut tables = vec![Table::new(
        "The parameters at the end of the search.",
        &["parameter", "value"],
        values,
        1,
    )];
    if !last.text(GAIN).is_empty() {
        tables.push(of_trial(last)?);
    }
    Ok(tables)
}

fn of_trial(row: &ParsedRow) -> Result<Table> {
    use column::*;
    let values: [&[&str]; 4] =
        [&[TRIAL_GAMES], &[START_WIN_RATE], &[TUNED_WIN_RATE], &[GAIN, GAIN_LOW, GAIN_HIGH]];
    let caption = match row.text(RESULT) {
        "start" => "The trial, after which the start was kept. The gain is in points.",
        _ => "The trial. The gain is in points.",
    };
    picked(caption, std::slice::from_ref(row), &[], &values)
}
