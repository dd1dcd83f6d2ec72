//! No job destroys or mixes work.

use std::io::Write;
use std::process::Stdio;

use crate::workplace::{Workplace, eventually, interrupt};

fn set_aside(here: &Workplace) -> Vec<String> {
    here.listing().into_iter().filter(|name| name.contains(".old")).collect()
}

#[test]
fn every_command_sets_a_foreign_file_aside_and_leaves_no_litter_when_it_is_repeated() {
    let run = "--strategies greedy,random --games 20";
    let tune = "tune --strategy cautious --games 400 --generations 2";
    for (command, file) in [
        (format!("{run} --out"), "x.csv"),
        (format!("{run} --out - --game-records"), "x.csv"),
        (format!("{run} --out - --board-records"), "x.csv"),
        (format!("league {run} --out - --tables"), "x.csv"),
        (format!("loss {run} --out"), "x.csv"),
        (format!("{tune} --out - --terms"), "x.csv"),
        (format!("{tune} --out - --save"), "x.bot"),
        ("train --games 10 --out".to_owned(), "x.weights"),
        ("analyse --position 0:b.b.5.7/3:b.b.5.61@0 --rollouts 2 --out".to_owned(), "x.csv"),
        ("replay --strategies greedy,random --out".to_owned(), "x.html"),
        ("report run.csv --out".to_owned(), "x.md"),
        ("report run.csv".to_owned(), "run.html"),
    ] {
        let here = Workplace::new();
        here.ok(&format!("{run} --out run.csv"));
        here.write(file, "mine");
        let words = if file == "run.html" { command } else { format!("{command} {file}") };
        let notes = here.exits(0, &words).stderr;
        assert_eq!(
            notes.lines().filter(|line| line.contains(".old1")).count(),
            1,
            "{words}\n{notes}"
        );
        assert!(!here.exits(0, &words).stderr.contains("aside"), "{words}");
        assert_eq!(set_aside(&here), [format!("{file}.old1")], "{words}");
        assert_eq!(here.read(&format!("{file}.old1")), "mine");
    }
}

#[test]
fn a_longer_job_replaces_a_shorter_one_and_never_the_other_way_round() {
    let here = Workplace::new();
    let run = "--strategies greedy,random --out p.csv --game-records games.csv";
    for length in
        ["--games 20", "--games 40", "--precision 5%", "--precision 2% --resume", "--precision 1%"]
    {
        here.ok(&format!("{run} {length}"));
        here.ok("report p.csv");
        assert!(
            set_aside(&here).is_empty()
                && std::fs::read_dir(here.path("p-charts")).unwrap().count() == 1,
            "{length}"
        );
    }
    let longest = here.read("p.csv");
    here.ok(&format!("{run} --precision 5%"));
    assert_eq!(set_aside(&here), ["games.csv.old1", "p.csv.checkpoint.old1", "p.csv.old1"]);
    assert_eq!(here.read("p.csv.old1"), longest);
}

#[test]
fn weights_of_the_same_size_are_told_apart() {
    let here = Workplace::new();
    here.ok("train --set marbles=1 --games 30 --out w.weights");
    let first = std::fs::read(here.path("w.weights")).unwrap();
    here.ok("train --set marbles=1 --games 60 --out w.weights");
    assert!(std::fs::read(here.path("w.weights.old1")).unwrap() == first);
}

#[test]
fn another_jobs_result_is_set_aside_with_its_checkpoint_and_so_is_a_foreign_draft() {
    let here = Workplace::new();
    here.ok("--strategies greedy,random --games 200 --out p.csv");
    here.write("games.csv.partial", "mine");
    here.ok("--strategies greedy,random --games 20 --seed 2 --out p.csv --game-records games.csv");
    assert_eq!(set_aside(&here), ["games.csv.old1", "p.csv.checkpoint.old1", "p.csv.old1"]);
}

