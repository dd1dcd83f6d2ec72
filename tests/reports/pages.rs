//! Whole reports from the sample files.

use std::fs;
use std::path::{Path, PathBuf};

use aggravation::Result;
use aggravation::lab::{Options, Output};
use aggravation::report::Report;

use crate::browser::page_after_scripts;

pub(crate) const KINDS: [&str; 10] = [
    "run",
    "seats",
    "league",
    "experiment",
    "games",
    "tuning",
    "terms",
    "losses",
    "mistakes",
    "board",
];
const HEADER: &str = "strategy,win_rate,ci_low,ci_high";

fn write_report(inputs: &[PathBuf], page: &Path) -> Result<Vec<PathBuf>> {
    let mut options = Options::default();
    options.out = Output::File(page.to_owned());
    Report::new(inputs).write(&options).map(|written| written.charts)
}

pub(crate) fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/samples/report/{name}.csv"))
}

fn page_of(csv: impl AsRef<[u8]>) -> Result<String> {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in.csv");
    let page = folder.path().join("out.html");
    fs::write(&input, csv).unwrap();
    write_report(&[input], &page).map(|_| fs::read_to_string(page).unwrap())
}

#[test]
fn every_kind_of_file_gets_its_charts() {
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let inputs = KINDS.map(sample);
    let charts = write_report(&inputs, &page).unwrap();
    let names: Vec<_> =
        charts.iter().map(|it| &it.file_stem().unwrap().to_str().unwrap()[3..]).collect();
    assert_eq!(
        names.join(" "),
        "win-rates seat-effects ratings crosstable win-rate-by-budget win-rates-by-cell \
         game-length-by-cell game-lengths wins-by-entrant wins-by-arm tuning-history step-size \
         parameters around-the-tuned-values what-each-parameter-is-worth losses the-costliest-mistakes \
         greedy-the-wrong-walk greedy-hop-instead-of-walk greedy greedy greedy random random random"
    );
    let html = fs::read_to_string(page).unwrap();
    assert!(charts.iter().all(|chart| html.contains(&fs::read_to_string(chart).unwrap())));
    assert!(html.contains("budget (log scale)") && html.contains("did not finish"));
    assert!(!html.contains("NaN") && !html.contains("<script") && !html.contains("src="));
}

#[test]
fn a_trip_through_a_spreadsheet_changes_nothing() {
    let clean = page_of(format!("{HEADER},games\né,0.523,0.5,0.55,12000\n")).unwrap();
    assert!(clean.contains("<td>12000</td><td>52.30%</td><td>50.00%</td><td>55.00%</td>"));
    let tabs = "strategy\twin_rate\tci_low\tci_high\tgames\r\né\t0.523\t0.5\t0.55\t12,000";
    let utf16: Vec<u8> =
        format!("\u{feff}{tabs}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants: [&[u8]; 8] = [
        "#,strategy,win_rate,ci_low,ci_high,games\n1,é,0.523,0.5,0.55,12000".as_bytes(),
        "strategy|win_rate|ci_low|ci_high|games\né|0.523|0.5|0.55|12000".as_bytes(),
        "a;b|strategy|win_rate|ci_low|ci_high|games\n;|é|0.523|0.5|0.55|12000".as_bytes(),
        "\u{feff}sep=;\r\nMy run\r\n\r\nGames;CI High;Strategy;Win Rate;ci_low;note\r\n;;;;;\r\n\
         12.000;0,55;é;52,3 %;0,5;\"x\"\r\n"
            .as_bytes(),
        b"strategy,win_rate,ci_low,ci_high,games\r\xc3\xa9,\"0,523\",50%,55%,1.2E+04\r",
        "\u{feff}\"strategy\",win_rate,ci_low,ci_high,games,\n é , .523,0.5,0.55,12000,\n\n"
            .as_bytes(),
        tabs.as_bytes(),
        &utf16,
    ];
    for variant in variants {
        assert!(page_of(variant).unwrap() == clean, "{}", String::from_utf8_lossy(variant));
    }
}

#[test]
fn a_code_page_is_refused_with_its_line_however_far_down_that_is() {
    for rows in [0, 20_000] {
        let clean = format!("{HEADER}\n{}", "a,0.5,0.4,0.6\n".repeat(rows));
        let message =
            page_of([clean.as_bytes(), b"st\xf8elec,0.5,0.4,0.6\n"].concat()).unwrap_err();
        assert!(
            message.to_string().contains(&format!("line {} is not UTF-8", rows + 2)),
            "{message}"
        );
    }
}

#[test]
fn the_game_records_of_an_experiment_are_shown_by_cell() {
    let page = page_of("cell,game,winner,rolls\n1,0,a,10\n1,1,a,10\n2,0,b,30\n2,1,c,30\n").unwrap();
    assert!(
        page.contains("Game lengths, cell 2")
            && page.contains("<td>1</td><td>2</td><td>0</td><td>10.0</td>")
    );
    assert!(
        page.contains("100.00%") && !page.contains("25.00%") && !page.contains("<td>20.0</td>")
    );
}

#[test]
fn arms_that_pandas_made_fractions_are_still_arms() {
    let games =
        |arm| page_of(format!("game,winner,winner_arm,rolls\n0,a,{arm},9\n1,,,9\n")).unwrap();
    assert!(games("3.0") == games("3"));
}

