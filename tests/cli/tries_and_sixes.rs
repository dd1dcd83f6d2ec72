//! The rules that give a turn a count, and the study of Trouble.

use crate::workplace::{Workplace, number, rows};

const RULES: &str = "--rules trouble:tries=3:third_six=back";

#[test]
fn the_study_of_trouble_repeats() {
    let here = Workplace::new();
    here.write("study.toml", include_str!("../../experiments/trouble.toml"));
    let rows = here.rows("run study.toml --games 40k");
    let published = [0.44, 0.46, 0.55, 0.62, 0.64];
    assert_eq!(rows.len(), 2 * published.len());
    for (row, published) in rows.iter().step_by(2).zip(published) {
        assert!((number(row, "win_rate") - published).abs() < 0.015, "{row:?}");
    }
}

#[test]
fn a_formula_that_draws_lots_plays_like_random_and_repeats_on_every_kernel() {
    let here = Workplace::new();
    here.write("lots.bot", "def score(move):\n    return move.random\n");
    let run = "--strategies lots.bot,random --games 10k";
    let row = &here.rows(run)[0];
    assert!((number(row, "win_rate") - 0.5).abs() < 0.015, "{row:?}");
    assert_eq!(here.rows(&format!("{run} --kernel scalar"))[0], *row);
}

#[test]
fn a_count_that_the_rules_cannot_give_is_refused() {
    let here = Workplace::new();
    for (rules, position, cause) in [
        ("czech", "0:b.b.b.b/3:b.b.b.b@0.1", "`tries=1`"),
        ("czech:tries=2", "0:b.b.b.h4/3:b.b.b.b@0.2", "`tries=2`"),
        ("czech:tries=3", "0:b.b.b.5/3:b.b.b.b@0.1", "count no sixes"),
        ("czech:third_six=void", "0:b.b.b.5/3:b.b.b.b@0.3", "at most 2"),
        ("czech:tries=3", "0:b.b.b.b/3:b.b.b.b@0.x", "no count"),
    ] {
        here.assert_refused(
            &format!("--strategies greedy,greedy --rules {rules} --start {position}"),
            cause,
        );
    }
}

#[test]
fn the_solver_refuses_a_count_and_solves_the_other_new_rules() {
    let here = Workplace::new();
    for switch in ["tries=2", "third_six=void"] {
        let run = format!("--strategies perfect,greedy --set marbles=1 --set {switch}");
        here.assert_refused(&run, "does not count tries or sixes");
    }
    let rules = "--rules czech:marbles=1:arm_holes=7:centre_out_on=1+6";
    let row =
        &here.rows(&format!("--strategies perfect,perfect {rules} --luck perfect --by seat"))[0];
    // Exact chances leave a perfect player no luck, but for the rounding of each chance.
    assert!(number(row, "ci_high") - number(row, "ci_low") < 0.001, "{row:?}");
    assert!(
        (number(row, "raw_ci_low")..number(row, "raw_ci_high")).contains(&number(row, "win_rate"))
    );
}

#[test]
fn learned_weights_see_the_count_and_released_ones_still_play() {
    let here = Workplace::new();
    let rules = "--rules czech:marbles=2:tries=3:third_six=back";
    // A third six would cost the marble that is nearly home.
    here.write("asked.txt", "0:0.78/3:b.20@0\n0:0.78/3:b.20@0.1");
    let chances = |eval: &str| {
        let asked =
            format!("choose --scores --strategy learned:eval={eval} {rules} --positions asked.txt");
        let rows = rows(&here.ok(&asked));
        let walks = rows.iter().filter(|row| row["move"] == "0-6");
        walks.map(|row| number(row, "score")).collect::<Vec<f64>>()
    };
    let [learned, released] = ["auto", "duel"].map(chances);
    assert!(learned[1] < learned[0] - 0.01, "{learned:?}");
    assert_eq!(released[0], released[1]);
}

#[test]
fn luck_stays_unbiased_and_searches_play() {
    let here = Workplace::new();
    let run = format!("--strategies heuristic,shortcut {RULES}");
    let truth = number(&here.rows(&format!("{run} --games 1M --seed 2"))[0], "win_rate");
    let row = &here.rows(&format!("{run} --luck race --games 30k"))[0];
    let [low, high] = ["ci_low", "ci_high"].map(|end| number(row, end));
    assert!(low < truth && truth < high && high - low < 0.008, "{truth} {row:?}");
    for search in
        ["mcts:eval=race", "expectiminimax:eval=race", "montecarlo:eval=race", "uct:simulations=30"]
    {
        let run = format!("--strategies {search},random {RULES} --games 300");
        let row = &here.rows(&run)[0];
        assert!(number(row, "ci_low") > 0.5 && number(row, "faults") == 0.0, "{row:?}");
    }
}

#[test]
fn a_game_typed_in_is_saved_and_read_with_its_count() {
    let here = Workplace::new();
    let start = "0:b.b.b.3/2:b.b.b.b@0.2";
    let play = format!(
        "sim play --against person --real-dice --eval race {RULES} --start {start} --save my.game"
    );
    let told = here.shell(&format!("printf '6\\n2\\n3\\nquit\\n' | {play}")).stdout;
    assert!(told.contains("rolls 6 (third in a row): 3-b"), "{told}");
    let replayed = here.ok("replay my.game --eval race");
    assert!(replayed.contains("3-b") && replayed.matches("arm 2 ").count() >= 2, "{replayed}");
}

#[test]
fn the_terms_of_a_formula_add_up_to_its_random_scores() {
    let here = Workplace::new();
    here.write("asked.txt", "0:b.6.22.40/3:b.b.b.b@0\n0:b.6.22.41/3:b.b.b.b@0");
    let asked = "choose --strategy formula:score=move.random --positions asked.txt --seed 7";
    let column = |flag: &str, name: &str| -> Vec<f64> {
        rows(&here.ok(&format!("{asked} {flag}"))).iter().map(|row| number(row, name)).collect()
    };
    assert_eq!(column("--explain", "value"), column("--scores", "score"));
}

#[test]
fn a_person_is_told_of_tries_and_of_sixes_in_a_row() {
    let here = Workplace::new();
    let moves = "0 2 pass\n0 1 b-0\n3 1 b-0\n0 6 0-6\n0 6 6-12\n0 6 12-b\n";
    here.write(
        "a.game",
        format!("aggravation-game 1\nrules czech:tries=3:third_six=back\narms 0,3\n{moves}"),
    );
    let told = here.ok("replay a.game --eval race");
    for line in
        ["1 (try 2 of 3): b-0", "6: 0-6", "6 (second in a row): 6-12", "6 (third in a row): 12-b"]
    {
        assert!(told.contains(&format!("rolls {line}")), "{told}");
    }
}

#[test]
fn a_switch_that_also_fills_a_label_is_still_set() {
    let here = Workplace::new();
    let rules = |strategy: &str, key: &str| {
        here.write("grid.toml", format!("strategies = '{strategy},random'\n{key}\ngames = 2"));
        here.rows("run grid.toml")[0]["rules"].clone()
    };
    assert_eq!(rules("greedy:label=with-{tries}", "tries = 3"), "czech:tries=3");
    assert_eq!(rules("greedy:label={safe}", "safe = 'start'"), "czech:safe=start");
    assert_eq!(rules("greedy:label={safe}", "safe = 'very'"), "czech");
    assert_eq!(rules("uct:simulations={tries}:label=uct-{tries}", "tries = 3"), "czech");
}
