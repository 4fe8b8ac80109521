//! Records a graph from expansions. This is the generic part, and is kept thin.

use petgraph::graph::DiGraph;

use super::skeleton::{Marks, Skeleton, unrepeatable};
use super::{Brake, Edge, Ending, MAX_MOVES, MAX_STATES, StateGraph};
use crate::engine::Id;
use crate::limits::{Budget, Limits, Stop};
use crate::puzzle::{Cost, Puzzle};
use crate::run::{Error, Meter, Place, Solution, Step, check_fault};
use crate::search::{Algorithm, Expansion, Options, Search, Tracker, Verdict};

/// Where a proof has settled the verdict, a deepening search is not followed beyond this.
const MOST_HOPELESS_EXPANSIONS: u64 = 10_000_000;
/// The memory that labels and a layout take afterwards, for each 100 bytes that recording takes.
const FINISHING_PERCENT: u64 = 450;

impl<S: Clone + Eq + std::hash::Hash, M: Clone> StateGraph<S, M> {
    /// Searches, and gives every state that the search generated and every move that it listed.
    ///
    /// Where a proof says that there is no solution, the search runs all the same, so that there
    /// is something to see. [`Algorithm::Direct`] gives its solution alone.
    ///
    /// ```
    /// use puzzlespace::{Algorithm, Options, graph::StateGraph, jugs::Jugs};
    ///
    /// let jugs = Jugs::classic(&[3, 5], 4)?;
    /// let dfs = StateGraph::explored(&jugs, &Options::new().algorithm(Algorithm::Dfs))?;
    /// assert_eq!(dfs.ending.solution.unwrap().edges.len(), 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Search::run`]. A limit is no error: see [`Ending::stopped`].
    pub fn explored<P>(puzzle: &P, options: &Options) -> Result<Self, Error>
    where
        P: Puzzle<State = S, Move = M>,
    {
        let budget = Budget::new(&options.limits);
        let proof = options.use_proof.then(|| puzzle.proof_of_no_solution()).flatten();
        let (options, brake) = with_brake(options, proof.is_some());
        let mut recorder = Recorder::new(puzzle, &budget)?;
        let search = Search::with_options(puzzle, &options).observe(|expansion| {
            recorder.record(expansion);
            brake.pull_if(recorder.stop.is_some());
        });
        let outcome = search.run()?;
        let mut ending =
            Ending { algorithm: Some(outcome.algorithm), unsolvable: proof, ..Ending::default() };
        let mut path = None;
        match outcome.verdict {
            Verdict::Solved(solution) => {
                if outcome.algorithm == Algorithm::Direct {
                    recorder.follow(&solution);
                }
                if recorder.stop.is_none() {
                    let ids = solution.states().map(|state| recorder.tracker.find(state));
                    path = Some(ids.collect::<Option<Vec<Id>>>().ok_or_else(unrepeatable)?);
                }
            }
            Verdict::Unsolvable(reason) => _ = ending.unsolvable.get_or_insert(reason),
            Verdict::Stopped(stop) => _ = recorder.stop.get_or_insert(stop),
        }
        recorder.copy_ways();
        recorder.skeleton.settle_search_tree(path.as_deref().unwrap_or_default());
        recorder.finish(ending, path)
    }

    /// Every state that can be reached, also beyond a goal, and every move between them.
    ///
    /// # Errors
    /// If the puzzle reports a fault, or the least cost overflows. A limit is no error: see
    /// [`Ending::stopped`].
    pub fn whole<P>(puzzle: &P, limits: &Limits) -> Result<Self, Error>
    where
        P: Puzzle<State = S, Move = M>,
    {
        let budget = Budget::new(limits);
        let mut recorder = Recorder::new(puzzle, &budget)?;
        let mut meter = Meter::new(&budget, "building the graph");
        let mut steps = Vec::new();
        while recorder.stop.is_none() && meter.expanded < recorder.tracker.len() as u64 {
            let state = recorder.tracker.state(meter.expanded as Id).clone();
            if let Err(stop) = meter.expand() {
                recorder.stop = Some(stop);
                break;
            }
            steps.clear();
            puzzle.moves(&state, |action, next| {
                steps.push(Step { cost: puzzle.cost(&state, &action), action, state: next });
            });
            recorder.record(&breadth_first(&state, &steps));
            check_fault(puzzle)?;
        }
        recorder.copy_ways();
        let path = recorder.skeleton.grow_cheapest_tree();
        let is_exhausted = path.is_none() && recorder.stop.is_none();
        let exhausted = || is_exhausted.then(|| "no reachable state is a goal".to_owned());
        let unsolvable = puzzle.proof_of_no_solution().or_else(exhausted);
        recorder.finish(Ending { unsolvable, ..Ending::default() }, path)
    }
}

/// The options of the search that is recorded.
fn with_brake(options: &Options, is_hopeless: bool) -> (Options, Brake) {
    let mut options = options.clone().use_proof(false);
    let limits = &mut options.limits;
    let brake = Brake::fit(limits);
    if is_hopeless {
        limits.expanded = limits.expanded.or(Some(MOST_HOPELESS_EXPANSIONS));
        if options.algorithm == Algorithm::Direct {
            options.algorithm = Algorithm::Bfs;
        }
    }
    (options, brake)
}

