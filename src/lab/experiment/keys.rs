//! The keys that an experiment may have.

use crate::game::Rules;

pub(super) const STRATEGIES: &str = "strategies";
pub(super) const NAME: &str = "name";
const TABLE_KEYS: [&str; 6] = [STRATEGIES, "players", "team_size", "arms", "start", "rules"];
pub(super) const RUN_KEYS: [&str; 7] = ["games", "precision", "seed", "dice", "by", "luck", NAME];
/// These are settings of the request, as they hold for all cells.
pub(super) const JOB_SETTINGS: [&str; 2] = ["measures", "timing"];
/// The keys in whose values `{variable}` is filled in.
pub(super) const TEMPLATES: [&str; 3] = [STRATEGIES, "start", "rules"];

/// `arms` is the arms in use, as in a run. The board's are set by `rules = "czech:arms=4"`.
pub(super) fn switches() -> impl Iterator<Item = &'static str> {
    Rules::keys().filter(|key| !TABLE_KEYS.contains(key))
}

pub(super) fn known_keys<'a>() -> impl Iterator<Item = &'a str> {
    TABLE_KEYS.into_iter().chain(RUN_KEYS).chain(switches()).map(|key| -> &'a str { key })
}

pub(super) fn is_known(key: &str) -> bool {
    known_keys().any(|known| known == key)
}
