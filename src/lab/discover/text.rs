//! Writes terms as a formula.

use std::collections::{BTreeMap, BTreeSet};

use super::measures::{OF_MARBLE, SITUATIONS};
use super::vocabulary::{EARLIER_SCORE, Term};
use crate::game::Game;

/// A line of code that would be longer than this is broken.
const WIDTH: usize = 88;
/// The lists that terms go through, each with its expression.
const LISTS: [(&str, &str); 3] = [
    ("own", "move.after.marbles"),
    ("rivals", "move.after.rivals"),
    ("teammates", "move.after.teammates"),
];

/// The formula to which terms are added.
pub(super) struct Earlier {
    pub text: String,
    /// The names that it defines, in lower case, as parameters must differ by more than their case.
    pub names: BTreeSet<String>,
}

pub(super) struct Writer {
    pub earlier: Option<Earlier>,
    /// The numbers of the game that measures name.
    numbers: [(&'static str, usize); 2],
}

impl Writer {
    pub fn new(game: &Game, earlier: Option<Earlier>) -> Self {
        let stars = ("STARS", game.board().stars().len());
        let marbles = ("MARBLES", game.rules().marbles.into());
        Self { earlier, numbers: [stars, marbles] }
    }

    /// The name itself, or with a number if the earlier formula has taken it.
    pub fn free_name(&self, name: &str) -> String {
        let is_free =
            |name: &String| self.earlier.iter().all(|it| !it.names.contains(&name.to_lowercase()));
        let numbered = (2..).map(|number| format!("{name}_{number}"));
        [name.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default()
    }

    /// The formula whose score is this one expression.
    pub fn lone(&self, expression: &str) -> String {
        let term = Term {
            name: "weight".to_owned(),
            words: String::new(),
            expression: expression.to_owned(),
            length: 0.0,
        };
        self.formula("", &[(term, 1.0)])
    }

    /// The formula whose score is the weighted sum of the terms. `title` says what it is.
    pub fn formula(&self, title: &str, terms: &[(Term, f64)]) -> String {
        let used = words_in_use(terms);
        let earlier = self.earlier.as_ref().filter(|_| used.contains(EARLIER_SCORE));
        let mut spellings = BTreeMap::new();
        // An earlier discovery may have written the very same definition.
        let is_there =
            |lines: &str| earlier.is_some_and(|it| it.text.contains(&format!("\n{lines}")));
        let mut text = String::new();
        if let Some(earlier) = earlier {
            text += &earlier.text;
            text += if text.ends_with('\n') { "\n\n" } else { "\n\n\n" };
        }
        text += &format!("# {title}\n");
        if earlier.is_some() {
            let name = self.free_name(EARLIER_SCORE);
            text += &format!("{name} = score\n");
            spellings.insert(EARLIER_SCORE.to_owned(), name);
        }
        for (Term { name, words, .. }, weight) in terms {
            let name = self.free_name(name);
            let bound = bound(*weight);
            text += &format!("{name} = param({weight}, -{bound}, {bound})  # {words}\n");
        }
        for (constant, number) in self.numbers.into_iter().filter(|it| used.contains(it.0)) {
            let line = |name: &str| format!("{name} = {number}\n");
            if !is_there(&line(constant)) {
                let name = self.free_name(constant);
                text += &line(&name);
                spellings.insert(constant.to_owned(), name);
            }
        }

        for measure in OF_MARBLE {
            let Some(function) = measure.function().filter(|it| used.contains(&**it)) else {
                continue;
            };
            let body = wrapped(&respelt(measure.expression, &spellings));
            let definition = |name: &str| format!("def {name}(marble):\n    return {body}\n");
            if !is_there(&definition(&function)) {
                let name = self.free_name(&function);
                text += &format!("\n\n{}", definition(&name));
                spellings.insert(function, name);
            }
        }
        text + "\n\n" + &self.score(terms, &used, &spellings)
    }

    fn score(
        &self,
        terms: &[(Term, f64)],
        used: &BTreeSet<&str>,
        spellings: &BTreeMap<String, String>,
    ) -> String {
        let mut text = "def score(move):\n".to_owned();
        text +=
            "    # `move.after` is the player after the move, and `me` is the player before it.\n";
        let situations = SITUATIONS.iter().map(|it| (it.name, it.expression));
        for (name, expression) in LISTS.into_iter().chain(situations) {
            let line = || format!("    {name} = {}\n", respelt(expression, spellings));
            text.extend(used.contains(name).then(line));
        }
        text += "    return (\n";
        for (index, (term, _)) in terms.iter().enumerate() {
            let sign = if index == 0 { "" } else { "+ " };
            let name = self.free_name(&term.name);
            let line = format!("        {sign}{name} * {}", respelt(&term.expression, spellings));
            let piece = generator_call(&line).or(line.find("move.hit * "));
            text += &match piece.filter(|_| line.len() > WIDTH) {
                Some(call) => {
                    format!("{}\n            * {}\n", &line[..call - " * ".len()], &line[call..])
                }
                None => line + "\n",
            };
        }
        text + "    )\n"
    }
}

/// Those of the terms, and of the situations and functions that they need.
fn words_in_use(terms: &[(Term, f64)]) -> BTreeSet<&str> {
    let mut used: BTreeSet<&str> = terms.iter().flat_map(|(it, _)| words(&it.expression)).collect();
    let situations = SITUATIONS.iter().map(|it| (Some(it.name.to_owned()), it));
    for (name, measure) in situations.chain(OF_MARBLE.iter().map(|it| (it.function(), it))) {
        if name.is_some_and(|name| used.contains(&*name)) {
            used.extend(words(measure.expression));
        }
    }
    used
}

/// Cuts an expression into names with their attributes, and single signs.
fn words(expression: &str) -> impl Iterator<Item = &str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte);
    let runs = expression.as_bytes().chunk_by(move |a, b| is_in_name(a) && is_in_name(b));
    runs.filter_map(|run| str::from_utf8(run).ok())
}

fn respelt(expression: &str, spellings: &BTreeMap<String, String>) -> String {
    words(expression).map(|word| spellings.get(word).map_or(word, String::as_str)).collect()
}

/// Where the first call of a function over a generator begins.
fn generator_call(expression: &str) -> Option<usize> {
    let calls = ["any(", "all(", "sum(", "max("].into_iter();
    calls.filter_map(|call| expression.find(call)).min().filter(|_| expression.contains(" for "))
}

/// A long body gets a line for each clause of its generator, or else for each of its cases.
fn wrapped(body: &str) -> String {
    if "    return ".len() + body.len() <= WIDTH {
        return body.to_owned();
    }
    let Some((call, close)) = generator_call(body).zip(body.rfind(')')) else {
        return format!("(\n        {}\n    )", body.replace(" else ", "\n        else "));
    };
    let open = call + "any(".len();
    let clauses = body[open..close].replace(" for ", "\n        for ");
    let clauses = clauses.replace(" if ", "\n        if ");
    format!("{}\n        {clauses}\n    {}", &body[..open], &body[close..])
}

/// A round limit for a parameter, which leaves room to tune it.
fn bound(weight: f64) -> f64 {
    let round = (-9..=12).flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}")));
    let mut round = round.filter_map(|text| text.parse().ok());
    let wanted = if weight == 0.0 { 1.0 } else { 3.0 * weight.abs() };
    round.find(|&bound| bound >= wanted).unwrap_or(wanted)
}
