//! Bradley-Terry ratings in Luce's form: an entrant wins in proportion to its bot's strength.

use super::elo::ELO_PER_LOG_ODDS;
use super::interval::critical_value;
use super::matrix::{Matrix, dot, inverse};
use super::{Estimate, JointScores};
use crate::error::{Result, ensure};

/// Wins that the fit grants each entrant, so that a bot that never wins has a finite rating.
const GRANTED_WINS: f64 = 0.5;

/// The games of one table. Different meetings count as independent.
#[derive(Clone, Debug)]
pub(crate) struct Meeting {
    /// The number of each entrant's bot. A bot may sit several times.
    pub bots: Vec<usize>,
    pub tally: JointScores,
    /// What a win scores in the tally.
    pub win: f64,
}

/// The rating in Elo of each of `bots` bots, with the mean at 0.
pub(crate) fn ratings(bots: usize, meetings: &[Meeting]) -> Result<Vec<Estimate>> {
    ensure!(
        are_linked(bots, meetings),
        "ratings need games that link every bot to the others: add tables at which they meet"
    );
    let league = Likelihood::new(bots, meetings);
    let strengths = league.fit();
    let sensitivity = inverse(league.slope_and_curvature(&strengths).1);
    let rating = |(strength, sensitivity): (&f64, &Vec<f64>)| {
        let value = ELO_PER_LOG_ODDS * strength;
        let error = ELO_PER_LOG_ODDS * league.variance(&strengths, sensitivity).sqrt();
        let margin = critical_value() * error;
        Estimate { value, low: value - margin, high: value + margin }
    };
    Ok(strengths.iter().zip(&sensitivity).map(rating).collect())
}

fn are_linked(bots: usize, meetings: &[Meeting]) -> bool {
    let mut linked: Vec<bool> = (0..bots).map(|bot| bot == 0).collect();
    for _ in 0..bots {
        for meeting in meetings {
            if meeting.bots.iter().any(|&bot| linked[bot]) {
                meeting.bots.iter().for_each(|&bot| linked[bot] = true);
            }
        }
    }
    !linked.contains(&false)
}

/// Strengths are natural logarithms throughout.
struct Likelihood<'a> {
    bots: usize,
    /// Each meeting, with the weight of its imagined results. A bot's tables share one dose of
    /// them, or a league of many short meetings would drown in them.
    meetings: Vec<(&'a Meeting, f64)>,
}

impl<'a> Likelihood<'a> {
    fn new(bots: usize, meetings: &'a [Meeting]) -> Self {
        let tables_of = |bot| meetings.iter().filter(|meeting| meeting.bots.contains(&bot)).count();
        let tables: Vec<usize> = (0..bots).map(tables_of).collect();
        let weighed = |meeting: &'a Meeting| {
            let fewest = meeting.bots.iter().map(|&bot| tables[bot]).min().unwrap_or(1);
            (meeting, 1.0 / fewest as f64)
        };
        Self { bots, meetings: meetings.iter().map(weighed).collect() }
    }

    /// Newton's method, in steps short enough not to overshoot.
    fn fit(&self) -> Vec<f64> {
        const MAX_STEPS: usize = 500;
        const SETTLED: f64 = 1e-10;
        let mut strengths = vec![0.0; self.bots];
        for _ in 0..MAX_STEPS {
            let (slope, curvature) = self.slope_and_curvature(&strengths);
            let step: Vec<f64> = inverse(curvature).iter().map(|row| dot(row, &slope)).collect();
            let longest = step.iter().fold(0.0, |longest, part| part.abs().max(longest));
            for (strength, part) in strengths.iter_mut().zip(step) {
                *strength += part / (1.0 + longest);
            }
            if longest < SETTLED {
                break;
            }
        }
        strengths
    }

    /// The gradient of the log-likelihood, and the information matrix. Games say nothing about
    /// the mean strength, so 1 is added to every cell of the matrix, which holds the mean at 0.
    fn slope_and_curvature(&self, strengths: &[f64]) -> (Vec<f64>, Matrix) {
        let mut slope = vec![0.0; self.bots];
        let mut curvature = vec![vec![1.0; self.bots]; self.bots];
        for &(meeting, weight) in &self.meetings {
            let chances = chances(meeting, strengths);
            let wins = meeting
                .tally
                .sums
                .iter()
                .map(|&wins| (wins as f64 / meeting.win).max(0.0) + weight * GRANTED_WINS);
            let games: f64 = wins.clone().sum();
            for ((&bot, chance), wins) in meeting.bots.iter().zip(&chances).zip(wins) {
                slope[bot] += wins - games * chance;
                curvature[bot][bot] += games * chance;
                for (&other, other_chance) in meeting.bots.iter().zip(&chances) {
                    curvature[bot][other] -= games * chance * other_chance;
                }
            }
        }
        (slope, curvature)
    }

    /// The sandwich variance of the strength whose row of the inverse information is given.
    fn variance(&self, strengths: &[f64], sensitivity: &[f64]) -> f64 {
        let mut variance = 0.0;
        for &(meeting, weight) in &self.meetings {
            let seated: Vec<f64> = meeting.bots.iter().map(|&bot| sensitivity[bot]).collect();
            let expected = dot(&seated, &chances(meeting, strengths));
            // How far one more win by each entrant would move the strength.
            let pulls: Vec<f64> = seated.iter().map(|pull| pull - expected).collect();
            let blocks = meeting.tally.blocks.max(2) as f64;
            for (a, pull) in pulls.iter().enumerate() {
                // An imagined block in which this entrant wins every game.
                variance += weight * (pulls.len() as f64 * pull).powi(2);
                for (b, other) in pulls.iter().enumerate() {
                    variance += pull * other * meeting.tally.covariance(a, b) / meeting.win.powi(2)
                        * blocks
                        / (blocks - 1.0);
                }
            }
        }
        variance.max(0.0)
    }
}

