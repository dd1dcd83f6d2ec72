//! The tables and the method of each section, as LaTeX to `\input`.

use super::sections::{Section, Table};

/// A table cannot run over a page, so a longer one is cut into several.
const MAX_ROWS: usize = 40;
/// The last columns of a table that is wider than the text would fall off the page.
const SHRINK_TO_FIT: &str = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}";

/// LaTeX holds back only 52 tables, so they are put out after this many.
const MAX_WAITING: usize = 16;
/// pdfLaTeX has many Latin letters only in the encoding T1, and stops at a letter that it lacks. That
/// one is then shown by its number. The newer engines need neither help.
const MACROS: &str = r"\ProvideDocumentCommand{\simlatin}{m}{{\ifdefined\Umathcode\else\fontencoding{T1}\selectfont\fi#1}}
\ProvideDocumentCommand{\simletter}{mm}{\ifdefined\Umathcode#1\else\ifcsname u8:\detokenize{#1}\endcsname#1\else[U+#2]\fi\fi}";
const LAST_LATIN: char = '\u{24f}';

pub fn document(title: Option<&str>, sections: &[Section]) -> String {
    let mut parts = Vec::from_iter(title.map(|title| format!("\\section*{{{}}}", escaped(title))));
    let mut floats = 0;
    for Section { kind, file, table, tables, methods, .. } in sections {
        parts.push(format!("\\subsection*{{{}: {}}}", kind.name(), escaped(file)));
        parts.extend(
            table.warnings.iter().map(|warning| format!("\\textbf{{{}}}", escaped(warning))),
        );
        for table in tables {
            for rows in table.rows.chunks(MAX_ROWS) {
                parts.push(tabular(table, rows));
                floats += 1;
                parts.extend((floats % MAX_WAITING == 0).then(|| r"\clearpage".to_owned()));
            }
        }
        for method in methods {
            parts.push(escaped(&method.text));
            parts.extend(method.command.iter().map(|command| typed(command)));
        }
    }
    let body = parts.join("\n\n");
    let macros = if body.is_ascii() { String::new() } else { format!("{MACROS}\n") };
    format!("% Needs \\usepackage{{graphicx}}.\n{macros}\n{body}\n")
}

fn tabular(Table { caption, header, text_columns, .. }: &Table, rows: &[Vec<String>]) -> String {
    let cell = |(column, text): (usize, &String)| match column < *text_columns {
        true => escaped(text),
        false => text
            .split(' ')
            .map(|word| {
                word.strip_prefix('-').map_or(escaped(word), |size| format!("$-${}", escaped(size)))
            })
            .collect::<Vec<_>>()
            .join(" "),
    };
    // After `\\`, a row that begins with a star would lose it.
    let line = |cells: &Vec<String>| {
        format!("{{}}{} \\\\\n", cells.iter().enumerate().map(cell).collect::<Vec<_>>().join(" & "))
    };
    let columns: String =
        (0..header.len()).map(|column| if column < *text_columns { 'l' } else { 'r' }).collect();
    format!(
        "\\begin{{table}}[htbp]\n\\centering\\small\n\\caption{{{}}}\n{SHRINK_TO_FIT}{{%\n\\begin{{tabular}}{{{columns}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}}}\n\\end{{table}}",
        escaped(caption),
        line(header),
        rows.iter().map(line).collect::<String>()
    )
}

/// Sets it in a typewriter's font, with straight quotes, and free to break after a separator.
fn typed(command: &str) -> String {
    let letter = |letter: char| match letter {
        '\'' => "\\textquotesingle{}".to_owned(),
        ':' | ',' | '+' => format!("{letter}\\allowbreak{{}}"),
        '-' => "-{}".to_owned(),
        '\\' | '{' | '}' | '_' | '^' | '~' | '"' => format!("\\symbol{{{}}}", u32::from(letter)),
        _ => escaped(&letter.to_string()),
    };
    format!(
        "\\begin{{flushleft}}\\small\\ttfamily\n{}\n\\end{{flushleft}}",
        command.chars().map(letter).collect::<String>()
    )
}

fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '<' => "\\textless{}".to_owned(),
        '>' => "\\textgreater{}".to_owned(),
        '|' => "\\textbar{}".to_owned(),
        '`' => "\\textasciigrave{}".to_owned(),
        '"' => "\\texttt{\\symbol{34}}".to_owned(),
        _ if letter.is_control() => " ".to_owned(),
        _ if letter.is_ascii() => letter.to_string(),
        _ => {
            let guarded = format!("\\simletter{{{letter}}}{{{:04X}}}", u32::from(letter));
            if letter <= LAST_LATIN { format!("\\simlatin{{{guarded}}}") } else { guarded }
        }
    };
    // Two hyphens would become a dash.
    text.chars().map(letter).collect::<String>().replace(concat!("-", "-"), "-{}-{}")
}
