//! Decides what a report shows of each kind of file.

mod board;
mod combine;
mod command;
mod cost;
mod discovery;
mod experiment;
mod games;
mod league;
mod loss;
mod measures;
mod method;
mod numbers;
mod run;
mod specs;
mod tables;
mod terms;
mod tuning;

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};

use super::chart::Chart;
use crate::error::{Result, ensure};
use crate::store::outputs::is_draft;
use crate::store::sheet::{FileKind, ParsedRow, Reader, column, place};
use crate::system::Work;
use combine::Traits;

pub(super) use method::Method;
pub(super) use numbers::Numbers;
pub(super) use tables::Table;

/// The part of a page that one file fills, or several files of one kind.
pub(super) struct Section {
    pub kind: FileKind,
    pub file: String,
    pub figures: Vec<Figure>,
    pub gallery: Gallery,
    pub table: Numbers,
    /// These are meant for a paper.
    pub tables: Vec<Table>,
    /// Each file has one, unless it holds records of games.
    pub methods: Vec<Method>,
    traits: Traits,
    /// The charts of cost are drawn from these last, as those of several files may be joined.
    costs: Vec<cost::Point>,
}

/// Boards under a heading.
#[derive(Default)]
pub(super) struct Gallery {
    pub title: &'static str,
    pub about: &'static str,
    pub pictures: Vec<Picture>,
}

/// A board. Those with one title stand side by side.
pub(super) struct Picture {
    pub title: String,
    pub caption: String,
    pub svg: String,
}

pub(super) struct Figure {
    pub title: String,
    pub caption: String,
    chart: Chart,
    /// It says that this is not the whole result, as a chart's own file must.
    caveat: Option<&'static str>,
}

impl Figure {
    fn new(title: impl Into<String>, caption: impl Into<String>, chart: Chart) -> Self {
        Self { title: title.into(), caption: caption.into(), chart, caveat: None }
    }

    pub fn svg(&self, width: i32) -> Result<String> {
        self.chart.svg(width, self.caveat)
    }
}

/// A section for each file or, if they are to be combined, for each kind of file.
pub(super) fn read_all(files: &[PathBuf], combine: bool, work: &Work) -> Result<Vec<Section>> {
    ensure!(in "combine", !combine || files.len() <= combine::MAX_FILES, "it takes up to {} files, not {}", combine::MAX_FILES, files.len());
    let sections = files.iter().map(|file| Section::read(file, work));
    let sections: Vec<Section> = sections.collect::<Result<_>>()?;
    let parts = grouped(sections.into_iter().enumerate(), |(number, section)| {
        (section.kind, (!combine).then_some(*number))
    });
    let section = |(_, parts): (_, Vec<(usize, Section)>)| {
        let mut parts: Vec<Section> = parts.into_iter().map(|(_, section)| section).collect();
        match parts.len() {
            1 => parts.remove(0).with_cost_charts(&[]),
            _ => combine::combine(parts),
        }
    };
    Ok(parts.into_iter().map(section).collect())
}

impl Section {
    /// `names` are those of its files, if it has several.
    fn with_cost_charts(mut self, names: &[String]) -> Self {
        let caveat = self.table.caveat();
        let figures = cost::figures(&self.costs, names).into_iter();
        self.figures.extend(figures.map(|figure| Figure { caveat, ..figure }));
        self
    }

    fn read(path: &Path, work: &Work) -> Result<Self> {
        let rows = Reader::open(path, work)?;
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut section = Self::of(file, rows).map_err(|error| error.within(place(path)))?;
        // Records grow row by row, so only their name tells that they are partial.
        if section.kind == FileKind::Games && is_draft(path) {
            section.table.warnings.insert(0, Numbers::PARTIAL);
        }
        let caveat = section.table.caveat();
        section.figures.iter_mut().for_each(|figure| figure.caveat = caveat);
        Ok(section)
    }

    fn of(file: String, rows: Reader) -> Result<Self> {
        let kind = rows.kind();
        let figures = match kind {
            FileKind::Run => run::figures,
            FileKind::Experiment => experiment::figures,
            FileKind::League => league::figures,
            FileKind::Tuning | FileKind::Fit => tuning::figures,
            FileKind::Terms => terms::figures,
            FileKind::Discovery => discovery::figures,
            FileKind::Losses => loss::by_bot,
            FileKind::Board | FileKind::Decisions => |_: &[ParsedRow]| Ok(Vec::new()),
            FileKind::Mistakes => loss::by_kind,
            FileKind::Games => {
                let (figures, table) = games::summarise(rows)?;
                return Ok(Self {
                    kind,
                    file,
                    figures,
                    gallery: Default::default(),
                    tables: vec![Table::of_numbers(&table)],
                    table,
                    methods: Vec::new(),
                    traits: Traits::default(),
                    costs: Vec::new(),
                });
            }
        };
        let mut rows = rows.all()?;
        let method = Method::of(kind, &rows);
        let traits = Traits::of(kind, &rows);
        let mut table = Numbers::of(&rows)?;
        let all = rows.len();
        rows.retain(|row| !row.text(column::TOO_STRONG).eq_ignore_ascii_case("true"));
        if rows.len() < all {
            table = if rows.is_empty() { Numbers::default() } else { Numbers::of(&rows)? };
            table.warnings.push(Numbers::TOO_STRONG);
        }
        let mut section = Self {
            kind,
            file,
            figures: Vec::new(),
            gallery: Gallery::default(),
            table,
            tables: Vec::new(),
            methods: vec![method],
            traits,
            costs: cost::of_file(kind, &rows)?,
        };
        if !rows.is_empty() {
            section.figures = figures(&rows)?;
            section.tables = tables::of(kind, &rows)?;
            section.gallery = match kind {
                FileKind::Mistakes => loss::boards(&rows)?,
                FileKind::Discovery => discovery::boards(&rows)?,
                FileKind::Board => board::heat_maps(&rows, section.table.caveat())?,
                _ => Gallery::default(),
            };
        }
        Ok(section)
    }
}

/// Gathers items with the same key, in the order in which the keys first appear.
fn grouped<T, K: Clone + Eq + Hash>(
    items: impl IntoIterator<Item = T>,
    key_of: impl Fn(&T) -> K,
) -> Vec<(K, Vec<T>)> {
    let mut places = HashMap::new();
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for item in items {
        let place = *places.entry(key_of(&item)).or_insert_with_key(|key| {
            groups.push((key.clone(), Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push(item);
    }
    groups
}
