//! Losses by bot or by kind of mistake, and the worst positions as boards.

use tiny_sort::stable::sort_by;

use super::{Figure, Gallery, Picture, grouped};
use crate::analysis::{EXAMPLES, example_column};
use crate::error::{Result, bad_input};
use crate::game::Game;
use crate::report::board::{STYLES, Svg};
use crate::report::chart::{Chart, Intervals, Mark, MarkGroup};
use crate::report::summary::told_apart;
use crate::stats::Estimate;
use crate::store::sheet::{ParsedRow, Unit, column};

/// Each bot has this many of its costliest kinds in the chart, and fewer of them get boards.
const MAX_KINDS: usize = 15;
const MAX_DRAWN_KINDS: usize = 6;
const MAX_DRAWN_BOTS: usize = 10;
/// A bot is compared with this many others to find what sets it apart.
const MAX_NAMESAKES: usize = 100;

fn mark(label: String, row: &ParsedRow) -> Result<Mark> {
    let estimate = match row.text(column::GAME_LOSS_LOW) {
        "" => Estimate::exact(row.number(column::GAME_LOSS)?),
        _ => row.estimate([column::GAME_LOSS, column::GAME_LOSS_LOW, column::GAME_LOSS_HIGH])?,
    };
    Ok(Mark { label, series: 0, estimate, par: Some(0.0) })
}

fn figure(title: &str, groups: Vec<MarkGroup>) -> Vec<Figure> {
    let caption =
        "The chance that is given away in one game, in millionths of a win, with 95% intervals.";
    let chart = Intervals { axis: "Loss per game, in millionths", unit: Unit::Loss, groups };
    vec![Figure::new(title, caption, Chart::Intervals(chart))]
}

pub fn by_bot(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let bots = rows.iter().map(|row| (row.text(column::STRATEGY), row.text(column::SPEC)));
    let label = |(label, spec)| told_apart(label, spec, bots.clone().take(MAX_NAMESAKES));
    let marks = bots.clone().map(label).zip(rows).map(|(label, row)| mark(label, row));
    Ok(figure(
        "Losses",
        vec![MarkGroup { title: String::new(), marks: marks.collect::<Result<_>>()? }],
    ))
}

/// Each bot with its rows, the costliest first.
fn ranked(rows: &[ParsedRow]) -> Result<Vec<(&str, Vec<&ParsedRow>)>> {
    let losses = rows
        .iter()
        .map(|row| Ok((row, row.number(column::GAME_LOSS)?)))
        .collect::<Result<Vec<_>>>()?;
    let mut bots = grouped(losses, |(row, _)| row.text(column::STRATEGY));
    bots.iter_mut().for_each(|(_, rows)| sort_by(rows, |a, b| b.1.total_cmp(&a.1)));
    Ok(bots
        .into_iter()
        .map(|(bot, rows)| (bot, rows.into_iter().map(|it| it.0).collect()))
        .collect())
}

fn kind(row: &ParsedRow) -> String {
    match [column::PLAYED, column::BETTER].map(|it| row.text(it)) {
        ["", ""] => "no mistake".to_owned(),
        [played, better] if played == better => format!("the wrong {played}"),
        [played, better] => format!("{played} instead of {better}"),
    }
}

pub fn by_kind(rows: &[ParsedRow]) -> Result<Vec<Figure>> {
    let group = |(bot, rows): (&str, Vec<&ParsedRow>)| {
        let marks = rows.into_iter().take(MAX_KINDS).map(|row| {
            let share =
                row.optional(column::SHARE)?.map(|share| format!(" ({:.0}%)", 100.0 * share));
            mark(kind(row) + &share.unwrap_or_default(), row)
        });
        Ok(MarkGroup { title: bot.to_owned(), marks: marks.collect::<Result<_>>()? })
    };
    Ok(figure(
        "The costliest mistakes",
        ranked(rows)?.into_iter().map(group).collect::<Result<_>>()?,
    ))
}

pub fn boards(rows: &[ParsedRow]) -> Result<Gallery> {
    let mut pictures = Vec::new();
    for (bot, rows) in ranked(rows)?.into_iter().take(MAX_DRAWN_BOTS) {
        for row in rows.into_iter().take(MAX_DRAWN_KINDS) {
            for example in (0..EXAMPLES)
                .filter(|&it| !row.text(&example_column(column::POSITION, it)).is_empty())
            {
                let (caption, svg) = board(row, example, "played")?;
                pictures.push(Picture { title: format!("{bot}: {}", kind(row)), caption, svg });
            }
        }
    }
    let about = "The hollow arrow was played, and the solid one was better.";
    Ok(Gallery { title: "The worst positions", about, pictures })
}

/// A caption and a picture of two moves. `played` is the caption's word for making the worse one.
pub(super) fn board(row: &ParsedRow, example: usize, played: &str) -> Result<(String, String)> {
    drawn(row, example, played).map_err(|error| {
        row.fault(&example_column(column::POSITION, example), &format!("cannot be drawn: {error}"))
    })
}

fn drawn(row: &ParsedRow, example: usize, verb: &str) -> Result<(String, String)> {
    let cell = |name| row.text(&example_column(name, example));
    let team_size = row.optional(column::TEAM_SIZE)?.map_or(1, |size| size as usize);
    let (game, position) = Game::at_position(&row.rules()?, team_size, cell(column::POSITION))?;
    let pips = row.optional(&example_column(column::ROLL, example))?;
    let choices =
        game.choices(&position).find(|(roll, _)| roll.map(|roll| f64::from(roll.pips())) == pips);
    let (roll, moves) = choices.ok_or_else(|| bad_input!("it has no such roll"))?;
    let [played, better] = [column::PLAYED_MOVE, column::BETTER_MOVE].map(|name| {
        game.find_move(&moves, cell(name)).ok_or_else(|| {
            bad_input!("its `{name}` is not legal. A spreadsheet may have made a date of it")
        })
    });
    let loss = row.optional(&example_column(column::MOVE_LOSS, example))?;
    let caption = format!(
        "Arm {} ({}) {}{verb} {}. {} was better{}. The position is {}.",
        position.mover(),
        STYLES[position.mover()].name,
        roll.map_or(String::new(), |roll| format!("rolled {roll} and ")),
        cell(column::PLAYED_MOVE),
        cell(column::BETTER_MOVE),
        loss.map_or(String::new(), |loss| format!(
            " by {} millionths of a win",
            Unit::Loss.show(loss)
        )),
        cell(column::POSITION),
    );
    Ok((caption, Svg::new(&game).mistake(&position, [played?, better?])))
}
