//! Every algorithm keeps its guarantee on random graphs, judged by Bellman–Ford.

use std::collections::HashSet;

use fastrand::Rng;
use puzzlespace::{
    Algorithm, Cost, Facts, Guarantee, Limits, Outcome, Puzzle, Ranking, Reverse, Search, Verdict,
    count,
};

/// States are boxed, so that they own heap memory.
type State = Box<usize>;

#[derive(Debug)]
struct Graph {
    edges: Vec<Vec<(usize, Cost)>>,
    starts: Vec<usize>,
    goals: Vec<usize>,
    estimates: Vec<Cost>,
    facts: Facts,
    is_ranked: bool,
}

impl Graph {
    /// With zero and huge costs, parallel moves, loops, several starts, and a heuristic that is
    /// admissible but seldom consistent.
    fn random(random: &mut Rng, most_nodes: usize) -> Self {
        let nodes = random.usize(1..=most_nodes);
        let costs = [1..=1, 0..=2, 1..=9, 0..=6000, 0..=1 << 40][random.usize(..5)].clone();
        let mut some_nodes = |count| -> Vec<usize> {
            (0..random.usize(count)).map(|_| random.usize(..nodes)).collect()
        };
        let (starts, goals) = (some_nodes(1..4), some_nodes(0..3));
        let targets: Vec<_> = (0..nodes).map(|_| some_nodes(0..5)).collect();
        let edges = targets
            .iter()
            .map(|row| row.iter().map(|&to| (to, random.u64(costs.clone()))).collect())
            .collect();
        let facts = Facts::new().unit_costs(costs == (1..=1));
        let mut graph =
            Self { edges, starts, goals, estimates: Vec::new(), facts, is_ranked: random.bool() };
        let distances = graph.distances_to_goal(|cost| cost);
        graph.estimates = distances.iter().map(|most| random.u64(..=most.unwrap_or(50))).collect();
        graph
    }

    fn distances_to_goal(&self, weight: impl Fn(Cost) -> Cost) -> Vec<Option<Cost>> {
        let mut distances: Vec<_> =
            (0..self.edges.len()).map(|n| self.goals.contains(&n).then_some(0)).collect();
        loop {
            let before = distances.clone();
            for (from, edges) in self.edges.iter().enumerate() {
                let onward =
                    edges.iter().filter_map(|&(to, cost)| Some(distances[to]? + weight(cost)));
                distances[from] = onward.chain(distances[from]).min();
            }
            if distances == before {
                return distances;
            }
        }
    }

    fn best(&self, weight: impl Fn(Cost) -> Cost) -> Option<Cost> {
        let distances = self.distances_to_goal(weight);
        self.starts.iter().filter_map(|&start| distances[start]).min()
    }

    fn run(&self, algorithm: Algorithm) -> Outcome<State, usize> {
        Search::new(self).algorithm(algorithm).run().unwrap()
    }

    fn check(
        &self,
        outcome: &Outcome<State, usize>,
        (least_cost, fewest): (Option<Cost>, Option<u64>),
    ) {
        let algorithm = outcome.algorithm;
        match &outcome.verdict {
            Verdict::Solved(solution) => {
                let (mut at, mut cost) = (*solution.start, 0);
                assert!(self.starts.contains(&at));
                for &edge in solution.moves() {
                    cost += self.edges[at][edge].1;
                    at = self.edges[at][edge].0;
                }
                assert!(self.goals.contains(&at) && cost == solution.cost, "{algorithm}: {self:?}");
                match outcome.guarantee {
                    Guarantee::LeastCost => {
                        assert_eq!(Some(cost), least_cost, "{algorithm}: {self:?}")
                    }
                    Guarantee::FewestMoves => {
                        assert_eq!(Some(solution.length), fewest, "{algorithm}: {self:?}")
                    }
                    _ => {}
                }
            }
            Verdict::Unsolvable(_) => assert_eq!(least_cost, None, "{algorithm}: {self:?}"),
            Verdict::Stopped(_) => assert_eq!(outcome.guarantee, Guarantee::None),
        }
    }

    fn truth(&self) -> (Option<Cost>, Option<u64>) {
        (self.best(|cost| cost), self.best(|_| 1))
    }
}

impl Puzzle for Graph {
    type State = State;
    type Move = usize;

