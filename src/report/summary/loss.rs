//! Losses for people: each bot's, and its costliest kinds of mistake.

use super::layout::{aligned, grouped, percent};
use super::{display, told_apart};
use crate::analysis::{BotLoss, Example, LossResult};
use crate::game::Game;
use crate::stats::Estimate;
use crate::store::sheet::MILLION;

/// The CSV has the rest.
const MAX_KINDS: usize = 10;

display!(LossResult => summary);

fn summary(result: &LossResult) -> String {
    let has_kinds =
        |bot: &&BotLoss| result.by_kind && bot.too_strong.is_none() && !bot.kinds.is_empty();
    let mut parts: Vec<String> =
        result.bots.iter().filter(has_kinds).map(|bot| kinds(bot, &result.game)).collect();
    parts.extend([table(&result.bots), notes(result)]);
    parts.join("\n\n")
}

fn kinds(bot: &BotLoss, game: &Game) -> String {
    let case = |worst: &Example| {
        let position = game.position_text(&worst.position);
        let roll = worst.roll.map_or(String::new(), |roll| format!(" rolls {roll}"));
        format!(
            "{position}{roll}: {}, not {}",
            game.move_text(worst.played),
            game.move_text(worst.better)
        )
    };
    let header = ["played", "better", "worst case", "mistakes", "loss per game", "share"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for kind in bot.kinds.iter().take(MAX_KINDS) {
        rows.push(vec![
            kind.played.name().to_owned(),
            kind.better.name().to_owned(),
            kind.examples.first().map(case).unwrap_or_default(),
            grouped(kind.mistakes),
            format!("{:.0}", kind.per_game.value * MILLION),
            percent(kind.share),
        ]);
    }
    format!("The costliest mistakes of {}\n{}", bot.strategy, aligned(&rows, 3))
}

fn name(bot: &BotLoss, all: &[BotLoss]) -> String {
    told_apart(&bot.strategy, &bot.spec, all.iter().map(|it| (&*it.strategy, &*it.spec)))
}

fn table(bots: &[BotLoss]) -> String {
    let cell = |Estimate { value, low, high }, show: fn(f64) -> String| {
        format!("{} ({} to {})", show(value), show(low), show(high))
    };
    let header = ["strategy", "decisions", "loss per decision", "loss per game", "not best"];
    let mut rows = vec![header.map(String::from).to_vec()];
    for bot in bots {
        let mut row = vec![name(bot, bots), grouped(bot.decisions)];
        if bot.too_strong.is_some() {
            row.push("no rank".to_owned());
        } else {
            row.push(cell(bot.per_decision, |loss| format!("{:.1}", loss * MILLION)));
            row.push(cell(bot.per_game, |loss| format!("{:.0}", loss * MILLION)));
            row.push(cell(bot.mistake_rate, percent));
        }
        rows.push(row);
    }
    aligned(&rows, 1)
}

fn notes(LossResult { bots, opponent, judge, is_exact, .. }: &LossResult) -> String {
    let mut lines = vec![format!(
        "Losses are in millionths of a win, with 95% intervals, from {} games each against {opponent}.",
        grouped(bots[0].games)
    )];
    if !is_exact {
        lines.push(format!(
            "They are the opinion of {judge}, which looks one roll ahead. It misses some mistakes, and ranks only bots that are clearly weaker than itself."
        ));
    }
    for bot in bots {
        let name = name(bot, bots);
        if let Some(lead) = bot.too_strong {
            let Estimate { value, low, high } = lead.map(|lead| 100.0 * lead);
            lines.push(format!(
                "{name} gets no rank, as it may be as strong as the judge: its win rate less the judge's is {value:+.1} points ({low:+.1} to {high:+.1})."
            ));
        }
        if bot.faults > 0 {
            let faults = grouped(bot.faults);
            lines.push(format!(
                "{name} forfeited {faults} games, and each time lost all the chance that it had."
            ));
        }
        let cut_short = bot.unfinished + bot.opponent_faults;
        if cut_short > 0 {
            lines.push(format!(
                "{} games of {name} ended early, by max_rolls or an opponent's forfeit: only the moves made count.",
                grouped(cut_short)
            ));
        }
    }
    if bots.iter().any(|bot| bot.too_strong.is_some()) {
        lines.push(
            "Compare such bots in real games, by a league or a test with luck taken out."
                .to_owned(),
        );
    }
    lines.join("\n")
}
