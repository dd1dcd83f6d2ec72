//! How a file's numbers came about, in a paragraph, and the command that gives them again.

use super::command::command;
use crate::store::sheet::{FileKind, ParsedRow, column};
use crate::strategy::evaluator::PERFECT;

pub(in crate::report) struct Method {
    pub text: String,
    /// `None` if the file does not hold all that it needs.
    pub command: Option<String>,
}

const BLOCKS: &str = "Games come in blocks in which the entrants rotate through the seats.";
const INTERVALS: &str =
    " Intervals are 95% normal intervals over blocks, with one imagined block at each extreme.";

const SEQUENCES: &str =
    " Intervals are 95% confidence sequences over blocks, which hold wherever the test stops.";

const EFFORT: &str = " Effort is the positions evaluated or the moves scored, plus the moves simulated, as a mean over fixed decisions from games of greedy.";
const MEASURES: &str =
    " The measures are ratios of totals, with intervals by the delta method over blocks.";
const TIMES: &str = " Microseconds are CPU time on one core, and depend on the machine.";

/// Earlier releases gave a sequential test the intervals of a run.
fn has_sequences(version: &str) -> bool {
    !["0.1.0", "0.2.0"].contains(&version)
}

impl Method {
    pub fn of(kind: FileKind, rows: &[ParsedRow]) -> Self {
        let row = &rows[0];
        let command = command(kind, rows);
        let filled = |column| {
            Some(row.text(column))
                .filter(|text| !text.is_empty() && rows.iter().all(|it| it.text(column) == *text))
        };
        let version =
            filled(column::VERSION).map_or(String::new(), |version| format!(" {version}"));
        let mut text = format!("The games were played by the Aggravation toolkit{version}");
        text.extend(filled(column::RULES).map(|rules| format!(", under the rules {rules}")));
        text.extend(
            filled(column::ARMS).map(|arms| format!(", on arms {}", arms.replace('+', ", "))),
        );
        text += &format!(". {BLOCKS}");
        text += match kind {
            FileKind::Board => "",
            FileKind::Losses | FileKind::Mistakes => {
                " Intervals are 95% normal intervals over blocks."
            }
            _ if filled(column::VERDICT).is_some()
                && filled(column::VERSION).is_some_and(has_sequences) =>
            {
                SEQUENCES
            }
            _ => INTERVALS,
        };
        text += match filled(column::DICE) {
            Some("fresh") => " Each game has its own dice.",
            _ if rows.iter().any(|it| it.text(column::DICE) == "fresh") => "",
            _ => " A seat gets the same dice in each game of a block.",
        };
        text.extend(filled(column::LUCK).map(|judge| format!(" The luck of each roll, as judged by {judge}, is taken out of the scores, which adds no bias.")));
        text += match kind {
            FileKind::League if row.text(column::FIELD).is_empty() => {
                " Ratings are Bradley-Terry fits in Elo, with the mean at 0, and p-values are corrected by Holm's method."
            }
            FileKind::League => {
                " Ratings are in Elo above the field, and p-values are corrected by Holm's method."
            }
            FileKind::Tuning => {
                " The search is CMA-ES on the win rate. Its result was tried against its start on a fresh seed."
            }
            FileKind::Fit => {
                " The parameters were fitted to the loss in a fixed set of decisions, and tried against their start on a fresh seed."
            }
            FileKind::Discovery => {
                " The terms were chosen and fitted by their loss in judged decisions. The losses shown are from other decisions, and the trial had a fresh seed."
            }
            FileKind::Terms => {
                " Each parameter was changed alone, and played on the same dice as the tuned strategy."
            }
            FileKind::Losses | FileKind::Mistakes => {
                " A move's loss is the chance of winning after the best move less that after this one."
            }
            _ => "",
        };
        text.extend(sequential_test(row));
        let has = |column| rows.iter().any(|row| !row.text(column).is_empty());
        text.extend(has(column::PASS_RATE).then_some(MEASURES));
        text.extend(has(column::EFFORT).then_some(EFFORT));
        text.extend(has(column::MICROSECONDS).then_some(TIMES));
        text.extend(filled(column::JUDGE).map(|judge| match judge {
            PERFECT => " The chances are exact.".to_owned(),
            _ => format!(" The chances are the opinion of {judge}, one roll ahead."),
        }));
        text += match (&command, kind) {
            (None, _) => "",
            _ if rows.iter().any(|it| it.text(column::CELL) != row.text(column::CELL)) => {
                " Each cell is a run, and this command repeats the first:"
            }
            _ if filled(column::VERDICT).is_some() => " This command plays its games again:",
            (_, FileKind::Terms) => " This command repeats the games of the tuned strategy:",
            _ => " This command repeats it:",
        };
        Self { text, command }
    }
}

/// The hypotheses, the error rates and the verdict, if a test stopped the run.
fn sequential_test(row: &ParsedRow) -> Option<String> {
    use column::*;
    let [h0, h1, llr, low, high] =
        [H0_WIN_RATE, H1_WIN_RATE, LLR, LLR_LOW, LLR_HIGH].map(|it| row.number(it).ok());
    // Wald's bounds are the logarithms of beta / (1 - alpha) and (1 - beta) / alpha.
    let lower = libm::exp(low?);
    let upper = libm::exp(high?);
    let [alpha, beta] =
        [1.0 - lower, lower * (upper - 1.0)].map(|it| (1e6 * it / (upper - lower)).round() / 1e6);
    Some(format!(
        " A generalised sequential probability ratio test weighed a win rate of {:.2}% for the first entrant against one of {:.2}%, with alpha {alpha} and beta {beta}. It ended at a log-likelihood ratio of {:.2}, with the verdict: {}.",
        100.0 * h0?,
        100.0 * h1?,
        llr?,
        row.text(VERDICT)
    ))
}
