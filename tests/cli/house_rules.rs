//! Right answers with no option, under rules that no built-in weights know.

use std::fs;

use crate::workplace::{Ran, Workplace, number};

/// It is learned in a moment, and its checksum must never change.
const SMALL: &str = "--strategies learned,greedy --set marbles=1 --set gap=0 --games 200 --out -";
const SMALL_WEIGHTS: &str = "quick@929b6086";

fn cached_file(here: &Workplace) -> std::path::PathBuf {
    let files: Vec<_> = fs::read_dir(here.path("cache")).unwrap().flatten().collect();
    assert_eq!(files.len(), 1);
    files[0].path()
}

#[test]
fn auto_learns_once_and_the_same_weights_on_every_machine() {
    let here = Workplace::with_own_cache();
    let first = here.exits(0, SMALL);
    assert!(first.stderr.contains("learning weights"), "{}", first.stderr);
    assert_eq!(first.rows()[0]["spec"], format!("learned:eval={SMALL_WEIGHTS}"));
    for flags in ["", "--arms 1,4", "--set max_rolls=5000 --set teammate_capture=free"] {
        let later = here.exits(0, &format!("{SMALL} {flags}"));
        assert!(!later.stderr.contains("note") && later.stdout.contains(SMALL_WEIGHTS), "{flags}");
    }
    let written_out = SMALL.replace("learned", &first.rows()[0]["spec"]);
    for flags in ["--threads 1", "--kernel portable"] {
        assert_eq!(Workplace::with_own_cache().ok(&format!("{written_out} {flags}")), first.stdout);
    }
}

#[test]
fn of_many_shards_that_start_at_once_one_learns() {
    let here = Workplace::with_own_cache();
    let start = |number| here.command(&format!("{SMALL} --shard {number}/6")).spawn().unwrap();
    let shards: Vec<_> = (1..=6).map(start).collect();
    let ended = shards.into_iter().map(|shard| Ran::from(shard.wait_with_output().unwrap()));
    let ended: Vec<Ran> = ended.collect();
    assert!(ended.iter().all(|ran| ran.code == Some(0) && ran.stdout.contains(SMALL_WEIGHTS)));
    assert_eq!(ended.iter().filter(|ran| ran.stderr.contains("learning weights")).count(), 1);
    cached_file(&here);
}

#[test]
fn a_damaged_or_unwritable_cache_changes_no_result() {
    for job in [SMALL, "--strategies perfect,greedy --set marbles=1 --games 200 --out -"] {
        let here = Workplace::with_own_cache();
        let expected = here.ok(job);
        let file = cached_file(&here);
        let sound = fs::read(&file).unwrap();
        for damaged in [&sound[..100], include_bytes!("../../weights/duel.weights")] {
            fs::write(&file, damaged).unwrap();
            assert_eq!(here.ok(job), expected);
            assert!(fs::read(&file).unwrap() == sound);
        }
        // Not even root can make a folder where a file is.
        let blocked = Workplace::with_own_cache();
        blocked.write("cache", "");
        let ran = blocked.exits(0, job);
        assert!(
            ran.stdout == expected && ran.stderr.contains("AGGRAVATION_CACHE"),
            "{}",
            ran.stderr
        );
    }
}

/// All of these share one set of weights.
#[test]
fn bots_judges_and_analyses_fit_a_track_that_no_built_in_weights_know() {
    let here = Workplace::new();
    let rows = here.rows("--strategies mcts,expert --set gap=0 --games 1k --luck");
    assert!(number(&rows[0], "ci_low") > 0.555, "{rows:?}");

    let position = "--position 0:7.30.h1.h3/3:0.5.79.h3@3 --roll 5";
    assert_eq!(
        here.rows(&format!("analyse --set gap=0 {position} --rollouts 300"))[0]["move"],
        "79-h1"
    );

    let losses = here.rows("loss --strategies learned,expert,greedy --set gap=0 --games 200");
    assert!(losses.is_sorted_by_key(|row| number(row, "game_loss_ppm")), "{losses:?}");

    let tune = "tune --strategy expert --objective loss --set gap=0 --against heuristic";
    let history = here.rows(&format!("{tune} --decisions 30k --games 40k"));
    assert!(number(history.last().unwrap(), "tuned_win_rate") > 0.52);
}

#[test]
fn without_hops_skill_counts_for_more() {
    let rows = Workplace::new().rows("--strategies learned,greedy --set hop=off --games 6k");
    assert!(number(&rows[0], "ci_low") > 0.88, "{rows:?}");
}

#[test]
fn expert_is_clearly_above_greedy_under_every_preset() {
    let here = Workplace::new();
    for rules in ["czech", "hasbro", "maedn", "vintage", "wahoo", "czech:hop=off"] {
        for table in ["--players 2", "--players 3", "--players 4", "--team-size 2"] {
            let row = here
                .rows(&format!("--strategies expert,greedy --rules {rules} {table} --games 12k"))
                .remove(0);
            assert!(number(&row, "ci_low") > number(&row, "fair_share") + 0.02, "{row:?}");
        }
    }
    let wins = |expert| {
        here.rows(&format!("--strategies {expert},greedy --games 2k"))[0]["mean_rolls"].clone()
    };
    assert_eq!(wins("expert"), wins("expert@1cc7ae86"), "with hops it plays as it was released");
}
