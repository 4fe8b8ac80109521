//! The language of `Rules`. The input is cut at its quotes, and each string goes to the field that
//! was last named, so that mutations reach the parser and the checker instead of breaking the RON.

#![no_main]

const FIELDS: [&str; 10] =
    ["given", "state", "name", "each", "when", "then", "cost", "goal", "always", "heuristic"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut given, mut state) = (Vec::new(), Vec::new());
    let mut moves: Vec<[Option<&str>; 5]> = Vec::new();
    let mut conditions = ["false", "true", "0"];
    let (mut parts, mut field) = (text.split('"'), 0);
    while let (Some(before), Some(string)) = (parts.next(), parts.next()) {
        let label = before.trim_end_matches([' ', ':', '[']);
        field = FIELDS.iter().position(|name| label.ends_with(name)).unwrap_or(field);
        match field {
            0 => given.push(string),
            1 => state.push(string),
            2 => moves.push([Some(string), None, None, Some(""), None]),
            3..=6 => {
                moves.iter_mut().last().into_iter().for_each(|it| it[field - 2] = Some(string))
            }
            _ => conditions[field - 7] = string,
        }
    }
    let moves = moves.iter().map(|values| {
        let fields = FIELDS[2..].iter().zip(values);
        let fields = fields.filter_map(|(name, value)| Some(format!("{name}: {:?},", (*value)?)));
        format!("({}),", fields.collect::<String>())
    });
    let (moves, [goal, always, heuristic]) = (moves.collect::<String>(), conditions);
    puzzlespace_fuzz::exercise(&format!(
        "Rules(given: {given:?}, state: {state:?}, moves: [{moves}], goal: {goal:?}, \
         always: {always:?}, heuristic: {heuristic:?})"
    ));
});
