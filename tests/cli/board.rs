//! `--board-records`, and their heat maps.

use crate::workplace::{Workplace, number, rows};

#[test]
fn the_counts_are_those_of_the_replayed_games() {
    let here = Workplace::new();
    let table = "--strategies greedy,random --seed 5";
    here.ok(&format!("{table} --games 4 --board-records board.csv"));
    let moves: String =
        (0..4).map(|game| here.ok(&format!("replay {table} --game {game} --worst 0"))).collect();
    for row in rows(&here.read("board.csv")) {
        let own =
            moves.lines().filter(|line| line.contains(&format!("({}) rolls", row["strategy"])));
        let [walks, captures] = ['-', 'x'].map(|mark| {
            own.clone().filter(|line| line.ends_with(&format!("{mark}{}", row["place"]))).count()
                as f64
        });
        assert_eq!(
            [number(&row, "landings"), number(&row, "captures")],
            [walks + captures, captures],
            "{row:?}"
        );
    }
}

#[test]
fn a_capture_is_in_the_victims_own_numbers_too() {
    let here = Workplace::new();
    here.ok("--strategies greedy,random --games 400 --board-records board.csv");
    let board = rows(&here.read("board.csv"));
    let count = |strategy: &str, place: usize, column| {
        let row = board
            .iter()
            .find(|row| row["strategy"] == strategy && row["place"] == place.to_string());
        number(row.unwrap(), column)
    };
    for place in 0..41 {
        assert_eq!(count("greedy", place + 42, "captures"), count("random", place, "captured"));
    }
    assert!(count("random", 5, "captured") > 0.0);
}

#[test]
fn threads_kernels_shards_and_extensions_give_the_same_bytes() {
    let here = Workplace::new();
    for run in
        ["--strategies learned,greedy --team-size 2", "league --strategies greedy,random,shortcut"]
    {
        here.ok(&format!("{run} --games 200 --board-records whole.csv"));
        here.ok(&format!(
            "{run} --games 200 --threads 1 --kernel scalar --board-records plain.csv"
        ));
        (1..=2).for_each(|shard| {
            drop(here.ok(&format!(
                "{run} --games 200 --shard {shard}/2 --out {shard}.csv --board-records part.csv"
            )))
        });
        here.ok("merge 1.csv 2.csv --board-records merged.csv");
        here.ok(&format!("{run} --games 50 --out a.csv --board-records longer.csv"));
        here.ok(&format!("{run} --games 200 --out a.csv --board-records longer.csv --resume"));
        for name in ["plain.csv", "merged.csv", "longer.csv"] {
            assert!(here.read(name) == here.read("whole.csv"), "{run}: {name}");
        }
    }
}

#[test]
fn each_entrant_gets_three_maps() {
    let here = Workplace::new();
    here.ok(
        "--strategies greedy:label=<b>,random --rules wahoo --games 100 --board-records board.csv",
    );
    here.ok("report board.csv");
    let page = here.read("board.html");
    assert_eq!(page.matches("aria-label=\"Aggravation board\"").count(), 6);
    assert!(page.contains("&lt;b&gt;") && !page.contains("<b>"));
}
