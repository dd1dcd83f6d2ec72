//! Lays sections out as one HTML page that needs no other file, and no script.

use super::read::Unit;
use super::sections::{Figure, Section, Table};
use crate::error::Result;

/// The width in pixels of a chart on a desktop and in its own file.
pub const WIDE: i32 = 720;
const NARROW: i32 = 360;
/// A longer cell, such as a spec, stays on one line: wrapped, it would make its whole row tall.
const LONGEST_WRAPPED: usize = 60;
/// A longer table starts folded.
const MOST_OPEN_ROWS: usize = 24;

pub fn html(sections: &[Section]) -> Result<String> {
    let mut links = String::new();
    let mut body = String::new();
    for (number, section) in (1..).zip(sections) {
        let (kind, file) = (section.kind.name(), escape(&section.file));
        if sections.len() > 1 {
            links += &format!("<a href=\"#file-{number}\">{file}</a>\n");
        }
        body += &format!("<section id=\"file-{number}\">\n<h2>{kind} <small>{file}</small></h2>\n");
        for warning in &section.table.warnings {
            body += &format!("<p class=\"warning\">{warning}</p>\n");
        }
        for one in &section.figures {
            body += &figure(one)?;
        }
        body += &(numbers(&section.table) + &settings(&section.table) + "</section>\n");
    }
    Ok(format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>Aggravation report</title>\n<style>\n{}</style>\n</head>\n<body>\n\
         <h1>Aggravation report</h1>\n<nav>\n{links}</nav>\n{body}</body>\n</html>\n",
        include_str!("page.css")
    ))
}

fn figure(figure: &Figure) -> Result<String> {
    let title = escape(&figure.title);
    let mut html = format!("<figure>\n<h3>{title}</h3>\n");
    for (class, width) in [("wide", WIDE), ("narrow", NARROW)] {
        let svg = figure.chart.svg(width)?;
        html +=
            &format!("<div class=\"{class}\" role=\"img\" aria-label=\"{title}\">{svg}</div>\n");
    }
    Ok(html + &format!("<figcaption>{}</figcaption>\n</figure>\n", escape(figure.caption)))
}

fn numbers(table: &Table) -> String {
    let is_text = |(index, column): (usize, &String)| {
        Unit::of(column) == Unit::Text
            && table.rows.iter().any(|row| row[index].parse::<f64>().is_err())
    };
    let texts: Vec<bool> = table.columns.iter().enumerate().map(is_text).collect();
    let line = |tag: &str, cells: &[String]| {
        let cell = |(cell, &is_text): (&String, &bool)| {
            let cell = escape(cell);
            if is_text && cell.len() > LONGEST_WRAPPED {
                format!("<{tag} class=\"text\">{cell}</{tag}>")
            } else if is_text {
                format!("<{tag} class=\"text\"><span>{cell}</span></{tag}>")
            } else {
                format!("<{tag}>{cell}</{tag}>")
            }
        };
        format!("<tr>{}</tr>\n", cells.iter().zip(&texts).map(cell).collect::<String>())
    };
    let open = if table.rows.len() <= MOST_OPEN_ROWS { " open" } else { "" };
    let rows: String = table.rows.iter().map(|row| line("td", row)).collect();
    format!(
        "<details{open}>\n<summary>Numbers</summary>\n<div class=\"scroll\" tabindex=\"0\"><table>\n\
         {}{rows}</table></div>\n</details>\n",
        line("th", &table.columns)
    )
}

fn settings(table: &Table) -> String {
    let entry =
        |(name, value): &(String, String)| format!("<dt>{name}</dt><dd>{}</dd>\n", escape(value));
    let entries: String = table.settings.iter().map(entry).collect();
    if entries.is_empty() { entries } else { format!("<h3>Settings</h3>\n<dl>\n{entries}</dl>\n") }
}

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
