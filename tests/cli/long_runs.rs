//! However a run is cut off, resuming it gives the bytes of an unbroken one.

use std::process::Child;

use crate::workplace::{Ran, SIM, TERMINATED, Workplace, eventually, interrupt, number, rows};

const RECORDS: &str = "--game-records games.csv";
const ENDLESS: &str = "--strategies greedy,random --games 1e11";

/// The blocks that the first cell of a checkpoint holds.
fn saved_blocks(here: &Workplace) -> u64 {
    let text = std::fs::read_to_string(here.path("a.csv.checkpoint")).unwrap_or_default();
    let digits =
        text.split_once("\"wins\":{\"blocks\":").and_then(|(_, rest)| rest.split(',').next());
    digits.map_or(0, |digits| digits.parse().unwrap())
}

fn start_and_wait_for_a_checkpoint(here: &Workplace, words: &str) -> Child {
    let child = here.command(&format!("{words} --out a.csv")).spawn().unwrap();
    eventually(|| saved_blocks(here) > 0);
    child
}

fn assert_resumes_like_unbroken(here: &Workplace, words: &str, files: &[&str]) {
    let words = format!("{words} --out a.csv");
    let elsewhere = Workplace::new();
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
    assert!(ran.code == Some(TERMINATED) && ran.stderr.contains("partial"), "{}", ran.stderr);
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
    let here = Workplace::new();
    let run = format!("--strategies greedy,random {RECORDS}");
    here.ok(&format!("{run} --games 1k --out a.csv"));
    let result = here.read("a.csv");
    let records = here.read("games.csv");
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
    here.ok("--strategies greedy,random --games 4 --seed 2 --out a.csv");
    here.ok("--strategies greedy,random --games 10 --seed 2 --out a.csv");
    assert!(!here.path("a.csv.checkpoint.old1").exists());
    let stored = here.read("a.csv.checkpoint");
    let child = here.command(&format!("{ENDLESS} --out a.csv")).spawn().unwrap();
    eventually(|| saved_blocks(&here) > 5);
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
    here.ok(&format!("{tune} --resume"));
    let unbroken = Workplace::new();
    unbroken.ok(tune);
    let centres = |here: &Workplace| {
        Vec::from_iter(rows(&here.read("t.csv")).iter().map(|row| row["param_love"].clone()))
    };
    assert_eq!(centres(&here), centres(&unbroken));
}

fn interrupted(here: &Workplace, words: &str) -> Ran {
    let blocks = if words.contains("--resume") { saved_blocks(here) } else { 0 };
    let child = here.command(&format!("{words} --out a.csv")).spawn().unwrap();
    eventually(|| saved_blocks(here) > blocks);
    interrupt(&child);
    child.wait_with_output().unwrap().into()
}

#[test]
fn records_are_set_aside_with_their_checkpoint_and_the_advice_works() {
    let here = Workplace::new();
    let elsewhere = Workplace::new();
    let run =
        format!("--strategies mcts,random --threads 1 {RECORDS} --decision-records moves.csv");
    interrupted(&here, &format!("{run} --games 1e11"));
    let games = 2 * saved_blocks(&here) + 10;
    let partial = here.read("a.csv");
    let notes = here.exits(0, &format!("{run} --games 4 --seed 2 --out a.csv")).stderr;
    assert_eq!(here.read("a.csv.old1"), partial);

    let advice = notes.split("add `").nth(1).unwrap().split('`').next().unwrap();
    here.ok(&format!("{run} --games {games} --out a.csv {advice}"));
    elsewhere.ok(&format!("{run} --games {games} --out a.csv"));
    for file in ["a.csv", "games.csv", "moves.csv"] {
        assert!(here.read(file) == elsewhere.read(file), "{file}");
    }
}

#[test]
fn the_records_of_a_longer_finished_run_and_of_another_job_are_kept_too() {
    let here = Workplace::new();
    let run = format!("--strategies greedy,random {RECORDS} --out a.csv");
    here.ok(&format!("{run} --games 100"));
    let records = here.read("games.csv");
    here.ok(&format!("{run} --games 10"));
    here.ok(&format!("{run} --games 100 --resume --checkpoint a.csv.checkpoint.old1"));
    assert_eq!(here.read("games.csv"), records);

    here.write("games.csv.partial", &records);
    assert!(
        here.exits(0, &format!("--strategies greedy,random {RECORDS} --out b.csv"))
            .stderr
            .contains("games.csv.old3")
    );
    assert_eq!(here.read("games.csv.old3"), records);
}

