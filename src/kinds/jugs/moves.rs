//! Move generation for a jug puzzle: all fills, then all empties, then all pours.

use super::levels::{Jug, Levels};
use super::{Jugs, Move};

impl<S: Levels> Jugs<S> {
    #[inline(always)]
    pub(super) fn emit_moves(&self, jugs: &[Jug], state: &S, mut emit: impl FnMut(Move, S)) {
        let all_allowed = self.forbidden.is_empty();
        let mut emit_if_allowed = |action: Move, next: S| {
            if all_allowed || !self.is_forbidden(&next) {
                emit(action, next);
            }
        };
        for jug in jugs {
            let room = jug.capacity - state.level(jug);
            if self.tap && room > 0 {
                emit_if_allowed(Move::Fill(jug.index), state.clone().add_to(jug, room));
            }
        }
        for jug in jugs {
            let level = state.level(jug);
            if self.drain && level > 0 {
                emit_if_allowed(Move::Empty(jug.index), state.clone().take_from(jug, level));
            }
        }
        for (source, from) in jugs.iter().enumerate() {
            for (sink, to) in jugs.iter().enumerate() {
                let amount = state.level(from).min(to.capacity - state.level(to));
                if source != sink && amount > 0 {
                    let next = state.clone().take_from(from, amount).add_to(to, amount);
                    emit_if_allowed(Move::Pour(from.index, to.index), next);
                }
            }
        }
    }

    #[cold]
    fn is_forbidden(&self, state: &S) -> bool {
        self.forbidden.contains(state)
    }
}
