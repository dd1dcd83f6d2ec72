//! Imports point one way: `docs/architecture.md` draws this order.
#![allow(clippy::unwrap_used)] // Helpers fail a test just as the test itself would.

use std::fs;
use std::path::{Path, PathBuf};

/// Each module may use only those before it.
const ORDER: [&str; 15] = [
    "error", "system", "game", "stats", "eval", "store", "solver", "strategy", "engine", "search",
    "lab", "analysis", "env", "report", "cli",
];
const TOP: [&str; 3] = ["fuzz", "lib", "main"];

const HOMES: [(&str, &[&str]); 8] = [
    ("rayon", &["system", "eval", "solver", "lab", "analysis"]),
    ("statrs", &["stats"]),
    ("csv", &["store"]),
    ("cmaes", &["lab"]),
    ("plotters", &["report"]),
    ("maud", &["report"]),
    ("clap", &["cli"]),
    ("indicatif", &["cli"]),
];

fn sources(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(entries) => entries.flat_map(|entry| sources(entry.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// Each file's module and its code, without comments and tests.
fn modules() -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let is_code = |file: &PathBuf| file.extension().unwrap() == "rs" && !file.ends_with("tests.rs");
    let read = |file: PathBuf| {
        let first = file.strip_prefix(&root).unwrap().iter().next().unwrap();
        let module = first.to_str().unwrap().trim_end_matches(".rs").to_owned();
        let text = fs::read_to_string(&file).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        (module, file, code.filter(|line| !line.trim_start().starts_with("//")).collect())
    };
    sources(root.clone()).into_iter().filter(is_code).map(read).collect()
}

#[test]
fn no_module_uses_a_later_one() {
    for (module, file, code) in modules().into_iter().filter(|it| !TOP.contains(&&*it.0)) {
        let rank = ORDER.iter().position(|&name| name == module);
        let rank = rank.unwrap_or_else(|| panic!("give `{module}` its place in the order"));
        let lists = code.split("crate::{").skip(1).map(|rest| rest.split('}').next().unwrap());
        for later in ORDER[rank + 1..].iter().chain(&TOP) {
            let is_listed = lists.clone().any(|list| list.split(',').any(|it| it.trim() == *later));
            let is_named =
                [":", ";"].iter().any(|end| code.contains(&format!("crate::{later}{end}")));
            assert!(!is_listed && !is_named, "{} uses `{later}`", file.display());
        }
    }
}

#[test]
fn each_library_stays_in_its_home() {
    for (module, file, code) in modules() {
        for (library, homes) in HOMES {
            let is_at_home = homes.contains(&&*module) || !code.contains(&format!("{library}::"));
            assert!(is_at_home, "{} uses `{library}`", file.display());
        }
    }
}

#[test]
fn only_the_command_line_names_flags() {
    for (module, file, code) in modules().into_iter().filter(|it| !it.1.ends_with("browser.rs")) {
        let names_flag = code.split("--").skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
        assert!(module == "cli" || !names_flag, "{} names a flag", file.display());
    }
}

#[test]
fn nothing_is_hidden_but_public() {
    for (_, file, code) in modules() {
        assert!(!code.contains("doc(hidden)"), "{} hides a public item", file.display());
    }
}
