//! The kinds of CSV, and what their columns hold.

/// Which command wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::report) enum Kind {
    Experiment,
    League,
    Run,
    Games,
    Tuning,
}

impl Kind {
    /// In the order in which they are tried: an experiment has all the columns of a run.
    pub(super) const ALL: [Self; 5] =
        [Self::Experiment, Self::League, Self::Run, Self::Games, Self::Tuning];

    /// The columns that a report cannot do without.
    pub(super) fn required(self) -> &'static [&'static str] {
        match self {
            Self::Experiment => &["cell", "strategy", "win_rate", "ci_low", "ci_high"],
            Self::League => &["strategy", "opponent", "win_rate", "difference"],
            Self::Run => &["strategy", "win_rate", "ci_low", "ci_high"],
            Self::Games => &["game", "winner", "rolls"],
            Self::Tuning => &["generation", "mean_win_rate", "best_win_rate"],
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

/// What the cells of a column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::report) enum Unit {
    Text,
    Count,
    Number,
    Elo,
    Rate,
    /// A difference of two rates.
    Gap,
    PValue,
}

impl Unit {
    pub fn of(column: &str) -> Self {
        match column {
            "cell" | "generation" | "games" | "wins" | "blocks" | "unfinished" | "faults"
            | "rolls" | "winner_arm" => Self::Count,
            "mean_rolls" | "captures" | "shortcuts" | "sigma" => Self::Number,
            "rating" | "rating_low" | "rating_high" => Self::Elo,
            "win_rate" | "ci_low" | "ci_high" | "fair_share" | "opponent_win_rate"
            | "mean_win_rate" | "best_win_rate" => Self::Rate,
            "difference" | "difference_low" | "difference_high" => Self::Gap,
            "p_value" | "p_holm" => Self::PValue,
            _ if column.starts_with("param_") => Self::Number,
            _ => Self::Text,
        }
    }

    /// A value as tables and charts print it.
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Text | Self::Count | Self::Number => value.to_string(),
            Self::Elo => format!("{value:+.1}"),
            Self::Rate => format!("{:.2}%", 100.0 * value),
            Self::Gap => format!("{:+.2}", 100.0 * value),
            Self::PValue if value < 0.0001 => "<0.0001".to_owned(),
            Self::PValue => format!("{value:.4}"),
        }
    }
}
