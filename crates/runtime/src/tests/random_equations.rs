//! On random well-typed verifiers, the compiled form agrees with direct evaluation.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sigsieve_sdl::{Compiled, Costs, Goal, Minimize, Type};

use super::*;

const SCHEMES: u64 = 60;

struct Author(ChaCha8Rng);

impl Author {
    fn pick(&mut self, texts: &[&str]) -> String {
        texts.choose(&mut self.0).unwrap().to_string()
    }

    /// Constants, elements of the key and of the signature, hashes, and what branches have set.
    fn expression(&mut self, ty: Type, depth: u32) -> String {
        let below = depth.saturating_sub(1);
        let forms: &[&str] = match (ty, depth == 0 || self.0.random_ratio(1, 5)) {
            (Type::Zr, true) => &[
                "m",
                "s",
                "k",
                "bit#0",
                "bit#1",
                "short#0",
                "scalar(n)",
                "scalar(2)",
                "scalar(-1)",
                "scalar(0)",
            ],
            (Type::G1, true) => &[
                "a",
                "b",
                "P",
                "c",
                "generator(G1)",
                "H(M, G1)",
                "H('fixed', G1)",
                "chosen",
                "grown",
                "list#1",
            ],
            (Type::G2, true) => {
                &["A", "B", "Q", "C", "generator(G2)", "H(M, G2)", "Chosen", "init(G2)"]
            }
            (Type::Gt, true) => &[
                "T",
                "Z",
                "e(a, Q)",
                "e(P, A)",
                "e(c, C)",
                "e(generator(G2), generator(G1))",
                "cached(e(c, Q))",
            ],
            (Type::Zr, _) => &["(@ + @)", "(@ - @)", "(@ * @)", "(-@)", "(@ / m)", "(@ ^ 2)"],
            (Type::Gt, _) => &["e(1, 2)", "e(2, 1)", "e(1, 2)", "(@ * @)", "(@ / @)", "(@ ^ $)"],
            _ => &[
                "(@ * @)",
                "(@ / @)",
                "(@ ^ $)",
                "(@ ^ $)",
                "(@ ^ -1)",
                "(prod{i := 0, 2} on @ ^ short#i)",
            ],
        };
        let form = self.pick(forms);
        let is_pairing = ty == Type::Gt && matches!(&*form, "e(1, 2)" | "e(2, 1)");
        let fill = |character| match character {
            '@' => self.expression(ty, below),
            '$' => self.expression(Type::Zr, below.min(1)),
            '1' if is_pairing => self.expression(Type::G1, below),
            '2' if is_pairing => self.expression(Type::G2, below),
            other => other.into(),
        };
        form.chars().map(fill).collect()
    }

