//! Rollouts, losses and replays for people.

use super::layout::{aligned, grouped, percent};
use super::{display, told_apart};
use crate::engine::Contest;
use crate::game::{Game, Position};
use crate::lab::analysis::{JudgedPly, LossResult, MILLION, Ranking, ReplayResult, Rollouts};
use crate::lab::study::Heading;
use crate::report::board;
use crate::stats::Estimate;

display!(Rollouts => rankings, LossResult => losses);

fn rankings(rollouts: &Rollouts) -> String {
    let (contest, judge) = (&rollouts.contest, &rollouts.judge);
    let Contest { game, start, entrants, .. } = contest;
    let header = ["roll", "move", "win", "95% interval", "difference", "95% interval", ""];
    let mut rows = vec![header.map(String::from).to_vec()];
    rows.extend(rollouts.rankings.iter().flat_map(|ranking| lines(game, ranking)));
    let side = if game.team_size() > 1 { "the team of " } else { "" };
    let mut text = format!(
        "{}\n{}\n\n{}\n\nChances of {side}arm {}, from {} rollouts of each move by {}, less luck as judged by {judge}.",
        board::text(game, start),
        game.position_text(start),
        aligned(&rows, 2),
        start.mover(),
        grouped(rollouts.count),
        entrants[0].label
    );
    if let Some(win) = rollouts.before_roll {
        text += &format!("\nBefore the roll: {} ({}).", percent(win.value), interval(win, percent));
    }
    let moves = || rollouts.rankings.iter().flat_map(|ranking| &ranking.moves);
    if moves().any(|ranked| ranked.difference.is_some_and(could_be_best)) {
        text += "\nA move marked ? cannot be told from the first: try more rollouts.";
    }
    if let Some(most) = moves().map(|ranked| ranked.unfinished).max().filter(|&most| most > 0) {
        let most = grouped(most);
        text +=
            &format!("\nUp to {most} rollouts of a move reached max_rolls, and count as no win.");
    }
    text
}

fn lines(game: &Game, Ranking { roll, moves }: &Ranking) -> Vec<Vec<String>> {
    let points = |difference: f64| format!("{:+.2}", 100.0 * difference);
    let mut roll = roll.map(|roll| roll.to_string());
    let mut lines = Vec::new();
    for ranked in moves {
        let mut line = vec![roll.take().unwrap_or_default(), game.move_text(ranked.mv)];
        line.extend([percent(ranked.win.value), interval(ranked.win, percent)]);
        if let Some(difference) = ranked.difference {
            line.extend([points(difference.value), interval(difference, points)]);
            line.extend(could_be_best(difference).then(|| "?".to_owned()));
        }
        lines.push(line);
    }
    lines
}

fn could_be_best(difference: Estimate) -> bool {
    difference.high >= 0.0
}

fn interval(estimate: Estimate, show: fn(f64) -> String) -> String {
    format!("{} to {}", show(estimate.low), show(estimate.high))
}

fn losses(LossResult { bots, opponent }: &LossResult) -> String {
    let header = ["strategy", "decisions", "loss per decision", "loss per game", "not best"];
    let cell = |Estimate { value, low, high }, show: fn(f64) -> String| {
        format!("{} ({} to {})", show(value), show(low), show(high))
    };
    let mut rows = vec![header.map(String::from).to_vec()];
    let mut notes = format!(
        "Losses are in millionths of a win, with 95% intervals, from {} games each against {opponent}.",
        grouped(bots[0].1.games())
    );
    for (Heading { labels, specs, .. }, losses) in bots {
        rows.push(vec![
            told_apart(
                &labels[0],
                &specs[0],
                bots.iter().map(|(it, _)| (&it.labels[0], &it.specs[0])),
            ),
            grouped(losses.decisions()),
            cell(losses.per_decision(), |loss| format!("{:.1}", loss * MILLION)),
            cell(losses.per_game(), |loss| format!("{:.0}", loss * MILLION)),
            cell(losses.mistake_rate(), percent),
        ]);
        let cut_short = losses.unfinished + losses.faults.iter().sum::<u64>();
        if cut_short > 0 {
            notes += &format!(
                "\n{} games of {} ended early, by max_rolls or a forfeit: only the moves made count.",
                grouped(cut_short),
                labels[0]
            );
        }
    }
    format!("{}\n\n{notes}", aligned(&rows, 1))
}

/// Every move of a game, and the board at its end.
pub(crate) fn replay_moves(replay: &ReplayResult, has_boards: bool) -> String {
    let game = &replay.contest.game;
    let board = |position: &Position| {
        format!("\n{}{}\n\n", board::text(game, position), game.position_text(position))
    };
    let seat = |&arm: &usize| format!("arm {arm}: {}", replay.label(arm));
    let seats: Vec<_> = game.arms().iter().map(seat).collect();
    let mut text = format!("{}\n{}\n\n", replay.title(), seats.join(", "));
    for step in &replay.steps {
        let before = if has_boards { board(&step.ply.position) } else { String::new() };
        text += &(before + &line(replay, step) + "\n");
    }
    text + &board(&replay.end)
}

fn line(replay: &ReplayResult, step: &JudgedPly) -> String {
    let mark = replay.mistake_text(step).map_or(String::new(), |text| format!("  ? {text}"));
    format!("{:>5}. {}{mark}", step.number, replay.step_text(step))
}

/// Who won, and the worst moves with their positions, ready for `sim analyse`.
pub(crate) fn replay_verdict(replay: &ReplayResult) -> String {
    let mut text = replay.ending();
    text.extend(replay.worst_title().map(|title| format!("\n\n{title}")));
    for step in replay.worst() {
        let position = replay.contest.game.position_text(&step.ply.position);
        text += &format!("\n{}\n       in {position}", line(replay, step));
    }
    text
}
