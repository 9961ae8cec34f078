//! The batch verifier as blocks of SDL, for translation into other languages.

use std::collections::{BTreeMap, HashMap};

use super::code::{Coder, Lines};
use super::functions::locals;
use super::names::Names;
use super::parameters::{Parameter, Parameters};
use super::refusal;
use crate::emit::formula::{Formula, Head};
use crate::emit::outline::{Audience, Outline};
use crate::emit::variables::{Origin, element};
use crate::syntax::{self, Statement};
use crate::{Description, Op, Result, Type, Verifier};

/// Blocks that call built-in functions alone, and `require(condition)`.
pub struct Pieces {
    /// Those of `batchverify`, but for the last.
    pub parameters: Vec<Parameter>,
    /// What the blocks call each of the verifier's inputs.
    pub inputs: HashMap<String, String>,
    /// The values that depend on shared inputs alone.
    pub shared: Vec<Statement>,
    /// One signature's weights, checks and caches.
    pub each: Vec<Statement>,
    /// The variables in which `each` leaves its share of the products over the batch.
    pub caches: Vec<String>,
    /// Gives out whether the batch equation holds. The first index of a cache is the signature.
    pub equation: Vec<Statement>,
    /// What `equation` calls the number of signatures.
    pub count: String,
    /// The conditions of `sendif`.
    pub presence: Vec<Statement>,
    /// For each input that has any, the variable in which `presence` leaves them.
    pub sent: BTreeMap<String, String>,
}

fn parsed(lines: Lines) -> Result<Vec<Statement>> {
    let text = format!("BEGIN :: func:piece\n{}\nEND :: func:piece\n", lines.join("\n"));
    let file = syntax::parse(&text, &mut Vec::new()).map_err(|error| refusal(error.message()))?;
    Ok(file.functions.into_iter().flat_map(|function| function.body).collect())
}

/// Also returns the parameters, and the name for the number of signatures.
fn coder<'a>(
    scheme: &Description,
    verifier: &Verifier,
    outline: &'a Outline<'_>,
) -> (Coder<'a>, Parameters, String) {
    let mut names = Names::default();
    let parameters = Parameters::of(scheme, &verifier.unrolled, &mut names);
    let locals = locals(&outline.variables, &parameters, &mut names);
    let count = names.fresh("batchSize");
    let mut coder = Coder::new(scheme, &outline.variables, locals, names, ["0", &count]);
    coder.is_of_one_signature = true;
    (coder, parameters, count)
}

impl Pieces {
    /// The verifier must be that of this scheme alone.
    pub fn of(scheme: &Description, verifier: &Verifier) -> Result<Self> {
        let outline = Outline::new(verifier, Audience::Interpreter);
        let (mut coder, parameters, count) = coder(scheme, verifier, &outline);
        let shared = coder.statements(&outline.definitions(false), &Coder::definition);

        let checks = verifier.conditions.checks.iter();
        let checks = checks.map(|check| outline.requirement(check, None)).collect();
        let each = [
            coder.of_signature(&outline),
            coder.statements(&outline.roller.in_any_order(checks), &|coder, check| {
                vec![format!("require({})", coder.operand(check))]
            }),
        ];
        coder.is_of_one_signature = false;
        let equation = verifier.derivation.steps.last().map_or("True".into(), |step| {
            format!("({}) == init(GT)", coder.expression(&outline.of(step.product)))
        });
        let caches = outline.variables.iter().zip(&coder.locals);
        let caches =
            caches.filter(|((variable, _), _)| matches!(variable.origin, Origin::Cache { .. }));
        let (presence, sent) = presence(scheme, verifier);
        Ok(Self {
            caches: caches.map(|(_, local)| local.clone()).collect(),
            parameters: parameters.all,
            inputs: parameters.locals,
            shared: parsed(shared)?,
            each: parsed(each.concat())?,
            equation: parsed(vec![format!("output := {equation}")])?,
            count,
            presence: parsed(presence)?,
            sent,
        })
    }
}

fn presence(scheme: &Description, verifier: &Verifier) -> (Lines, BTreeMap<String, String>) {
    let mut outline = Outline::new(verifier, Audience::Decoder);
    let mut inputs: Vec<_> = verifier.unrolled.inputs.iter().collect();
    inputs.sort_by_key(|input| &input.name);
    let (mut conditions, mut sent) = (Vec::new(), Vec::new());
    let variables = inputs.chunk_by(|a, b| a.name.variable == b.name.variable);
    for elements in variables.filter(|inputs| inputs.iter().any(|input| input.sent_if.is_some())) {
        for input in elements {
            // No variable of a file has a dot, so this is a new one.
            let origin = Origin::Assigned(0, format!("{}_sent.", input.name.variable));
            let added = outline.variables.add((origin, &input.name.indices), true, None);
            sent.push((input.name.variable.to_string(), added.0));
            let always = || Formula::of(Head::Op(Op::Bool(true)), Type::Bool, Vec::new());
            let parts = [
                element(added, Type::Bool),
                input.sent_if.map_or_else(always, |id| outline.of(id)),
            ];
            conditions.push(Formula::of(Head::Define, Type::Bool, parts.into()));
        }
    }
    let (mut coder, ..) = coder(scheme, verifier, &outline);
    let definitions = [
        outline.definitions(false),
        outline.definitions(true),
        outline.roller.in_order(conditions),
    ];
    let lines = coder.statements(&definitions.concat(), &Coder::definition);
    (lines, sent.into_iter().map(|(input, number)| (input, coder.locals[number].clone())).collect())
}
