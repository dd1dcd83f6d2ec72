//! Lays sections out as one HTML page that needs no other file, and no script.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::sections::{Figure, Gallery, Numbers, Section};
use crate::error::Result;
use crate::store::sheet::Unit;
use crate::system::Work;

/// The width in pixels of a chart on a desktop and in its own file.
pub const WIDE: i32 = 720;
const NARROW: i32 = 360;
/// A longer cell, such as a spec, stays on one line: wrapped, it would make its whole row tall.
const LONGEST_WRAPPED: usize = 60;
/// A longer table starts folded.
const MAX_OPEN_ROWS: usize = 24;

/// What every page has round its body.
pub fn document(title: &str, style: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                style { (PreEscaped(style)) }
            }
            body { (body) }
        }
    };
    page.into_string() + "\n"
}

pub fn html(title: Option<&str>, sections: &[Section], work: &Work) -> Result<String> {
    let title = title.unwrap_or("Aggravation report");
    let body = html! {
        h1 { (title) }
        nav {
            @for (number, section) in (1..).zip(sections).filter(|_| sections.len() > 1) {
                a href={ "#file-" (number) } { (section.file) } " "
            }
        }
        @for (number, Section { kind, file, figures, gallery, table, methods, .. }) in (1..).zip(sections) {
            section id={ "file-" (number) } {
                h2 { (kind.name()) " " small { (file) } }
                @for warning in &table.warnings { p.warning { (warning) } }
                @for one in figures { (work.check_cancel().and_then(|()| figure(one))?) }
                (boards(gallery))
                (numbers(table))
                @if !methods.is_empty() { h3 { "Method" } }
                @for method in methods {
                    p { (method.text) }
                    @if let Some(command) = &method.command { pre { (command) } }
                }
                @if !table.settings.is_empty() {
                    h3 { "Settings" }
                    dl { @for (name, value) in &table.settings { dt { (name) } dd { (value) } } }
                }
            }
        }
    };
    Ok(document(title, include_str!("page.css"), body))
}

fn figure(figure: &Figure) -> Result<Markup> {
    let Figure { title, caption, .. } = figure;
    Ok(html! {
        figure {
            h3 { (title) }
            @for (class, width) in [("wide", WIDE), ("narrow", NARROW)] {
                div class=(class) role="img" aria-label=(title) { (PreEscaped(figure.svg(width)?)) }
            }
            figcaption { (caption) }
        }
    })
}

fn boards(Gallery { title, about, pictures }: &Gallery) -> Markup {
    html! {
        @if !pictures.is_empty() {
            h3 { (title) }
            p { (about) }
        }
        @for kind in pictures.chunk_by(|a, b| a.title == b.title) {
            h4 { (kind[0].title) }
            div.boards { @for board in kind {
                figure { (PreEscaped(&board.svg)) figcaption { (board.caption) } }
            } }
        }
    }
}

fn numbers(table: &Numbers) -> Markup {
    let is_text = |(index, column): (usize, &String)| {
        Unit::of(column) == Unit::Text
            && table.rows.iter().any(|row| row[index].parse::<f64>().is_err())
    };
    let classes: Vec<_> =
        table.columns.iter().enumerate().map(|it| is_text(it).then_some("text")).collect();
    let content = |cell: &str, class: &Option<_>| {
        html! {
            @if class.is_some() && cell.len() <= LONGEST_WRAPPED { span { (cell) } } @else { (cell) }
        }
    };
    html! {
        details open[table.rows.len() <= MAX_OPEN_ROWS] {
            summary { "Numbers" }
            div.scroll tabindex="0" { table {
                tr { @for (name, class) in table.columns.iter().zip(&classes) {
                    th class=[class] { (content(name, class)) }
                } }
                @for row in &table.rows {
                    tr { @for (cell, class) in row.iter().zip(&classes) {
                        td class=[class] { (content(cell, class)) }
                    } }
                }
            } }
        }
    }
}
