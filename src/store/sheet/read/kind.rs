//! The kinds of CSV file.

use crate::store::sheet::column;

/// Which command wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FileKind {
    Experiment,
    League,
    Run,
    Games,
    Tuning,
    /// A tuning by loss.
    Fit,
    Terms,
    Discovery,
    Mistakes,
    Losses,
    Board,
    /// Decision records, of which there is no report.
    Decisions,
}

impl FileKind {
    /// Those with a report, in the order in which they are tried: an experiment has all the columns of a run.
    pub(super) const ALL: [Self; 11] = [
        Self::Experiment,
        Self::League,
        Self::Run,
        Self::Games,
        Self::Tuning,
        Self::Fit,
        Self::Terms,
        Self::Discovery,
        Self::Mistakes,
        Self::Losses,
        Self::Board,
    ];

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
            Self::Fit => &[column::GENERATION, column::MEAN_LOSS, column::BEST_LOSS],
            Self::Board => &[
                column::STRATEGY,
                column::PLACE,
                column::LANDINGS,
                column::CAPTURES,
                column::CAPTURED,
            ],
            Self::Decisions => &[column::POSITION, column::MOVE, column::CHOICES, column::WON],
            Self::Terms => &[column::PARAMETER_NAME, column::VALUE, column::DIFFERENCE],
            Self::Discovery => &[column::TERMS, column::TERM, column::LOSS],
            Self::Mistakes => {
                &[column::STRATEGY, column::PLAYED, column::BETTER, column::GAME_LOSS]
            }
            Self::Losses => &[
                column::STRATEGY,
                column::GAME_LOSS,
                column::GAME_LOSS_LOW,
                column::GAME_LOSS_HIGH,
            ],
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Experiment => "Experiment",
            Self::League => "League",
            Self::Run => "Run",
            Self::Games => "Games",
            Self::Tuning | Self::Fit => "Tuning",
            Self::Terms => "Parameters",
            Self::Discovery => "Discovery",
            Self::Board => "Board",
            Self::Decisions => "Decisions",
            Self::Mistakes => "Mistakes",
            Self::Losses => "Losses",
        }
    }
}
