//! `sim` reads all that it writes, at the largest sizes that it allows.

use crate::workplace::Workplace;

#[test]
fn the_largest_experiment_is_resumed_merged_reported_and_replayed() {
    let here = Workplace::new();
    let hundred = Vec::from_iter(0..100);
    here.write("grid.toml", format!("strategies = 'learned:label=a{{n}}-{{seed}},greedy'\ngames = 2\nmarbles = 1\nn = {hundred:?}\nseed = {hundred:?}"));
    let run = "run grid.toml --out a.csv --game-records games.csv --shard 1/1";
    #[cfg(target_os = "linux")]
    {
        // Each cell had its own copy of the weights, which took a gigabyte.
        let ran = here.shell(&format!("ulimit -d 300000; sim {run} --threads 2"));
        assert_eq!(ran.code, Some(0), "{}", ran.stderr);
    }
    here.ok(&format!("{run} --resume"));
    here.ok("merge a.csv --out whole.csv");
    assert_eq!(here.read("whole.csv").lines().count(), 20_001);
    here.ok("report whole.csv games.csv");
    assert!(here.read("whole.html").contains("a99-99"));
    assert!(here.ok("replay --from whole.csv --cell 10000").contains("(a99-99)"));
}

#[test]
fn long_cells_are_read_and_an_open_quote_is_found() {
    let here = Workplace::new();
    let name = "n".repeat(30_000);
    here.write("grid.toml", format!("strategies = 'greedy,random'\ngames = 2\nname = ['{name}']"));
    here.ok("run grid.toml --out a.csv");
    here.ok("report a.csv");
    here.write("a.csv", here.read("a.csv").replacen(",shared", ",\"shared", 1));
    here.assert_refused("report a.csv", "unclosed quote");
}
