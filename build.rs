//! Lists `strategies/*.rs` as modules and `strategies/*.bot` as formulas, so that a new file is a new bot.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=strategies");
    // The vector kernels are inlined only where an optimiser will shrink their stack frames.
    println!("cargo::rustc-check-cfg=cfg(optimised)");
    if env::var("OPT_LEVEL")? != "0" {
        println!("cargo::rustc-cfg=optimised");
    }

    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("strategies"))? {
        let path = entry?.path();
        let is_hidden =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        if !is_hidden {
            files.push(path);
        }
    }
    files.sort();
    let ending_in = |ending: &'static str| {
        files.iter().filter(move |it| it.extension().is_some_and(|it| it == ending))
    };
    let out = PathBuf::from(env::var("OUT_DIR")?);

    let mut formulas = String::new();
    for path in ending_in("bot") {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        write!(formulas, "({name:?}, {:?}), ", fs::read_to_string(path)?)?;
    }
    fs::write(
        out.join("formulas.rs"),
        format!("const BUILT_IN: &[(&str, &str)] = &[{formulas}];"),
    )?;

    // Modules are numbered, so that a file may have any name.
    let mut source = String::new();
    let mut bots = String::new();
    for (number, path) in ending_in("rs").enumerate() {
        writeln!(source, "#[path = {path:?}]\nmod bot{number};")?;
        write!(bots, "bot{number}::BOT, ")?;
    }
    writeln!(source, "const BOTS: &[aggravation::strategy::Bot] = &[{bots}];")?;
    Ok(fs::write(out.join("strategies.rs"), source)?)
}
