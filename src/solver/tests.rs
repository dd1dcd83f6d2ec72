use std::fs;
use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_pcg::Pcg64Mcg;

use super::layout::Layout;
use super::{TOLERANCE, Table, file};
use crate::error::Error;
use crate::fuzz::fuzz_bytes;
use crate::game::random::{random_rules, without_count};
use crate::game::{Game, Position, Roll};
use crate::system::{Event, Work};

const SMALL: &str = "czech:arms=4:arm_holes=8:marbles=1";
const SAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/table-v1.bin");

fn game(rules: &str, arms: [usize; 2]) -> Game {
    Game::on_arms(&rules.parse().unwrap(), &arms, 1).unwrap()
}

fn solved(rules: &str, arms: [usize; 2]) -> Table {
    Table::solve_for(&game(rules, arms), &Work::default()).unwrap()
}

fn first_player_wins(rules: &str) -> f64 {
    let table = solved(rules, [0, 3]);
    table.win(&table.game().start())
}

#[test]
fn one_marble_has_its_known_value() {
    assert!((first_player_wins("czech:marbles=1") - 0.518531).abs() < TOLERANCE);
}

#[test]
#[ignore = "solves 14 million positions"]
fn two_marbles_have_their_known_value() {
    let found = first_player_wins("czech:marbles=2");
    assert!((found - 0.513898).abs() < TOLERANCE, "{found}");
}

fn one_roll_ahead(table: &Table, position: &Position) -> f64 {
    let best = |roll| {
        let moves = table.game().moves(position, roll);
        moves.iter().map(|&mv| table.move_value(position, mv)).fold(0.0, f64::max)
    };
    Roll::ALL.map(best).iter().sum::<f64>() / 6.0
}

#[test]
fn chances_obey_the_engine_under_random_switches() {
    let mut rng = Pcg64Mcg::seed_from_u64(1);
    for marbles in [1; 120].into_iter().chain([2; 4]) {
        let rules = without_count(random_rules(&mut rng));
        let rules = format!("{rules}:arms=4:arm_holes=7:first_star=3:marbles={marbles}");
        let table = solved(&rules, *[[0, 1], [0, 2], [0, 3], [1, 3]].choose(&mut rng).unwrap());
        let game = table.game();
        let mut position = game.start();
        for _ in 0..2000 * marbles * marbles {
            let error = (table.win(&position) - one_roll_ahead(&table, &position)).abs();
            assert!(error < TOLERANCE, "{table:?} {}: {error}", game.position_text(&position));
            let moves = game.moves(&position, *Roll::ALL.choose(&mut rng).unwrap());
            position = game.after(&position, *moves.choose(&mut rng).unwrap());
            if game.winner(&position).is_some() {
                position = game.start();
            }
        }
    }
}

#[test]
fn perfect_players_finish_a_game_in_which_both_could_wait_for_ever() {
    let table = solved("czech:marbles=1:may_decline=true:enter_on=6", [0, 5]);
    let game = table.game();
    let mut rng = Pcg64Mcg::seed_from_u64(2);
    let standoff = game.parse_position("0:c/5:b@0").unwrap();
    const GAMES: u32 = 20_000;
    let mut wins = 0;
    for _ in 0..GAMES {
        let mut position = standoff;
        for _ in 0..game.rules().max_rolls {
            let moves = game.moves(&position, *Roll::ALL.choose(&mut rng).unwrap());
            let Some(best) = table.best_move(&position, &moves) else { break };
            position = game.after(&position, best);
        }
        wins += u32::from(game.winner(&position).unwrap() == 0);
    }
    let chance = table.win(&standoff);
    let standard_error = (chance * (1.0 - chance) / f64::from(GAMES)).sqrt();
    assert!((f64::from(wins) / f64::from(GAMES) - chance).abs() < 4.0 * standard_error);
}

