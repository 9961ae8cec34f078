//! Certificates that have been tampered with.

use sigsieve_checker::{Node, check};
use sigsieve_sdl::{Certificate, check_certificate};

use crate::{MEDLEY, built_in, compile};

/// Both the checker alone and the comparison with the source accept it.
fn certificate(text: &str) -> Certificate {
    let certificate = compile(text).certificate;
    check_certificate(&certificate).unwrap();
    certificate
}

#[track_caller]
fn assert_rejected(text: &str, flaw: &str, tamper: impl FnOnce(&mut Certificate)) {
    let mut certificate = certificate(text);
    tamper(&mut certificate);
    let found = check_certificate(&certificate).unwrap_err();
    assert!(found.contains(flaw), "{found}");
}

fn nodes(certificate: &Certificate) -> Vec<&Node> {
    certificate.statement.nodes.iter().chain(&certificate.nodes).collect()
}

fn node_mut(certificate: &mut Certificate, place: usize) -> &mut Node {
    certificate.statement.nodes.iter_mut().chain(&mut certificate.nodes).nth(place).unwrap()
}

#[test]
fn a_wrong_step() {
    let steps = certificate(built_in("cl04")).steps.len();
    for step in 0..steps {
        assert_rejected(built_in("cl04"), &format!("step {} does not", step + 1), |proof| {
            proof.steps[step].product = proof.equations[0].normal
        });
    }
    // The first step is true, but only of one signature.
    assert_rejected(built_in("cl04"), "step 1 does not", |proof| proof.steps.truncate(1));
    assert_rejected(built_in("cl04"), "no batch equation", |proof| proof.steps.clear());
}

#[test]
fn a_wrong_normal_form() {
    assert_rejected(built_in("cl04"), "normal form of equation 2", |proof| {
        proof.equations[1].normal = proof.equations[0].normal
    });
}

#[test]
fn a_shared_weight() {
    assert_rejected(built_in("cl04"), "equation 2 has no weight of its own", |proof| {
        proof.equations[1].weight = proof.equations[0].weight
    });
}

#[test]
fn a_short_weight() {
    assert_rejected(built_in("cl04"), "128 to 254 bits", |proof| proof.weight_bits = 127);
}

#[test]
fn a_dropped_equation() {
    assert_rejected(built_in("cl04"), "is dropped", |proof| drop(proof.equations.pop()));
}

#[test]
fn a_dropped_check() {
    for check in 0..certificate(MEDLEY).checks.len() {
        assert_rejected(MEDLEY, "is dropped", |proof| drop(proof.checks.remove(check)));
    }
}

#[test]
fn a_dropped_guard() {
    assert_rejected(MEDLEY, "is dropped", |proof| {
        proof.equations.iter_mut().find_map(|equation| equation.clause.when.pop()).unwrap();
    });
}

#[test]
fn an_untested_member() {
    for member in 0..certificate(built_in("hess")).members.len() {
        assert_rejected(built_in("hess"), "is not tested", |proof| {
            _ = proof.members.remove(member)
        });
    }
}

#[test]
fn an_input_that_is_falsely_marked_shared() {
    let marked = |name: &'static str, shared| {
        move |proof: &mut Certificate| {
            let is_named = |node: &&mut Node| node.value.as_deref() == Some(name);
            proof.statement.nodes.iter_mut().find(is_named).unwrap().shared = shared;
        }
    };
    assert_rejected(built_in("cl04"), "else than what its source says", marked("a", true));
    assert_rejected(built_in("cl04"), "no sum over the batch", marked("X", false));
}

#[test]
fn a_changed_source() {
    for (from, to, flaw) in [
        ("a != 1 and ", "", "else than what its source says"),
        ("CL04-message", "CL04-other", "else than what its source says"),
        ("public_count := one", "public_count := N", "else than what its source says"),
        ("e(a, Y)", "e(a, b)", "does not compile"),
    ] {
        assert_rejected(built_in("cl04"), flaw, |proof| {
            proof.sources[0] = proof.sources[0].replace(from, to)
        });
    }
    assert_rejected(built_in("cl04"), "its source says", |proof| proof.sources.clear());
}

