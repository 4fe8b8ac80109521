//! The bit layout of a state: which bits of which 64-bit word hold each variable.

use super::limits::MAX_WORDS;
use super::model::Variable;
use super::value::Value;
use crate::Invalid;

/// The bit field of a variable, or of one cell of an array. It stores the value minus `low`, and
/// never crosses a word boundary.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub word: u16,
    pub shift: u8,
    pub mask: u64,
    pub low: i64,
    /// The largest stored value.
    pub span: u64,
}

impl Field {
    #[inline(always)]
    pub fn stored(&self, words: &[u64]) -> u64 {
        words[usize::from(self.word)] >> self.shift & self.mask
    }

    #[inline(always)]
    pub fn store(&self, words: &mut [u64], stored: u64) {
        let word = &mut words[usize::from(self.word)];
        *word = *word & !(self.mask << self.shift) | stored << self.shift;
    }

    /// Stores `value`, unless it is out of range.
    #[inline(always)]
    pub fn write(&self, words: &mut [u64], value: i64) -> Option<()> {
        let stored = value.wrapping_sub(self.low) as u64;
        (stored <= self.span).then(|| self.store(words, stored))
    }
}

pub(super) struct Layout {
    /// The variables in order, and an array's cells row by row.
    pub fields: Vec<Field>,
    pub words: usize,
}

impl Layout {
    /// Packs the fields first-fit: each goes into the first word with room for it.
    pub fn new(variables: &[Variable]) -> Result<Self, Invalid> {
        let (mut fields, mut used) = (Vec::new(), [0; MAX_WORDS]);
        for (index, variable) in variables.iter().enumerate() {
            let (low, span) = (variable.domain.low, variable.domain.span());
            let mask = u64::MAX >> span.max(1).leading_zeros();
            let bits = mask.count_ones() as u8;
            for _ in 0..variable.kind.cells() {
                let word = used.iter().position(|used| used + bits <= 64);
                let word = word.ok_or_else(|| too_wide(variable).field("state").item(index))?;
                fields.push(Field { word: word as u16, shift: used[word], mask, low, span });
                used[word] += bits;
            }
        }
        Ok(Self { fields, words: used.iter().filter(|&&bits| bits > 0).count() })
    }

    pub fn pack(&self, state: &[Value], words: &mut [u64]) {
        let mut fields = self.fields.iter();
        for value in state {
            value.for_each_scalar(&mut |scalar| {
                fields.next().and_then(|field| field.write(words, scalar));
            });
        }
    }

    pub fn unpack(&self, variables: &[Variable], words: &[u64]) -> Vec<Value> {
        fn fill(shape: &Value, scalars: &mut impl Iterator<Item = i64>) -> Value {
            match shape {
                Value::Scalar(_) => Value::Scalar(scalars.next().unwrap_or_default()),
                Value::List(items) => {
                    Value::List(items.iter().map(|it| fill(it, scalars)).collect())
                }
            }
        }
        let mut scalars =
            self.fields.iter().map(|it| it.low.wrapping_add_unsigned(it.stored(words)));
        variables.iter().map(|variable| fill(&variable.start, &mut scalars)).collect()
    }
}

fn too_wide(variable: &Variable) -> Invalid {
    let bits = 64 * MAX_WORDS;
    Invalid::new(format!("`{}` does not fit: a state may take {bits} bits at most", variable.name))
        .hint("narrow the ranges, or move what never changes to `given`")
}
