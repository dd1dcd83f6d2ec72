//! Lists `strategies/*.rs` as modules, so that a new file is a new bot.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=strategies");
    let mut files = Vec::new();
    for entry in fs::read_dir(Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("strategies"))? {
        let path = entry?.path();
        let is_hidden =
            path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        if path.extension().is_some_and(|extension| extension == "rs") && !is_hidden {
            files.push(path);
        }
    }
    files.sort();

    // Modules are numbered, so that a file may have any name.
    let (mut source, mut bots) = (String::new(), String::new());
    for (number, path) in files.iter().enumerate() {
        writeln!(source, "#[path = {path:?}]\nmod bot{number};")?;
        write!(bots, "bot{number}::BOT, ")?;
    }
    writeln!(source, "const BOTS: [aggravation::strategy::Bot; {}] = [{bots}];", files.len())?;
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("strategies.rs"), source)?)
}
