//! Figure 6: times by batch size.

use anyhow::Result;
use sigsieve::unstable::Sampler;
use sigsieve::{Record, Scheme};
use sigsieve_cli::bench::schemes::{Plan, signed, time};

use super::pairings::BITS;
use crate::clock::median;
use crate::experiments::Effort;
use crate::experiments::batching::timings::{self, MILLISECONDS, Panel};
use crate::experiments::batching::workload::{Workload, needed};
use crate::experiments::batching::{catalogue, with_parameter};
use crate::report::{Cell, Exhibit, Table};

/// Signatures of Cha-Cheon and of Hess in turn, under one authority and each by another identity.
fn mix(count: u32) -> Result<Workload> {
    let sampler = |name: &str| Sampler::new(&name.parse()?, 0, count.into());
    let samplers = [sampler("cha-cheon")?, sampler("hess")?];
    let sign =
        |index: u64, message: &[u8]| samplers[index as usize % 2].record(index, message, false);
    Ok(Workload::mixed(signed(count, &sign)?, 1))
}

/// How many times faster a mixed batch is than one batch for each scheme, at each even size.
fn gains_of_mixing(mix: &Workload, plan: &Plan) -> Result<Table> {
    let verifier = mix.builder.clone().threads(1).build()?;
    let of_scheme = |first| mix.records.iter().skip(first).step_by(2).cloned().collect();
    let [cha_cheon, hess]: [Vec<Record>; 2] = [0, 1].map(of_scheme);
    let gain = |size: usize| -> Result<f64> {
        let sorted =
            (time(&verifier, &cha_cheon, size / 2)? + time(&verifier, &hess, size / 2)?) / 2.0;
        Ok(sorted / time(&verifier, &mix.records, size)?)
    };
    let row = |&size: &u32| {
        let gains = (0..plan.runs).map(|_| gain(size as usize)).collect::<Result<_>>()?;
        Ok(vec![size.to_string().into(), Cell::Paper(2.0), Cell::Ours(median(gains))])
    };
    Ok(Table {
        caption: "ChCh and Hess: times faster together than sorted by scheme. The paper's text \
                  gives one factor, with no size"
            .into(),
        headings: ["batch", "gain", "gain"].map(String::from).into(),
        rows: plan.sizes.iter().filter(|&size| size % 2 == 0).map(row).collect::<Result<_>>()?,
    })
}

pub fn figure_6(effort: Effort) -> Result<Exhibit> {
    let of_paper = [1, 2, 3, 5].into_iter().chain((10..=100).step_by(10)).collect();
    let plan = Plan {
        sizes: effort.pick(vec![1, 2], vec![1, 2, 5, 10, 30, 100], of_paper),
        alone: effort.pick(1, 20, 100),
        runs: effort.pick(1, 3, 9),
    };
    let count = needed(&plan);
    let of_signers = |name: &str, signers| Workload::of_signers(&name.parse()?, signers, count);
    let vrf = Scheme::from_sdl(&with_parameter(&catalogue("hw-vrf")?, "l", &BITS.to_string())?)?;
    let mix = mix(count)?;
    let measured = [
        of_signers("waters09", 1)?.measure("Waters09", &plan)?,
        of_signers("hw09", 1)?.measure("HW, one signer", &plan)?,
        of_signers("hw09", count)?.measure("HW, many signers", &plan)?,
        of_signers("cl04", 1)?.measure("CL", &plan)?,
        Workload::of_signers(&vrf, 1, count)?.measure("VRF", &plan)?,
        mix.measure("ChCh and Hess", &plan)?,
        of_signers("boyen", 1)?.measure("Boyen", &plan)?,
    ];
    let panels = measured.each_ref().map(|ours| Panel { ours, paper: None });
    Ok(Exhibit {
        label: "Figure 6".into(),
        title: "The derived verifiers by batch size".into(),
        method: format!(
            "The paper has only pictures of its generated Python on a 160-bit MNT curve, for batches \
             of 1 to 100, and its text gives none of their times. {} Waters09, CL and the VRF have \
             one key, the VRF's input has {BITS} bits, and Boyen has one ring of three members.",
            timings::method(&plan)
        ),
        plots: panels.iter().map(Panel::plot).collect(),
        tables: vec![
            timings::table(&format!("By batch size, {MILLISECONDS}"), &panels),
            gains_of_mixing(&mix, &plan)?,
        ],
        differences: vec![
            "Mixing ChCh and Hess halves the pairings, from four to two. That halves the time only \
             while pairings are all of it. In a large batch most of it goes to decoding, hashing and \
             membership, which mixing does not save."
                .into(),
            "AutoBatch fixes one batch equation for a scheme. We time sigsieve's own verifier, which \
             plans each batch from its values for the least time. So a small batch of Waters09 or \
             Boyen need not pay for the 13 or 12 pairings of a large one."
                .into(),
            "The paper batches only HW signatures with equal counters. One signer must never use a \
             counter twice, and the batch equation does not need it, so our one signer counts up."
                .into(),
            format!(
                "With inputs of {BITS} bits, proofs of the VRF share many points, and our planner \
                 takes equal points as one. Our proofs also leave out the points that the original \
                 repeats at each zero bit."
            ),
        ],
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mix_has_two_schemes_under_one_authority() {
        let records = mix(2).unwrap().records;
        assert_eq!([records[0].scheme(), records[1].scheme()], [Some("cha-cheon"), Some("hess")]);
        assert!(records[0].keys().eq(records[1].keys()));
    }
}
