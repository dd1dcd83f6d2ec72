//! `sim report`.

use std::path::PathBuf;

use clap::Args;

use crate::cli::output;
use crate::error::Result;
use crate::lab::{Options, Output};
use crate::report::{Report, ReportResult};

/// Draw results as one HTML page, with each chart as an SVG file beside it, or write their tables for a paper
#[derive(Args)]
#[command(after_help = "Examples:
  sim league --strategies random,greedy,heuristic --out league.csv
  sim report league.csv
  sim report league.csv --out league.tex
  sim report results/ranking.csv results/search.csv --out paper.html
  sim league --strategies random,greedy,heuristic --rules hasbro --out hasbro.csv
  sim report league.csv hasbro.csv --combine --title 'Two sets of rules'")]
pub(in crate::cli) struct ReportArgs {
    /// CSV files of runs, leagues, experiments, per-game records, losses or tunings
    #[arg(value_name = "FILE.csv", required = true)]
    files: Vec<PathBuf>,
    /// The page, or a file that ends in .md or .tex for the tables [default: the first file's name, ending in .html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put files of one kind into shared tables and charts, each named by what sets it apart
    #[arg(long)]
    combine: bool,
    /// The heading of the page, or of the tables
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
}

impl ReportArgs {
    pub fn run(self, mut options: Options) -> Result<u8> {
        options.out = self.out.map_or(Output::Nowhere, Output::File);
        let report = Report { files: self.files, combine: self.combine, title: self.title };
        let ReportResult { page, charts } = report.write(&options)?;
        let lines =
            [page].into_iter().chain(charts).map(|it| format!("Written to {}\n", it.display()));
        output::print(lines.collect::<String>())
    }
}
