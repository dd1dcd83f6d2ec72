//! Formulas to begin from.

use std::path::Path;

use super::{Options, Output};
use crate::error::{Result, ensure};
use crate::search::Rollout;
use crate::strategy::{Bot, Catalogue, Spec, formula};

/// All but the first restate a bot that is written in Rust.
const STARTERS: [(&str, &str); 4] = [
    ("starter", include_str!("../../examples/bots/starter.bot")),
    ("greedy", include_str!("../../examples/bots/greedy.bot")),
    ("shortcut", include_str!("../../examples/bots/shortcut.bot")),
    ("heuristic", include_str!("../../examples/bots/heuristic.bot")),
];

/// Writes a formula to edit: a commented starter, or the terms of the strategy `from`, such as
/// `heuristic`. It never replaces a file.
pub fn new_formula(path: &Path, from: Option<&str>) -> Result<()> {
    check_formula_name(path)?;
    let spec = formula_of(from.unwrap_or(STARTERS[0].0), Vec::new())?;
    let text = spec.bot.formula().map(|it| it.text_with(&spec)).unwrap_or_default();

    let mut options = Options::default();
    options.out = Output::File(path.to_owned());
    let files = options.claim_result("", formula::EXTENSION, &options.work()?)?;
    ensure!(path.symlink_metadata().is_err(), "`{}` exists: choose another name", path.display());
    files.finish_with((), text.as_bytes(), Ok(()))?;
    Ok(())
}

/// The formula that a spec names, or one that restates the bot in Rust which it names.
pub(super) fn formula_of(spec: &str, mut own_bots: Vec<Bot>) -> Result<Spec> {
    for (name, text) in STARTERS {
        own_bots.push(Bot::from_formula(name, text)?);
    }
    own_bots.extend_from_slice(formula::built_in());
    let spec = Catalogue::new(own_bots, Vec::new(), Rollout::shared).spec(spec);
    spec.map_err(|error| error.within("no formula to begin from"))
}

pub(super) fn check_formula_name(path: &Path) -> Result<()> {
    ensure!(
        formula::names_file(&path.to_string_lossy()),
        "`{}` cannot be played as a formula: end its name in .{}",
        path.display(),
        formula::EXTENSION
    );
    Ok(())
}