#[test]
fn there_is_one_partial_result_and_none_once_the_run_is_finished() {
    for earlier in [None, Some("finished")] {
        let here = Workplace::new();
        let run = "--strategies mcts,random --threads 1";
        earlier.inspect(|text| here.write("a.csv", text));
        let partial = if earlier.is_some() { "a.partial.csv" } else { "a.csv" };
        let mut games = 0.0;
        for _ in 0..3 {
            assert_eq!(
                interrupted(&here, &format!("{run} --games 1e11 --resume")).code,
                Some(TERMINATED)
            );
            assert_eq!(here.listing().len(), 2 + earlier.iter().len(), "{:?}", here.listing());
            let grown = number(&rows(&here.read(partial))[0], "games");
            assert!(grown > std::mem::replace(&mut games, grown));
        }
        here.ok(&format!("{run} --games {} --resume --out a.csv", games + 2.0));
        assert_eq!(
            here.listing(),
            ["a.csv", "a.csv.checkpoint", "a.csv.old1"][..2 + earlier.iter().len()]
        );
    }
}

#[test]
fn a_result_with_no_name_has_one_partial_too() {
    let here = Workplace::new();
    let run = "--strategies mcts,random --threads 1 --resume";
    let results = || here.shell("cat results/*.csv").stdout;
    for _ in 0..2 {
        let child = here.start_playing(&format!("{run} --games 1e11"));
        eventually(|| {
            here.shell("grep -q '\"blocks\":[1-9]' results/.checkpoints/*").code == Some(0)
        });
        interrupt(&child);
        child.wait_with_output().unwrap();
    }
    assert_eq!(results().lines().count(), 3);
    let more = format!("{run} --games {}", number(&rows(&results())[0], "games") + 2.0);
    here.ok(&more);
    assert!(results().lines().count() == 3 && !results().contains("partial"));
}

#[test]
fn a_precision_is_the_same_from_a_file_and_from_a_flag() {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'greedy,random'\nseed = [1, 2]\nprecision = '0.7%'");
    here.ok(&format!("run grid.toml {RECORDS} --out a.csv"));
    let result = here.read("a.csv");
    here.ok(&format!("run grid.toml {RECORDS} --out a.csv --precision 0.7% --resume"));
    assert_eq!(here.read("a.csv"), result);
    here.assert_refused(
        &format!("run grid.toml {RECORDS} --out a.csv --precision 0.5% --resume"),
        "can be extended",
    );
}

#[test]
fn a_checkpoint_of_format_2_still_resumes() {
    let here = Workplace::new();
    here.write("a.csv.checkpoint", include_str!("../samples/run-v2.checkpoint"));
    let run = "--strategies greedy,random --games 200 --dice fresh";
    here.assert_refused("--strategies greedy,random --out a.csv --resume", "with fresh dice");
    assert_resumes_like_unbroken(&here, run, &[]);
}

#[test]
fn a_checkpoint_of_format_3_still_resumes_and_knows_its_program() {
    let here = Workplace::new();
    let run = "--strategies \"exec:cmd='sh first.sh',expert@58bdc901\" --games 40";
    here.write("a.csv.checkpoint", include_str!("../samples/run-v3.checkpoint"));
    here.write("first.sh", include_str!("../samples/first.sh").replace("first", "same"));
    here.assert_refused(&format!("{run} --out a.csv --resume"), "no longer the same bot");
    here.write("first.sh", include_str!("../samples/first.sh"));
    assert!(here.exits(0, &format!("{run} --out a.csv --resume")).stderr.contains("resuming"));
    assert_eq!(here.read("a.csv"), here.csv(run));
}

