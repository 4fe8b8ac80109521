//! Strings instructions together: labels, dead code, and merging an instruction with the last.

use crate::rules::layout::Field;
use crate::rules::run::machine::{Op, Pattern, REJECT, Term};

/// A place to jump to. Until the code is finished, jumps hold the numbers of labels.
pub(super) type Label = u32;

#[derive(Clone)]
pub(super) struct Assembler {
    code: Vec<Op>,
    labels: Vec<Landing>,
    /// Where a jump last landed. Nothing is merged across it.
    landed: usize,
    pub is_reachable: bool,
    /// The first slot of the frame that is free.
    pub free: usize,
}

#[derive(Clone, Default)]
struct Landing {
    jumps: u32,
    position: u32,
}

impl Assembler {
    pub fn new(state_words: usize) -> Self {
        Self {
            code: Vec::new(),
            labels: Vec::new(),
            landed: 0,
            is_reachable: true,
            free: state_words,
        }
    }

    pub fn len(&self) -> usize {
        self.code.len()
    }

    /// The work of a clone.
    pub fn size(&self) -> usize {
        self.code.len() + self.labels.len() / 8
    }

    pub fn label(&mut self) -> Label {
        self.labels.push(Landing::default());
        self.labels.len() as Label - 1
    }

    pub fn is_used(&self, label: Label) -> bool {
        self.labels[label as usize].jumps > 0
    }

    /// The last instruction, if every way here passes through it.
    fn last(&mut self) -> Option<&mut Op> {
        self.code[self.landed..].last_mut()
    }

    pub fn place(&mut self, label: Label) {
        while self.last().and_then(Op::target).is_some_and(|target| *target == label) {
            self.code.pop();
            self.labels[label as usize].jumps -= 1;
            self.is_reachable = true;
        }
        if self.is_used(label) {
            self.landed = self.code.len();
            self.labels[label as usize].position = self.landed as u32;
            self.is_reachable = true;
        } else if label as usize == self.labels.len() - 1 {
            self.labels.pop();
        }
    }

    pub fn push(&mut self, mut op: Op) {
        if !self.is_reachable || self.last().is_some_and(|last| merge(last, &op)) {
            return;
        }
        if let Some(&mut label) = op.target().filter(|label| **label != REJECT) {
            self.labels[label as usize].jumps += 1;
        }
        self.is_reachable = !matches!(op, Op::Fault);
        self.code.push(op);
    }

    pub fn jump(&mut self, target: Label) {
        self.push(Op::Test {
            on_match: true,
            target,
            pattern: Pattern { word: 0, mask: 0, bits: 0 },
        });
        self.is_reachable = false;
    }

    /// Makes the instruction that has just computed `value` write to `field` instead, if there is
    /// one. Nothing else may need `value`.
    pub fn redirect(&mut self, value: Term, field: Field) -> bool {
        let to = self.last().and_then(Op::destination).filter(|to| Term::of(**to) == value);
        to.map(|to| *to = field).is_some()
    }

    /// Whether the code can do nothing but reject.
    pub fn only_rejects(&mut self) -> bool {
        !self.is_reachable && self.code.iter_mut().all(|op| op.target().is_some())
    }

    /// Takes out the patterns that must match for the code to do anything but reject.
    pub fn finish_sifted(mut self) -> (Vec<Pattern>, Box<[Op]>) {
        let (mut patterns, mut is_leading) = (Vec::new(), true);
        self.code.retain_mut(|op| {
            is_leading &= op.target().is_some_and(|target| *target == REJECT);
            let (true, Op::Test { on_match: false, pattern, .. }) = (is_leading, op) else {
                return true;
            };
            patterns.push(*pattern);
            false
        });
        for landing in self.labels.iter_mut().filter(|landing| landing.jumps > 0) {
            landing.position -= patterns.len() as u32;
        }
        (patterns, self.finish())
    }

    pub fn finish(mut self) -> Box<[Op]> {
        for target in self.code.iter_mut().filter_map(Op::target).filter(|it| **it != REJECT) {
            *target = self.labels[*target as usize].position;
        }
        self.code.into()
    }
}

/// Makes `last` do the work of `next` as well, if it can.
fn merge(last: &mut Op, next: &Op) -> bool {
    let (first, second) = match (last, next) {
        (Op::Set(first), Op::Set(second)) => (first, second),
        (
            Op::Test { on_match: false, target, pattern: first },
            Op::Test { on_match: false, target: next_target, pattern: second },
        ) if target == next_target && first.mask & second.mask == 0 => (first, second),
        _ => return false,
    };
    if first.word == second.word {
        first.bits = first.bits & !second.mask | second.bits;
        first.mask |= second.mask;
    }
    first.word == second.word
}
