//! Puts the sections of files of one kind into one, with shared tables and charts.

mod figures;
mod names;
mod tables;

use std::mem::take;

use super::{Gallery, Method, Picture, Section};
use crate::store::sheet::FileKind;
pub(super) use names::Traits;

/// The work grows with the square of their number, and no chart could show more.
pub(super) const MAX_FILES: usize = 200;
const OWN_ZEROS: &str = "Each league's ratings have their own zero, so compare them only within a league. Leagues against one field share their zero.";

pub(super) fn combine(mut parts: Vec<Section>) -> Section {
    let names = names::of(&parts);
    let files: Vec<&str> = parts.iter().map(|part| &*part.file).collect();
    let file = files.join(", ");
    let kind = parts[0].kind;
    let mut table = tables::numbers(&names, &parts);
    let field = parts[0].traits.field();
    let share_zero = field.is_some() && parts.iter().all(|part| part.traits.field() == field);
    table.warnings.extend((kind == FileKind::League && !share_zero).then_some(OWN_ZEROS));

    let tables = tables::for_paper(&names, &parts);
    let figures = figures::shared(&names, parts.iter_mut().map(|part| take(&mut part.figures)));
    let mut gallery = Gallery::default();
    let mut methods = Vec::new();
    let mut costs = Vec::new();
    for (file, (name, part)) in names.iter().zip(parts).enumerate() {
        costs.extend(part.costs.into_iter().map(|point| point.of_file(file)));
        let Gallery { title, about, pictures } = part.gallery;
        if !pictures.is_empty() {
            gallery.title = title;
            gallery.about = about;
        }
        let named = |it: Picture| Picture { title: format!("{name}: {}", it.title), ..it };
        gallery.pictures.extend(pictures.into_iter().map(named));
        let named = |it: Method| Method { text: format!("{name}: {}", it.text), ..it };
        methods.extend(part.methods.into_iter().map(named));
    }
    let traits = Traits::default();
    Section { kind, file, figures, gallery, table, tables, methods, traits, costs }
        .with_cost_charts(&names)
}
