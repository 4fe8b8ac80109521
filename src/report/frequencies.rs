//! Order statistics of many whole numbers, in little memory.

use std::collections::BTreeMap;

/// A frequency table. A scan has up to ten million runs, but far fewer distinct results.
#[derive(Clone, Default)]
pub(super) struct Frequencies {
    counts: BTreeMap<u64, u64>,
    len: u64,
}

impl Frequencies {
    pub fn add(&mut self, value: u64) {
        *self.counts.entry(value).or_default() += 1;
        self.len += 1;
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// The value at index `rank` in sorted order.
    pub fn nth(&self, rank: u64) -> Option<u64> {
        let mut seen = 0;
        self.counts.iter().find_map(|(&value, count)| {
            seen += count;
            (seen > rank).then_some(value)
        })
    }

    /// The minimum, the three quartiles and the maximum, interpolated linearly between ranks.
    pub fn five_number_summary(&self) -> Option<[f64; 5]> {
        let last = self.len.checked_sub(1)?;
        let quartile = |index: u64| {
            let (rank, fraction) = (last * index / 4, (last * index % 4) as f64 / 4.0);
            let (low, high) = (self.nth(rank)?, self.nth(last.min(rank + 1))?);
            Some(low as f64 + (high - low) as f64 * fraction)
        };
        Some([quartile(0)?, quartile(1)?, quartile(2)?, quartile(3)?, quartile(4)?])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_are_interpolated_between_ranks() {
        let mut frequencies = Frequencies::default();
        assert_eq!(frequencies.five_number_summary(), None);
        [9, 1, 5, 5, 20, 3].into_iter().for_each(|value| frequencies.add(value));
        // Sorted: 1, 3, 5, 5, 9, 20. The quartiles lie at the ranks 1.25, 2.5 and 3.75.
        assert_eq!(frequencies.five_number_summary(), Some([1.0, 3.5, 5.0, 8.0, 20.0]));
    }
}