    /// The signer computes each left side, and sends it as the right side `R#i`.
    fn scheme(&mut self, equations: &[Type]) -> String {
        let (mut signing, mut verifying) = (String::new(), String::new());
        for (index, &ty) in equations.iter().enumerate() {
            let blind = if ty == Type::Gt { "e(b, B)" } else { "H(concat{b, 'blind'}, G1)" };
            let left = format!("{} * {blind}", self.expression(ty, 3));
            let guard = if index == 0 {
                "True".into()
            } else {
                self.pick(&[
                    "True",
                    "bit#0 == 1",
                    "bit#1 == 0 and n > 3",
                    "bit#0 == 0 or bit#1 == 1",
                ])
            };
            signing += &format!("R{index} := {left}\n");
            verifying += &match self.0.random_range(0..3) {
                0 => format!(
                    "BEGIN :: if\nif {{{{{guard}}} and {left} != R{index}}}\noutput := False\nEND :: if\n"
                ),
                1 => format!("ok := ok and {{{{{guard}}} == False or R{index} == {left}}}\n"),
                _ => format!(
                    "BEGIN :: if\nif {{{guard}}}\nok := ok and {left} / R{index} == 1\nelse\nok := ok and R{index} != 1\nEND :: if\n"
                ),
            };
        }
        let rights: Vec<_> = (0..equations.len()).map(|index| format!("R{index}")).collect();
        let (rights, public_count) = (rights.join(", "), self.pick(&["one", "N"]));
        let derived = "
            m := H(M, ZR); bit := stringToInt(M, 2, 1); short := stringToInt(M, 2, 20); list := list{c, a}; grown := P
            BEGIN :: if
            if {bit#1 == 1}
              chosen := a; Chosen := C; grown := grown * c
            else
              chosen := c; Chosen := Q
            END :: if";
        format!(
            "constant := list{{c, C}}; public := list{{P, Q, Z, k}}; message := M; signature := list{{{rights}, a, b, A, B, T, s, n}}
            BEGIN :: count
              public_count := {public_count}
            END :: count
            BEGIN :: func:setup
              c := random(G1); C := random(G2)
            END :: func:setup
            BEGIN :: func:keygen
              P := random(G1); Q := random(G2); Z := random(GT); k := H(P, ZR)
            END :: func:keygen
            BEGIN :: func:sign
              input := list{{c, C, P, Q, Z, k, M}}
              a := random(G1); b := random(G1); A := random(G2); B := random(G2); T := random(GT); s := random(ZR); n := 5
              {derived}
              {signing}
            END :: func:sign
            BEGIN :: func:verify
              input := list{{c, C, P, Q, Z, k, M, {rights}, a, b, A, B, T, s, n}}
              ok := True
              {derived}
              {verifying}
              output := ok
            END :: func:verify"
        )
    }
}

#[test]
fn compiled_verifiers_agree_with_direct_evaluation() {
    let (mut valid, mut invalid) = (0, 0);
    for seed in 0..SCHEMES {
        let mut author = Author(ChaCha8Rng::seed_from_u64(seed));
        let equations = [Type::Gt, Type::Gt, *[Type::Gt, Type::G1].choose(&mut author.0).unwrap()];
        let (text, signers) = (author.scheme(&equations), author.0.random_range(1..4));
        let kit = Kit::new(&text, signers);
        let mut records: Vec<_> = (0..6).map(|index| kit.record(index)).collect();
        let third = if equations[2] == Type::G1 { "g1" } else { "e(g1, g2)" };
        let changes = [
            // These cancel within a record, or between two.
            "R0 := R0 * e(g1, g2); R1 := R1 / e(g1, g2)".into(),
            "R0 := R0 * e(g1, g2)".into(),
            "R0 := R0 / e(g1, g2)".into(),
            format!("R1 := R1 * e(g1, g2); R2 := R2 / {third}"),
            format!("R2 := R2 * {third}"),
            "R1 := R1 / e(g1, g2)".into(),
        ];
        records.extend(
            changes.iter().zip(0..).map(|(lines, index)| kit.changed(&kit.record(index), lines)),
        );
        let reasons = kit.reasons(&records);
        assert_eq!(
            reasons[..9],
            [None, None, None, None, None, None, INVALID, INVALID, INVALID],
            "{text}"
        );
        valid += reasons[9..].iter().filter(|reason| reason.is_none()).count();
        invalid += reasons[9..].iter().filter(|&&reason| reason == INVALID).count();

        // Every form that the optimiser can choose passes the checker, and the least is least.
        for batch_size in [1, 3, 200] {
            let pairings = [Minimize::Pairings, Minimize::Time].map(|minimize| {
                let compiled = Compiled::new(
                    vec![kit.program.description.clone()],
                    Goal { batch_size, minimize, costs: Costs::default() },
                );
                compiled
                    .unwrap_or_else(|error| panic!("{error}\n{text}"))
                    .batch
                    .at(batch_size)
                    .pairings
            });
            assert!(pairings[0] <= pairings[1], "{pairings:?} at {batch_size}\n{text}");
        }
    }
    assert!(valid > 20 && invalid > 20, "guards must both hold and fail: {valid}, {invalid}");
}
