//! Tells what was inferred, and where the SDL means something else than the Python.

use std::fmt::Write;

use indexmap::IndexMap;
use sigsieve_sdl::{Diagnostic, Span, Type};

use crate::program::{Op, Term, each_statement};
use crate::quoting::plain;
use crate::{Role, Scheme, write};

pub(crate) fn remarks(scheme: &Scheme) -> Vec<Diagnostic> {
    let inferred = Diagnostic::note(Span::default(), table(scheme))
        .help("`compile` overrides these with --class, --role, --type, --size and --signers");
    let curve = Diagnostic::note(
        Span::default(),
        "the scheme runs on BLS12-381 with the hashes of RFC 9380, and refuses the identity in a key \
         or a signature; keys and signatures that Charm made do not carry over",
    );
    let remarks = [inferred, curve].into_iter().chain(changes(scheme));
    remarks.chain(scheme.program.remarks.iter().cloned()).collect()
}

fn table(scheme: &Scheme) -> String {
    let Scheme { program, names, roles, .. } = scheme;
    let mut inputs: Vec<_> = roles.inputs.iter().collect();
    inputs.sort_by_key(|(_, role)| **role);
    let row = |(&input, role): (_, &Role)| {
        let path = program[input].path.as_deref().unwrap_or_default();
        [
            role.name().into(),
            names[input].to_owned(),
            write::declaration(scheme, input),
            plain(path),
        ]
    };
    let heading = ["role", "name", "type", "in Python"].map(String::from);
    let rows: Vec<_> = [heading].into_iter().chain(inputs.into_iter().map(row)).collect();
    let [first, second, third] =
        [0, 1, 2].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));

    let mut text = format!("the verifier of class `{}` reads", plain(&program.class));
    for [role, name, ty, path] in rows {
        _ = write!(
            text,
            "\n{}",
            format!("  {role:first$}  {name:second$}  {ty:third$}  {path}").trim_end()
        );
    }
    for (size, value) in program.sizes() {
        let is_of_ring = program.ring.is_some_and(|ring| ring.size == size);
        let setter = if is_of_ring { "; each record sets its own" } else { "" };
        _ = write!(
            text,
            "\nthe size `{}` is {value}{setter}",
            plain(
                program[size].path.as_deref().or(program[size].wish.as_deref()).unwrap_or_default()
            )
        );
    }
    if roles.inputs.keys().any(|&input| roles.is_in_context(input, &scheme.types)) {
        text += "\npinning a key does not pin the context; --context does";
    }
    let signers = match (roles.one_signer, program.ring) {
        (true, Some(_)) => "one ring",
        (true, None) => "one signer",
        (false, _) => "many signers",
    };
    format!("{text}\nthe counts are for a batch of {signers}")
}

/// One note for each kind of change, at its first place in the verifier.
fn changes(Scheme { program, types, .. }: &Scheme) -> Vec<Diagnostic> {
    let ty = |term: &Term| types.of(term).map(|sort| sort.ty());
    let is_scaling = |term: &Term| {
        ty(term).is_some_and(Type::is_group)
            && term.operands.iter().any(|factor| {
                ty(factor).is_some_and(Type::is_number) && factor.as_constant() != Some(1)
            })
    };
    let change = |term: &Term| match term.op {
        Op::Hash(_) if term.operands[0].op == Op::Encode => Some(ENCODING),
        Op::Encode | Op::Spell => Some(ENCODING),
        Op::Add if ty(term) == Some(Type::Str) => Some(
            "this join keeps the lengths of its parts, so different parts never hash alike, as they can in Python",
        ),
        Op::Chunks => Some(
            "these chunks are cut from a tagged hash with its leading zeros, where Charm drops them",
        ),
        Op::Multiply if is_scaling(term) => {
            Some("a group element times a number is read as its power, as in Charm")
        }
        Op::Random(_) => Some("the verifier draws this anew for each record"),
        _ => None,
    };
    let mut first = IndexMap::new();
    let verifier = program.verifier().stage;
    for function in program.all_functions().filter(|function| function.stage == verifier) {
        each_statement(&function.body, &mut |statement| {
            statement.term().into_iter().for_each(|term| {
                term.each(&mut |term| {
                    change(term)
                        .into_iter()
                        .for_each(|text| _ = first.entry(text).or_insert(term.span));
                });
            });
        });
    }
    let symmetric = "the scheme takes G1 and G2 for one group, so its elements are placed in the two; \
                     that changes its keys and its hardness assumption";
    first.extend(types.is_symmetric.then_some((symmetric, Span::default())));
    first.into_iter().map(|(text, span)| Diagnostic::note(span, text)).collect()
}

const ENCODING: &str = "each part of a hash's input goes in whole, after its length; Charm's encoding \
                        differs, skips the integers of a tuple, and stops at a zero byte";
