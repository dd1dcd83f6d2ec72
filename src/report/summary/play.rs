//! What a person sees while playing.

use super::layout::aligned;
use crate::analysis::{Prompt, ReplayResult, Reply};
use crate::engine::Ply;
use crate::game::{Game, Kind, Move, Position};
use crate::report::board::{STYLES, for_player, painted};

const HELP: &str =
    "Type a move's number, or the move itself, such as b-0. Forced moves are made for you.
hint shows what each move is worth, undo takes your last move back, and quit saves and leaves.
On the board: . track  * star  + centre  s start  = home  o base. Play runs clockwise.
A capital is a marble, in brackets if it has just moved; its small letter shows from where.
A digit shows where your move of that number ends.
";

/// Words a [`Play`](crate::analysis::Play) for a terminal. It remembers what it has shown, so as to say
/// each thing once.
pub struct PlayView {
    has_colour: bool,
    /// The plies that have been shown, once anything has.
    shown: Option<usize>,
}

impl PlayView {
    /// With `has_colour` its text has a terminal's colour codes.
    pub fn new(has_colour: bool) -> Self {
        Self { has_colour, shown: None }
    }

    /// The board and the choices. The text ends with the question, on an open line.
    pub fn prompt(&mut self, prompt: &Prompt) -> String {
        let &Prompt { record, news, roll, moves, ref reply } = prompt;
        let game = &*record.game;
        let position = record.position();
        let lately = &record.plies()[news..];
        let name = |arm: usize| self.name(arm, &record.label(arm));
        let mut text = String::new();
        if self.shown.is_none() {
            let seats: Vec<_> =
                game.arms().iter().map(|&arm| format!("arm {arm} is {}", name(arm))).collect();
            text += &format!("{}: {}.\n{HELP}", record.title(), seats.join(", "));
        }
        let question = match (moves.len(), roll) {
            (0, _) => format!("What does {} roll? ", name(position.roller())),
            (_, Some(roll)) => format!(
                "{} to move with a {} (1-{}, hint, undo, help, quit): ",
                name(position.mover()),
                game.roll_text(position, roll),
                moves.len()
            ),
            (count, None) => format!(
                "{} to name who gets the roll (1-{count}, hint, undo, help, quit): ",
                name(position.mover())
            ),
        };
        let board = || for_player(game, position, lately, moves, self.has_colour);
        text += &match reply {
            Some(Reply::Help) => HELP.to_owned(),
            Some(Reply::Refused(reason)) => format!("Try again: {reason}.\n"),
            Some(Reply::Hint(worths)) => choices(game, position, moves, worths),
            Some(Reply::TakenBack) => {
                format!("Taken back.\n\n{}\n{}", board(), choices(game, position, moves, &[]))
            }
            // In a small terminal, what is above the board scrolls away.
            None => format!(
                "\n{}\n{}\n{}",
                board(),
                told(game, lately, name),
                choices(game, position, moves, &[])
            ),
        };
        self.shown = Some(record.plies().len());
        text + &question
    }

    /// The last moves, and the review of a game that is over.
    pub fn farewell(&self, review: &ReplayResult) -> String {
        let game = &*review.game;
        if game.winner(&review.end).is_none() {
            return format!("\n{}\n", review.ending);
        }
        let lately: Vec<Ply> =
            review.steps.iter().skip(self.shown.unwrap_or(0)).map(|step| step.ply).collect();
        let board = for_player(game, &review.end, &lately, &[], self.has_colour);
        format!(
            "\n{board}\n{}\n{}\n",
            told(game, &lately, |arm| self.name(arm, review.label(arm))),
            review.verdict_text()
        )
    }

    fn name(&self, arm: usize, label: &str) -> String {
        format!("{} ({label})", painted(STYLES[arm].name, arm, self.has_colour))
    }
}

fn told(game: &Game, plies: &[Ply], name: impl Fn(usize) -> String) -> String {
    let line = |ply: &Ply| {
        let capture = ply
            .chosen
            .and_then(Move::victim)
            .map_or(String::new(), |arm| format!(", and captures {}", name(arm)));
        format!("{} {}{capture}\n", name(ply.position.roller()), ply.text(game))
    };
    plies.iter().map(line).collect()
}

/// Numbered, and with their `worths` if there are any.
fn choices(game: &Game, position: &Position, moves: &[Move], worths: &[f64]) -> String {
    let best = worths.iter().copied().fold(0.0, f64::max);
    let row = |(index, &mv): (usize, &Move)| {
        let mut row =
            vec![format!("{:>3}", index + 1), game.move_text(mv), describe(game, position, mv)];
        if let Some(&worth) = worths.get(index) {
            row.extend([
                format!("wins {:.1}%", 100.0 * worth),
                if worth == best { "best" } else { "" }.to_owned(),
            ]);
        }
        row
    };
    let rows: Vec<_> = moves.iter().enumerate().map(row).collect();
    if rows.is_empty() { String::new() } else { aligned(&rows, 3) + "\n" }
}

fn describe(game: &Game, position: &Position, mv: Move) -> String {
    let deed = match mv.kind() {
        Kind::Give => return mv.named().map_or("", |arm| STYLES[arm].name).to_owned(),
        Kind::Pass => "stay put",
        Kind::Back => "back to base",
        Kind::Enter => "enter",
        Kind::Hop => "hop",
        Kind::IntoCentre => "into the centre",
        Kind::OutOfCentre => "out of the centre",
        Kind::Walk if game.board().is_home(mv.to()) => "walk home",
        Kind::Walk if game.board().is_star(mv.to()) => "walk to a star",
        Kind::Walk => "walk",
    };
    let own = if game.captures_teammate(position, mv) { "your teammate " } else { "" };
    mv.victim()
        .map_or(deed.to_owned(), |arm| format!("{deed}, and capture {own}{}", STYLES[arm].name))
}
