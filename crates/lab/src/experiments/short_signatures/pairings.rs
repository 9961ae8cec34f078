//! Figure 2: the pairings of each scheme.

use anyhow::Result;

use crate::experiments::batching::counts::{self, BATCH, BLOCKS, Column, Counted, Formula, RING};
use crate::experiments::batching::{catalogue, figure5, with_parameter};
use crate::report::Exhibit;

const BONEH_SHACHAM: &str = include_str!("boneh-shacham.sdl");
/// Of the catalogue's aggregates.
const SIGNERS: u32 = 3;
/// Of the catalogue's LOSSW.
const MESSAGE_BITS: u32 = 256;

/// The name, the description, and the paper's counts one by one and in a batch.
fn rows() -> Result<[(&'static str, String, Formula, Formula); 13]> {
    let (n, l, bls) = (BATCH, SIGNERS, figure5!("bls"));
    let (twice, thrice, two) = (("2η", 2 * n), ("3η", 3 * n), ("2", 2));
    let of_many = with_parameter(bls, "public_count", "N")?;
    let boyen = ("min{ηℓ + 1, 3ℓ + 1}", (n * RING + 1).min(3 * RING + 1));
    let waters = ("min{2η + 3, z + 3}", (2 * n + 3).min(BLOCKS + 3));
    let lossw = ("min{η + 2, ℓk + 3}", (n + 2).min(l * MESSAGE_BITS + 3));
    Ok([
        ("BBS", figure5!("bbs").into(), ("5η", 5 * n), two),
        ("BS", BONEH_SHACHAM.into(), ("5η", 5 * n), two),
        ("CYH", catalogue("cyh")?, twice, two),
        ("Boyen", catalogue("boyen")?, ("ℓ(η + 1)", RING * (n + 1)), boyen),
        ("BLS, s = 1", bls.into(), twice, ("s + 1", 2)),
        ("BLS, s = η", of_many, twice, ("s + 1", n + 1)),
        ("CHP", catalogue("chp")?, thrice, ("3", 3)),
        ("Hess", catalogue("hess")?, twice, two),
        ("ChCh", catalogue("cha-cheon")?, twice, two),
        ("Waters", catalogue("waters05")?, thrice, waters),
        ("BGLS", catalogue("bgls")?, ("η(ℓ + 1)", n * (l + 1)), ("ℓ + 1", l + 1)),
        ("Sh", catalogue("shao")?, ("η(ℓ + 2)", n * (l + 2)), ("ℓ + 2", l + 2)),
        ("LOSSW", catalogue("lossw")?, ("η(ℓ + 1)", n * (l + 1)), lossw),
    ])
}

pub fn figure_2() -> Result<Exhibit> {
    let rows = rows()?;
    let schemes = rows.iter().map(|(name, sdl, ..)| Counted::new(name, &[sdl]));
    let schemes = schemes.collect::<Result<Vec<_>>>()?;
    let by_hand = |formulas| Column { name: "by hand", formulas };
    let each = by_hand(rows.iter().map(|row| row.2).collect());
    let batched = [by_hand(rows.iter().map(|row| row.3).collect())];
    Ok(Exhibit {
        label: "Figure 2".into(),
        title: "Pairings, one by one and in a batch".into(),
        method: format!(
            "The paper derives its batch verifiers by hand. Ours come from the compiler, which is \
             asked for the fewest pairings, checks its proof and counts the Miller loops. The \
             formulas are evaluated for s signers, z = {BLOCKS} blocks, aggregates of ℓ = {SIGNERS} \
             messages of k = {MESSAGE_BITS} bits, and a Boyen ring of ℓ = {RING} keys."
        ),
        plots: vec![counts::plot(&schemes, &batched)],
        tables: vec![counts::batched(&schemes, &batched), counts::one_by_one(&schemes, &each)],
        differences: vec![
            "A pairing of two constants is computed once and kept, and we do not count it. That \
             saves the last pairing of Boyen's batch, and three of the five in a BBS verification."
                .into(),
            "A Boyen ring has its members' keys and one of the setup, and ℓ counts all of them here. \
             If it counted the members alone, as elsewhere in the paper, 3ℓ + 1 would be less than \
             the 3(ℓ + 1) pairings of the paper's own batch equation."
                .into(),
            "One signature of CHP or BS needs only two pairings, once the exponents are moved into \
             G1. So does one of LOSSW, as the paper's Figure 9 shows, and the batch equation of its \
             Figure 10 has η + 1."
                .into(),
            "The paper does not write out its batch verifier for BS. Ours is for the repaired scheme \
             of Chatterjee, Hankerson and Menezes. Neither count includes the revocation check."
                .into(),
        ],
    })
}

#[cfg(test)]
mod tests {
    use sigsieve::unstable::Sampler;
    use sigsieve::{Scheme, Verifier};

    use super::*;

    #[test]
    fn the_batches_take_the_papers_pairings_but_for_the_two_that_are_explained() {
        for (name, sdl, _, (_, paper)) in rows().unwrap() {
            let saved = u32::from(["Boyen", "LOSSW"].contains(&name));
            let ours = Counted::new(name, &[&sdl]).unwrap().batched();
            assert_eq!(ours, u64::from(paper - saved), "{name}");
        }
    }

    #[test]
    fn the_description_of_boneh_shacham_signs_and_verifies() {
        let scheme = Scheme::from_sdl(BONEH_SHACHAM).unwrap();
        let good = Sampler::new(&scheme, 0, 1).unwrap().record(0, b"hello", false).unwrap();
        assert_eq!(good.signature().len(), 928);
        let verifier = Verifier::builder().scheme(&scheme).threads(1).build().unwrap();
        let verdicts = verifier.verify(&[good.clone(), good.with_message("goodbye")]);
        assert_eq!([verdicts[0].name(), verdicts[1].name()], ["valid", "invalid"]);
    }
}
