//! `sim solve`, the `perfect` strategy and `sim loss`.

use crate::workplace::{TERMINATED, Workplace, code_of, number};

/// Solved in a moment, yet with a choice of marbles.
const SMALL: &str = "--rules czech:arms=4:arm_holes=8:marbles=2";

#[test]
fn a_game_is_solved_once_and_its_positions_come_back_in_order() {
    let here = Workplace::with_own_cache();
    let start = here.exits(0, "solve --set marbles=1");
    assert_eq!(start.rows()[0]["position"], "0:b/3:b@0");
    assert!((number(&start.rows()[0], "win") - 0.518531).abs() < 1e-5);
    assert!(start.stderr.contains("solving"));
    assert_eq!(here.exits(0, "solve --set marbles=1").stderr, "");

    here.write("positions", "0:b/3:b@3\n0:82/1:b@0\n0:b/3:b@0\n");
    let rows = here.exits(0, "solve --set marbles=1 --positions positions").rows();
    assert_eq!([&rows[0]["win"], &rows[2]["win"]], [&start.rows()[0]["win"]; 2]);
    assert!(number(&rows[1], "win") > 0.7);
}

#[test]
fn a_named_table_is_made_and_serves_only_its_game() {
    let here = Workplace::with_own_cache();
    let solve = "solve --set marbles=1 --table mine";
    assert_eq!(here.ok(&format!("{solve} --threads 1")), here.ok(solve));
    assert!(here.path("mine").is_file() && !here.path("cache").exists());
    here.assert_refused(&format!("{solve} --rules hasbro"), "was solved for");
    here.write("positions", "0:b/3:b@0\n0:b/1:b@0\n");
    here.assert_refused(&format!("{solve} --positions positions"), "need a table each");
    here.assert_refused("solve --set marbles=1 --table nowhere/mine", "no folder `nowhere`");
}

#[test]
fn what_cannot_be_solved_is_refused_before_any_work() {
    let here = Workplace::with_own_cache();
    here.write("positions", "0:b/3:b@0\n0:b/2:b/4:b@0\n");
    here.assert_refused("solve", "MB of memory");
    here.assert_refused("solve --set marbles=1 --positions positions", "not of 3");
    here.assert_refused("--strategies perfect,greedy", "set `marbles=2`");
    here.assert_refused("loss --strategies greedy --eval perfect", "set `marbles=2`");
    here.assert_refused(
        "loss --strategies greedy --set marbles=1 --team-size 2 --eval perfect",
        "not of 4",
    );
    here.assert_refused(
        "loss --strategies greedy --set marbles=1 --out nowhere/x.csv",
        "no folder",
    );
    assert!(!here.path("cache").exists());
}

#[test]
#[cfg(unix)]
fn ctrl_c_stops_a_solve_whoever_began_it() {
    use std::io::{BufRead, BufReader};
    for command in ["solve", "--strategies perfect,greedy"] {
        let here = Workplace::with_own_cache();
        let mut sim = here.command(&format!("{command} --set marbles=2")).spawn().unwrap();
        let mut notes = BufReader::new(sim.stderr.take().unwrap()).lines();
        assert!(notes.any(|line| line.unwrap().contains("solving")));
        crate::workplace::interrupt(&sim);
        assert_eq!(code_of(sim.wait().unwrap()), Some(TERMINATED));
        assert_eq!(std::fs::read_dir(here.path("cache")).unwrap().count(), 0);
    }
}

#[test]
fn perfect_loses_nothing_and_the_loss_of_others_is_what_they_fail_to_win() {
    let here = Workplace::new();
    let loss = format!("loss --strategies perfect,greedy,random {SMALL} --games 6000 --out -");
    let ran = here.exits(0, &format!("{loss} --threads 1"));
    assert_eq!(ran.stdout, here.ok(&format!("{loss} --threads 3")));
    let rows = ran.rows();
    for column in ["decision_loss_ppm", "game_loss_ppm", "mistake_rate"] {
        assert_eq!(number(&rows[0], column), 0.0);
        assert!(number(&rows[0], &format!("{column}_high")) > 0.0);
        assert!(number(&rows[1], &format!("{column}_low")) > 0.0);
    }
    // Against perfect play from both seats, all that is not given away is won.
    for row in &rows {
        let games = number(row, "games");
        let lost = number(row, "game_loss_ppm") / 1e6;
        assert!((number(row, "wins") / games - (0.5 - lost)).abs() < 0.025, "{row:?}");
        let by_decisions = number(row, "decision_loss_ppm") / 1e6 * number(row, "decisions");
        assert!((by_decisions - lost * games).abs() < 1e-3);
    }
    assert!(number(&rows[2], "game_loss_ppm") > 100_000.0);
}

#[test]
fn the_searches_approach_perfect_play_as_their_budgets_grow() {
    // Weights of little training, which leave the searches something to correct.
    let here = Workplace::new();
    let weights = include_bytes!("../samples/weights-v1.bin");
    here.write("weak.weights", weights);
    for (search, budgets) in [
        ("expectiminimax:depth", [0, 1, 3]),
        ("montecarlo:rolls=4:playouts", [1, 24, 600]),
        ("mcts:budget", [1, 100, 5000]),
    ] {
        let bots = budgets.map(|budget| format!("{search}={budget}:eval=weak.weights")).join(",");
        let rows = here.rows(&format!("loss --strategies {bots} {SMALL} --games 200"));
        let losses: Vec<_> = rows.iter().map(|row| number(row, "decision_loss_ppm")).collect();
        assert!(losses.is_sorted_by(|a, b| a > b), "{search}: {losses:?}");
        assert!(losses[2] < losses[0] / 4.0 && losses[2] < 1000.0, "{search}: {losses:?}");
    }
}
