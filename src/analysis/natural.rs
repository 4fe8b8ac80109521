//! Whole numbers of any size, which are only ever added and printed.

use std::fmt;
use std::ops::AddAssign;

/// A power of ten, so that printing needs no division; two limbs and a carry fit in a `u64`.
const BASE: u64 = 10_u64.pow(18);

/// Its limbs, the least significant first, with no zeros at the end.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Natural(Vec<u64>);

impl Natural {
    pub fn to_u64(&self) -> Option<u64> {
        self.0.iter().rev().try_fold(0_u64, |high, &limb| high.checked_mul(BASE)?.checked_add(limb))
    }
}

impl From<u64> for Natural {
    fn from(number: u64) -> Self {
        let rests = [number, number / BASE].into_iter().take_while(|&rest| rest > 0);
        Self(rests.map(|rest| rest % BASE).collect())
    }
}

impl AddAssign<&Self> for Natural {
    fn add_assign(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        let mut carry = 0;
        for (index, limb) in self.0.iter_mut().enumerate() {
            let sum = *limb + other.0.get(index).unwrap_or(&0) + carry;
            carry = u64::from(sum >= BASE);
            *limb = sum - carry * BASE;
        }
        self.0.extend((carry > 0).then_some(carry));
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut limbs = self.0.iter().rev();
        let mut digits = limbs.next().unwrap_or(&0).to_string();
        digits.extend(limbs.map(|limb| format!("{limb:018}")));
        f.pad_integral(true, "", &digits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_agree_with_u128() {
        for seed in [0, 1, BASE - 1, BASE, u64::MAX] {
            let (mut sum, mut expected) = (Natural::from(seed), u128::from(seed));
            for _ in 0..62 {
                assert_eq!(
                    (sum.to_string(), sum.to_u64()),
                    (expected.to_string(), expected.try_into().ok())
                );
                sum += &sum.clone();
                sum += &Natural::from(1);
                expected = 2 * expected + 1;
            }
        }
    }
}
