//! An experiment's TOML as keys with their levels, each of which knows its line.

use tiny_sort::stable::{sort, sort_by_key};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::keys::{self, NAME, STRATEGIES, TEMPLATES};
use crate::error::{Error, Result, bad_input, ensure, quote};
use crate::game::{Rules, line_of, toml_error};

const GRID: &str = "grid";
/// One value of these is itself a list of numbers.
const LISTS_OF_NUMBERS: [&str; 4] = ["arms", "enter_on", "again_on", "centre_out_on"];

#[derive(Clone)]
pub(super) struct Assignment {
    pub key: String,
    /// There is at least one.
    pub levels: Vec<Level>,
    /// Whether it gets a column.
    pub is_factor: bool,
}

#[derive(Clone)]
pub(super) struct Level {
    pub text: String,
    pub line: usize,
}

pub(super) fn grids(text: &str) -> Result<Vec<Vec<Assignment>>> {
    let document = DeTable::parse(text).map_err(|error| toml_error(text, &error))?;
    let reader = Reader { text };
    let shared = reader.assignments(document.get_ref(), true)?;
    let mut grids = Vec::new();
    for (key, value) in document.get_ref().iter().filter(|(key, _)| plain(key.get_ref()) == GRID) {
        let misshapen = || reader.at(key, bad_input!("begin each grid with the line `[[grid]]`"));
        for grid in value.get_ref().as_array().ok_or_else(misshapen)?.iter() {
            let own =
                reader.assignments(grid.get_ref().as_table().ok_or_else(misshapen)?, false)?;
            let kept =
                shared.iter().filter(|assignment| own.iter().all(|own| own.key != assignment.key));
            let assignments: Vec<Assignment> = kept.chain(&own).cloned().collect();
            check_keys(&own, std::slice::from_ref(&assignments))?;
            check_complete(&assignments, line_of(text, grid.span().start))?;
            grids.push(assignments);
        }
    }
    let has_grids = !grids.is_empty();
    if !has_grids {
        grids.push(shared.clone());
    }
    check_keys(&shared, &grids)?;
    if !has_grids {
        check_complete(&shared, 1)?;
    }
    Ok(grids)
}

/// The names that stand in braces.
pub(super) fn variables(template: &str) -> Vec<String> {
    let names = template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
    names.filter(|name| is_name(name)).map(plain).collect()
}

/// Whether the variable stands anywhere in the template but in a strategy's label.
pub(super) fn is_beyond_labels(template: &str, variable: &str) -> bool {
    let is_label =
        |setting: &&str| setting.split_once('=').is_some_and(|it| plain(it.0) == "label");
    let others = template.split([':', ',']).filter(|setting| !is_label(setting));
    others.flat_map(variables).any(|name| name == variable)
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || "_-".contains(it))
}

pub(super) fn plain(key: &str) -> String {
    key.trim().to_ascii_lowercase().replace('-', "_")
}

fn templates(grid: &[Assignment]) -> impl Iterator<Item = &Level> {
    grid.iter()
        .filter(|assignment| TEMPLATES.contains(&&*assignment.key))
        .flat_map(|assignment| &assignment.levels)
}

/// A key is a setting, a switch, or a variable that some value uses. Any other is a slip.
fn check_keys(assignments: &[Assignment], grids: &[Vec<Assignment>]) -> Result<()> {
    let templates = grids.iter().flat_map(|grid| templates(grid));
    let used: Vec<String> = templates.flat_map(|level| variables(&level.text)).collect();
    for Assignment { key, levels, .. } in assignments {
        if !keys::is_known(key) && !used.contains(key) {
            if let Some(setting) = keys::JOB_SETTINGS.into_iter().find(|it| it == key) {
                let error = bad_input!("`{setting}` is no key of the file: give it with the job");
                return Err(within_lines(error, [&levels[0]]).in_setting(setting));
            }
            let known = keys::known_keys().chain(used.iter().map(String::as_str));
            let error = bad_input!(
                "{}. A variable must stand in braces in `strategies`, `start` or `rules`",
                Error::unknown("key", key, known.collect::<Vec<_>>())
            );
            return Err(within_lines(error, [&levels[0]]));
        }
    }
    Ok(())
}

fn check_complete(grid: &[Assignment], first_line: usize) -> Result<()> {
    ensure!(
        grid.iter().any(|assignment| assignment.key == STRATEGIES),
        "line {first_line}: no strategies are given: add a line such as `strategies = \"greedy,mcts\"`"
    );
    for level in templates(grid) {
        let is_unset = |name: &String| grid.iter().all(|assignment| assignment.key != *name);
        if let Some(name) = variables(&level.text).into_iter().find(is_unset) {
            let error =
                bad_input!("`{{{name}}}` has no value: add a line such as `{name} = [1, 2]`");
            return Err(within_lines(error, [level]));
        }
    }
    Ok(())
}

