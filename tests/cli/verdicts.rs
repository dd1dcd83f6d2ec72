//! Verdicts and rankings that must not mislead.

use crate::workplace::{Workplace, number};

#[test]
fn under_a_users_evaluator_every_search_breaks_ties_as_greedy_does() {
    let here = Workplace::new();
    here.write("flat.bot", "def worth(player):\n    return 0\n");
    here.write("positions", "0:b.5.7.30/3:b.b.5.61@0\n0:b.33.c.60/3:b.b.5.61@0\n");
    let moves =
        |strategy: &str| here.ok(&format!("choose --strategy {strategy} --positions positions"));
    let expected = moves("formula:score=0");
    for search in ["learned", "expectiminimax", "expectiminimax:depth=2", "montecarlo", "mcts"] {
        assert_eq!(moves(&format!("{search}:eval=flat.bot")), expected, "{search}");
    }
    assert_ne!(moves("learned:eval=flat.bot:ties=first"), expected);

    here.write("race.bot", include_str!("../../examples/bots/race.bot"));
    let row = here.rows("--strategies learned:eval=race.bot,greedy --games 2k").remove(0);
    assert!(number(&row, "win_rate") > 0.69, "{row:?}");
    assert_eq!(here.rows(&format!("--strategies \"{}\" --games 2k", row["lineup"]))[0], row);
}

#[test]
fn less_luck_a_test_tells_a_search_from_its_evaluator() {
    // With these weights the default search gains about 2 Elo.
    let pair = "mcts:eval=duel@a42ca349,learned:eval=duel@a42ca349";
    let ran = Workplace::new().exits(0, &format!("sprt --strategies {pair} --luck"));
    assert!(ran.stdout.contains("mcts is better: the test accepts +1.0 Elo"), "{}", ran.stdout);
}

#[cfg(unix)]
#[test]
fn forfeits_decide_nothing() {
    let here = Workplace::new();
    here.write("mock.sh", include_str!("../bots/mock.sh"));
    let faulty = "exec:cmd='sh mock.sh illegal 5'";
    for lineup in [format!("random,{faulty}"), format!("{faulty},random")] {
        let test = here.exits(3, &format!("sprt --strategies \"{lineup}\" --elo 0,100"));
        assert!(test.stdout.contains("undecided: forfeits"), "{}", test.stdout);
    }
    let told = here.ok(&format!("--strategies \"random,{faulty}\" --games 40"));
    assert!(
        told.contains("forfeits may have decided it") && !told.contains("is stronger"),
        "{told}"
    );
    let pairs = here.rows(&format!("league --strategies \"random,{faulty}\" --games 40"));
    assert!(number(&pairs[0], "p_holm") < 0.05 && pairs[0]["decided"] == "false");
}

#[test]
fn no_copy_is_stronger_than_another() {
    let here = Workplace::new();
    let mut lucky = 0;
    for seed in 1..=60 {
        let run =
            here.exits(0, &format!("--strategies greedy,greedy --games 200 --seed {seed} --out -"));
        lucky += run.rows().iter().filter(|row| number(row, "ci_low") > 0.5).count();
        assert!(!run.stderr.contains("is stronger"), "{}", run.stderr);
        let test = format!(
            "sprt --strategies greedy,greedy --elo 0,100 --alpha 0.4 --seed {seed} --out -"
        );
        assert_ne!(here.run(&test).code, Some(0));
    }
    assert!(lucky > 0, "no copy was ever clearly ahead, so nothing was tried");
}

#[test]
fn a_judge_ranks_no_bot_that_is_as_strong_as_itself() {
    let here = Workplace::new();
    let told = here.ok(
        "loss --strategies expectiminimax,expectiminimax:depth=2,heuristic --games 100 --out a.csv",
    );
    assert_eq!(told.matches("gets no rank").count(), 2, "{told}");
    let rows = crate::workplace::rows(&here.read("a.csv"));
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| &row["too_strong"])),
        ["true", "true", "false"]
    );
    assert!(number(&rows[1], "game_loss_ppm_low") <= number(&rows[0], "game_loss_ppm"));
    here.ok("report a.csv --out a.md");
    assert!(
        !here.read("a.md").contains("| expectiminimax")
            && here.read("a.md").contains("| heuristic")
    );

    // A weak judge takes a good bot's moves for mistakes.
    assert_eq!(
        here.rows("loss --strategies learned --eval race --games 100")[0]["too_strong"],
        "true"
    );
}
