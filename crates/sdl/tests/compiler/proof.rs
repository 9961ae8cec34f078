//! What the proofs say.

use sigsieve_sdl::{Compiled, Minimize, Technique, catalogue, emit};

use crate::{HASHED, HOSTILE, MEDLEY, built_in, compile, compile_for, with_loop};

/// The LaTeX without spacing, sizes of brackets and places to break.
fn bare(compiled: &Compiled) -> String {
    let breaks = (0..10).map(|depth| format!("\\brk{{{depth}}}"));
    let layout =
        r"\biggl \biggr \bigl \bigr \Bigl \Bigr \qquad \quad \,".split(' ').map(String::from);
    let text =
        breaks.chain(layout).fold(emit::latex(compiled), |text, gone| text.replace(&gone, ""));
    text.split_whitespace().collect()
}

#[track_caller]
fn assert_says(compiled: &Compiled, phrases: &[&str]) {
    let proof = bare(compiled);
    for phrase in phrases {
        assert!(proof.contains(&phrase.replace(' ', "")), "{phrase} is not in {proof}");
    }
}

#[test]
fn both_formats_name_every_step_and_its_techniques() {
    for (name, source) in catalogue::FILES {
        let compiled = compile(source);
        for proof in [emit::latex(&compiled), emit::markdown(&compiled)] {
            for (step, number) in compiled.verifier.derivation.steps.iter().zip(1..) {
                let (_, rest) = proof.split_once(&format!("Step {number} (")).expect(name);
                let (heading, _) = rest.split_once(").").expect(name);
                for &technique in &step.techniques {
                    assert!(heading.contains(&format!(
                        "{}: {}",
                        technique as u8,
                        technique.title()
                    )));
                }
            }
            assert!(proof.contains("at most $2^{-128}$") && proof.len() < 20_000, "{name}");
        }
    }
}

#[test]
fn the_proof_runs_from_the_equation_as_written_to_that_of_the_batch() {
    assert_says(
        &compile(built_in("cha-cheon")),
        &[
            r"a_{j} = H_{2}(\mathit{ID}_{j}, M_{j}, U_{j})",
            r"e(V_{j}, g_2) = e(U_{j} \cdot Q_{j}^{a_{j}}, P_{\mathit{pub}})",
            r"e(\prod_{j=1}^{\eta} V_{j}^{\delta_{j}}, g_2)",
            r"e(\prod_{j=1}^{\eta} (Q_{j}^{-a_{j} \delta_{j}} \cdot U_{j}^{-\delta_{j}}), P_{\mathit{pub}})",
            "refuses the identity in every one that is sent",
            r"Pairings (Miller loops) & $2\eta$ & $2$",
        ],
    );
}

#[test]
fn a_merge_is_a_step_only_if_it_merges() {
    for (name, merges) in [("waters09", false), ("cl04", true)] {
        let steps = compile(built_in(name)).verifier.derivation.steps;
        assert_eq!(steps.last().unwrap().techniques == [Technique::Merge], merges, "{name}");
    }
}

#[test]
fn loops_are_rolled_up_again() {
    assert_says(
        &compile(built_in("hw-vrf")),
        &[
            r"(1) e(\pi_{1,j}, g_2) = e(P, U_{1}) \text{if} x_{0,j} = 1",
            r"(i) e(\pi_{i,j}, g_2) = e(Q_{i-1,j}, U_{i}) \text{if} x_{i-1,j} = 1 \text{for} i = 2, \ldots, 256",
        ],
    );
    assert_says(
        &compile(built_in("lossw")),
        &[
            r"\prod_{i=0}^{2} \prod_{k=1}^{256} e(S_{2,j}, \tilde{u}_{i,k})^{-m_{i,k-1,j}}",
            r"pass its \texttt{keycheck} once",
        ],
    );
}

#[test]
fn different_values_of_one_name_are_kept_apart() {
    let both = compile_for(Minimize::Time, &[built_in("cha-cheon"), built_in("hess")]);
    assert_says(&both, &["e(V_{j}, g_2) =", r"e(V_{j}^{\prime}, g_2) ="]);
    assert_says(&compile(MEDLEY), &[r"\mathit{part}_{i,j} = H_{1}(i, "]);
    assert_says(&compile(HOSTILE), &["S_{1,n}", r"S_{1,n}^{\prime}", "w_{n}", r"\omega_{n}"]);
}

#[test]
fn unusual_conditions_are_explained() {
    assert_says(
        &compile(MEDLEY),
        &["An equality of points", "becomes an exponent", "feeds a hash", r"r_{j} \leftarrow"],
    );
    let hashed = compile(HASHED);
    assert_says(&hashed, &["R_{j} = e(S_{j}, g_2)", "feeds a hash", "No condition is an equation"]);
    assert!(!bare(&hashed).contains("Step"));
}

#[test]
fn nothing_hostile_gets_through() {
    let compiled = compile(HOSTILE);
    let latex = emit::latex(&compiled);
    let (_, body) = latex.split_once(r"\begin{document}").unwrap();
    for command in [r"\input", r"\def", r"\write", r"\csname", "^^", "secret", "%"] {
        assert!(!body.contains(command), "{command}");
    }
    assert!(latex.is_ascii() && latex.matches(r"\end{document}").count() == 1);
    let markdown = emit::markdown(&compiled);
    for markup in ["<", "**b**", "[c](d)", " $$ ", "secret"] {
        assert!(!markdown.contains(markup), "{markup}");
    }
}

#[test]
fn markdown_breaks_long_formulas() {
    let markdown = emit::markdown(&compile(built_in("waters09")));
    let mut formulas = markdown.split("$$").skip(1).step_by(2).flat_map(str::lines);
    assert!(markdown.contains(r"\begin{aligned}") && formulas.all(|line| line.len() < 400));
}

#[test]
fn deep_and_shared_values_get_names() {
    // A function's result has no name, so written out this would have 2^1000 leaves.
    let square = "\nBEGIN :: func:f\ninput := x\noutput := x * x + 1\nEND :: func:f";
    let nested = format!("{}v#i{}", "f(".repeat(20), ")".repeat(20));
    let proof = emit::markdown(&compile(&(with_loop(50, &nested) + square)));
    assert!(proof.len() < 100_000, "{}", proof.len());

    let chain = compile(&with_loop(20_000, "H(v#i, ZR)"));
    assert_says(&chain, &[r"v_{i,j} = H(v_{i-1,j}) \text{for} i = 2, \ldots, 20000"]);
}
