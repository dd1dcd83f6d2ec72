//! The textbook's baselines: `uct`, and the evaluator `rollout`.

use crate::workplace::{Workplace, number, rows};

/// Papers quote results against these, so no release may change a move.
#[test]
fn their_games_never_change() {
    let here = Workplace::new();
    for (run, wins, rolls) in [
        ("uct,greedy --games 40", "23", "126.075000"),
        (
            "uct:simulations=30:exploration=0.5:policy=greedy,random --players 3 --rules hasbro --games 12",
            "8",
            "248.750000",
        ),
        ("uct:simulations=10:policy=heuristic,greedy --team-size 3 --games 6", "0", "626.000000"),
        ("learned:eval=rollout,greedy --games 40", "11", "136.375000"),
        (
            "mcts:budget=10:eval=\\'rollout:games=4\\',random --team-size 2 --rules maedn --games 6",
            "4",
            "518.000000",
        ),
    ] {
        for kernel in ["auto", "scalar"] {
            let row = &here.rows(&format!("--strategies {run} --kernel {kernel}"))[0];
            assert_eq!([&row["wins"], &row["mean_rolls"]], [wins, rolls], "{run} on {kernel}");
        }
    }
}

/// OpenSpiel's `MCTSBot` wins 71.7% ± 2.3 with the same settings.
#[test]
fn uct_is_as_strong_as_openspiels() {
    let row = &Workplace::new().rows("--strategies uct,random --rules maedn --games 1500")[0];
    assert_eq!(row["spec"], "uct:simulations=100:exploration=1:policy=random");
    assert!((number(row, "win_rate") - 0.717).abs() < 0.023, "{row:?}");
}

#[test]
fn more_simulations_bring_uct_nearer_to_perfect() {
    let bots = [10, 100, 1000].map(|count| format!("uct:simulations={count}")).join(",");
    let rows =
        Workplace::new().rows(&format!("loss --set marbles=1 --games 1000 --strategies {bots}"));
    for pair in rows.windows(2) {
        let fewer = number(&pair[0], "decision_loss_ppm_low");
        assert!(fewer > 2.0 * number(&pair[1], "decision_loss_ppm_high"), "{pair:?}");
    }
}

#[test]
fn a_rollout_gives_the_chances_of_random_play() {
    let here = Workplace::new();
    let position = "0:b.30.h3.h4/3:b.b.70.h4@0";
    here.write("asked.txt", position);
    let moves = rows(&here.ok(
        r"choose --scores --positions asked.txt --strategy learned:eval=\'rollout:games=20000\'",
    ));
    let walk = moves.iter().find(|row| row["move"] == "30-36").unwrap();
    let after = position.replace("30", "36");
    let seats =
        here.rows(&format!("--strategies random,random --start {after} --by seat --games 100k"));
    let played = seats.iter().find(|row| row["arm"] == "0").unwrap();
    assert!(
        (number(walk, "score") - number(played, "win_rate")).abs() < 0.012,
        "{walk:?} {played:?}"
    );
}

#[test]
fn a_limit_of_rolls_does_not_cut_their_playouts() {
    let here = Workplace::new();
    here.write("asked.txt", "0:b.0.5.20/3:b.b.7.9@0");
    for bot in ["uct", "learned:eval=rollout"] {
        let asked = format!("choose --scores --strategy {bot} --positions asked.txt");
        assert_eq!(here.ok(&format!("{asked} --set max_rolls=5")), here.ok(&asked));
    }
}

#[test]
fn a_mistake_in_the_name_of_a_rollout_is_explained() {
    let here = Workplace::new();
    for (name, cause) in [
        ("rollout:games=4", "eval='rollout:games=1'"),
        (r"\'rollout:games=0\'", "1 to 100000"),
        (r"\'rollout:game=4\'", "games"),
        (r"\'rollout:4\'", "key=value"),
    ] {
        here.assert_refused(&format!("--strategies greedy,mcts:eval={name}"), cause);
    }
}
