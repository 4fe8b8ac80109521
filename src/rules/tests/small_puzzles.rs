//! Random puzzles that are small enough to list, and have the structure that deriving looks for:
//! values that move about, things that are used up, and near misses of both.

/// In a template `$I` is an index of `a`, `$V` a value of it, `$A` its start shuffled, `$J` an
/// index of `b`, `$B` a value of it, and `$X` a value of `x`.
#[rustfmt::skip]
const CONSERVING_MOVES: [&str; 12] = [
    r#"each: "i in 0..4, d in [-1, 1]", when: "i + d >= 0 && i + d < 4 && a[i] == 0", then: "a[i] = a[i + d]; a[i + d] = 0""#,
    r#"when: "a[$I] != $V", then: "let t = a[0]; a[0] = a[2]; a[2] = t""#,
    r#"each: "i in 0..3", when: "a[i] > a[i + 1] || b[$J] == 1", then: "let t = a[i]; a[i] = a[i + 1]; a[i + 1] = t""#,
    r#"then: "a = [a[1], a[2], a[3], a[0]]""#,
    r#"each: "k in 2..=3", then: "let old = a; for i in 0..k { a[i] = old[k - 1 - i] }""#,
    r#"when: "p < 3 && a[p] != 0 && a[p + 1] == 0", then: "a[p + 1] = a[p]; a[p] = 0; p += 1""#,
    r#"each: "d in [-1, 1]", when: "p + d >= 0 && p + d < 4", then: "p += d""#,
    r#"each: "i in 0..4", when: "x == 0 && a[i] != 0", then: "x = a[i]; a[i] = 0""#,
    r#"when: "x != 0 && a[p] == 0", then: "a[p] = x; x = 0""#,
    r#"each: "i in 0..2", when: "b[i] == 1 && b[i + 1] == 0", then: "b[i] = 0; b[i + 1] = 1""#,
    r#"each: "i in 1..4", when: "a[i] == 1 && a[i - 1] == 0", then: "a[i] = 0; a[i - 1] = 1""#,
    r#"each: "d in [-1, 1]", when: "p + d >= 0 && p + d < 4", then: "a[p] = a[p + d]; p += d; a[p] = 0""#,
];
#[rustfmt::skip]
const CONSUMING_MOVES: [&str; 6] = [
    r#"each: "i in 0..4", when: "a[i] != 0 && (i == $I || a[$I] != $V)", then: "a[i] = 0""#,
    r#"each: "i in 0..4, v in 1..=3", when: "a[i] == 0 && !any(y in a: y == v && v != $V)", then: "a[i] = v""#,
    r#"each: "j in 0..3", when: "b[j] == 0", then: "b[j] = 1; p = j""#,
    r#"each: "j in 0..2", when: "b[j] + b[j + 1] == 0", then: "b[j] = 1; b[j + 1] = 1""#,
    r#"each: "v in 0..2", when: "p < 3", then: "b[p] = v; p += 1""#,
    r#"when: "p < 2 && x != $X", then: "p += 2""#,
];
#[rustfmt::skip]
const OTHER_MOVES: [&str; 10] = [
    r#"then: "a[$I] = a[$I]""#,
    r#"when: "a[p] == $V", then: "a[p] = $V""#,
    r#"each: "j in 0..3", then: "b[j] = 1 - b[j]; b[(j + $J) % 3] = 1 - b[(j + $J) % 3]""#,
    r#"when: "x + a[p] <= 3", then: "x += a[p]""#,
    r#"then: "x = (x + 1) % 4; if x == $X { b[$J] = 1 } else { p = $I }""#,
    r#"when: "count(y in a: y > 1) >= 2", then: "x = min(x + 1, 3)""#,
    r#"each: "i in 0..p", then: "let t = a[i]; a[i] = a[p]; a[p] = (t + $J) % 4""#,
    r#"when: "w < 2", then: "w += 1; if w == 2 { a[$I] = $V }""#,
    r#"when: "w > 0 || x == $X", then: "p = (p + w + 1) % 4""#,
    r#"when: "x == 0 || 3 / x == 1", then: "x = $X; b[$J] = 0""#,
];
#[rustfmt::skip]
const GOALS: [&str; 16] = [
    "a == $A", "a == $A", "a == $A", "a[$I] == $V", "a[$I] == $V && a[$I] == $V", "all(y in a: y != 0)",
    "all(y in a: y == 0)", "count(y in a: y != 0) == $J", "b == [$B, $B, $B]", "sum(b) == 3", "p == 3",
    "x == $X", "(a[0] == $V || b[$J] == 1)", "all(i in 0..3: a[i] <= a[i + 1])", "sum(a) + x <= 3",
    "any(i in 0..4: a[i] == 1 && p == i)",
];
const COSTS: [&str; 9] = ["1", "0", "2", "7", "1 + x", "a[p]", "100000 * (p + 1)", "w", "x * p"];
const ALWAYS: [&str; 4] = ["a[3] != 2 || p == 0", "x + p <= 3", "b[0] <= b[1] + b[2]", "p != 2"];

pub fn small_puzzle(seed: u64) -> String {
    let random = &mut fastrand::Rng::with_seed(seed);
    let mut start =
        random.choice([[0, 1, 2, 3], [0, 0, 1, 2], [0, 0, 1, 1], [0, 1, 1, 3]]).unwrap();
    random.shuffle(&mut start);
    let (family, has_costs) = (random.u8(..4), random.bool());
    let moves = (0..random.usize(1..=4)).map(|index| {
        let templates: &[&str] = match (family, random.u8(..6)) {
            (0, _) | (1, 1..) | (3, 0..2) => &CONSERVING_MOVES,
            (2, _) | (3, 2) => &CONSUMING_MOVES,
            _ => &OTHER_MOVES,
        };
        let cost = if has_costs { random.choice(COSTS).unwrap() } else { "1" };
        format!(r#"(name: "{index}", {}, cost: "{cost}")"#, random.choice(templates).unwrap())
    });
    let moves = moves.collect::<Vec<_>>().join(",\n");
    let goal: Vec<_> = (0..random.usize(1..=2)).map(|_| random.choice(GOALS).unwrap()).collect();
    let always = if random.u8(..4) == 0 { random.choice(ALWAYS).unwrap() } else { "true" };
    // `w` has too many values for a task to follow.
    let wide = if moves.contains("w ") || moves.contains(r#""w""#) { 5000 } else { 0 };
    let template = format!(
        r#"#![enable(implicit_some)] Rules(derive: true,
        state: ["a: [0..=3; 4] = {start:?}", "b: [0..=1; 3] = [0, $B, $B]", "p: 0..4 = 0",
            "x: 0..=3 = 0", "w: 0..={wide} = 0"],
        moves: [{moves}], goal: "{}", always: "{always}")"#,
        goal.join(" && ")
    );
    let mut parts = template.split('$');
    let head = parts.next().unwrap().to_owned();
    parts.fold(head, |text, part| {
        random.shuffle(&mut start);
        let value = match &part[..1] {
            "A" => format!("{start:?}"),
            "B" => random.u8(..2).to_string(),
            "J" => random.u8(..3).to_string(),
            _ => random.u8(..4).to_string(),
        };
        text + &value + &part[1..]
    })
}
