//! `sim analyse` and `sim replay`.

use aggravation::game::{Game, Roll};
use aggravation::solver::Table;

use crate::workplace::{Row, Workplace, number};

const RULES: &str = "czech:arms=4:arm_holes=8:marbles=2";
const POSITION: &str = "0:3.9/2:5.20@2";

fn solved() -> Table {
    let game = Game::new(&RULES.parse().expect("rules"), 2, 1).expect("a game");
    Table::solve(&game).expect("a small game")
}

/// Of the player at arm 2.
fn exact(table: &Table, row: &Row) -> f64 {
    table.win_for(&table.game().parse_position(&row["after"]).expect("a position"), 2)
}

#[test]
fn rollouts_agree_with_the_exact_chances() {
    let here = Workplace::new();
    let table = solved();
    let analyse =
        format!("analyse --rules {RULES} --position {POSITION} --strategy perfect --out -");

    // A perfect judge takes all of the luck out.
    let ran = here.exits(0, &format!("{analyse} --eval perfect --rollouts 3"));
    let rows = ran.rows();
    assert!(rows.iter().all(|row| (number(row, "win") - exact(&table, row)).abs() < 2e-4));
    let before = table.win(&table.game().parse_position(POSITION).unwrap());
    assert!(
        ran.stderr.contains(&format!("Before the roll: {:.2}%", 100.0 * before)),
        "{}",
        ran.stderr
    );
    for pair in rows.windows(2).filter(|pair| pair[0]["roll"] == pair[1]["roll"]) {
        assert!(number(&pair[0], "win") >= number(&pair[1], "win"));
    }

    // A rough one adds no bias, and the intervals know how much luck is left.
    let mut covered = 0;
    let mut tried = 0;
    let mut widest = 0.0_f64;
    for seed in 1..=10 {
        let rows =
            here.exits(0, &format!("{analyse} --eval race --rollouts 200 --seed {seed}")).rows();
        for moves in rows.chunk_by(|a, b| a["roll"] == b["roll"]) {
            for (rank, row) in moves.iter().enumerate() {
                let holds = |name: &str, truth| {
                    let [low, high] =
                        ["low", "high"].map(|end| number(row, &format!("{name}_{end}")));
                    (low..=high).contains(&truth)
                };
                let behind = exact(&table, row) - exact(&table, &moves[0]);
                covered += usize::from(holds("ci", exact(&table, row)));
                covered += usize::from(rank > 0 && holds("difference", behind));
                tried += 1 + usize::from(rank > 0);
                widest = widest.max(number(row, "ci_high") - number(row, "ci_low"));
            }
        }
    }
    assert!(covered * 100 >= tried * 90, "{covered} of {tried}");
    assert!(widest < 0.11, "{widest}, where plain wins would give 0.14");
}

#[test]
fn an_analysis_depends_on_its_seed_and_not_on_the_threads() {
    let here = Workplace::new();
    let analyse =
        "analyse --position 0:b.b.5.7/3:b.b.5.61@0 --roll 3 --rollouts 40 --strategy random";
    let text = |flags| here.ok(&format!("{analyse} {flags}"));
    let first = text("--threads 1");
    assert!(first.contains("5x47") && first.contains("* star"));
    assert_eq!(first, text("--threads 3 --kernel scalar"));
    assert_ne!(first, text("--seed 2"));
}

#[test]
fn gives_are_ranked_and_senseless_questions_are_refused() {
    let here = Workplace::new();
    let give = "analyse --strategy greedy --eval race --set marbles=1 --team-size 3 --position 0:h1/1:b/2:9/3:b/4:70/5:b@0";
    let rows = here.exits(0, &format!("{give} --rollouts 20 --out -")).rows();
    let mut moves: Vec<_> = rows.iter().map(|row| row["roll"].clone() + &row["move"]).collect();
    moves.sort();
    assert_eq!(moves, ["give2", "give4"]);
    here.assert_refused(&format!("{give} --roll 1"), "give no roll");
    here.assert_refused(&format!("{give} --roll 7"), "use 1 to 6");
    here.assert_refused(&give.replace("race", "perfect"), "not of 6");
    here.assert_refused(&format!("{give} --out nowhere/moves.csv"), "no folder");
    here.assert_refused("analyse --set marbles=1 --position 0:h1/3:b@end", "game is over");
}

