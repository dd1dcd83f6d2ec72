//! The searches against plain definitions of what they compute.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::{Expectiminimax, FlatPlayouts, GuidedPlayouts, Mcts};
use crate::Simulation;
use crate::engine::simd::Games;
use crate::engine::{Dealer, Referee};
use crate::eval::race::Race;
use crate::eval::{Chances, Evaluator};
use crate::game::dice::Key;
use crate::game::random::{random_game, random_position};
use crate::game::{Game, Kind, Moves, Position, Roll, Rules, Stage};
use crate::strategy::{Bot, Decision, Policy, Strategy, Stream};
use crate::system::{Kernel, Work};

/// `race`, with a note of each call's size.
struct Counting {
    race: Arc<dyn Evaluator>,
    batch_size: usize,
    calls: Mutex<Vec<usize>>,
}

impl Counting {
    fn new(game: &Game, batch_size: usize) -> Arc<Self> {
        Arc::new(Self { race: Arc::new(Race::new(game)), batch_size, calls: Mutex::default() })
    }

    fn positions(&self) -> usize {
        self.calls.lock().unwrap().iter().sum()
    }
}

impl Evaluator for Counting {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        self.calls.lock().unwrap().push(positions.len());
        self.race.evaluate(positions, chances);
    }

    fn batch_size(&self) -> usize {
        self.batch_size
    }
}

fn each_decision(game: &Game, position: &Position, mut visit: impl FnMut(&Decision)) {
    let stream = Stream { key: Key::default(), rolls: 0 };
    let cancelled = &AtomicBool::new(false);
    for (roll, moves) in game.choices(position).filter(|(_, moves)| moves.len() > 1) {
        visit(&Decision { game, position, roll, moves: &moves, stream, cancelled });
    }
}

#[test]
fn pruning_keeps_the_move_and_saves_work() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let mut work = [0; 2];
    let mut sixes = 0;
    let mut passes = 0;
    let mut gives = 0;
    let games = std::iter::repeat_with(|| {
        let game = random_game(&mut rng);
        (random_position(&game, &mut rng), game)
    });
    // Few random positions lead to a give.
    let before_give = "0:h1.h2.h3.h4/1:b.b.b.0/2:b.b.b.9/3:b.b.b.b/4:b.b.b.8/5:b.b.3.c@5";
    let (teams, position) = Game::at_position(&Rules::czech(), 3, before_give).unwrap();
    let games = games.take(200);
    for (position, game) in games.chain([(position, teams)]) {
        each_decision(&game, &position, |decision| {
            for depth in 2..=3 {
                // An evaluator that wants batches is spared the pruning.
                let [full, pruned] = [2, 1].map(|batch_size| {
                    let evaluator = Counting::new(&game, batch_size);
                    let found = Expectiminimax::new(evaluator.clone(), depth)
                        .paranoid()
                        .choose(decision)
                        .unwrap();
                    work[batch_size % 2] += evaluator.positions();
                    found
                });
                assert_eq!(pruned, full, "{} {}", game.rules(), game.position_text(&position));
            }
            let next = decision.after(decision.moves()[0]);
            sixes +=
                usize::from(decision.roll() == Roll::new(6) && next.roller() == position.roller());
            passes +=
                usize::from(game.choices(&next).any(|(_, moves)| moves[0].kind() == Kind::Pass));
            gives += usize::from(next.stage() == Stage::Give);
        });
    }
    assert!(sixes > 20 && passes > 20 && gives > 0, "{sixes} {passes} {gives}");
    assert!(work[1] < work[0], "{work:?}");
}

#[test]
fn the_tree_deepens_with_its_budget_and_keeps_to_it() {
    let (game, position) =
        Game::at_position(&Rules::czech(), 1, "0:b.2.9.30/3:b.8.45.66@0").unwrap();
    each_decision(&game, &position, |decision| {
        let depths = [30, 1000, 30_000].map(|budget| {
            let evaluator = Counting::new(&game, 1);
            let mut search = Mcts::new(evaluator.clone(), budget, 0.05, 1.0);
            search.choose(decision).unwrap();
            assert!((budget / 2..budget + 60).contains(&evaluator.positions()));
            search.depth()
        });
        assert!(depths[0] < depths[1] && depths[1] < depths[2], "{depths:?}");
    });
}

/// What the position is worth to a side after this many rolls, if everybody plays by the evaluator alone.
fn played_on(
    game: &Game,
    evaluator: &dyn Evaluator,
    position: &Position,
    rolls: u16,
    side: usize,
) -> f64 {
    let chance = |position: &Position, side: usize| {
        let mut chances = Vec::new();
        evaluator.evaluate(&[*position], &mut chances);
        chances[0].fraction(side)
    };
    if rolls == 0 || position.stage() == Stage::Over {
        return chance(position, side);
    }
    let mover = game.side_of(position.mover());
    let of_branch = |(roll, moves): (Option<Roll>, Moves)| {
        let afters = moves.iter().rev().map(|&mv| game.after(position, mv));
        let best = afters.max_by(|a, b| chance(a, mover).total_cmp(&chance(b, mover))).unwrap();
        played_on(game, evaluator, &best, rolls - u16::from(roll.is_some()), side)
    };
    let worths: Vec<f64> = game.choices(position).map(of_branch).collect();
    worths.iter().sum::<f64>() / worths.len() as f64
}

