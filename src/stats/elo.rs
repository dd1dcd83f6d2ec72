//! The Elo scale for a table of any size, with par at 0.

use super::Estimate;

/// Elo points per unit of the natural logarithm of the odds: 400 points are odds of 10 to 1.
pub(super) const ELO_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// Rates nearer than this to 0 or 1 count as this near, so that every rating is finite.
const NEAREST_TO_CERTAIN: f64 = 1e-9;

/// The lead of one entrant over each of its equal opponents, if it wins at this rate.
pub(crate) fn elo(rate: f64, entrants: usize) -> f64 {
    let rate = rate.clamp(NEAREST_TO_CERTAIN, 1.0 - NEAREST_TO_CERTAIN);
    ELO_PER_LOG_ODDS * libm::log(rate * opponents(entrants) / (1.0 - rate))
}

/// The inverse of [`elo`].
pub(crate) fn rate_from_elo(elo: f64, entrants: usize) -> f64 {
    1.0 / (1.0 + opponents(entrants) * libm::exp(-elo / ELO_PER_LOG_ODDS))
}

fn opponents(entrants: usize) -> f64 {
    (entrants.max(2) - 1) as f64
}

impl Estimate {
    /// A win rate and its interval on the Elo scale.
    pub(crate) fn in_elo(self, entrants: usize) -> Self {
        self.map(|rate| elo(rate, entrants))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::Scores;
    use crate::stats::interval::critical_value;

    #[test]
    fn par_is_zero_and_the_scale_inverts_at_every_table() {
        for entrants in 2..=6 {
            assert!(elo(1.0 / entrants as f64, entrants).abs() < 1e-9);
            for lead in [-700.0, -5.0, 0.0, 33.0, 400.0] {
                assert!((elo(rate_from_elo(lead, entrants), entrants) - lead).abs() < 1e-9);
            }
            assert!(elo(0.0, entrants).is_finite() && elo(1.0, entrants).is_finite());
        }
        assert!((rate_from_elo(400.0, 6) - 10.0 / 15.0).abs() < 1e-12);
    }

    /// The values are from the tests of fastchess, which imagines no blocks.
    #[test]
    fn plain_intervals_match_fastchess() {
        let pairs: &[u64] = &[34, 54, 63, 64, 75];
        for (counts, expected) in [(pairs, "55.58 ± 27.65"), (&[96, 111, 136], "40.70 ± 30.43")] {
            let scores = Scores::from_counts(counts);
            let best = (counts.len() - 1) as f64;
            let value = scores.mean() / best;
            let margin = critical_value() * scores.standard_error() / best;
            let lead = Estimate { value, low: value - margin, high: value + margin }.in_elo(2);
            assert_eq!(
                format!("{:.2} ± {:.2}", lead.value, (lead.high - lead.low) / 2.0),
                expected
            );
        }
    }
}
