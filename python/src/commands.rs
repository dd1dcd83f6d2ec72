//! The library's jobs: keywords become a request, and its results Python values.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fmt::Display;
use std::path::PathBuf;

use aggravation::lab::{
    Datum, Discover, Experiment, Lead, League, Number, Options, Played, Results, Run, Sprt, Train,
    Tune, Verdict, parse,
};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict};

use crate::bots::PythonBot;
use crate::errors::{bad_value, exception};
use crate::keywords::Keywords;
use crate::watch::watched;

/// The rows, the summary and the CSV file's bytes.
pub type Found<'py> = (Vec<Bound<'py, PyDict>>, String, Bound<'py, PyBytes>);

#[pyfunction]
pub fn simulate<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let mut options = given.options(bots)?;
    let mut run = Run::new(&given.value::<String>("strategies")?.unwrap_or_default());
    run.conditions = given.conditions(&mut options)?;
    run.games = given.parsed("games", parse::games)?;
    run.precision = given.parsed("precision", parse::precision)?;
    run.by_seat = given.word("by", parse::by_seat)?.unwrap_or(false);
    run.luck = given.value("luck")?;
    run.measures = given.value("measures")?.unwrap_or(false);
    found(listener.py(), &played(listener, options, |options| run.play(options))?)
}

#[pyfunction]
pub fn league<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let mut options = given.options(bots)?;
    let mut league = League::new(&given.value::<String>("strategies")?.unwrap_or_default());
    league.conditions = given.conditions(&mut options)?;
    league.field = given.value("field")?;
    league.games = given.parsed("games", parse::games)?;
    league.precision = given.parsed("precision", parse::precision)?;
    league.tables = given.value("tables")?;
    league.luck = given.value("luck")?;
    league.timing = given.value("timing")?.unwrap_or(false);
    found(listener.py(), &played(listener, options, |options| league.play(options))?)
}

/// With whether the first strategy is better, if that is settled.
#[pyfunction]
pub fn sprt<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<(Found<'py>, Option<bool>)> {
    let mut options = given.options(bots)?;
    let mut test = Sprt::new(&given.value::<String>("strategies")?.unwrap_or_default());
    test.conditions = given.conditions(&mut options)?;
    test.lead = match (given.parsed("elo", parse::leads)?, given.parsed("points", parse::leads)?) {
        (Some(_), Some(_)) => return Err(bad_value("give `elo` or `points`, not both".into())),
        (Some([h0, h1]), None) => Lead::Elo(h0, h1),
        (None, Some([h0, h1])) => Lead::Points(h0, h1),
        (None, None) => test.lead,
    };
    test.alpha = given.number("alpha")?.unwrap_or(test.alpha);
    test.beta = given.number("beta")?.unwrap_or(test.beta);
    test.games = given.parsed("games", parse::games)?;
    test.luck = given.value("luck")?;
    test.by_seat = given.word("by", parse::by_seat)?.unwrap_or(false);
    let results = played(listener, options, |options| test.play(options))?;
    Ok((found(listener.py(), &results)?, results.verdict.map(|verdict| verdict == Verdict::Better)))
}

/// It also gives the result's spec, and the values of its parameters.
#[pyfunction]
pub fn tune<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<(Found<'py>, String, Bound<'py, PyDict>)> {
    let mut options = given.options(bots)?;
    let mut tune = Tune::new(&given.value::<String>("strategy")?.unwrap_or_default());
    tune.conditions = given.conditions(&mut options)?;
    tune.against = given.value("against")?.unwrap_or(tune.against);
    tune.objective = given.word("objective", str::parse)?.unwrap_or_default();
    tune.games = given.parsed("games", parse::games)?;
    tune.generations = given.number("generations")?.unwrap_or(tune.generations);
    tune.eval = given.value("eval")?;
    tune.decisions = given.parsed("decisions", parse::games)?;
    tune.luck = given.value("luck")?;
    tune.terms = given.value("terms")?;
    tune.only = given.value("only")?.unwrap_or_default();
    tune.fix =
        given.value::<Vec<String>>("fix")?.iter().flatten().map(|it| parse::fix(it)).collect();
    let bounds = given.value::<BTreeMap<String, [f64; 2]>>("bound")?.unwrap_or_default();
    tune.bound = bounds.into_iter().map(|(key, [low, high])| (key, low..=high)).collect();
    tune.from_zero = given.value("from_zero")?.unwrap_or(false);
    tune.step = given.number("step")?.unwrap_or(tune.step);
    tune.save = given.value("save")?;
    let results = played(listener, options, |options| tune.play(options))?;
    let parameters = PyDict::new(listener.py());
    for (key, value) in &results.parameters {
        match value {
            Number::Whole(whole) => parameters.set_item(key, whole)?,
            Number::Real(real) => parameters.set_item(key, real)?,
        }
    }
    Ok((found(listener.py(), &results)?, results.spec.clone(), parameters))
}

