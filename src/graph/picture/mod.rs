//! Pictures of a diagram. A `Scene` says what is shown and how it looks, a `Page` says where, and
//! the two writers only spell that out.

mod caption;
mod dot;
mod escape;
mod face;
mod page;
mod scene;
mod svg;

use std::io::{self, BufWriter, Write};

use super::{Diagram, View};
use scene::Scene;

impl Diagram {
    /// Writes Graphviz's language. A large graph carries its positions, so `dot` is quick on it.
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
        write: fn(&Scene<'_>, &mut dyn Write) -> io::Result<()>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut out = BufWriter::new(out);
        write(&Scene::new(self, view), &mut out)?;
        out.flush()
    }
}
