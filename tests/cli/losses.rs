//! `sim loss` with an evaluator as the judge, and by kind.

use crate::workplace::{Workplace, number, rows};

/// The solver's, for the same games. Solving two marbles on the full board takes too long for a test.
const EXACT: [(&str, f64); 3] =
    [("greedy", 180_926.0), ("shortcut", 113_479.0), ("heuristic", 27_161.0)];

#[test]
fn with_two_marbles_the_opinion_is_near_the_exact_loss() {
    let loss = "loss --strategies greedy,shortcut,heuristic --against heuristic --set marbles=2 --games 2000";
    let ran = Workplace::new().exits(0, &format!("{loss} --eval auto --out -"));
    assert!(ran.stderr.contains("the opinion of duel@"));
    for (row, (bot, exact)) in ran.rows().iter().zip(EXACT) {
        assert!(
            row["strategy"] == bot && (number(row, "game_loss_ppm") / exact - 1.0).abs() < 0.1,
            "{row:?}"
        );
    }
}

#[test]
fn with_four_marbles_the_loss_is_what_a_bot_fails_to_win_at_every_table() {
    let here = Workplace::new();
    for (table, share) in [("", 0.5), ("--players 4", 0.25), ("--team-size 2", 0.5)] {
        let judged =
            here.rows(&format!("loss --strategies learned,heuristic,greedy --games 1600 {table}"));
        let lost = |bot: usize| number(&judged[bot], "game_loss_ppm") / 1e6;
        for bot in [1, 2] {
            let missed = share - number(&judged[bot], "wins") / 1600.0;
            assert!(
                lost(bot) > lost(bot - 1) && (lost(bot) - lost(0) - missed).abs() < 0.05,
                "{table}: {judged:?}"
            );
        }
    }
}

#[test]
fn the_kinds_add_up_to_the_loss_and_show_their_worst_moves() {
    let here = Workplace::new();
    let loss = "loss --strategies greedy --games 100 --players 3";
    let whole = here.rows(loss).remove(0);
    let csv = here.csv(&format!("{loss} --by kind --threads 1"));
    assert_eq!(csv, here.csv(&format!("{loss} --by kind --threads 3 --kernel scalar")));
    let kinds = rows(&csv);
    let sum = |column| kinds.iter().map(|row| number(row, column)).sum::<f64>();
    assert!((sum("game_loss_ppm") / number(&whole, "game_loss_ppm") - 1.0).abs() < 1e-3);
    assert!(
        (sum("share") - 1.0).abs() < 1e-3 && kinds.is_sorted_by_key(|row| -number(row, "share"))
    );
    for row in &kinds {
        let kind = &*row["played"];
        let mv = &row["played_move"];
        assert_eq!(kind == "capture", mv.contains('x'), "{row:?}");
        assert!(
            (kind != "enter" || mv == "b-0") && (kind != "home" || mv.contains("-h")),
            "{row:?}"
        );
    }

    here.write("position", &kinds[0]["position"]);
    let scored = rows(&here.ok("choose --strategy expectiminimax --scores --positions position"));
    let score = |mv: &str| {
        number(
            scored
                .iter()
                .find(|it| it["roll"] == kinds[0]["roll"] && it["move"] == kinds[0][mv])
                .unwrap(),
            "score",
        )
    };
    assert!(
        (score("better_move") - score("played_move") - number(&kinds[0], "move_loss_ppm") / 1e6)
            .abs()
            < 1e-4
    );

    here.write("kinds.csv", csv);
    here.ok("report kinds.csv");
    assert!(here.read("kinds.html").contains(&format!("{} was better", kinds[0]["better_move"])));
}

#[cfg(unix)]
#[test]
fn a_forfeit_loses_all_the_chance_that_is_left() {
    let here = Workplace::new();
    here.write("wrong.sh", "read -r greeting; echo ready; while read -r line; do echo zz; done");
    let loss = "loss --strategies \"exec:cmd='sh wrong.sh',greedy\" --games 40";
    let rows = here.rows(loss);
    assert!(number(&rows[0], "game_loss_ppm") > number(&rows[1], "game_loss_ppm"), "{rows:?}");
    assert_eq!(here.rows(&format!("{loss} --by kind"))[0]["played"], "forfeit");
}
