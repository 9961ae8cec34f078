//! Certificates. One that the checker passes must hold on numbers, by an evaluator of this file's own.
//!
//! An element is its logarithm modulo a small prime. Inputs, weights and functions with no algebra
//! are hashes of their node and operands. A batch has one signature more than the checker tries.

use std::hash::{DefaultHasher, Hash, Hasher};

use sigsieve::{Compiler, ErrorKind, check_proof};
use sigsieve_checker::{Certificate, Clause, Literal, Node};

use super::sdl::{bare, descriptions};
use super::seed;
use crate::program::assert_printable;

const PRIME: u128 = (1 << 61) - 1;
const SIGNATURES: usize = 3;
const LONGEST_SEED: usize = 12_000;

pub fn check(_: u8, input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    match check_proof(&text) {
        Ok(sources) => {
            let certificate = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap();
            assert_sound(&certificate);
            assert_eq!(sources, certificate.sources);
        }
        Err(error) => {
            assert!(matches!(error.kind(), ErrorKind::File | ErrorKind::Proof), "{error:?}");
            assert_printable(&error.to_string());
        }
    }
}

fn is_group(node: &Node) -> bool {
    node.r#type.starts_with('G')
}

fn assert_sound(certificate: &Certificate) {
    let Certificate { statement, equations, .. } = certificate;
    assert!(certificate.weight_bits >= 128);
    for (place, node) in statement.nodes.iter().enumerate() {
        assert!(node.op != "input" || !is_group(node) || certificate.members.contains(&place));
    }
    let nodes: Vec<_> = statement.nodes.iter().chain(&certificate.nodes).collect();
    for trial in 0..6 {
        let values = evaluate(&nodes, trial);
        let value = |place: usize, signature: usize| values[place][signature];
        let mut weighted = 0;
        for signature in 0..SIGNATURES {
            let is = |&(place, truth): &Literal| value(place, signature) == u128::from(truth);
            let holds = |clause: &Clause| !clause.when.iter().all(is) || is(&clause.holds);
            let tested =
                equations.iter().map(|equation| &equation.clause).chain(&certificate.checks);
            let is_accepted = statement.accepts.iter().all(|&accept| is(&(accept, true)));
            assert_eq!(tested.into_iter().all(holds), is_accepted, "the conditions differ");

            for equation in equations.iter().filter(|equation| equation.clause.when.iter().all(is))
            {
                let side = |side: usize| value(nodes[equation.clause.holds.0].of[side], signature);
                let weight = value(equation.weight, signature);
                assert_eq!(nodes[equation.weight].op, "weight");
                assert_eq!(
                    equations.iter().filter(|other| other.weight == equation.weight).count(),
                    1
                );
                weighted = (weighted + weight * (PRIME + side(0) - side(1))) % PRIME;
            }
        }
        let last = certificate.steps.last().map_or(0, |step| value(step.product, 0));
        assert_eq!(last, weighted, "the batch equation is not the weighted product");
    }
}

fn random(of: impl Hash) -> u128 {
    let mut hasher = DefaultHasher::new();
    of.hash(&mut hasher);
    u128::from(hasher.finish()) % PRIME
}

/// The value of each node for each signature. Later trials make fewer conditions false.
fn evaluate(nodes: &[&Node], trial: u32) -> Vec<[u128; SIGNATURES]> {
    let mut values: Vec<[u128; SIGNATURES]> = Vec::new();
    for (place, node) in nodes.iter().enumerate() {
        let (is_scalar, is_group) = (node.r#type == "ZR", is_group(node));
        let value = |signature: usize| {
            let of: Vec<_> = node.of.iter().map(|&operand| values[operand][signature]).collect();
            let (sum, product) =
                (of.iter().sum(), of.iter().fold(1, |product, factor| product * factor % PRIME));
            let is_drawn =
                matches!(&*node.op, "weight" | "random") || node.op == "input" && !node.shared;
            let unknown = random((trial, place, if is_drawn { signature } else { 0 }, &of[..]));
            match &*node.op {
                "identity" => 0,
                "generator" => 1,
                "cached" | "indicator" => of[0],
                "not" => 1 - of[0],
                "select" => of[2 - of[0] as usize],
                "over" => values[node.of[0]].iter().sum(),
                "scalar" if nodes[node.of[0]].op == "int" => {
                    let integer: i128 = nodes[node.of[0]].value.as_ref().unwrap().parse().unwrap();
                    integer.rem_euclid(PRIME as i128) as u128
                }
                "negate" if is_scalar => PRIME - of[0],
                "invert" if is_group => PRIME - of[0],
                "add" if is_scalar => sum,
                "multiply" if is_group => sum,
                "multiply" if is_scalar => product,
                "power" if is_group => product,
                "all" | "pair" => product,
                _ if node.r#type == "Bool" => (!unknown.is_multiple_of(2 << trial)).into(),
                _ => unknown,
            }
        };
        let all = std::array::from_fn(|signature| value(signature) % PRIME);
        values.push(all);
    }
    values
}

pub fn seeds() -> Vec<Vec<u8>> {
    let compiled = descriptions()
        .into_iter()
        .flat_map(|text| Compiler::new().source("seed", &bare(&text)).compile());
    // A node to a line lets whole nodes be copied and dropped.
    let texts = compiled.map(|compiled| compiled.certificate().replace("},{", "},\n{"));
    texts.filter(|text| text.len() < LONGEST_SEED).map(|text| seed(&[0], text)).collect()
}
