//! Reads a scheme that is written for Charm, and writes it in SDL. It runs no Python and does no I/O.
//!
//! ```text
//! text -> syntax tree -> Program -> Names, Types, Roles -> SDL
//!         parse          reader     infer                  write
//! ```
//!
//! The reader follows `setup`, `keygen`, `sign` and `verify` on symbols. Dictionaries, tuples and
//! functions are resolved as it goes; arithmetic, loops and branches become statements of SDL. It
//! knows a fixed set of constructs, and all else is an error. `docs/charm.md` lists them.

mod audit;
mod cases;
mod limits;
mod linear;
mod names;
mod options;
mod parse;
mod program;
mod prune;
mod quoting;
mod reader;
mod roles;
mod summary;
mod syntax;
mod types;
mod write;

pub use options::{Options, Role};
use python_ast::Stmt;
use sigsieve_sdl::{Diagnostic, Origin, Result, Source, Span};

use names::Names;
use program::{Program, Stage};
use reader::Lessons;
use roles::Roles;
use types::Types;

/// The SDL of a scheme. Its [`Origin`] has the Python, and the remarks on what was inferred.
pub fn import(python: &Source, options: &Options) -> Result<Source> {
    // The tree is built, walked and dropped by recursion, as deep as `parse` allows.
    let import = || translate(python, &parse::module(&python.text)?, options);
    stacker::grow(limits::STACK_BYTES, import).map_err(|error| error.within(python))
}

/// An error, and the function that it is the fault of.
struct Fault {
    stage: Stage,
    error: Diagnostic,
}

/// A program with all that is inferred of it.
struct Scheme {
    program: Program,
    names: Names,
    types: Types,
    roles: Roles,
}

fn translate(python: &Source, module: &[Stmt], options: &Options) -> Result<Source> {
    let (mut lessons, mut budget) = (Lessons::default(), limits::Budget::default());
    let scheme = loop {
        let known = lessons.count();
        match understand(module, options, &mut lessons, &mut budget) {
            Ok(scheme) => break scheme,
            Err(fault) if budget.is_spent() => return Err(fault.error),
            Err(_) if lessons.count() > known => {}
            Err(Fault { stage, error }) if stage.is_producer() => lessons.leave_out(stage, error),
            Err(fault) => return Err(lessons.explain(fault.error)),
        }
    };
    let (text, lines) = write::sdl(&scheme);
    if text.len() > sigsieve_sdl::limits::SOURCE_BYTES {
        return Err(Diagnostic::error(Span::default(), "its SDL is past the limit of 1 MiB"));
    }
    let sdl = Source::new(&format!("{} (as SDL)", python.label), &text);
    let mut origin = Origin { source: python.clone(), lines, remarks: Vec::new() };
    let unpinned = audit::unpinned_outputs(&scheme, sdl.clone().translated(origin.clone()))?;
    let remarks = summary::remarks(&scheme).into_iter().chain(lessons.warnings()).chain(unpinned);
    origin.remarks = remarks.map(|remark| remark.within(python)).collect();
    Ok(sdl.translated(origin))
}

fn understand(
    module: &[Stmt],
    options: &Options,
    lessons: &mut Lessons,
    budget: &mut limits::Budget,
) -> std::result::Result<Scheme, Fault> {
    let of_verifier = |error| Fault { stage: Stage::Verify, error };
    let mut program = reader::read(module, options, lessons, budget)?;
    cases::separate(&mut program);
    let names = Names::of(&program);
    let types = Types::infer(&program, &names, options, budget)?;
    let roles = Roles::infer(&program, &names, &types, options).map_err(of_verifier)?;
    prune::unread(&mut program);
    Ok(Scheme { program, names, types, roles })
}
