//! Exit codes, numbers and words say what happened.

use std::collections::BTreeSet;

use crate::workplace::{Workplace, number, rows};

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let here = Workplace::new();
    for (words, code) in [
        ("sprt --strategies random,greedy --out -", 1),
        ("sprt --strategies random,greedy", 1),
        ("sprt --strategies random,random --games 2 --out -", 3),
        ("sprt --strategies greedy,random --out -", 0),
        #[cfg(unix)]
        ("sprt --strategies random,greedy --out /dev/stdout", 1),
        #[cfg(unix)]
        ("check-bot --players 2 sh -c 'echo ready; cat'", 1),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(
            here.command(words).stdout(writer).output().unwrap().status.code(),
            Some(code),
            "{words}"
        );
    }
}

#[test]
fn one_grid_never_changes_another() {
    let here = Workplace::new();
    let first = "strategies = 'greedy,random'\n[[grid]]\nname = 'a'\ngames = 100\n";
    here.write("alone.toml", first);
    here.write("both.toml", format!("{first}[[grid]]\nname = 'b'\nprecision = '5%'\ngames = 200"));
    let [alone, both] =
        ["alone", "both"].map(|it| here.rows(&format!("run {it}.toml --precision 1%")));
    assert!(number(&alone[0], "games") > 3000.0 && alone[..] == both[..2]);
    assert_eq!(both[2]["games"], "200", "a cap beside a precision stays");
}

#[test]
fn copies_get_fresh_dice_and_repeated_games_are_pointed_out() {
    let here = Workplace::new();
    let run = "--strategies heuristic,heuristic --players 4 --games 40 --decision-records d.csv --out a.csv";
    for (flags, distinct) in [("", 40), ("--dice shared", 10)] {
        let notes = here.exits(0, &format!("{run} {flags}")).stderr;
        assert_eq!(notes.contains("add `--dice fresh`"), !flags.is_empty(), "{notes}");
        let decisions = rows(&here.read("d.csv"));
        let moves_of = |game| {
            let own = decisions.iter().filter(|row| number(row, "game") == f64::from(game));
            own.map(|row| &row["position"]).collect::<Vec<_>>()
        };
        assert_eq!((0..40).map(moves_of).collect::<BTreeSet<_>>().len(), distinct);
        assert!(
            decisions.iter().all(|row| number(row, "block") == (number(row, "game") / 4.0).floor())
        );
    }
    assert!(here.read("d.csv").lines().next().unwrap().ends_with(",won,block"));
}

#[test]
fn fresh_dice_work_everywhere_and_a_result_says_so() {
    let here = Workplace::new();
    let run = "--strategies greedy,random --dice fresh";
    here.write("grid.toml", "strategies = 'greedy,random'\ngames = 100\ndice = 'fresh'");
    for words in [
        format!("{run} --games 100"),
        format!("sprt {run} --elo 0,200"),
        format!("league {run} --games 100"),
        format!("loss {run} --games 100 --set marbles=1"),
        "tune --strategy shortcut --games 1000 --generations 1 --dice fresh".to_owned(),
        "run grid.toml".to_owned(),
    ] {
        let csv = here.csv(&words);
        assert!(rows(&csv).iter().all(|row| row["dice"] == "fresh"), "{words}");
        assert_eq!(csv, here.csv(&format!("{words} --kernel scalar")));
    }
    here.ok(&format!("{run} --games 4 --out a.csv --game-records games.csv"));
    let rolls = &rows(&here.read("games.csv"))[3]["rolls"];
    let replayed = here.ok("replay --from a.csv --game 3");
    assert!(replayed.contains(&format!(" after {rolls} rolls")));
    assert_eq!(replayed, here.ok(&format!("replay {run} --game 3")));
    assert_ne!(replayed, here.ok("replay --strategies greedy,random --game 3"));

    here.write(
        "older.toml",
        "strategies = 'shortcut:love={dice},random'\ngames = 2\ndice = [1, 2]",
    );
    assert_eq!(here.rows("run older.toml")[2]["spec"], "shortcut:love=2");
}

