//! Several files in one set of tables and charts.

use std::fs;
use std::path::{Path, PathBuf};

use aggravation::lab::{Options, Output, Run};
use aggravation::report::{Report, ReportResult};

use crate::pages::{KINDS, sample};

fn write(report: &Report, page: &Path) -> ReportResult {
    let mut options = Options::default();
    options.out = Output::File(page.to_owned());
    report.write(&options).unwrap()
}

fn combined(files: &[PathBuf]) -> Report {
    let mut report = Report::new(files);
    report.combine = true;
    report
}

/// The names that two runs get in their shared table. The second differs as `change` says.
fn names_after(change: fn(&mut Run)) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let files = ["a.csv", "b.csv"].map(|name| folder.path().join(name));
    let mut run = Run::new("learned,shortcut");
    run.games = Some(12);
    for file in &files {
        let mut options = Options::default();
        options.out = Output::File(file.clone());
        run.play(&options).unwrap();
        change(&mut run);
    }
    let paper = write(&combined(&files), &folder.path().join("paper.md")).page;
    let paper = fs::read_to_string(paper).unwrap();
    let cells = paper.lines().filter_map(|line| line.strip_prefix("| ")?.split(" | ").next());
    let mut names: Vec<String> = cells.skip(1).map(str::to_owned).collect();
    names.dedup();
    names
}

#[test]
fn each_file_is_named_by_what_differs() {
    assert_eq!(names_after(|run| run.conditions.seed = 7), ["seed 1", "seed 7"]);
    assert_eq!(names_after(|run| run.conditions.players = Some(4)), ["2 players", "4 players"]);
    assert_eq!(names_after(|run| run.conditions.arms = Some(vec![0, 1])), ["arms 0+3", "arms 0+1"]);
    assert_eq!(names_after(|run| run.games = Some(20)), ["12 games", "20 games"]);
    assert_eq!(names_after(|_| {}), ["a.csv", "b.csv"]);
    let rules = names_after(|run| run.conditions.rules = "maedn".parse().unwrap());
    assert_eq!(rules, ["czech", "maedn"]);
    let bots = names_after(|run| run.strategies = "learned,shortcut:love=3".into());
    assert!(
        bots[0].starts_with("with shortcut:love=") && bots[1] == "with shortcut:love=3",
        "{bots:?}"
    );
    let both = names_after(|run| {
        run.conditions.rules = "maedn".parse().unwrap();
        run.strategies = "learned:eval=race,shortcut".into();
    });
    assert_eq!(both, ["czech, with learned", "maedn, with learned:eval=race"]);
}

#[test]
fn files_of_every_kind_share_their_charts() {
    let folder = tempfile::tempdir().unwrap();
    for kind in KINDS {
        let copy = folder.path().join("copy.csv");
        fs::copy(sample(kind), &copy).unwrap();
        let alone = write(&Report::new([&copy]), &folder.path().join(format!("{kind}-alone.html")));
        let both =
            write(&combined(&[sample(kind), copy]), &folder.path().join(format!("{kind}.html")));
        let mut shared = 0;
        for chart in &both.charts {
            let svg = fs::read_to_string(chart).unwrap();
            shared += usize::from(svg.contains("copy.csv") && svg.contains(&format!("{kind}.csv")));
        }
        // A crosstable and a board stay with their own file.
        let apart = both.charts.len() - shared;
        assert_eq!(shared + apart / 2, alone.charts.len(), "{kind}");
        let expected = match kind {
            "league" => 2,
            "mistakes" => 4,
            "board" => 12,
            _ => 0,
        };
        assert_eq!(apart, expected, "{kind}");
        assert_eq!(fs::read_to_string(both.page).unwrap().matches("<table").count(), 1, "{kind}");
    }
}

#[test]
fn a_title_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    let mut report = Report::new([sample("run")]);
    report.title = Some("<b> & 50%_".into());
    for (name, expected) in [
        ("page.html", "<h1>&lt;b&gt; &amp; 50%_</h1>"),
        ("paper.md", "# &lt;b> &amp; 50%\\_\n"),
        ("paper.tex", r"\section*{\textless{}b\textgreater{} \& 50\%\_}"),
    ] {
        let text = fs::read_to_string(write(&report, &folder.path().join(name)).page).unwrap();
        assert!(text.contains(expected), "{text}");
    }
    report.title = Some(" ".into());
    assert!(report.write(&Options::default()).unwrap_err().to_string().contains("title"));
}

#[test]
fn every_loss_is_in_millionths() {
    let folder = tempfile::tempdir().unwrap();
    let report = Report::new(["losses", "mistakes"].map(sample));
    let page = fs::read_to_string(write(&report, &folder.path().join("page.html")).page).unwrap();
    assert!(page.contains("millionths of a win. The position") && !page.contains(" points."));
}
