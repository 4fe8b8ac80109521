//! A puzzle of one's own: a word ladder, with a heuristic.

use puzzlespace::{Cost, Puzzle, Search};

const WORDS: [&str; 10] =
    ["cold", "cord", "card", "ward", "warm", "word", "worm", "bold", "bolt", "wart"];

struct Ladder {
    from: &'static str,
    to: &'static str,
}

fn differences(one: &str, other: &str) -> Cost {
    one.chars().zip(other.chars()).filter(|(a, b)| a != b).count() as Cost
}

impl Puzzle for Ladder {
    type State = &'static str;
    type Move = ();

    fn starts(&self) -> impl IntoIterator<Item = Self::State> {
        [self.from]
    }

    fn moves(&self, word: &Self::State, mut emit: impl FnMut((), Self::State)) {
        for next in WORDS.into_iter().filter(|next| differences(word, next) == 1) {
            emit((), next);
        }
    }

    fn is_goal(&self, word: &Self::State) -> bool {
        *word == self.to
    }

    /// A move mends one letter at most.
    fn heuristic(&self, word: &Self::State) -> Cost {
        differences(word, self.to)
    }
}

pub fn main() -> Result<(), Box<dyn std::error::Error>> {
    let outcome = Search::new(&Ladder { from: "cold", to: "warm" }).run()?;
    let words: Vec<_> = outcome.solution().ok_or("no ladder")?.states().copied().collect();
    println!("{} ({}, by {})", words.join(" -> "), outcome.guarantee, outcome.algorithm);
    assert_eq!(words.len(), 5);
    Ok(())
}
