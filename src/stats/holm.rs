//! Holm's correction for many comparisons in one table.

use tiny_sort::stable::sort_by;

/// The adjusted p-values, in the order given. Pass each comparison once: A with B is B with A.
pub(crate) fn holm(p_values: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..p_values.len()).collect();
    sort_by(&mut order, |&a, &b| p_values[a].total_cmp(&p_values[b]));
    let mut adjusted = vec![0.0; p_values.len()];
    let mut highest: f64 = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        highest = highest.max(p_values[index] * (p_values.len() - rank) as f64);
        adjusted[index] = highest.min(1.0);
    }
    adjusted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adjusted_values_keep_their_order_and_stop_at_one() {
        let adjusted = holm(&[0.01, 0.04, 0.03, 0.005, 0.7, 0.6]);
        let shown: Vec<String> = adjusted.iter().map(|p| format!("{p:.3}")).collect();
        assert_eq!(shown, ["0.050", "0.120", "0.120", "0.030", "1.000", "1.000"]);
        assert!(holm(&[]).is_empty());
    }
}
