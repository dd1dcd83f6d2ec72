//! From CSV files to a page, and a folder of charts beside it.

use std::fs;
use std::path::{Path, PathBuf};

use super::page;
use super::sections::Section;
use crate::error::{Error, Result, ensure};
use crate::files::{check_distinct, check_kind, check_writable, is_standard_stream, write_whole};

/// Fails now if [`write_report`] could not write to `page`, or would destroy results there.
fn check_report_path(inputs: &[PathBuf], page: &Path) -> Result<()> {
    ensure!(
        !is_standard_stream(page),
        "a report cannot go to `-`: name a file, such as report.html"
    );
    check_kind(page, "html")?;
    inputs.iter().try_for_each(|input| check_distinct([input, page].into_iter()))?;
    let folder = chart_folder(page);
    ensure!(
        folder.is_dir() || !folder.exists(),
        "the charts go into `{}`, which is not a folder: move it, or rename the page",
        folder.display()
    );
    check_writable(page)
}

/// Writes one page about all the inputs, and each chart as an SVG file. Returns the charts' paths.
pub(crate) fn write_report(inputs: &[PathBuf], page: &Path) -> Result<Vec<PathBuf>> {
    ensure!(!inputs.is_empty(), "nothing to report: name at least 1 CSV file");
    check_report_path(inputs, page)?;
    let sections = inputs.iter().map(|input| Section::read(input)).collect::<Result<Vec<_>>>()?;
    let html = page::html(&sections)?;
    let mut charts = Vec::new();
    // A device such as /dev/null has no place beside it.
    if page.is_file() || !page.exists() {
        let folder = chart_folder(page);
        fs::create_dir_all(&folder).map_err(|error| Error::writing(&folder, error))?;
        for (number, figure) in (1..).zip(sections.iter().flat_map(|section| &section.figures)) {
            let path = folder.join(format!("{number:02}-{}.svg", slug(&figure.title)));
            write_whole(&path, figure.chart.svg(page::WIDE)?.as_bytes())?;
            charts.push(path);
        }
    }
    write_whole(page, html.as_bytes())?;
    Ok(charts)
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
