//! A pattern: the variables that an abstraction keeps, and which of their values it tells apart.

use super::model::Task;
use super::values::{Val, Values, Var};

/// No more values than this count as exceptions to a condition, which are split off one by one.
const MAX_EXCEPTIONS: usize = 3;

/// An abstract state is a class for each part, and its index has those as mixed-radix digits.
#[derive(Clone, Default)]
pub(super) struct Pattern {
    pub parts: Vec<Part>,
}

#[derive(Clone)]
pub(super) struct Part {
    pub variable: Var,
    /// The class of each value.
    pub class_of: Vec<Val>,
    pub classes: usize,
}

impl Part {
    pub fn class(&self, value: Val) -> Val {
        self.class_of[usize::from(value)]
    }

    pub fn classes_of(&self, values: &Values) -> Values {
        Values::of(self.classes, values.iter().map(|value| self.class(value)))
    }
}

impl Pattern {
    /// The projection on `variables`.
    pub fn whole(task: &Task, variables: &[Var]) -> Self {
        let mut pattern = Self::default();
        variables.iter().for_each(|&variable| pattern.separate_all(task, variable));
        pattern
    }

    /// The number of abstract states, reachable or not.
    pub fn size(&self) -> usize {
        self.parts.iter().fold(1, |size, part| size.saturating_mul(part.classes))
    }

    /// What one class more in each part adds to the index.
    pub fn strides(&self) -> Vec<usize> {
        let step = |next: &mut usize, it: &Part| Some(std::mem::replace(next, *next * it.classes));
        self.parts.iter().scan(1, step).collect()
    }

    pub fn index(&self, state: &[Val]) -> usize {
        let digit = |part: &Part| usize::from(part.class(state[part.variable]));
        self.parts.iter().rfold(0, |index, part| index * part.classes + digit(part))
    }

    /// Writes the class of each part in the abstract state `index`.
    #[inline]
    pub fn decode(&self, mut index: u32, classes: &mut [Val]) {
        for (class, part) in classes.iter_mut().zip(&self.parts) {
            *class = (index % part.classes as u32) as Val;
            index /= part.classes as u32;
        }
    }

    /// Tells all the values of `variable` apart.
    pub fn separate_all(&mut self, task: &Task, variable: Var) {
        let part = self.part(task, variable);
        for (class, value) in (0..).zip(task.domains[variable].iter()) {
            part.class_of[usize::from(value)] = class;
        }
        part.classes = task.domains[variable].len();
        self.parts.retain(|part| part.classes > 1);
    }

    /// Splits the class of `value` into the values that are in `set` and those that are not.
    pub fn separate(&mut self, task: &Task, variable: Var, value: Val, set: &Values) {
        if !task.domains[variable].contains(value) {
            return;
        }
        let part = self.part(task, variable);
        let class = part.class(value);
        let members = task.domains[variable].filter(|it| part.class(it) == class);
        let alike = members.filter(|it| set.contains(it) == set.contains(value));
        // Where a condition rules out just a few values, each tends to have its own reason.
        let is_exception = alike.len() <= MAX_EXCEPTIONS && 2 * alike.len() < members.len();
        let leaving =
            members.filter(|it| if is_exception { it != value } else { !alike.contains(it) });
        leaving.iter().for_each(|it| part.class_of[usize::from(it)] = part.classes as Val);
        part.classes += usize::from(!leaving.is_empty());
        self.parts.retain(|part| part.classes > 1);
    }

    /// The part for `variable`. A new one has a single class.
    fn part(&mut self, task: &Task, variable: Var) -> &mut Part {
        let found = self.parts.iter().position(|part| part.variable == variable);
        let position = found.unwrap_or_else(|| {
            self.parts.push(Part { variable, class_of: vec![0; task.sizes[variable]], classes: 1 });
            self.parts.len() - 1
        });
        &mut self.parts[position]
    }
}
