//! Plain runs: their figures, their CSV and their records.

use std::collections::BTreeSet;

use crate::workplace::{Workplace, number, rows};

const HEADER: &str = "strategy,spec,games,wins,win_rate,ci_low,ci_high,fair_share,blocks,unfinished,\
    faults,mean_rolls,captures,shortcuts,lineup,arms,team_size,rules,start,seed,version,dice\n";

#[test]
fn the_baselines_give_the_figures_of_an_independent_model() {
    let first = |strategies| {
        Workplace::new().rows(&format!("--games 400k --strategies {strategies}")).remove(0)
    };
    assert!((number(&first("random,random"), "mean_rolls") - 189.2).abs() < 0.5);
    assert!((number(&first("greedy,greedy"), "mean_rolls") - 131.2).abs() < 0.4);
    assert!((number(&first("greedy,random"), "win_rate") - 0.909).abs() < 0.002);
}

#[test]
fn threads_and_kernels_never_change_a_byte() {
    let here = Workplace::new();
    for run in [
        "--games 600 --strategies greedy,mcts",
        "--games 60 --strategies random,montecarlo,heuristic --by seat --rules wahoo",
        "--games 20 --strategies learned+shortcut+random,expectiminimax+greedy+greedy",
        "--precision 2% --strategies heuristic,greedy --luck",
        "sprt --strategies heuristic,greedy",
    ] {
        let expected = here.csv(&format!("{run} --threads 1 --kernel scalar"));
        for machine in ["--threads 5", "--threads 2 --kernel portable"] {
            assert_eq!(here.csv(&format!("{run} {machine}")), expected, "{run} {machine}");
        }
    }
}

#[test]
fn a_row_is_enough_to_repeat_its_run() {
    let here = Workplace::new();
    let run = "--games 41 --strategies mcts:budget=9:eval=race,shortcut --team-size 2 --seed 5 --arms 1,2,4,5";
    let csv = here.csv(&format!("{run} --rules hasbro --set enter_on=1,2 --set marbles=2"));
    assert!(csv.starts_with(HEADER));
    let row = &rows(&csv)[0];
    assert_eq!((&*row["games"], &*row["rules"]), ("42", "hasbro:marbles=2:enter_on=1+2"));
    let flags = ["games", "arms", "rules", "start", "seed"].map(|it| format!("--{it} {}", row[it]));
    let again = &here.rows(&format!("--strategies {} {}", row["lineup"], flags.join(" ")))[0];
    assert!(row.iter().all(|(column, cell)| column == "strategy" || again[column] == *cell));
}

#[test]
fn each_run_gets_a_new_file_and_says_who_is_stronger() {
    let here = Workplace::new();
    let told = here.ok("--games 1k --strategies random,greedy");
    assert!(told.contains("greedy is stronger than random") && told.contains("results/run-001-"));
    let told = here.ok("--games 1k --strategies greedy,greedy");
    assert!(told.contains("cannot tell") && !told.contains("NaN"));
    let twins = rows(&here.read("results/run-002-greedy-greedy-2.csv"));
    assert_eq!(twins[1]["strategy"], "greedy#2");
    assert!(number(&twins[0], "ci_low") < 0.5 && 0.5 < number(&twins[0], "ci_high"));
}

#[test]
fn unfinished_games_are_counted_and_won_by_nobody() {
    let rows = Workplace::new().rows("--games 1k --strategies greedy,greedy --set max_rolls=120");
    let [first, second, unfinished] = [(0, "wins"), (1, "wins"), (0, "unfinished")]
        .map(|(row, column)| number(&rows[row], column));
    assert!(unfinished > 100.0 && first + second + unfinished == 1000.0);
}

#[test]
fn a_precision_is_met_and_not_far_exceeded() {
    for by in ["entrant", "seat"] {
        let rows = Workplace::new()
            .rows(&format!("--precision 0.3% --strategies heuristic,greedy --by {by}"));
        let reach = |row| {
            let [low, rate, high] = ["ci_low", "win_rate", "ci_high"].map(|it| number(row, it));
            (high - rate).max(rate - low)
        };
        let widest = rows.iter().map(reach).fold(0.0, f64::max);
        assert!((0.00295..=0.003001).contains(&widest), "{widest}");
    }
}

#[test]
fn luck_adjustment_finds_the_exact_value_from_fewer_games() {
    const EXACT: f64 = 0.518531;
    let here = Workplace::new();
    let first_seat = |luck: &str| {
        let run = "--strategies perfect,perfect --set marbles=1 --by seat --games 40k";
        here.rows(&format!("{run} --luck {luck}")).remove(0)
    };
    assert!((number(&first_seat("perfect"), "win_rate") - EXACT).abs() < 2e-5);
    // An evaluator that is wrong about the game leaves more noise, but no bias.
    for judge in ["auto", "race"] {
        let row = first_seat(judge);
        let width = |prefix| {
            number(&row, &format!("{prefix}ci_high")) - number(&row, &format!("{prefix}ci_low"))
        };
        assert!((number(&row, "win_rate") - EXACT).abs() < 0.75 * width(""), "{row:?}");
        assert!(width("") < width("raw_"), "{row:?}");
    }
}

#[test]
fn luck_adjustment_saves_two_games_in_three() {
    let row = Workplace::new().rows("--strategies learned,greedy --luck --games 4k").remove(0);
    let width = |prefix| {
        number(&row, &format!("{prefix}ci_high")) - number(&row, &format!("{prefix}ci_low"))
    };
    assert!((width("raw_") / width("")).powi(2) > 3.0, "{row:?}");
}

#[test]
fn records_agree_with_the_result_and_keep_labels_as_text() {
    let here = Workplace::new();
    let run = "--games 60 --strategies greedy:label==1+1,random,heuristic";
    let result = here.csv(&format!("{run} --game-records games.csv --decision-records moves.csv"));
    assert_eq!(result, here.csv(run));
    let first = rows(&result).remove(0);
    let games = rows(&here.read("games.csv"));
    assert_eq!((games.len(), &*first["strategy"]), (60, "'=1+1"));
    assert_eq!(
        games.iter().filter(|game| game["winner"] == "'=1+1").count() as f64,
        number(&first, "wins")
    );
    let rolls: f64 = games.iter().map(|game| number(game, "rolls")).sum();
    assert!((rolls / 60.0 - number(&first, "mean_rolls")).abs() < 1e-6);

    let decisions = rows(&here.read("moves.csv"));
    here.write(
        "positions",
        decisions.iter().map(|it| format!("{}\n", it["position"])).collect::<String>(),
    );
    let choice =
        |row: &crate::workplace::Row| ["position", "roll", "move"].map(|it| row[it].clone());
    let greedy: BTreeSet<_> = rows(&here.ok("choose --strategy greedy --positions positions"))
        .iter()
        .map(choice)
        .collect();
    let own: Vec<_> = decisions.iter().filter(|decision| decision["strategy"] == "'=1+1").collect();
    assert!(own.len() > 1000);
    for decision in own {
        let has_won = games[number(decision, "game") as usize]["winner"] == "'=1+1";
        assert!(greedy.contains(&choice(decision)) && has_won == (decision["won"] == "1"));
    }
    assert!(here.ok("report games.csv").contains("game-lengths.svg"));
}
