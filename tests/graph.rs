//! State graphs hold what was explored, once, and say how the run ended.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};

use puzzlespace::graph::petgraph::algo::dijkstra;
use puzzlespace::graph::petgraph::visit::EdgeRef;
use puzzlespace::graph::{Format, StateGraph, View};
use puzzlespace::jugs::Jugs;
use puzzlespace::{
    Algorithm, Cancel, Cost, Describe, Error, Limits, Options, Puzzle, Registry, Reverse, Search,
    Stop, from_fn,
};
use serde_json::{Value, json};

/// A directed graph with parallel moves, loops and free moves. A move is its index.
struct Arcs {
    arcs: Vec<(u8, u8, Cost)>,
    starts: Vec<u8>,
    goals: Vec<u8>,
}

impl Arcs {
    fn random(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let arcs =
            (0..random.usize(10..28)).map(|_| (random.u8(..12), random.u8(..12), random.u64(..5)));
        let arcs = arcs.collect();
        Self {
            arcs,
            starts: (0..random.u8(1..3)).collect(),
            goals: (random.u8(10..12)..12).collect(),
        }
    }
}

impl Puzzle for Arcs {
    type State = u8;
    type Move = usize;

    fn starts(&self) -> impl IntoIterator<Item = u8> {
        self.starts.clone()
    }
    fn moves(&self, &state: &u8, mut emit: impl FnMut(usize, u8)) {
        let leaving = self.arcs.iter().enumerate().filter(|(_, arc)| arc.0 == state);
        leaving.for_each(|(index, arc)| emit(index, arc.1));
    }
    fn is_goal(&self, state: &u8) -> bool {
        self.goals.contains(state)
    }
    fn cost(&self, _: &u8, &index: &usize) -> Cost {
        self.arcs[index].2
    }
    fn reverse(&self) -> Option<impl Reverse<u8>> {
        Some(self)
    }
}

impl Reverse<u8> for Arcs {
    fn goals(&self) -> impl IntoIterator<Item = u8> {
        self.goals.clone()
    }
    fn predecessors(&self, &state: &u8, emit: impl FnMut(u8)) {
        self.arcs.iter().filter(|arc| arc.1 == state).map(|arc| arc.0).for_each(emit);
    }
}

impl Describe for Arcs {
    fn state_label(&self, state: &u8) -> String {
        state.to_string()
    }
    fn move_label(&self, _: &u8, index: &usize) -> String {
        format!("arc {index}")
    }
}

fn by(algorithm: Algorithm) -> Options {
    Options::new().algorithm(algorithm)
}

#[test]
fn a_search_gives_each_listed_move_once_and_its_own_solution() {
    for seed in 0..150 {
        let puzzle = Arcs::random(seed);
        for algorithm in Algorithm::all().filter(|&algorithm| algorithm != Algorithm::Direct) {
            let case = format!("seed {seed}, {algorithm}");
            let (mut forward, mut backward) = (BTreeSet::new(), BTreeSet::new());
            let search = Search::new(&puzzle).algorithm(algorithm).observe(|expansion| {
                let side = if expansion.is_backward() { &mut backward } else { &mut forward };
                side.insert(*expansion.state);
            });
            let outcome = search.run().unwrap();
            let explored = StateGraph::explored(&puzzle, &by(algorithm)).unwrap();
            let StateGraph { graph, ending, .. } = &explored;

            let arcs = puzzle.arcs.iter().enumerate();
            let listed =
                arcs.filter(|(_, arc)| forward.contains(&arc.0) || backward.contains(&arc.1));
            let mut found: Vec<_> = (graph.edge_references())
                .map(|edge| {
                    let (from, to) = (graph[edge.source()].state, graph[edge.target()].state);
                    (edge.weight().action, (from, to, edge.weight().cost))
                })
                .collect();
            found.sort_unstable();
            assert_eq!(
                found,
                listed.map(|(index, &arc)| (index, arc)).collect::<Vec<_>>(),
                "{case}"
            );

            for node in graph.node_weights() {
                let was_expanded = forward.contains(&node.state) || backward.contains(&node.state);
                assert_eq!(node.is_expanded, was_expanded, "{case}");
                assert!(node.tree_edge.is_some() || node.is_start || node.is_goal, "{case}");
            }
            let route = ending.solution.iter().flat_map(|route| &route.edges);
            let solution = outcome.solution().into_iter().flat_map(|solution| solution.moves());
            assert!(route.map(|&edge| &graph[edge].action).eq(solution), "{case}");
            let is_unsolvable = matches!(outcome.verdict, puzzlespace::Verdict::Unsolvable(_));
            assert_eq!(ending.unsolvable.is_some(), is_unsolvable, "{case}");
            for view in [View::Full, View::Tree, View::Solution] {
                let mut svg = Vec::new();
                explored.diagram(&puzzle).write_svg(view, &mut svg).unwrap();
                assert!(!String::from_utf8(svg).unwrap().contains("NaN"), "{case}");
            }
        }
    }
}

