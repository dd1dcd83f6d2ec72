//! Mistakes exit with 2 and name their cause, before any game and any file.

use crate::workplace::Workplace;

#[test]
fn each_mistake_is_named() {
    let here = Workplace::new();
    // So many games that a mistake found late would hang the test.
    for (flags, cause) in [
        ("--strategies gredy,mcts", "Did you mean `greedy`?"),
        ("--strategies greedy,mcts:budgt=5", "Did you mean `budget`?"),
        ("--strategies greedy,shortcut:love=999", "-200 to 200"),
        ("--strategies greedy,expectiminimax:depth=40", "too long to finish"),
        ("--strategies greedy,mcts:eval=none.weights", "none.weights"),
        ("--strategies greedy", "2 to 6 entrants"),
        ("--strategies greedy,", "leaves a strategy out"),
        ("--strategies greedy+greedy,greedy", "same size"),
        ("--strategies greedy,random --team-size 3 --rules maedn", "4 arms"),
        ("--strategies greedy,random --team-size 2 --arms 0,1,2,3", "opposite"),
        ("--strategies greedy,random --players 7", "2 to 6"),
        ("--strategies greedy,random --start 0:b.b.5.5/3:b.b.b.b@0", "two marbles on `5`"),
        ("--strategies greedy,random --set hopp=off", "Did you mean `hop`?"),
        ("--strategies greedy,random --set marbles=9", "1 to 4"),
        ("--strategies greedy,random --rules missing.toml", "missing.toml"),
        ("--strategies greedy,random --out nowhere/a.csv", "no folder `nowhere`"),
        ("--strategies greedy,random --out a.csv --game-records ./a.csv", "two things"),
        ("--strategies greedy,random --out house.toml", "names rules"),
        ("--strategies greedy,random --game-records my.weights", "names weights"),
        ("--strategies greedy,random --precision 0.05", "with its % sign"),
        ("--strategies greedy,random --out - --resume", "needs a checkpoint"),
        ("--strategies greedy,random --threads 0", "1 to 1024"),
        ("--strategies greedy,random --kernel avx3", "unknown kernel"),
        ("--strategies greedy,random --shard 0/8", "count from 1"),
        ("--strategies greedy,random --shard 1/8 --precision 1%", "its own length"),
        ("--strategies greedy,random --luck racy", "Did you mean `race`?"),
        ("sprt --strategies greedy,random --shard 1/8", "its own length"),
        ("sprt --strategies greedy,random --elo 5,0", "lower first"),
        ("sprt --strategies greedy,random --points 0,60", "between 0 and 1"),
        ("league --strategies greedy", "2 to 100"),
        ("tune --strategy greedy", "no number left"),
        ("tune --strategy heuristic --fix captur", "Did you mean `capture`?"),
        ("tune --strategy shortcut --bound love=0..999", "-200 to 200"),
        ("tune --strategy heuristic --fix hit=1 --bound hit=0..9", "twice"),
        ("tune --strategy heuristic --only captur", "Did you mean `capture`?"),
        ("tune --strategy heuristic --eval race", "for the objective `loss`"),
        ("tune --strategy heuristic --objective los", "Did you mean `loss`?"),
        ("tune --strategy heuristic --terms nowhere/a.csv", "no folder `nowhere`"),
        ("loss --strategies greedy --by kinds", "Did you mean `kind`?"),
        ("train --hidden 100", "multiple of 64"),
    ] {
        here.assert_refused(&format!("{flags} --games 1e11"), cause);
    }
    assert_eq!(std::fs::read_dir(here.path("")).unwrap().count(), 0);
}
