//! `sim play` through a pipe, and `sim replay` of a saved game. `python/tests` plays in a real terminal.

use crate::workplace::{Ran, Workplace};

const SAMPLE: &str = include_str!("../samples/game-v1.game");

fn typing(here: &Workplace, lines: &str, words: &str) -> Ran {
    here.write("typed", lines);
    let typed = std::fs::File::open(here.path("typed")).unwrap();
    let ran = Ran::from(here.command(&format!("play {words}")).stdin(typed).output().unwrap());
    assert_eq!(ran.code, Some(0), "{words}\n{}", ran.stderr);
    ran
}

fn first_moves(count: usize) -> String {
    "1\n".repeat(count)
}

#[test]
fn a_whole_game_is_played_reviewed_and_replayed_at_any_table() {
    for table in [
        "mcts",
        "greedy,expert --players 4 --rules wahoo --arm 2",
        "random --team-size 3 --set marbles=2 --partner greedy --eval race",
        "person --rules maedn",
    ] {
        let here = Workplace::new();
        let seen =
            typing(&here, &first_moves(2000), &format!("--against {table} --save a.game")).stdout;
        let verdict =
            seen.split_once("The game goes to").unwrap().1.split("Saved.").next().unwrap();
        assert!(
            verdict.contains("was better by") && verdict.contains("luck") && !seen.contains('\x1b'),
            "{verdict}"
        );
        let judge = if table.contains("race") { "race" } else { "auto" };
        let replay = format!("replay a.game --eval {judge}");
        assert!(here.ok(&format!("{replay} --worst 3")).contains(verdict), "{table}");
        here.ok(&format!("{replay} --out a.html"));
        assert!(here.read("a.html").contains("id=\"graph\""));
    }
}

#[test]
fn hints_mistakes_and_moves_taken_back_leave_the_game_as_it_was() {
    let here = Workplace::new();
    typing(&here, "2\n2\n", "--against greedy --save plain.game");
    let lines = "9\n\n5-6\nhint\n1\nundo\nundo\n?\n5-61\r\n61-75\nquit\n1\n";
    let seen = typing(&here, lines, "--against greedy --save busy.game").stdout;
    assert_eq!(here.read("busy.game"), here.read("plain.game"));
    for said in [
        "there is no move `9`: use 1 to 2",
        "`5-6` is not legal",
        "%  best",
        "Taken back.",
        "no move to take back",
        "sim play --resume busy.game",
    ] {
        assert!(seen.contains(said), "{said}\n{seen}");
    }
}

#[test]
fn a_resumed_game_is_the_unbroken_one() {
    let here = Workplace::new();
    let table = "--against random,mcts --players 3 --seed 4";
    typing(&here, &first_moves(12), &format!("{table} --save whole.game"));
    typing(&here, &first_moves(4), &format!("{table} --save parts.game"));
    assert_ne!(here.read("parts.game"), here.read("whole.game"));
    typing(&here, &first_moves(4), "--resume parts.game");
    typing(&here, &first_moves(4), &format!("{table} --save parts.game --resume"));
    assert_eq!(here.read("parts.game"), here.read("whole.game"));

    here.assert_refused("play --against greedy --save parts.game", "exists: resume it");
    here.assert_refused(
        "play --against greedy --resume parts.game",
        "the saved game has `arms 0,2,4`",
    );
    assert_eq!(here.read("parts.game"), here.read("whole.game"));
}

#[test]
fn a_saved_game_never_starts_a_program() {
    let here = Workplace::new();
    here.write(
        "a.game",
        "aggravation-game 1\nseed 1\nperson 0 me\nbot 3 exec:cmd='touch started'\n",
    );
    here.assert_refused("play --resume a.game", "never started from a file");
    here.ok("replay a.game");
    assert!(!here.path("started").exists());
}

