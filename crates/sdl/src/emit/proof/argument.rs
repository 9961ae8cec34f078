//! The steps to the batch equation, and why testing it is enough.

use super::document::{Block, words};
use super::notation::Letters;
use super::{Author, paragraph};
use crate::emit::formula::{Formula, Head};
use crate::{Technique, Type, WEIGHT_BITS};

const PAPER: &str = "Machine-Generated Algorithms, Proofs and Software for the Batch Verification \
                     of Digital Signature Schemes";

impl Author<'_> {
    /// A letter with the indices of an equation, if there are several, and of a signature.
    fn of_equation(&self, letter: &str) -> String {
        let Letters { signature, equation, .. } = &self.notation.letters;
        match self.equation_count() {
            1 => format!("{letter}_{{{signature}}}"),
            _ => format!("{letter}_{{{equation},{signature}}}"),
        }
    }

    pub(super) fn derivation(&self) -> Vec<Block> {
        let derivation = &self.compiled.verifier.derivation;
        if derivation.steps.is_empty() {
            return Vec::new();
        }
        let normal =
            (self.outline.quotients.iter().zip(&derivation.normal)).map(|(name, &left)| {
                Formula::of(Head::Define, Type::Gt, vec![name.clone(), self.outline.of(left)])
            });
        let mut blocks = vec![
            Block::Paragraph(
                words("Techniques are numbered as by Akinyele, Green, Hohenberger and Pagano, ")
                    .cited(PAPER)
                    .words("."),
            ),
            Block::Headed(
                format!("Normal form ({}).", cited(&[Technique::Split, Technique::ExponentOut])),
                words(&self.why_normal()),
            ),
            Block::Formulas(
                self.typesetter().rows(&self.outline.roller.in_order(normal.collect())),
            ),
        ];
        for (step, number) in derivation.steps.iter().zip(1..) {
            let reasons: Vec<_> =
                step.techniques.iter().map(|&technique| self.why(technique)).collect();
            let heading = format!("Step {number} ({}).", cited(&step.techniques));
            let mut text = words(&reasons.join(" "));
            let mut equation =
                self.typesetter().formula(&self.outline.of(step.product)).tex(" = 1");
            if number == derivation.steps.len() {
                text = text.words(" This gives the batch equation:");
                equation = equation.tex(r"\qquad (\star)");
            }
            blocks.extend([Block::Headed(heading, text), Block::Formulas(vec![equation])]);
        }
        blocks
    }

    fn why_normal(&self) -> String {
        let (verifier, letters) = (&self.compiled.verifier, &self.notation.letters);
        let (circuit, equations) = (&verifier.unrolled.circuit, &verifier.conditions.equations);
        let mut text =
            String::from("Divide the left side by the right, and expand by bilinearity.");
        if equations
            .iter()
            .any(|equation| circuit[circuit[equation.holds].operands[0]].ty != Type::Gt)
        {
            text += " An equality of points is first paired with the generator of the other group, \
                     which loses nothing, as the map is non-degenerate.";
        }
        if equations.iter().any(|equation| !equation.when.is_empty()) {
            text += " The condition of an equation becomes an exponent, so an equation that is not \
                     required counts as holding.";
        }
        let subject = match equations.len() {
            1 => "The equation".into(),
            _ => format!("Equation ${}$", letters.equation),
        };
        format!(
            "{text} {subject} holds exactly if ${} = 1$, where",
            self.of_equation(&letters.quotient)
        )
    }

    fn why(&self, technique: Technique) -> String {
        let letters = &self.notation.letters;
        let weight = self.of_equation(&letters.weight);
        match technique {
            Technique::Consolidate if self.equation_count() == 1 => {
                return format!("Raise the equation to a random weight ${weight}$; every power of 1 is 1.");
            }
            Technique::Consolidate => {
                return format!(
                    "Raise each equation to a random weight ${weight}$ of its own, and multiply them; \
                     a product of powers of 1 is 1."
                );
            }
            Technique::Combine => {
                "Multiply over the batch, with fresh weights for each signature; by the theorem \
                 below, errors are unlikely to cancel."
            }
            Technique::ExponentIn => {
                "By bilinearity, a power of a pairing is the pairing with one argument raised to \
                 that power."
            }
            Technique::ProductIn => {
                "By bilinearity, a product of pairings with a shared argument is one pairing with \
                 the product of the other arguments."
            }
            Technique::WatersHash => {
                "Each base of the Waters hash is such an argument, so it takes one pairing for the \
                 whole batch."
            }
            Technique::Distribute => {
                r"Since $\mathbb{G}_T$ is abelian, the weights and the product over the batch apply to each factor in turn."
            }
            Technique::Merge => {
                "By bilinearity, pairings with one argument in common are one pairing with the \
                 product of the others, and powers with a common exponent are one power."
            }
            Technique::ExponentOut => {
                "A product of powers of a shared base is that base to the sum of the exponents."
            }
            Technique::Cache => "A pairing of shared values is such a base, and is computed once.",
            Technique::Split => "By bilinearity, the pairing of a product is a product of pairings.",
        }
        .into()
    }

    pub(super) fn verifier(&self) -> Vec<Block> {
        let verifier = &self.compiled.verifier;
        if verifier.derivation.steps.is_empty() {
            return vec![
                paragraph(
                    "No condition is an equation between group elements that weights could combine. \
                     So the batch verifier tests membership, and runs the checks on each signature.",
                ),
                Block::Theorem(words("A batch passes exactly if all its signatures are valid.")),
                Block::Proof(words("The verifier evaluates the definition of validity on each.")),
            ];
        }
        let letters = &self.notation.letters;
        let (weight, quotient) =
            (self.of_equation(&letters.weight), self.of_equation(&letters.quotient));
        let (order, bits) = (&letters.order, WEIGHT_BITS);
        let (checks, or_check) = match verifier.conditions.checks.len() {
            0 => ("", ""),
            _ => (" and runs the checks on each signature", " or a check"),
        };
        vec![
            paragraph(&format!(
                "The verifier tests membership{checks}, and rejects on any failure. With the batch \
                 fixed, it draws every weight ${weight}$ independently and uniformly from a set of \
                 $2^{{{bits}}}$ scalars. It accepts exactly if the batch equation $(\\star)$ holds."
            )),
            Block::Theorem(words(&format!(
                "A batch of valid signatures always passes. A batch with an invalid signature passes \
                 with probability at most $2^{{-{bits}}}$ over the choice of the weights."
            ))),
            Block::Proof(words(&format!(
                "From step 2 on, the left side is the product of all ${quotient}^{{{weight}}}$, since \
                 each later step is an identity. If all signatures are valid, every ${quotient}$ is 1, \
                 and so is the product. Now let some signature be invalid. If it fails a membership \
                 test{or_check}, the batch is rejected. Otherwise all the ${quotient}$ lie in \
                 $\\mathbb{{G}}_T$, and one of them is not 1, so its order is the prime ${order}$. Its \
                 weight belongs to no other equation or signature, and is drawn after the batch is \
                 fixed. Whatever the other weights are, exactly one value of it modulo ${order}$ makes \
                 the product 1, and that value is drawn with probability at most $2^{{-{bits}}}$."
            ))),
        ]
    }
}

fn cited(techniques: &[Technique]) -> String {
    let each =
        |&technique: &Technique| format!("technique {}: {}", technique as u8, technique.title());
    techniques.iter().map(each).collect::<Vec<_>>().join("; ")
}
