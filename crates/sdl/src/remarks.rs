//! What the author of a scheme should know about its batch verifier.

use std::collections::{BTreeSet, HashSet};

use crate::optimise::expand;
use crate::{
    Circuit, Conditions, Description, Diagnostic, Exponent, Id, Op, Result, Span, Term, Unrolled,
    Verifier, WEIGHT_BITS,
};

const COMMIT_AND_RESPONSE: &str = "\
if the hash is a challenge, send the commitment with the response: put the value of GT in the signature as R, \
hash R in place of the pairings, and add the condition that the pairings equal R. The hash is then compared for \
each signature without a pairing, and the new equation is batched. The signature grows by 576 bytes, and anyone \
can convert between the two forms, so both are equally hard to forge";

pub(crate) fn gather(schemes: &[Description], verifier: &Verifier) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    for scheme in schemes {
        remarks.extend(scheme.remarks.iter().cloned());
        let bits = scheme.parameters.get("secparam").filter(|&&bits| bits != WEIGHT_BITS.into());
        let note = bits.map(|bits| {
            Diagnostic::note(
                Span::default(),
                format!("weights have {WEIGHT_BITS} bits, and not the {bits} of `secparam`"),
            )
        });
        remarks.extend(
            note.into_iter()
                .chain(disagreement(scheme))
                .map(|remark| remark.within(&scheme.source)),
        );
    }
    remarks.extend(
        unbatched(verifier)
            .into_iter()
            .map(|(scheme, remark)| remark.within(&schemes[scheme].source)),
    );
    remarks.extend(common_constants(&verifier.unrolled));
    remarks
}

/// The pairings that each signature has to itself, by their place in a file.
fn unbatched(Verifier { unrolled, conditions, .. }: &Verifier) -> Vec<(usize, Diagnostic)> {
    let (circuit, mut places) = (&unrolled.circuit, HashSet::new());
    let is_own = |&id: &Id| circuit[id].op == Op::Pair && circuit.facts(id).varies;
    let mut pairs = vec![false; circuit.ids().len()];
    for id in circuit.ids() {
        pairs[id.index()] = is_own(&id)
            || circuit[id].op != Op::Cached
                && circuit[id].operands.iter().any(|operand| pairs[operand.index()]);
    }
    let is_hash = |id: Id| matches!(circuit[id].op, Op::Hash(_));
    let hashes =
        circuit.reachable(unrolled.accepts.iter().copied()).into_iter().filter(|&id| is_hash(id));
    let compared = circuit.reachable(conditions.checks.iter().map(|check| check.holds)).into_iter();
    let compared = compared.filter(|&id| {
        circuit[id].op == Op::Equal && circuit[circuit[id].operands[0]].ty.is_group()
    });
    let remark = |id: Id| {
        let &(scheme, span) = unrolled
            .origins
            .get(&id)
            .filter(|(scheme, span)| pairs[id.index()] && places.insert((*scheme, span.start)))?;
        let remark = match is_hash(id) {
            true => Diagnostic::warning(span, "a pairing feeds this hash, so it cannot be batched, and is computed for each signature").help(COMMIT_AND_RESPONSE),
            false => Diagnostic::warning(span, "these pairings are computed for each signature")
                .help("only an equality that must hold can be batched: not `!=`, and not one of several joined by `or`"),
        };
        Some((scheme, remark))
    };
    hashes.chain(compared).filter_map(remark).collect()
}

fn common_constants(unrolled: &Unrolled) -> Option<Diagnostic> {
    let mut names = BTreeSet::new();
    for (scheme, &accept) in unrolled.accepts.iter().enumerate().skip(1) {
        for id in unrolled.circuit.reachable([accept]) {
            if let Op::Input(number) = unrolled.circuit[id].op {
                names.extend(
                    Some(&unrolled.inputs[number as usize])
                        .filter(|input| input.scheme < scheme)
                        .map(|input| &*input.name.variable),
                );
            }
        }
    }
    let message = format!(
        "constants of one name and type are one value in all the schemes: {}",
        Vec::from_iter(names.clone()).join(", ")
    );
    (!names.is_empty()).then(|| Diagnostic::note(Span::default(), message))
}

/// Compares the two copies of a verifier that a file may have.
pub fn disagreement(scheme: &Description) -> Option<Diagnostic> {
    let hint = scheme.hint.as_ref()?;
    let compare = || -> Result<_> {
        let (Unrolled { mut circuit, accepts, .. }, hinted) = Unrolled::with_hint(scheme, hint)?;
        let (ours, theirs) =
            (normal_form(&mut circuit, accepts[0])?, normal_form(&mut circuit, hinted)?);
        Ok(if ours.0 != theirs.0 || !ours.1.is_superset(&theirs.1) {
            Some("this does not have the same normal form as `func:verify`")
        } else {
            (ours.1 != theirs.1).then_some("`func:verify` checks more than this does")
        })
    };
    let message = compare().map_or_else(
        |error| Some(format!("this cannot be compared with `func:verify`: {}", error.message())),
        |text| text.map(String::from),
    )?;
    Some(
        Diagnostic::warning(hint.name.span, message)
            .help("the function defines validity, and is what was compiled"),
    )
}

/// The equations, each with its terms in order and the first one positive, and the checks.
fn normal_form(
    circuit: &mut Circuit,
    accept: Id,
) -> Result<(BTreeSet<Vec<Term>>, HashSet<crate::Condition>)> {
    let conditions = Conditions::of(circuit, &[accept]);
    let mut terms = expand(circuit, &conditions.equations, true)?;
    terms.sort_unstable();
    let canonical = |terms: &[Term]| {
        let sign = Exponent { is_negative: terms[0].exponent.is_negative, ..Exponent::default() };
        terms
            .iter()
            .map(|term| Term {
                equation: 0,
                base: term.base,
                exponent: term.exponent.without(&sign),
            })
            .collect()
    };
    Ok((
        terms.chunk_by(|a, b| a.equation == b.equation).map(canonical).collect(),
        conditions.checks.into_iter().collect(),
    ))
}
