//! The whole way from descriptions to a batch verifier whose proof has been checked.

use sigsieve_checker::Certificate;

use crate::optimise::{Purpose, optimise};
use crate::{
    Conditions, Costs, Derivation, Description, Diagnostic, Goal, Minimize, Result, Sharing,
    Source, Span, Tally, Unrolled, certificate, remarks,
};

/// The batch size of a file that states none, and that for which the engine's form is chosen.
pub const USUAL_BATCH_SIZE: u32 = 100;

/// A batch verifier.
#[derive(Clone, Debug)]
pub struct Verifier {
    /// What it decides, and every node of the rest.
    pub unrolled: Unrolled,
    /// That, cut into checks and equations.
    pub conditions: Conditions,
    /// How the equations become one.
    pub derivation: Derivation,
}

impl Verifier {
    /// The form that runs on the engine, for records whose list has `size` entries.
    pub fn for_running(scheme: &Description, size: Option<usize>) -> Result<Self> {
        let goal = Goal {
            batch_size: USUAL_BATCH_SIZE,
            minimize: Minimize::Time,
            costs: Costs::default(),
        };
        let unrolled = Unrolled::verifiers(&[scheme], size, Sharing::Keys)?;
        Ok(Self::checked(unrolled, &goal, Purpose::Running)
            .map_err(|error| error.within(&scheme.source))?
            .0)
    }

    /// There is no other way to make a verifier, so none is unchecked.
    fn checked(
        mut unrolled: Unrolled,
        goal: &Goal,
        purpose: Purpose,
    ) -> Result<(Self, Certificate)> {
        let conditions = Conditions::of(&mut unrolled.circuit, &unrolled.accepts);
        let derivation = optimise(&mut unrolled.circuit, &conditions.equations, goal, purpose)?;
        let certificate = certificate::write(&mut unrolled, &conditions, &derivation);
        sigsieve_checker::check(&certificate).map_err(|flaw| {
            Diagnostic::error(
                Span::default(),
                format!("the batch verifier's proof does not check: {flaw}"),
            )
            .help("this is a fault of the compiler; please report it with the file")
        })?;
        Ok((Self { unrolled, conditions, derivation }, certificate))
    }
}

/// The batch verifier of one or more schemes, with all that can be said of it.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// What was compiled.
    pub schemes: Vec<Description>,
    /// What for.
    pub goal: Goal,
    /// The result.
    pub verifier: Verifier,
    /// Its proof, which has been checked.
    pub certificate: Certificate,
    /// The operations of the verifiers as they are written.
    pub single: Tally,
    /// Those of the batch verifier.
    pub batch: Tally,
    /// Warnings and notes.
    pub remarks: Vec<Diagnostic>,
}

impl Compiled {
    /// A batch has `goal.batch_size` signatures of each scheme.
    ///
    /// # Panics
    ///
    /// If there is no scheme.
    pub fn new(schemes: Vec<Description>, goal: Goal) -> Result<Self> {
        let unrolled =
            Unrolled::verifiers(&schemes.iter().collect::<Vec<_>>(), None, Sharing::Declared)?;
        for scheme in &schemes {
            Unrolled::default().key_check(scheme)?;
        }
        let (verifier, mut certificate) = Verifier::checked(unrolled, &goal, Purpose::Proof)
            .map_err(|error| error.within(&schemes[0].source))?;
        certificate.sources = schemes.iter().map(|scheme| scheme.source.text.to_string()).collect();

        let (circuit, conditions) = (&verifier.unrolled.circuit, &verifier.conditions);
        let guards = conditions
            .checks
            .iter()
            .chain(&conditions.equations)
            .flat_map(|condition| &condition.when);
        let checked: Vec<_> =
            conditions.checks.iter().map(|check| &check.holds).chain(guards).copied().collect();
        let single = Tally::of(circuit, [], &verifier.unrolled.accepts);
        let batch =
            Tally::of(circuit, verifier.derivation.steps.last().map(|step| step.product), &checked);
        let remarks = remarks::gather(&schemes, &verifier);
        Ok(Self { schemes, goal, verifier, certificate, single, batch, remarks })
    }

    /// The schemes' names, joined by `+`.
    pub fn name(&self) -> String {
        self.schemes.iter().map(|scheme| &*scheme.name).collect::<Vec<_>>().join("+")
    }

    /// The least batch size at which this is quicker than verifying one by one, if any.
    pub fn crossover(&self) -> Option<u64> {
        self.batch.crossover(&self.single, &self.goal.costs)
    }
}

/// Checks a certificate's steps, and that it starts from what its sources say.
pub fn check_certificate(certificate: &Certificate) -> std::result::Result<(), String> {
    sigsieve_checker::check(certificate).map_err(|flaw| flaw.to_string())?;
    let unreadable =
        |error: Diagnostic| format!("its source does not compile: {}", error.message());
    let schemes =
        certificate.sources.iter().map(|text| Description::read(Source::new("its source", text)));
    let schemes = schemes.collect::<Result<Vec<_>>>().map_err(unreadable)?;
    let unrolled =
        Unrolled::verifiers(&schemes.iter().collect::<Vec<_>>(), None, Sharing::Declared)
            .map_err(unreadable)?;
    if certificate::statement(&unrolled) != certificate.statement {
        return Err("it proves something else than what its source says".into());
    }
    Ok(())
}
