//! Every kernel against the plain engine, game by game, under random rules, tables and bots.

use std::collections::BTreeMap;
use std::sync::Arc;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::{Games, Playouts};
use crate::Simulation;
use crate::engine::simd::Audience;
use crate::engine::{Contest, Meter, Outcome, Ply, Referee, Watcher};
use crate::game::dice::{Key, Purpose};
use crate::game::random::{random_game, random_position};
use crate::game::{Position, Rules};
use crate::strategy::formula::random::random_formula;
use crate::strategy::{Bot, Choice, Decision, Fault, Feature, Policy, Strategy, Weights};
use crate::system::{Kernel, Work};

/// Cannot run in lanes, and now and then forfeits.
struct Outsider;

impl Strategy for Outsider {
    fn choose(&mut self, decision: &Decision) -> Choice {
        let expected = decision.game().choices_for(decision.position(), decision.roll());
        assert_eq!(decision.moves(), &*expected);
        let mut rng = decision.rng();
        match rng.random_ratio(1, 500) {
            true => Err(Fault::Forfeit("tired".into())),
            false => Ok(decision.best_by(|mv| u32::from(mv.to().0) + rng.random_range(0..40))),
        }
    }

    fn batch_size(&self) -> usize {
        100
    }
}

/// Small weights make ties, and the largest ones test the range of a lane.
fn random_policy(rng: &mut Pcg64Mcg) -> Policy {
    let scale = *[1, 30, 2000].choose(rng).unwrap();
    let weights = Feature::ALL.iter().fold(Weights::ZERO, |weights, &feature| {
        weights.with(feature, rng.random_range(-scale..=scale))
    });
    let forward = weights.with(Feature::Progress, weights.get(Feature::Progress).abs());
    *[
        Policy::Uniform,
        Policy::Weighted(Weights::GREEDY),
        Policy::Weighted(Weights::ZERO),
        Policy::Weighted(
            Weights::ZERO
                .with(Feature::Progress, rng.random_range(-1..=3))
                .with(Feature::Capture, rng.random_range(-2..=2)),
        ),
        Policy::Weighted(
            Weights::GREEDY
                .with(Feature::Star, rng.random_range(-40..=40))
                .with(Feature::Shortcut, rng.random_range(-80..=80)),
        ),
        Policy::Weighted(forward),
    ]
    .choose(rng)
    .unwrap()
}

fn random_contest(rng: &mut Pcg64Mcg) -> Contest {
    let game = random_game(rng);
    let mut rules = game.rules().clone();
    rules.max_rolls = *[60, 300, 3000, 3000].choose(rng).unwrap();
    let start = if rng.random() { game.start() } else { random_position(&game, rng) };
    let names: Vec<String> = (0..game.arms().len()).map(|player| format!("bot{player}")).collect();
    let lineup: Vec<String> = names.chunks(game.team_size()).map(|team| team.join("+")).collect();
    let mut simulation = Simulation::new(&lineup.join(","))
        .rules(rules)
        .start(&game.position_text(&start))
        .seed(rng.random());
    for name in names {
        if rng.random_ratio(1, 5) {
            simulation = simulation.bot(Bot::from_formula(&name, &random_formula(rng)).unwrap());
            continue;
        }
        let policy = rng.random_ratio(4, 5).then(|| random_policy(rng));
        simulation = simulation.bot(Bot::from_closure(name, &[], move |_| match policy {
            Some(policy) => Ok(Box::new(policy)),
            None => Ok(Box::new(Outsider)),
        }));
    }
    simulation.contest()
}

/// There is one for each game.
#[derive(Default, PartialEq)]
struct Plies {
    ended: BTreeMap<usize, Vec<Ply>>,
    current: Vec<Ply>,
}

impl Watcher for Plies {
    fn see(&mut self, ply: Ply) {
        self.current.push(ply);
    }

    fn end(&mut self, index: usize) {
        self.ended.insert(index, std::mem::take(&mut self.current));
    }
}