/// The scores of the moves that were played out, each with what [`played_on`] makes of it.
fn guided_and_exact(playouts: usize, rolls: u16, positions: usize) -> Vec<[f64; 2]> {
    let mut rng = Pcg64Mcg::seed_from_u64(3);
    let mut pairs = Vec::new();
    for _ in 0..positions {
        let game = random_game(&mut rng);
        let evaluator: Arc<dyn Evaluator> = Arc::new(Race::new(&game));
        each_decision(&game, &random_position(&game, &mut rng), |decision| {
            let exact = |mv, rolls| {
                played_on(&game, &*evaluator, &decision.after(mv), rolls, decision.side())
            };
            let are_all_close = [0, 1].iter().all(|&rolls| {
                let worths = decision.moves().iter().map(|&mv| exact(mv, rolls));
                worths.clone().fold(0.0, f64::max) - worths.fold(1.0, f64::min) < 0.008
            });
            let has_gives =
                decision.moves().iter().any(|&mv| decision.after(mv).stage() == Stage::Give);
            if are_all_close && !has_gives && game.team_size() < 3 {
                let scores =
                    GuidedPlayouts::new(evaluator.clone(), playouts, rolls).scores(decision);
                pairs.extend(
                    scores
                        .unwrap()
                        .into_iter()
                        .zip(decision.moves())
                        .map(|(score, &mv)| [score, exact(mv, rolls)]),
                );
            }
        });
    }
    assert!(pairs.len() > positions / 2, "{}", pairs.len());
    pairs
}

#[test]
fn six_guided_playouts_of_two_rolls_have_no_luck_left() {
    for [score, exact] in guided_and_exact(6, 2, 200) {
        assert!((score - exact).abs() < 1e-5, "{score} {exact}");
    }
}

#[test]
fn more_guided_playouts_come_nearer_to_the_mean_over_all_dice() {
    let [few, many] = [6, 600].map(|playouts| {
        let pairs = guided_and_exact(playouts, 3, 40);
        pairs.iter().map(|[score, exact]| (score - exact).abs()).sum::<f64>() / pairs.len() as f64
    });
    assert!(many < few / 4.0 && few < 0.002, "{few} {many}");
}

#[test]
fn guided_playouts_are_not_spent_on_a_clear_decision() {
    let (game, position) =
        Game::at_position(&Rules::czech(), 1, "0:b.b.7.21/3:b.b.b.64@0").unwrap();
    let mut costs = Vec::new();
    each_decision(&game, &position, |decision| {
        let evaluator = Counting::new(&game, 1);
        let chosen = GuidedPlayouts::new(evaluator.clone(), 48, 3).choose(decision).unwrap();
        costs.push((chosen.victim().is_some(), evaluator.positions() == decision.moves().len()));
    });
    assert!(costs.contains(&(true, true)) && costs.contains(&(false, false)), "{costs:?}");
}

#[test]
fn searches_gather_many_games_into_each_call_and_play_as_they_do_alone() {
    let game = Game::new(&Rules::czech(), 3, 1).unwrap();
    for search in ["mcts", "learned", "expectiminimax", "guided", "flat"] {
        let [(alone, _), (together, mut calls)] =
            [Kernel::Scalar, Kernel::fastest()].map(|kernel| {
                let counting = Counting::new(&game, 1024);
                let evaluator = counting.clone();
                let bot = Bot::from_closure("search", &[], move |setup| {
                    Ok(match search {
                        "mcts" => Box::new(Mcts::new(evaluator.clone(), 40, 0.02, 0.01)),
                        "learned" => Box::new(Expectiminimax::new(evaluator.clone(), 0)),
                        "expectiminimax" => Box::new(Expectiminimax::new(evaluator.clone(), 1)),
                        "guided" => Box::new(GuidedPlayouts::new(evaluator.clone(), 2, 2)),
                        _ => Box::new(FlatPlayouts::new(
                            setup,
                            evaluator.clone(),
                            Policy::Uniform,
                            6,
                            2,
                        )),
                    })
                });
                let contest = Simulation::new("search,greedy").players(3).bot(bot).contest();
                let work = Work::default();
                let mut referee = Referee::new(&contest, &work).unwrap();
                let outcomes = Games::new(kernel, &mut referee)
                    .play(&mut referee, 0..3000, crate::engine::simd::Audience::Nobody)
                    .unwrap();
                (outcomes, std::mem::take(&mut *counting.calls.lock().unwrap()))
            });
        assert!(alone == together, "{search}");
        calls.sort_unstable();
        assert!(calls[calls.len() / 2] >= 256, "{search}: {}", calls[calls.len() / 2]);
    }
}

#[test]
fn searches_are_forced_to_capture_a_partner_far_less_often_than_greedy() {
    for search in ["expectiminimax", "montecarlo", "mcts"] {
        let simulation = Simulation::new(&format!("{search},greedy")).team_size(2);
        let contest = simulation.contest();
        let work = Work::default();
        let mut referee = Referee::new(&contest, &work).unwrap();
        let mut captures = [0; 2];
        for deal in Dealer::new(&contest, 0..100) {
            let watch = |ply: crate::engine::Ply| {
                let entrant = deal.entrants[contest.game.side_of(ply.position.mover())];
                let is_own = contest.game.captures_teammate(&ply.position, ply.chosen.unwrap());
                captures[usize::from(entrant)] += usize::from(is_own);
            };
            referee.play(deal, watch).unwrap();
        }
        assert!(3 * captures[0] < 2 * captures[1], "{search}: {captures:?}");
    }
}
