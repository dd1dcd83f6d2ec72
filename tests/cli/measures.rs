//! `--measures`.

use crate::workplace::{Workplace, number, rows};

const COLUMNS: [&str; 6] =
    ["game_length", "pass_rate", "forced_rate", "mean_choices", "lead_changes", "comeback_rate"];

/// Each player's last marble is one hole short of its place, so the first to roll a 1 wins.
#[test]
fn a_game_that_can_be_worked_out_has_its_known_measures() {
    let start = "0:82.h2.h3.h4/3:82.h2.h3.h4@0";
    let run = format!("--strategies greedy,greedy --start {start} --games 40k --measures");
    let row = &Workplace::new().rows(&run)[0];
    let covers = |name: &str, truth: f64| {
        let [low, high] = ["low", "high"].map(|end| number(row, &format!("{name}_{end}")));
        assert!(low <= truth && truth <= high && high - low < 0.01, "{name}: {row:?}");
    };
    covers("pass_rate", 5.0 / 6.0);
    covers("forced_rate", 1.0 / 6.0);
    assert!(
        number(row, "game_length_low") < 6.0 && number(row, "game_length_high") > 6.0,
        "{row:?}"
    );
    // The two are level until the winning move, so the winner is the first leader, and never led halfway.
    assert_eq!([number(row, "lead_changes"), number(row, "comeback_rate")], [0.0, 1.0]);
    assert!(row["mean_choices"].is_empty());
}

#[test]
fn the_choices_are_those_of_the_decision_records() {
    let here = Workplace::new();
    let run =
        "--strategies heuristic,random --set tries=3 --set may_decline=true --games 100 --measures";
    let in_lanes = here.csv(run);
    assert_eq!(here.csv(&format!("{run} --decision-records all.csv")), in_lanes);
    let row = &rows(&in_lanes)[0];
    let choices: Vec<f64> =
        rows(&here.read("all.csv")).iter().map(|it| number(it, "choices")).collect();
    let decisions = choices.len() as f64;
    assert!((choices.iter().sum::<f64>() / decisions - number(row, "mean_choices")).abs() < 1e-6);
    let without_choice = number(row, "pass_rate") + number(row, "forced_rate");
    assert!((decisions / 100.0 / number(row, "mean_rolls") + without_choice - 1.0).abs() < 1e-5);
}

#[test]
fn they_change_no_game_and_survive_resume_and_merge() {
    let here = Workplace::new();
    let run = "--strategies heuristic,greedy --team-size 2 --measures";
    let whole = here.csv(&format!("{run} --games 400"));
    let plain = &here.rows("--strategies heuristic,greedy --team-size 2 --games 400")[0];
    assert!(plain.iter().all(|(column, cell)| rows(&whole)[0][column] == *cell));
    assert!(COLUMNS.iter().all(|column| !plain.contains_key(&format!("{column}_low"))));

    here.ok(&format!("{run} --games 100 --out run.csv"));
    here.ok(&format!("{run} --games 400 --out run.csv --resume"));
    assert_eq!(here.read("run.csv"), whole);
    for shard in [1, 2] {
        here.ok(&format!("{run} --games 400 --shard {shard}/2 --out {shard}.csv"));
    }
    assert_eq!(here.csv("merge 2.csv 1.csv"), whole);

    let unmeasured = "--strategies heuristic,greedy --team-size 2 --games 400";
    here.assert_refused(&format!("{unmeasured} --out run.csv --resume"), "measures");
    here.ok(&format!("{unmeasured} --shard 2/2 --out other.csv"));
    here.assert_refused("merge 1.csv other.csv", "measures");
    here.ok(&format!("{unmeasured} --out run.csv"));
    assert_eq!(here.read("run.csv.old1"), whole);
}

#[test]
fn the_intervals_cover_as_promised() {
    let here = Workplace::new();
    let truth = &here.rows("--strategies greedy,random --games 1M --seed 0 --measures")[0];
    let seeds: Vec<String> = (1..=1000).map(|seed| seed.to_string()).collect();
    here.write("grid.toml", format!("strategies = 'greedy,random'\nseed = [{}]", seeds.join(",")));
    let runs = here.rows("run grid.toml --games 200 --measures");
    for column in COLUMNS {
        let covers = |row: &&_| {
            let [low, high] = ["low", "high"].map(|end| number(row, &format!("{column}_{end}")));
            (low..=high).contains(&number(truth, column))
        };
        let covered = runs.iter().step_by(2).filter(covers).count();
        assert!((930..=975).contains(&covered), "{column}: {covered} of 1000");
    }
}

#[test]
fn an_experiments_report_has_them_side_by_side() {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'greedy,greedy'\nrules = 'maedn'\ntries = [1, 3]");
    assert!(here.ok("run grid.toml --games 2000 --measures --out grid.csv").contains("comebacks"));
    let rows = rows(&here.read("grid.csv"));
    here.ok("report grid.csv");
    let chart = here.read("grid-charts/03-measures.svg");
    for row in rows.iter().step_by(2) {
        assert!(chart.contains(&format!("tries = {}", row["vary_tries"])));
        assert!(chart.contains(&format!("{:.2}%", 100.0 * number(row, "pass_rate"))), "{chart}");
        assert!(chart.contains(&format!("{:.2}", number(row, "lead_changes"))), "{chart}");
    }
    here.ok("report grid.csv --out grid.md");
    let paper = here.read("grid.md");
    assert!(paper.contains("| comebacks | 95% interval |") && paper.contains(" --measures "));
}

/// The stored games must also be those that are played today, with a count, `uct` and `move.random`.
#[test]
fn a_stored_experiment_goes_on_with_its_measures() {
    let here = Workplace::new();
    here.write("measured.toml", include_str!("../samples/measured.toml"));
    here.write("a.csv.checkpoint", include_str!("../samples/experiment-v3.checkpoint"));
    let run = "run measured.toml --games 40 --measures";
    assert!(here.exits(0, &format!("{run} --out a.csv --resume")).stderr.contains("resuming"));
    assert_eq!(here.read("a.csv"), here.csv(run));
}

#[test]
fn a_file_that_asks_for_them_is_told_the_flag() {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'greedy,random'\nmeasures = true");
    here.assert_refused("run grid.toml", "--measures");
}

#[test]
fn the_rows_of_seats_have_the_length_of_all_games() {
    let here = Workplace::new();
    let run = "--strategies heuristic,random --games 200 --measures";
    let whole = &here.rows(run)[0];
    assert_eq!(whole["game_length"], whole["mean_rolls"]);
    for seat in here.rows(&format!("{run} --by seat")) {
        assert_ne!(seat["mean_rolls"], whole["mean_rolls"]);
        assert_eq!(seat["game_length"], whole["game_length"]);
    }
}
