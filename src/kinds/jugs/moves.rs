//! The moves of a jug puzzle: fills, empties and pours, each by jug.

use super::levels::{Jug, Levels};
use super::{Jugs, Move};

impl<S: Levels> Jugs<S> {
    #[inline(always)]
    pub(super) fn moves_among(&self, jugs: &[Jug], state: &S, mut emit: impl FnMut(Move, S)) {
        let all_allowed = self.forbidden.is_empty();
        let mut offer = |action: Move, next: S| {
            if all_allowed || !self.is_forbidden(&next) {
                emit(action, next);
            }
        };
        for jug in jugs {
            let room = jug.capacity - state.level(jug);
            if self.tap && room > 0 {
                offer(Move::Fill(jug.index), state.clone().plus(jug, room));
            }
        }
        for jug in jugs {
            let level = state.level(jug);
            if self.drain && level > 0 {
                offer(Move::Empty(jug.index), state.clone().minus(jug, level));
            }
        }
        for (source, from) in jugs.iter().enumerate() {
            for (sink, to) in jugs.iter().enumerate() {
                let amount = state.level(from).min(to.capacity - state.level(to));
                if source != sink && amount > 0 {
                    let next = state.clone().minus(from, amount).plus(to, amount);
                    offer(Move::Pour(from.index, to.index), next);
                }
            }
        }
    }

    #[cold]
    fn is_forbidden(&self, state: &S) -> bool {
        self.forbidden.contains(state)
    }
}
