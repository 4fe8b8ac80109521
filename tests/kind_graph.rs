//! Weighted graphs with estimates.

mod kind_support;

use kind_support::*;
use puzzlespace::{Algorithm, Error, Guarantee, Options};

#[test]
fn astar_reopens_a_node_under_inconsistent_estimates() {
    let outcome = run(include_str!("../puzzles/graph/reopening.ron"), Algorithm::Astar);
    assert!(outcome.solution().unwrap().moves().eq(["A -> B", "B -> C", "C -> D"]));
    assert_eq!((outcome.solution().unwrap().cost, outcome.guarantee), (9, Guarantee::LeastCost));
    // A, C, B, and C again.
    assert_eq!(outcome.stats.expanded, 4);
}

/// The least cost between every two nodes, by Floyd and Warshall's method.
fn distances(nodes: usize, arcs: &[(usize, usize, u64)]) -> Vec<Vec<u64>> {
    let mut least = vec![vec![u64::MAX; nodes]; nodes];
    for (from, to, cost) in arcs.iter().copied().chain((0..nodes).map(|node| (node, node, 0))) {
        least[from][to] = least[from][to].min(cost);
    }
    for via in 0..nodes {
        for (from, to) in (0..nodes * nodes).map(|pair| (pair / nodes, pair % nodes)) {
            least[from][to] = least[from][to].min(least[from][via].saturating_add(least[via][to]));
        }
    }
    least
}

#[test]
fn random_graphs_agree_with_floyd_and_warshall() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..400 {
        let (nodes, directed) = (random.usize(2..8), random.bool());
        let edges: Vec<_> = (0..nodes + random.usize(..8))
            .map(|edge| (edge % nodes, random.usize(..nodes), random.u64(..6)))
            .collect();
        let back = edges.iter().filter(|_| !directed).map(|&(from, to, cost)| (to, from, cost));
        let arcs: Vec<_> = edges.iter().copied().chain(back).collect();
        let goals = [random.usize(1..nodes), random.usize(..nodes)];
        let least = distances(nodes, &arcs);
        let to_goal = |node: usize| least[node][goals[0]].min(least[node][goals[1]]);
        let estimates: Vec<_> = (0..nodes)
            .map(|node| random.u64(..=to_goal(node).min(20)) + u64::from(random.u8(..8) == 0))
            .collect();

        let named: Vec<_> = edges.iter().map(|e| (e.0.to_string(), e.1.to_string(), e.2)).collect();
        let table: String = (0..nodes).map(|n| format!("\"{n}\": {}, ", estimates[n])).collect();
        let text = format!(
            "Graph(edges: {named:?}, directed: {directed}, start: \"0\", goals: {:?}, heuristic: {{{table}}})",
            goals.map(|goal| goal.to_string())
        );
        let expected = Some(to_goal(0)).filter(|&cost| cost < u64::MAX);
        assert_eq!(cost(&text, Algorithm::Auto), expected, "{text}");
        let is_admissible =
            (0..nodes).all(|n| least[0][n] == u64::MAX || estimates[n] <= to_goal(n));
        for algorithm in [Algorithm::Astar, Algorithm::FastAstar, Algorithm::Idastar] {
            let is_sure = run(&text, algorithm).guarantee == Guarantee::LeastCost;
            assert_eq!(is_sure, is_admissible && expected.is_some(), "{text}");
            assert!(!is_admissible || cost(&text, algorithm) == expected, "{text}");
        }
        let length = |algorithm| run(&text, algorithm).solution().map(|solution| solution.length);
        assert_eq!(length(Algorithm::Bidirectional), length(Algorithm::Bfs), "{text}");
    }
}

#[test]
fn huge_costs_are_exact_or_an_error() {
    let graph = |second: u64| {
        let (half, most) = (1_u64 << 63, u64::MAX - 1);
        format!(
            r#"Graph(edges: [("A", "B", {half}), ("B", "C", {second})], start: "A", goals: ["C"],
                     heuristic: {{"A": {most}}})"#
        )
    };
    let outcome = run(&graph((1 << 63) - 2), Algorithm::Astar);
    assert_eq!(outcome.solution().unwrap().cost, u64::MAX - 1);
    assert_eq!(outcome.guarantee, Guarantee::LeastCost);
    assert!(matches!(load(&graph(u64::MAX)).solve(&Options::new()), Err(Error::CostOverflow)));
}

#[test]
fn unknown_nodes_and_repeated_estimates_are_refused() {
    for (fields, cause) in [
        (r#"start: «"Arrad"», goals: ["B"]"#, "did you mean `Arad`"),
        (r#"start: "Arad", goals: ["B", «"b"»]"#, "did you mean `B`"),
        (r#"start: "Arad", goals: [«"Z"»]"#, "once an edge names it"),
        (r#"start: "Arad", goals: «[]»"#, "at least one goal"),
        (r#"start: "Arad", goals: ["B"], heuristic: {"arad": «1»}"#, "did you mean `Arad`"),
        (r#"start: "Arad", goals: ["B"], heuristic: {"B": 0, "B": «1»}"#, "twice"),
    ] {
        assert_refused(&format!(r#"Graph(edges: [("Arad", "B", 1)], {fields})"#), cause);
    }
    assert_refused(r#"Graph(edges: «[]», start: "A", goals: ["A"])"#, "0 edges");
    assert_refused(r#"Graph(edges: [«("A", "B")»], start: "A", goals: ["A"])"#, "no cost");
}