#[test]
fn an_edited_result_of_an_earlier_release_is_set_aside() {
    let here = Workplace::new();
    here.write("a.csv.checkpoint", include_str!("../samples/run-v2.checkpoint"));
    here.write("a.csv", "my notes");
    here.ok("--strategies greedy,random --games 200 --dice fresh --out a.csv --resume");
    assert_eq!(here.read("a.csv.old1"), "my notes");
}

#[test]
fn a_result_that_somebody_has_edited_is_no_longer_the_jobs_own() {
    let here = Workplace::new();
    let run = "--strategies greedy,random --out p.csv --resume";
    here.ok(&format!("{run} --games 20"));
    here.ok("report p.csv");
    for file in ["p.csv", "p.html"] {
        here.write(file, here.read(file) + "my notes\n");
    }
    here.ok(&format!("{run} --games 40"));
    here.ok("report p.csv");
    assert!(
        ["p.csv.old1", "p.html.old1"].iter().all(|file| here.read(file).ends_with("my notes\n"))
    );
}

#[test]
fn a_partial_result_never_replaces_an_input() {
    let here = Workplace::new();
    here.ok("train --games 10 --out w.weights");
    let cut_short = |words: &str| {
        let _ = std::fs::remove_file(here.path("w.weights.checkpoint"));
        let mut training =
            here.start_playing(&format!("train --games 1e9 {words} --out w.weights"));
        eventually(|| here.path("w.weights.checkpoint").exists());
        interrupt(&training);
        training.wait().unwrap();
    };
    cut_short("");
    let input = std::fs::read(here.path("w.partial.weights")).unwrap();
    cut_short("--from w.partial.weights");
    assert!(std::fs::read(here.path("w.partial.weights")).unwrap() == input);
    assert!(here.path("w.partial-2.weights").exists());
}

#[test]
fn a_changed_program_is_neither_resumed_nor_merged() {
    let mock = include_str!("../bots/mock.sh");
    let first = "move=${moves%%,*}";
    let last = "move=${moves##*,}";
    // The script that the command names, and one that only its answers give away.
    for (command, cause) in
        [("sh mock.sh good", "its file `mock.sh` differs"), ("sh outer.sh heard", "another move")]
    {
        let here = Workplace::new();
        here.write("outer.sh", "exec sh mock.sh good");
        here.write("mock.sh", mock);
        let run = format!("--strategies \"exec:cmd='{command}',random\"");
        here.ok(&format!("{run} --games 4 --out a.csv"));
        here.ok(&format!("{run} --games 6 --out a.csv --resume"));
        here.ok(&format!("{run} --games 4 --shard 1/2 --out 1.csv"));
        here.write("mock.sh", mock.replace(first, last));
        here.assert_refused(&format!("{run} --games 8 --out a.csv --resume"), cause);
        here.ok(&format!("{run} --games 4 --shard 2/2 --out 2.csv"));
        here.assert_refused("merge 1.csv 2.csv", cause);
    }
}

#[test]
fn lines_that_are_added_to_a_game_file_are_kept() {
    let here = Workplace::new();
    let mut game =
        here.command("play --against greedy --save a.game").stdin(Stdio::piped()).spawn().unwrap();
    let mut keys = game.stdin.take().unwrap();
    eventually(|| here.path("a.game").exists());
    let asked = here.read("a.game");
    here.write("a.game", format!("{asked}# my plan\n"));
    writeln!(keys, "1").unwrap();
    eventually(|| !here.read("a.game").ends_with("# my plan\n"));
    let moved = here.read("a.game");
    assert!(moved.starts_with(&format!("{asked}# my plan\n")));

    here.write("a.game", format!("{} # bad luck\n# so far\n", moved.trim_end()));
    writeln!(keys, "undo").unwrap();
    let undone = format!("{asked}# my plan\n# bad luck\n# so far\n");
    eventually(|| here.read("a.game") == undone);

    here.write("a.game", format!("{undone}no move\n"));
    drop(keys);
    game.wait().unwrap();
    assert!(here.read("a.game") == undone && here.read("a.game.old1").ends_with("no move\n"));
}
