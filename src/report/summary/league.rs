//! A league for people: ratings with costs, and the crosstable.

use tiny_sort::stable::sort_by;

use super::layout::{aligned, grouped, percent};
use super::{SIGNIFICANCE, forfeits, told_apart, widened};
use crate::lab::study::{Cell, Roster, Schedule};
use crate::lab::{LeagueResult, Pair, Rating};
use crate::store::sheet::Unit;

pub(super) fn summary(league: &LeagueResult) -> String {
    let roster = league.study.roster();
    let cells = &league.study.cells;
    let pairs = &league.pairs;
    let mut order: Vec<usize> = (0..roster.bots.len()).collect();
    let rating = |bot: usize| league.ratings[bot].elo.map_or(0.0, |rating| rating.value);
    sort_by(&mut order, |&a, &b| rating(b).total_cmp(&rating(a)));

    let mut parts = vec![
        ratings(&league.ratings, &order),
        grid(roster, pairs, &order),
        explanation(roster, cells),
    ];
    if roster.schedule == Schedule::Field {
        parts.insert(2, neighbours(roster, pairs, &order));
    }
    parts.join("\n\n")
}

fn ratings(ratings: &[Rating], order: &[usize]) -> String {
    let mut header = vec!["", "strategy", "Elo", "95% interval", "effort/decision"];
    header.extend(ratings.iter().any(|it| microseconds(it).is_some()).then_some("µs/decision"));
    let mut rows = vec![header.into_iter().map(String::from).collect()];
    for (rank, &bot) in (1..).zip(order) {
        let member = &ratings[bot];
        let rating = ratings[bot].elo;
        let mut row = vec![
            format!("{rank}"),
            told_apart(
                &member.strategy,
                &member.spec,
                ratings.iter().map(|it| (&*it.strategy, &*it.spec)),
            ),
            rating.map_or(String::new(), |it| format!("{:+.1}", it.value)),
            rating.map_or(String::new(), |it| format!("{:+.1} to {:+.1}", it.low, it.high)),
            member.cost.effort.map_or(String::new(), |effort| Unit::Cost.show(effort)),
        ];
        row.extend(microseconds(member).map(|time| Unit::Cost.show(time)));
        rows.push(row);
    }
    aligned(&rows, 2)
}

fn microseconds(rating: &Rating) -> Option<f64> {
    rating.cost.microseconds.or(rating.time_per_decision.map(|time| time.as_secs_f64() * 1e6))
}

fn find(pairs: &[Pair], bots: [usize; 2]) -> Option<&Pair> {
    let found = pairs.binary_search_by_key(&bots, |pair| pair.bots).ok();
    found.map(|index| &pairs[index]).filter(|pair| pair.games > 0)
}

/// Against a field a bot has one win rate, so the cells then hold its leads.
fn grid(roster: &Roster, pairs: &[Pair], order: &[usize]) -> String {
    let is_field = roster.schedule == Schedule::Field;
    let corner = if is_field { "lead in points over" } else { "win rate against" };
    let names = order.iter().map(|&bot| format!("{} ", roster.bots[bot].label));
    let mut rows = vec![[corner.to_owned()].into_iter().chain(names).collect()];
    for &bot in order {
        let cell = |&other: &usize| match find(pairs, [bot, other]) {
            Some(pair) => {
                let mark = if pair.is_decided { '*' } else { ' ' };
                if is_field {
                    format!("{:+.2}{mark}", 100.0 * pair.difference.value)
                } else {
                    format!("{}{mark}", percent(pair.rates[0]))
                }
            }
            None => String::new(),
        };
        rows.push(
            [roster.bots[bot].label.clone()]
                .into_iter()
                .chain(order.iter().map(cell))
                .collect::<Vec<_>>(),
        );
    }
    aligned(&rows, 1)
}

/// Each candidate's rate, and its lead over the next.
fn neighbours(roster: &Roster, pairs: &[Pair], order: &[usize]) -> String {
    let sentence = |bots: &[usize]| {
        let Pair { rates, difference, .. } = find(pairs, [bots[0], bots[1]])?;
        let [first, second] =
            [0, 1].map(|it| format!("{} ({})", roster.bots[bots[it]].label, percent(rates[it])));
        let [value, low, high] =
            [difference.value, difference.low, difference.high].map(|it| 100.0 * it);
        Some(format!(
            "{first} leads {second} by {value:.2} points, 95% interval {low:.2} to {high:.2}."
        ))
    };
    order.windows(2).filter_map(sentence).collect::<Vec<_>>().join("\n")
}

fn explanation(roster: &Roster, cells: &[Cell]) -> String {
    let games = cells.iter().map(|cell| cell.blocks() * cell.games_per_block()).sum();
    let zero = if roster.schedule == Schedule::Field { "the field" } else { "the mean" };
    let mut lines = vec![format!(
        "From {} games. Elo has {zero} at 0. A * marks a difference with p < {SIGNIFICANCE} after Holm's correction.",
        grouped(games)
    )];
    lines.extend(super::run::missed_precision(cells));
    let standings: Vec<_> = cells
        .iter()
        .flat_map(|cell| (0..cell.headings.len()).map(|table| cell.standings(table)))
        .collect();
    let unfinished: u64 = standings.iter().map(|table| table[0].unfinished).sum();
    if unfinished > 0 {
        lines.push(format!("{} games reached max_rolls: the CSV says whose.", grouped(unfinished)));
    }
    let tables = cells.iter().flat_map(|cell| cell.headings.iter().zip(&cell.counts.tallies));
    let (savings, harms): (Vec<_>, Vec<_>) = tables
        .filter_map(|(heading, tally)| Some((heading, tally.saving()?)))
        .partition(|it| it.1 >= 1.0);
    if let Some(most) = savings.iter().map(|it| it.1).reduce(f64::max) {
        lines.push(format!("Luck is taken out of the rates. Without that, a table would need up to {most:.1} times the games."));
    }
    if let Some((heading, saving)) = harms.iter().min_by(|a, b| a.1.total_cmp(&b.1)) {
        let worst = heading.labels.join(" against ");
        let what = match harms.len() {
            1 => format!("the interval of {worst}"),
            count => format!("the intervals of {count} tables, most of all {worst},"),
        };
        lines.push(widened(&what, *saving));
    }
    let forfeited = forfeits(cells);
    lines.extend((!forfeited.is_empty()).then(|| "Forfeits count as losses in the ratings. A difference that they may have made gets no *.".to_owned()));
    lines.extend(forfeited);
    lines.join("\n")
}
