//! Evaluators on every kernel, and the weights file.

use rand::SeedableRng;
use rand_pcg::Pcg64Mcg;

use super::evaluator::{AUTO, choose};
use crate::eval::{Chances, weights_file};
use crate::game::random::{random_game, random_position};
use crate::game::{Game, Rules};
use crate::system::{Event, Kernel, Work};

#[test]
fn chances_add_up_and_are_the_same_on_every_kernel() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    let tables = [(2, 1), (3, 1), (5, 1), (6, 1), (4, 2), (6, 2), (6, 3)];
    let mut games =
        tables.map(|(players, team)| Game::new(&Rules::czech(), players, team).unwrap()).to_vec();
    let mut work = Work::default();
    work.observer = Some(std::sync::Arc::new(|event| assert!(!matches!(event, Event::Note(_)))));
    assert!(games.iter().all(|game| choose(AUTO, game, &work).is_ok()));
    games.extend((0..60).map(|_| random_game(&mut rng)));
    for game in games {
        let positions: Vec<_> = (0..10).map(|_| random_position(&game, &mut rng)).collect();
        let evaluate = |kernel| {
            let (mut work, mut chances) = (Work::default(), Vec::new());
            work.kernel = kernel;
            choose(AUTO, &game, &work).unwrap().evaluator.evaluate(&positions, &mut chances);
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
