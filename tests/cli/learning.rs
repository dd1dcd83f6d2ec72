//! Tuning, training, and the strength of what is shipped.

use crate::workplace::{Workplace, number, rows};

fn win_rate(flags: &str) -> f64 {
    number(&Workplace::new().rows(&format!("--strategies {flags}"))[0], "win_rate")
}

#[test]
fn tuning_from_zero_finds_a_strong_bot_and_keeps_to_its_limits() {
    let here = Workplace::new();
    let flags = "--from-zero --fix progress=5 --bound hit=0..50 --games 600k --generations 30";
    let told = here.ok(&format!("tune --strategy heuristic {flags} --out history.csv"));
    let tuned = told.lines().last().unwrap();
    assert!(tuned.starts_with("heuristic:progress=5:") && told.contains("fresh seed"), "{told}");
    assert!(win_rate(&format!("{tuned},greedy")) > 0.7);
    let history = rows(&here.read("history.csv"));
    assert!(history.len() == 30 && !history[0].contains_key("param_progress"));
    assert!(history.iter().all(|row| (0.0..=50.0).contains(&number(row, "param_hit"))));
    assert!(here.ok("report history.csv").contains("tuning-history.svg"));
}

#[test]
fn training_repeats_from_its_seed_and_learns() {
    let here = Workplace::new();
    let train = |flags: &str| {
        here.ok(&format!("train --games 3k --out a.weights {flags}"));
        std::fs::read(here.path("a.weights")).unwrap()
    };
    assert!(train("--seed 2") != train("--threads 3"));
    assert!(train("--threads 1 --kernel portable") == train("--threads 3"));
    assert!(number(&here.rows("--strategies learned:eval=a.weights,greedy")[0], "win_rate") > 0.75);

    let elsewhere = here.run("--strategies learned:eval=a.weights,greedy --rules hasbro --games 2");
    assert!(
        elsewhere.stderr.contains("learned under `czech`, not `hasbro`"),
        "{}",
        elsewhere.stderr
    );
    here.assert_refused("--strategies learned:eval=a.weights,greedy --rules maedn", "board");
    here.assert_refused("--strategies learned:eval=a.weights@00000000,greedy", "other weights");
}

#[test]
fn rules_that_no_built_in_weights_fit_fall_back_with_a_note() {
    let ran = Workplace::new().run("--strategies learned,random --rules maedn --games 2k --out -");
    assert!(ran.stderr.contains("no built-in weights fit"), "{}", ran.stderr);
    let row = rows(&ran.stdout).remove(0);
    assert!(row["spec"] == "learned:eval=race" && number(&row, "ci_low") > 0.5);
}

#[test]
fn the_learned_bots_keep_their_strength_against_greedy() {
    assert!(win_rate("learned,greedy --games 100k") > 0.845);
    assert!(win_rate("mcts,greedy --games 30k") > 0.85);
    for (budget, least) in [(40, 0.5), (640, 0.504)] {
        let run = format!("--strategies mcts:budget={budget},learned --luck --games 2k");
        assert!(number(&Workplace::new().rows(&run)[0], "ci_low") > least, "{budget}");
    }
    assert!(win_rate("learned,greedy --players 4 --games 10k") > 0.55);
    for search in ["expectiminimax", "montecarlo", "mcts"] {
        for (table, least) in [
            ("--players 4 --games 600", 0.48),
            ("--players 6 --games 600", 0.32),
            ("--team-size 2 --games 400", 0.77),
            ("--team-size 3 --games 200", 0.77),
        ] {
            let rate = win_rate(&format!("{search},greedy {table}"));
            assert!(rate > least, "{search} {table}: {rate}");
        }
    }
}

#[test]
fn weights_are_neither_overwritten_by_results_nor_taken_for_built_in_ones() {
    let here = Workplace::new();
    let told = here.ok("train --games 100 --out duel");
    assert_eq!(told.lines().last(), Some("learned:eval=./duel"));
    here.assert_refused("--strategies learned:eval=./duel,greedy --out duel", "holds weights");
}

#[test]
fn a_tuning_counts_the_games_that_did_not_finish() {
    let here = Workplace::new();
    let told = here
        .ok("tune --strategy shortcut --set max_rolls=20 --games 2k --generations 2 --out a.csv");
    assert!(told.contains("200 games of this trial were unfinished"), "{told}");
    let first = rows(&here.read("a.csv")).remove(0);
    assert_eq!(first["unfinished"], first["games"]);
}
