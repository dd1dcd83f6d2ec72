//! Random rules, tables and positions, for several test files.
#![allow(dead_code)] // No one file uses them all.

use aggravation::game::{Game, Position, Roll, Rules, Stage};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

const WORDS: [(&str, &[&str]); 9] = [
    ("arms", &["4", "6"]),
    ("gap", &["0", "1"]),
    ("six", &["enter-or-again", "again", "again-if-used"]),
    ("hop", &["last-star", "any-star", "off"]),
    ("centre", &["from-star", "exact", "off"]),
    ("teammate_capture", &["compulsory", "free"]),
    ("may_decline", &["true", "false"]),
    ("pass_own", &["true", "false"]),
    ("entry_first", &["true", "false"]),
];

/// Any valid rules. Every switch is drawn but `max_rolls`.
pub fn random_rules(rng: &mut Pcg64Mcg) -> Rules {
    let preset = ["czech", "hasbro", "maedn"].choose(rng).expect("a preset");
    let mut rules = Rules::preset(preset).expect("a known preset");
    let mut set = |key, value: &str| rules.set(key, value).expect("a valid switch");
    for (key, words) in WORDS {
        set(key, words.choose(rng).expect("a value"));
    }
    let arm_holes: u8 = rng.random_range(8..=16);
    set("arm_holes", &arm_holes.to_string());
    set("first_star", &rng.random_range(1..=arm_holes - 2).to_string());
    set("marbles", &rng.random_range(1..=4_u8).to_string());
    let mut faces = ["1", "2", "3", "4", "5", "6"];
    faces.shuffle(rng);
    let any_faces = faces[..rng.random_range(1..=6)].join(",");
    set("enter_on", ["6", "1,6", &any_faces].choose(rng).expect("faces"));
    rules
}

/// Any valid rules at any valid table: lone players on any arms, partners, or teams of three.
pub fn random_game(rng: &mut Pcg64Mcg) -> Game {
    let rules = random_rules(rng);
    let on_board: usize = rules.get("arms").expect("a switch").parse().expect("a number");
    let team_size = rng.random_range(1..=on_board / 2);
    let mut some_of = |count: usize| {
        let mut chosen: Vec<usize> = (0..count).collect();
        chosen.shuffle(rng);
        chosen.truncate(rng.random_range(2..=count));
        chosen
    };
    let arms = match team_size {
        1 => some_of(on_board),
        2 => some_of(on_board / 2).into_iter().flat_map(|arm| [arm, arm + on_board / 2]).collect(),
        _ => (0..on_board).collect(),
    };
    Game::on_arms(&rules, &arms, team_size).expect("a valid table")
}

/// Some position of a random game that is not over.
pub fn random_position(game: &Game, rng: &mut Pcg64Mcg) -> Position {
    const MOST_PLIES: usize = 3000;
    let (mut position, mut seen) = (game.start(), Vec::new());
    while position.stage() != Stage::Over && seen.len() < MOST_PLIES {
        seen.push(position);
        let roll = *Roll::ALL.choose(rng).expect("a face");
        let choices = [&game.gives(&position)[..], &game.moves(&position, roll)[..]].concat();
        position = game.after(&position, *choices.choose(rng).expect("a move"));
    }
    *seen.choose(rng).expect("the start at least")
}
