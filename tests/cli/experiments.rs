//! Experiment files.

use crate::workplace::{Workplace, rows};

const GRID: &str = r#"
strategies = "shortcut:love={love},greedy"
games = 200
love = [0, 10]
hop = ["last-star", "off"]

[[grid]]

[[grid]]
strategies = "random,greedy"
arms = [0, 1, 3]
players = 3
rules = "house.toml"
"#;

#[test]
fn each_cell_is_the_run_that_its_levels_describe() {
    let here = Workplace::new();
    std::fs::create_dir(here.path("study")).unwrap();
    here.write("study/house.toml", "marbles = 2");
    here.write("study/grid.toml", format!("\u{feff}{}", GRID.replace('\n', "\r\n")));
    here.ok("run study/grid.toml --out grid.csv");
    let grid = rows(&here.read("grid.csv"));
    assert_eq!(grid.len(), 4 * 2 + 2 * 3);
    for (row, levels, flags) in [
        (6, ["4", "10", "off"], "shortcut:love=10,greedy --set hop=off"),
        (8, ["5", "", "last-star"], "random,greedy,greedy --arms 0,1,3 --set marbles=2"),
    ] {
        assert_eq!(["cell", "vary_love", "vary_hop"].map(|column| &*grid[row][column]), levels);
        let alone = here.rows(&format!("--games 200 --strategies {flags}")).remove(0);
        assert!(alone.iter().all(|(column, cell)| grid[row][column] == *cell), "{flags}");
    }
    assert!(here.ok("report grid.csv").contains("win-rate-by-love.svg"));
}

#[test]
fn a_dry_run_lists_the_cells_and_writes_nothing() {
    let here = Workplace::new();
    here.write("grid.toml", "strategies = 'greedy,random'\nseed = [1, 2]\ngames = '50G'");
    let told = here.ok("run grid.toml --dry-run");
    assert!(told.contains("2 cells, 100,000,000,000 games: expect about"), "{told}");
    assert!(!here.path("results").exists());
}

#[test]
fn a_mistake_anywhere_is_told_with_its_line_before_any_game() {
    let here = Workplace::new();
    for (rest, cause) in [
        ("sead = 4", "line 3: unknown key `sead`. Did you mean `seed`?"),
        ("seed = [\n1,\n-2]", "line 5: `seed`: `-2` is no seed"),
        ("seed = []", "line 3: `seed` is an empty list"),
        ("seed = [1, 1]", "line 3: `seed` lists `1` twice"),
        ("seed = ", "line 3, `seed =`"),
        ("hop = ['off', 'of']", "line 3: switch `hop`: unknown value `of`"),
        ("rules = 'none.toml'", "line 3: cannot read"),
        ("[vary]\nseed = 1", "line 3: `vary` takes text"),
        ("[[grid]]\n[[grid]]\nstrategies = 'greedy,mtcs'", "line 5: unknown strategy `mtcs`"),
        ("[[grid]]\nstrategies = 'mcts:budget={n},greedy'", "line 4: `{n}` has no value"),
        ("[[grid]]\nstrategies = 'mcts:budget={n},greedy'\nn = [1, 0]", "line 4, line 5: strategy"),
        ("centre = 5\n[[grid]]\nstrategies = 'heuristic:centre={centre},greedy'", "rename it"),
        ("arms = ['0,3', '0,7']", "line 3: there is no arm 7"),
    ] {
        here.write("grid.toml", format!("strategies = 'greedy,random'\ngames = 1e11\n{rest}\n"));
        here.assert_refused("run grid.toml", cause);
    }
    let many: Vec<usize> = (1..200).collect();
    here.write(
        "grid.toml",
        format!("strategies = 'greedy,random'\ngames = {many:?}\nseed = {many:?}"),
    );
    here.assert_refused("run grid.toml", "39601 cells, and the limit is 10000");
}

#[test]
fn the_shipped_results_have_the_cells_and_bots_of_their_experiments() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let here = Workplace::new();
    let settings = |csv: &str| -> Vec<_> {
        let columns = ["cell", "lineup", "rules", "start", "seed"];
        rows(csv).iter().map(|row| columns.map(|column| row[column].clone())).collect()
    };
    for file in
        std::fs::read_dir(root.join("experiments")).unwrap().map(|entry| entry.unwrap().path())
    {
        let name = file.file_stem().unwrap().to_str().unwrap();
        // Those would first solve the game with two marbles, or learn weights for many games.
        if !["perfect", "house-rules", "family-rules", "partners", "better-game"].contains(&name) {
            let shipped =
                std::fs::read_to_string(root.join(format!("results/{name}.csv"))).unwrap();
            let played = here.csv(&format!("run '{}' --games 1", file.display()));
            assert!(settings(&played) == settings(&shipped), "run {name}.toml again");
        }
    }
}

#[test]
fn a_variable_keeps_a_name_that_a_later_switch_took_and_a_preset_comes_before_a_file() {
    let here = Workplace::new();
    here.write("wahoo", "marbles = 2\n");
    here.write("old.toml", "strategies = 'heuristic:capture={capture},greedy'\ncapture = [1, 2]\nrules = './wahoo'\ngames = 2\n");
    let rows = here.rows("run old.toml");
    assert!(rows.len() == 4 && rows.iter().all(|row| row["rules"] == "czech:marbles=2"));
    assert!(here.ok("rules --rules wahoo").contains("marbles = 4"));
    here.write("new.toml", "strategies = 'random,greedy'\ncapture = ['free', 'compulsory']\nagain_on = [1, 6]\ngames = 2\n");
    assert_eq!(here.rows("run new.toml")[3]["rules"], "czech:again_on=1+6:capture=compulsory");
}
