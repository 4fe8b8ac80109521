//! Small random puzzles with planted symmetries and commuting moves, and with near misses of both.
//!
//! Three items each have a colour `a` and a flag `b`, and `p` points at one of them.

/// The parts that keep every symmetry, and those that break some.
type Choices = [&'static [&'static str]; 2];

#[rustfmt::skip]
const OWN_TESTS: Choices = [
    &["true", "a[i] != c", "a[i] == c", "b[i]", "!b[i]", "!b[i]"],
    &["i != 1", "c != 2", "a[i] < c", "a[i] == 0", "odd[i] == 0", "a[i] != i"],
];
#[rustfmt::skip]
const SHARED_TESTS: Choices = [
    &[
        "i != j", "a[i] != a[j]", "!b[j]", "b[j]", "a[j] != c", "p == i", "p != j", "b[p]", "a[p] == c",
        "count(x in a: x == c) < 2", "any(k in 0..3: b[k] && a[k] == c)", "(b[i] || b[j])",
        "all(k in 0..3: !b[k] || a[k] != c)", "all(x in a: x != c)", "count(b) != 1",
    ],
    &["i < j", "j == (i + 1) % 3", "abs(i - j) == 1", "a[i] < a[j]", "p != 0", "b[2]", "odd[p] == 0", "a[0] != c"],
];
#[rustfmt::skip]
const OWN_EFFECTS: Choices = [
    &["a[i] = c", "b[i] = !b[i]", "b[i] = true", "a[i] = c; b[i] = true", "b[i] = a[i] == c"],
    &["a[i] = (a[i] + 1) % 3", "a[i] = 1", "a[i] = min(a[i] + odd[i], 2)", "a[i] = 2 - a[i]"],
];
#[rustfmt::skip]
const SHARED_EFFECTS: Choices = [
    &[
        "a[i] = a[j]", "b[j] = !b[j]", "b[j] = false", "p = i", "p = j", "a[p] = c", "b[p] = true",
        "let old = a[i]; a[i] = a[j]; a[j] = old", "if b[i] { a[j] = c }",
        "for k in 0..3 { if a[k] == c { b[k] = !b[k] } }",
    ],
    &["p = (p + 1) % 3", "b[(i + 1) % 3] = !b[(i + 1) % 3]", "b[0] = false", "a[2] = c", "p = a[i]"],
];
#[rustfmt::skip]
const COSTS: Choices = [
    &["1", "1", "1", "0", "2", "count(b)", "if b[i] { 0 } else { 3 }", "if a[i] == c { 1 } else { 2 }"],
    &["odd[i]", "c", "a[i] + 1", "1 + odd[p]", "if b[0] { 4 } else { 1 }"],
];
#[rustfmt::skip]
const GOALS: Choices = [
    &[
        "all(b)", "all(b)", "count(b) == 3", "!any(b)", "count(b) == 2", "all(x in a: x == a[0])", "b[p]",
        "all(c in 0..3: any(x in a: x == c))", "all(k in 0..3: b[k] || a[k] == a[p])",
    ],
    &["a == [2, 0, 1]", "a == [1, 1, 2]", "all(x in a: x == 1)", "all(x in a: x != 0)", "b[0] && b[1]", "p == 2"],
];
#[rustfmt::skip]
const ALWAYS: Choices = [
    &[
        "true", "true", "true", "count(b) != 2", "count(b) <= 2", "any(b) || a[p] == a[p]",
        "all(i in 0..3, j in 0..i: !b[i] || !b[j] || a[i] != a[j])",
        "all(c in 0..3: count(k in 0..3: b[k] && a[k] == c) <= 1)",
    ],
    &["b[0] || !b[1]", "!b[2] || a[0] != 1", "count(x in a: x == 2) < 2 || b[1]", "(b[0] || !b[1]) && (b[1] || !b[2])"],
];

