//! A league's ratings, and the comparison of each pair of bots.

use std::time::Duration;

use tiny_sort::stable::sort_by_key;

use crate::lab::Cost;
use crate::lab::study::{Cell, Heading, Member, Schedule, Study, Tally, Until, survives_forfeits};
use crate::stats::{Estimate, Meeting, SIGNIFICANCE, Scores, Stopping, holm, ratings};
use crate::store::sheet::{Datum, Row, column};

/// Any number of seats that one bot can have divides this, so its wins per seat are whole.
const PARTS: i64 = 60;

/// What a [`League`](super::League) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LeagueResult {
    /// In the order in which the strategies were listed.
    pub ratings: Vec<Rating>,
    /// Every ordered pair, by its first bot and then its second.
    pub pairs: Vec<Pair>,
    pub(crate) study: Study,
}

/// One strategy of a league.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rating {
    /// Its label.
    pub strategy: String,
    /// It has every parameter written out.
    pub spec: String,
    /// The mean, or the field, is at 0. It is `None` until the games link all the strategies.
    pub elo: Option<Estimate>,
    /// The positions that its evaluator judges for one decision.
    pub evaluations: f64,
    /// Its effort for one decision, and with [timing](super::League::timing) its CPU time.
    pub cost: Cost,
    /// Its CPU time on this machine. Without timing this is a rough figure, and is `None` after a merge or
    /// for a slow bot.
    pub time_per_decision: Option<Duration>,
}

/// Two strategies, over the games that both played, or played against the field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pair {
    /// Their places among the ratings.
    pub bots: [usize; 2],
    /// The games behind the rates.
    pub games: u64,
    /// The win rate of one seat of each.
    pub rates: [f64; 2],
    /// The first rate less the second.
    pub difference: Estimate,
    /// Of the claim that they are equally strong.
    pub p_value: f64,
    /// The same after Holm's correction for all pairs.
    pub p_holm: f64,
    /// Whether one of them is shown to play better: `p_holm` is below 0.05, they are no copies of one
    /// strategy, and forfeits cannot account for the difference.
    pub is_decided: bool,
    /// The games that each forfeited.
    pub faults: [u64; 2],
    /// The games of each that reached `max_rolls`.
    pub unfinished: [u64; 2],
}

/// A pair's block scores, in [`PARTS`] of a win.
#[derive(Default)]
struct PairScores {
    lead: Scores,
    wins: [i128; 2],
    faults: [u64; 2],
    unfinished: [u64; 2],
}

impl PairScores {
    /// Adds what one of the two did as these entrants.
    fn add_seats(&mut self, which: usize, tally: &Tally, seats: &[(usize, i64)]) {
        let by_side = |entrant: usize| tally.entrants[entrant].by_side.iter();
        for &(entrant, weight) in seats {
            self.wins[which] += tally.scores().sums[entrant] * i128::from(weight);
            self.faults[which] += by_side(entrant).map(|sums| sums.faults).sum::<u64>();
        }
        self.unfinished[which] += by_side(0).map(|sums| sums.unfinished).sum::<u64>();
    }

    fn at_shared_tables(pair: [usize; 2], tables: &[Vec<usize>], cells: &[Cell]) -> Self {
        let mut scores = Self::default();
        let shared = tables
            .iter()
            .zip(cells)
            .filter(|(table, _)| pair.iter().all(|bot| table.contains(bot)));
        for (table, cell) in shared {
            let [own, others]: [Vec<(usize, i64)>; 2] = pair.map(|bot| {
                let seats = (0..table.len()).filter(|&entrant| table[entrant] == bot);
                seats
                    .clone()
                    .map(|entrant| (entrant, PARTS / seats.clone().count() as i64))
                    .collect()
            });
            let tally = &cell.counts.tallies[0];
            scores.add_seats(0, tally, &own);
            scores.add_seats(1, tally, &others);
            let against = others.iter().map(|&(entrant, weight)| (entrant, -weight));
            scores.lead +=
                tally.scores().weighted(&own.into_iter().chain(against).collect::<Vec<_>>());
        }
        scores
    }

    fn against_field([bot, other]: [usize; 2], cell: &Cell) -> Self {
        let lead = cell.counts.candidates.weighted(&[(bot, PARTS), (other, -PARTS)]);
        let mut scores = Self { lead, ..Self::default() };
        scores.add_seats(0, &cell.counts.tallies[bot], &[(0, PARTS)]);
        scores.add_seats(1, &cell.counts.tallies[other], &[(0, PARTS)]);
        scores
    }

    /// `win` is what one scores in the tallies.
    fn pair(self, bots: [usize; 2], sides: usize, win: i64) -> Pair {
        let best = PARTS * win * sides as i64;
        let games = self.lead.blocks * sides as u64;
        let p_value = self.lead.p_value(-best, best, 0.0);
        Pair {
            bots,
            games,
            rates: self.wins.map(|wins| {
                (wins as f64 / (PARTS * win) as f64 / games.max(1) as f64).clamp(0.0, 1.0)
            }),
            difference: self.lead.estimate(-best, best),
            p_value,
            p_holm: p_value,
            is_decided: false,
            faults: self.faults,
            unfinished: self.unfinished,
        }
    }
}

impl Pair {
    /// As the second bot sees it.
    fn reversed(self) -> Self {
        fn swapped<T>([a, b]: [T; 2]) -> [T; 2] {
            [b, a]
        }

        Self {
            bots: swapped(self.bots),
            rates: swapped(self.rates),
            difference: self.difference.negated(),
            faults: swapped(self.faults),
            unfinished: swapped(self.unfinished),
            ..self
        }
    }
}

