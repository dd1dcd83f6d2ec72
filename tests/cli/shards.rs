//! Shards join into the bytes of one run, or are told why not.

use crate::workplace::Workplace;

#[test]
fn shards_in_any_order_give_the_bytes_of_one_run() {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'greedy,random'\nplayers = [2, 3]\ngames = [2, 100]\n");
    for run in [
        "--strategies greedy,random,shortcut --games 1000 --by seat",
        "--strategies greedy,learned --games 100 --luck",
        "--strategies greedy,random --games 2",
        "league --strategies greedy,random,learned --games 200",
        "league --strategies greedy,random --field shortcut --players 4 --games 4",
        "run grid.toml",
    ] {
        (1..=3)
            .for_each(|shard| drop(here.ok(&format!("{run} --shard {shard}/3 --out {shard}.csv"))));
        assert_eq!(here.csv("merge 3.csv 1.csv 2.csv"), here.csv(run), "{run}");
    }
}

#[test]
fn the_tables_of_a_sharded_league_can_be_merged_too() {
    let here = Workplace::new();
    let league = "league --strategies greedy,random,shortcut --games 50";
    here.ok(&format!("{league} --tables tables.csv"));
    (1..=2)
        .for_each(|shard| drop(here.ok(&format!("{league} --shard {shard}/2 --out {shard}.csv"))));
    assert_eq!(here.csv("merge 1.csv 2.csv --by-table"), here.read("tables.csv"));
}

#[test]
fn missing_repeated_and_foreign_shards_are_named() {
    let here = Workplace::new();
    let run = "--strategies greedy,random";
    for (flags, name) in [
        ("--shard 1/4", "1"),
        ("--shard 1/4", "again"),
        ("--shard 3/4", "3"),
        ("--shard 2/4 --seed 9", "seed"),
        ("--shard 2/4 --games 50", "short"),
        ("--shard 2/5", "fifth"),
        ("", "whole"),
    ] {
        here.ok(&format!("{run} {flags} --out {name}.csv"));
    }
    here.assert_refused("merge 1.csv 3.csv", "missing shards: 2/4, 4/4");
    here.assert_refused("merge 1.csv again.csv", "1/4 is repeated, in `1.csv` and `again.csv`");
    here.assert_refused(
        "merge 1.csv seed.csv",
        "`seed.csv` belongs to another run than `1.csv`: it has seed `9`",
    );
    here.assert_refused("merge 1.csv short.csv", "games `50`, not `10000`");
    here.assert_refused("merge 1.csv fifth.csv", "shard count of `5`");
    here.assert_refused("merge 1.csv whole.csv", "`whole.csv` is not a shard");
    here.assert_refused("merge 1.csv 3.csv --out 3.csv", "two things");
    here.ok("report 1.csv");
    assert!(here.read("1.html").contains("one shard alone"));
}

#[test]
fn a_shard_of_format_1_still_merges_and_the_whole_extends() {
    let here = Workplace::new();
    let run = "--strategies greedy,random";
    here.write("1.csv", include_str!("../samples/shard-v1.csv"));
    here.ok(&format!("{run} --games 100 --shard 2/2 --out 2.csv"));
    here.ok("merge 1.csv 2.csv --out a.csv");
    assert_eq!(here.read("a.csv"), here.csv(&format!("{run} --games 100")));
    assert!(
        here.run(&format!("{run} --games 300 --out a.csv --resume"))
            .stderr
            .contains("after 100 of 300 games")
    );
    assert_eq!(here.read("a.csv"), here.csv(&format!("{run} --games 300")));
}