#[test]
fn a_resumed_league_does_not_count_evaluations_again() {
    let here = Workplace::new();
    let league = "league --strategies learned,random --out a.csv";
    here.ok(&format!("{league} --games 10"));
    let counted = rows(&here.read("a.csv"))[0]["evaluations"].clone();
    // Only the checkpoint can know this number.
    let stored = here.read("a.csv.checkpoint");
    let json = stored.trim().splitn(4, ' ').last().unwrap().replacen(
        "\"evaluations\":",
        "\"evaluations\":100",
        1,
    );
    here.write(
        "a.csv.checkpoint",
        format!("aggravation-tallies 2 {:08x} {json}", crc32fast::hash(json.as_bytes())),
    );
    here.ok(&format!("{league} --games 20 --resume"));
    assert_eq!(rows(&here.read("a.csv"))[0]["evaluations"], format!("100{counted}"));
}

#[test]
fn board_records_and_tables_are_written_as_partial_and_cleared_up_later() {
    let here = Workplace::new();
    here.write("board.csv", "finished");
    let run = "league --strategies learned,random --board-records board.csv --tables tables.csv";
    interrupted(&here, &format!("{run} --games 1e11"));
    assert_eq!(here.read("board.csv"), "finished");
    for file in ["board.partial.csv", "tables.csv"] {
        assert!(rows(&here.read(file)).iter().all(|row| row["partial"] == "true"), "{file}");
    }
    here.ok("report board.partial.csv --out board.html");
    assert_charts_say(&here, "board-charts", "Partial result");

    here.ok(&format!("{run} --games {} --out a.csv --resume", 2 * saved_blocks(&here) + 2));
    assert!(!here.path("board.partial.csv").exists() && !here.path("tables.csv.old1").exists());
    assert!(
        !here.read("board.csv").contains("partial") && !here.read("tables.csv").contains("partial")
    );
}

fn assert_charts_say(here: &Workplace, folder: &str, caveat: &str) {
    let charts: Vec<_> = std::fs::read_dir(here.path(folder)).unwrap().flatten().collect();
    assert!(!charts.is_empty());
    for chart in charts {
        assert!(std::fs::read_to_string(chart.path()).unwrap().contains(caveat), "{chart:?}");
    }
}

#[test]
fn reports_mark_partial_game_records_and_the_board_records_of_a_shard() {
    let here = Workplace::new();
    interrupted(&here, "--strategies mcts,random --games 1e11 --game-records games.csv");
    here.ok("report games.csv.partial --out games.html");
    here.ok("report games.csv.partial --out games.md");
    assert_charts_say(&here, "games-charts", "Partial result");
    assert!(here.read("games.md").contains("is partial"));

    here.csv("--strategies greedy,random --games 8 --shard 1/2 --board-records board.csv");
    here.ok("report board.csv");
    here.ok("report board.csv --out board.md");
    assert_charts_say(&here, "board-charts", "One shard alone");
    assert!(here.read("board.md").contains("one shard alone"));
}

#[test]
fn a_killed_job_of_a_colleague_resumes() {
    use std::fs::{Permissions, set_permissions};
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::process::CommandExt;

    const NOBODY: u32 = 65_534;
    let here = Workplace::new();
    let run = "--strategies greedy,mcts --game-records games.csv";
    let mut child = start_and_wait_for_a_checkpoint(&here, &format!("{run} --games 1e11"));
    child.kill().and_then(|()| child.wait()).unwrap();

    let locks: Vec<_> = here.listing().into_iter().filter(|it| it.ends_with(".lock")).collect();
    assert!(!locks.is_empty());
    for lock in locks {
        set_permissions(here.path(&lock), Permissions::from_mode(0o444)).unwrap();
    }
    let words = format!("{run} --games {} --out a.csv --resume", 2 * saved_blocks(&here) + 2);
    let mut resume = here.command(&words);
    // Root may write anything, so it lets another user go on.
    if rustix::process::geteuid().is_root() {
        set_permissions(here.path(""), Permissions::from_mode(0o777)).unwrap();
        std::fs::copy(crate::workplace::SIM, here.path("sim")).unwrap();
        resume = here.program("env");
        resume.arg("./sim").args(words.split(' ')).uid(NOBODY).gid(NOBODY);
    }
    let ran = Ran::from(resume.output().unwrap());
    assert!(ran.code == Some(0) && ran.stderr.contains("resuming"), "{}", ran.stderr);
    assert_eq!(
        rows(&here.read("games.csv")).len() as f64,
        number(&rows(&here.read("a.csv"))[0], "games")
    );
}
