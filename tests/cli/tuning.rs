//! What a tuning gives as its result, and how it resumes.

use crate::workplace::{Workplace, number, rows};

fn starry(highest: u32, term: &str) -> String {
    format!(
        "love = param(1, 0, {highest})\nspare = param(5, 0, 50)\n\ndef score(move):\n    \
         return move.gain + move.captured + {term} * move.target.on_star * move.target.stars_ahead + spare * roll\n"
    )
}

fn value(spec: &str, key: &str) -> f64 {
    let setting = spec.split(':').find_map(|it| it.strip_prefix(&format!("{key}=")));
    setting.unwrap().parse().unwrap()
}

#[test]
fn a_fit_does_not_depend_on_the_width_of_a_range() {
    let here = Workplace::new();
    for (term, decisions) in [("love", "20k"), ("min(love, 40)", "4k")] {
        for highest in [50, 500, 50_000] {
            here.write("a.bot", starry(highest, term));
            let history = here.rows(&format!("tune --strategy a.bot --objective loss --decisions {decisions} --games 40k --generations 12"));
            let love = value(&history.last().unwrap()["tuned"], "love");
            assert!((11.0..16.0).contains(&love), "{term} up to {highest}: {love}");
        }
    }
}

#[test]
fn a_parameter_that_never_changes_a_move_keeps_its_value_and_is_named() {
    let here = Workplace::new();
    here.write("a.bot", starry(50, "love"));
    for flags in ["--games 60k --generations 8", "--objective loss --decisions 4k --games 20k"] {
        let told = here.ok(&format!("tune --strategy a.bot {flags} --out a.csv --save b.bot"));
        assert!(
            told.contains("`spare` never changed a move") && !told.contains("`love`"),
            "{told}"
        );
        assert!(
            here.read("b.bot").contains("spare = param(5,")
                && !here.read("b.bot").contains("love = param(1,")
        );
        assert!(rows(&here.read("a.csv")).iter().all(|row| number(row, "param_spare") == 5.0));
    }
}

#[test]
fn the_result_is_the_start_unless_the_trial_favours_the_tuned_values() {
    let here = Workplace::new();
    here.ok("new good.bot --from heuristic");
    let told = here.ok("tune --strategy good.bot --games 40k --generations 4 --step 0.5 --save best.bot --out a.csv");
    let last = rows(&here.read("a.csv")).pop().unwrap();
    assert!(
        number(&last, "gain") < 0.0
            && last["result"] == "start"
            && told.contains("the result is the start")
    );
    assert_eq!(told.lines().last(), last["lineup"].split(',').next());
    assert!(last["tuned"] != last["searched"] && here.read("best.bot") == here.read("good.bot"));
}

#[test]
fn a_fit_resumes_to_the_same_bytes_whatever_its_names_look_like() {
    let here = Workplace::new();
    here.write("race.bot", include_str!("../../examples/bots/race.bot"));
    for flags in ["", "--eval race --luck"] {
        let tune = format!(
            "tune --strategy race.bot --objective loss --decisions 500 --games 40 --generations 2 {flags} --out x.csv"
        );
        here.ok(&tune);
        let first = here.read("x.csv");
        assert!(here.exits(0, &format!("{tune} --resume")).stderr.contains("resuming"));
        assert_eq!(here.read("x.csv"), first);
    }
}

/// Changes the state in a checkpoint, as another CPU would have made it differ.
fn rewrite(here: &Workplace, name: &str, change: impl FnOnce(&mut serde_json::Value)) {
    let text = here.read(name);
    let words: Vec<&str> = text.splitn(4, ' ').collect();
    let mut state = serde_json::from_str(words[3]).unwrap();
    change(&mut state);
    let json = state.to_string();
    here.write(
        name,
        format!("{} {} {:08x} {json}", words[0], words[1], crc32fast::hash(json.as_bytes())),
    );
}

#[test]
fn stored_scores_never_meet_other_candidates() {
    let here = Workplace::new();
    let tune = |generations: u32| {
        format!(
            "tune --strategy heuristic --from-zero --games {}k --generations {generations} --out a.csv --resume",
            10 * generations
        )
    };
    here.ok(&tune(8));
    let begun = rows(&here.read("a.csv"));
    rewrite(&here, "a.csv.checkpoint", |state| state["candidates"][30]["values"][0] = 12345.into());
    assert!(here.exits(0, &tune(12)).stderr.contains("goes on from its last centre"));
    let history = rows(&here.read("a.csv"));
    assert!(history.len() == 12 && history[..7] == begun[..7]);
    let tuned =
        |history: &[crate::workplace::Row]| number(history.last().unwrap(), "tuned_win_rate");
    assert!(tuned(&history) > tuned(&begun) - 0.02, "{history:?}");

    // An earlier format had scores alone.
    let earlier = Workplace::new();
    earlier.ok(&tune(8));
    rewrite(&earlier, "a.csv.checkpoint", |state| {
        state["centres"] = serde_json::json!([]);
        for (index, candidate) in state["candidates"].as_array_mut().unwrap().iter_mut().enumerate()
        {
            candidate["values"] = serde_json::json!([]);
            if index >= 44 {
                candidate["wins"] = 1.into();
            }
        }
    });
    assert!(earlier.exits(0, &tune(8)).stderr.contains("from generation 3 on"));
    assert!(rows(&earlier.read("a.csv")) == begun);
}

#[test]
fn a_tuning_of_doubt_starts_from_what_auto_means() {
    let tune = "tune --strategy mcts --only doubt --games 100 --generations 1";
    let rows = Workplace::new().rows(tune);
    assert!(rows[0]["lineup"].contains(":doubt=0.0002:"), "{rows:?}");
}
