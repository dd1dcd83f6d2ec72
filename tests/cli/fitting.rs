//! Tuning by loss and less luck, what each parameter is worth, and the formula that came of it.

use crate::workplace::{Workplace, number, rows};

const FIT: &str = "tune --objective loss --against heuristic";

#[test]
fn from_zero_a_fit_beats_the_defaults_whatever_the_threads() {
    let here = Workplace::new();
    let fit =
        format!("{FIT} --strategy heuristic --from-zero --players 4 --decisions 10k --games 20k");
    let csv = here.csv(&format!("{fit} --threads 1"));
    assert_eq!(csv, here.csv(&format!("{fit} --threads 3")));
    let last = rows(&csv).pop().unwrap();
    assert!(
        number(&last, "tuned_win_rate") > 0.28 && number(&last, "start_win_rate") < 0.1,
        "{last:?}"
    );
}

#[test]
fn a_bot_that_is_no_sum_of_terms_is_asked_and_comes_as_far() {
    let here = Workplace::new();
    let mut losses = Vec::new();
    for (weight, is_asked) in [("greed", false), ("greed * greed", true)] {
        here.write("my.bot", format!("greed = param(0, 0, 4)\ndef score(move): return move.gain + {weight} * move.captured"));
        let ran = here.exits(
            0,
            &format!("{FIT} --strategy my.bot --decisions 4k --games 4k --generations 12 --out -"),
        );
        assert_eq!(ran.stderr.contains("must be asked"), is_asked);
        let last = ran.rows().pop().unwrap();
        assert!(number(&last, "gain_low") > 0.0, "{last:?}");
        losses.push(number(&last, "best_loss_ppm"));
    }
    assert!((losses[0] / losses[1] - 1.0).abs() < 0.02, "{losses:?}");
}

#[test]
fn a_term_that_does_nothing_is_worth_nothing_and_only_the_named_are_searched() {
    let here = Workplace::new();
    here.write("my.bot", "pace = param(1, 0, 2)\ngreed = param(0, 0, 9)\nidle = param(1, 0, 2)\ndef score(move): return pace * move.gain + greed * move.captured + idle * roll");
    let told = here.ok(&format!(
        "{FIT} --strategy my.bot --only greed,idle --decisions 4k --games 20k --terms terms.csv"
    ));
    assert!(told.contains(":pace=1:") && told.contains("points lost at zero"), "{told}");
    let terms = rows(&here.read("terms.csv"));
    let at_zero =
        |key| terms.iter().find(|row| row["parameter"] == key && row["point"] == "zero").unwrap();
    assert!(
        number(at_zero("greed"), "difference_high") < 0.0
            && number(at_zero("idle"), "difference") == 0.0
    );
    assert!(terms.iter().all(|row| row["parameter"] != "pace"));
}

#[test]
fn a_tuning_less_luck_goes_on_from_a_checkpoint_of_version_2() {
    let here = Workplace::new();
    let tune = "tune --strategy shortcut --luck duel --games 800 --generations 2";
    here.write("t.checkpoint", include_str!("../samples/tuning-v2.checkpoint"));
    let ran = here.exits(0, &format!("{tune} --checkpoint t.checkpoint --resume --out -"));
    assert!(ran.stderr.contains("resuming after") && ran.stderr.contains("uck"), "{}", ran.stderr);
    assert_eq!(ran.stdout, here.csv(&tune.replace("duel", "duel@a42ca349")));
}

#[test]
fn a_tuning_is_extended_from_a_checkpoint_of_version_3() {
    let here = Workplace::new();
    let tune = "tune --strategy shortcut --games 1600 --generations 4";
    here.write("t.checkpoint", include_str!("../samples/tuning-v3.checkpoint"));
    let ran = here.exits(0, &format!("{tune} --checkpoint t.checkpoint --resume --out -"));
    assert!(ran.stderr.contains("resuming after"), "{}", ran.stderr);
    assert_eq!(ran.stdout, here.csv(tune));
}

#[test]
fn expert_beats_heuristic_in_a_duel_and_alone_against_three() {
    for (players, target) in [(2, 0.53), (4, 0.32)] {
        let rows = Workplace::new()
            .rows(&format!("--strategies expert,heuristic --players {players} --games 60k"));
        assert!(number(&rows[0], "win_rate") > target, "{:?}", rows[0]);
    }
}
