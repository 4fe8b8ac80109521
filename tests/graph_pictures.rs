//! Pictures keep users' text as text, and stay within what Graphviz can do.

use std::process::Command;
use std::time::Duration;

use puzzlespace::graph::{Diagram, Format, RenderError, StateGraph, View};
use puzzlespace::{
    Algorithm, Cancel, Cell, Describe, Drawing, Limits, Options, Puzzle, Registry, from_fn,
};

const AWKWARD: &str = "\"q\" \\N &lt; <b>\u{1}\u{ffff}é\\";

/// A chain of states, in which every word is `text` and the last state is a board.
struct Wordy {
    length: u32,
    text: String,
}

impl Puzzle for Wordy {
    type State = u32;
    type Move = ();

    fn starts(&self) -> impl IntoIterator<Item = u32> {
        [0]
    }
    fn moves(&self, &n: &u32, mut emit: impl FnMut((), u32)) {
        emit((), self.length.min(n + 1));
        emit((), 0);
    }
    fn is_goal(&self, &n: &u32) -> bool {
        n == self.length
    }
}

impl Describe for Wordy {
    fn state_label(&self, _: &u32) -> String {
        self.text.clone()
    }
    fn move_label(&self, _: &u32, (): &()) -> String {
        self.text.clone()
    }
    fn title(&self) -> Option<String> {
        Some(self.text.clone())
    }
    fn drawing(&self, n: &u32) -> Option<Drawing> {
        let cells = [Cell::piece(&self.text), Cell::hero("<&\\N"), Cell::empty()];
        self.is_goal(n).then(|| Drawing::board(2, cells))
    }
}

fn wordy(length: u32, text: &str) -> Diagram {
    let puzzle = Wordy { length, text: text.to_owned() };
    StateGraph::whole(&puzzle, &Limits::new()).unwrap().diagram(&puzzle)
}

fn jugs(fields: &str, algorithm: Option<Algorithm>, limits: &Limits) -> Diagram {
    let puzzle = Registry::builtin().load(&format!("Jugs({fields})")).unwrap();
    match algorithm {
        Some(algorithm) => {
            puzzle.explored_graph(&Options::new().algorithm(algorithm).limits(limits))
        }
        None => puzzle.whole_graph(limits),
    }
    .unwrap()
}

fn die_hard(algorithm: Option<Algorithm>) -> Diagram {
    jugs("capacities: [3, 5], goal: Any(4)", algorithm, &Limits::new())
}

fn bytes(diagram: &Diagram, format: Format) -> Vec<u8> {
    let mut bytes = Vec::new();
    diagram.render(format, View::Full, &Limits::new(), &mut bytes).unwrap();
    bytes
}

fn text(diagram: &Diagram, format: Format) -> String {
    String::from_utf8(bytes(diagram, format)).unwrap()
}

fn own_svg(diagram: &Diagram) -> String {
    let mut svg = Vec::new();
    diagram.write_svg(View::Full, &mut svg).unwrap();
    String::from_utf8(svg).unwrap()
}

