//! Cheap checks come before weights are learned or a game is solved.

use crate::workplace::Workplace;

fn assert_cache_is_empty(here: &Workplace) {
    let files = std::fs::read_dir(here.path("cache")).into_iter().flatten();
    assert_eq!(files.count(), 0);
}

#[test]
fn a_dry_run_learns_nothing_and_counts_that_time_in() {
    let here = Workplace::with_own_cache();
    here.write("grid.toml", "strategies = 'learned:eval=adapt,greedy'\ngames = 2\ngap = [0, 1]");
    for words in [
        "--strategies learned,greedy --set gap=0 --games 2 --luck",
        "--strategies perfect,greedy --set marbles=2 --games 2",
        "league --strategies learned,greedy,random --set gap=0 --games 2",
        "run grid.toml",
    ] {
        let told = here.ok(&format!("{words} --out a.csv --dry-run"));
        assert!(told.contains("expect about") && told.contains("go to learning weights"), "{told}");
        assert_cache_is_empty(&here);
        assert!(!here.path("a.csv").exists());
    }
    let told = here.ok("--strategies learned,greedy --games 100 --dry-run");
    assert!(told.contains("100 games: expect about") && !told.contains("learning"), "{told}");
    here.assert_refused("--strategies greedy,random --out nowhere/a.csv --dry-run", "no folder");
}

#[test]
fn a_mistake_anywhere_in_a_job_shows_before_any_long_preparation() {
    let here = Workplace::with_own_cache();
    let grid = |first| format!("strategies = ['{first},greedy', 'gredy,random']\ngap = 0");
    here.write("learns.toml", grid("learned:eval=adapt"));
    here.write("solves.toml", grid("perfect") + "\nmarbles = 2");
    here.write(
        "sum.toml",
        "strategies = ['learned,greedy', 'learned:eval=duel@00000000,greedy']\nhop = 'off'",
    );
    here.write("notes.txt", "mine");
    let learns = "--strategies learned,greedy --set gap=0";
    let tune = "tune --strategy expert --objective loss --set gap=0";
    for (words, cause) in [
        ("run learns.toml".to_owned(), "gredy"),
        ("run solves.toml".to_owned(), "gredy"),
        ("run sum.toml".to_owned(), "other weights"),
        (format!("{learns} --out - --resume"), "needs a checkpoint"),
        (format!("{learns} --checkpoint notes.txt"), "not a checkpoint"),
        (format!("replay {learns} --eval nothing"), "nothing"),
        (format!("loss {learns} --eval perfect"), "marbles"),
        ("play --against learned,gredy --set gap=0".to_owned(), "gredy"),
        (format!("{tune} --terms nowhere/terms.csv"), "no folder"),
        (format!("{tune} --save nowhere/my.bot"), "no folder"),
        (format!("{tune} --decisions 9M"), "too many"),
        (format!("{tune} --set marbles=2 --decisions 9M"), "too many"),
        ("--strategies learned,greedy --set gap=0 --luck nothing".to_owned(), "nothing"),
        (
            "league --strategies learned,greedy --set gap=0 --tables nowhere/t.csv".to_owned(),
            "no folder",
        ),
    ] {
        here.assert_refused(&words, cause);
        assert_cache_is_empty(&here);
    }
}

#[test]
fn a_dry_run_counts_what_is_left_to_resume_and_refuses_another_jobs_checkpoint() {
    let here = Workplace::new();
    here.ok("--strategies greedy,random --games 100 --out a.csv");
    let resume = "--games 130 --out a.csv --resume --dry-run";
    assert!(here.ok(&format!("--strategies greedy,random {resume}")).contains(" 30 games: expect"));
    here.assert_refused(&format!("--strategies heuristic,random {resume}"), "checkpoint");
}