#[test]
fn small_p_values_keep_their_digits() {
    let here = Workplace::new();
    for (games, range) in [(100, 1e-99..1e-6), (100_000, 1e-300..2e-300)] {
        here.ok(&format!("league --strategies greedy,random --games {games} --out a.csv"));
        let row = &rows(&here.read("a.csv"))[0];
        assert!(
            range.contains(&number(row, "p_value")) && range.contains(&number(row, "p_holm")),
            "{row:?}"
        );
        here.ok("report a.csv");
        assert!(here.read("a.html").contains("&lt;0.0001"));
    }
}

#[test]
fn a_lead_that_is_too_small_is_not_called_none() {
    let here = Workplace::new();
    let ran = here.exits(1, "sprt --strategies greedy,random --elo 500,600 --out -");
    assert!(ran.stderr.contains("greedy is not better by as much as +600.0 Elo"), "{}", ran.stderr);
    assert_eq!(ran.rows()[0]["verdict"], "not better");
    assert!(
        here.exits(1, "sprt --strategies random,greedy")
            .stdout
            .contains("It says nothing of a smaller lead")
    );
    assert!(here.ok("sprt --help").contains("logistic Elo"));
}

#[test]
fn an_evaluator_has_the_same_names_everywhere() {
    let here = Workplace::new();
    let run = "--set marbles=1 --games 200 --strategies";
    let rolls = |bot| here.rows(&format!("{run} {bot},greedy"))[0]["mean_rolls"].clone();
    assert_eq!(rolls("learned:eval=perfect"), rolls("perfect"));
    assert!(here.csv(&format!("{run} mcts:eval=PERFECT,greedy")).contains(":eval=perfect,"));
    for words in [
        "--strategies mcts:eval=x,greedy",
        "--strategies random,greedy --luck x",
        "replay --strategies random,greedy --eval x",
    ] {
        here.assert_refused(words, "Choose from: auto, quick, adapt, race, rollout, perfect");
    }
}

#[test]
fn a_total_row_and_a_seed_with_a_decimal_point_are_read() {
    let here = Workplace::new();
    let clean = here.csv("--strategies greedy:label=Total,random --games 10 --seed 20261225123456");
    let read = |csv: &str| {
        here.write("a.csv", csv);
        here.ok("report a.csv");
        (here.read("a.html"), here.ok("replay --from a.csv"))
    };
    let expected = read(&clean);
    assert!(expected.1.contains("(Total)"));
    for total in ["Total,,20,10", "TOTAL:,,20,10,1,0.5,1.5,1"] {
        assert!(read(&format!("{clean}{total}\n")) == expected, "{total}");
    }
    assert_eq!(read(&clean.replace("123456,", "123456.0,")).1, expected.1);
    here.write("a.csv", clean.replace("20261225123456", "2.02612E+13"));
    here.assert_refused("replay --from a.csv", "may have been rounded");
}

#[test]
fn a_file_that_no_command_reads_is_named_for_what_it_is() {
    let here = Workplace::new();
    here.ok("--strategies greedy,random --games 2 --decision-records d.csv --out a.csv");

    here.assert_refused("report d.csv", "it holds decision records");

    here.assert_refused("tune --strategy shortcut --out a.csv --resume", "it is of a run");
}

#[test]
fn the_charts_of_a_part_say_so() {
    let here = Workplace::new();
    let whole = here.csv("--strategies greedy,random --games 10");
    let partial =
        whole.replace(",dice\n", ",dice,partial\n").replace(",shared\n", ",shared,true\n");
    let shard = here.csv("--strategies greedy,random --games 10 --shard 1/2");
    for (csv, marks) in [(whole, [false, false]), (partial, [true, false]), (shard, [false, true])]
    {
        here.write("a.csv", csv);
        here.ok("report a.csv");
        let chart = here.read("a-charts/01-win-rates.svg");
        assert_eq!(["Partial result", "One shard"].map(|mark| chart.contains(mark)), marks);
    }
}
