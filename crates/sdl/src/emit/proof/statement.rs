//! What is to be verified: the setting, the inputs and the conditions.

use std::collections::BTreeMap;

use super::document::{Block, Prose, words};
use super::notation::Letters;
use super::{Author, paragraph};
use crate::{Description, Op, Place, Type};

/// What to say of an operation, if the proof has it.
type Gloss = (fn(&Op) -> bool, &'static str);

const GLOSSES: [Gloss; 9] = [
    (|op| *op == Op::Indicator, "A condition in square brackets is 1 if it holds, and 0 if not."),
    (
        |op| *op == Op::Concat,
        r"A tuple, written $\langle \ldots \rangle$ or as the arguments of a hash, is encoded with the length of each member.",
    ),
    (|op| *op == Op::Join, r"The function $\operatorname{join}$ concatenates bytes."),
    (
        |op| matches!(op, Op::Chunk { .. }),
        r"The function $\operatorname{chunks}$ cuts a hash, from the top, into integers of as many bits as its subscript says.",
    ),
    (
        |op| matches!(op, Op::Bit(_)),
        r"The function $\operatorname{bits}$ gives the low bits of a number, the highest first.",
    ),
    (
        |op| *op == Op::Distinct,
        r"The condition $\operatorname{distinct}$ holds if no two of its arguments are equal.",
    ),
    (|op| *op == Op::Quotient, r"The quotient $\operatorname{div}$ is rounded towards zero."),
    (|op| matches!(op, Op::Random(_)), r"An arrow $\leftarrow$ is a uniform draw by the verifier."),
    (|op| *op == Op::Cached, "Values that depend on a key alone may be kept with it."),
];

fn introduction(scheme: &Description, opening: &str) -> Option<Block> {
    let mut text = words(opening).code(&scheme.name);
    if let Some(about) = &scheme.settings.about {
        text = text.words(" (").text(about).words(")");
    }
    let size = scheme.size.as_ref().map(|size| &size.parameter);
    match size.and_then(|size| scheme.parameters.get_key_value(size)) {
        Some((size, value)) => {
            text = text.words(", with its size ").code(size).words(&format!(" set to {value}."))
        }
        None => text = scheme.settings.about.as_ref().map(|_| text.words("."))?,
    }
    Some(Block::Paragraph(text))
}

impl Author<'_> {
    pub(super) fn setting(&self) -> Vec<Block> {
        let Letters { signature, batch_size, order, pairing, generator, .. } =
            &self.notation.letters;
        let mut blocks = Vec::new();
        for scheme in &self.compiled.schemes {
            let opening =
                if blocks.is_empty() { "This proof is for the scheme " } else { "It also covers " };
            blocks.extend(introduction(scheme, opening));
        }
        let batch = match self.compiled.schemes.len() {
            1 => format!("A batch has ${batch_size}$ signatures"),
            _ => format!(
                "A batch has ${batch_size}$ items, each with one signature of every scheme. Below, \
                 an item counts as one signature, which is valid if all its parts are"
            ),
        };
        let generators = match self.shows(|op, _| *op == Op::Generator) {
            true => format!(", and let ${generator}_1$ and ${generator}_2$ generate the first two"),
            false => String::new(),
        };
        let mut text = format!(
            "Let $\\mathbb{{G}}_1$, $\\mathbb{{G}}_2$ and $\\mathbb{{G}}_T$ be groups of prime order \
             ${order} > 2^{{128}}$, with a non-degenerate bilinear map ${pairing} \\colon \
             \\mathbb{{G}}_1 \\times \\mathbb{{G}}_2 \\to \\mathbb{{G}}_T${generators}. \
             {batch}. A last subscript ${signature}$ marks a \
             value of signature ${signature}$; a value without it is the same for the whole batch. A \
             product sign applies only to the factor that follows it."
        );
        for (_, gloss) in GLOSSES.iter().filter(|(is_such, _)| self.shows(|op, _| is_such(op))) {
            text = text + " " + gloss;
        }
        let circuit = &self.compiled.verifier.unrolled.circuit;
        if self.shows(|op, id| *op == Op::Less && circuit[circuit[id].operands[0]].ty == Type::Str)
        {
            text += " Bytes are ordered lexicographically.";
        }
        blocks.push(paragraph(&text));

        let hashes = self.notation.hashes.iter().map(|(tag, ty)| {
            let range = if *ty == Type::Str {
                "512 bits".into()
            } else {
                format!("${}$", self.notation.set(*ty))
            };
            let hash = self.notation.hash(tag, *ty);
            words(&format!("${hash}$ hashes to {range}, under the tag ")).code(tag).words(".")
        });
        let texts = self.notation.texts.iter().map(|text| {
            words(&format!("${}$ is the text ", self.notation.text(text))).code(text).words(".")
        });
        let items: Vec<_> = hashes.chain(texts).collect();
        blocks.extend((!items.is_empty()).then_some(Block::List(items)));
        blocks
    }

    pub(super) fn inputs(&self) -> Vec<Block> {
        let (schemes, inputs) = (&self.compiled.schemes, &self.compiled.verifier.unrolled.inputs);
        let mut blocks = Vec::new();
        for (number, scheme) in schemes.iter().enumerate() {
            if schemes.len() > 1 {
                let rest = if number == 0 {
                    ":"
                } else {
                    ", apart from the parameters above that it shares:"
                };
                blocks.push(Block::Paragraph(words("Those of ").code(&scheme.name).words(rest)));
            }
            blocks.push(self.inputs_of(number));
        }
        let mut text = words(
            "Every group element among the inputs is first tested for membership in its prime-order \
             subgroup, and sigsieve refuses the identity in every one that is sent.",
        );
        if inputs.iter().any(|input| input.sent_if.is_some()) {
            text = text.words(" An element that a signature leaves out stands for the identity.");
        }
        for scheme in schemes {
            for (check, what) in [("setupcheck", "The parameters"), ("keycheck", "All keys")] {
                if scheme.has(check) {
                    text =
                        text.words(&format!(" {what} of ")).code(&scheme.name).words(" pass its ");
                    text = text.code(check).words(" once, apart from any batch.");
                }
            }
        }
        blocks.push(Block::Paragraph(text));
        blocks
    }

    fn inputs_of(&self, scheme: usize) -> Block {
        let unrolled = &self.compiled.verifier.unrolled;
        let mut inputs: Vec<_> =
            unrolled.inputs.iter().filter(|input| input.scheme == scheme).collect();
        inputs.sort_by_key(|input| (input.rank, &input.name));
        let mut kinds: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for input in inputs {
            let kind = (input.place, unrolled.circuit.facts(input.node).varies, input.ty);
            kinds.entry(kind).or_default().push(self.outline.of(input.node));
        }
        let rows = kinds.into_iter().map(|((place, varies, ty), inputs)| {
            let role = match place {
                Place::Parameters => "parameters",
                Place::Key => "public key",
                Place::Signature => "signature",
                Place::Message => "message",
                Place::Context => "context",
            };
            vec![
                Prose::default()
                    .math(self.typesetter().sequence(&self.outline.roller.in_order(inputs))),
                Prose::default().math(self.notation.set(ty).into()),
                words(role),
                words(if varies { "per signature" } else { "shared" }),
            ]
        });
        let header = ["Input", "In", "Part of", "In a batch"].map(words).into();
        Block::Table([header].into_iter().chain(rows).collect())
    }

    pub(super) fn conditions(&self) -> Vec<Block> {
        let (outline, verifier) = (&self.outline, &self.compiled.verifier);
        let (signature, count) = (&self.notation.letters.signature, self.equation_count());
        let rows = |items: &[_]| Block::Formulas(self.typesetter().rows(items));
        let mut blocks = Vec::new();

        let definitions = [outline.definitions(false), outline.definitions(true)].concat();
        if !definitions.is_empty() {
            blocks.extend([paragraph("The verifier computes"), rows(&definitions)]);
        }
        let mut opening = format!("Signature ${signature}$ is valid exactly if it");
        if count > 0 {
            let equations =
                (verifier.conditions.equations.iter().zip(1..)).map(|(equation, number)| {
                    outline.requirement(equation, (count > 1).then_some(number))
                });
            let noun = if count == 1 { "equation".into() } else { format!("{count} equations") };
            blocks.push(paragraph(&format!("{opening} satisfies the {noun}")));
            blocks.push(rows(&outline.roller.in_order(equations.collect())));
            opening = "and".into();
        }
        let checks =
            verifier.conditions.checks.iter().map(|check| outline.requirement(check, None));
        let checks = outline.roller.in_any_order(checks.collect());
        if !checks.is_empty() {
            let text = format!("{opening} passes these checks, which stay with each signature:");
            blocks.extend([paragraph(&text), rows(&checks)]);
        }

        let has_pairing = |id| verifier.unrolled.circuit.facts(id).has_pairing;
        if self.shows(|op, id| matches!(op, Op::Hash(_)) && has_pairing(id)) {
            blocks.push(paragraph(
                "A pairing that feeds a hash cannot be batched, since the hash needs its very value. \
                 It is computed as it stands.",
            ));
        }
        if self.shows(|op, _| matches!(op, Op::Random(_))) {
            blocks.push(paragraph(
                "The batch verifier makes the same draws afresh for each signature, and validity is \
                 meant for the values drawn. The chance that they let a bad signature pass is the \
                 scheme's own, and adds to the bound below.",
            ));
        }
        blocks
    }
}