    fn starts(&self) -> impl IntoIterator<Item = State> {
        self.starts.iter().copied().map(Box::new)
    }
    fn moves(&self, node: &State, mut emit: impl FnMut(usize, State)) {
        self.edges[**node].iter().enumerate().for_each(|(edge, &(to, _))| emit(edge, Box::new(to)));
    }
    fn is_goal(&self, node: &State) -> bool {
        self.goals.contains(node)
    }
    fn cost(&self, node: &State, &edge: &usize) -> Cost {
        self.edges[**node][edge].1
    }
    fn heuristic(&self, node: &State) -> Cost {
        self.estimates[**node]
    }
    fn facts(&self) -> Facts {
        self.facts
    }
    fn reverse(&self) -> Option<impl Reverse<State>> {
        Some(self)
    }
    fn ranking(&self) -> Option<impl Ranking<State>> {
        self.is_ranked.then_some(self)
    }
}

impl Reverse<State> for Graph {
    fn goals(&self) -> impl IntoIterator<Item = State> {
        self.goals.iter().copied().map(Box::new)
    }
    fn predecessors(&self, node: &State, emit: impl FnMut(State)) {
        let leads_here = |&from: &usize| self.edges[from].iter().any(|edge| edge.0 == **node);
        (0..self.edges.len()).filter(leads_here).map(Box::new).for_each(emit);
    }
}

impl Ranking<State> for Graph {
    fn size(&self) -> u64 {
        self.edges.len() as u64
    }
    fn rank(&self, node: &State) -> u64 {
        **node as u64
    }
    fn unrank(&self, rank: u64) -> State {
        Box::new(rank as usize)
    }
}

fn searches() -> impl Iterator<Item = Algorithm> {
    Algorithm::all().filter(|&algorithm| algorithm != Algorithm::Direct)
}

fn graphs(seed: u64, count: usize, most_nodes: usize) -> impl Iterator<Item = Graph> {
    let mut random = Rng::with_seed(seed);
    (0..count).map(move |_| Graph::random(&mut random, most_nodes))
}

#[test]
fn every_algorithm_keeps_its_guarantee() {
    for (index, mut graph) in graphs(1, 1500, 12).enumerate() {
        graph.facts = graph.facts.few_cycles(index % 2 == 0);
        for algorithm in searches() {
            let outcome = graph.run(algorithm);
            assert!(!matches!(outcome.verdict, Verdict::Stopped(_)));
            assert!(outcome.solution().is_none() || outcome.guarantee == algorithm.guarantee());
            graph.check(&outcome, graph.truth());
        }
    }
}

#[test]
fn an_overestimating_heuristic_drops_the_guarantee_but_not_for_auto() {
    let mut random = Rng::with_seed(2);
    for mut graph in graphs(2, 400, 10) {
        graph
            .estimates
            .iter_mut()
            .for_each(|h| *h = [random.u64(..40), u64::MAX][usize::from(random.u8(..9) == 0)]);
        graph.facts = graph.facts.heuristic_may_overestimate(true);
        searches().for_each(|algorithm| graph.check(&graph.run(algorithm), graph.truth()));
        let auto = graph.run(Algorithm::Auto);
        assert!(auto.solution().is_none() || auto.guarantee == Guarantee::LeastCost);
    }
}

/// Pohl's bound: with an admissible heuristic and a weight w of 1 or more, the cost is at most w
/// times the least.
#[test]
fn weighted_astar_stays_within_its_weight_of_the_least_cost() {
    let mut above_least = 0;
    for graph in graphs(9, 1000, 20) {
        let least = graph.best(|cost| cost);
        for quarters in [0, 2, 4, 5, 6, 8, 20] {
            let search = Search::new(&graph).algorithm(Algorithm::WeightedAstar);
            let outcome = search.weight(quarters as f64 / 4.0).run().unwrap();
            graph.check(&outcome, (least, None));
            if let Some(least) = least {
                let cost = outcome.solution().unwrap().cost;
                assert!(4 * cost <= quarters.max(4) * least, "weight {quarters}/4: {graph:?}");
                above_least += u32::from(cost > least);
            }
        }
    }
    assert!(above_least > 0, "the weight made no difference");
}

