//! Joins measures into pieces: expressions that tell the moves of a decision apart.

use super::measures::{Extent, Measure};
use super::vocabulary::Term;

/// Whose marbles a piece is about, and what it makes of them.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    Own,
    Victim,
    Rivals,
    Teammates,
    AnyOwn,
    BestOwn,
    Moved,
}

/// Every piece that has one or two of these measures of a marble. For a card, none multiplies two amounts.
pub(super) fn of_marbles(measures: &[&Measure], is_card: bool) -> Vec<Term> {
    let mut pieces = Vec::new();
    for (index, &first) in measures.iter().enumerate() {
        let pairs = measures[index..].iter().filter(|second| second.is_condition || !is_card);
        let pairs = pairs.map(|&second| vec![first, second]);
        for factors in [vec![first]].into_iter().chain(pairs) {
            let scopes = Scope::ALL.into_iter().filter(|scope| scope.takes(&factors));
            pieces.extend(scopes.map(|scope| scope.piece(&factors)));
        }
    }
    pieces
}

pub(super) fn of_move(measure: &Measure) -> Term {
    Term {
        name: measure.name.to_owned(),
        words: measure.words.to_owned(),
        expression: as_factor(measure.expression, measure.is_condition),
        length: measure.expression.matches('.').count().min(2) as f64 * 0.75,
    }
}

/// A comparison needs brackets to be multiplied.
fn as_factor(expression: &str, is_condition: bool) -> String {
    match is_condition && expression.contains(' ') {
        true => format!("({expression})"),
        false => expression.to_owned(),
    }
}

impl Scope {
    const ALL: [Self; 7] = [
        Self::Own,
        Self::Victim,
        Self::Rivals,
        Self::Teammates,
        Self::AnyOwn,
        Self::BestOwn,
        Self::Moved,
    ];

    /// Amounts come before conditions among the factors.
    fn takes(self, factors: &[&Measure]) -> bool {
        let looking_at = |extent: Extent| factors.iter().filter(|it| it.looks_at == extent).count();
        if let [first, second] = factors {
            let is_idle_repeat = first.is_condition && first.name == second.name;
            // Two conditions on the place alone say little more than one.
            let are_both_places = first.is_condition && looking_at(Extent::Place) == 2;
            if is_idle_repeat || are_both_places || looking_at(Extent::Company) == 2 {
                return false;
            }
        }
        let is_single = factors.len() == 1;
        match self {
            Self::Own => true,
            Self::Victim => looking_at(Extent::Company) == 0 || is_single,
            Self::Rivals | Self::Teammates => factors.iter().any(|it| it.is_of_others_too),
            Self::AnyOwn => is_single && factors[0].is_condition,
            Self::BestOwn => is_single && !factors[0].is_condition,
            Self::Moved => is_single && looking_at(Extent::Company) == 0,
        }
    }

    fn piece(self, factors: &[&Measure]) -> Term {
        let (prefix, subject, length) = match self {
            Self::Own => ("", "each own marble", 0.0),
            Self::Victim => ("capture_", "capturing a marble", 0.1),
            Self::Rivals => ("rival_", "each rival marble", 0.2),
            Self::Teammates => ("teammate_", "each marble of a teammate", 0.2),
            Self::AnyOwn => ("any_", "having any marble", 0.3),
            Self::BestOwn => ("most_", "", 0.8),
            Self::Moved => ("moving_", "moving a marble", 0.6),
        };
        let name = match factors {
            [a, b] if a.name == b.name => format!("{}_squared", a.name),
            [a, b] if a.is_condition => format!("{}_and_{}", a.name, b.name),
            [a, b] if b.is_condition => format!("{}_if_{}", a.name, b.name),
            _ => joined(factors.iter().map(|it| it.name), "_times_"),
        };

        let conditions = || factors.iter().filter(|it| it.is_condition);
        let amounts = || factors.iter().filter(|it| !it.is_condition);
        let that = joined(conditions().map(|it| it.words), " and ");
        let times = match factors {
            [a, b] if a.name == b.name => format!("the square of {}", a.words),
            _ => joined(amounts().map(|it| it.words), ", times "),
        };
        let mut words = subject.to_owned();
        words.extend((!that.is_empty()).then(|| format!(" that {that}")));
        words.extend((!times.is_empty()).then(|| format!(", times {times}")));
        if self == Self::BestOwn {
            words = format!("the one own marble that scores most here, times {times}");
        }

        let length_of = |measure: &&Measure| match measure.looks_at {
            Extent::Company => 1.75,
            _ if measure.is_function => 1.4,
            _ => 1.0,
        };
        Term {
            name: format!("{prefix}{name}"),
            words,
            expression: self.expression(factors),
            length: length + factors.iter().map(length_of).sum::<f64>(),
        }
    }

    fn expression(self, factors: &[&Measure]) -> String {
        let asked = |measure: &Measure, marble: &str| match measure.function() {
            Some(function) => format!("{function}({marble})"),
            None => measure.expression.replace("marble", marble),
        };
        let product = |marble: &str| {
            let factor = |it: &&Measure| as_factor(&asked(it, marble), it.is_condition);
            joined(factors.iter().map(factor), " * ")
        };
        let over = |function: &str, marbles: &str| {
            let each: Vec<String> = factors.iter().map(|it| asked(it, "marble")).collect();
            match (&each[..], factors[factors.len() - 1].is_condition) {
                ([first, second], true) if factors[0].is_condition => {
                    format!("{function}({first} and {second} {marbles})")
                }
                ([amount, test], true) => format!("{function}({amount} {marbles} if {test})"),
                _ => format!("{function}({} {marbles})", each.join(" * ")),
            }
        };
        match self {
            Self::Own => over("sum", "for marble in own"),
            Self::Victim => format!("move.hit * {}", product("move.victim")),
            Self::Rivals => over("sum", "for rival in rivals for marble in rival.marbles"),
            Self::Teammates => over("sum", "for mate in teammates for marble in mate.marbles"),
            Self::AnyOwn => over("any", "for marble in own"),
            Self::BestOwn => over("max", "for marble in own"),
            Self::Moved => product("move.source"),
        }
    }
}

fn joined(parts: impl Iterator<Item = impl Into<String>>, joint: &str) -> String {
    parts.map(Into::into).collect::<Vec<String>>().join(joint)
}
