//! The searches against plain definitions of what they compute.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::{Expectiminimax, FlatPlayouts, Mcts};
use crate::Simulation;
use crate::engine::simd::Games;
use crate::engine::{Dealer, Referee};
use crate::eval::race::Race;
use crate::eval::{Chances, Evaluator};
use crate::game::dice::Key;
use crate::game::random::{random_game, random_position};
use crate::game::{Game, Kind, Position, Roll, Rules, Stage};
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

#[test]
fn searches_gather_many_games_into_each_call_and_play_as_they_do_alone() {
    let game = Game::new(&Rules::czech(), 3, 1).unwrap();
    for search in ["mcts", "learned", "expectiminimax", "montecarlo"] {
        let [(alone, _), (together, mut calls)] =
            [Kernel::Scalar, Kernel::fastest()].map(|kernel| {
                let counting = Counting::new(&game, 1024);
                let evaluator = counting.clone();
                let bot = Bot::from_closure("search", &[], move |setup| {
                    Ok(match search {
                        "mcts" => Box::new(Mcts::new(evaluator.clone(), 40, 0.02, 0.01)),
                        "learned" => Box::new(Expectiminimax::new(evaluator.clone(), 0)),
                        "expectiminimax" => Box::new(Expectiminimax::new(evaluator.clone(), 1)),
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
                let outcomes =
                    Games::new(kernel, &mut referee).play(&mut referee, 0..3000, None).unwrap();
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
