//! The columns `effort` and `microseconds`, and the chart of strength against them.

use crate::workplace::{Row, Workplace, number, rows};

const BUDGETS: &str = "strategies = 'greedy,{bot}'\ngames = 20\n\
    bot = ['random', 'uct:simulations=5', 'uct:simulations=20', 'learned']";

fn of<'a>(rows: &'a [Row], label: &str) -> &'a Row {
    rows.iter().find(|row| row["strategy"] == label).unwrap()
}

#[test]
fn effort_counts_moves_scored_positions_evaluated_and_moves_simulated() {
    let bots = "random,greedy,expert,learned,uct:simulations=10,uct:simulations=40,\
        learned:eval=\\'rollout:games=4\\',montecarlo:policy=random:playouts=6:rolls=1,montecarlo";
    let league = format!("league --strategies {bots} --field greedy --games 2");
    let here = Workplace::new();
    let rows = here.rows(&league);
    let effort = |label| number(of(&rows, label), "effort");
    let evaluations = |label| number(of(&rows, label), "evaluations");
    let moves = effort("greedy");
    assert!((2.0..4.0).contains(&moves) && effort("random") == 0.0);
    assert_eq!(["expert", "learned"].map(effort), [moves; 2]);
    assert!((evaluations("learned") / moves - 1.0).abs() < 0.2);
    // A random game has 189 rolls, and about half are still to come.
    assert!((60.0..140.0).contains(&(effort("uct") / 10.0)), "{}", effort("uct"));
    assert!((3.8..4.2).contains(&(effort("uct#2") / effort("uct"))));
    assert!((60.0..140.0).contains(&(effort("learned#2") / moves / 4.0)));
    // Each of its playouts makes one move, unless the game is over, and is then evaluated.
    assert!((11.9..=12.001).contains(&(effort("montecarlo") / moves)));
    assert!(effort("montecarlo#2") > 10.0 * moves);

    assert!(!rows[0].contains_key("microseconds"));
    assert_eq!(here.rows(&format!("{league} --kernel scalar --threads 3")), rows);
    let reseeded = here.rows(&format!("{league} --seed 2"));
    assert!(reseeded.iter().zip(&rows).all(|(one, other)| one["effort"] == other["effort"]));
}

#[cfg(unix)]
#[test]
fn a_program_has_a_time_but_no_effort() {
    let here = Workplace::new();
    here.write("bot.sh", include_str!("../samples/first.sh"));
    let league = "league --strategies 'greedy,exec:cmd=sh bot.sh' --games 2 --timing --out -";
    let rows = here.shell(&format!("sim {league}")).rows();
    let program = of(&rows, "exec");
    assert!(program["effort"].is_empty() && number(program, "microseconds") > 0.0, "{program:?}");
}

#[test]
fn the_costs_of_an_experiment_survive_resume_and_merge() {
    let here = Workplace::new();
    here.write("grid.toml", BUDGETS);
    let whole = here.csv("run grid.toml");
    assert!(number(of(&rows(&whole), "uct"), "effort") > 100.0);
    here.ok("run grid.toml --games 4 --out resumed.csv");
    here.ok("run grid.toml --out resumed.csv --resume");
    assert_eq!(here.read("resumed.csv"), whole);

    here.ok("run grid.toml --shard 1/2 --out 1.csv");
    here.ok("run grid.toml --shard 2/2 --out 2.csv --timing");
    let mut merged = here.rows("merge 1.csv 2.csv");
    for row in &mut merged {
        assert!(number(row, "microseconds") > 0.0);
        row.remove("microseconds");
    }
    assert_eq!(merged, rows(&whole));
}

#[test]
fn a_report_draws_a_line_for_each_bot_through_its_budgets() {
    let here = Workplace::new();
    here.write("grid.toml", BUDGETS);
    here.ok("run grid.toml --out grid.csv");
    // Timing can be added to finished games.
    here.ok("run grid.toml --out grid.csv --resume --timing");
    here.ok("report grid.csv");
    for chart in ["03-strength-against-effort", "04-strength-against-time"] {
        let svg = here.read(&format!("grid-charts/{chart}.svg"));
        assert!(svg.contains("(log scale)") && svg.contains("Win rate against greedy"), "{svg}");
        for bot in ["random", "uct", "learned"] {
            assert_eq!(svg.lines().filter(|&line| line == bot).count(), 1, "{bot}: {svg}");
        }
    }
}

#[test]
fn budgets_of_several_files_make_one_line_and_seeds_make_several() {
    let here = Workplace::new();
    let legend = |files: &str| {
        let written = here.ok(&format!("report {files} --combine"));
        let path = written.lines().find(|line| line.ends_with("strength-against-effort.svg"));
        let svg = here.read(path.unwrap().trim_start_matches("Written to "));
        svg.lines().filter(|line| line.ends_with("uct")).map(str::to_owned).collect::<Vec<_>>()
    };
    for (name, keys) in [
        ("few", "n = 2"),
        ("many", "n = 8"),
        ("seeds", "n = [2, 8]\nseed = [1, 2]"),
        ("hasbro", "n = [2, 8]\nrules = 'hasbro'"),
        ("maedn", "n = [2, 8]\nrules = 'maedn'"),
    ] {
        here.write("grid.toml", format!("strategies = 'uct:simulations={{n}},greedy'\n{keys}"));
        here.ok(&format!("run grid.toml --games 4 --out {name}.csv"));
    }
    assert_eq!(legend("few.csv many.csv"), ["uct"]);
    assert_eq!(legend("seeds.csv"), ["seed 1: uct", "seed 2: uct"]);
    assert_eq!(legend("hasbro.csv maedn.csv"), ["hasbro: uct", "maedn: uct"]);
}

#[test]
fn a_study_of_rules_gets_no_chart_of_cost() {
    let here = Workplace::new();
    let grid =
        "strategies = ['heuristic,heuristic', 'heuristic,greedy']\ntries = [1, 3]\ngames = 20";
    here.write("grid.toml", grid);
    here.ok("run grid.toml --out grid.csv");
    let written = here.ok("report grid.csv");
    assert!(written.contains("win-rates") && !written.contains("strength"), "{written}");
}

#[test]
fn a_program_that_makes_faults_gets_no_time() {
    let here = Workplace::new();
    here.write("first.sh", include_str!("../samples/first.sh"));
    here.write("dead.sh", "read -r greeting\necho ready\nread -r request\n");
    let bots = "\"exec:cmd='sh first.sh':label=sound,exec:cmd='sh dead.sh':label=dead\"";
    let rows = here.rows(&format!("league --strategies {bots} --games 2 --timing"));
    assert!(number(of(&rows, "sound"), "microseconds") > 0.0);
    assert_eq!(of(&rows, "dead")["microseconds"], "");
}
