//! Medians and percentiles.

pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    percentile(values, 50)
}

/// By nearest rank, so that the 99th of fewer than 100 values is their maximum.
pub fn percentile(values: impl IntoIterator<Item = f64>, percent: usize) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_go_by_nearest_rank() {
        let descending = || (1..=200).rev().map(f64::from);
        assert_eq!(median(descending()), 100.0);
        assert_eq!(percentile(descending(), 99), 198.0);
        assert_eq!(percentile([2.0, 9.0, 4.0], 99), 9.0);
    }
}
