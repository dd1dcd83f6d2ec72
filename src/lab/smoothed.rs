//! The loss of a decision, made smooth so that a fit can follow its slope.
//!
//! The loss of the best-scored move changes in jumps. In its place stands that of a move which is drawn by
//! the softmax of the scores.

/// The price of entropy, as a share of the loss of random play. Without one the softmax would
/// sharpen for ever, and the fit would follow the chance of single decisions.
pub(super) const PRICE: f64 = 0.07;

/// One decision, under one set of scores.
pub(super) struct Smoothed<'a> {
    /// The move with the highest score. Of equals it is the first.
    pub best: usize,
    /// The mean loss of the move that is drawn.
    pub loss: f32,
    /// That, less the entropy of the draw times its price. It is what a fit makes small.
    pub cost: f32,
    scores: &'a [f32],
    losses: &'a [f32],
    price: f32,
    mean_move_cost: f32,
}

impl<'a> Smoothed<'a> {
    /// Fills `chances` with each move's chance of being drawn.
    #[inline]
    pub fn of(scores: &'a [f32], losses: &'a [f32], price: f32, chances: &mut [f32]) -> Self {
        let best = best_scored(scores);
        for (odds, score) in chances.iter_mut().zip(scores) {
            *odds = libm::expf(score - scores[best]);
        }
        let total: f32 = chances.iter().sum();
        let mut loss = 0.0;
        let mut mean_move_cost = 0.0;
        for (mv, chance) in chances.iter_mut().enumerate() {
            *chance /= total;
            loss += *chance * losses[mv];
            mean_move_cost += *chance * (losses[mv] + price * (scores[mv] - scores[best]));
        }
        let cost = mean_move_cost - price * libm::logf(total);
        Self { best, loss, cost, scores, losses, price, mean_move_cost }
    }

    /// Times the move's chance, this is the slope of the cost along the move's score.
    #[inline]
    pub fn excess(&self, mv: usize) -> f32 {
        let move_cost = self.losses[mv] + self.price * (self.scores[mv] - self.scores[self.best]);
        move_cost - self.mean_move_cost
    }
}

/// Of equals it is the first.
#[inline]
pub(super) fn best_scored(scores: &[f32]) -> usize {
    (1..scores.len()).fold(0, |best, it| if scores[it] > scores[best] { it } else { best })
}

/// It keeps eight running sums, which fill a vector register.
pub(super) fn dot(a: &[f32], b: &[f32]) -> f64 {
    let mut sums = [0.0; 8];
    let (a, a_rest) = a.as_chunks::<8>();
    let (b, b_rest) = b.as_chunks::<8>();
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    let rest = a_rest.iter().zip(b_rest).map(|(a, b)| a * b);
    sums.into_iter().chain(rest).map(f64::from).sum()
}
