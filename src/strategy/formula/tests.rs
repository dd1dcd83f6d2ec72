use std::sync::atomic::AtomicBool;

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::random::random_formula;
use super::reference::{self, Interpreter};
use super::*;
use crate::Simulation;
use crate::eval::{Chances, LOGIT_UNIT};
use crate::game::Kind;
use crate::game::dice::{Key, Purpose};
use crate::game::random::{random_game, random_position};
use crate::strategy::{Decision, Strategy, Stream};

const HEURISTIC: &str = include_str!("../../../examples/bots/heuristic.bot");
const CAUTIOUS: &str = include_str!("../../../strategies/cautious.bot");

fn formula(text: &str) -> Result<Formula> {
    Formula::new("my.bot", text, parse::module)
}

#[test]
fn random_formulas_give_what_the_reference_gives() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let mut compared = 0;
    let mut gives = 0;
    let stream = Stream { key: Key::new(0, Purpose::Bots), rolls: 0 };
    let cancelled = &AtomicBool::new(false);
    for kernel in Kernel::available().into_iter().cycle().take(600) {
        let text = random_formula(&mut rng);
        let game = &Arc::new(random_game(&mut rng));
        let formula = formula(&text).unwrap_or_else(|error| panic!("{error}"));
        let compiled = formula.compile(&[1.5], game, kernel).unwrap();
        let mut player = FormulaPlayer::new(&compiled);
        let evaluator = FormulaEvaluator::new(compiled);
        for position in &Vec::from_iter((0..8).map(|_| random_position(game, &mut rng))) {
            let place = format!("{}, {}:\n{text}", game.rules(), game.position_text(position));
            for (roll, moves) in game.choices(position) {
                let decision = Decision { game, position, roll, moves: &moves, stream, cancelled };
                let plain = Interpreter::new(&formula.module, game, *position, Some(&decision));
                let scored = moves.iter().zip(player.scores(&decision).unwrap());
                for (mv, score) in
                    scored.filter(|it| !matches!(it.0.kind(), Kind::Pass | Kind::Back))
                {
                    let expected = match mv.named() {
                        Some(arm) => plain.run("give", reference::Value::player(*position, arm)),
                        None => plain.run("score", reference::Value::Move(*mv)),
                    };
                    let agrees = score as f32 == expected || score.is_nan() && expected.is_nan();
                    assert!(
                        agrees,
                        "{score} for {expected}: {roll:?} {}, {place}",
                        game.move_text(*mv)
                    );
                    compared += 1;
                    gives += usize::from(roll.is_none());
                }
            }

            let plain = Interpreter::new(&formula.module, game, *position, None);
            let worth = |arm| plain.run("worth", reference::Value::player(*position, arm));
            let sums: Vec<f32> =
                (0..game.sides()).map(|side| game.arms_of(side).map(worth).sum()).collect();
            let highest = sums.iter().copied().fold(f32::MIN, f32::max);
            let mut chances = Vec::new();
            evaluator.evaluate(&[*position], &mut chances);
            if sums.iter().all(|sum| sum.is_finite()) && game.winner(position).is_none() {
                let logits: Vec<i32> = sums
                    .iter()
                    .map(|sum| ((sum - highest) * LOGIT_UNIT as f32).round() as i32)
                    .collect();
                assert_eq!(chances[0].0, Chances::from_logits(&logits).0, "{place}");
            }
        }
    }
    assert!(compared > 30_000 && gives > 20, "{compared} moves, {gives} gives");
}

#[test]
fn the_heuristic_as_a_formula_plays_the_same_games() {
    for (rules, players, team_size) in
        [("czech", 2, 1), ("czech", 4, 1), ("czech", 6, 3), ("hasbro", 3, 1)]
    {
        let play = |name: &str| {
            let side = vec![name; team_size].join("+");
            let simulation = Simulation::new(&vec![side; players / team_size].join(","))
                .rules(rules.parse().unwrap());
            let contest = simulation.bot(Bot::from_formula("mine", HEURISTIC).unwrap()).contest();
            let work = crate::system::Work::default();
            let mut referee = crate::engine::Referee::new(&contest, &work).unwrap();
            crate::engine::simd::Games::new(work.kernel, &mut referee)
                .play(&mut referee, 0..1000, crate::engine::simd::Audience::Nobody)
                .unwrap()
        };
        assert!(play("mine") == play("heuristic"), "{rules}, {players} players");
    }
}

