//! The generalised sequential probability ratio test, over a histogram of block scores.

use serde::{Deserialize, Serialize};

use super::Histogram;
use crate::error::{Result, ensure};

/// What a score that never occurred counts as, so that every mean stays possible.
const EMPTY_BIN: f64 = 0.001;

/// Less luck, a block can score beyond all losses and all wins. A test that did not reckon with such
/// scores would stop before it had met one.
const FURTHEST: [f64; 2] = [-0.5, 1.5];

/// The hypothesis that a test accepted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// H1, the higher rate.
    Better,
    /// H0, the lower rate.
    NotBetter,
}

/// A test between two win rates.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hypotheses {
    pub rates: [f64; 2],
    bounds: (f64, f64),
}

impl Hypotheses {
    /// Tests H0: the rate is `rate0`, against H1: it is `rate1`. `alpha` is the chance of
    /// accepting H1 when H0 is true, and `beta` that of the opposite error.
    pub fn new(rate0: f64, rate1: f64, alpha: f64, beta: f64) -> Result<Self> {
        ensure!(
            0.0 < rate0 && rate0 < rate1 && rate1 < 1.0,
            "the bounds stand for win rates of {rate0} and {rate1}: both must lie between 0 and 1, \
             with the first below the second"
        );
        for (name, chance) in [("alpha", alpha), ("beta", beta)] {
            ensure!(
                in name, 0.0 < chance && chance < 0.5, "`{chance}` is out of range: it must be above 0 and below 0.5, such as 0.05"
            );
        }
        let bounds = (libm::log(beta / (1.0 - alpha)), libm::log((1.0 - beta) / alpha));
        Ok(Self { rates: [rate0, rate1], bounds })
    }

    /// Whether H0 is below the fair share, so that the test asks if a strategy is not much worse.
    pub fn allows_trailing(&self, sides: usize) -> bool {
        self.rates[0] < 1.0 / sides as f64 - 1e-9
    }

    /// The log-likelihood ratios at which the test accepts H0 and H1.
    pub fn bounds(&self) -> (f64, f64) {
        self.bounds
    }

    /// The log-likelihood ratio of H1 to H0. `counts[k]` blocks scored `k`, and the last bin is
    /// the best score possible, so trailing empty bins must be there.
    pub fn llr(&self, counts: &[u64]) -> f64 {
        if counts.len() < 2 || counts.iter().all(|&blocks| blocks == 0) {
            return 0.0;
        }
        let best = (counts.len() - 1) as f64;
        self.llr_of(
            counts
                .iter()
                .enumerate()
                .map(|(score, &blocks)| ((blocks as f64).max(EMPTY_BIN), score as f64 / best)),
        )
    }

    /// [`Hypotheses::llr`] for scores that may be any fraction, and may lie beyond 0 and 1.
    pub fn llr_of_histogram(&self, scores: &Histogram) -> f64 {
        if scores.bins().next().is_none() {
            return 0.0;
        }
        self.llr_of(scores.bins().chain(FURTHEST.map(|score| (EMPTY_BIN, score))))
    }

    /// Each bin is a number of blocks that have one score.
    fn llr_of(&self, bins: impl Iterator<Item = (f64, f64)> + Clone) -> f64 {
        misfit(bins.clone(), self.rates[0]) - misfit(bins, self.rates[1])
    }

    /// The answer for this ratio, or `None` to play on.
    pub fn verdict(&self, llr: f64) -> Option<Verdict> {
        let (lower, upper) = self.bounds;
        (llr >= upper).then_some(Verdict::Better).or((llr <= lower).then_some(Verdict::NotBetter))
    }
}