#[test]
fn labels_stay_text() {
    let html = page_of(format!("{HEADER}\n<b>,0.5,0.4,0.6\n'=1+1,0.5,0.4,0.6\n")).unwrap();
    assert!(!html.contains("<b>") && !html.contains("'=1"));
    assert_eq!([html.matches("&lt;b&gt;").count(), html.matches("=1+1").count()], [3, 3]);
}

#[test]
fn labels_stay_text_in_a_paper() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in.csv");
    fs::write(&input, format!("{HEADER}\n\\input{{x}}&_%$|<b>*,0.5,0.4,0.6\n")).unwrap();
    for (name, row) in [
        ("out.md", r"| \\input{x}&amp;\_%\$\|&lt;b>\* | 50.00% | 40.00% to 60.00% |"),
        (
            "out.tex",
            r"\textbackslash{}input\{x\}\&\_\%\$\textbar{}\textless{}b\textgreater{}* & 50.00\% &",
        ),
    ] {
        let paper = folder.path().join(name);
        assert!(write_report(std::slice::from_ref(&input), &paper).unwrap().is_empty());
        assert!(fs::read_to_string(paper).unwrap().contains(row), "{name}");
    }
}

#[test]
fn a_table_in_latex_is_no_wider_than_the_text() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in.csv");
    let paper = folder.path().join("out.tex");
    fs::write(&input, format!("{HEADER}\na,0.5,0.4,0.6\n")).unwrap();
    write_report(&[input], &paper).unwrap();
    let latex = fs::read_to_string(paper).unwrap();
    assert!(latex.starts_with(r"% Needs \usepackage{graphicx}."));
    assert!(latex.contains("\\linewidth\\else\\width\\fi}{!}{%\n\\begin{tabular}"), "{latex}");
    assert!(latex.contains("\\end{tabular}}\n"), "{latex}");
}

#[test]
fn bad_files_get_a_message_with_the_line() {
    let cases = [
        (
            format!("title\r\n{HEADER}\r\n\r\na,52.3,0.5,0.6"),
            "line 4, column `win_rate`: `52.3` must",
        ),
        (format!("{HEADER}\na,0,5,0,4,0,6\n"), "line 2 has 7 cells"),
        (format!("{HEADER}\na,0.5\n"), "line 2, column `ci_low`"),
        (format!("{HEADER},win_rate\n"), "two columns are named `win_rate`"),
        (format!("{HEADER}\n"), "no rows"),
        ("strategy,win_rate,ci_low\n".to_owned(), "line 1 lacks `ci_high`"),
        ("game;winner;rolls\n1;a;1,234\n".to_owned(), "line 2, column `rolls`: `1,234` could be"),
        (String::new(), "no header"),
    ];
    for (csv, expected) in cases {
        let message = page_of(csv).unwrap_err().to_string();
        assert!(message.contains(expected) && message.contains("in.csv"), "{message}");
    }
}

#[test]
fn flat_and_extreme_values_can_be_drawn() {
    for value in ["0", "1", "1e-300", "1e20", "-1e20"] {
        let header = "generation,mean_win_rate,best_win_rate,param_a,param_b";
        let html = page_of(format!("{header}\n1,0,0,{value},0\n1,0,0,{value},{value}\n")).unwrap();
        assert!(html.contains("Parameters") && !html.contains("NaN"));
    }
    assert!(page_of("game,winner,rolls\n0,,0\n").unwrap().contains("did not finish"));
}

#[test]
fn a_report_never_replaces_results_and_a_failed_one_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("results.txt");
    fs::copy(sample("run"), &input).unwrap();
    assert!(write_report(std::slice::from_ref(&input), &input).is_err());
    assert!(write_report(&[input, sample("missing")], &folder.path().join("page.html")).is_err());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
/// Measures the page in frames as wide as a phone and a desktop, and prints what sticks out.
const MEASURE: &str = r#"<script>
addEventListener("load", () => document.body.textContent = [...document.querySelectorAll("iframe")].map(frame => {
  const page = frame.contentDocument;
  const shown = [...page.querySelectorAll("svg text")].filter(text => text.getBoundingClientRect().width);
  const clipped = shown.filter(text => {
    const [a, b] = [text, text.ownerSVGElement].map(it => it.getBoundingClientRect());
    return a.left < b.left || a.right > b.right || a.top < b.top || a.bottom > b.bottom;
  });
  const scrolls = page.documentElement.scrollWidth > page.documentElement.clientWidth;
  return `${frame.width}: drawn ${shown.length > 100}, scrolls ${scrolls}, clipped [${clipped.map(it => it.textContent)}]`;
}).join("; "));
</script><iframe width=340 src=report.html></iframe><iframe width=1200 src=report.html></iframe>"#;

#[test]
#[ignore = "needs `chromium` on the PATH"]
fn in_a_browser_no_label_is_clipped_and_the_page_does_not_scroll_sideways() {
    let folder = tempfile::tempdir().unwrap();
    let inputs = KINDS.map(sample);
    let results = Path::new(env!("CARGO_MANIFEST_DIR")).join("results");
    let findings = ["cost.csv", "better-game.csv"].map(|name| results.join(name));
    let mut options = Options::default();
    options.out = Output::File(folder.path().join("report.html"));
    for combine in [false, true] {
        let mut report = Report::new(inputs.iter().chain(&findings));
        report.combine = combine;
        report.files.extend(inputs.iter().filter(|_| combine).cloned());
        report.write(&options).unwrap();
        let found = page_after_scripts(folder.path(), MEASURE);
        for width in [340, 1200] {
            let sound = format!("{width}: drawn true, scrolls false, clipped []");
            assert!(found.contains(&sound), "{found}");
        }
    }
}
