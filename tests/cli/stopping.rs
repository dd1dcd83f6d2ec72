//! Every phase of every command heeds a signal, unless that was to be ignored.

use std::process::{Child, Stdio};

use rustix::process::Signal;

use crate::workplace::{Ran, SIM, TERMINATED, Workplace, eventually, interrupt, signal};

fn has_caught_signals(child: &Child) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    u64::from_str_radix(caught.trim(), 16).unwrap() >> (Signal::TERM.as_raw() - 1) & 1 == 1
}

/// None of these would end by itself while the tests run.
#[test]
fn a_signal_ends_each_phase() {
    const HUNG: &str = "exec:cmd=sh mock.sh hang:timeout=80000";
    const MUTE: &str = "exec:cmd=sh mock.sh mute:startup=80000";
    const DEEP: &str = "montecarlo:playouts=1000000:rolls=10000";
    let here = Workplace::new();
    here.write("mock.sh", include_str!("../bots/mock.sh").replace("sleep 120 ;;", "sleep 9999 ;;"));
    here.write("position", "0:b.b.5.7/3:b.b.5.61@0");
    let mut commands = Vec::from(
        [
            "moves --positions -",
            "run -",
            "merge -",
            "report -",
            "replay --from -",
            "perft --depth 12",
            "train --games 1e11",
        ]
        .map(String::from),
    );
    for (number, bot) in [HUNG, MUTE, DEEP].into_iter().enumerate() {
        here.write(&format!("{number}.toml"), format!("strategies = '{bot},random'"));
        commands.extend([
            format!("--strategies '{bot},random'"),
            format!("sprt --strategies '{bot},random'"),
            format!("league --strategies '{bot},random'"),
            format!("tune --strategy shortcut --against '{bot}'"),
            format!("discover --save found.bot --against '{bot}'"),
            format!("run {number}.toml"),
            format!("run {number}.toml --dry-run"),
            format!("replay --strategies '{bot},random'"),
            format!("analyse --position 0:b.b.5.7/3:b.b.5.61@0 --strategy '{bot}'"),
            format!("choose --positions position --strategy '{bot}'"),
            format!("check-bot --strategy '{bot}'"),
        ]);
    }
    for words in commands {
        let mut child = here.command(&words).stdin(Stdio::piped()).spawn().unwrap();
        eventually(|| has_caught_signals(&child));
        std::thread::sleep(std::time::Duration::from_millis(if words.starts_with("league") {
            600
        } else {
            100
        }));
        interrupt(&child);
        eventually(|| child.try_wait().unwrap().is_some());
        let ran = Ran::from(child.wait_with_output().unwrap());
        assert_eq!(ran.code, Some(TERMINATED), "{words}\n{}", ran.stderr);
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    for (name, ignored) in [("HUP", Signal::HUP), ("INT", Signal::INT)] {
        let here = Workplace::new();
        // The run cannot end before the signal has come.
        here.write("gate.sh", "read -r _; touch started; until [ -e go ]; do sleep 0.01; done; echo ready; while read -r _ _ _ _ moves _; do echo ${moves##*[=,]}; done");
        let line = format!(
            "trap '' {name}; exec \"$0\" --strategies 'exec:cmd=sh gate.sh,random' --games 2 --out -"
        );
        let child = here.program("sh").args(["-c", &line, SIM]).spawn().unwrap();
        eventually(|| here.path("started").exists());
        signal(&child, ignored);
        std::thread::sleep(std::time::Duration::from_millis(200));
        here.write("go", "");
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(0), "{name}");
    }
}