/// How many text elements of an SVG read `wanted`, after checking that it has no stray characters.
fn times_shown(svg: &str, wanted: &str) -> usize {
    assert!(!svg.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{ffff}'));
    assert!(!svg.contains("<b>"));
    let texts = svg.split("</text>").filter_map(|before| before.rsplit('>').next());
    texts.filter(|text| html_escape::decode_html_entities(text).trim() == wanted).count()
}

fn assert_text_stays_text(svg: impl Fn(&Diagram) -> String) {
    let shown = AWKWARD.replace(['\u{1}', '\u{ffff}'], "\u{fffd}");
    for length in [2, 40] {
        let awkward = svg(&wordy(length, AWKWARD));
        // The title, and every state but the board.
        assert_eq!(times_shown(&awkward, &shown), 1 + length as usize);
        assert_eq!(times_shown(&awkward, &format!("2. {shown}")), 1);
        assert_eq!(times_shown(&awkward, "<&\\N"), 1);
        assert_eq!(times_shown(&svg(&wordy(length, "up\r\ndown")), "down"), length as usize);
        assert!(svg(&wordy(length, &"&😀".repeat(20_000))).contains('…'));
        assert_eq!(times_shown(&svg(&wordy(length, "")), "1."), 1);
    }
}

#[test]
fn text_stays_text_in_our_svg() {
    assert_text_stays_text(own_svg);
}

#[test]
#[ignore = "needs Graphviz"]
fn text_stays_text_through_graphviz() {
    Format::Png.check_available().unwrap();
    assert_text_stays_text(|diagram| text(diagram, Format::Svg));
}

#[test]
fn a_small_graph_has_ranks_a_numbered_solution_and_merged_pairs() {
    let dot = text(&die_hard(None), Format::Dot);
    let edges: Vec<_> = dot.lines().filter(|line| line.contains(" -> ")).collect();
    let with = |word: &str| edges.iter().filter(|edge| edge.contains(word)).count();
    assert_eq!((edges.len() + with("dir=both"), with("label=")), (58, 15));
    assert_eq!((with("\" 1. fill B \""), with("\" 6. pour B→A \"")), (1, 1));
    assert!(!edges.iter().any(|edge| edge.contains("constraint") && edge.contains("label=")));
    assert_eq!(dot.matches("rank=same").count(), 8);
    assert!(!dot.contains("pos=") && !dot.contains("dashed"));
    assert!(text(&die_hard(Some(Algorithm::Bfs)), Format::Dot).contains("filled,dashed"));
}

#[test]
fn a_dense_graph_carries_its_positions() {
    let dense = jugs("capacities: [3, 4, 5], goal: Any(1)", None, &Limits::new());
    let dot = text(&dense, Format::Dot);
    assert!(dot.contains("layout=nop2"));
    assert!(dot.lines().filter(|line| line.contains(" -> ")).all(|line| line.contains("pos=")));
}

#[test]
fn the_heading_of_a_vast_page_keeps_to_the_fonts_that_graphviz_takes() {
    let dot = text(&wordy(10_000, &"wide".repeat(20)), Format::Dot);
    let sizes = dot.split("point-size=\"").skip(1).filter_map(|rest| rest.split('"').next());
    assert_eq!(sizes.map(|size| size.parse::<u32>().unwrap()).max(), Some(255));
}

#[test]
fn costs_show_where_they_are_not_all_one() {
    let volume = jugs("capacities: [3, 5], goal: Any(5), cost: Volume", None, &Limits::new());
    assert_eq!(times_shown(&own_svg(&volume), "1. fill B (5)"), 1);
    let triangle = from_fn(0, |&n| (n + 1..3).map(|to| (to, to)), |&n| n == 2);
    let triangle = triangle.with_cost(|&from, &to| if (from, to) == (0, 2) { 7 } else { 2 });
    let triangle = StateGraph::whole(&triangle, &Limits::new()).unwrap().diagram(&triangle);
    assert_eq!(times_shown(&own_svg(&triangle), "(7)"), 1);
    assert!(text(&triangle, Format::Dot).contains("label=\" (7) \""));
    assert_eq!(times_shown(&own_svg(&die_hard(None)), "1. fill B"), 1);
}

#[test]
fn a_graph_too_large_for_a_page_is_refused() {
    let result = wordy(30_000, "").render(Format::Png, View::Full, &Limits::new(), Vec::new());
    assert!(matches!(result, Err(RenderError::TooLarge { .. })));
}

#[test]
fn writing_can_be_cancelled() {
    let cancel = Cancel::new();
    cancel.cancel();
    let limits = Limits::new().cancelled_by(&cancel);
    for format in [Format::Dot, Format::Json, Format::Svg] {
        let result = wordy(3000, "state").render(format, View::Full, &limits, Vec::new());
        assert!(matches!(result, Err(RenderError::Cancelled)), "{format:?}");
    }
}

#[test]
fn without_graphviz_svg_is_ours_and_png_says_what_to_install() {
    let empty = tempfile::tempdir().unwrap();
    // The path belongs to the whole process, so this test runs itself in another.
    if std::env::var_os("PUZZLESPACE_TEST_NO_GRAPHVIZ").is_none() {
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.arg("without_graphviz").env("PUZZLESPACE_TEST_NO_GRAPHVIZ", "1");
        let output = command.env("PATH", empty.path()).output().unwrap();
        let report = String::from_utf8_lossy(&output.stdout);
        assert!(report.contains("ok. 1 passed"), "{report}");
        return;
    }
    let diagram = die_hard(None);
    assert_eq!(text(&diagram, Format::Svg), own_svg(&diagram));
    for format in [Format::Png, Format::Pdf] {
        let error = diagram.render(format, View::Full, &Limits::new(), Vec::new()).unwrap_err();
        assert!(error.to_string().contains("install graphviz"));
        assert!(matches!(format.check_available(), Err(RenderError::NoGraphviz)));
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_every_state_of_graphs_on_both_sides_of_the_switch() {
    Format::Png.check_available().unwrap();
    let dozen = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12";
    for capacities in ["1, 2, 3", "5, 7", "3, 4, 5", "97, 101", dozen] {
        for algorithm in [None, Some(Algorithm::Dfs), Some(Algorithm::Iddfs)] {
            let fields = format!("capacities: [{capacities}], goal: Total(4)");
            let most = if capacities == dozen { 10 } else { 400 };
            let diagram = jugs(&fields, algorithm, &Limits::new().max_expanded(most));
            let drawn = text(&diagram, Format::Svg).matches("class=\"node\"").count();
            assert_eq!(drawn, diagram.graph().node_count(), "{capacities}, {algorithm:?}");
        }
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn a_long_chain_fits_a_png_and_a_pdf() {
    let chain = wordy(600, "state");
    let png = bytes(&chain, Format::Png);
    let side = |at: usize| u32::from_be_bytes(png[at..at + 4].try_into().unwrap());
    assert!(png.starts_with(b"\x89PNG") && side(16).max(side(20)) <= 7_681);
    assert!(side(16) < 3 * side(20) && side(20) < 3 * side(16));
    assert!(bytes(&chain, Format::Pdf).starts_with(b"%PDF"));
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_can_be_timed_out_and_cancelled() {
    let (diagram, cancel, mut out) = (wordy(5000, "state"), Cancel::new(), Vec::new());
    cancel.cancel();
    let mut render = |limits| diagram.render(Format::Png, View::Full, &limits, &mut out);
    assert!(matches!(
        render(Limits::new().max_time(Duration::ZERO)),
        Err(RenderError::TimedOut(_))
    ));
    assert!(matches!(render(Limits::new().cancelled_by(&cancel)), Err(RenderError::Cancelled)));
    assert!(out.is_empty());
    let no_time = Limits::new().max_time(Duration::ZERO);
    wordy(500, "state").render(Format::Svg, View::Full, &no_time, &mut out).unwrap();
    assert!(String::from_utf8(out).unwrap().contains("</svg>"));
}
