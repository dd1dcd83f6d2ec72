//! Rollouts and replays for people.

use super::display;
use super::layout::{aligned, grouped, percent};
use crate::analysis::{AnalyseResult, Answers, JudgedPly, Ranking, ReplayResult};
use crate::game::{Game, Position};
use crate::report::board;
use crate::stats::Estimate;

display! {
    AnalyseResult => rankings,
    ReplayResult => |it| replay_moves(it, false) + &replay_verdict(it),
    Answers => |it| aligned(&it.lines, 3),
}

fn rankings(rollouts: &AnalyseResult) -> String {
    let AnalyseResult { game, position: start, judge, .. } = rollouts;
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
        grouped(rollouts.rollouts),
        rollouts.strategy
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

impl ReplayResult {
    /// Every move as a line of text, and the board at the end. With `has_boards` it is drawn before every move.
    pub fn moves_text(&self, has_boards: bool) -> String {
        replay_moves(self, has_boards)
    }

    /// Who won, and the worst moves with their positions.
    pub fn verdict_text(&self) -> String {
        replay_verdict(self)
    }
}

fn replay_moves(replay: &ReplayResult, has_boards: bool) -> String {
    let game = &replay.game;
    let board = |position: &Position| {
        format!("\n{}{}\n\n", board::text(game, position), game.position_text(position))
    };
    let seat = |&arm: &usize| format!("arm {arm}: {}", replay.label(arm));
    let seats: Vec<_> = game.arms().iter().map(seat).collect();
    let mut text = format!("{}\n{}\n\n", replay.title, seats.join(", "));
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

fn replay_verdict(replay: &ReplayResult) -> String {
    let mut text = replay.ending.clone();
    text.extend(replay.worst_title().map(|title| format!("\n\n{title}")));
    for step in replay.worst() {
        let position = replay.game.position_text(&step.ply.position);
        text += &format!("\n{}\n       in {position}", line(replay, step));
    }
    text.extend(replay.is_saved_game.then(|| accounts(replay)));
    text
}

fn accounts(replay: &ReplayResult) -> String {
    let game = &replay.game;
    let now = replay.chances.len() - 1;
    let mut rows = vec![
        ["side", "chance at first", "luck", "own mistakes", "the rest", "chance at last"]
            .map(String::from)
            .to_vec(),
    ];
    for (side, account) in replay.accounts.iter().enumerate() {
        let names: Vec<_> =
            game.arms_of(side).map(|arm| format!("arm {arm} ({})", replay.label(arm))).collect();
        let [first, last] = [0, now].map(|step| replay.chances[step].fraction(side));
        let rest = last - first - account.luck + account.loss;
        let [luck, loss, rest] = [account.luck, 0.0 - account.loss, rest]
            .map(|change| format!("{:+.1}", 100.0 * change));
        let [first, last] = [first, last].map(|chance| format!("{:.1}%", 100.0 * chance));
        rows.push(vec![names.join(", "), first, luck, loss, rest, last]);
    }
    let about = "Luck is what all the rolls added to a side's chance, in points. The rest is its rivals' mistakes, and the judge's errors.";
    format!("\n\n{}\n\n{about}", aligned(&rows, 1))
}
