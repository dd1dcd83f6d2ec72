//! Tuning, training, and the strength of what is shipped.

use crate::workplace::{Ran, TERMINATED, Workplace, eventually, interrupt, number, rows};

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
fn a_teacher_is_learned_from_and_is_part_of_the_job() {
    let here = Workplace::new();
    let train = "train --games 3k --out a.weights";
    here.ok("train --games 3k --out alone.weights");
    here.ok(&format!("{train} --teacher duel@a42ca349"));
    let pair = "learned:eval=a.weights,learned:eval=alone.weights";
    assert!(number(&here.rows(&format!("--strategies {pair} --luck"))[0], "ci_low") > 0.52);

    here.assert_refused(&format!("{train} --teacher maedn"), "--teacher");
    here.assert_refused(&format!("{train} --teacher race"), "name a weights file");
    here.assert_refused(&format!("{train} --teacher duel --players 2,3"), "--teacher");
    here.assert_refused(&format!("{train} --teacher duel --lambda 0.5"), "--lambda");
    here.assert_refused(&format!("{train} --resume"), "its teacher `duel@a42ca349`");
    here.ok("train --games 10 --teacher auto --out b.weights");
    here.assert_refused(&format!("{train} --teacher hasbro --resume"), "teacher `duel@a42ca349`");
}

#[test]
fn an_interrupted_training_resumes_to_the_weights_of_an_unbroken_one() {
    let here = Workplace::new();
    let words = "train --games 30k --set marbles=2 --out a.weights";
    here.ok(words);
    let unbroken = std::fs::read(here.path("a.weights")).unwrap();
    std::fs::remove_file(here.path("a.weights.checkpoint")).unwrap();
    for _ in 0..2 {
        let child = here.start_playing(&format!("{words} --threads 1 --kernel portable --resume"));
        eventually(|| here.path("a.weights.checkpoint").exists());
        interrupt(&child);
        assert_eq!(Ran::from(child.wait_with_output().unwrap()).code, Some(TERMINATED));
        assert_eq!(here.listing(), ["a.partial.weights", "a.weights", "a.weights.checkpoint"]);
    }
    let partial = here.run(
        "--strategies learned:eval=a.partial.weights,greedy --set marbles=2 --games 2 --out -",
    );
    assert!(partial.stderr.contains("cut short"), "{}", partial.stderr);
    here.assert_refused(&format!("{words} --seed 2 --resume"), "seed `1`, not `2`");
    assert!(here.exits(0, &format!("{words} --resume")).stderr.contains("resuming"));
    assert!(here.exits(0, &format!("{words} --resume")).stderr.contains("after 30000 of 30000"));
    assert!(std::fs::read(here.path("a.weights")).unwrap() == unbroken);
    here.ok("train --games 100 --set marbles=2 --out a.weights");
    assert!(std::fs::read(here.path("a.weights.old1")).unwrap() == unbroken);
}

#[test]
fn a_stored_training_of_any_format_goes_on() {
    for (games, sample) in [
        ("2k", include_str!("../samples/training-v1.checkpoint")),
        ("20k", include_str!("../samples/training-v2.checkpoint")),
    ] {
        let here = Workplace::new();
        let words = format!("train --games {games} --rules czech:arms=4:arm_holes=8:marbles=1");
        here.write("a.weights.checkpoint", sample);
        let resumed = here.exits(0, &format!("{words} --out a.weights --resume"));
        assert!(resumed.stderr.contains("resuming"));
        here.ok(&format!("{words} --out b.weights"));
        let bytes = |name| std::fs::read(here.path(name)).unwrap();
        assert!(bytes("a.weights") == bytes("b.weights"));
    }
}