#[test]
fn a_whole_space_has_the_fewest_moves_as_depths_and_the_least_cost_as_its_solution() {
    for seed in 0..300 {
        let puzzle = Arcs::random(seed);
        let StateGraph { graph, ending, .. } = StateGraph::whole(&puzzle, &Limits::new()).unwrap();
        let mut depths: BTreeMap<u8, u32> = puzzle.starts.iter().map(|&start| (start, 0)).collect();
        for (depth, &(from, to, _)) in (0..12).flat_map(|d| puzzle.arcs.iter().map(move |a| (d, a)))
        {
            if depths.get(&from) == Some(&depth) {
                depths.entry(to).or_insert(depth + 1);
            }
        }
        assert_eq!(depths, graph.node_weights().map(|node| (node.state, node.depth)).collect());
        let moves = puzzle.arcs.iter().filter(|arc| depths.contains_key(&arc.0));
        assert_eq!(graph.edge_count(), moves.count());

        let starts = graph.node_indices().filter(|&node| graph[node].is_start);
        let costs =
            starts.flat_map(|start| dijkstra(&graph, start, None, |edge| edge.weight().cost));
        let least = costs.filter(|&(node, _)| graph[node].is_goal).map(|(_, cost)| cost).min();
        assert_eq!(ending.solution.map(|route| route.cost), least, "seed {seed}");
        assert_eq!(ending.unsolvable.is_some(), least.is_none());
    }
}

#[test]
fn json_is_one_line_with_a_view_of_the_die_hard_space() {
    let puzzle = Registry::builtin().load("Jugs(capacities: [3, 5], goal: Any(4))").unwrap();
    let diagram = puzzle.whole_graph(&Limits::new()).unwrap();
    for (view, nodes, edges) in [(View::Full, 16, 58), (View::Tree, 16, 15), (View::Solution, 7, 6)]
    {
        let mut text = Vec::new();
        diagram.write_json(view, &mut text).unwrap();
        assert_eq!(text.iter().position(|&byte| byte == b'\n'), Some(text.len() - 1));
        let graph: Value = serde_json::from_slice(&text).unwrap();
        let list = |field: &str| graph[field].as_array().unwrap();
        assert_eq!((list("nodes").len(), list("edges").len()), (nodes, edges));
        assert_eq!((&graph["complete"], list("solution").len()), (&json!(true), 7));
        let start = json!({"id": 0, "state": "(0, 0)", "depth": 0, "start": true, "goal": false, "expanded": true});
        assert_eq!(graph["nodes"][0], start);
        assert!(list("edges").contains(&json!({"from": 0, "to": 2, "move": "fill B", "cost": 1})));
    }
}

#[test]
fn depth_first_search_shows_its_own_tree() {
    let dfs =
        StateGraph::explored(&Jugs::classic(&[3, 5], 4).unwrap(), &by(Algorithm::Dfs)).unwrap();
    let route = dfs.ending.solution.unwrap();
    assert!(route.nodes.iter().map(|&node| dfs.graph[node].depth).eq(0..=8));
    assert!(route.nodes.iter().filter_map(|&node| dfs.graph[node].tree_edge).eq(route.edges));
}

#[test]
fn a_proof_does_not_leave_a_lone_start() {
    // Two jugs of 1 and 3 units of 2 litres have 2 * (1 + 3) states.
    let jugs = Jugs::classic(&[2, 6], 5).unwrap();
    for algorithm in [Algorithm::Auto, Algorithm::Bfs, Algorithm::Iddfs, Algorithm::Direct] {
        let explored = StateGraph::explored(&jugs, &by(algorithm)).unwrap();
        assert_eq!(explored.graph.node_count(), 8, "{algorithm}");
        assert!(explored.ending.is_complete());
        assert!(explored.ending.unsolvable.unwrap().contains("gcd"));
    }
}

