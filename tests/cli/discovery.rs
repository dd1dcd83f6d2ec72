//! `sim discover`, and `sim choose --explain`.

use std::collections::BTreeMap;

use crate::workplace::{Workplace, number, rows};

const SMALL: &str = "discover --decisions 2k --games 2k";
const POSITIONS: &str = "0:b.b.5.7/3:b.b.5.61@0\n0:0.19.78.h3/3:b.30.47.h4@3\n";

#[test]
fn a_found_formula_is_strong_and_is_what_its_rows_describe() {
    let here = Workplace::new();
    here.ok("discover --terms 10 --decisions 10k --games 4k --save f.bot --out f.csv");
    let found = rows(&here.read("f.csv"));
    let text = here.read("f.bot");
    let parameters: Vec<&str> = text.lines().filter(|line| line.contains("param(")).collect();
    assert_eq!((found.len(), parameters.len()), (10, 10));
    for (size, (row, line)) in (1..).zip(found.iter().zip(parameters)) {
        assert_eq!(row["terms"], size.to_string());
        assert!(
            line.starts_with(&format!("{} = param({}, ", row["term"], row["weight"])),
            "{line}"
        );
        assert!(line.ends_with(&format!("# {}", row["meaning"])), "{line}");
    }
    assert!(number(&found[9], "loss_ppm") < number(&found[0], "loss_ppm") / 2.0);

    let last = &found[9];
    let trial = format!(
        "--strategies '{},learned' --games 2k --seed {}",
        last["tuned"], last["trial_seed"]
    );
    assert_eq!(here.rows(&trial)[0]["win_rate"], last["tuned_win_rate"]);
    assert!(number(&here.rows("--strategies f.bot,heuristic --games 40k")[0], "ci_low") > 0.5);

    // Each example is a move that its term changes.
    for row in found.iter().take(4) {
        here.write("position", &row["position"]);
        let chosen = |spec: &str| {
            let choices = here.exits(0, &format!("choose --strategy {spec} --positions position"));
            choices.rows().into_iter().find(|it| it["roll"] == row["roll"]).unwrap()["move"].clone()
        };
        assert_eq!(chosen("f.bot"), row["better_move"]);
        assert_eq!(chosen(&format!("f.bot:{}=0", row["term"])), row["played_move"]);
    }
    here.ok("report f.csv");
    let page = here.read("f.html");
    assert!(page.contains("Loss by the number of terms") && page.contains("without this term"));
}

#[test]
fn terms_are_added_after_a_text_that_stays_as_it_is() {
    let here = Workplace::new();
    let own = "# Mine.\nCapture = param(0, -1, 1)\nearlier_score = 2\ndef stage_of(x): return x\n\
               def score(m):\n    if m.shortcut: return stage_of(m.gain)\n    return m.gain + Capture * m.hit";
    here.write("my.bot", own);
    here.ok(&format!("{SMALL} --from my.bot --terms 4 --save more.bot --out more.csv"));
    let last = rows(&here.read("more.csv")).remove(3);
    assert!(
        number(&last, "loss_ppm") < number(&last, "start_loss_ppm")
            && number(&last, "gain_low") > 0.0
    );
    assert!(here.read("more.bot").starts_with(own));
    here.ok(&format!("{SMALL} --from more.bot --terms 1 --save most.bot"));
    assert!(here.read("most.bot").starts_with(&here.read("more.bot")));
    here.assert_refused(&format!("{SMALL} --from my.bot --save my.bot"), "my.bot");
    assert_eq!(here.read("my.bot"), own);

    here.write("harmful.bot", "def score(move): return -move.gain - move.captured");
    let ran = here.exits(0, &format!("{SMALL} --from harmful.bot --terms 1 --save f.bot"));
    assert!(ran.stderr.contains("does not help"), "{}", ran.stderr);
}

#[test]
fn terms_that_lose_the_trial_are_not_added() {
    let here = Workplace::new();
    here.write("backwards.bot", "def worth(player): return -player.progress / 50");
    here.ok("new expert.bot --from expert");
    let told =
        here.ok(&format!("{SMALL} --from expert --eval backwards.bot --terms 2 --save f.bot"));
    assert!(told.contains("not added"), "{told}");
    assert_eq!(here.read("f.bot"), here.read("expert.bot"));
}

