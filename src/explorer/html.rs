//! Joins the page's source files and its data into one file.

use std::io::{self, Write};

const HEAD: &str = include_str!("page/head.html");
const BODY: &str = include_str!("page/body.html");
const STYLES: [&str; 2] = [include_str!("page/theme.css"), include_str!("page/layout.css")];

/// Each module comes after those that it imports. They are joined into one scope, so their
/// top-level names must differ, and an import must stand on one line.
const MODULES: [&str; 18] = [
    include_str!("page/dom.js"),
    include_str!("page/data.js"),
    include_str!("page/replay.js"),
    include_str!("page/hand.js"),
    include_str!("page/camera.js"),
    include_str!("page/palette.js"),
    include_str!("page/drawing.js"),
    include_str!("page/scene.js"),
    include_str!("page/paint-states.js"),
    include_str!("page/paint-lines.js"),
    include_str!("page/paint-captions.js"),
    include_str!("page/gestures.js"),
    include_str!("page/panel.js"),
    include_str!("page/inspector.js"),
    include_str!("page/legend.js"),
    include_str!("page/clock.js"),
    include_str!("page/keys.js"),
    include_str!("page/main.js"),
];

pub(super) fn write(title: &str, json: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{HEAD}<title>{} · puzzlespace</title>", html_escape::encode_text(title))?;
    writeln!(out, "<style>\n{}</style>\n{BODY}", STYLES.concat())?;
    // With no `<`, nothing in the data can end its element or open a comment.
    let json = json.replace('<', "\\u003c");
    writeln!(out, r#"<script id="data" type="application/json">{json}</script>"#)?;
    writeln!(out, r#"<script type="module">"#)?;
    for line in MODULES.iter().flat_map(|module| module.lines()) {
        if !line.starts_with("import ") {
            writeln!(out, "{}", line.strip_prefix("export ").unwrap_or(line))?;
        }
    }
    writeln!(out, "</script>")
}