impl LeagueResult {
    /// `times` are by bot, if they were measured.
    pub(crate) fn of(study: Study, times: &[Option<Duration>]) -> Self {
        let roster = study.roster();
        let cells = &study.cells;
        let bots = roster.bots.len();
        let sides = cells[0].headings[0].sides();
        let win = cells[0].counts.tallies[0].win();
        let pair = |pair| {
            let scores = match &roster.schedule {
                Schedule::AllPlayAll(tables) => PairScores::at_shared_tables(pair, tables, cells),
                Schedule::Field => PairScores::against_field(pair, &cells[0]),
            };
            scores.pair(pair, sides, win)
        };
        let pairs = (0..bots).flat_map(|bot| (bot + 1..bots).map(move |other| [bot, other]));
        let mut pairs: Vec<Pair> = pairs.map(pair).collect();
        let corrected = holm(&pairs.iter().map(|pair| pair.p_value).collect::<Vec<_>>());
        for (pair, p_holm) in pairs.iter_mut().zip(corrected) {
            let [own, other] = pair.bots.map(|bot| &roster.bots[bot].spec);
            let ahead = if pair.difference.value < 0.0 { pair.reversed() } else { *pair };
            pair.p_holm = p_holm;
            pair.is_decided = p_holm < SIGNIFICANCE
                && own != other
                && survives_forfeits(ahead.difference, ahead.faults[1], ahead.games);
        }

        let elos: Vec<Estimate> = match &roster.schedule {
            Schedule::AllPlayAll(tables) => {
                let played = tables.iter().zip(cells).filter(|(_, cell)| cell.blocks() > 0);
                let meeting = |(table, cell): (&Vec<usize>, &Cell)| Meeting {
                    bots: table.clone(),
                    tally: cell.counts.tallies[0].scores().clone(),
                    win: win as f64,
                };
                ratings(bots, &played.map(meeting).collect::<Vec<_>>()).unwrap_or_default()
            }
            Schedule::Field => {
                let tallies = cells[0].counts.tallies.iter();
                tallies.map(|tally| tally.rate(0, None, Stopping::Planned).in_elo(sides)).collect()
            }
        };
        let rating = |(bot, member): (usize, &Member)| Rating {
            strategy: member.label.clone(),
            spec: member.spec.clone(),
            elo: elos.get(bot).copied(),
            evaluations: member.evaluations,
            cost: member.cost,
            time_per_decision: times.get(bot).copied().flatten(),
        };
        let mut pairs: Vec<Pair> = pairs.iter().flat_map(|&pair| [pair, pair.reversed()]).collect();
        sort_by_key(&mut pairs, |pair| pair.bots);
        Self { ratings: roster.bots.iter().enumerate().map(rating).collect(), pairs, study }
    }

    pub(crate) fn crosstable(&self) -> Vec<Row> {
        let roster = self.study.roster();
        let cells = &self.study.cells;
        let heading = Heading { seed: roster.seed, ..cells[0].headings[0].clone() };
        let field = (roster.schedule == Schedule::Field).then(|| heading.specs[1..].join(","));
        let precision = if let Until::Precision(margin) = cells[0].stop.until {
            Some(margin.to_string())
        } else {
            None
        };
        let mut length = Row::default()
            .with(column::TABLE_GAMES, cells[0].max_games())
            .with(column::PRECISION, precision);
        if let Some(judge) = &cells[0].luck {
            length = length.with(column::LUCK, &**judge);
        }
        let row = |pair: &Pair| {
            let [bot, opponent] = pair.bots.map(|bot| &self.ratings[bot]);
            let rating = bot.elo;
            Row::default()
                .with(column::STRATEGY, &*bot.strategy)
                .with(column::OPPONENT, &*opponent.strategy)
                .with(column::GAMES, pair.games)
                .with(column::WIN_RATE, pair.rates[0])
                .with(column::OPPONENT_WIN_RATE, pair.rates[1])
                .with(column::DIFFERENCE, pair.difference.value)
                .with(column::DIFFERENCE_LOW, pair.difference.low)
                .with(column::DIFFERENCE_HIGH, pair.difference.high)
                .with(column::P_VALUE, Datum::Probability(pair.p_value))
                .with(column::P_HOLM, Datum::Probability(pair.p_holm))
                .with(column::RATING, rating.map(|rating| rating.value))
                .with(column::RATING_LOW, rating.map(|rating| rating.low))
                .with(column::RATING_HIGH, rating.map(|rating| rating.high))
                .with(column::FAIR_SHARE, 1.0 / heading.sides() as f64)
                .with(column::UNFINISHED, pair.unfinished[0])
                .with(column::FAULTS, pair.faults[0])
                .with("evaluations", bot.evaluations)
                .with(column::SPEC, &*bot.spec)
                .with(column::FIELD, field.as_deref())
                .followed_by(heading.table_cells())
                .followed_by(length.clone())
                .with(column::DECIDED, pair.is_decided.to_string())
                .followed_by(bot.cost.cells())
        };
        // A league that has hardly begun keeps its empty rows, or it would have none.
        let has_begun = self.pairs.iter().any(|pair| pair.games > 0);
        self.pairs.iter().filter(|pair| pair.games > 0 || !has_begun).map(row).collect()
    }
}
