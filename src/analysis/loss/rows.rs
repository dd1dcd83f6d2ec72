//! The rows of a file of losses. `docs/analysis.md` explains the columns.

use super::{BotLoss, EXAMPLES, Example};
use crate::game::Game;
use crate::lab::study::Heading;
use crate::stats::Estimate;
use crate::store::sheet::{MILLION, Row, column};

/// `position`, `position_2` and so on, for the examples from 0.
pub(crate) fn example_column(name: &str, example: usize) -> String {
    if example == 0 { name.to_owned() } else { format!("{name}_{}", example + 1) }
}

pub(super) fn of_bot(
    bot: &BotLoss,
    heading: &Heading,
    game: &Game,
    judge: &str,
    by_kind: bool,
) -> Vec<Row> {
    let settings = Row::default()
        .with(column::LINEUP, heading.lineup())
        .followed_by(heading.table_cells())
        .with(column::TOO_STRONG, bot.too_strong.is_some().to_string())
        .with(column::JUDGE, judge);
    let rows = if by_kind { kinds(bot, game) } else { vec![whole(bot)] };
    rows.into_iter().map(|row| row.followed_by(settings.clone())).collect()
}

fn whole(bot: &BotLoss) -> Row {
    Row::default()
        .with(column::STRATEGY, &*bot.strategy)
        .with(column::SPEC, &*bot.spec)
        .with(column::GAMES, bot.games)
        .with(column::DECISIONS, bot.decisions)
        .followed_by(cells(column::DECISION_LOSS, bot.per_decision, MILLION))
        .followed_by(cells(column::GAME_LOSS, bot.per_game, MILLION))
        .followed_by(cells(column::MISTAKE_RATE, bot.mistake_rate, 1.0))
        .with(column::WINS, bot.wins)
        .with(column::BLOCKS, bot.blocks)
        .with(column::UNFINISHED, bot.unfinished)
        .with(column::FAULTS, bot.faults)
        .with("opponent_faults", bot.opponent_faults)
}

/// A bot with no mistake has one row, with no kind.
fn kinds(bot: &BotLoss, game: &Game) -> Vec<Row> {
    let row =
        |[played, better]: [&str; 2], mistakes: u64, loss, share: f64, examples: &[Example]| {
            Row::default()
                .with(column::STRATEGY, &*bot.strategy)
                .with(column::PLAYED, played)
                .with(column::BETTER, better)
                .with(column::MISTAKES, mistakes)
                .followed_by(cells(column::GAME_LOSS, loss, MILLION))
                .with(column::SHARE, share)
                .followed_by(example_cells(examples, game))
                .with(column::GAMES, bot.games)
                .with(column::SPEC, &*bot.spec)
        };
    if bot.kinds.is_empty() {
        return vec![row(["", ""], 0, bot.per_game, 0.0, &[])];
    }
    let mut rows = Vec::new();
    for kind in &bot.kinds {
        let names = [kind.played.name(), kind.better.name()];
        rows.push(row(names, kind.mistakes, kind.per_game, kind.share, &kind.examples));
    }
    rows
}

fn example_cells(examples: &[Example], game: &Game) -> Row {
    let mut row = Row::default();
    for number in 0..EXAMPLES {
        let example = examples.get(number);
        let name = |name| example_column(name, number);
        let pips = example.and_then(|it| it.roll).map(|roll| u64::from(roll.pips()));
        row = row
            .with(name(column::POSITION), example.map(|it| game.position_text(&it.position)))
            .with(name(column::ROLL), pips)
            .with(name(column::PLAYED_MOVE), example.map(|it| game.move_text(it.played)))
            .with(name(column::BETTER_MOVE), example.map(|it| game.move_text(it.better)))
            .with(name(column::MOVE_LOSS), example.map(|it| it.loss * MILLION));
    }
    row
}

fn cells(name: &'static str, Estimate { value, low, high }: Estimate, scale: f64) -> Row {
    Row::default()
        .with(name, value * scale)
        .with(format!("{name}_low"), low * scale)
        .with(format!("{name}_high"), high * scale)
}
