//! Reports as Markdown and LaTeX.

use crate::workplace::Workplace;

#[test]
fn the_command_in_a_report_writes_the_same_file_again() {
    let here = Workplace::new();
    here.ok("new my.bot");
    here.ok("new ./-x.bot");
    for words in [
        "--strategies \"greedy:label='a b; touch x',my.bot\" --players 3 --games 30 --by seat --dice fresh",
        "--strategies greedy+random,random+random --rules hasbro:marbles=2 --games 20 --luck race --seed 5",
        "--strategies greedy:label=a+random:label=b,greedy+greedy:label=c --games 20",
        "--strategies greedy+random,greedy+random,random:label=x#7+greedy --games 6",
        "--strategies greedy:label=greedy#7,random --games 2",
        "league --strategies greedy:label=a+random,random+random --games 20",
        "--strategies=-x.bot,greedy --games 20",
        "--strategies greedy,greedy --games 20",
        "--strategies greedy,greedy --games 20 --dice shared",
        "league --strategies random,greedy,greedy --players 3 --games 30 --luck",
        "league --strategies random,my.bot --field greedy --precision 10% --start 0:b.b.5.7/3:b.b.5.61@0",
        "loss --strategies greedy,random --games 10 --by kind --arms 0,2,4",
        "loss --strategies greedy:label=g,random --games 4 --team-size 2 --eval race",
        "tune --strategy heuristic --only hit,home --bound hit=0..90 --games 400 --generations 2",
        "discover --card --terms 1 --decisions 100 --games 10 --rules maedn --eval race --save found.bot",
        "discover --from my.bot --terms 1 --decisions 200 --games 100 --eval race --save found.bot",
        "tune --strategy my.bot --objective loss --decisions 500 --games 100 --eval race",
    ] {
        here.ok(&format!("{words} --out first.csv"));
        here.ok("report first.csv --out paper.md");
        let paper = here.read("paper.md");
        let command = paper.lines().last().unwrap().trim().strip_prefix("sim ").unwrap();
        assert_eq!(here.csv(command), here.read("first.csv"), "{command}");
    }
}

#[test]
fn a_crosstable_has_win_rates_under_named_columns() {
    let here = Workplace::new();
    let told = here.ok("league --strategies random:label=r_1,greedy --games 1000 --out league.csv");
    let rate = told.lines().rfind(|line| line.starts_with("greedy")).unwrap();
    let rate = rate.split_whitespace().last().unwrap().trim_end_matches("%*");
    here.ok("report league.csv --out paper.md");
    here.ok("report league.csv --out paper.tex");
    assert!(
        here.read("paper.md").contains(&format!(
            "|  | greedy | r\\_1 |\n|:---|---:|---:|\n| greedy |  | {rate}\\* |"
        ))
    );
    assert!(here.read("paper.tex").contains(&format!("greedy &  & {rate}* \\\\")));
}

#[test]
fn a_test_is_reported_with_its_terms_and_a_shard_with_no_command() {
    let here = Workplace::new();
    here.ok("sprt --strategies greedy,random --points 0,2 --alpha 0.01 --beta 0.2 --out t.csv");
    here.ok("--strategies greedy,random --games 100 --shard 2/2 --out s.csv");
    here.ok("report t.csv --out t.md");
    here.ok("report s.csv --out s.md");
    let method = here.read("t.md").replace('\\', "");
    assert!(
        method.contains(
            "50.00% for the first entrant against one of 52.00%, with alpha 0.01 and beta 0.2."
        ),
        "{method}"
    );
    assert!(method.contains("the verdict: better.") && !here.read("s.md").contains("sim --"));
}

#[test]
fn latex_guards_letters_that_it_may_lack_and_never_holds_back_too_many_tables() {
    let here = Workplace::new();
    let rows: String = (0..2400).map(|row| format!("Wałęsa λ{row},0.5,0.4,0.6\n")).collect();
    here.write("a.csv", format!("strategy,win_rate,ci_low,ci_high\n{rows}"));
    here.ok("report a.csv --out a.tex");
    let latex = here.read("a.tex");
    assert!(
        latex.contains(r"\simlatin{\simletter{ę}{0119}}")
            && latex.contains(r" \simletter{λ}{03BB}")
    );
    let waiting = latex.split(r"\clearpage").map(|part| part.matches(r"\begin{table}").count());
    assert!(waiting.clone().sum::<usize>() > 52 && waiting.max() < Some(18));
}