#[test]
fn the_thread_count_changes_no_bit() {
    let on_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| solved(&format!("{SMALL}:marbles=2"), [0, 2])).chances
    };
    assert!(on_threads(1) == on_threads(3));
}

#[test]
fn a_stopped_run_saves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let mut work = Work::default();
    let cancel = work.cancel.clone();
    work.observer = Some(Arc::new(move |event| {
        if matches!(event, Event::Status(_)) {
            cancel.cancel();
        }
    }));
    let result = Table::load_or_solve(&game(SMALL, [0, 2]), Some(&folder.path().join("t")), &work);
    assert!(matches!(result, Err(Error::Interrupted)));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn games_that_are_too_large_are_refused() {
    let refusal = |game| Table::solve_for(&game, &Work::default()).unwrap_err().to_string();
    assert!(refusal(game("czech:marbles=3", [0, 3])).contains("needs 92022 MB"));
    assert!(refusal(game("czech:arm_holes=16", [0, 1])).contains("MB of memory"));
    assert!(refusal(Game::new(&SMALL.parse().unwrap(), 3, 1).unwrap()).contains("not of 3"));
}

#[test]
fn a_table_is_saved_as_the_sample_is_and_used_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    let fresh = Table::load_or_solve(&game(SMALL, [0, 2]), Some(&path), &Work::default()).unwrap();
    assert!(fs::read(&path).unwrap() == fs::read(SAMPLE).unwrap());

    let no_solving = Work::default();
    no_solving.cancel.cancel();
    let alike = game(&format!("{SMALL}:max_rolls=9"), [1, 3]);
    let loaded = Table::load_or_solve(&alike, Some(&path), &no_solving).unwrap();
    assert_eq!(loaded.chances, fresh.chances);
    assert_eq!(loaded.win(&alike.start()), fresh.win(&fresh.game().start()));
}

#[test]
fn damaged_and_foreign_files_are_refused() {
    let refusal = |game: &Game, path: &Path| Table::load(game, path).unwrap_err().to_string();
    for other in [game(SMALL, [0, 1]), game(&format!("{SMALL}:hop=off"), [0, 2])] {
        assert!(refusal(&other, Path::new(SAMPLE)).contains("was solved for"));
    }
    let sample = fs::read(SAMPLE).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    let changed = |at: usize| [&sample[..at], &[sample[at] ^ 2], &sample[at + 1..]].concat();
    for (bytes, cause) in [
        (b"position,win".to_vec(), "not a table"),
        (changed(8), "version 3"),
        (changed(20), "damaged"),
        (changed(2000), "damaged"),
        (sample[..10].to_vec(), "cut short"),
        (sample[..2000].to_vec(), "cut short"),
    ] {
        fs::write(file.path(), bytes).unwrap();
        assert!(refusal(&game(SMALL, [0, 2]), file.path()).contains(cause), "{cause}");
    }
}

#[test]
fn a_mutated_file_is_refused_or_holds_a_chance_for_every_position() {
    let game = game(SMALL, [0, 2]);
    let sample = fs::read(SAMPLE).unwrap();
    let layout = Layout::new(&game).unwrap();
    fuzz_bytes(&[&sample[..sample.len() - 4]], 20_000, |content| {
        let damaged = [content, &sample[sample.len() - 4..]].concat();
        assert!(damaged == sample || file::read_chances(&game, &layout, &damaged).is_err());

        // With its checksum repaired, the damage reaches the rest of the parser.
        let repaired = [content, &crc32fast::hash(content).to_le_bytes()].concat();
        let read = file::read_chances(&game, &layout, &repaired);
        match &read {
            Ok(chances) => {
                assert_eq!(chances.len(), layout.slots());
                assert!(chances.iter().all(|&chance| chance <= super::bounds::CERTAIN));
            }
            Err(error) => assert!(!error.to_string().contains(char::is_control), "{error}"),
        }
        read.is_ok()
    });
}
