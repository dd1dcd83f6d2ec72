//! The `exec` strategy and `sim check-bot`, with mock bots that misbehave.

use crate::workplace::{TERMINATED, Workplace, code_of, eventually, interrupt, number};

fn with_mock() -> Workplace {
    let here = Workplace::new();
    here.write("mock.sh", include_str!("../bots/mock.sh"));
    here
}

/// A run of the mock against `random`. `bot` is its manner, with any keys after it.
fn duel(bot: &str, flags: &str) -> String {
    format!("--strategies 'exec:cmd=sh mock.sh {bot},random' --out - {flags}")
}

#[track_caller]
fn assert_none_is_left(here: &Workplace) {
    let pids = here.read("pids");
    assert!(!pids.is_empty());
    let is_dead = |pid| {
        let state = std::fs::read_to_string(format!("/proc/{pid}/stat"));
        state.map_or(true, |state| state.contains(") Z "))
    };
    eventually(|| pids.split_whitespace().all(is_dead));
}

#[test]
fn a_sound_bot_hears_the_protocol_and_plays_alike_on_any_threads() {
    let here = with_mock();
    let flags = "--games 20 --set hop=off --start 0:b.b.5.7/3:b.b.5.61@0";
    let run = |machine| here.exits(0, &duel("sound", &format!("{flags} {machine}")));
    let first = run("--threads 1 --kernel scalar");
    let heard = here.read("heard");
    assert!(heard.starts_with("aggravation protocol=1 rules=czech:hop=off arms=0,3 team_size=1\n"));
    assert!(heard.ends_with("the end\n"), "it is given time to end by itself");

    let request = heard.lines().find(|line| line.starts_with("choose ")).unwrap();
    let field = |key| request.split(' ').find_map(|word| word.strip_prefix(key)).unwrap();
    here.write("position", field("position="));
    let mut legal = here.exits(0, "moves --set hop=off --positions position").rows();
    legal.retain(|row| row["roll"] == field("roll="));
    for (key, column) in [("moves=", "move"), ("after=", "after")] {
        assert!(field(key).split(',').eq(legal.iter().map(|row| &row[column])), "{request}");
    }
    assert_eq!(first.rows()[0]["faults"], "0");
    assert_eq!(first.stdout, run("--threads 3").stdout);
    assert_none_is_left(&here);
}

#[test]
fn each_misdeed_forfeits_the_game_and_is_explained_once() {
    for (bot, kind, reason) in [
        ("crash", "crash", "(exit status: 3); its standard error ends `out of cheese`"),
        ("hang:timeout=0.05", "timeout", "no answer in 0.05 s"),
        ("illegal", "illegal", "answered `h9-b`, but the legal moves are"),
        ("two-lines", "flood", "more than one line"),
        ("flood-lines", "flood", "answered `y`"),
        ("flood-bytes", "flood", "more than 1024 bytes"),
        ("flood-stderr:timeout=60", "flood", "flooded its standard error"),
    ] {
        let here = with_mock();
        let ran = here.exits(0, &duel(bot, "--games 4 --game-records games.csv"));
        assert!(
            crate::workplace::rows(&here.read("games.csv")).iter().all(|row| row["fault"] == kind),
            "{bot}"
        );
        assert!(
            ran.stderr.contains(&format!("exec forfeited 4 games: 4 {kind}.")),
            "{}",
            ran.stderr
        );
        let rows = ran.rows();
        assert_eq!([&rows[0]["faults"], &rows[1]["wins"], &rows[1]["faults"]], ["4", "4", "0"]);
        assert_eq!(ran.stderr.matches(reason).count(), 1, "{bot}: {}", ran.stderr);
        assert_none_is_left(&here);
    }
}

#[test]
fn a_bot_that_sometimes_crashes_is_restarted_and_loses_only_those_games() {
    let here = with_mock();
    let run = |bot, threads| here.exits(0, &duel(bot, &format!("--games 40 --threads {threads}")));
    let crashing = &run("crash 100", 1).rows()[0];
    let illegal = &run("illegal 100", 2).rows()[0];
    assert!((3.0..37.0).contains(&number(crashing, "faults")) && number(crashing, "wins") > 0.0);
    for column in ["faults", "wins", "mean_rolls"] {
        assert_eq!(crashing[column], illegal[column]);
    }
}