#[test]
fn a_card_has_few_small_whole_weights_at_any_table() {
    let here = Workplace::new();
    let card = here.rows(&format!(
        "{SMALL} --card --rules maedn --team-size 2 --eval race --against greedy --save c.bot"
    ));
    assert_eq!(card.len(), 8);
    for weight in card.iter().map(|row| number(row, "weight")) {
        assert!(weight.fract() == 0.0 && (1.0..=20.0).contains(&weight.abs()), "{weight}");
    }
    assert!(!here.read("c.bot").contains("star_"));
}

/// The sample was stored in the middle of the second round.
#[test]
fn a_checkpoint_of_version_1_goes_on_to_the_bytes_of_an_unbroken_discovery() {
    let here = Workplace::new();
    let words = format!("{SMALL} --terms 4 --eval race --against greedy --save f.bot");
    let unbroken = (here.csv(&format!("{words} --threads 1")), here.read("f.bot"));
    here.write("f.checkpoint", include_str!("../samples/discovery-v1.checkpoint"));
    here.assert_refused(
        &format!("{words} --checkpoint f.checkpoint --resume --card"),
        "`new`, not `card`",
    );
    let ran = here.exits(0, &format!("{words} --checkpoint f.checkpoint --resume --out -"));
    assert!(ran.stderr.contains("resuming after"), "{}", ran.stderr);
    assert_eq!((ran.stdout, here.read("f.bot")), unbroken);
}

#[test]
fn a_discovery_that_cannot_be_made_is_refused() {
    let here = Workplace::new();
    here.write("worth.bot", "def worth(player): return player.progress");
    here.write("vast.bot", "def score(move): return 1e38 * 1e38 * move.gain");
    for (words, cause) in [
        ("--save f.txt", ".bot"),
        ("--save nowhere/f.bot", "no folder `nowhere`"),
        ("--save f.bot --terms 0", "1 to 100"),
        ("--save f.bot --card --terms 9", "1 to 8"),
        ("--save f.bot --card --from expert", "stands alone"),
        ("--save f.bot --from mcts", "`mcts` is no formula"),
        ("--save f.bot --from worth.bot", "function `score`"),
        ("--save f.bot --from vast.bot", "no numbers"),
        ("--save f.bot --rules maedn --set marbles=1 --eval race", "nothing to"),
    ] {
        here.assert_refused(&format!("{SMALL} {words}"), cause);
    }
}

#[test]
fn the_explained_terms_of_a_move_add_up_to_its_score() {
    let here = Workplace::new();
    here.write("positions", POSITIONS);
    here.write("my.bot", "a = param(2, 0, 9)\ndef score(m):\n    if m.hit: return a * m.captured - 1\n    return (m.gain  # far\n + 1) * 2 - a * (m.shortcut) + a * roll");
    let ask = |bot: &str, flag: &str| {
        here.exits(0, &format!("choose --strategy '{bot}' --positions positions {flag}")).rows()
    };
    for bot in ["expert", "cautious", "my.bot:a=3", "formula:score=move.gain-move.hit"] {
        let mut sums = BTreeMap::new();
        for row in ask(bot, "--explain") {
            let mv = ["position", "roll", "move"].map(|column| row[column].clone());
            *sums.entry(mv).or_insert(0.0) += number(&row, "value");
        }
        for row in ask(bot, "--scores").iter().filter(|row| row["move"] != "pass") {
            let sum = sums.remove(&["position", "roll", "move"].map(|it| row[it].clone())).unwrap();
            assert!((sum - number(row, "score")).abs() < 0.01, "{bot}: {row:?}");
        }
        assert!(sums.is_empty());
    }
    let mut labels: Vec<String> =
        ask("my.bot", "--explain").iter().map(|it| it["term"].clone()).collect();
    labels.sort();
    labels.dedup();
    assert_eq!(labels, ["(m.gain + 1) * 2", "1", "a", "a * (m.shortcut)", "a * roll"]);
    here.assert_refused("choose --strategy mcts --explain --positions positions", "no formula");
}