/// The log-likelihood that is lost by forcing the distribution of scores to have mean `rate`.
///
/// The likeliest such distribution divides each observed frequency by `1 + tilt * (score - rate)`,
/// for the one tilt that gives the right mean.
fn misfit(bins: impl Iterator<Item = (f64, f64)> + Clone, rate: f64) -> f64 {
    const HALVINGS: usize = 64;
    let bins = bins.map(|(blocks, score)| (blocks, score - rate));
    let (worst, best) =
        bins.clone().fold((0.0, 0.0), |(worst, best), (_, gap)| (gap.min(worst), gap.max(best)));
    // Just inside the tilts at which the best or the worst score would divide by zero.
    let inside = 1.0 - 8.0 * f64::EPSILON;
    let mut low = -inside / best;
    let mut high = (-inside / worst).min(f64::MAX);
    for _ in 0..HALVINGS {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = bins.clone().map(|(blocks, gap)| blocks * gap / (1.0 + tilt * gap)).sum();
        if excess > 0.0 { low = tilt } else { high = tilt }
    }
    bins.map(|(blocks, gap)| blocks * libm::log1p(low * gap)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::rate_from_elo;
    use crate::stats::sampling::{frequency, true_rate};

    fn between(elo0: f64, elo1: f64) -> Hypotheses {
        Hypotheses::new(rate_from_elo(elo0, 2), rate_from_elo(elo1, 2), 0.05, 0.05).unwrap()
    }

    #[test]
    fn ratios_match_the_reference_values() {
        let references: [(&[u64], f64, f64, &str, &str); 8] = [
            (&[223, 9863, 21279, 10037, 246], 0.5, 2.5, "-3.07", "fastchess tests"),
            (&[871, 26175, 55983, 26678, 821], 0.0, 2.0, "-4.98", "fastchess tests"),
            (&[21184, 40708, 21404], 0.5, 2.5, "-1.57", "fastchess tests"),
            (&[57030, 106593, 57433], 0.0, 2.0, "-2.59", "fastchess tests"),
            (&[1351, 2942, 1477], 0.0, 10.0, "2.52", "Cute Chess tests"),
            (&[555, 298, 555], 0.0, 10.0, "-0.74", "Cute Chess tests"),
            (&[759, 1863, 880], 0.0, 5.0, "2.95", "Cute Chess bug report 543"),
            (&[0, 205, 0], 0.0, 5.0, "-2.96", "computed"),
        ];
        for (counts, elo0, elo1, expected, source) in references {
            assert_eq!(format!("{:.2}", between(elo0, elo1).llr(counts)), expected, "{source}");
        }
        let (lower, upper) = between(0.0, 5.0).bounds();
        assert_eq!(format!("{lower:.3} {upper:.3}"), "-2.944 2.944");
    }

    #[test]
    fn results_that_are_all_alike_give_a_finite_ratio_of_the_right_sign() {
        for test in [between(0.0, 5.0), between(-800.0, -600.0), between(600.0, 800.0)] {
            for blocks in [1, 1000, u64::MAX] {
                assert!((0.0..f64::MAX).contains(&test.llr(&[0, 0, blocks])));
                assert!((f64::MIN..0.0).contains(&test.llr(&[blocks, 0, 0])));
                assert!(test.llr(&[0, blocks, 0, 0, 0, 0, 0]).is_finite());
            }
            assert_eq!([test.llr(&[]), test.llr(&[7]), test.llr(&[0, 0, 0])], [0.0; 3]);
        }
    }

    #[test]
    fn senseless_tests_are_refused() {
        for [rate0, rate1, alpha] in
            [[0.5, 0.5, 0.05], [0.5, 1.0, 0.05], [f64::NAN, 0.6, 0.05], [0.5, 0.6, 0.0]]
        {
            assert!(Hypotheses::new(rate0, rate1, alpha, 0.05).is_err());
        }
    }

    /// Less luck, most blocks score nearly alike. A few are far out, if the judge misses something.
    #[test]
    fn errors_are_as_rare_as_promised_for_scores_less_luck() {
        const BEST: i64 = 1_000_000;
        let spread: [&[(f64, f64)]; 3] = [
            &[(-0.05, 1.0), (-0.02, 4.0), (0.0, 6.0), (0.02, 4.0), (0.05, 1.0)],
            &[(-0.01, 98.0), (0.49, 2.0)],
            &[(-0.8, 1.0), (-0.1, 8.0), (0.1, 8.0), (0.8, 1.0)],
        ];
        let test = Hypotheses::new(0.5, 0.55, 0.05, 0.1).unwrap();
        for outcomes in spread {
            let weights: Vec<f64> = outcomes.iter().map(|it| it.1).collect();
            let accepts = |truth: f64, wanted| {
                frequency(600, |sampler| {
                    let mut scores = Histogram::default();
                    loop {
                        scores.add(
                            ((truth + outcomes[sampler.pick(&weights)].0) * BEST as f64) as i64,
                            BEST,
                        );
                        if let Some(verdict) = test.verdict(test.llr_of_histogram(&scores)) {
                            return verdict == wanted;
                        }
                    }
                })
            };
            let alpha = accepts(0.5, Verdict::Better);
            let beta = accepts(0.55, Verdict::NotBetter);
            assert!(alpha < 0.068 && beta < 0.125, "{outcomes:?}: {alpha} {beta}");
        }
    }

    #[test]
    fn errors_are_as_rare_as_promised() {
        let cases: [[&[f64]; 2]; 3] = [
            [&[0.25, 0.5, 0.25], &[0.16, 0.48, 0.36]],
            [&[0.05, 0.9, 0.05], &[0.02, 0.9, 0.08]],
            [&[0.3, 0.45, 0.2, 0.05, 0.0], &[0.2, 0.4, 0.27, 0.1, 0.03]],
        ];
        for [null, alternative] in cases {
            let test = Hypotheses::new(true_rate(null), true_rate(alternative), 0.05, 0.1).unwrap();
            let accepts = |chances: &[f64], wanted| {
                frequency(1000, |sampler| {
                    let mut counts = vec![0; chances.len()];
                    loop {
                        counts[sampler.pick(chances)] += 1;
                        if let Some(verdict) = test.verdict(test.llr(&counts)) {
                            return verdict == wanted;
                        }
                    }
                })
            };
            // Each limit allows two standard errors of the simulation.
            let alpha = accepts(null, Verdict::Better);
            let beta = accepts(alternative, Verdict::NotBetter);
            assert!((0.01..0.064).contains(&alpha), "{null:?}: alpha {alpha}");
            assert!((0.02..0.119).contains(&beta), "{alternative:?}: beta {beta}");
        }
    }
}