#[test]
fn a_program_that_does_not_start_or_greet_is_bad_input() {
    let here = with_mock();
    here.assert_refused("--strategies exec,random", "has no command");
    here.assert_refused("--strategies exec:cmd=./missing,random", "`./missing` cannot be started");
    here.assert_refused(r#"--strategies 'exec:cmd=sh "open,random'"#, "leaves a quote");
    here.assert_refused(&duel("rude", ""), "answered `Welcome!` in place of `ready`");
    here.assert_refused(&duel("stillborn", ""), "`no module named torch`");
    here.assert_refused(&duel("mute:startup=0.05", ""), "raise the key `startup`");
    assert!(!here.read("heard").contains("choose"));
    assert_none_is_left(&here);
}

#[test]
fn no_shell_reads_the_command() {
    let here = with_mock();
    here.ok(&duel("sound 1 ; touch made", "--games 2"));
    assert!(!here.path("made").exists());
}

#[test]
fn ctrl_c_ends_the_wait_for_a_greeting_or_a_move() {
    for bot in ["mute:startup=1000", "hang:timeout=1000"] {
        let here = with_mock();
        let mut sim = here.command(&duel(bot, "--games 100")).spawn().unwrap();
        eventually(|| here.path("waiting").exists());
        interrupt(&sim);
        assert_none_is_left(&here);
        assert_eq!(code_of(sim.wait().unwrap()), Some(TERMINATED), "{bot}");
    }
}

#[test]
fn a_bot_that_will_not_end_is_killed_also_by_a_second_ctrl_c() {
    for signals in [0, 150] {
        let here = with_mock();
        let mut sim = here.command(&duel("linger", "--games 2 --threads 1")).spawn().unwrap();
        eventually(|| here.path("waiting").exists());
        // Signals that come too close together count as one.
        for _ in 0..signals {
            interrupt(&sim);
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        sim.wait().unwrap();
        assert_none_is_left(&here);
    }
}

#[test]
fn check_bot_passes_sound_bots_at_every_table() {
    let here = with_mock();
    let report = here.ok("check-bot sh mock.sh sound");
    assert_eq!(report.matches("ok  ").count(), 10, "{report}");
    assert!(report.contains("in teams of 3") && report.contains("may_decline=true"));
    assert_eq!(here.ok("check-bot --players 3 --strategy random").matches("ok  ").count(), 1);
    here.assert_refused("check-bot --strategy gredy", "Did you mean `greedy`?");
    assert_none_is_left(&here);
}

#[test]
fn check_bot_says_what_is_wrong() {
    let here = with_mock();
    for (arguments, finding) in [
        ("--players 2 'sh mock.sh moody'", "do not repeat"),
        ("--team-size 3 sh mock.sh no-gives", "fails at a give"),
        ("--players 2 --set may_decline=true sh mock.sh no-passes", "answered `nothing`"),
        ("--strategy 'exec:cmd=sh mock.sh crash'", "`out of cheese`"),
    ] {
        let report = here.exits(1, &format!("check-bot {arguments}")).stdout;
        assert!(report.contains(finding), "{arguments}: {report}");
    }
    here.assert_refused("check-bot ./missing", "cannot be started");
}

#[test]
fn a_forfeit_ends_a_replay_and_spoils_an_analysis() {
    let here = with_mock();
    let bot = "exec:cmd=sh mock.sh crash";
    let game = here.ok(&format!("replay --strategies '{bot},random'"));
    assert!(game.contains("as exec forfeits: in `"), "{game}");
    let analyse = format!("analyse --position 0:b.b.5.7/3:b.b.5.61@0 --strategy '{bot}'");
    here.assert_refused(&analyse, "forfeited a rollout");
}

#[test]
fn a_results_file_cannot_start_a_program() {
    let here = with_mock();
    here.write("run.csv", here.ok(&duel("sound", "--games 2")));
    let started = here.read("pids");
    let message = here.exits(2, "replay --from run.csv").stderr;
    assert_eq!(here.read("pids"), started);
    let flags = message.split('`').nth(1).unwrap();
    assert!(here.ok(&format!("replay {flags}")).contains(" wins after "));
}

#[test]
fn each_kind_of_fault_is_explained_and_counted_through_shards_too() {
    let here = with_mock();
    here.write(
        "fickle.sh",
        "read -r _; echo ready; read -r _ _ _ seed _; case $seed in *[0-4]) echo nonsense;; esac",
    );
    let league = "league --strategies 'exec:cmd=sh fickle.sh,random' --games 40";
    let notes = here.exits(0, &format!("{league} --shard 1/2 --out 1.csv")).stderr;
    assert!(notes.contains("game (illegal): ") && notes.contains("game (crash): "), "{notes}");
    here.ok(&format!("{league} --shard 2/2 --out 2.csv"));
    let line =
        |summary: String| summary.lines().find(|it| it.contains("forfeited")).unwrap().to_owned();
    let merged = line(here.ok("merge 1.csv 2.csv"));
    assert!(
        merged.starts_with("exec forfeited 40 games: ")
            && merged.contains(" illegal, ")
            && merged.ends_with(" crash.")
    );
    assert_eq!(merged, line(here.ok(league)));
}

#[test]
fn a_path_with_spaces_is_checked_and_a_split_one_is_shown() {
    let here = with_mock();
    let made = here.shell("mkdir 'my bots' && (echo '#!/bin/sh'; cat mock.sh) >'my bots/a.sh' && chmod +x 'my bots/a.sh'");
    assert_eq!(made.code, Some(0));
    assert!(here.ok("check-bot --players 2 './my bots/a.sh'").contains("is fine"));
    here.assert_refused(
        "--strategies 'exec:cmd=./my bots/a.sh,random'",
        "the program `./my` and the arguments `bots/a.sh`",
    );
}

#[test]
fn time_spent_stopped_is_not_the_bots() {
    use rustix::process::Signal;
    let here = Workplace::new();
    // It answers only once it is let, which is after `sim` has stood still for longer than the timeout.
    here.write("slow.sh", "read -r _; echo ready; while read -r _ _ _ _ moves _; do touch asked; until [ -e go ]; do sleep 0.01; done; echo ${moves##*[=,]}; done");
    let words = "--strategies 'exec:cmd=sh slow.sh:timeout=2,random' --games 2 --out -";
    let sim = here.command(words).spawn().unwrap();
    eventually(|| here.path("asked").exists());
    crate::workplace::signal(&sim, Signal::STOP);
    std::thread::sleep(std::time::Duration::from_millis(2500));
    crate::workplace::signal(&sim, Signal::CONT);
    std::thread::sleep(std::time::Duration::from_millis(100));
    here.write("go", "");
    assert_eq!(
        crate::workplace::Ran::from(sim.wait_with_output().unwrap()).rows()[0]["faults"],
        "0"
    );
}
