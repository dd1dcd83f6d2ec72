//! From CSV files to a page with a folder of charts beside it, or to tables for a paper.

use std::fs;
use std::path::{Path, PathBuf};

use super::seal::Seal;
use super::sections::{self, Section};
use super::{latex, markdown, page};
use crate::error::{Error, Result, ensure};
use crate::lab::{Options, Output};
use crate::store::paths;
use crate::system::Phase;

const LONGEST_TITLE: usize = 500;

/// Writes the sections' tables under a title.
type Paper = fn(Option<&str>, &[Section]) -> String;

/// Draws results as one HTML page, and each chart as an SVG file beside it. To a file that ends
/// in `.md` or `.tex` it writes their tables and method, as Markdown or LaTeX.
///
/// ```
/// use aggravation::lab::{League, Options, Output};
/// use aggravation::report::Report;
///
/// # let folder = tempfile::tempdir().unwrap();
/// let mut options = Options::default();
/// let file = folder.path().join("league.csv");
/// options.out = Output::File(file.clone());
/// League::new("random,greedy,heuristic").play(&options)?;
///
/// let written = Report::new([file]).write(&Options::default())?;
/// assert!(written.page.ends_with("league.html") && written.charts.len() == 3);
/// # Ok::<(), aggravation::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// CSV files of runs, leagues, experiments, per-game records, losses or tunings.
    pub files: Vec<PathBuf>,
    /// Whether files of one kind share each table and chart. Each is then named by what sets it apart.
    pub combine: bool,
    /// The heading of the page, or of the tables.
    pub title: Option<String>,
}

/// What a [`Report`] wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReportResult {
    /// The file that was written.
    pub page: PathBuf,
    /// The SVG files, in the order of the page.
    pub charts: Vec<PathBuf>,
}

impl Report {
    /// About these files.
    pub fn new(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { files: files.into_iter().map(Into::into).collect(), combine: false, title: None }
    }

    /// Writes the page to the file that the options name, or else beside the first input.
    pub fn write(&self, options: &Options) -> Result<ReportResult> {
        ensure!(!self.files.is_empty(), "nothing to report: name at least 1 CSV file");
        let title = self.title.as_deref().map(checked_title).transpose()?;
        let beside = if self.files[0].is_file() {
            self.files[0].with_extension("html")
        } else {
            "report.html".into()
        };
        let page = options.out.path().map_or(beside, Path::to_owned);
        let mut options = options.clone();
        ensure!(
            !paths::is_dash(&page),
            "a report cannot go to `-`: name a file, such as report.html"
        );
        let folder = chart_folder(&page);
        let work = options.work()?;
        let ending = page.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let paper: Option<Paper> = match &*ending {
            "md" | "markdown" => Some(markdown::document),
            "tex" => Some(latex::document),
            _ => None,
        };
        ensure!(
            paper.is_some() || folder.is_dir() || !folder.exists(),
            "the charts go into `{}`, which is not a folder: move it, or rename the page",
            folder.display()
        );
        options.out = Output::File(page.clone());
        self.files.iter().for_each(|file| work.reads(file));
        let mut files = options.claim_result(
            "report",
            if paper.is_some() { &ending } else { "html" },
            &work,
        )?;

        let reading = work.busy(Phase::Reading);
        let sections = sections::read_all(&self.files, self.combine, &work)?;
        drop(reading);
        let _writing = work.busy(Phase::Writing);
        let mut seal = Seal::new(&self.files);
        files.adopt(seal.earlier_outputs(&page));
        if let Some(document) = paper {
            let text = seal.close(document(title, &sections), &ending);
            files.finish_with((), text.as_bytes(), Ok(()))?;
            return Ok(ReportResult { page, charts: Vec::new() });
        }
        let html = page::html(title, &sections, &work)?;
        let mut charts = Vec::new();
        // A device such as /dev/null has no place beside it.
        if !paths::is_stream(&page) {
            fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, error))?;
            let drawings = sections.iter().flat_map(|section| {
                let figures = section.figures.iter().map(|it| (&it.title, it.svg(page::WIDE)));
                figures.chain(
                    section.gallery.pictures.iter().map(|it| (&it.title, Ok(it.svg.clone()))),
                )
            });
            for (number, (title, svg)) in (1..).zip(drawings) {
                let path = folder.join(format!("{number:02}-{}.svg", slug(title)));
                work.check_cancel()?;
                let svg = svg?;
                files.write_beside(&path, svg.as_bytes())?;
                seal.add_chart(&svg);
                charts.push(path);
            }
        }
        files.finish_with((), seal.close(html, &ending).as_bytes(), Ok(()))?;
        Ok(ReportResult { page, charts })
    }
}

fn checked_title(title: &str) -> Result<&str> {
    let title = title.trim();
    let fits = (1..=LONGEST_TITLE).contains(&title.chars().count());
    ensure!(in "title", fits && !title.contains(char::is_control), "use 1 to {LONGEST_TITLE} letters, on one line");
    Ok(title)
}

/// `report-charts` for `report.html`.
fn chart_folder(page: &Path) -> PathBuf {
    let mut name = page.file_stem().unwrap_or_default().to_owned();
    name.push("-charts");
    page.with_file_name(name)
}

fn slug(title: &str) -> String {
    const LONGEST: usize = 60;
    let words = title.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").to_lowercase().chars().take(LONGEST).collect()
}
