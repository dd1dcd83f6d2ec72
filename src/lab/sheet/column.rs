//! The columns that are read back, each with its unit, in the order in which a report shows them.
//!
//! A file's own order is that of the one function which makes its rows.

macro_rules! columns {
    ($($(#[$about:meta])* $group:ident { $($column:ident = $name:literal: $unit:ident,)* })*) => {$(
        $(pub const $column: &str = $name;)*
        $(#[$about])*
        pub const $group: &[(&str, Unit)] = &[$(($name, Unit::$unit)),*];
    )*};
}

columns! {
    /// What a row is about.
    KEYS {
        STRATEGY = "strategy": Text,
        ARM = "arm": Text,
        OPPONENT = "opponent": Text,
        GENERATION = "generation": Count,
        GAMES = "games": Count,
    }
    /// What was measured.
    RESULTS {
        WINS = "wins": Count,
        WIN_RATE = "win_rate": Rate,
        CI_LOW = "ci_low": Rate,
        CI_HIGH = "ci_high": Rate,
        OPPONENT_WIN_RATE = "opponent_win_rate": Rate,
        DIFFERENCE = "difference": Gap,
        DIFFERENCE_LOW = "difference_low": Gap,
        DIFFERENCE_HIGH = "difference_high": Gap,
        P_VALUE = "p_value": PValue,
        P_HOLM = "p_holm": PValue,
        RATING = "rating": Elo,
        RATING_LOW = "rating_low": Elo,
        RATING_HIGH = "rating_high": Elo,
        MEAN_WIN_RATE = "mean_win_rate": Rate,
        BEST_WIN_RATE = "best_win_rate": Rate,
        SIGMA = "sigma": Number,
        UNFINISHED = "unfinished": Count,
        FAULTS = "faults": Count,
        MEAN_ROLLS = "mean_rolls": Number,
        CAPTURES = "captures": Number,
        SHORTCUTS = "shortcuts": Number,
    }
    /// A report lists these once if all rows agree.
    SETTINGS {
        VERDICT = "verdict": Text,
        LLR = "llr": Text,
        LLR_LOW = "llr_low": Text,
        LLR_HIGH = "llr_high": Text,
        LUCK = "luck": Text,
        FIELD = "field": Text,
        SHARD = "shard": Text,
        SHARDS = "shards": Text,
        FAIR_SHARE = "fair_share": Rate,
        BLOCKS = "blocks": Count,
        RULES = "rules": Text,
        ARMS = "arms": Text,
        TEAM_SIZE = "team_size": Text,
        START = "start": Text,
        SEED = "seed": Text,
        DICE = "dice": Text,
        VERSION = "version": Text,
        SPEC = "spec": Text,
        LINEUP = "lineup": Text,
    }
    /// These are not shown by their names.
    OTHERS {
        CELL = "cell": Count,
        PARTIAL = "partial": Text,
        TALLIES = "tallies": Text,
        GAME = "game": Text,
        WINNER = "winner": Text,
        WINNER_ARM = "winner_arm": Count,
        ROLLS = "rolls": Count,
    }
}

/// The columns that release 0.1.0 lacked. They come after all others, so that those keep their places.
pub const LATER: [&str; 1] = [DICE];

/// Begins the column of an experiment's factor.
pub const FACTOR: &str = "vary_";
/// Begins the column of a tuned parameter.
pub const PARAMETER: &str = "param_";

/// What the cells of a column are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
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
        let known =
            [KEYS, RESULTS, SETTINGS, OTHERS].into_iter().flatten().find(|it| it.0 == column);
        known.map_or(if column.starts_with(PARAMETER) { Self::Number } else { Self::Text }, |it| {
            it.1
        })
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
