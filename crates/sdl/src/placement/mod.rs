//! Places a symmetric scheme's elements in G1 and G2, and swaps the groups for short signatures.
//!
//! ```text
//! functions -> Flow -> Graph -> Sides -> Edits -> text of an asymmetric scheme
//!              walk    pin      colour   rewrite
//! ```
//!
//! The result is read like any other file, so no later stage, and no checker, knows of this one.

mod colouring;
mod conflict;
mod copy_checks;
mod declarations;
mod edits;
mod flow;
mod graph;
mod marks;
mod names;
mod note;
mod parity;
mod rewrite;
mod shapes;
mod swap;

use std::collections::HashSet;

use colouring::Side;
use edits::Edits;
use graph::Graph;
use names::Names;

use crate::syntax::{self, File, Statement};
use crate::{Description, Diagnostic, Result, Source, Span};

impl Description {
    /// The scheme in asymmetric groups, with a note among its remarks if any element moved.
    ///
    /// With `short_signatures`, as much of the signature as possible is in G1.
    pub fn placed(self, short_signatures: bool) -> Result<Description> {
        if !self.is_symmetric && !short_signatures {
            return Ok(self);
        }
        self.place(short_signatures).map_err(|error| error.within(&self.source))
    }

    fn place(&self, short_signatures: bool) -> Result<Self> {
        let mut file = syntax::parse(&self.source.text, &mut Vec::new())?;
        file.name_the_one_group();
        let graph = Graph::new(self, &file);
        if !self.is_symmetric {
            let (edits, note) = swap::shorten(&graph)?;
            let mut placed = edits.map_or_else(|| Ok(self.clone()), |edits| self.edited(edits))?;
            placed.remarks.push(note.within(&self.source));
            return Ok(placed);
        }
        if let Some(sides) = colouring::as_labelled(&graph) {
            return self.written(&file, &graph, &sides)?.0.placed(short_signatures);
        }
        let sides = colouring::afresh(&graph, short_signatures)?;
        let (mut placed, note) = self.written(&file, &graph, &sides)?;
        placed.remarks.push(note.within(&self.source));
        Ok(placed)
    }

    /// The scheme with its values on these sides, and the note that says so.
    fn written(&self, file: &File, graph: &Graph, sides: &[Side]) -> Result<(Self, Diagnostic)> {
        let (mut edits, mut names) = (Edits::default(), Names::new(&self.source.text));
        for statement in &file.top {
            if let Statement::Assign(target, value) = statement
                && target.as_word() == Some("setting")
            {
                edits.replace(value.span, "asymmetric");
            }
        }
        rewrite::rewrite(graph, sides, &mut names, &mut edits)?;
        declarations::declare(graph, sides, &names, &mut edits);
        declarations::list_copies(graph, sides, &names, &mut edits);
        let checks = copy_checks::write(graph, sides, &mut names, &mut edits)?;
        let placed = self.edited(edits)?;
        self.check_inputs(&placed, &names)?;
        Ok((placed, note::placed(graph, sides, &names, &checks)))
    }

    fn edited(&self, edits: Edits) -> Result<Self> {
        let source = Source::new(&self.source.label, &edits.apply(&self.source.text));
        let mut edited = Self::read(source).map_err(|error| {
            let message = format!("once its elements are placed, {}", error.message());
            Diagnostic::error(Span::default(), message)
                .help("give the elements their groups in the file, under `setting := asymmetric`")
        })?;
        let known: HashSet<_> = self.remarks.iter().map(Diagnostic::message).collect();
        edited.remarks.retain(|remark| !known.contains(remark.message()));
        edited.remarks.splice(..0, self.remarks.iter().cloned());
        Ok(edited)
    }

    /// In a file of equations, types and roles decide which definitions the verifier computes. It
    /// must not take as an input what it used to compute.
    fn check_inputs(&self, placed: &Self, names: &Names) -> Result<()> {
        let old = self.parameters_of("verify").flat_map(|name| [name.into(), names.twin(name)]);
        let old: HashSet<String> = old.collect();
        placed.parameters_of("verify").find(|name| !old.contains(*name)).map_or(Ok(()), |name| {
            let message = format!("placing the elements would make `{name}` an input");
            Err(Diagnostic::error(self.functions["verify"].name.span, message)
                .help("write the verifier as a block `func:verify`, which states its inputs"))
        })
    }
}