fn breadth_first<'a, S, M>(state: &'a S, steps: &'a [Step<S, M>]) -> Expansion<'a, S, M> {
    Expansion { state, steps, algorithm: Algorithm::Bfs, place: Place::Frontier, restarts: false }
}

struct Recorder<'a, P: Puzzle> {
    puzzle: &'a P,
    budget: &'a Budget,
    tracker: Tracker<P::State>,
    skeleton: Skeleton,
    /// The move of each edge of the skeleton.
    actions: Vec<P::Move>,
    stop: Option<Stop>,
}

impl<'a, P: Puzzle> Recorder<'a, P> {
    fn new(puzzle: &'a P, budget: &'a Budget) -> Result<Self, Error> {
        budget.keep_headroom(FINISHING_PERCENT);
        let tracker = Tracker::new(puzzle, budget)
            .and_then(|tracker| {
                (tracker.len() <= MAX_STATES).then_some(tracker).ok_or(Stop::States)
            })
            .map_err(|stop| Error::Unsupported(format!("too many starts for a graph: {stop}")))?;
        let (skeleton, actions) = (Skeleton::default(), Vec::new());
        let mut recorder = Self { puzzle, budget, tracker, skeleton, actions, stop: None };
        recorder.add_new_states(Marks { is_start: true, ..Marks::default() });
        Ok(recorder)
    }

    fn record(&mut self, expansion: &Expansion<'_, P::State, P::Move>) {
        if self.stop.is_none() {
            self.stop = self.try_record(expansion).err();
        }
    }

    fn try_record(&mut self, expansion: &Expansion<'_, P::State, P::Move>) -> Result<(), Stop> {
        let id = self.tracker.record(expansion, self.budget)?;
        if self.tracker.len() > MAX_STATES || self.actions.len() + expansion.steps.len() > MAX_MOVES
        {
            return Err(Stop::States);
        }
        if id % 256 == 255 {
            self.budget.check()?;
        }
        let backward = expansion.is_backward();
        self.add_new_states(Marks { met_going_backward: backward, ..Marks::default() });
        let marks = self.skeleton.marks(id);
        let done =
            if backward { &mut marks.expanded_backward } else { &mut marks.expanded_forward };
        if std::mem::replace(done, true) {
            return Ok(());
        }
        let mut others = std::mem::take(&mut self.tracker.targets);
        if backward {
            // A backward expansion names one move from each predecessor, which may have several.
            others.sort_unstable();
            others.dedup();
            others.retain(|&before| !self.skeleton.marks(before).expanded_forward);
            for &before in &others {
                let (puzzle, from) = (self.puzzle, self.tracker.state(before).clone());
                puzzle.moves(&from, |action, next| {
                    if next == *expansion.state {
                        self.add_move(before, id, puzzle.cost(&from, &action), action);
                    }
                });
            }
        } else {
            for (step, &next) in expansion.steps.iter().zip(&others) {
                if !self.skeleton.marks(next).expanded_backward {
                    self.add_move(id, next, step.cost, step.action.clone());
                }
            }
        }
        self.tracker.targets = others;
        Ok(())
    }

    /// Takes in a solution that was found without a search.
    fn follow(&mut self, solution: &Solution<P::State, P::Move>) {
        for (state, step) in solution.states().zip(&solution.steps) {
            self.record(&breadth_first(state, std::slice::from_ref(step)));
        }
        self.skeleton.graph.node_weights_mut().for_each(|marks| marks.expanded_forward = false);
        if !solution.is_whole() {
            self.stop.get_or_insert(Stop::States);
        }
    }

    fn add_new_states(&mut self, marks: Marks) {
        for id in self.skeleton.graph.node_count()..self.tracker.len() {
            let is_goal = self.puzzle.is_goal(self.tracker.state(id as Id));
            self.skeleton.graph.add_node(Marks { is_goal, ..marks });
        }
    }

    fn add_move(&mut self, from: Id, to: Id, cost: Cost, action: P::Move) {
        self.skeleton.graph.add_edge(from.into(), to.into(), cost);
        self.actions.push(action);
    }

    fn copy_ways(&mut self) {
        let count = self.skeleton.graph.node_count() as Id;
        for (id, marks) in (0..).zip(self.skeleton.graph.node_weights_mut()) {
            let way = self.tracker.way(id);
            // The expansion that met a limit may have left a parent that has no node.
            let is_root = marks.is_start || way.parent >= count;
            (marks.parent, marks.depth) = if is_root { (id, 0) } else { (way.parent, way.depth) };
        }
    }

    fn finish(
        self,
        ending: Ending,
        path: Option<Vec<Id>>,
    ) -> Result<StateGraph<P::State, P::Move>, Error> {
        check_fault(self.puzzle)?;
        let solution = path.map(|path| self.skeleton.route(&path)).transpose()?;
        let nodes = self.skeleton.nodes();
        let (_, edges) = self.skeleton.graph.into_nodes_edges();
        let mut graph = DiGraph::with_capacity(nodes.len(), edges.len());
        for (id, node) in (0..).zip(nodes) {
            graph.add_node(node.with(self.tracker.state(id).clone()));
        }
        for (edge, action) in edges.into_iter().zip(self.actions) {
            graph.add_edge(edge.source(), edge.target(), Edge { action, cost: edge.weight });
        }
        Ok(StateGraph { graph, ending: Ending { solution, stopped: self.stop, ..ending } })
    }
}