#[test]
fn real_dice_are_typed_in() {
    let here = Workplace::new();
    let seen =
        typing(&here, "7\n1\n3\n5\n2\n4\n2\n", "--against person --real-dice --save a.game").stdout;
    assert!(seen.contains("What does red (a person) roll?") && seen.contains("Try again"));
    assert!(here.read("a.game").ends_with("0 1 b-0\n3 3 pass\n0 5 0-5\n3 2 pass\n0 4 5-61\n"));
}

#[test]
fn a_game_of_format_1_opens_and_goes_on() {
    let here = Workplace::new();
    here.write("a.game", SAMPLE);
    assert!(here.ok("replay a.game").contains("0:b.b.b.61/3:b.b.b.4@0"));
    typing(&here, "2\n", "--resume a.game");
    assert!(here.read("a.game").starts_with(&format!("{SAMPLE}0 1 61-75\n")));
}

#[test]
fn a_game_as_a_person_types_it_reads_like_a_saved_one() {
    let here = Workplace::new();
    let typed = "\u{feff}Sunday\r\n\r\nAggravation-Game 1\r\nRules: czech\r\n1\r\n3\r\n0;2;0-2 # slow\r\n2\r\n3\r\n1 B-0\r\n4 5-61\r\n4\r\n";
    here.write("a.game", typed);
    assert!(here.ok("replay a.game").contains("0:b.b.b.61/3:b.b.b.4@0"));

    typing(&here, "1\n2\n", "--resume a.game");
    let kept = typed.replace(['\r', '\u{feff}'], "");
    assert_eq!(here.read("a.game"), format!("{kept}0 1 61-75\n"));
    typing(&here, "undo\nundo\n", "--resume a.game");
    assert_eq!(here.read("a.game"), kept.strip_suffix("4\n").unwrap());
}

#[test]
fn a_comment_may_end_any_line() {
    let here = Workplace::new();
    here.write(
        "a.game",
        "aggravation-game 1 # ours\nperson 0 Ada # me\nbot 3 greedy # it\n1 # in\n",
    );
    assert!(here.ok("replay a.game").contains("arm 0: Ada, arm 3: greedy\n"));
}

#[test]
fn the_line_of_a_fault_is_named() {
    let here = Workplace::new();
    for (right, wrong, cause) in [
        (
            "0 4 5-61",
            "0 4 5-60",
            "line 15: `5-60` is not legal for arm 0 with a 4: choose from 5-9, 5-61",
        ),
        ("0 4 5-61", "0 4", "line 15: the move is missing"),
        ("3 2 pass\n", "", "line 12: it is the turn of arm 3"),
        ("0 2 0-2", "0 9 0-2", "line 11: "),
        ("seed 1", "sead 1", "line 4: unknown setting `sead`"),
        ("game 1", "game 2", "upgrade `sim`"),
        ("0 2 0-2", "0 2 0x2", "line 11: `0x2` is not legal"),
        ("aggravation-game", "rules wahoo\naggravation-game", "line 1 is a setting"),
    ] {
        here.write("a.game", SAMPLE.replace(right, wrong));
        here.assert_refused("replay a.game", cause);
    }
}

#[test]
fn a_hash_begins_a_comment_only_outside_quotes() {
    let here = Workplace::new();
    here.ok("new v#2.bot");
    typing(&here, "1\n1\n", "--against v#2.bot --save a.game");
    let saved = here.read("a.game");
    let seat = saved.lines().find(|line| line.starts_with("bot 3")).unwrap();
    // Release 0.2 wrote no quotes.
    let rivals = [
        seat.to_owned(),
        seat.replace('\'', ""),
        format!("{seat} # it's #1"),
        "bot 3 greedy # Ada's rival".to_owned(),
    ];
    for rival in rivals {
        here.write("a.game", saved.replace(seat, &rival));
        typing(&here, "1\n", "--resume a.game");
        assert!(here.read("a.game").lines().count() > saved.lines().count(), "{rival}");
    }
    here.write("a.game", &saved);
    typing(&here, "1\n", "--against v#2.bot --resume a.game");
}