#[test]
fn numbers_of_nodes_that_do_not_exist() {
    let places: [fn(&mut Certificate) -> &mut usize; 12] = [
        |proof| &mut proof.statement.accepts[0],
        |proof| &mut proof.statement.nodes.last_mut().unwrap().of[0],
        |proof| &mut proof.nodes.last_mut().unwrap().of[0],
        |proof| &mut proof.members[0],
        |proof| &mut proof.cases[0].0,
        |proof| &mut proof.cases[0].1,
        |proof| &mut proof.checks[0].holds.0,
        |proof| &mut proof.equations[0].clause.holds.0,
        |proof| {
            &mut proof.equations.iter_mut().find_map(|own| own.clause.when.first_mut()).unwrap().0
        },
        |proof| &mut proof.equations[0].weight,
        |proof| &mut proof.equations[0].normal,
        |proof| &mut proof.steps[0].product,
    ];
    let good = certificate(MEDLEY);
    for (place, number) in places.iter().zip(0..) {
        for wrong in [nodes(&good).len(), usize::MAX] {
            let mut bad = good.clone();
            *place(&mut bad) = wrong;
            assert!(check(&bad).is_err(), "place {number}");
        }
    }
}

/// A node that computes a value in another way could stand in for it, so the new operand is always
/// an unknown: an input, a weight or a hash.
#[test]
fn a_changed_operand() {
    let mut state = 1u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    };
    for name in ["cl04", "hess", "hw09", "waters09"] {
        let good = certificate(built_in(name));
        let (nodes, mut tried) = (nodes(&good), 0);
        while tried < 60 {
            let (place, new) = (below(nodes.len()), below(nodes.len()));
            let operand = below(nodes[place].of.len().max(1));
            let is_change = |&old: &usize| old != new && nodes[old].r#type == nodes[new].r#type;
            let is_unknown = matches!(&*nodes[new].op, "input" | "weight" | "hash");
            if new < place && is_unknown && nodes[place].of.get(operand).is_some_and(is_change) {
                let mut bad = good.clone();
                node_mut(&mut bad, place).of[operand] = new;
                // Every node of a certificate is used, so no change may pass.
                assert!(check_certificate(&bad).is_err(), "{name}: {new} in node {place}");
                tried += 1;
            }
        }
    }
}

/// Adds a node, and returns its place.
fn add(proof: &mut Certificate, op: &'static str, ty: &'static str, of: &[usize]) -> usize {
    let value = (op == "int").then(|| "1".into());
    proof.nodes.push(Node {
        op: op.into(),
        r#type: ty.into(),
        of: of.into(),
        value,
        shared: false,
    });
    proof.statement.nodes.len() + proof.nodes.len() - 1
}

#[test]
fn an_inequality_among_the_equations() {
    assert_rejected(built_in("cl04"), "equation 3 is no equality", |proof| {
        let mut equation = proof.equations[0].clone();
        equation.clause = proof.checks.remove(0);
        equation.weight = add(proof, "weight", "ZR", &[]);
        proof.equations.push(equation);
    });
}

#[test]
fn nodes_out_of_place_or_of_the_wrong_types() {
    assert_rejected(built_in("cl04"), "out of place", |proof| _ = add(proof, "input", "G1", &[]));
    assert_rejected(built_in("cl04"), "wrong types", |proof| {
        let generator = add(proof, "generator", "G1", &[]);
        add(proof, "pair", "GT", &[generator, generator]);
    });
}

#[test]
fn a_degree_too_high_to_compare() {
    let mut proof = certificate(built_in("cl04"));
    let square = |proof: &mut _, base| add(proof, "multiply", "ZR", &[base, base]);
    let highest = (0..96).fold(proof.equations[0].weight, |base, _| square(&mut proof, base));
    assert_eq!(check(&proof), Ok(()));
    square(&mut proof, highest);
    assert!(check(&proof).unwrap_err().contains("low degree"));
}

/// It has one more factor, whose exponent is `(n - 1)(n - 2)` in a batch of `n`.
#[test]
fn a_step_that_is_right_for_one_and_two_signatures_only() {
    assert_rejected(built_in("cl04"), "no sum over the batch", |proof| {
        let integer = add(proof, "int", "Int", &[]);
        let one = add(proof, "scalar", "ZR", &[integer]);
        let (n, minus_one) = (add(proof, "over", "ZR", &[one]), add(proof, "negate", "ZR", &[one]));
        let less_one = add(proof, "add", "ZR", &[n, minus_one]);
        let less_two = add(proof, "add", "ZR", &[less_one, minus_one]);
        let exponent = add(proof, "multiply", "ZR", &[less_one, less_two]);
        let generators = ["G1", "G2"].map(|group| add(proof, "generator", group, &[]));
        let base = add(proof, "pair", "GT", &generators);
        let (factor, last) = (add(proof, "power", "GT", &[base, exponent]), proof.steps.len() - 1);
        let product = proof.steps[last].product;
        proof.steps[last].product = add(proof, "multiply", "GT", &[product, factor]);
    });
}
