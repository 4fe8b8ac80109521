//! Which digits the next letter may take. No test here rules out a digit that leads to a solution.

use std::ops::Range;

use super::equation::{Equation, MAX_LETTERS, Word};
use crate::kinds::bits::ones;

/// From this letter on, a digit must lead to a solution. Trying the rest in place is a hundred
/// times as quick as storing their states, and at most 5,861 states are left that lead nowhere.
const LOOK_AHEAD_FROM: usize = 5;
const ALL_DIGITS: u64 = (1 << 10) - 1;

/// The left side less the right, which must come to 0: one form, plus products of forms.
pub(super) struct Solver {
    /// The first holds every term that has letters in at most one word; the rest are factors.
    forms: Vec<Form>,
    /// A constant, and the forms that it is multiplied by.
    products: Vec<(i128, Range<usize>)>,
    /// For each letter, 1 if it leads a word, or else 0.
    least_digits: Vec<u8>,
    /// For each number of letters given, the power of 10 whose columns the last of them completes.
    moduli: Vec<Option<i128>>,
}

/// A constant, plus each letter's digit times its weight.
#[derive(Default)]
struct Form {
    constant: i128,
    weights: [i128; MAX_LETTERS],
    /// For each number of letters given, the least and the most that the others can add.
    rest: [(i128, i128); MAX_LETTERS + 1],
}

impl Form {
    fn add(&mut self, word: &Word, mut weight: i128, letters: &[char]) {
        for symbol in word.symbols.iter().rev() {
            match letters.iter().position(|letter| letter == symbol) {
                Some(letter) => self.weights[letter] += weight,
                None => self.constant += weight * i128::from(*symbol as u8 - b'0'),
            }
            weight *= 10;
        }
    }

    fn of(word: &Word, letters: &[char]) -> Self {
        let mut form = Self::default();
        form.add(word, 1, letters);
        form
    }

    fn bound(&mut self, least_digits: &[u8]) {
        for (letter, &least) in least_digits.iter().enumerate().rev() {
            let [one, other] = [least, 9].map(|digit| self.weights[letter] * i128::from(digit));
            let (low, high) = self.rest[letter + 1];
            self.rest[letter] = (low + one.min(other), high + one.max(other));
        }
    }
}

/// Some letters with digits: the value of each form so far, and the digits that are left.
struct Partial {
    values: Vec<i128>,
    given: usize,
    free: u64,
}

impl Solver {
    pub fn new(equation: &Equation) -> Self {
        let Equation { words, letters } = equation;
        let (mut forms, mut products, mut side) = (vec![Form::default()], Vec::new(), 1);
        for term in words.chunk_by(|_, next| next.sign == "*") {
            side = if term[0].sign.starts_with('=') { -1 } else { side };
            let mut weight = if term[0].sign.ends_with('-') { -side } else { side };
            let (numbers, factors): (Vec<_>, Vec<_>) =
                term.iter().partition(|word| word.symbols.iter().all(char::is_ascii_digit));
            weight *= numbers.iter().map(|word| Form::of(word, letters).constant).product::<i128>();
            match factors[..] {
                [] => forms[0].constant += weight,
                [word] => forms[0].add(word, weight, letters),
                _ => {
                    products.push((weight, forms.len()..forms.len() + factors.len()));
                    forms.extend(factors.iter().map(|word| Form::of(word, letters)));
                }
            }
        }
        let leads = |&letter: &char| {
            u8::from(words.iter().any(|word| word.symbols.len() > 1 && word.symbols[0] == letter))
        };
        let least_digits: Vec<_> = letters.iter().map(leads).collect();
        forms.iter_mut().for_each(|form| form.bound(&least_digits));

        let columns: Vec<_> = letters.iter().filter_map(|&l| equation.first_column(l)).collect();
        let completed = |two: &[usize]| (two[0] < two[1]).then(|| 10_i128.pow(two[1] as u32));
        let moduli = [None].into_iter().chain(columns.windows(2).map(completed)).chain([None]);
        Self { forms, products, least_digits, moduli: moduli.collect() }
    }

    /// The digits for the next letter, in order, when the letters before it have `digits`.
    pub fn next_digits(&self, digits: impl Iterator<Item = u8>) -> impl Iterator<Item = u8> {
        let values = self.forms.iter().map(|form| form.constant).collect();
        let mut partial = Partial { values, given: 0, free: ALL_DIGITS };
        digits.for_each(|digit| self.give(&mut partial, digit.into()));
        let candidates = self.candidates(&partial);
        candidates.filter(move |&digit| self.fits(&mut partial, digit)).map(|digit| digit as u8)
    }

    #[inline]
    fn candidates(&self, partial: &Partial) -> impl Iterator<Item = usize> + use<> {
        let least = self.least_digits.get(partial.given);
        ones(least.map_or(0, |&least| partial.free >> least << least))
    }

    #[inline]
    fn give(&self, partial: &mut Partial, digit: usize) {
        for (value, form) in partial.values.iter_mut().zip(&self.forms) {
            *value += form.weights[partial.given] * digit as i128;
        }
        partial.given += 1;
        partial.free ^= 1 << digit;
    }

    fn take_back(&self, partial: &mut Partial, digit: usize) {
        partial.given -= 1;
        partial.free ^= 1 << digit;
        for (value, form) in partial.values.iter_mut().zip(&self.forms) {
            *value -= form.weights[partial.given] * digit as i128;
        }
    }

    fn fits(&self, partial: &mut Partial, digit: usize) -> bool {
        self.give(partial, digit);
        let looks_ahead = (LOOK_AHEAD_FROM..self.least_digits.len()).contains(&partial.given);
        let fits = self.is_in_range(partial)
            && self.columns_agree(partial)
            && (!looks_ahead || self.candidates(partial).any(|next| self.fits(partial, next)));
        self.take_back(partial, digit);
        fits
    }

    /// Whether 0 lies between the least and the most that the difference can still come to.
    /// Once every letter has a digit the two are equal, and this is the equation itself.
    fn is_in_range(&self, partial: &Partial) -> bool {
        let range = |form: usize| {
            let (low, high) = self.forms[form].rest[partial.given];
            (partial.values[form] + low, partial.values[form] + high)
        };
        let (mut low, mut high) = range(0);
        for (weight, factors) in &self.products {
            // No factor is negative, so the product's extremes come from theirs.
            let ranges = factors.clone().map(range);
            let (one, other) = ranges.fold((*weight, *weight), |(a, b), (l, h)| (a * l, b * h));
            (low, high) = (low + one.min(other), high + one.max(other));
        }
        low <= 0 && 0 <= high
    }

    /// Whether both sides have the same digits in the columns that are complete.
    fn columns_agree(&self, Partial { values, given, .. }: &Partial) -> bool {
        self.moduli[*given].is_none_or(|modulus| {
            let products = self
                .products
                .iter()
                .map(|(weight, factors)| weight * values[factors.clone()].iter().product::<i128>());
            (values[0] + products.sum::<i128>()) % modulus == 0
        })
    }
}
