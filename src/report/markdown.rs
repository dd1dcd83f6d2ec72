//! The tables and the method of each section, as Markdown.

use super::sections::{Section, Table};

pub fn document(title: Option<&str>, sections: &[Section]) -> String {
    let mut parts = Vec::from_iter(title.map(|title| format!("# {}", escaped(title))));
    for Section { kind, file, table, tables, methods, .. } in sections {
        parts.push(format!("## {}: {}", kind.name(), escaped(file)));
        parts.extend(table.warnings.iter().map(|warning| format!("**{}**", escaped(warning))));
        parts.extend(tables.iter().flat_map(|table| [grid(table), escaped(&table.caption)]));
        for method in methods {
            parts.push(escaped(&method.text));
            // Indented, so that nothing in it can end the block.
            parts.extend(method.command.iter().map(|command| format!("    {command}")));
        }
    }
    parts.join("\n\n") + "\n"
}

fn grid(Table { header, rows, text_columns, .. }: &Table) -> String {
    let line = |cells: &Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| escaped(cell)).collect::<Vec<_>>().join(" | "))
    };
    let rule =
        (0..header.len()).map(|column| if column < *text_columns { ":---|" } else { "---:|" });
    let lines = [line(header), format!("|{}", rule.collect::<String>())];
    lines.into_iter().chain(rows.iter().map(line)).collect::<Vec<_>>().join("\n")
}

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '<' => "&lt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '#' | '~' | '$' | '^' | '@' => {
            format!("\\{letter}")
        }
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}
