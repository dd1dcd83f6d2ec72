//! The rows of a tuning's CSV files.

use super::tuning::Tuning;
use super::{Generation, Objective, TuneResult};
use crate::game::dice::Purpose;
use crate::lab::study::Heading;
use crate::store::sheet::{MILLION, Row, column};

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
            row.followed_by(trial.cells(&self.spec, request(tuning)))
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
