//! The network on every kernel against its plain definition, and its training.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::learned::Learned;
use super::learning::{Recipe, Teacher, Training};
use super::network::{GROUP, Group, MAX_OUTPUT, Network, ROW_UNIT};
use super::scope::Scope;
use super::threats::{THREAT_BITS, plain_threats};
use super::{Chances, Evaluator, weights_file};
use crate::game::random::{random_game, random_position};
use crate::game::{Game, MAX_ARMS, MAX_COUNT, MAX_MARBLES, Place, Position, Rules, Stage};
use crate::system::{Kernel, Work};

fn plain_chances(network: &Network, game: &Game, position: &Position) -> Chances {
    let scope = &network.scope;
    let roller = position.roller();
    let ahead = |arm| game.board().arms_ahead(roller, arm);
    let slot = |arm| scope.distances().binary_search(&ahead(arm)).unwrap();
    let turn_row = match (position.stage(), position.count()) {
        (Stage::Give, _) => MAX_ARMS,
        (_, 0) => ahead(position.mover()),
        (_, count) => scope.rows() - usize::from(MAX_COUNT - count) - 1,
    };
    let mut active = vec![turn_row];
    for &arm in game.arms() {
        let first = scope.first_row(slot(arm));
        let places = game.marbles(position, arm);
        let all = places.iter().copied().chain([Place::BASE; MAX_MARBLES]).take(MAX_MARBLES);
        active.extend(all.map(|place| first + scope.place_row(place)));
        for (&place, threat) in places.iter().zip(plain_threats(game, position, arm)) {
            let bits = (0..THREAT_BITS).filter(|bit| threat >> bit & 1 == 1);
            active.extend(bits.map(|bit| first + scope.threat_row(place) + bit));
        }
    }
    let mut logits = vec![0; game.sides()];
    for group in 0..network.groups {
        let [rows] = network.rows_of([group]);
        let [outputs] = network.outputs_of([group]);
        let hidden = |unit: usize| {
            let sum = active.iter().fold(0_i16, |sum, &row| sum.saturating_add(rows[row].0[unit]));
            i32::from(sum.clamp(0, ROW_UNIT)).pow(2) >> 10
        };
        for &arm in &game.others(roller)[..game.sides() - 1] {
            let term = |unit| hidden(unit) * i32::from(outputs[slot(arm) - 1].0[unit]);
            logits[game.side_of(arm)] += (0..GROUP).map(term).sum::<i32>() >> 12;
        }
    }
    Chances::from_logits(&logits)
}

#[test]
fn every_kernel_gives_the_plain_chances_even_where_sums_saturate() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    for round in 0..90 {
        let game = random_game(&mut rng);
        let scope = Scope::of(&game);
        let groups = 1 + round % 3;
        let most = [600, i16::MAX][round % 2];
        let mut layer = |rows: usize, most: i16| {
            let mut group = |_| Group(std::array::from_fn(|_| rng.random_range(-most..=most)));
            (0..groups * rows).map(&mut group).collect()
        };
        let rows = layer(scope.rows(), most);
        let outputs = layer(scope.outputs(), MAX_OUTPUT / 8);
        let network = Arc::new(Network { scope, groups, rows, outputs });
        let positions: Vec<_> = (0..11).map(|_| random_position(&game, &mut rng)).collect();
        let expected: Vec<_> =
            positions.iter().map(|it| plain_chances(&network, &game, it)).collect();
        for kernel in Kernel::available() {
            let mut chances = Vec::new();
            Learned::new(network.clone(), &game, kernel).evaluate(&positions, &mut chances);
            assert_eq!(chances, expected, "{kernel}, {}", game.rules());
        }
    }
}

const SHORT: Recipe =
    Recipe { games: 60, hidden: 128, lambda: 0.7, rate: 0.02, exploration: 0.05, seed: 1 };

/// `eval=adapt` relies on this, on any machine and in every later release.
#[test]
fn training_gives_the_same_weights_on_every_kernel_and_any_threads() {
    let start = weights_file::decode(include_bytes!("../../weights/crowd.weights")).unwrap();
    let scope = Scope {
        rules: "hasbro:marbles=3".parse().unwrap(),
        team_size: 2,
        tables: vec![vec![0, 1, 3, 4]],
    };
    for (threads, kernel) in (1..).zip(Kernel::available()) {
        let mut training = Training::new(&scope, SHORT, Some(("crowd", &start)));
        let mut work = Work::default();
        work.threads = threads;
        work.kernel = kernel;
        training.run(1.0, &work).unwrap();
        assert_eq!(weights_file::fingerprint(&training.weights()), 0x4562_7220, "{kernel}");
    }
}

#[test]
fn a_teacher_gives_the_same_weights_on_every_kernel_and_any_threads() {
    let teacher = weights_file::decode(include_bytes!("../../weights/teams.weights")).unwrap();
    let scope = teacher.scope.clone();
    let teacher = Arc::new(teacher);
    for (threads, kernel) in (1..).zip(Kernel::available()) {
        let mut training =
            Training::new(&scope, Recipe { games: 12, ..SHORT }, Some(("teams", &teacher)));
        training.teacher = Some(Teacher { name: "teams".to_owned(), network: teacher.clone() });
        let mut work = Work::default();
        work.threads = threads;
        work.kernel = kernel;
        training.run(1.0, &work).unwrap();
        assert_eq!(weights_file::fingerprint(&training.weights()), 0x1185_6ade, "{kernel}");
    }
}

#[test]
fn a_training_begins_with_the_chances_of_its_start_at_another_table_too() {
    let start =
        Arc::new(weights_file::decode(include_bytes!("../../weights/crowd.weights")).unwrap());
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    for players in 2..=6 {
        let game = Game::new(&Rules::czech(), players, 1).unwrap();
        let grown =
            Arc::new(Training::new(&Scope::of(&game), SHORT, Some(("crowd", &start))).network);
        let positions: Vec<_> = (0..20).map(|_| random_position(&game, &mut rng)).collect();
        let [old, new] = [start.clone(), grown].map(|network| {
            let mut chances = Vec::new();
            Learned::new(network, &game, Kernel::fastest()).evaluate(&positions, &mut chances);
            chances
        });
        assert!(old == new && old.iter().any(|chances| *chances != old[0]));
    }
}

#[test]
fn a_safe_marble_is_under_no_threat() {
    for (rules, position) in [
        ("czech:safe=start", "0:b.b.b.0/3:b.b.b.40@0"),
        ("czech:safe=stars", "0:b.b.b.19/3:b.b.b.59@0"),
    ] {
        let is_threatened = |rules: &str| {
            let (game, position) = Game::at_position(&rules.parse().unwrap(), 1, position).unwrap();
            super::threats::plain_threats(&game, &position, 0).iter().any(|&threats| threats != 0)
        };
        assert!(is_threatened("czech") && !is_threatened(rules), "{rules}");
    }
}
