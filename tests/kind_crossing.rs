//! Missionaries and cannibals.

mod kind_support;

use kind_support::*;
use puzzlespace::{Algorithm, Search, from_fn};

fn crossing(missionaries: i32, cannibals: i32, boat: i32) -> String {
    format!("Crossing(missionaries: {missionaries}, cannibals: {cannibals}, boat: {boat})")
}

/// Tries every crew, and tests the rule on both banks and in the boat.
fn brute_force(missionaries: i32, cannibals: i32, boat: i32) -> Option<u64> {
    let is_safe = |m: i32, c: i32| m >= 0 && c >= 0 && (m == 0 || m >= c);
    let moves = |&(m, c, way): &(i32, i32, i32)| {
        let crews = (0..=boat).flat_map(|m| (0..=boat - m).map(move |c| (m, c)));
        crews
            .filter(|&(m, c)| m + c > 0 && is_safe(m, c))
            .map(|crew| (crew, (m + way * crew.0, c + way * crew.1, -way)))
            .filter(|&(_, (m, c, _))| is_safe(m, c) && is_safe(missionaries - m, cannibals - c))
            .collect::<Vec<_>>()
    };
    let puzzle = from_fn((missionaries, cannibals, -1), moves, |&(m, c, _)| m + c == 0);
    Search::new(&puzzle).run().unwrap().solution().map(|solution| solution.cost)
}

#[test]
fn the_published_lengths_hold() {
    // OEIS A356480.
    assert_cost(&crossing(3, 3, 2), Some(11), &[Algorithm::Iddfs, Algorithm::Idastar]);
    assert_cost(&crossing(4, 4, 2), None, &[Algorithm::Iddfs, Algorithm::Idastar]);
}

#[test]
fn every_small_crossing_agrees_with_brute_force() {
    for (m, c) in (0..8).flat_map(|m| (0..8).map(move |c| (m, c))) {
        for boat in 1..6 {
            let least = brute_force(m, c, boat);
            assert_cost(&crossing(m, c, boat), least, &[Algorithm::Bidirectional]);
        }
    }
}

#[test]
fn too_many_cannibals_are_unsolvable_by_proof() {
    assert_proved_unsolvable(&crossing(2, 3, 2), "outnumbered");
}

#[test]
fn the_heuristic_is_admissible_and_consistent() {
    for (m, c, boat) in [(3, 3, 1), (3, 3, 2), (9, 5, 3), (8, 8, 4), (0, 7, 2)] {
        assert_consistent(&crossing(m, c, boat));
    }
}

#[test]
fn moves_and_states_name_the_people() {
    let solution = solution(&crossing(1, 1, 2));
    assert!(solution.moves().eq(["1M 1C across"]));
    assert!(solution.states().eq(["1M 1C boat | 0M 0C", "0M 0C | boat 1M 1C"]));
}

#[test]
fn sizes_out_of_range_are_refused() {
    assert_refused("Crossing(missionaries: 3, cannibals: 3, boat: «0»)", "1 to 1000");
    assert_refused("Crossing(missionaries: 3, cannibals: «4294967296», boat: 2)", "0 to 1000000");
}