/// In their outcomes, in every ply that they show, and in what they measure.
fn assert_kernels_agree(contest: &Contest, games: std::ops::Range<u64>) -> Vec<Outcome> {
    let work = Work::default();
    let play = |kernel, audience: Audience| {
        let mut referee = Referee::new(contest, &work).unwrap();
        Games::new(kernel, &mut referee).play(&mut referee, games.clone(), audience).unwrap()
    };
    let mut plies = Plies::default();
    let expected = play(Kernel::Scalar, Audience::Watcher(&mut plies));
    assert_eq!(plies.ended.len(), expected.len());
    let measured = |kernel| {
        let mut meter = Meter::new(&contest.game, expected.len());
        assert!(play(kernel, Audience::Meter(&mut meter)) == expected, "{kernel}");
        meter.by_game
    };
    let counts = measured(Kernel::Scalar);
    for kernel in &Kernel::available()[1..] {
        let game = &contest.game;
        let outcomes = play(*kernel, Audience::Nobody);
        let mut shown = Plies::default();
        assert!(
            play(*kernel, Audience::Watcher(&mut shown)) == outcomes && shown == plies,
            "{kernel}, {}",
            game.rules()
        );
        assert_eq!(outcomes.len(), expected.len());
        for (outcome, expected) in outcomes.iter().zip(&expected) {
            assert_eq!(
                outcome,
                expected,
                "{kernel}, {}, from {}",
                game.rules(),
                game.position_text(&contest.start)
            );
        }
        assert_eq!(measured(*kernel), counts, "{kernel}, {}", game.rules());
    }
    expected
}

#[test]
fn whole_games_are_the_same_on_every_kernel() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let outcomes: Vec<Outcome> =
        (0..300).flat_map(|_| assert_kernels_agree(&random_contest(&mut rng), 5..85)).collect();
    let count =
        |test: fn(&Outcome) -> bool| outcomes.iter().filter(|outcome| test(outcome)).count();
    assert!(count(|outcome| outcome.winner.is_some() && outcome.fault.is_none()) > 10_000);
    assert!(
        count(|outcome| outcome.winner.is_none()) > 100
            && count(|outcome| outcome.fault.is_some()) > 100
    );
}

/// Their scores are kept in bytes while they fit, which only happens if all players are of this kind.
#[test]
fn bots_that_love_the_stars_play_the_same_on_every_kernel() {
    for love in [-60, -30, -11, 0, 11, 30, 31, 60] {
        for rules in ["czech", "hasbro", "czech:arm_holes=16"] {
            let simulation = Simulation::new(&format!("shortcut:love={love},greedy"));
            let contest = simulation.rules(rules.parse().unwrap()).team_size(2).contest();
            assert_kernels_agree(&contest, 0..100);
        }
    }
}

/// Goes backwards when it can, and passes rather than go on.
struct Dawdler;

impl Strategy for Dawdler {
    fn choose(&mut self, decision: &Decision) -> Choice {
        Ok(decision.best_by(|mv| -Feature::Progress.of(decision.game(), decision.position(), mv)))
    }
}

#[test]
fn games_past_what_a_lane_counts_come_out_the_same() {
    // Both players decline every entry.
    let rules: Rules =
        "czech:marbles=1:enter_on=6:may_decline=true:max_rolls=70000".parse().unwrap();
    let simulation = Simulation::new("dawdler,dawdler")
        .bot(Bot::new("dawdler", "", &[], |_| Ok(Box::new(Dawdler))));
    let contest = simulation.rules(rules).start("0:b/3:b@0").contest();
    let outcomes = assert_kernels_agree(&contest, 0..4);
    assert!(outcomes.iter().all(|outcome| outcome.rolls == 70_000 && outcome.winner.is_none()));
}

#[test]
fn playouts_are_the_same_on_every_kernel() {
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    for _ in 0..150 {
        let game = Arc::new(random_game(&mut rng));
        let policy = random_policy(&mut rng);
        let rolls = rng.random_range(1..200);
        let starts: Vec<Position> =
            (0..3).flat_map(|_| [random_position(&game, &mut rng); 25]).collect();
        let keys: Vec<Key> =
            starts.iter().map(|_| Key::new(rng.random(), Purpose::Playouts)).collect();
        let play = |kernel| {
            let mut positions = starts.clone();
            Playouts::new(game.clone(), policy, kernel).play(&mut positions, &keys, rolls);
            positions
        };
        let expected = play(Kernel::Scalar);
        assert_ne!(expected, starts);
        for kernel in &Kernel::available()[1..] {
            assert_eq!(play(*kernel), expected, "{kernel}, {}, {policy:?}", game.rules());
        }
    }
}
