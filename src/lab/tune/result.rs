//! What a tuning found, and its rows.

use super::space::{Space, number};
use super::tuning::Tuning;
use super::{Objective, Term, Trial};
use crate::game::dice::Purpose;
use crate::lab::study::Heading;
use crate::store::sheet::{MILLION, Row, column};
use crate::strategy::{Param, Spec, Value};

/// What a [`Tune`](super::Tune) found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct TuneResult {
    /// What the search found, if the trial favours that, and else the start.
    pub spec: String,
    /// These are the values in that spec of all parameters that are numbers, searched or not.
    pub parameters: Vec<(String, Number)>,
    /// The history of the search.
    pub generations: Vec<Generation>,
    /// `None` only in partial results.
    pub trial: Option<Trial>,
    /// What each parameter is worth, if that was asked for.
    pub terms: Vec<Term>,
    /// The parameters that never change a move, and so keep their values.
    pub idle: Vec<String>,
}

/// The value of a parameter.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    /// The parameter takes only whole numbers.
    Whole(i64),
    /// The parameter takes any number.
    Real(f64),
}

/// One generation of a tuning.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generation {
    /// The games so far.
    pub games: u64,
    /// This is the mean of its candidates' win rates or, by [`Objective::Loss`], the loss for one decision.
    pub mean: f64,
    /// That of its best candidate.
    pub best: f64,
    /// Its games that reached `max_rolls`.
    pub unfinished: u64,
    /// Its games that either side forfeited.
    pub faults: u64,
    /// How widely the search then looks, as a share of each range.
    pub sigma: f64,
    /// The centre of the search after it.
    pub parameters: Vec<(String, f64)>,
}

impl Generation {
    /// It has its centre, and nothing is measured yet.
    pub(super) fn at(space: &Space, centre: &Spec) -> Self {
        let parameters = space.keys().map(|key| (key.to_owned(), number(centre, key))).collect();
        Self { games: 0, mean: 0.0, best: 0.0, unfinished: 0, faults: 0, sigma: 0.0, parameters }
    }
}

impl TuneResult {
    /// The last row also has the trial.
    pub(super) fn history(&self, tuning: &Tuning) -> Vec<Row> {
        let ([mean, best], scale) = match tuning.request.objective {
            Objective::Wins => ([column::MEAN_WIN_RATE, column::BEST_WIN_RATE], 1.0),
            Objective::Loss => ([column::MEAN_LOSS, column::BEST_LOSS], MILLION),
        };
        let row = |(number, generation): (usize, &Generation)| {
            let row = Row::default()
                .with(column::GENERATION, number)
                .with(column::GAMES, generation.games)
                .with(mean, scale * generation.mean)
                .with(best, scale * generation.best)
                .with(column::UNFINISHED, generation.unfinished)
                .with(column::FAULTS, generation.faults)
                .with(column::SIGMA, generation.sigma);
            let with_value = |row: Row, (key, value): &(String, f64)| {
                row.with(format!("{}{key}", column::PARAMETER), *value)
            };
            let row = generation.parameters.iter().fold(row, with_value);
            let row = row.followed_by(settings(tuning, &tuning.heading));
            let row = tuning
                .judge
                .iter()
                .fold(row, |row, (judge, _)| row.with(column::JUDGE, &*judge.name));
            let Some(trial) = self.trial.as_ref().filter(|_| number == self.generations.len())
            else {
                return row;
            };
            row.with(column::START_WIN_RATE, trial.start.value)
                .with(column::TUNED_WIN_RATE, trial.tuned.value)
                .with(column::GAIN, trial.gain.value)
                .with(column::GAIN_LOW, trial.gain.low)
                .with(column::GAIN_HIGH, trial.gain.high)
                .with("trial_seed", trial.seed)
                .with(column::TUNED, &*self.spec)
                .with(column::TRIAL_GAMES, trial.games)
                .with(column::REQUEST, request(tuning))
                .with(column::RESULT, if trial.favours_tuned() { "tuned" } else { "start" })
                .with(column::SEARCHED, &*trial.spec)
        };
        (1..).zip(&self.generations).map(row).collect()
    }

    /// A row for each parameter and value. `lineup` has the tuned strategy, and `seed` is that of their games.
    pub(super) fn term_rows(&self, tuning: &Tuning) -> Vec<Row> {
        let mut heading =
            Heading { seed: tuning.seed(Purpose::Trial, 1), ..tuning.heading.clone() };
        heading.specs[0] = vec![&*self.spec; heading.team_size()].join("+");
        let shared = Row::default()
            .with(column::GAMES, tuning.term_games())
            .followed_by(settings(tuning, &heading));
        self.terms.iter().flat_map(|term| term.rows(&shared)).collect()
    }
}

/// The rest of what decided the search, as words `key=value`.
fn request(tuning: &Tuning) -> String {
    let Tuning { request, space, all_games, .. } = tuning;
    let mut words = format!(
        "games={all_games} generations={} step={} bound={}",
        request.generations,
        request.step,
        space.ranges_text()
    );
    words.extend(space.fixed().map(|key| format!(" fix={key}")));
    words.extend(
        tuning.judge.as_ref().map(|(_, count)| format!(" objective=loss decisions={count}")),
    );
    words
}

fn settings(tuning: &Tuning, heading: &Heading) -> Row {
    let row =
        Row::default().with(column::LINEUP, heading.lineup()).followed_by(heading.table_cells());
    tuning.luck.iter().fold(row, |row, luck| row.with(column::LUCK, &*luck.name))
}

/// The parameters of a spec that are numbers.
pub(super) fn numbers_of(spec: &Spec) -> Vec<(String, Number)> {
    let number = |param: &Param| match spec.get(param.key)? {
        Value::Integer(whole) => Some((param.key.to_owned(), Number::Whole(*whole))),
        Value::Real(real) => Some((param.key.to_owned(), Number::Real(*real))),
        Value::Text(_) => None,
    };
    spec.bot.params.iter().filter_map(number).collect()
}
