//! The settings of a run, read back from its results.

use std::path::Path;

use crate::error::{Result, bad_input, ensure};
use crate::lab::driver::State;
use crate::lab::study::{Form, Study};
use crate::lab::{Conditions, Dice, Entry, Match, parse, signature};
use crate::store::outputs::Checkpoint;
use crate::store::sheet::{ParsedRow, Reader, column, place};
use crate::strategy::{Catalogue, EvaluatorSpec, syntax};
use crate::system::{Note, Phase, Work};

/// The columns that decide a run's games.
const SETTINGS: [&str; 5] =
    [column::LINEUP, column::RULES, column::ARMS, column::START, column::SEED];

/// `cell` picks one run of an experiment. A note says if the run ended before `game`.
/// The evaluators are those that the run names.
pub(super) fn read(
    path: &Path,
    cell: Option<u64>,
    game: u64,
    catalogue: &Catalogue,
    work: &Work,
) -> Result<(Match, Vec<EvaluatorSpec>)> {
    let _reading = work.busy(Phase::Reading);
    let rows = Reader::open(path, work)?;
    let run = rows.all().and_then(|rows| {
        let rows = one_run(rows, cell)?;
        let table = match_of(&rows, game, catalogue, work)?;
        check_bots(path, &table, work)?;
        let specs = table.entries.iter().flat_map(|entry| &entry.members);
        let mut evaluators: Vec<_> = specs.filter_map(|spec| spec.evaluator.clone()).collect();
        evaluators.extend(catalogue.evaluator(rows[0].text(column::LUCK)).ok());
        Ok((table, evaluators))
    });
    run.map_err(|error| error.within(place(path)))
}

/// A result knows a caller's own bot only by its name, but its checkpoint knows how that bot played.
fn check_bots(path: &Path, matchup: &Match, work: &Work) -> Result<()> {
    let stored = Checkpoint::of_result(path, work).and_then(|text| Study::from_text(&text).ok());
    match stored.filter(|study| study.form == Form::Run) {
        Some(study) => signature::check_unchanged(&study.signatures, matchup, work),
        None => Ok(()),
    }
}

fn match_of(rows: &[ParsedRow], game: u64, catalogue: &Catalogue, work: &Work) -> Result<Match> {
    let row = &rows[0];
    ensure!(
        row.text(column::GENERATION).is_empty(),
        "it is the history of a tuning, not of one run"
    );
    if let Some(column) = SETTINGS.into_iter().find(|column| row.text(column).is_empty()) {
        return Err(bad_input!(
            "it has no `{column}`: pass the results of a run or an experiment, with all their columns, or a league's file of tables"
        ));
    }
    let conditions = Conditions {
        rules: row.text(column::RULES).parse()?,
        arms: Some(parse::arms(row.text(column::ARMS))?),
        start: Some(row.text(column::START).to_owned()),
        seed: row.seed()?,
        // Results of release 0.1.0 do not say.
        dice: Some(row.text(column::DICE))
            .filter(|it| !it.is_empty())
            .map_or(Ok(Dice::Shared), str::parse)?,
        ..Conditions::default()
    };
    let mut entries =
        Entry::parse_all(row.text(column::LINEUP), None, &catalogue.for_stored_specs())?;
    let is_safe =
        entries.iter().flat_map(|entry| &entry.members).all(|spec| !spec.runs_a_program());
    if !is_safe {
        let setting = |column| {
            (
                if column == column::LINEUP { "strategies" } else { column },
                Some(row.text(column).replace(char::is_control, "\u{fffd}")),
            )
        };
        let settings =
            SETTINGS.into_iter().chain([column::DICE]).filter(|it| !row.text(it).is_empty());
        let note = Note::from("this result has a bot that is a program");
        work.note(note.with_remedy(
            "replay it, if you trust that, in place of the file",
            settings.map(setting).collect(),
        ));
    }
    ensure!(is_safe, "its lineup runs a program, which is never started from a file");
    restore_labels(&mut entries, rows)?;
    if row
        .optional(column::BLOCKS)?
        .is_some_and(|blocks| game >= blocks as u64 * entries.len() as u64)
    {
        work.note(format!("the run ended before game {game}, which a longer one would play"));
    }
    Match::between(entries, &conditions)
}

/// The rows of one run. There is at least one.
fn one_run(rows: Vec<ParsedRow>, cell: Option<u64>) -> Result<Vec<ParsedRow>> {
    let cell_of = |row: &ParsedRow| Ok(row.optional(column::CELL)?.map(|cell| cell as u64));
    let cells = rows.iter().map(cell_of).collect::<Result<Vec<_>>>()?;
    let remedy = match (cells.iter().flatten().min(), cells.iter().flatten().max()) {
        (Some(first), Some(last)) => format!("choose a cell, from {first} to {last}"),
        _ if cell.is_some() => "it is no experiment, so name no cell".to_owned(),
        _ => {
            "keep the rows of one, or give its strategies and seed in place of the file".to_owned()
        }
    };
    let wanted = rows.into_iter().zip(cells).filter(|(_, own)| cell.is_none() || *own == cell);
    let rows: Vec<ParsedRow> = wanted.map(|(row, _)| row).collect();
    ensure!(!rows.is_empty(), "it has no cell `{}`: {remedy}", cell.unwrap_or_default());
    let is_alike = |row: &ParsedRow| {
        SETTINGS.iter().chain([&column::DICE]).all(|it| row.text(it) == rows[0].text(it))
    };
    ensure!(rows.iter().all(is_alike), "it holds several runs: {remedy}");
    Ok(rows)
}

/// A lineup has no labels, but each entrant's own row has.
fn restore_labels(entries: &mut [Entry], rows: &[ParsedRow]) -> Result<()> {
    let mut taken = Vec::new();
    for (entry, spec) in entries.iter_mut().zip(syntax::split(rows[0].text(column::LINEUP), ',')?) {
        let own_rows = rows.iter().filter(|row| row.text(column::SPEC) == spec);
        let mut labels = own_rows.map(|row| row.text(column::STRATEGY));
        if let Some(label) = labels.find(|it| !taken.contains(it) && !it.contains(char::is_control))
        {
            label.clone_into(&mut entry.label);
            taken.push(label);
        }
    }
    Ok(())
}
