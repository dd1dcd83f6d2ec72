//! Every command treats its files alike: one writer, no input replaced, modes and links kept.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::workplace::Workplace;

const PAIR: &str = "--strategies greedy,random";

/// Each flag that names an output, after a quick command, with the ending of its format.
const WRITERS: [(&str, &str); 14] = [
    ("--strategies greedy,random --games 4 --out", "csv"),
    ("--strategies greedy,random --games 4 --out /dev/null --game-records", "csv"),
    ("--strategies greedy,random --games 4 --out /dev/null --decision-records", "csv"),
    ("sprt --strategies greedy,random --elo 0,200 --out", "csv"),
    ("league --strategies greedy,random --games 4 --out", "csv"),
    ("league --strategies greedy,random --games 4 --out /dev/null --tables", "csv"),
    ("tune --strategy shortcut --games 100 --generations 1 --out", "csv"),
    ("loss --strategies greedy --set marbles=1 --games 4 --out", "csv"),
    ("analyse --position 0:b.b.5.7/3:b.b.5.61@0 --rollouts 2 --out", "csv"),
    ("replay --strategies greedy,random --out", "html"),
    ("train --games 2 --out", "weights"),
    ("run grid.toml --out", "csv"),
    ("merge shard.csv --out", "csv"),
    ("report shard.csv --out", "html"),
];

fn with_inputs() -> Workplace {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'greedy,random'\ngames = 4");
    here.write("shard.csv", here.csv(&format!("{PAIR} --games 4 --shard 1/1")));
    here
}

fn mode(here: &Workplace, name: &str) -> u32 {
    fs::metadata(here.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn a_file_has_one_writer_and_a_killed_one_leaves_it_free() {
    let here = with_inputs();
    let mut first = here.start_playing("--strategies mcts,random --games 1e11 --threads 1 --out out.txt --game-records records.txt");
    symlink("out.txt", here.path("link.txt")).unwrap();
    for (command, _) in WRITERS {
        for file in ["out.txt", "./records.txt", "link.txt"] {
            here.assert_refused(&format!("{command} {file}"), "is being written by another job");
        }
    }
    let resumed = "--strategies mcts,random --games 1e11 --game-records other.csv --checkpoint out.txt.checkpoint --resume --out -";
    here.assert_refused(resumed, "`out.txt.checkpoint` is being written");
    first.kill().and_then(|()| first.wait()).unwrap();
    here.ok(&format!("{PAIR} --out out.txt --game-records records.txt"));
    assert!(!here.listing().iter().any(|name| name.ends_with(".lock")), "{:?}", here.listing());
}

#[test]
fn no_output_replaces_a_file_that_the_command_reads() {
    let here = with_inputs();
    here.write("rules.txt", "hop = 'off'");
    symlink("rules.txt", here.path("link")).unwrap();
    for (command, _) in &WRITERS[..11] {
        for name in ["rules.txt", "link"] {
            here.assert_refused(
                &format!("{command} {name} --rules rules.txt"),
                "this job reads it",
            );
        }
    }
    here.write("grid.txt", "strategies = 'greedy,random'\nrules = 'rules.txt'");
    here.write("bot.txt", include_str!("../bots/mock.sh"));
    here.write("shard.txt", here.read("shard.csv"));
    here.write("model.txt", "any");
    let before = ["rules.txt", "grid.txt", "bot.txt", "shard.txt"].map(|name| here.read(name));
    for words in [
        "run grid.txt --out grid.txt",
        "run grid.txt --out rules.txt",
        "run grid.txt --checkpoint rules.txt",
        "run grid.txt --out rules.txt --dry-run",
        "--strategies 'exec:cmd=sh bot.txt,random' --out bot.txt",
        "league --strategies 'exec:cmd=\"sh bot.txt --model=model.txt\",random' --tables model.txt",
        "merge shard.txt --out shard.txt",
        "report shard.txt --out shard.txt",
        "replay --from shard.txt --out shard.txt",
    ] {
        here.assert_refused(words, "this job reads it");
    }
    assert_eq!(here.shell("sim merge - --out shard.txt <shard.txt").code, Some(2));
    assert_eq!(
        before,
        ["rules.txt", "grid.txt", "bot.txt", "shard.txt"].map(|name| here.read(name))
    );
    here.assert_refused(&format!("{PAIR} --out g.csv.partial --game-records g.csv"), "two things");
    here.assert_refused(&format!("{PAIR} --out - --game-records /dev/stdout"), "two things");
}

#[test]
fn modes_and_links_stay() {
    for (command, _) in WRITERS {
        let here = with_inputs();
        here.write("private", "old");
        fs::set_permissions(here.path("private"), Permissions::from_mode(0o600)).unwrap();
        here.ok(&format!("{command} private"));
        assert_eq!(mode(&here, "private"), 0o600, "{command}");

        fs::create_dir(here.path("store")).unwrap();
        symlink("store/made", here.path("dangling")).unwrap();
        for _ in 0..2 {
            here.ok(&format!("{command} dangling"));
            assert!(here.path("dangling").is_symlink(), "{command}");
            assert!(
                fs::read(here.path("store/made")).unwrap()
                    == fs::read(here.path("private")).unwrap()
            );
        }
    }
}

#[test]
fn a_redirected_stream_is_added_to() {
    for (command, _) in WRITERS.into_iter().filter(|(command, _)| !command.starts_with("report")) {
        let here = with_inputs();
        here.ok(&format!("{command} plain"));
        let plain = fs::read(here.path("plain")).unwrap();
        for (target, expected) in [
            ("/dev/stdout >>log", [b"earlier\n", &plain[..]].concat()),
            ("/dev/fd/3 3>>log", [b"earlier\n", &plain[..]].concat()),
            ("/dev/stdout >log", plain.clone()),
        ] {
            here.write("log", "earlier\n");
            assert_eq!(here.shell(&format!("sim {command} {target}")).code, Some(0));
            assert!(fs::read(here.path("log")).unwrap() == expected, "{command} {target}");
        }
    }
}

#[test]
fn an_ending_of_another_format_is_refused_and_any_other_works() {
    let here = with_inputs();
    for (command, own) in WRITERS {
        for ending in ["pdf", "HTML", "csv", "xlsx", "csv.gz", "svg", "toml"] {
            if !ending.eq_ignore_ascii_case(own) {
                here.assert_refused(&format!("{command} x.{ending}"), &format!("ends in .{own}"));
            }
        }
        here.ok(&format!("{command} x-{own}.txt"));
    }
    here.assert_refused(&format!("{PAIR} --checkpoint x.csv"), "ends in .checkpoint");
    here.assert_refused("solve --set marbles=1 --table x.csv", "ends in .table");
}

#[test]
fn another_jobs_partial_result_and_a_script_within_a_shell_are_kept() {
    let here = Workplace::new();
    here.write("x.partial.csv", "strategy,partial\n");
    here.write("x.partial.csv.checkpoint", "");
    here.ok("--strategies greedy,random --games 2 --out x.csv");
    assert!(here.path("x.partial.csv").exists());
    here.ok(&format!("--strategies greedy,random --games 2 --out {}.csv", "n".repeat(240)));

    here.write("script", include_str!("../bots/mock.sh"));
    let ran = here.shell(
        r#"sim --strategies "exec:cmd='sh -c \"sh script first\"',greedy" --games 2 --out script"#,
    );
    assert!(ran.stderr.contains("reads it"), "{}", ran.stderr);
}
