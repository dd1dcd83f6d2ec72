//! However a run is cut off, resuming it gives the bytes of an unbroken one.

use std::process::Child;
use std::time::Duration;

use crate::workplace::{Ran, SIM, Workplace, interrupt, number, rows};

const RECORDS: &str = "--game-records games.csv";
const ENDLESS: &str = "--strategies greedy,random --games 1e11";

fn wait_until(is_ready: impl Fn() -> bool) {
    for _ in 0..12_000 {
        if is_ready() {
            return;
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    panic!("the run never got that far");
}

/// The blocks that the first cell of a checkpoint holds.
fn saved_blocks(here: &Workplace) -> u64 {
    let text = std::fs::read_to_string(here.path("a.csv.checkpoint")).unwrap_or_default();
    let digits =
        text.split_once("\"wins\":{\"blocks\":").and_then(|(_, rest)| rest.split(',').next());
    digits.map_or(0, |digits| digits.parse().unwrap())
}

fn start_and_wait_for_a_checkpoint(here: &Workplace, words: &str) -> Child {
    let child = here.command(&format!("{words} --out a.csv")).spawn().unwrap();
    wait_until(|| saved_blocks(here) > 0);
    child
}

fn assert_resumes_like_unbroken(here: &Workplace, words: &str, files: &[&str]) {
    let (words, elsewhere) = (format!("{words} --out a.csv"), Workplace::new());
    let resumed = here.run(&format!("{words} --resume --threads 3"));
    assert!(resumed.code == Some(0) && resumed.stderr.contains("resuming"), "{}", resumed.stderr);
    elsewhere.ok(&words);
    for file in ["a.csv"].iter().chain(files) {
        assert!(here.read(file) == elsewhere.read(file), "{file} differs after {words}");
    }
}

#[test]
fn ctrl_c_keeps_the_finished_blocks_beside_an_earlier_result() {
    let here = Workplace::new();
    here.write("a.csv", "finished");
    let child = start_and_wait_for_a_checkpoint(&here, ENDLESS);
    interrupt(&child);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert!(ran.code == Some(130) && ran.stderr.contains("partial"), "{}", ran.stderr);
    assert_eq!(here.read("a.csv"), "finished");

    let mut partial = rows(&here.read("a.partial.csv"));
    assert!(partial.iter_mut().all(|row| row.remove("partial").is_some()));
    assert!(
        here.exits(0, "report a.partial.csv").stderr.is_empty()
            && here.read("a.partial.html").contains("is partial")
    );
    let games = number(&partial[0], "games");
    assert_eq!(partial, here.rows(&format!("--strategies greedy,random --games {games}")));
    let more = format!("--strategies greedy,random --games {}", games + 1000.0);
    assert_resumes_like_unbroken(&here, &more, &[]);
}

#[test]
fn a_killed_run_resumes_with_its_records() {
    let here = Workplace::new();
    let run = format!("--strategies mcts,random --threads 1 {RECORDS}");
    let mut child = start_and_wait_for_a_checkpoint(&here, &format!("{run} --games 1e11"));
    child.kill().and_then(|()| child.wait()).unwrap();
    let games = 2 * saved_blocks(&here) + 500;
    let run = format!("--strategies mcts,random {RECORDS} --games {games}");
    assert_resumes_like_unbroken(&here, &run, &["games.csv"]);
}

#[test]
fn a_full_disk_stops_a_run_and_loses_nothing() {
    let (here, run) = (Workplace::new(), format!("--strategies greedy,random {RECORDS}"));
    here.ok(&format!("{run} --games 1k --out a.csv"));
    let (result, records) = (here.read("a.csv"), here.read("games.csv"));
    // A limit on the size of files fails a write just as a full disk does.
    let limited =
        format!("trap '' XFSZ; ulimit -f 400; exec \"$0\" {run} --games 50k --out a.csv --resume");
    let ran = Ran::from(here.program("sh").args(["-c", &limited, SIM]).output().unwrap());
    assert!(ran.code == Some(2) && ran.stderr.contains("games.csv.partial"), "{}", ran.stderr);
    assert!(here.read("a.csv") == result && here.read("games.csv") == records);
    assert_resumes_like_unbroken(&here, &format!("{run} --games 50k"), &["games.csv"]);
}

#[test]
fn finished_work_of_every_kind_can_be_extended() {
    for (run, short, long) in [
        ("--strategies greedy,random", "--precision 1%", "--precision 0.5%"),
        ("--strategies greedy,learned --luck", "--games 100", "--games 300"),
        ("sprt --strategies heuristic,greedy", "--games 50", ""),
        ("league --strategies greedy,random,shortcut", "--games 100", "--games 300"),
        ("league --strategies greedy,random --field shortcut", "--games 100", "--games 300"),
    ] {
        let here = Workplace::new();
        here.run(&format!("{run} {short} --out a.csv"));
        assert_resumes_like_unbroken(&here, &format!("{run} {long}"), &[]);
    }
}

#[test]
fn an_interrupted_experiment_and_tuning_resume() {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'mcts,random'\nseed = [1, 2]\n");
    let mut child =
        start_and_wait_for_a_checkpoint(&here, "run grid.toml --games 1e11 --threads 1");
    child.kill().and_then(|()| child.wait()).unwrap();
    let run =
        format!("run {} --games {}", here.path("grid.toml").display(), 2 * saved_blocks(&here) + 2);
    assert_resumes_like_unbroken(&here, &run, &[]);

    let tune = "tune --strategy shortcut --out t.csv";
    here.ok(&format!("{tune} --games 8000 --generations 3"));
    let longer = format!("{tune} --games 16000 --generations 6");
    let elsewhere = Workplace::new();
    assert_eq!(here.ok(&format!("{longer} --resume")), elsewhere.ok(&longer));
    assert_eq!(here.read("t.csv"), elsewhere.read("t.csv"));
    here.assert_refused(
        &format!("{tune} --games 8000 --generations 3 --resume"),
        "6 generations already",
    );
    here.assert_refused(&format!("{longer} --resume --seed 2"), "seed `1`, not `2`");
}

#[test]
fn a_checkpoint_from_other_settings_is_refused_and_kept() {
    let here = Workplace::new();
    here.ok("--strategies greedy,shortcut --games 100 --out a.csv");
    let stored = here.read("a.csv.checkpoint");
    for (flags, cause) in [
        ("--strategies greedy,shortcut --seed 2", "seed `1`, not `2`"),
        ("--strategies greedy,shortcut:love=1", "not `greedy,shortcut:love=1`"),
        ("--strategies greedy,shortcut --set hop=off", "rules `czech`, not `czech:hop=off`"),
        ("--strategies greedy,shortcut --games 50", "100 games already"),
        ("--strategies greedy,shortcut --game-records g.csv", "game records `off`"),
        ("league --strategies greedy,shortcut", "kind `run`, not `league`"),
    ] {
        here.assert_refused(&format!("{flags} --out a.csv --resume"), cause);
    }
    assert_eq!(here.read("a.csv.checkpoint"), stored);
    here.write("a.csv.checkpoint", stored.replace("\"blocks\":50", "\"blocks\":40"));
    here.assert_refused("--strategies greedy,shortcut --out a.csv --resume", "damaged");
}

#[test]
fn starting_anew_sets_unfinished_work_aside() {
    let here = Workplace::new();
    let mut child = start_and_wait_for_a_checkpoint(&here, ENDLESS);
    child.kill().and_then(|()| child.wait()).unwrap();
    let stored = here.read("a.csv.checkpoint");
    here.ok("--strategies greedy,random --games 10 --out a.csv");
    assert_eq!(here.read("a.csv.checkpoint.old1"), stored);
}

#[test]
fn a_finished_checkpoint_stays_until_its_result_is_replaced() {
    let here = Workplace::new();
    here.ok("--strategies greedy,random --games 10 --seed 2 --out a.csv");
    here.ok("--strategies greedy,random --games 10 --seed 3 --out a.csv");
    assert!(!here.path("a.csv.checkpoint.old1").exists());
    let stored = here.read("a.csv.checkpoint");
    let child = here.command(&format!("{ENDLESS} --out a.csv")).spawn().unwrap();
    wait_until(|| saved_blocks(&here) > 5);
    // Two signals at once, as `timeout` sends them, are one.
    (0..2).for_each(|_| interrupt(&child));
    assert!(Ran::from(child.wait_with_output().unwrap()).stderr.contains("a.csv.checkpoint.old1"));
    assert_eq!(here.read("a.csv.checkpoint.old1"), stored);
    here.assert_refused(
        "--strategies greedy,random --checkpoint a.csv --out -",
        "not a checkpoint",
    );
}

#[test]
fn checkpoints_of_format_1_still_resume() {
    let here = Workplace::new();
    here.write("a.csv.checkpoint", include_str!("../samples/league-v1.checkpoint"));
    assert_resumes_like_unbroken(
        &here,
        "league --strategies greedy,random,shortcut:love=10 --games 200",
        &[],
    );

    let tune = "tune --strategy shortcut:love=10 --games 16000 --generations 6 --out t.csv";
    here.write("t.csv.checkpoint", include_str!("../samples/tuning-v1.checkpoint"));
    assert_eq!(here.ok(&format!("{tune} --resume")), Workplace::new().ok(tune));
}