/// Each entrant's chance to win a game.
fn chances(meeting: &Meeting, strengths: &[f64]) -> Vec<f64> {
    let odds: Vec<f64> = meeting.bots.iter().map(|&bot| libm::exp(strengths[bot])).collect();
    let total: f64 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::elo;
    use crate::stats::sampling::frequency;

    fn meeting(bots: &[usize], blocks: &[(&[i64], u64)]) -> Meeting {
        let mut tally = JointScores::new(bots.len());
        blocks.iter().for_each(|&(wins, times)| tally.add(wins, times));
        Meeting { bots: bots.to_vec(), tally, win: 1.0 }
    }

    #[test]
    fn one_bot_against_a_field_leads_by_the_elo_of_its_win_rate() {
        let field = meeting(&[0, 1, 1], &[(&[2, 1, 0], 50_000), (&[1, 0, 2], 50_000)]);
        let rated = ratings(2, &[field]).unwrap();
        assert!((rated[0].value - rated[1].value - elo(0.5, 3)).abs() < 0.01);
        assert!((rated[0].value + rated[1].value).abs() < 1e-6);
    }

    #[test]
    fn one_sided_and_unvarying_results_have_finite_ratings_and_real_intervals() {
        for blocks in [0, 1, 1_000_000_000] {
            let chain = [[0, 1], [1, 2]].map(|bots| meeting(&bots, &[(&[2, 0], blocks)]));
            let level = meeting(&[2, 3], &[(&[1, 1], blocks)]);
            let rated = ratings(4, &[&chain[..], &[level]].concat()).unwrap();
            assert!(rated.iter().all(|it| it.low.is_finite() && it.low < it.high), "{rated:?}");
            assert!(blocks == 0 || rated[0].value > rated[1].value);
        }
    }

    #[test]
    fn bots_that_never_met_cannot_be_rated() {
        assert!(ratings(4, &[meeting(&[0, 1], &[]), meeting(&[2, 3], &[])]).is_err());
    }

    #[test]
    fn intervals_cover_95_in_100_whether_or_not_the_games_of_a_block_agree() {
        let truth = [100.0, 0.0, -30.0, -70.0];
        let tables: [&[usize]; 4] = [&[0, 1], &[0, 2, 2], &[1, 2, 3], &[0, 1, 2, 3]];
        for (games_agree, bot) in [(false, 0), (false, 3), (true, 0), (true, 2)] {
            let covered = frequency(1000, |sampler| {
                let meetings = tables.map(|bots| {
                    let odds: Vec<f64> =
                        bots.iter().map(|&b| 10f64.powf(truth[b] / 400.0)).collect();
                    let games = bots.len() as u64;
                    let repeats = if games_agree { games } else { 1 };
                    let mut meeting = meeting(bots, &[]);
                    for _ in 0..200 {
                        let wins = sampler.counts(&odds, games / repeats);
                        meeting
                            .tally
                            .add(&wins.iter().map(|w| (w * repeats) as i64).collect::<Vec<_>>(), 1);
                    }
                    meeting
                });
                let rating = ratings(4, &meetings).unwrap()[bot];
                (rating.low..=rating.high).contains(&truth[bot])
            });
            assert!((0.93..=0.97).contains(&covered), "{games_agree}, bot {bot}: {covered}");
        }
    }
}