#[test]
fn a_direct_solution_is_a_path() {
    let jugs = Jugs::classic(&[3, 5], 4).unwrap();
    let direct = StateGraph::explored(&jugs, &by(Algorithm::Direct)).unwrap();
    assert_eq!((direct.graph.node_count(), direct.ending.solution.unwrap().edges.len()), (7, 6));

    let vast = Jugs::classic(&[999_999_999_989, 10_u64.pow(12)], 5 * 10_u64.pow(11)).unwrap();
    let ending = StateGraph::explored(&vast, &by(Algorithm::Direct)).unwrap().ending;
    assert_eq!((ending.stopped, ending.solution.is_none()), (Some(Stop::States), true));
}

#[test]
fn a_stopped_graph_claims_nothing() {
    let endless = from_fn(0_u64, |&n| [((), n + 1)], |_| false);
    let cancel = Cancel::new();
    cancel.cancel();
    let cases = [
        (Limits::new().max_expanded(10), Stop::Expanded, 11),
        (Limits::new().cancelled_by(&cancel), Stop::Cancelled, 1),
    ];
    for (limits, stop, states) in cases {
        let explored = StateGraph::explored(&endless, &by(Algorithm::Bfs).limits(&limits));
        for stopped in [explored.unwrap(), StateGraph::whole(&endless, &limits).unwrap()] {
            assert_eq!((stopped.ending.stopped, stopped.graph.node_count()), (Some(stop), states));
            assert_eq!(stopped.ending.unsolvable, None);
            assert!(!stopped.graph.node_weights().last().unwrap().is_expanded);
        }
    }
}

#[test]
fn an_endless_search_ends_at_the_limit_on_states_and_leaves_the_switch_alone() {
    let wide = |&n: &u64| (1..=250_000).map(move |child| ((), n * 250_000 + child));
    let cancel = Cancel::new();
    let options = by(Algorithm::FastBfs).limits(&Limits::new().cancelled_by(&cancel));
    let explored = StateGraph::explored(&from_fn(0, wide, |_| false), &options).unwrap();
    assert_eq!(explored.ending.stopped, Some(Stop::States));
    assert!(explored.graph.node_count() <= 1_000_000 && !cancel.is_cancelled());
}

#[test]
fn a_fault_is_an_error() {
    struct Faulty(Cell<bool>);
    impl Puzzle for Faulty {
        type State = u64;
        type Move = ();
        fn starts(&self) -> impl IntoIterator<Item = u64> {
            [0]
        }
        fn moves(&self, &n: &u64, mut emit: impl FnMut((), u64)) {
            self.0.set(n >= 3);
            emit((), n + 1);
        }
        fn is_goal(&self, _: &u64) -> bool {
            false
        }
        fn fault(&self) -> Option<String> {
            self.0.get().then(|| "broken".to_owned())
        }
    }
    let fault = Error::Fault("broken".into());
    assert_eq!(StateGraph::whole(&Faulty(false.into()), &Limits::new()).unwrap_err(), fault);
    assert_eq!(
        StateGraph::explored(&Faulty(false.into()), &by(Algorithm::Dfs)).unwrap_err(),
        fault
    );
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_loops_parallel_moves_and_several_starts() {
    Format::Png.check_available().unwrap();
    for seed in 0..25 {
        let puzzle = Arcs::random(seed);
        let searches = [Algorithm::Dfs, Algorithm::Bidirectional, Algorithm::Idastar];
        let explored = searches.map(|algorithm| StateGraph::explored(&puzzle, &by(algorithm)));
        for graph in explored.into_iter().chain([StateGraph::whole(&puzzle, &Limits::new())]) {
            let (diagram, mut svg) = (graph.unwrap().diagram(&puzzle), Vec::new());
            let result = diagram.render(Format::Svg, View::Full, &Limits::new(), &mut svg);
            result.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            let drawn = String::from_utf8(svg).unwrap().matches("class=\"node\"").count();
            assert_eq!(drawn, diagram.graph().node_count(), "seed {seed}");
        }
    }
}
