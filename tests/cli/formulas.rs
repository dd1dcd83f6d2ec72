//! Formula bots, from `sim new` to a tuned file.

use crate::workplace::{Workplace, number, rows};

const POSITION: &str = "0:b.5.7.30/3:b.b.5.52@0";

#[test]
fn every_known_score_is_given() {
    let here = Workplace::new();
    let cases = rows(include_str!("../cases/formulas.csv"));
    for group in
        cases.chunk_by(|a, b| ["rules", "team_size", "position"].iter().all(|&it| a[it] == b[it]))
    {
        here.write("position", &group[0]["position"]);
        let table = format!("--rules {} --team-size {}", group[0]["rules"], group[0]["team_size"]);
        let given = rows(
            &here.ok(&format!("choose --strategy cautious --scores --positions position {table}")),
        );
        for case in group {
            let row = given
                .iter()
                .find(|it| it["roll"] == case["roll"] && it["move"] == case["move"])
                .unwrap();
            assert_eq!(
                (&row["score"], &row["chosen"]),
                (&case["score"], &case["chosen"]),
                "{case:?}"
            );
        }
    }
}

#[test]
fn each_bot_that_scores_chooses_its_highest() {
    let here = Workplace::new();
    here.write("position", POSITION);
    here.write("race.bot", include_str!("../../examples/bots/race.bot"));
    let bots = "greedy heuristic:give=ahead learned expectiminimax:depth=2 montecarlo mcts race.bot mcts:eval=race.bot montecarlo:eval=race.bot";
    for bot in bots.split(' ') {
        let given =
            rows(&here.ok(&format!("choose --strategy {bot} --scores --positions position")));
        for moves in given.chunk_by(|a, b| a["roll"] == b["roll"]) {
            let scores = || moves.iter().map(|it| number(it, "score"));
            let chosen = moves.iter().find(|it| it["chosen"] == "1").unwrap();
            assert_eq!(number(chosen, "score"), scores().fold(f64::MIN, f64::max), "{bot}");
            assert!(scores().any(|it| it < number(chosen, "score")), "{bot}");
        }
    }
    here.assert_refused("choose --strategy random --scores --positions position", "does not score");
}

#[test]
fn a_starter_plays_as_the_bot_that_it_comes_from_and_replaces_nothing() {
    for bot in ["greedy", "shortcut:love=25", "heuristic:capture=7", "cautious:jam=0"] {
        let here = Workplace::new();
        here.ok(&format!("new my.bot --from {bot}"));
        let play = |bot| {
            here.rows(&format!("--strategies {bot},random --players 3 --games 600")).remove(0)
        };
        let own = play("my.bot");
        let model = play(bot);
        assert!(["wins", "mean_rolls", "captures"].iter().all(|&it| own[it] == model[it]), "{bot}");
        here.assert_refused("new my.bot", "exists");
        here.assert_refused("new my.txt", ".bot");
        here.assert_refused("new other.bot --from mcts", "heuristic");
    }
}

#[test]
fn a_changed_file_neither_resumes_nor_replays() {
    let here = Workplace::new();
    here.ok("new my.bot");
    here.ok("--strategies my.bot:greed=3,greedy --games 100 --out run.csv");
    assert!(rows(&here.read("run.csv"))[0]["spec"].ends_with(":greed=3:caution=0.25"));
    here.ok("replay --from run.csv --game 1");
    here.write("my.bot", here.read("my.bot").replace("move.gain +", "2 * move.gain +"));
    here.assert_refused("replay --from run.csv --game 1", "has changed");
    here.assert_refused(
        "--strategies my.bot:greed=3,greedy --games 200 --out run.csv --resume",
        "my.bot@",
    );
}

#[test]
fn a_tuned_file_has_the_tuned_values_and_all_else_as_it_was() {
    let here = Workplace::new();
    here.ok("new my.bot");
    let tune = "tune --from-zero --games 20k --generations 3 --strategy";
    let printed = here.ok(&format!("{tune} my.bot --save tuned.bot"));
    let saved = here.rows("--strategies tuned.bot,greedy --games 2").remove(0);
    let values = |spec: &str| spec.split_once(':').unwrap().1.to_owned();
    assert_eq!(values(&saved["spec"]), values(printed.lines().last().unwrap()));
    let before = here.read("my.bot");
    let after = here.read("tuned.bot");
    assert_eq!(before.lines().zip(after.lines()).filter(|(old, new)| old != new).count(), 2);
    here.assert_refused(&format!("{tune} my.bot --save my.bot"), "reads it");
    here.assert_refused(&format!("{tune} heuristic --save other.bot"), "only a formula");
}

#[test]
fn signs_numbers_and_generators_are_read_as_python_reads_them() {
    let here = Workplace::new();
    let games = |score: &str| {
        here.write("my.bot", format!("def score(move):\n    m = 1\n    return {score}\n"));
        here.run("--strategies my.bot,greedy --games 20 --out -")
    };
    let rolls = |score| games(score).rows().remove(0).remove("mean_rolls");
    assert_eq!(rolls("+move.gain * -+-roll + 0_0"), rolls("move.gain * roll"));
    for score in [
        "1or 0",
        "0 or 1",
        "sum((1 for m in moves),)",
        "sum(m.gain for a in moves for m in moves if m.gain)",
    ] {
        assert_eq!(games(score).code, Some(0), "{score}");
    }
    for (score, cause) in [
        ("+move", "move"),
        ("0_1", "cannot begin with 0"),
        ("0or 1", "octal"),
        ("sum(1 for m in moves,)", "no comma"),
        ("sum(1 for a in moves if m for m in moves)", "no value yet"),
        ("sum(1 for a in moves if any(m for b in moves) for m in moves)", "no value yet"),
    ] {
        let ran = games(score);
        assert!(ran.code == Some(2) && ran.stderr.contains(cause), "{score}: {}", ran.stderr);
    }
}

#[test]
fn a_released_spec_plays_although_python_would_refuse_its_formula() {
    let here = Workplace::new();
    let text = "def score(move): return move.gain * 0_1";
    here.write("my.bot", text);
    here.csv(&format!(
        "--strategies my.bot@{:08x},greedy --games 2",
        crc32fast::hash(text.as_bytes())
    ));
}

#[test]
fn an_escape_code_in_a_comment_stays_text() {
    let here = Workplace::new();
    here.write(
        "my.bot",
        "# \x1b[2Ja\nx = param(1, 0, 2) # \u{9b}2Jb\x07\ndef score(move): return x",
    );
    let told = here.ok("strategies my.bot");
    assert!(told.contains("[2Ja") && told.contains("2Jb"), "{told}");
    assert!(!told.contains(|letter: char| letter.is_control() && letter != '\n'), "{told}");
}
