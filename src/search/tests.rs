//! The searches against plain definitions of what they compute.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::{Expectiminimax, Mcts};
use crate::Simulation;
use crate::engine::{Dealer, Referee};
use crate::eval::{Chances, Evaluator};
use crate::game::dice::Key;
use crate::game::random::{random_game, random_position};
use crate::game::{Game, Kind, Position, Roll, Rules, Stage};
use crate::strategy::{Decision, Strategy, Stream};
use crate::system::Work;

struct Counting(Arc<dyn Evaluator>, AtomicUsize);

impl Evaluator for Counting {
    fn evaluate(&self, positions: &[Position], chances: &mut Vec<Chances>) {
        self.1.fetch_add(positions.len(), Ordering::Relaxed);
        self.0.evaluate(positions, chances);
    }
}

fn race(game: &Game) -> Arc<Counting> {
    Arc::new(Counting(
        crate::strategy::evaluator::choose("race", game, &Work::default()).unwrap().evaluator,
        0.into(),
    ))
}

fn each_decision(game: &Game, position: &Position, mut visit: impl FnMut(&Decision)) {
    let (stream, cancelled) = (Stream { key: Key::default(), rolls: 0 }, &AtomicBool::new(false));
    for (roll, moves) in game.choices(position).filter(|(_, moves)| moves.len() > 1) {
        visit(&Decision { game, position, roll, moves: &moves, stream, cancelled });
    }
}

#[test]
fn pruning_changes_neither_the_move_nor_its_worth_and_saves_work() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let (mut work, mut sixes, mut passes, mut gives) = ([0; 2], 0, 0, 0);
    let games = std::iter::repeat_with(|| {
        let game = random_game(&mut rng);
        (random_position(&game, &mut rng), game)
    });
    // Few random positions lead to a give.
    let before_give = "0:h1.h2.h3.h4/1:b.b.b.0/2:b.b.b.9/3:b.b.b.b/4:b.b.b.8/5:b.b.3.c@5";
    let (teams, position) = Game::at_position(&Rules::czech(), 3, before_give).unwrap();
    let games = games.filter(|(_, game)| game.sides() == 2).take(250);
    for (position, game) in games.chain([(position, teams)]) {
        each_decision(&game, &position, |decision| {
            for depth in 1..=3 {
                let [full, pruned] = [false, true].map(|prune| {
                    let evaluator = race(&game);
                    let found =
                        Expectiminimax::new(evaluator.clone(), depth).search(decision, prune);
                    work[usize::from(prune)] += evaluator.1.load(Ordering::Relaxed);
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
            let evaluator = race(&game);
            let mut search = Mcts::new(evaluator.clone(), budget, 0.05, 1.0);
            search.choose(decision).unwrap();
            assert!((budget / 2..budget + 60).contains(&evaluator.1.load(Ordering::Relaxed)));
            search.depth()
        });
        assert!(depths[0] < depths[1] && depths[1] < depths[2], "{depths:?}");
    });
}

#[test]
fn searches_are_forced_to_capture_a_partner_far_less_often_than_greedy() {
    for search in ["expectiminimax", "montecarlo", "mcts"] {
        let simulation = Simulation::new(&format!("{search},greedy")).team_size(2);
        let (contest, work) = (simulation.contest(), Work::default());
        let (mut referee, mut captures) = (Referee::new(&contest, &work).unwrap(), [0; 2]);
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
