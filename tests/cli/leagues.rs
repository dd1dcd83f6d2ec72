//! Leagues and sequential tests.

use crate::workplace::{Row, Workplace, number, rows};

fn pair<'a>(rows: &'a [Row], strategy: &str, opponent: &str) -> &'a Row {
    rows.iter().find(|row| row["strategy"] == strategy && row["opponent"] == opponent).unwrap()
}

#[test]
fn a_league_ranks_its_bots_at_every_table_and_leaves_twins_level() {
    let here = Workplace::new();
    for table in ["", "--players 3", "--players 6", "--team-size 2", "--arms 0,1,2,3,4"] {
        let run = format!("league --strategies random,greedy,heuristic,greedy --games 3k {table}");
        let told = here.ok(&format!("{run} --out league.csv"));
        assert!(told.contains("µs/decision") && !told.contains("NaN"));
        let rows = rows(&here.read("league.csv"));
        assert_eq!(rows.len(), 12);
        for (stronger, weaker) in [("heuristic", "greedy"), ("greedy#2", "random")] {
            let ahead = pair(&rows, stronger, weaker);
            let behind = pair(&rows, weaker, stronger);
            assert!(number(ahead, "rating_low") > number(behind, "rating_high"), "{run}");
            assert!(number(ahead, "p_holm") < 0.001 && number(ahead, "difference_low") > 0.0);
            assert_eq!(number(ahead, "difference"), -number(behind, "difference"));
        }
        let twins = pair(&rows, "greedy", "greedy#2");
        assert!(number(twins, "p_holm") > 0.01, "{run}: {twins:?}");
    }
    assert!(here.ok("report league.csv").contains("crosstable.svg"));
}

#[test]
fn a_table_of_a_league_is_a_run_with_a_seed_of_its_own() {
    let here = Workplace::new();
    let league =
        here.rows("league --strategies random,greedy,learned --games 500 --tables tables.csv");
    let tables = rows(&here.read("tables.csv"));
    assert_ne!(tables[0]["seed"], tables[2]["seed"]);
    let alone =
        here.rows(&format!("--strategies random,learned --games 500 --seed {}", tables[2]["seed"]));
    assert_eq!(alone[0]["win_rate"], pair(&league, "random", "learned")["win_rate"]);
    let evaluations = |bot| number(pair(&league, bot, "random"), "evaluations");
    assert!(evaluations("greedy") == 0.0 && (2.0..4.0).contains(&evaluations("learned")));
}

#[test]
fn shared_dice_narrow_the_difference_between_similar_candidates() {
    let here = Workplace::new();
    let league = here.rows("league --strategies shortcut:love=10,shortcut:love=11 --field greedy");
    let alone = here.rows("--strategies shortcut:love=10,greedy").remove(0);
    assert_eq!(league[0]["win_rate"], alone["win_rate"]);
    let width = number(&league[0], "difference_high") - number(&league[0], "difference_low");
    assert!(0.0 < width && 2.0 * width < number(&alone, "ci_high") - number(&alone, "ci_low"));
}

#[test]
fn a_sequential_test_exits_with_its_verdict() {
    for (flags, code, verdict) in [
        ("greedy,random", 0, "better"),
        ("random,greedy", 1, "not better"),
        ("greedy,greedy --dice shared", 1, "not better"),
        ("greedy,random --games 10", 3, "undecided"),
        ("heuristic,random --set max_rolls=100", 3, "undecided"),
        ("heuristic,greedy --players 5 --points 0,2", 0, "better"),
        ("greedy,heuristic --team-size 3 --elo -20,0", 1, "not better"),
    ] {
        let ran = Workplace::new().run(&format!("sprt --strategies {flags} --out -"));
        let row = rows(&ran.stdout).remove(0);
        assert_eq!((ran.code, &*row["verdict"]), (Some(code), verdict), "{flags}");
        assert!(number(&row, "llr").abs() < 3.3 && number(&row, "games") < 5000.0, "{row:?}");
    }
}

#[test]
fn less_luck_a_test_between_good_bots_needs_a_tenth_of_the_games_and_harm_is_owned_up_to() {
    let here = Workplace::new();
    let test = "sprt --strategies mcts:budget=200:eval=duel@a42ca349,learned:eval=duel@a42ca349";
    let games = number(&here.rows(&format!("{test} --luck duel@a42ca349 --elo 0,5"))[0], "games");
    here.exits(3, &format!("{test} --games {}", 10.0 * games));
    for command in ["", "league"] {
        let told = here.ok(&format!("{command} --strategies learned,random --games 3000 --luck"));
        assert!(told.contains("Taking luck out made"), "{told}");
    }
}

#[test]
fn a_league_says_when_it_has_missed_its_precision() {
    let here = Workplace::new();
    let league = "league --strategies greedy,random --games 2k --precision";
    assert!(here.ok(&format!("{league} 0.1%")).contains("The precision is not reached"));
    assert!(!here.ok(&format!("{league} 10%")).contains("precision"));
}
