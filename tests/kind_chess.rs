//! Queens and the knight.

mod kind_support;

use std::collections::HashSet;

use kind_support::*;
use puzzlespace::{Algorithm, Limits, Options};

fn knight(size: usize, from: &str, goal: &str) -> String {
    format!("Knight(size: {size}, from: {from:?}, goal: {goal})")
}

fn name((file, rank): (usize, usize)) -> String {
    format!("{}{}", char::from(b'a' + file as u8), rank + 1)
}

fn squares(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size * size).map(move |index| (index % size, index / size))
}

#[test]
fn each_arrangement_of_queens_is_one_state() {
    // OEIS A000170.
    for (size, solutions) in (1..).zip([1, 0, 0, 2, 10, 4, 40, 92]) {
        let text = format!("Queens(size: {size})");
        assert_eq!(states_at_depth(&text, size), solutions);
        assert_cost(&text, (solutions > 0).then_some(size as u64), &[]);
    }
}

#[test]
fn queens_on_a_large_board_attack_no_other() {
    let outcome = run("Queens(size: 26)", Algorithm::Auto);
    assert_eq!(outcome.algorithm, Algorithm::Dfs);
    let last = outcome.solution().unwrap().states().last().unwrap();
    let lines = last.split(' ').flat_map(|square| {
        let (file, rank) = (i32::from(square.as_bytes()[0]), square[1..].parse::<i32>().unwrap());
        [file, rank, file + rank, file - rank].into_iter().enumerate()
    });
    assert_eq!(lines.collect::<HashSet<_>>().len(), 4 * 26);
    assert_eq!(solution("Queens(size: 4)").states().last().unwrap(), "b4 d3 a2 c1");
}

#[test]
fn queens_of_every_size_need_little_backtracking() {
    let options = Options::new().limits(&Limits::new().max_expanded(2000));
    for size in 4..=32 {
        let outcome = load(&format!("Queens(size: {size})")).solve(&options).unwrap();
        assert_eq!(outcome.solution().map(|solution| solution.length), Some(size));
    }
}

#[test]
fn a_knight_takes_the_published_number_of_jumps() {
    // From the sample of UVa problem 439.
    for (from, to, jumps) in [("a1", "h8", 6), ("A1", " B2 ", 4), ("f6", "f6", 0)] {
        let text = knight(8, from, &format!("Reach({to:?})"));
        assert_cost(&text, Some(jumps), &[Algorithm::Bidirectional, Algorithm::Idastar]);
    }
}

#[test]
fn the_knights_estimate_never_misleads() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let size = random.usize(1..=14);
        let [from, to] = [(); 2].map(|()| name((random.usize(..size), random.usize(..size))));
        let text = knight(size, &from, &format!("Reach({to:?})"));
        let least = cost(&text, Algorithm::Dijkstra);
        assert_cost(&text, least, &[Algorithm::Bidirectional]);
    }
}

#[test]
fn the_heuristic_is_admissible_and_consistent() {
    assert_consistent("Queens(size: 6)");
    assert_consistent(&knight(5, "c3", "Tour"));
    for goal in ["a1", "b2", "j10"] {
        assert_consistent(&knight(20, "a1", &format!("Reach({goal:?})")));
    }
}

#[test]
fn files_go_on_past_z() {
    assert!(solution(&knight(30, "z1", "Reach(\"ab2\")")).moves().eq(["z1 -> ab2"]));
    // Each jump gains at most 3 of the 1,998 files and ranks.
    assert_eq!(solution(&knight(1000, "a1", "Reach(\"all1000\")")).length, 666);
}

#[test]
fn a_tour_starts_from_every_square_with_little_backtracking() {
    let options = Options::new().limits(&Limits::new().max_expanded(2000));
    let large = [(9, (4, 4)), (20, (3, 6)), (32, (0, 0))];
    for (size, from) in squares(8).map(|from| (8, from)).chain(large) {
        let outcome = load(&knight(size, &name(from), "Tour")).solve(&options).unwrap();
        assert_eq!(outcome.algorithm, Algorithm::Dfs);
        let moves = outcome.solution().unwrap().moves();
        let visited: HashSet<_> = moves.flat_map(|jump| jump.split(" -> ")).collect();
        assert_eq!(visited.len(), size * size);
    }
}

/// The tours that begin with `path`, by plain backtracking.
fn tours(size: usize, path: &mut Vec<(usize, usize)>) -> u64 {
    let from = path[path.len() - 1];
    let mut found = u64::from(path.len() == size * size);
    for to in squares(size).filter(|to| to.0.abs_diff(from.0) * to.1.abs_diff(from.1) == 2) {
        if !path.contains(&to) {
            path.push(to);
            found += tours(size, path);
            path.pop();
        }
    }
    found
}

#[test]
fn pruning_drops_no_tour() {
    for (size, from) in [(1, (0, 0)), (2, (0, 0)), (3, (0, 0)), (4, (1, 0)), (5, (2, 2))] {
        let analysis = load(&knight(size, &name(from), "Tour")).analyze(&Limits::new()).unwrap();
        let counted = analysis.optimal_solutions.unwrap().to_u64();
        assert_eq!(counted, Some(tours(size, &mut vec![from])), "size {size}");
    }
}

#[test]
fn goals_out_of_reach_are_unsolvable_by_proof() {
    assert_proved_unsolvable(&knight(5, "b1", "Tour"), "colour");
    assert_proved_unsolvable(&knight(8, "a1", "Reach(\"i9\")"), "i9 is not on");
    assert_proved_unsolvable(&knight(8, "a1", "Reach(\"zzzzzzzzzz99999999999\")"), "not on");
}

#[test]
fn a_goal_far_off_the_board_keeps_its_name() {
    for name in ["a99999999999", "nowhereland1"] {
        let text = format!(r#"Knight(size: 8, from: "a1", goal: Reach("{name}"))"#);
        assert_proved_unsolvable(&text, &format!("{name} is not on"));
    }
}

#[test]
fn bad_boards_and_squares_are_refused() {
    assert_refused("Queens(size: «0»)", "1 to 32");
    assert_refused("Queens(size: «33»)", "1 to 32");
    assert_refused(r#"Knight(size: «33», from: "a1", goal: Tour)"#, "1 to 32");
    assert_refused(r#"Knight(size: «0», from: "a1", goal: Reach("a1"))"#, "1 to 1000");
    assert_refused(r#"Knight(size: 8, from: «"a9"», goal: Tour)"#, "a1 to h8");
    for bad in ["", "a", "1", "a0", "1a", "é1", "a-1", "a1b"] {
        assert_refused(&format!(r#"Knight(size: 8, from: "a1", goal: Reach(«"{bad}"»))"#), "name");
    }
}