struct Reader<'a> {
    text: &'a str,
}

impl Reader<'_> {
    fn at<T>(&self, item: &Spanned<T>, error: Error) -> Error {
        error.within(format!("line {}", line_of(self.text, item.span().start)))
    }

    /// They come in the order of the file.
    fn assignments(&self, table: &DeTable, is_top_level: bool) -> Result<Vec<Assignment>> {
        let mut entries: Vec<_> = table.iter().collect();
        sort_by_key(&mut entries, |(key, _)| key.span().start);
        let mut assignments: Vec<Assignment> = Vec::new();
        for (written, value) in entries {
            let key = plain(written.get_ref());
            if is_top_level && key == GRID {
                continue;
            }
            let refuse =
                |reason: &str| Err(self.at(written, bad_input!("{} {reason}", quote(&key))));
            if key == "set" {
                return refuse(
                    "is not needed: give each switch a line of its own, such as `hop = \"off\"`",
                );
            }
            if assignments.iter().any(|assignment| assignment.key == key) {
                return refuse("is set twice: keep one");
            }
            let is_number = |item: &Spanned<DeValue>| item.get_ref().is_integer();
            // As a variable, a later switch keeps the meaning that it had.
            let is_variable =
                Rules::is_newer_than_first_release(&key) && variables(self.text).contains(&key);
            let list = value.get_ref().as_array().filter(|items| {
                items.is_empty()
                    || is_variable
                    || !(LISTS_OF_NUMBERS.contains(&&*key) && items.iter().all(is_number))
            });
            let mut levels: Vec<Level> = Vec::new();
            for item in list.map_or(std::slice::from_ref(value), |items| items) {
                let level = self.level(&key, item)?;
                ensure!(
                    levels.len() < super::MAX_CELLS,
                    "{} lists more than {} values",
                    quote(&key),
                    super::MAX_CELLS
                );
                if levels.iter().any(|earlier| earlier.text == level.text) {
                    return refuse(&format!("lists {} twice: keep one", quote(&level.text)));
                }
                levels.push(level);
            }
            if levels.is_empty() {
                return refuse("is an empty list, so there would be no cells: give it a value");
            }
            assignments.push(Assignment { key, levels, is_factor: list.is_some() });
        }
        // Grids are told apart by their names or, lacking those, by all that they set.
        let is_named = assignments.iter().any(|assignment| assignment.key == NAME);
        for assignment in assignments.iter_mut().filter(|_| !is_top_level) {
            assignment.is_factor |= !is_named || assignment.key == NAME;
        }
        Ok(assignments)
    }

    fn level(&self, key: &str, item: &Spanned<DeValue>) -> Result<Level> {
        let scalar = |item: &Spanned<DeValue>| match item.get_ref() {
            DeValue::String(text) => Ok(text.to_string()),
            DeValue::Integer(_) | DeValue::Float(_) | DeValue::Boolean(_) => {
                Ok(self.text[item.span()].replace('_', ""))
            }
            _ => Err(self.at(
                item,
                bad_input!(
                    "{} takes text, a number, or a list of those. The only section is `[[grid]]`",
                    quote(key)
                ),
            )),
        };
        let text = match item.get_ref().as_array() {
            Some(parts) => {
                let parts: Vec<String> = parts.iter().map(scalar).collect::<Result<_>>()?;
                parts.join(if key == STRATEGIES { "," } else { "+" })
            }
            None => scalar(item)?,
        };
        Ok(Level { text, line: line_of(self.text, item.span().start) })
    }
}

pub(super) fn within_lines<'a>(error: Error, levels: impl IntoIterator<Item = &'a Level>) -> Error {
    within_line_numbers(error, levels.into_iter().map(|level| level.line).collect())
}

fn within_line_numbers(error: Error, mut lines: Vec<usize>) -> Error {
    sort(&mut lines);
    lines.dedup();
    let listed = lines.iter().map(|line| format!("line {line}")).collect::<Vec<_>>().join(", ");
    match error {
        _ if lines.is_empty() => error,
        Error::File { .. } => bad_input!("{listed}: {error}"),
        Error::Setting { name: "luck", .. } => bad_input!("{listed}: {error}"),
        Error::Setting { .. } => error,
        _ => error.within(listed),
    }
}
