//! Random rules, tables and positions, for several test files.

use super::rules::PRESETS;
use super::switches::SWITCHES;
use super::{Game, Position, Roll, Rules, Stage, ThirdSix};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_pcg::Pcg64Mcg;

/// Any valid rules. Every switch is drawn from its declaration, but `max_rolls`.
pub fn random_rules(rng: &mut Pcg64Mcg) -> Rules {
    loop {
        let mut rules = PRESETS.choose(rng).expect("a preset").clone();
        for switch in SWITCHES.iter().filter(|switch| switch.key != "max_rolls") {
            rules.set(switch.key, &(switch.draw)(rng.random())).expect("a valid switch");
        }
        // Most values of these switches make a count, which would leave the quicker paths hardly tested.
        if rng.random() {
            rules = without_count(rules);
        }
        if rules.check().is_ok() {
            return rules;
        }
    }
}

pub fn without_count(rules: Rules) -> Rules {
    Rules { tries: 1, third_six: ThirdSix::Free, ..rules }
}

/// Any valid rules at any valid table: lone players on any arms, partners, or teams of three.
pub fn random_game(rng: &mut Pcg64Mcg) -> Game {
    let rules = random_rules(rng);
    let on_board = usize::from(rules.arms);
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
    const MAX_PLIES: usize = 3000;
    let mut position = game.start();
    let mut seen = Vec::new();
    while position.stage() != Stage::Over && seen.len() < MAX_PLIES {
        seen.push(position);
        let roll = *Roll::ALL.choose(rng).expect("a face");
        let choices = [&game.gives(&position)[..], &game.moves(&position, roll)[..]].concat();
        position = game.after(&position, *choices.choose(rng).expect("a move"));
    }
    *seen.choose(rng).expect("the start at least")
}