#[test]
fn a_run_cut_short_at_any_point_claims_nothing_false() {
    for graph in graphs(3, 150, 10) {
        for algorithm in searches() {
            let needed = graph.run(algorithm).stats.expanded;
            for most in 0..=needed.min(12) {
                let outcome =
                    Search::new(&graph).algorithm(algorithm).max_expanded(most).run().unwrap();
                assert_eq!(outcome.stats.expanded, most);
                assert_eq!(
                    matches!(outcome.verdict, Verdict::Stopped(_)),
                    most < needed,
                    "{algorithm}"
                );
                graph.check(&outcome, graph.truth());
            }
        }
    }
}

#[test]
fn fast_bfs_does_exactly_what_bfs_does() {
    for graph in graphs(4, 300, 400) {
        let (reference, tuned) = (graph.run(Algorithm::Bfs), graph.run(Algorithm::FastBfs));
        assert_eq!(tuned.verdict, reference.verdict);
        assert_eq!(tuned.stats.expanded, reference.stats.expanded);
        assert_eq!(tuned.stats.generated, reference.stats.generated);
    }
}

/// The tuned drivers change to batches only after 2^14 states.
#[test]
fn the_tuned_drivers_stay_optimal_in_large_searches() {
    let mut random = Rng::with_seed(5);
    for costs in [1..=1, 0..=3, 1 << 33..=(1 << 33) + 2] {
        let nodes = 50_000;
        let edges = (0..nodes)
            .map(|_| (0..3).map(|_| (random.usize(..nodes), random.u64(costs.clone()))).collect());
        let (starts, facts) = (vec![0, 1], Facts::new());
        let mut graph = Graph {
            edges: edges.collect(),
            starts,
            goals: vec![],
            estimates: vec![0; nodes],
            facts,
            is_ranked: false,
        };
        let mut last = 0;
        let search = Search::new(&graph).algorithm(Algorithm::Dijkstra).max_expanded(35_000);
        search.observe(|expansion| last = **expansion.state).run().unwrap();
        graph.goals.push(last);
        let distances = graph.distances_to_goal(|cost| cost);
        graph.estimates =
            distances.iter().map(|most| random.u64(..=most.unwrap_or(0).min(1))).collect();
        for algorithm in [Algorithm::FastAstar, Algorithm::FastIdastar] {
            let outcome = graph.run(algorithm);
            assert!(outcome.stats.expanded > 1 << 14 && outcome.solution().is_some());
            graph.check(&outcome, (graph.best(|cost| cost), None));
        }
    }
}

#[test]
fn observers_and_counters_agree() {
    for graph in graphs(6, 200, 12) {
        for algorithm in searches() {
            let search = || Search::new(&graph).algorithm(algorithm);
            let (mut expanded, mut generated) = (0, 0);
            let mut seen: HashSet<usize> = graph.starts.iter().copied().collect();
            let observed = search().observe(|expansion| {
                expanded += 1;
                generated += expansion.steps.len() as u64;
                seen.insert(**expansion.state);
                seen.extend(expansion.steps.iter().map(|step| *step.state));
            });
            let (observed, plain) = (observed.run().unwrap(), graph.run(algorithm));
            assert_eq!(observed.verdict, plain.verdict);
            assert_eq!((expanded, generated), (plain.stats.expanded, plain.stats.generated));
            let footprint = search().footprint(&plain.stats).unwrap().unwrap();
            assert_eq!(footprint.distinct, seen.len() as u64);
            assert!((1..=footprint.distinct).contains(&footprint.peak_frontier));
        }
    }
}

#[test]
fn counting_matches_plain_layers_on_any_number_of_threads() {
    for mut graph in graphs(7, 60, 12).chain(graphs(8, 12, 4000)) {
        let mut seen: HashSet<usize> = graph.starts.iter().copied().collect();
        let mut layer: Vec<usize> = seen.iter().copied().collect();
        let mut histogram = Vec::new();
        while !layer.is_empty() {
            histogram.push(layer.len() as u64);
            let onward = layer.iter().flat_map(|&node| &graph.edges[node]).map(|edge| edge.0);
            layer = onward.filter(|&node| seen.insert(node)).collect();
        }
        for (threads, is_ranked) in [(1, false), (3, false), (1, true), (3, true)] {
            graph.is_ranked = is_ranked;
            let limits = Limits::new().threads(threads);
            assert_eq!(count(&graph, &limits).unwrap().histogram, histogram);
            let cut = count(&graph, &limits.max_expanded(5)).unwrap();
            assert!(histogram.starts_with(&cut.histogram));
            assert_eq!(cut.is_complete(), seen.len() <= 5);
        }
    }
}
