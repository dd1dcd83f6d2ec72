//! The kinds of CSV file.

use crate::lab::sheet::column;

/// Which command wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    Experiment,
    League,
    Run,
    Games,
    Tuning,
}

impl FileKind {
    /// In the order in which they are tried: an experiment has all the columns of a run.
    pub(super) const ALL: [Self; 5] =
        [Self::Experiment, Self::League, Self::Run, Self::Games, Self::Tuning];

    /// The columns that a report cannot do without.
    pub(super) fn required(self) -> &'static [&'static str] {
        match self {
            Self::Experiment => {
                &[column::CELL, column::STRATEGY, column::WIN_RATE, column::CI_LOW, column::CI_HIGH]
            }
            Self::League => {
                &[column::STRATEGY, column::OPPONENT, column::WIN_RATE, column::DIFFERENCE]
            }
            Self::Run => &[column::STRATEGY, column::WIN_RATE, column::CI_LOW, column::CI_HIGH],
            Self::Games => &[column::GAME, column::WINNER, column::ROLLS],
            Self::Tuning => &[column::GENERATION, column::MEAN_WIN_RATE, column::BEST_WIN_RATE],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Experiment => "Experiment",
            Self::League => "League",
            Self::Run => "Run",
            Self::Games => "Games",
            Self::Tuning => "Tuning",
        }
    }
}