/// It also gives the formula's text.
#[pyfunction]
pub fn discover<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<(Found<'py>, String)> {
    let mut options = given.options(bots)?;
    let mut discover = Discover::default();
    discover.conditions = given.conditions(&mut options)?;
    discover.from = given.value("strategy")?;
    discover.terms = given.number("terms")?;
    discover.card = given.value("card")?.unwrap_or(false);
    discover.against = given.value("against")?.unwrap_or(discover.against);
    discover.eval = given.value("eval")?;
    discover.decisions = given.parsed("decisions", parse::games)?;
    discover.games = given.parsed("games", parse::games)?.unwrap_or(discover.games);
    discover.save = given.value("save")?;
    let results = played(listener, options, |options| discover.play(options))?;
    Ok((found(listener.py(), &results)?, results.source.clone()))
}

#[pyfunction]
pub fn run<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let mut experiment = Experiment::new(&given.value::<String>("text")?.unwrap_or_default());
    experiment.file = given.value("experiment")?;
    experiment.games = given.parsed("games", parse::games)?;
    experiment.precision = given.parsed("precision", parse::precision)?;
    experiment.seed = given.parsed("seed", parse::seed)?;
    experiment.measures = given.value("measures")?.unwrap_or(false);
    experiment.timing = given.value("timing")?.unwrap_or(false);
    found(
        listener.py(),
        &played(listener, given.options(bots)?, |options| experiment.play(options))?,
    )
}

/// Gives the strategy that plays the weights, and the games that went into them.
#[pyfunction]
pub fn train(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<PyAny>,
) -> PyResult<(Option<String>, u64)> {
    let mut options = given.options(bots)?;
    let mut train = Train::default();
    if let Some(rules) = given.value::<String>("rules")? {
        train.rules = options.read_rules(&rules).map_err(exception)?;
    }
    train.team_size = given.number("team_size")?.unwrap_or(train.team_size);
    train.players = given.value("players")?.unwrap_or_default();
    train.arms = given.value("arms")?.unwrap_or_default();
    train.games = given.parsed("games", parse::games)?.unwrap_or(train.games);
    train.hidden = given.number("hidden")?.unwrap_or(train.hidden);
    train.lambda = given.number("lambda_")?.unwrap_or(train.lambda);
    train.rate = given.number("rate")?.unwrap_or(train.rate);
    train.exploration = given.number("exploration")?.unwrap_or(train.exploration);
    train.seed = given.parsed("seed", parse::seed)?.unwrap_or(train.seed);
    train.from = given.value("from_")?;
    train.teacher = given.value("teacher")?;
    train.adapt = given.value("adapt")?.unwrap_or(false);
    let results = played(listener, options, |options| train.play(options))?;
    Ok((results.spec(), results.games))
}

/// Replaces a CSV file in one step.
#[pyfunction]
pub fn write_csv(path: PathBuf, content: &[u8], listener: &Bound<PyAny>) -> PyResult<()> {
    let write = |options: &Options| aggravation::lab::write_csv(&path, content, options);
    watched(listener, Options::default(), write)?.map_err(exception)
}

/// The text of an experiment file.
#[pyfunction]
pub fn read_experiment(path: PathBuf) -> PyResult<String> {
    Ok(Experiment::read(path).map_err(exception)?.text)
}

/// The `sim` program. Returns its exit code.
#[pyfunction]
pub fn main(py: Python, words: Vec<OsString>) -> u8 {
    py.detach(|| aggravation::cli::main(words))
}

pub fn played<T: Send>(
    listener: &Bound<PyAny>,
    options: Options,
    job: impl FnOnce(&Options) -> Played<T> + Send,
) -> PyResult<Results<T>> {
    watched(listener, options, job)?.map_err(|failure| exception(failure.error))
}

pub fn found<'py>(py: Python<'py>, results: &Results<impl Display>) -> PyResult<Found<'py>> {
    let columns = results.columns();
    let mut rows = Vec::new();
    for row in results.rows() {
        let cells = PyDict::new(py);
        for column in &columns {
            cells.set_item(column, value(py, row.get(column))?)?;
        }
        rows.push(cells);
    }
    Ok((rows, results.to_string(), PyBytes::new(py, &results.csv())))
}

fn value(py: Python, datum: &Datum) -> PyResult<Py<PyAny>> {
    match datum {
        Datum::Empty => Ok(py.None()),
        Datum::Whole(number) => number.into_py_any(py),
        Datum::Text(text) => text.into_py_any(py),
        // Rounded as the CSV is, so that both give the same numbers.
        _ => datum.to_string().parse().unwrap_or(f64::NAN).into_py_any(py),
    }
}
