//! The library's close looks at positions, games and bots.

use std::path::PathBuf;

use aggravation::analysis::{Analyse, Loss, Play, Question, Replay, Source};
use aggravation::env::{self, DecisionRecord, Encoded, Encoding};
use aggravation::lab::{Conditions, Options, parse};
use aggravation::report::PlayView;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arrays;
use crate::bots::PythonBot;
use crate::commands::{Found, found, played};
use crate::errors::{bad_value, exception};
use crate::game::Game;
use crate::keywords::Keywords;
use crate::watch::{watched, watched_asking};

#[pyfunction]
pub fn evaluate<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let mut options = given.options(bots)?;
    let positions = given.positions(&mut options)?;
    let eval = given.value::<String>("eval")?.unwrap_or("auto".to_owned());
    let from_mover = given.value("from_mover")?.unwrap_or(false);
    let (chances, sides) =
        watched(listener, options, |options| positions.evaluate(&eval, from_mover, options))?
            .map_err(exception)?;
    arrays::table(listener.py(), chances, sides)
}

#[pyfunction]
pub fn observe<'py>(py: Python<'py>, given: Keywords) -> PyResult<Bound<'py, PyArray2<i8>>> {
    let (cells, width) =
        env::observe(&given.positions(&mut Options::default())?).map_err(exception)?;
    arrays::table(py, cells, width)
}

/// A record's position, roll, move, choices and whether it won.
type Cells = (String, Option<f64>, String, Option<f64>, Option<f64>);

#[derive(FromPyObject)]
pub enum Records {
    File(PathBuf),
    Rows(Vec<Cells>),
}

/// In the order of the fields of `Encoded`.
#[pyfunction]
pub fn encode<'py>(
    records: Records,
    game: Option<&Game>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyTuple>> {
    let py = listener.py();
    let mut encoded = Encoded { game: game.map(|game| game.0.clone()), ..Encoded::default() };
    watched(listener, Options::default(), |options| match &records {
        Records::File(path) => encoded.read(path, options).map_err(exception),
        Records::Rows(rows) => (0..).zip(rows).try_for_each(
            |(number, &(ref position, roll, ref played, choices, won))| {
                let added = encoded.add(&DecisionRecord { position, roll, played, choices, won });
                added.map_err(|error| bad_value(format!("row {number}: {error}")))
            },
        ),
    })??;
    let game = encoded.game.map_or_else(|| Conditions::default().game(), Ok).map_err(exception)?;
    let arrays = (
        arrays::table(py, encoded.observations, Encoding::new(&game).observation_size())?,
        arrays::table(py, encoded.masks, Encoding::ACTIONS)?,
        encoded.actions.into_pyarray(py),
        encoded.outcomes.into_pyarray(py),
    );
    arrays.into_pyobject(py)
}

#[pyfunction]
pub fn choose<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let strategy = given.value("strategy")?.unwrap_or_default();
    let seed = given.parsed("seed", parse::seed)?.unwrap_or(Conditions::default().seed);
    let scores = given.value("scores")?.unwrap_or(false);
    let question = match given.value("explain")?.unwrap_or(false) {
        true if scores => return Err(bad_value("give `scores` or `explain`, not both".into())),
        true => Question::Terms { strategy, seed },
        false => Question::Choices { strategy, seed, scores },
    };
    answers(&question, &given, bots, listener)
}

#[pyfunction]
pub fn solve<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    answers(&Question::Chances { table: given.value("table")? }, &given, bots, listener)
}

fn answers<'py>(
    question: &Question,
    given: &Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let mut options = given.options(bots)?;
    let positions = given.positions(&mut options)?;
    found(
        listener.py(),
        &played(listener, options, |options| Ok(question.answer(&positions, options)?))?,
    )
}

#[pyfunction]
pub fn analyse<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let mut options = given.options(bots)?;
    let mut analyse = Analyse::new(&given.value::<String>("start")?.unwrap_or_default());
    let roll = given.number::<i64>("roll")?.map(|pips| parse::roll(&pips.to_string()));
    analyse.roll = roll.transpose().map_err(|error| bad_value(format!("roll: {error}")))?;
    analyse.conditions = given.conditions(&mut options)?;
    analyse.rollouts = given.parsed("rollouts", parse::games)?.unwrap_or(analyse.rollouts);
    analyse.strategy = given.value("strategy")?.unwrap_or(analyse.strategy);
    analyse.eval = given.value("eval")?.unwrap_or(analyse.eval);
    found(listener.py(), &played(listener, options, |options| analyse.play(options))?)
}

#[pyfunction]
pub fn loss<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<Found<'py>> {
    let mut options = given.options(bots)?;
    let mut loss = Loss::new(&given.value::<String>("strategies")?.unwrap_or_default());
    loss.against = given.value("against")?;
    loss.eval = given.value("eval")?;
    loss.conditions = given.conditions(&mut options)?;
    loss.games = given.parsed("games", parse::games)?.unwrap_or(loss.games);
    loss.by_kind = given.word("by", parse::by_kind)?.unwrap_or(false);
    found(listener.py(), &played(listener, options, |options| loss.play(options))?)
}

/// With its page.
#[pyfunction]
pub fn replay<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<(Found<'py>, String)> {
    let mut options = given.options(bots)?;
    let game = given.number("game")?.unwrap_or(0);
    let source = match (given.value("file")?, given.value("from_")?) {
        (Some(saved), _) => Source::Saved(saved),
        (_, Some(file)) => Source::Results { file, cell: given.number("cell")?, game },
        _ => Source::Run {
            strategies: given.value("strategies")?.unwrap_or_default(),
            conditions: given.conditions(&mut options)?,
            game,
        },
    };
    let mut replay = Replay::new(source);
    replay.worst = given.number("worst")?.unwrap_or(replay.worst);
    replay.eval = given.value("eval")?.unwrap_or(replay.eval);
    let results = played(listener, options, |options| replay.write_page(options))?;
    Ok((found(listener.py(), &results)?, results.page()))
}

/// It also gives the page that steps through the game, and the words that end it.
#[pyfunction]
pub fn play<'py>(
    given: Keywords,
    bots: Vec<PythonBot>,
    listener: &Bound<'py, PyAny>,
) -> PyResult<(Found<'py>, String, String)> {
    let mut options = given.options(bots)?;
    let mut play = Play::new("");
    play.against = given.value("against")?;
    play.partner = given.value("partner")?.unwrap_or(play.partner);
    play.arm = given.number("arm")?;
    play.conditions = given.conditions(&mut options)?;
    play.real_dice = given.value("real_dice")?.unwrap_or(false);
    play.eval = given.value("eval")?.unwrap_or(play.eval);
    let mut view = PlayView::new(given.value("colour")?.unwrap_or(false));
    let played = watched_asking(listener, options, |options, ask| {
        play.play(options, |prompt, _| ask(view.prompt(prompt)))
    });
    let review = played?.map_err(|failure| exception(failure.error))?;
    Ok((found(listener.py(), &review)?, review.page(), view.farewell(&review)))
}
