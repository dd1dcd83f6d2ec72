//! The release's commands print the same, and its files are resumed, merged, replayed and reported.

use std::fs;
use std::path::Path;
use std::process::Command;

const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/release");

fn printed_by(command: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    for source in ["inputs", "v0.1.0/stored", "v0.1.0/auto"] {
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
    let (now, then) = (rows(now), rows(then));
    assert!(then.len() > 1 && now.len() == then.len(), "{name} has {} rows", now.len());
    for (line, (row, expected)) in now.iter().zip(&then).enumerate() {
        for (index, column) in then[0].iter().enumerate() {
            let is_exempt = column == "version" && line > 0;
            // Small p-values had been rounded to six decimals.
            let rounded =
                |cell: &str| cell.parse().map_or(cell.to_owned(), |p: f64| format!("{p:.6}"));
            let cell =
                if column.starts_with("p_") { rounded(&row[index]) } else { row[index].to_owned() };
            assert!(
                is_exempt || cell == expected[index],
                "{name}, `{column}`:\n{row:?}\n{expected:?}"
            );
        }
    }
}

/// The release's `auto` picked weights that later ones no longer pick.
#[test]
fn stored_work_goes_on_with_its_own_weights() {
    let (unnamed, names) =
        ("results/.checkpoints/0c6ed91c.checkpoint", "--strategies learned,greedy");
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
        let (now, then) = (printed_by(command), fs::read_to_string(printed.join(name)).unwrap());
        if name.ends_with(".csv") {
            assert_same_csv(name, &now, &then);
        } else {
            assert_eq!(now, then, "{name}");
        }
    }
}
