//! The pairings of a batch, against figure 5 of the AutoBatch paper and the schemes' own sources.

use sigsieve_sdl::{Compiled, Costs, Goal, GroupCosts, Minimize, catalogue, check_certificate};

use crate::{built_in, goal, read};

/// More than any count that does not grow with the batch.
const LARGE: u32 = 1000;
const VRF: &str = include_str!("../figure5/vrf.sdl");

fn pairings(texts: &[&str], batch_size: u32) -> u64 {
    let schemes = texts.iter().map(|text| read(text)).collect();
    let compiled = Compiled::new(schemes, goal(Minimize::Pairings, batch_size)).unwrap();
    check_certificate(&compiled.certificate).unwrap();
    compiled.batch.at(batch_size).pairings
}

fn changed(name: &str, from: &str, to: &str) -> String {
    assert!(built_in(name).contains(from));
    built_in(name).replace(from, to)
}

#[test]
fn no_row_of_figure_5_takes_more_than_in_the_paper() {
    // The catalogue's rings count the key of the setup apart, and the VRF has 8 bits.
    let (blocks, ring, bits) = (8, 3 + 1, 8);
    let rows: [(&[&str], u64, u64); 15] = [
        (&[include_str!("../figure5/bls.sdl")], 2, 2),
        (&[built_in("chp")], 3, 3),
        (&[built_in("cl04")], 3, 3),
        (&[include_str!("../figure5/hw-one-signer.sdl")], 4, 4),
        (&[include_str!("../figure5/hw-many-signers.sdl")], 4, 4),
        (&[include_str!("../figure5/waters09-randomised.sdl")], 13, 13),
        (&[built_in("hess")], 2, 2),
        (&[built_in("cha-cheon")], 2, 2),
        (&[built_in("waters05")], blocks + 3, blocks + 3),
        (&[built_in("cha-cheon"), built_in("hess")], 2, 2),
        (&[built_in("cyh")], 2, 2),
        (&[built_in("boyen")], 3 * ring, 3 * ring + 1),
        (&[include_str!("../figure5/bbs.sdl")], 2, 2),
        (&[include_str!("../figure5/vrf-ends.sdl")], 3, 4),
        (&[include_str!("../figure5/vrf-chain.sdl")], bits, 2 * bits - 2),
    ];
    for ((texts, ours, paper), row) in rows.into_iter().zip(1..) {
        let found = pairings(texts, LARGE);
        assert!(found == ours && found <= paper, "row {row} takes {found}");
    }
}

/// The paper has one more, for the first step. That pairs only constants, and so is kept in GT.
#[test]
fn the_whole_vrf_takes_two_more_than_its_bits() {
    for bits in [2, 8, 32] {
        assert_eq!(pairings(&[&VRF.replace("l := 8", &format!("l := {bits}"))], LARGE), bits + 2);
    }
}

#[test]
fn bbs_keeps_its_hash_as_a_check() {
    let conditions = crate::compile(include_str!("../figure5/bbs.sdl")).verifier.conditions;
    assert_eq!((conditions.equations.len(), conditions.checks.len()), (1, 1));
}

#[test]
fn every_scheme_of_the_catalogue_reaches_its_count() {
    let (blocks, signers, bits) = (8, 3, 256);
    let expected = [
        ("chp", 3),
        ("cha-cheon", 2),
        ("hess", 2),
        ("waters05", blocks + 3),
        ("cyh", 2),
        ("boyen", 3 * (signers + 1)),
        ("bgls", signers + 1),
        ("shao", signers + 2),
        ("lossw", signers * bits + 2),
        ("cl04", 3),
        ("hw09", 4),
        ("waters09", 13),
        ("hw-vrf", bits + 2),
    ];
    assert_eq!(catalogue::FILES.map(|(name, text)| (name, pairings(&[text], LARGE))), expected);
}

#[test]
fn a_saving_that_no_batch_is_large_enough_for_gives_no_crossover() {
    let free = GroupCosts { product: 0.0, power: 0.0, term: 0.0, hash: 0.0, membership: 0.0 };
    let dear = GroupCosts { power: 1e6, ..free };
    let costs = Costs { pairing: 1e-300, final_exponentiation: 0.0, g1: free, g2: dear, gt: dear };
    let goal = Goal { costs, ..goal(Minimize::Time, u32::MAX) };
    assert_eq!(Compiled::new(vec![read(built_in("chp"))], goal).unwrap().crossover(), None);
}

#[test]
fn a_small_batch_keeps_pairings_of_its_own() {
    let counts = |name| [1, 2, 3, 4, 5, 6].map(|size| pairings(&[built_in(name)], size));
    assert_eq!(counts("boyen"), [4, 8, 12, 12, 12, 12]);
    assert_eq!(counts("waters05"), [3, 5, 7, 9, 11, 11]);
}

#[test]
fn lossw_splits_its_hash_only_for_a_large_batch_of_the_same_signers() {
    let same = changed("lossw", "k := 256", "k := 4");
    assert_eq!([5, 12, 13, 14, LARGE].map(|size| pairings(&[&same], size)), [6, 13, 14, 14, 14]);
    assert_eq!(pairings(&[&same.replace("public_count := l", "public_count := N")], 100), 101);
}

#[test]
fn hw09_takes_three_more_pairings_without_its_cache() {
    assert_eq!(pairings(&[&changed("hw09", "public_count := N", "public_count := one")], LARGE), 4);
    assert_eq!(pairings(&[&changed("hw09", "cached", "")], LARGE), 7);
}
