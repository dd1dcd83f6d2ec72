//! The release's commands print the same, and its files are resumed, merged, replayed and reported.

use std::fs;
use std::path::Path;
use std::process::Command;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release");

fn printed_by(command: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for source in ["inputs", "v0.1.0/stored", "v0.1.0/auto", "v0.2.0"] {
        for file in fs::read_dir(Path::new(HERE).join(source)).unwrap().flatten() {
            fs::write(folder.path().join(file.file_name()), fs::read(file.path()).unwrap())
                .unwrap();
        }
    }
    let programs = Path::new(env!("CARGO_BIN_EXE_sim")).parent().unwrap();
    let ran = Command::new("sh")
        .args(["-c", command])
        .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()))
        .env("AGGRAVATION_CACHE", concat!(env!("CARGO_TARGET_TMPDIR"), "/cache"))
        .current_dir(&folder)
        .output()
        .unwrap();
    let notes = String::from_utf8_lossy(&ran.stderr);
    assert!(ran.status.success(), "{command}\n{notes}");
    // Starting anew would print the same.
    assert!(!command.contains("--resume") || notes.contains("resuming"), "{command}\n{notes}");
    String::from_utf8(ran.stdout).unwrap()
}

/// Every column is in its place with the same cells, but for the version. New ones may follow.
fn assert_same_csv(name: &str, now: &str, then: &str) {
    let rows = |text: &str| -> Vec<csv::StringRecord> {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.into_records().map(Result::unwrap).collect()
    };
    let now = rows(now);
    let then = rows(then);
    assert!(then.len() > 1 && now.len() == then.len(), "{name} has {} rows", now.len());
    for (line, (row, expected)) in now.iter().zip(&then).enumerate() {
        for (index, column) in then[0].iter().enumerate() {
            // A sequential test had the intervals of a run, which were too narrow for it.
            let is_sequential = then[0].iter().any(|it| it == "verdict") && column.contains("ci_");
            let is_exempt = (column == "version" || is_sequential) && line > 0;
            // What the search found was the result, however its trial went.
            let searched = now[0].iter().position(|it| it == "searched");
            let cell = &row[searched.filter(|_| column == "tuned" && line > 0).unwrap_or(index)];
            // Small p-values had been rounded to six decimals.
            let rounded = cell.parse().ok().filter(|_| column.starts_with("p_"));
            let rounded = rounded.map(|p: f64| format!("{p:.6}"));
            assert!(
                is_exempt || [Some(cell), rounded.as_deref()].contains(&Some(&expected[index])),
                "{name}, `{column}`:\n{row:?}\n{expected:?}"
            );
        }
    }
}

/// The release's `auto` picked weights that later ones no longer pick.
#[test]
fn stored_work_goes_on_with_its_own_weights() {
    let unnamed = "results/.checkpoints/0c6ed91c.checkpoint";
    let names = "--strategies learned,greedy";
    for (stored, command) in [
        ("four", format!("sim {names} --players 4 --games 40 --luck --resume --out four.csv >&2 && cat four.csv")),
        ("four", format!("mkdir -p results/.checkpoints && mv four.csv.checkpoint {unnamed} && sim {names} --players 4 --games 40 --luck --resume >&2 && cat results/run-*")),
        ("maedn", format!("sim league {names} --rules maedn --games 40 --checkpoint maedn.csv.checkpoint --resume --out -")),
        ("teams", "sim --strategies learned:eval=teams,greedy --team-size 3 --games 8 --checkpoint teams.csv.checkpoint --resume --out -".to_owned()),
        ("hasbro", "sim tune --strategy shortcut --against learned --rules hasbro --games 1600 --generations 2 --checkpoint hasbro.csv.checkpoint --resume --out -".to_owned()),
    ] {
        let then = fs::read_to_string(Path::new(HERE).join(format!("v0.1.0/auto/{stored}.expected"))).unwrap();
        assert_same_csv(stored, &printed_by(&command), &then);
    }
}

/// Each job of `defaults.txt` was begun by release 0.2.0, with defaults that have changed since.
#[test]
fn stored_work_goes_on_with_its_own_defaults() {
    for line in include_str!("defaults.txt").lines().filter(|line| !line.starts_with('#')) {
        let [name, job, _, whole] = Vec::from_iter(line.split(" | "))[..] else { panic!("{line}") };
        let then =
            fs::read_to_string(Path::new(HERE).join(format!("v0.2.0/{name}.expected"))).unwrap();
        let resumed = format!("sim {job} {whole} --resume --out {name}.csv >&2");
        // The second time, the checkpoint has this release's format.
        assert_same_csv(
            name,
            &printed_by(&format!("{resumed} && {resumed} && cat {name}.csv")),
            &then,
        );
    }
}

#[test]
fn new_shards_take_the_defaults_of_an_earlier_release_on_request() {
    let job = "--strategies learned,learned --set gap=0 --games 40 --defaults 0.2";
    let command = format!(
        "for n in 1 2; do sim {job} --shard $n/2 --out $n.csv >&2; done && sim merge 1.csv 2.csv --out -"
    );
    assert_same_csv("shards", &printed_by(&command), include_str!("v0.2.0/copies.expected"));
}

#[test]
fn a_stored_job_with_no_name_is_found_by_its_own_defaults() {
    let job = "--strategies learned,learned --set gap=0 --games 40";
    let command = format!(
        "mkdir -p results/.checkpoints && mv ????????.checkpoint results/.checkpoints && sim {job} --resume >&2 && cat results/run-*"
    );
    assert_same_csv("unnamed", &printed_by(&command), include_str!("v0.2.0/copies.expected"));
}

#[test]
fn the_specs_of_a_stored_result_play_its_games() {
    for name in ["weights", "expert", "ties", "copies"] {
        let then =
            fs::read_to_string(Path::new(HERE).join(format!("v0.2.0/{name}.expected"))).unwrap();
        let command = format!(
            "sim report {name}.expected --out paper.md >&2 && eval \"$(tail -n 1 paper.md) --out -\""
        );
        assert_same_csv(name, &printed_by(&command), &then);
    }
}

#[test]
fn a_replay_is_judged_by_the_weights_that_its_file_names() {
    let replay = |eval| {
        printed_by(&format!(
            "cp four.expected four.csv && sim replay --from four.csv --eval {eval}"
        ))
    };
    assert!(replay("auto") == replay("crowd") && replay("auto") != replay("four"));
}

#[test]
fn every_command_prints_what_the_release_printed() {
    let lines = include_str!("commands.txt").lines().filter(|line| !line.starts_with('#'));
    let commands: Vec<_> = lines.filter_map(|line| line.split_once(": ")).collect();
    let printed = Path::new(HERE).join("v0.1.0/printed");
    assert_eq!(commands.len(), fs::read_dir(&printed).unwrap().count());
    for (name, command) in commands {
        let now = printed_by(command);
        let then = fs::read_to_string(printed.join(name)).unwrap();
        if name.ends_with(".csv") {
            assert_same_csv(name, &now, &then);
        } else {
            assert_eq!(now, then, "{name}");
        }
    }
}
