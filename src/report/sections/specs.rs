//! Short names for the specs in a file, which have every parameter written out.

use std::path::Path;
use std::sync::LazyLock;

use crate::lab::built_in_bots;
use crate::strategy::rollout::{self, ROLLOUT};
use crate::strategy::{Bot, Param, evaluator, syntax};

static BOTS: LazyLock<Vec<Bot>> = LazyLock::new(built_in_bots);

/// A cell that is no sound spec is taken whole.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    syntax::split(text, separator).unwrap_or_else(|_| vec![text])
}

/// One player's spec: its bot, and then its settings.
struct Parts<'a>(Vec<&'a str>);

impl Parts<'_> {
    fn value(&self, key: &str) -> Option<String> {
        let value = self.0[1..].iter().find_map(|it| it.strip_prefix(key)?.strip_prefix('='));
        value.map(syntax::unquoted)
    }

    fn remove(&mut self, key: &str) {
        self.0.retain(|part| part.split_once('=').is_none_or(|(own, _)| own != key));
    }

    /// A `doubt` that `auto` gives follows from the rest.
    fn remove_auto_doubt(&mut self) {
        let budget = self.value(Param::BUDGET.key).and_then(|it| it.parse().ok());
        let auto = self.value(Param::EVALUATOR.key).zip(budget);
        let auto = auto.map(|(name, budget)| evaluator::auto_doubt(&name, budget).to_string());
        if auto.is_some() && self.value(Param::DOUBT.key) == auto {
            self.remove(Param::DOUBT.key);
        }
    }
}

fn rewritten(spec: &str, change: impl Fn(&mut Parts)) -> String {
    let member = |member| {
        let mut parts = Parts(split(member, ':'));
        parts.remove_auto_doubt();
        change(&mut parts);
        parts.0.join(":")
    };
    split(spec, '+').into_iter().map(member).collect::<Vec<_>>().join("+")
}

/// The spec without what follows from its other settings.
pub fn plain(spec: &str) -> String {
    rewritten(spec, |_| {})
}

/// What a bot has in common with itself under other rules, or at another table.
pub fn at_any_table(spec: &str) -> String {
    rewritten(spec, |parts| {
        if parts.value(Param::EVALUATOR.key).is_some_and(|name| evaluator::may_be_auto(&name)) {
            parts.remove(Param::EVALUATOR.key);
        }
    })
}

/// What a bot has in common with itself at other budgets.
pub fn family(spec: &str) -> String {
    rewritten(spec, |parts| {
        let bot = BOTS.iter().find(|bot| bot.name() == parts.0[0]);
        let params = bot.map_or(&[Param::BUDGET][..], |bot| &bot.params);
        let is_budget = |param: &&Param| param.is_effort && **param != Param::DOUBT;
        params.iter().filter(is_budget).for_each(|param| parts.remove(param.key));
        if parts.value(Param::EVALUATOR.key).is_some_and(|name| rollout::is_named(&name)) {
            parts.remove(Param::EVALUATOR.key);
            parts.0.push(&BARE_ROLLOUT);
        }
    })
}

static BARE_ROLLOUT: LazyLock<String> =
    LazyLock::new(|| format!("{}={ROLLOUT}", Param::EVALUATOR.key));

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
pub fn bot_name(spec: &str) -> String {
    let text = syntax::unquoted(split(split(spec, '+')[0], ':')[0]);
    let name = syntax::without_checksum(&text).0;
    Path::new(name).file_stem().map_or(name.into(), |stem| stem.to_string_lossy()).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_has_no_budget() {
        assert_eq!(family("uct:simulations=9:exploration=1"), "uct:exploration=1");
        assert_eq!(family("mcts:budget=9:doubt=0.1:eval='rollout:games=4'"), "mcts:eval=rollout");
        assert_eq!(family("mcts:budget=80:doubt=0.0004:eval=duel"), "mcts:eval=duel");
        assert_eq!(family("mcts:budget=80:doubt=0:eval=duel"), "mcts:doubt=0:eval=duel");
        assert_eq!(family("my.bot@0123abcd:depth=2"), "my.bot@0123abcd:depth=2");
    }

    #[test]
    fn only_the_weights_of_auto_follow_the_table() {
        assert_eq!(at_any_table("learned:eval=quick@0123abcd"), "learned");
        assert_eq!(at_any_table("learned:eval=race"), "learned:eval=race");
    }

    #[test]
    fn a_short_name_keeps_only_what_differs() {
        let all = ["uct:a=1:b=2", "uct:a=1:b=3+uct:a=1:b=3", "bots/my.bot@0123abcd:a=1"];
        let all = all.map(String::from);
        assert_eq!(all.each_ref().map(|spec| short_name(spec, &all)), ["uct:b=2", "uct:b=3", "my"]);
    }
}