#[test]
fn mistakes_have_a_place_a_cause_and_their_line() {
    for (body, place, cause) in [
        ("return move.gian", "2:17", "`gain`"),
        ("return mvoe.gain", "2:12", "`move`"),
        ("return move.target.gain", "2:24", "attribute of a marble"),
        ("return 1 + move.target", "2:16", "a marble, where a number belongs"),
        ("if move.hit: return 1", "1:5", "without a `return`"),
        ("return score(move)", "2:12", "no recursion"),
        ("return move.gain ** 2", "2:22", "no powers"),
        ("return me.marbles[0].hole", "2:22", "no lists"),
        ("for m in me.marbles: return 1", "2:5", "no loops"),
        ("import math", "2:5", "nothing can be imported"),
        ("return sum(m for m in me.marbles)", "2:16", "a marble, where a number belongs"),
        ("return sum(p for p in me.teammates)", "2:16", "a player, where a number belongs"),
        ("return 1\n    + roll", "3:5", "round brackets"),
        ("return move.victim.owner == me", "2:12", "distance_to"),
        ("return move.gain if roll", "2:29", "`else` is missing"),
        ("return true", "2:12", "Did you mean `True`"),
        ("x\u{b2} = 1", "2:6", "not ASCII"),
        ("return 1\ndef gives(player): return 1", "3:5", "Did you mean `give`"),
        ("return 1\nk = score(1)", "3:5", "a constant cannot call"),
        ("return min(1)", "2:12", "takes a generator"),
        ("if roll: x = 1\n    return x", "3:12", "may have no value"),
        ("return (1 +\n  2", "2:12", "("),
        ("x = 1\n      return x", "3:7", "indent"),
    ] {
        let text = format!("def score(move):\n    {body}\n");
        let error = formula(&text).err().unwrap().to_string();
        let line = text.lines().nth(place[..1].parse::<usize>().unwrap() - 1).unwrap();
        assert!(
            error.starts_with(&format!("my.bot:{place}: "))
                && error.contains(cause)
                && error.contains(line),
            "{error}"
        );
    }
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let score = |value: String| format!("def score(move): return {value}");
    let doubling = (0..40).map(|n| format!("def f{}(x): return f{n}(x) + f{n}(x + 1)\n", n + 1));
    let calls = (0..2000).map(|n| format!("def f{}(x): return f{n}(x)\n", n + 1));
    let with_calls = |calls: String, last| {
        format!("def f0(x): return x\n{calls}") + &score(format!("f{last}(roll)"))
    };
    for (text, cause) in [
        (score("1+".repeat(MAX_BYTES) + "1"), "100000 bytes"),
        (score("(".repeat(9000) + "1" + &")".repeat(9000)), "50"),
        (with_calls(doubling.collect(), 40), "500000 steps"),
        (with_calls(calls.collect(), 2000), "200 deep"),
        (score("-".repeat(21) + "1"), "at most 20"),
        (
            (0..501).map(|n| format!("p{n} = param(0, 0, 1)\n")).collect::<String>()
                + &score("1".into()),
            "500",
        ),
    ] {
        let error = formula(&text).err().unwrap().to_string();
        assert!(error.contains(cause) && error.len() < 2000, "{error}");
    }
    assert!(formula(&score("move.gain + ".repeat(5000) + "1")).is_ok());
}

#[test]
fn a_bom_and_line_endings_change_nothing_and_tabs_indent() {
    let saved = format!("\u{feff}{}", CAUTIOUS.replace('\n', "\r\n"));
    assert_eq!(formula(&saved).unwrap().checksum(), formula(CAUTIOUS).unwrap().checksum());
    assert!(formula(&CAUTIOUS.replace("    ", "\t")).is_ok());
    assert!(formula("def score(move):\n\tx = 1\n        return x\n").is_err());
}

/// A released formula keeps its text: results name it by this checksum.
#[test]
fn built_in_formulas_keep_their_checksums() {
    for spec in ["cautious@c9806805", "expert@1cc7ae86", "expert@58bdc901"] {
        assert!(crate::lab::Options::default().catalogue().spec(spec).is_ok(), "{spec}");
    }
}

#[test]
fn no_text_panics() {
    let random = random_formula(&mut Pcg64Mcg::seed_from_u64(2));
    let game = Arc::new(Game::new(&Rules::czech(), 3, 1).unwrap());
    crate::fuzz::fuzz_bytes(&[HEURISTIC, CAUTIOUS, &random].map(str::as_bytes), 3000, |bytes| {
        let Ok(formula) = formula(&String::from_utf8_lossy(bytes)) else { return false };
        let defaults: Vec<f64> = formula.module.parameters.iter().map(|it| it.default).collect();
        formula.compile(&defaults, &game, Kernel::Scalar).is_ok()
    });
}
