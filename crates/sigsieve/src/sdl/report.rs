//! What a compiled verifier does and costs, for people and for programs.

use std::collections::BTreeMap;
use std::fmt::{self, Formatter};

use serde_json::{Value, json};
use sigsieve_sdl::{
    Compiled, GroupOperations, Minimize, Operations, Place, Severity, Technique, WEIGHT_BITS,
};

fn techniques(compiled: &Compiled) -> impl Iterator<Item = Technique> {
    compiled.verifier.derivation.steps.iter().flat_map(|step| step.techniques.iter().copied())
}

fn minimized(compiled: &Compiled) -> &'static str {
    if compiled.goal.minimize == Minimize::Time { "time" } else { "pairings" }
}

/// The variables that the verifier reads from each field of a record.
fn fields(compiled: &Compiled) -> impl Iterator<Item = (&'static str, Vec<&str>)> {
    let mut inputs: Vec<_> = compiled.verifier.unrolled.inputs.iter().collect();
    inputs.sort_by_key(|input| (input.scheme, input.place, input.rank, &input.name));
    let places = [
        ("key", Place::Key),
        ("message", Place::Message),
        ("context", Place::Context),
        ("signature", Place::Signature),
    ];
    places.into_iter().map(move |(field, place)| {
        let held = inputs.iter().filter(|input| input.place.max(Place::Key) == place);
        let mut names: Vec<_> = held.map(|input| &*input.name.variable).collect();
        names.dedup();
        (field, names)
    })
}

pub(super) fn json(compiled: &Compiled) -> Value {
    let (goal, conditions) = (&compiled.goal, &compiled.verifier.conditions);
    let (single, batch) = (compiled.single.at(1), compiled.batch.at(goal.batch_size));
    let remark = |remark: &sigsieve_sdl::Diagnostic| {
        let severity = if remark.severity() == Severity::Note { "note" } else { "warning" };
        json!({"severity": severity, "line": remark.line(), "message": remark.message(), "help": remark.fix()})
    };
    json!({
        "name": compiled.name(),
        "batch_size": goal.batch_size,
        "minimize": minimized(compiled),
        "pairings": {"single": single.pairings, "batch": batch.pairings},
        "crossover": compiled.crossover(),
        "microseconds": {"single": single.time(&goal.costs).round(), "batch": batch.time(&goal.costs).round()},
        "operations": {"single": single, "batch": batch},
        "fields": fields(compiled).collect::<BTreeMap<_, _>>(),
        "equations": conditions.equations.len(),
        "checks": conditions.checks.len(),
        "weight_bits": WEIGHT_BITS,
        "techniques": techniques(compiled).map(|technique| technique as u8).collect::<Vec<_>>(),
        "remarks": compiled.remarks.iter().map(remark).collect::<Vec<_>>(),
    })
}

fn rows(done: Operations) -> Vec<(String, u64)> {
    let of_group = |(group, done): (&str, GroupOperations)| {
        let counts = [
            ("membership tests in", done.membership_tests),
            ("hashes to", done.hashes),
            ("single powers in", done.powers),
            ("multi-power terms in", done.terms),
            ("products in", done.products),
        ];
        counts.map(|(what, count)| (format!("{what} {group}"), count))
    };
    let of_groups =
        [("G1", done.g1), ("G2", done.g2), ("GT", done.gt)].into_iter().flat_map(of_group);
    [
        ("pairings".into(), done.pairings),
        ("final exponentiations".into(), done.final_exponentiations),
    ]
    .into_iter()
    .chain(of_groups)
    .collect()
}

pub(super) fn write(compiled: &Compiled, out: &mut Formatter<'_>) -> fmt::Result {
    let (goal, conditions) = (&compiled.goal, &compiled.verifier.conditions);
    let (single, batch) = (compiled.single.at(1), compiled.batch.at(goal.batch_size));
    let counted =
        |count: usize, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let (equations, checks) = (
        counted(conditions.equations.len(), "equation"),
        counted(conditions.checks.len(), "check"),
    );
    writeln!(
        out,
        "{}: {equations} batched for the least {}, and {checks} of each signature\n",
        compiled.name(),
        minimized(compiled)
    )?;

    for (field, names) in fields(compiled).filter(|(_, names)| !names.is_empty()) {
        writeln!(out, "{:28}{}", format!("read from {field}"), names.join(", "))?;
    }
    writeln!(out)?;
    writeln!(
        out,
        "{:28}{:>14}{:>20}",
        "",
        "one signature",
        format!("batch of {}", goal.batch_size)
    )?;
    for ((what, single), (_, batch)) in rows(single)
        .into_iter()
        .zip(rows(batch))
        .filter(|((_, single), (_, batch))| *single.max(batch) > 0)
    {
        writeln!(out, "{what:28}{single:>14}{batch:>20}")?;
    }
    let each = batch.time(&goal.costs) / f64::from(goal.batch_size);
    writeln!(
        out,
        "{:28}{:>14.0}{each:>20.0}\n",
        "estimated µs a signature",
        single.time(&goal.costs)
    )?;
    match compiled.crossover() {
        Some(size) => {
            writeln!(out, "A batch is quicker from {} on.", counted(size as usize, "signature"))?
        }
        None => writeln!(out, "This batch is never quicker than verifying one by one.")?,
    }
    write!(
        out,
        "The proof has {}, and has been checked.",
        counted(compiled.verifier.derivation.steps.len(), "step")
    )
}
