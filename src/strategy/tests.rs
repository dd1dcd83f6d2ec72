//! Evaluators on every kernel, and the weights file.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::weights::BuiltIn;
use super::{Defaults, EvaluatorSpec, NamedEvaluator};
use crate::eval::{Chances, weights_file};
use crate::game::random::{random_game, random_position};
use crate::game::{Game, Rules};
use crate::lab::Options;
use crate::system::{Kernel, Work};

fn choose(name: &str, game: &Game, work: &Work) -> crate::Result<NamedEvaluator> {
    crate::lab::Options::default().catalogue().evaluator(name)?.build(game, work)
}

#[test]
fn auto_takes_built_in_weights_only_for_the_games_that_they_serve() {
    for (rules, arms, team_size, expected) in [
        ("czech", &[0, 3][..], 1, Some("duel")),
        ("czech:marbles=2:max_rolls=50:teammate_capture=free", &[1, 4], 1, Some("duel")),
        ("czech", &[0, 5], 1, Some("neighbours")),
        ("czech", &[0, 4], 1, Some("near")),
        ("czech", &[0, 2, 4], 1, Some("three")),
        ("czech", &[0, 2, 3, 5], 1, Some("four")),
        ("czech", &[0, 1, 2, 3, 4, 5], 1, Some("crowd")),
        ("czech", &[0, 1, 3, 4], 2, Some("pairs")),
        ("czech", &[0, 1, 2, 3, 4, 5], 2, Some("three-pairs")),
        ("czech", &[0, 1, 2, 3, 4, 5], 3, Some("teams")),
        ("czech:six=again:hop=any-star:centre=exact", &[0, 3], 1, Some("hasbro")),
        ("maedn:safe=stars", &[0, 2], 1, Some("maedn-duel")),
        ("wahoo", &[0, 1, 2, 3], 1, Some("wahoo")),
        ("czech:gap=0", &[0, 3], 1, None),
        ("czech:hop=off", &[0, 3], 1, None),
        ("czech:may_decline=true", &[0, 3], 1, None),
        ("czech:marbles=3", &[0, 1, 3, 4], 1, None),
        ("czech", &[0, 1, 3], 1, None),
        ("czech:teammate_capture=free", &[0, 1, 3, 4], 2, None),
        ("hasbro", &[0, 1, 3, 4], 1, None),
    ] {
        let game = Game::on_arms(&rules.parse().unwrap(), arms, team_size).unwrap();
        let found = BuiltIn::for_auto(&game, Defaults::LATEST).map(|it| it.load().unwrap().source);
        assert_eq!(found.as_deref(), expected, "{rules} on {arms:?}");
    }
}

#[test]
fn a_doubt_of_auto_suits_the_weights_and_the_budget() {
    for (spec, marbles, expected) in [
        ("mcts", 4, "0.0002"),
        ("mcts:doubt=AUTO:budget=10", 4, "0.0002"),
        ("mcts:budget=120", 4, "0.0006"),
        ("mcts:budget=400", 4, "0.001"),
        ("mcts:doubt=0.0001:budget=400", 4, "0.0001"),
        ("mcts:eval=duel@a42ca349", 4, "0.001"),
        ("mcts:eval=race", 4, "0.001"),
        ("mcts", 2, "0.001"),
    ] {
        let game = Game::new(&Rules { marbles, ..Rules::czech() }, 2, 1).unwrap();
        let spec = Options::default().catalogue().spec(spec).unwrap();
        let player = spec.player(&game.into(), &Work::default()).unwrap();
        assert_eq!(player.spec().get("doubt").unwrap().to_string(), expected, "{spec}");
    }
}

#[test]
fn playouts_that_keep_their_luck_are_more_by_default() {
    for (spec, expected) in [
        ("montecarlo", "6"),
        ("montecarlo:policy=Greedy", "48"),
        ("montecarlo:Playouts=6:policy=heuristic", "6"),
    ] {
        let spec = Options::default().catalogue().spec(spec).unwrap();
        assert_eq!(spec.get("playouts").unwrap().to_string(), expected, "{spec}");
    }
}

#[test]
fn chances_add_up_and_are_the_same_on_every_kernel() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let tables = [(2, 1), (3, 1), (5, 1), (6, 1), (4, 2), (6, 2), (6, 3)];
    let mut games =
        tables.map(|(players, team)| Game::new(&Rules::czech(), players, team).unwrap()).to_vec();
    games.extend((0..60).map(|_| random_game(&mut rng)));
    // These defaults have an evaluator for every game, and learn none.
    let auto = EvaluatorSpec::auto(Defaults::V0_2);
    for game in games {
        let positions: Vec<_> = (0..10).map(|_| random_position(&game, &mut rng)).collect();
        let evaluate = |kernel| {
            let mut work = Work::default();
            let mut chances = Vec::new();
            work.kernel = kernel;
            auto.build(&game, &work).unwrap().evaluator.evaluate(&positions, &mut chances);
            chances
        };
        let expected = evaluate(Kernel::Scalar);
        assert!(expected.iter().all(
            |it| it.0.iter().sum::<i32>() == Chances::CERTAIN && it.0.iter().all(|&it| it >= 0)
        ));
        assert!(Kernel::available().into_iter().all(|kernel| evaluate(kernel) == expected));
    }
}

#[test]
fn weights_of_format_1_still_open_and_judge_as_they_did() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/weights-v1.bin");
    let rules = "czech:arms=4:arm_holes=8:marbles=2".parse().unwrap();
    let (game, position) = Game::at_position(&rules, 1, "0:5.20/2:b.18@0").unwrap();
    let mut chances = Vec::new();
    choose(path, &game, &Work::default()).unwrap().evaluator.evaluate(&[position], &mut chances);
    assert_eq!(chances[0].of(0), 720_774);

    let mut bytes = std::fs::read(path).unwrap();
    bytes[5000] ^= 1;
    assert!(weights_file::decode(&bytes).unwrap_err().to_string().contains("damaged"));
}