#[test]
fn adapt_learns_once_and_its_checksum_never_changes() {
    let here = Workplace::with_own_cache();
    let table = "--set marbles=1 --set centre=exact";
    let run = |eval: &str| {
        format!("--strategies learned:eval={eval},heuristic {table} --games 2k --out -")
    };
    let [first, second] = ["adapt", "ADAPT@3588f8da"].map(|eval| here.exits(0, &run(eval)));
    assert!(
        first.stderr.contains("learning weights") && !second.stderr.contains("note"),
        "{}",
        second.stderr
    );
    assert!(
        first.stdout == second.stdout && first.rows()[0]["spec"] == "learned:eval=adapt@3588f8da"
    );
    here.assert_refused(&run("adapt@00000000"), "other weights");
    assert!(!here.exits(0, &(run("adapt@3588f8da") + " --arms 1,4")).stderr.contains("note"));

    here.assert_refused("train --adapt --games 200k", "--games");
    here.assert_refused("train --adapt --players 2,3", "one table");
    here.ok("train --from four --players 4 --games 4 --out wide.weights");
    let wide = std::fs::read(here.path("wide.weights")).unwrap();
    assert!(String::from_utf8_lossy(&wide).contains(r#""hidden":256"#));
    here.assert_refused("train --from race", "name a weights file");
}

#[test]
fn the_built_in_weights_beat_what_came_before_them() {
    for (table, name, first, least) in [
        ("--games 200", "duel", "race", 0.55),
        ("--games 4k --players 4", "four", "crowd@7d0ad4af", 0.258),
        ("--games 60 --players 6", "crowd", "race", 0.18),
        ("--games 1k --team-size 2", "pairs", "partners@b3b9ffb7", 0.55),
        ("--games 600 --team-size 2 --players 6", "three-pairs", "partners", 0.345),
        ("--games 1k --arms 0,1", "neighbours", "crowd", 0.52),
        ("--games 1k --arms 0,2", "near", "crowd", 0.52),
        ("--games 2k --players 3", "three", "crowd", 0.34),
        ("--games 1k --rules maedn", "maedn-duel", "maedn", 0.51),
        ("--games 1k --rules wahoo", "wahoo-duel", "wahoo", 0.51),
        ("--games 600 --team-size 3", "teams", "teams@2ddc3393", 0.52),
        ("--games 2k --rules hasbro", "hasbro", "duel@a42ca349", 0.55),
        ("--games 2k --rules maedn --players 4", "maedn", "race", 0.32),
        ("--games 1k --rules wahoo --players 4", "wahoo", "race", 0.28),
    ] {
        let ran = Workplace::new()
            .exits(0, &format!("--strategies learned,learned:eval={first} --luck {table} --out -"));
        let row = ran.rows().remove(0);
        assert!(
            row["spec"].starts_with(&format!("learned:eval={name}@"))
                && number(&row, "win_rate") > least,
            "{row:?}"
        );
    }
}

#[test]
fn mcts_keeps_the_strength_of_an_evaluator_that_ignores_whose_turn_it_is() {
    let here = Workplace::new();
    here.write("race.bot", include_str!("../../examples/bots/race.bot"));
    for budget in [1, 40, 400] {
        let run = format!("--strategies mcts:budget={budget}:eval=race.bot,greedy --games 1k");
        assert!(number(&here.rows(&run)[0], "win_rate") > 0.62, "{budget}");
    }
}

#[test]
fn the_learned_bots_keep_their_strength_against_greedy() {
    assert!(win_rate("learned,greedy --games 100k") > 0.845);
    assert!(win_rate("mcts,greedy --games 30k") > 0.85);
    for (search, least) in [("mcts", 0.5), ("mcts:budget=640", 0.504), ("montecarlo", 0.504)] {
        let run = format!("--strategies {search},learned:eval=duel@a42ca349 --luck --games 2k");
        assert!(number(&Workplace::new().rows(&run)[0], "ci_low") > least, "{search}");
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
    // An earlier release had no such names, so its specs mean these files.
    let spec = |eval: &str| {
        here.rows(&format!("--strategies learned:eval={eval},greedy --games 2")).remove(0)["spec"]
            .clone()
    };
    let checksum = spec("./duel").split_once('@').unwrap().1.to_owned();
    for name in ["hasbro", "quick"] {
        std::fs::copy(here.path("duel"), here.path(name)).unwrap();
        assert_eq!(spec(&format!("{name}@{checksum}")), format!("learned:eval={name}@{checksum}"));
    }
    assert!(!spec("hasbro").ends_with(&checksum));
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
