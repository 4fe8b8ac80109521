//! The range check that many configurations share.

use std::ops::RangeInclusive;

use crate::Invalid;

/// The value of a field, which must lie in `range`.
pub(super) fn within(
    field: &str,
    value: u64,
    range: RangeInclusive<usize>,
) -> Result<usize, Invalid> {
    usize::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
        let hint = format!("use a number from {} to {}", range.start(), range.end());
        Invalid::new(format!("`{field}` cannot be {value}")).field(field).hint(hint)
    })
}