pub fn puzzle(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let (flaws, sharing) =
        (random.choice([0, 8, 25]).unwrap(), random.choice([0, 15, 50]).unwrap());
    let starts = [(); 4].map(|()| random.u8(..3));
    let rules = random.usize(2..=3);
    let mut pick = |own: Choices, shared: Choices| {
        let choices = if random.u8(..100) < sharing { shared } else { own };
        let choices = choices[usize::from(random.u8(..100) < flaws)];
        choices[random.usize(..choices.len())]
    };
    let moves = (0..rules).map(|_| {
        let when = [(); 2].map(|()| pick(OWN_TESTS, SHARED_TESTS)).join(" && ");
        let then = [(); 2].map(|()| pick(OWN_EFFECTS, SHARED_EFFECTS)).join("; ");
        let cost = if seed.is_multiple_of(3) { "1" } else { pick(COSTS, COSTS) };
        let j = if [&when, &then].iter().any(|it| it.contains('j')) { ", j in 0..3" } else { "" };
        format!(
            r#"(name: "m", each: Some("i in 0..3, c in 0..3{j}"), when: Some("{when}"),
                then: "{then}", cost: Some("{cost}"))"#
        )
    });
    let moves = moves.collect::<Vec<_>>().join(", ");
    let goal = [(); 2].map(|()| pick(GOALS, GOALS)).join(" && ");
    format!(
        r#"Rules(given: ["odd = [0, 1, 0]"],
            state: ["a: [0..3; 3] = {:?}", "b: [bool; 3] = false", "p: 0..3 = {}"],
            moves: [{moves}], goal: "{goal}", always: Some("{}"))"#,
        &starts[..3],
        starts[3],
        pick(ALWAYS, ALWAYS),
    )
}

/// A puzzle of a few moves that each touch one or two of four variables, so that many pairs of them
/// commute, and many nearly do.
pub fn sparse_puzzle(seed: u64) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    let count = random.usize(6..=10);
    // `X` is a move's own variable, `Y` any, and `N` a value.
    let mut fill = |own: u8, choices: &[&str]| -> String {
        let choice = choices[random.usize(..choices.len())];
        let symbols = choice.chars().map(|symbol| match symbol {
            'X' => format!("v[{own}]"),
            'Y' => format!("v[{}]", random.u8(..4)),
            'N' => random.u8(..3).to_string(),
            _ => symbol.to_string(),
        });
        symbols.collect()
    };
    let moves = (0..count as u8).map(|index| {
        let own = index % 4;
        let each = fill(own, &["k in [N]", "k in [N]", "k in [N, N]", "k in 1..3", "k in 1..=X"]);
        let when = fill(own, &["true", "true", "true", "X == N", "X != N", "Y != N", "Y == N", "X == 0 && Y != k", "X != Y"]);
        let then = fill(own, &["X = k", "X = k", "X = k", "X = (X + 1) % 3", "X = 2 - X", "X = Y", "X = k; Y = N", "X = (X + 1) % 3; if Y == N { X = 0 }"]);
        let cost = fill(own, &["1", "1", "1", "1", "N", "N", "k", "X", "2 * Y"]);
        format!(r#"(name: "m", each: Some("{each}"), when: Some("{when}"), then: "{then}", cost: Some("{cost}"))"#)
    });
    let moves = moves.collect::<Vec<_>>().join(", ");
    let goal = [0, 1, 2, 3]
        .map(|own| fill(own, &["X == 1", "X == 2", "X != 0", "X != 0", "(X == N || Y == N)"]));
    let always = fill(
        0,
        &[
            "true",
            "true",
            "Y != 1 || Y != N",
            "Y + Y + Y != 2",
            "Y <= Y + 1",
            "count(x in v: x == 2) != 1",
        ],
    );
    let goal = goal.join(" && ");
    format!(
        r#"Rules(state: ["v: [0..3; 4] = 0"], moves: [{moves}], goal: "{goal}", always: Some("{always}"))"#
    )
}
