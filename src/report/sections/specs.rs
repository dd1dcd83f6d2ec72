//! Short names for the specs in a file, which have every parameter written out.

use std::path::Path;
use std::sync::LazyLock;

use crate::lab::built_in_bots;
use crate::strategy::rollout::{self, ROLLOUT};
use crate::strategy::{Param, syntax};

/// The keys by which the built-in bots buy strength with time.
static BUDGETS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let params = built_in_bots().into_iter().flat_map(|bot| bot.params.into_owned());
    params.filter(|param| param.is_effort).map(|param| param.key).collect()
});

/// A cell that is no sound spec is taken whole.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    syntax::split(text, separator).unwrap_or_else(|_| vec![text])
}

/// The spec without the settings for whose keys `is_dropped` holds. A formula's parameters all stay.
pub fn without(spec: &str, is_dropped: impl Fn(&str) -> bool) -> String {
    let member = |member: &str| {
        let mut parts = split(member, ':');
        if syntax::without_checksum(&syntax::unquoted(parts[0])).1.is_none() {
            parts.retain(|part| !part.split_once('=').is_some_and(|(key, _)| is_dropped(key)));
        }
        parts.join(":")
    };
    split(spec, '+').into_iter().map(member).collect::<Vec<_>>().join("+")
}

/// What a bot has in common with itself at other budgets.
pub fn family(spec: &str) -> String {
    let key = Param::EVALUATOR.key;
    let mut family = without(spec, |key| BUDGETS.contains(&key));
    for setting in split(spec, '+').into_iter().flat_map(|member| split(member, ':')) {
        let evaluator = setting.strip_prefix(key).and_then(|rest| rest.strip_prefix('='));
        if evaluator.is_some_and(|name| rollout::is_named(&syntax::unquoted(name))) {
            family = family.replace(setting, &format!("{key}={ROLLOUT}"));
        }
    }
    family
}

/// A spec's bot, with only those settings in which it differs from its namesakes among `all`.
pub fn short_name(spec: &str, all: &[String]) -> String {
    let others: Vec<Vec<&str>> =
        all.iter().flat_map(|spec| split(spec, '+')).map(|member| split(member, ':')).collect();
    let member = |member: &str| {
        let parts = split(member, ':');
        let name = bot_name(parts[0]);
        let namesakes = others.iter().filter(|other| bot_name(other[0]) == name);
        let differs = |part: &&str| namesakes.clone().any(|other| !other.contains(part));
        let first = if differs(&parts[0]) { parts[0] } else { &name };
        let settings = parts[1..].iter().copied().filter(differs);
        [first].into_iter().chain(settings).collect::<Vec<_>>().join(":")
    };
    let mut members: Vec<String> = split(spec, '+').into_iter().map(member).collect();
    members.dedup();
    members.join("+")
}

/// A formula's name loses its folder, its ending and its checksum.
fn bot_name(first_part: &str) -> String {
    let text = syntax::unquoted(first_part);
    let name = syntax::without_checksum(&text).0;
    Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_has_no_budget() {
        assert_eq!(family("uct:simulations=9:exploration=1"), "uct:exploration=1");
        assert_eq!(family("mcts:budget=9:doubt=0:eval='rollout:games=4'"), "mcts:eval=rollout");
        assert_eq!(family("my.bot@0123abcd:depth=2"), "my.bot@0123abcd:depth=2");
    }

    #[test]
    fn a_short_name_keeps_only_what_differs() {
        let all = ["uct:a=1:b=2", "uct:a=1:b=3+uct:a=1:b=3", "bots/my.bot@0123abcd:a=1"];
        let all = all.map(String::from);
        assert_eq!(all.each_ref().map(|spec| short_name(spec, &all)), ["uct:b=2", "uct:b=3", "my"]);
    }
}
