//! The keywords of a call, as the library's values.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use aggravation::analysis::Positions;
use aggravation::lab::{Conditions, Options, Output, Shard, parse};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::bots::PythonBot;
use crate::errors::{bad_value, exception};
use crate::position::Position;
use crate::watch::with_python_state;

/// Those that are left to their defaults are missing.
#[derive(FromPyObject)]
pub struct Keywords<'py>(Bound<'py, PyDict>);

impl<'py> Keywords<'py> {
    pub fn value<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        self.typed_or(name, |text| Err(format!("`{text}` is of the wrong type")))
    }

    /// Also from text, as people type it.
    pub fn parsed<T: FromPyObjectOwned<'py>>(
        &self,
        name: &str,
        parse: fn(&str) -> aggravation::Result<T>,
    ) -> PyResult<Option<T>> {
        self.typed_or(name, |text| parse(text).map_err(|error| error.to_string()))
    }

    pub fn number<T: FromPyObjectOwned<'py> + FromStr>(&self, name: &str) -> PyResult<Option<T>> {
        self.typed_or(name, |text| {
            text.parse().map_err(|_| format!("`{text}` is not a number that it can take"))
        })
    }

    /// For a keyword that is only ever a word.
    pub fn word<T>(
        &self,
        name: &str,
        parse: fn(&str) -> aggravation::Result<T>,
    ) -> PyResult<Option<T>> {
        let parsed = self.value::<String>(name)?.map(|text| parse(&text));
        parsed.transpose().map_err(|error| bad_value(format!("{name}: {error}")))
    }

    fn typed_or<T: FromPyObjectOwned<'py>>(
        &self,
        name: &str,
        from_text: impl Fn(&str) -> Result<T, String>,
    ) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)? else { return Ok(None) };
        let read = value.extract().or_else(|_| from_text(&value.to_string()));
        read.map(Some).map_err(|message| bad_value(format!("{name}: {message}")))
    }

    pub fn options(&self, bots: Vec<PythonBot>) -> PyResult<Options> {
        let mut options = Options::default();
        if bots.iter().any(|bot| !matches!(bot, PythonBot::Formula(_))) {
            options.thread_wrapper = Some(Arc::new(with_python_state));
        }
        bots.into_iter().for_each(|bot| bot.add_to(&mut options));
        options.threads = self.number("threads")?;
        options.kernel = self.word("kernel", str::parse)?;
        options.out = self.value::<PathBuf>("out")?.map_or(Output::Nowhere, Output::File);
        options.checkpoint = self.value("checkpoint")?;
        options.resume = self.value("resume")?.unwrap_or(false);
        let shard =
            self.value::<[u64; 2]>("shard")?.map(|[number, count]| Shard::new(number, count));
        options.shard = shard.transpose().map_err(exception)?;
        options.defaults = self.word("defaults", str::parse)?;
        options.game_records = self.value("game_records")?;
        options.board_records = self.value("board_records")?;
        options.decision_records = self.value("decision_records")?;
        Ok(options)
    }

    /// Those of the keyword `positions` or `file`, or else the start.
    pub fn positions(&self, options: &mut Options) -> PyResult<Positions> {
        let conditions = self.conditions(options)?;
        let Some(listed) = self.0.get_item("positions")? else {
            let file = self.value::<PathBuf>("file")?;
            return Positions::read(file.as_deref(), &conditions, options).map_err(exception);
        };
        let mut positions = Positions::default();
        let has_rules = self.0.contains("rules")?;
        for (number, item) in listed.try_iter()?.enumerate() {
            let item = item?;
            if let Ok(position) = item.cast::<Position>() {
                let game = position.get().table();
                if (has_rules && *game.rules() != conditions.rules)
                    || conditions.team_size.is_some_and(|it| it != game.team_size())
                {
                    return Err(bad_value(format!(
                        "{} has a game of its own: drop `rules` and `team_size`",
                        item.repr()?
                    )));
                }
                positions.push(game, position.get().state);
            } else if let Ok(text) = item.extract::<String>() {
                positions
                    .push_text(&text, &conditions)
                    .map_err(|error| bad_value(format!("position {number}: {error}")))?;
            } else {
                return Err(PyTypeError::new_err(format!(
                    "position {number} is a {}: give a `Position` or its text",
                    item.get_type().name()?
                )));
            }
        }
        Ok(positions)
    }

    pub fn conditions(&self, options: &mut Options) -> PyResult<Conditions> {
        let mut conditions = Conditions::default();
        if let Some(rules) = self.value::<String>("rules")? {
            conditions.rules = options.read_rules(&rules).map_err(exception)?;
        }
        conditions.players = self.number("players")?;
        conditions.team_size = self.number("team_size")?;
        conditions.arms = self.parsed("arms", parse::arms)?;
        conditions.start = self.value("start")?;
        conditions.seed = self.parsed("seed", parse::seed)?.unwrap_or(conditions.seed);
        conditions.dice = self.word("dice", str::parse)?.unwrap_or_default();
        Ok(conditions)
    }
}
