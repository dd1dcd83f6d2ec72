//! `sim report`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::{exit, output};
use crate::error::Result;
use crate::report::write_report;

/// Draw results as one HTML page, and each chart as an SVG file beside it
#[derive(Args)]
#[command(after_help = "Examples:
  sim league --strategies random,greedy,heuristic --out league.csv
  sim report league.csv
  sim report results/ranking.csv results/search.csv --out paper.html")]
pub(in crate::cli) struct Report {
    /// CSV files of runs, leagues, experiments, per-game records or tunings
    #[arg(value_name = "FILE.csv", required = true)]
    files: Vec<PathBuf>,
    /// The page [default: the first file's name, ending in .html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

impl Report {
    pub fn run(self) -> Result<u8> {
        let first = self.files.first().filter(|first| first.is_file());
        let beside = first.map_or("report.html".into(), |first| first.with_extension("html"));
        let page = self.out.unwrap_or(beside);
        let charts = write_report(&self.files, &page)?;
        let lines =
            [page].into_iter().chain(charts).map(|it| format!("Written to {}\n", it.display()));
        output::print(lines.collect::<String>()).map(|()| exit::DONE)
    }
}
