//! What the tests of the built-in kinds share.

#![allow(dead_code, reason = "each test file uses a part of this")]

use puzzlespace::{Algorithm, AnyPuzzle, Limits, Options, Outcome, Registry, Solution, Verdict};

/// The searches that store their states, and find the least cost when every move costs 1.
pub const OPTIMAL: [Algorithm; 6] = [
    Algorithm::Auto,
    Algorithm::Bfs,
    Algorithm::Dijkstra,
    Algorithm::Astar,
    Algorithm::FastBfs,
    Algorithm::FastAstar,
];

pub fn load(text: &str) -> AnyPuzzle {
    Registry::builtin().load(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub fn run(text: &str, algorithm: Algorithm) -> Outcome<String, String> {
    load(text).solve(&Options::new().algorithm(algorithm)).unwrap()
}

pub fn solution(text: &str) -> Solution<String, String> {
    run(text, Algorithm::Auto).solution().expect(text).clone()
}

/// The cost that `algorithm` finds, or `None` if it finds that there is no solution.
pub fn cost(text: &str, algorithm: Algorithm) -> Option<u64> {
    match run(text, algorithm).verdict {
        Verdict::Solved(solution) => Some(solution.cost),
        Verdict::Unsolvable(_) => None,
        Verdict::Stopped(stop) => panic!("{text}: {stop:?}"),
    }
}

pub fn assert_cost(text: &str, least: Option<u64>, further: &[Algorithm]) {
    for &algorithm in OPTIMAL.iter().chain(further) {
        assert_eq!(cost(text, algorithm), least, "{text} under {algorithm:?}");
    }
}

pub fn assert_proved_unsolvable(text: &str, reason: &str) {
    let outcome = run(text, Algorithm::Auto);
    assert!(matches!(&outcome.verdict, Verdict::Unsolvable(why) if why.contains(reason)), "{text}");
    assert_eq!(outcome.stats.expanded, 0, "{text}");
    let searched = load(text).solve(&Options::new().use_proof(false)).unwrap();
    assert!(matches!(searched.verdict, Verdict::Unsolvable(_)), "{text}");
}

pub fn assert_consistent(text: &str) {
    let audit = load(text).audit(&Limits::new()).unwrap_or_else(|error| panic!("{text}: {error}"));
    assert_eq!((audit.admissible, audit.consistent), (Some(true), Some(true)), "{text}");
}

pub fn histogram(text: &str) -> Vec<u64> {
    load(text).count(&Limits::new()).unwrap().histogram
}

pub fn states(text: &str) -> u64 {
    histogram(text).iter().sum()
}

pub fn states_at_depth(text: &str, depth: usize) -> u64 {
    histogram(text).get(depth).copied().unwrap_or(0)
}

/// The error names `cause`, gives a hint, and points where `marked` has `«` and `»`.
pub fn assert_refused(marked: &str, cause: &str) {
    let error = Registry::builtin().load(&marked.replace(['«', '»'], "")).expect_err(marked);
    let (text, span) = error.place().unwrap();
    let (before, after) = (&text[..span.start], &text[span.end..]);
    assert_eq!(format!("{before}«{}»{after}", &text[span]), marked, "{error}");
    assert!(error.to_string().contains(cause) && error.hint().is_some(), "{marked}: {error}");
}
