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
        PLAYED = "played": Text,
        BETTER = "better": Text,
        PLACE = "place": Text,
        TERMS = "terms": Count,
        TERM = "term": Text,
        MEANING = "meaning": Text,
        PARAMETER_NAME = "parameter": Text,
        POINT = "point": Text,
        VALUE = "value": Number,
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
        MEAN_LOSS = "mean_loss_ppm": Loss,
        BEST_LOSS = "best_loss_ppm": Loss,
        LOSS = "loss_ppm": Loss,
        WEIGHT = "weight": Number,
        SIGMA = "sigma": Number,
        DECISIONS = "decisions": Count,
        MISTAKES = "mistakes": Count,
        DECISION_LOSS = "decision_loss_ppm": Loss,
        DECISION_LOSS_LOW = "decision_loss_ppm_low": Loss,
        DECISION_LOSS_HIGH = "decision_loss_ppm_high": Loss,
        GAME_LOSS = "game_loss_ppm": Loss,
        GAME_LOSS_LOW = "game_loss_ppm_low": Loss,
        GAME_LOSS_HIGH = "game_loss_ppm_high": Loss,
        MISTAKE_RATE = "mistake_rate": Rate,
        SHARE = "share": Rate,
        UNFINISHED = "unfinished": Count,
        FAULTS = "faults": Count,
        MEAN_ROLLS = "mean_rolls": Number,
        LANDINGS = "landings": Count,
        CAPTURES = "captures": Number,
        CAPTURED = "captured": Count,
        SHORTCUTS = "shortcuts": Number,
        GAME_LENGTH = "game_length": Length,
        GAME_LENGTH_LOW = "game_length_low": Length,
        GAME_LENGTH_HIGH = "game_length_high": Length,
        PASS_RATE = "pass_rate": Rate,
        PASS_RATE_LOW = "pass_rate_low": Rate,
        PASS_RATE_HIGH = "pass_rate_high": Rate,
        FORCED_RATE = "forced_rate": Rate,
        FORCED_RATE_LOW = "forced_rate_low": Rate,
        FORCED_RATE_HIGH = "forced_rate_high": Rate,
        MEAN_CHOICES = "mean_choices": Mean,
        MEAN_CHOICES_LOW = "mean_choices_low": Mean,
        MEAN_CHOICES_HIGH = "mean_choices_high": Mean,
        LEAD_CHANGES = "lead_changes": Mean,
        LEAD_CHANGES_LOW = "lead_changes_low": Mean,
        LEAD_CHANGES_HIGH = "lead_changes_high": Mean,
        COMEBACK_RATE = "comeback_rate": Rate,
        COMEBACK_RATE_LOW = "comeback_rate_low": Rate,
        COMEBACK_RATE_HIGH = "comeback_rate_high": Rate,
        EFFORT = "effort": Cost,
        MICROSECONDS = "microseconds": Cost,
    }
    /// A report lists these once if all rows agree.
    SETTINGS {
        VERDICT = "verdict": Text,
        H0_WIN_RATE = "h0_win_rate": Rate,
        H1_WIN_RATE = "h1_win_rate": Rate,
        LLR = "llr": Text,
        LLR_LOW = "llr_low": Text,
        LLR_HIGH = "llr_high": Text,
        LUCK = "luck": Text,
        JUDGE = "judge": Text,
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
        POSITION = "position": Text,
        ROLL = "roll": Text,
        MOVE = "move": Text,
        CHOICES = "choices": Count,
        WON = "won": Count,
        PLAYED_MOVE = "played_move": Text,
        BETTER_MOVE = "better_move": Text,
        START_LOSS = "start_loss_ppm": Loss,
        MOVE_LOSS = "move_loss_ppm": Loss,
        START_WIN_RATE = "start_win_rate": Rate,
        TUNED_WIN_RATE = "tuned_win_rate": Rate,
        GAIN = "gain": Gap,
        GAIN_LOW = "gain_low": Gap,
        GAIN_HIGH = "gain_high": Gap,
        TUNED = "tuned": Text,
        TRIAL_GAMES = "trial_games": Count,
        TABLE_GAMES = "table_games": Count,
        PRECISION = "precision": Text,
        REQUEST = "request": Text,
        DECIDED = "decided": Text,
        RESULT = "result": Text,
        SEARCHED = "searched": Text,
        TOO_STRONG = "too_strong": Text,
    }
}

/// The columns that release 0.1.0 lacked. They come after all others, so that those keep their places.
pub const LATER: &[&str] = &[
    DICE,
    JUDGE,
    TABLE_GAMES,
    PRECISION,
    TRIAL_GAMES,
    REQUEST,
    DECIDED,
    RESULT,
    SEARCHED,
    TOO_STRONG,
    EFFORT,
    MICROSECONDS,
    PASS_RATE,
    PASS_RATE_LOW,
    PASS_RATE_HIGH,
    FORCED_RATE,
    FORCED_RATE_LOW,
    FORCED_RATE_HIGH,
    MEAN_CHOICES,
    MEAN_CHOICES_LOW,
    MEAN_CHOICES_HIGH,
    LEAD_CHANGES,
    LEAD_CHANGES_LOW,
    LEAD_CHANGES_HIGH,
    COMEBACK_RATE,
    COMEBACK_RATE_LOW,
    COMEBACK_RATE_HIGH,
    GAME_LENGTH,
    GAME_LENGTH_LOW,
    GAME_LENGTH_HIGH,
];

/// Each measure of a game has a value, and the two ends of its interval.
pub const MEASURES: [[&str; 3]; 6] = [
    [GAME_LENGTH, GAME_LENGTH_LOW, GAME_LENGTH_HIGH],
    [PASS_RATE, PASS_RATE_LOW, PASS_RATE_HIGH],
    [FORCED_RATE, FORCED_RATE_LOW, FORCED_RATE_HIGH],
    [MEAN_CHOICES, MEAN_CHOICES_LOW, MEAN_CHOICES_HIGH],
    [LEAD_CHANGES, LEAD_CHANGES_LOW, LEAD_CHANGES_HIGH],
    [COMEBACK_RATE, COMEBACK_RATE_LOW, COMEBACK_RATE_HIGH],
];
/// What people call each of those.
pub const MEASURE_NAMES: [&str; 6] =
    ["game length", "dead rolls", "forced moves", "choices", "lead changes", "comebacks"];

/// Losses are written in millionths of a win, as six decimals would round them away.
pub const MILLION: f64 = 1e6;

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
    /// The mean rolls of a game.
    Length,
    /// The mean of a small count.
    Mean,
    Elo,
    Rate,
    /// A difference of two rates.
    Gap,
    PValue,
    /// Millionths of a win.
    Loss,
    /// Work or time, which spans many powers of ten.
    Cost,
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
            Self::Length => format!("{value:.1}"),
            Self::Mean => format!("{value:.2}"),
            Self::Loss => format!("{value:.0}"),
            Self::Cost if value == 0.0 => "0".to_owned(),
            Self::Cost => {
                let decimals = [100.0, 10.0, 1.0].iter().filter(|&&power| value < power).count();
                format!("{value:.decimals$}")
            }
            Self::Elo => format!("{value:+.1}"),
            Self::Rate => format!("{:.2}%", 100.0 * value),
            Self::Gap => format!("{:+.2}", 100.0 * value),
            Self::PValue if value < 0.0001 => "<0.0001".to_owned(),
            Self::PValue => format!("{value:.4}"),
        }
    }
}
