//! Pictures of a diagram. A `Figure` holds what is drawn and in which style, and its `Geometry`
//! holds the coordinates. The DOT and SVG writers only translate these into their formats.

mod caption;
mod content;
mod dot;
mod escape;
mod figure;
mod geometry;
mod svg;

use std::io::{self, BufWriter, Write};

use super::{Diagram, View};
use figure::Figure;

impl Diagram {
    /// Writes Graphviz's language. A large graph includes its positions, so `dot` is quick on it.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_dot(&self, view: View, mut out: impl Write) -> io::Result<()> {
        self.write_picture(view, dot::write, &mut out)
    }

    /// Writes SVG from this crate's own layout, without Graphviz.
    ///
    /// # Errors
    /// Those of `out`.
    pub fn write_svg(&self, view: View, mut out: impl Write) -> io::Result<()> {
        self.write_picture(view, svg::write, &mut out)
    }

    fn write_picture(
        &self,
        view: View,
        write: fn(&Figure<'_>, &mut dyn Write) -> io::Result<()>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        write(&Figure::new(self, view), &mut out)?;
        out.flush()
    }
}
