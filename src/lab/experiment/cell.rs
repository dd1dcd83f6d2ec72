//! From one level of each key to a cell of the plan. Every mistake is told with its lines.

use std::path::Path;

use super::Experiment;
use super::document::{Level, is_beyond_labels, plain, variables, within_lines};
use super::keys::{RUN_KEYS, STRATEGIES, TEMPLATES, is_known, switches};
use crate::error::{Error, Result, bad_input, quote};
use crate::game::Rules;
use crate::lab::study::{Cell, Plan, Until};
use crate::lab::{Conditions, Match, parse};
use crate::strategy::evaluator;
use crate::system::Work;

/// One level of each key.
pub(super) struct Combination<'a>(pub Vec<(&'a str, &'a Level)>);

impl Combination<'_> {
    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, level)| &*level.text)
    }

    fn is_variable(&self, key: &str) -> bool {
        TEMPLATES
            .iter()
            .filter_map(|template| self.text(template))
            .any(|it| variables(it).iter().any(|name| name == key))
    }

    /// Whether a key with the name of a switch leaves the rules alone. An experiment may have had a
    /// variable of that name before the switch came. One that would only label the same games means the
    /// switch, if its value does.
    fn is_only_variable(&self, switch: &str) -> bool {
        let mut templates = TEMPLATES.iter().filter_map(|template| self.text(template));
        let shapes_games = templates.any(|template| is_beyond_labels(template, switch));
        let fits = self.text(switch).is_some_and(|it| Rules::default().set(switch, it).is_ok());
        Rules::is_newer_than_first_release(switch)
            && self.is_variable(switch)
            && (shapes_games || !fits)
    }

    /// Blames the lines of the keys that `matter`.
    fn blame(&self, matters: impl Fn(&str) -> bool) -> impl Fn(Error) -> Error {
        move |error| {
            within_lines(
                error,
                self.0.iter().filter(|(key, _)| matters(key)).map(|(_, level)| *level),
            )
        }
    }

    fn read<T>(&self, key: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let value = self.text(key).map(parse).transpose();
        value.map_err(|error| error.within(format!("`{key}`"))).map_err(self.blame(|it| it == key))
    }

    pub fn add_to<'p>(&self, plan: &'p mut Plan, request: &Experiment) -> Result<&'p mut Cell> {
        let folder = request.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let conditions = Conditions {
            rules: self.rules(folder, &plan.work)?,
            players: self.read("players", parse_count)?,
            team_size: self.read("team_size", parse_count)?,
            arms: self.read("arms", parse::arms)?,
            start: self.text("start").map(|start| self.filled(start)),
            seed: self
                .read("seed", parse::seed)?
                .or(request.seed)
                .unwrap_or(Conditions::default().seed),
            // Before it was a setting, `dice` could be a variable.
            dice: if self.is_variable("dice") { None } else { self.read("dice", str::parse)? }
                .unwrap_or_default(),
        };
        let games = self.read("games", parse::games)?.or(request.games);
        let until =
            Until::precision(self.read("precision", parse::precision)?.or(request.precision))?;
        let by_seat = self.read("by", parse::by_seat)?;
        let luck = self.text("luck").and_then(parse_luck);

        let shapes_lineup =
            |key: &str| [STRATEGIES, "team_size", "players"].contains(&key) || !is_known(key);
        let strategies = self.filled(self.text(STRATEGIES).unwrap_or_default());
        let matchup = Match::parse(&strategies, &conditions, &plan.catalogue)
            .map_err(self.blame(shapes_lineup))?;
        let shapes_table = |key: &str| key == "luck" || !RUN_KEYS.contains(&key);
        let cell = plan.add(vec![matchup], games, until, luck).map_err(self.blame(shapes_table))?;
        cell.by_seat = by_seat.unwrap_or(false);
        Ok(cell)
    }

    /// Puts each variable's level into the template.
    fn filled(&self, template: &str) -> String {
        let mut parts = template.split('{');
        let mut filled = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let known = part
                .split_once('}')
                .and_then(|(name, rest)| Some((self.text(&plain(name))?, rest)));
            filled += &known.map_or(format!("{{{part}"), |(level, rest)| format!("{level}{rest}"));
        }
        filled
    }

    fn rules(&self, folder: &Path, work: &Work) -> Result<Rules> {
        let mut rules = self
            .read("rules", |text| {
                parse::rules(&self.filled(text), folder, |path| work.reads(path))
            })?
            .unwrap_or_default();
        for switch in switches().filter(|it| !self.is_only_variable(it)) {
            if let Some(value) = self.text(switch) {
                let explained = |error| match self.is_variable(switch) {
                    true => {
                        bad_input!("{error}. To keep a variable apart from that switch, rename it")
                    }
                    false => error,
                };
                rules
                    .set(switch, value)
                    .map_err(explained)
                    .map_err(self.blame(|key| key == switch))?;
            }
        }
        let shapes_board = |key: &str| ["rules", "arm_holes", "first_star"].contains(&key);
        rules.check().map(|()| rules).map_err(self.blame(shapes_board))
    }
}

fn parse_count(text: &str) -> Result<usize> {
    text.trim().parse().map_err(|_| bad_input!("{} is not a whole number of players", quote(text)))
}

fn parse_luck(text: &str) -> Option<&str> {
    match &*plain(text) {
        "false" => None,
        "true" => Some(evaluator::AUTO),
        _ => Some(text),
    }
}