#[test]
fn replays_are_the_games_of_the_run() {
    const GAMES: usize = 6;
    let here = Workplace::new();
    let flags =
        "--strategies random:label=a,random:label=b,greedy --seed 9 --rules wahoo --arms 0,1,3";
    let run = here.exits(0, &format!("{flags} --games {GAMES} --out -"));
    here.write("run.csv", &run.stdout);
    let mut winners = Vec::new();
    let mut rolls = 0;
    for game in 0..GAMES {
        let text = here.ok(&format!("replay {flags} --game {game} --worst 0"));
        assert_eq!(text, here.ok(&format!("replay --from run.csv --game {game} --worst 0")));
        winners.push(text.lines().last().unwrap().split(' ').next().unwrap().to_owned());
        rolls += text.matches(") rolls ").count();
    }
    for row in run.rows() {
        let wins = winners.iter().filter(|&winner| *winner == row["strategy"]).count();
        assert_eq!(wins.to_string(), row["wins"]);
        assert!((number(&row, "mean_rolls") - rolls as f64 / GAMES as f64).abs() < 1e-5);
    }
}

#[test]
fn a_cell_is_found_in_an_experiment_that_has_been_through_a_spreadsheet() {
    let here = Workplace::new();
    let row = |cell, seed| {
        format!("{seed};{cell};greedy;0,5;0,4;0,6;greedy,random;0+3;czech:marbles=1;0:9/3:b@3\r\n")
    };
    let header = "\u{feff}seed;Cell;strategy;win_rate;ci_low;ci_high;lineup;arms;rules;start\r\n";
    here.write("cells.csv", [header, &row(1, "4"), &row(2, "5,0"), &row(3, "1,2E+15")].concat());
    let flags = "--strategies greedy,random --set marbles=1 --start 0:9/3:b@3 --seed 5";
    let from = "replay --from cells.csv";
    assert_eq!(here.ok(&format!("{from} --cell 2")), here.ok(&format!("replay {flags}")));
    here.assert_refused(from, "a cell, from 1 to 3");
    here.assert_refused(&format!("{from} --cell 7"), "no cell `7`");
    here.assert_refused(&format!("{from} --cell 3"), "all its digits");
    here.assert_refused(&format!("{from} --cell 1 --seed 2"), "cannot be used with");
    here.assert_refused(&format!("{from} --cell 1 --out cells.csv"), "named for two things");
}

#[test]
fn the_worst_move_has_its_exact_loss_and_perfect_play_has_none() {
    let here = Workplace::new();
    let table = solved();
    let replay = format!("replay --rules {RULES} --eval perfect");
    assert!(here.ok(&format!("{replay} --strategies perfect,perfect")).contains("No mistakes"));

    let text = here.ok(&format!("{replay} --strategies random,random --boards --worst 1"));
    let game = table.game();
    let lines = text.lines().collect::<Vec<_>>();
    let mut worst = (0.0, String::new());
    for window in lines.windows(3).filter(|window| window[2].contains(") rolls ")) {
        let Ok(position) = game.parse_position(window[0]) else { continue };
        let (roll, played) = window[2].split_once(") rolls ").unwrap().1.split_once(": ").unwrap();
        let moves = game.moves(&position, Roll::new(roll.parse().unwrap()).unwrap());
        let played =
            moves.iter().find(|&&mv| played.split(' ').next() == Some(&game.move_text(mv)));
        let best = table.best_move(&position, &moves).unwrap();
        let loss =
            table.move_value(&position, best) - table.move_value(&position, *played.unwrap());
        if loss > worst.0 {
            worst = (loss, game.move_text(best));
        }
    }
    let mark = format!("? {} was better by {:.2} points", worst.1, 100.0 * worst.0);
    assert_eq!([text.matches(&mark).count(), text.matches("was better").count()], [2, 2], "{mark}");
}

#[test]
fn a_page_needs_no_other_file_and_labels_stay_text() {
    let here = Workplace::new();
    here.ok("replay --strategies random:label=<b>,random:label=</script> --out game.html");
    let page = here.read("game.html");
    assert!(page.contains("(&lt;b&gt;) rolls") && page.contains("(&lt;/script&gt;) rolls"));
    assert!(!page.contains("<b>") && !page.contains("src="));
    assert_eq!(page.matches("</script>").count(), page.matches("<script").count());
}

#[test]
fn an_unfinished_game_has_no_winner() {
    let here = Workplace::new();
    let text = here.ok("replay --strategies greedy,greedy --set max_rolls=10");
    assert!(text.contains("Nobody wins") && text.matches(") rolls ").count() >= 10);
    let analyse = "analyse --position 0:b.b.5.7/3:b.b.5.61@0 --set max_rolls=10 --rollouts 5";
    assert!(here.ok(analyse).contains("Up to 5 rollouts of a move reached max_rolls"));
}
