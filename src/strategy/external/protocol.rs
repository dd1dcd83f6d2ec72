//! The lines that a program is sent, and what its replies mean.

use rand::Rng;

use super::process::{NoReply, Reply};
use crate::error::quote;
use crate::game::{Game, Move};
use crate::strategy::{Decision, FaultKind};

const VERSION: u32 = 1;
const READY: &str = "ready";

fn list<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(",")
}

pub(super) fn greeting(game: &Game) -> String {
    format!(
        "aggravation protocol={VERSION} rules={} arms={} team_size={}",
        game.rules(),
        list(game.arms(), usize::to_string),
        game.team_size()
    )
}

pub(super) fn check_ready(reply: &Reply) -> Result<(), NoReply> {
    let word = word_of(reply);
    if word.eq_ignore_ascii_case(READY) {
        Ok(())
    } else {
        Err(NoReply::Misbehaved(
            FaultKind::Illegal,
            format!("it answered {} in place of `{READY}`", quote(&word)),
        ))
    }
}

pub(super) fn request(decision: &Decision) -> String {
    let game = decision.game();
    format!(
        "choose position={} roll={} seed={} moves={} after={}",
        game.position_text(decision.position()),
        decision.roll().map_or("none".to_owned(), |roll| roll.to_string()),
        decision.rng().next_u32(),
        list(decision.moves(), |&mv| game.move_text(mv)),
        list(decision.moves(), |&mv| game.position_text(&decision.after(mv)))
    )
}

pub(super) fn read_move(reply: &Reply, game: &Game, moves: &[Move]) -> Result<Move, NoReply> {
    let word = word_of(reply);
    let what = match game.find_move(moves, &word) {
        // The rest would pass for the answer in some other game.
        Some(_) if reply.is_followed => {
            "it answered with more than one line (logs belong on standard error)".to_owned()
        }
        Some(chosen) => return Ok(chosen),
        None => format!(
            "it answered {}, but the legal moves are `{}`",
            quote(&word),
            list(moves, |&mv| game.move_text(mv))
        ),
    };
    Err(NoReply::Misbehaved(
        if reply.is_followed { FaultKind::Flood } else { FaultKind::Illegal },
        what,
    ))
}

fn word_of(reply: &Reply) -> String {
    String::from_utf8_lossy(reply.line.trim_ascii()).into_owned()
}

#[cfg(test)]
mod tests {
    use std::io::BufReader;

    use super::*;
    use crate::fuzz::fuzz_bytes;
    use crate::game::{Roll, Rules};
    use crate::strategy::external::process::read_reply;

    #[test]
    fn a_mutated_answer_is_the_move_that_it_spells_or_a_short_printable_reason() {
        let (game, position) =
            Game::at_position(&Rules::czech(), 1, "0:b.b.5.7/3:b.b.5.61@0").unwrap();
        let moves = game.moves(&position, Roll::ALL[2]);
        let samples = ["5x47\n", " 5X47\r\n", "7-10\n", "7-10\n7-10\n", &"7-10 ".repeat(205)];
        fuzz_bytes(&samples.map(str::as_bytes), 50_000, |bytes| {
            let reply = read_reply(&mut BufReader::new(bytes));
            match reply.and_then(|reply| read_move(&reply, &game, &moves)) {
                Ok(chosen) => {
                    let spelt = bytes.trim_ascii().to_ascii_lowercase();
                    assert_eq!(spelt, game.move_text(chosen).as_bytes());
                    return true;
                }
                Err(NoReply::Misbehaved(_, what)) => {
                    assert!(what.len() < 1200 && !what.contains(char::is_control), "{what}");
                }
                Err(_) => assert!(!bytes.contains(&b'\n')),
            }
            false
        });
    }
}
