//! Miller loops side by side.
//!
//! Each product is cut into strands. A lane runs one strand, whose pairs share its squarings.

use std::cmp::Reverse;

use super::fp::FpLanes;
use super::fp2::Fp2Lanes;
use super::fp12::Fp12Lanes;
use super::{LANES, Lanes, spread};
use crate::bls12_381::lines::{Line, Walker};
use crate::bls12_381::{Fp, Fp2, Fp12, z_bits};
use crate::cpu::Ifma;
use crate::{Affine, Field};

pub(in crate::bls12_381) type Pair<'a> = (&'a Affine<Fp>, &'a Affine<Fp2>);

/// Longer strands would save under 2% and no longer fit the cache.
const LONGEST_STRAND: usize = 16;

#[target_feature(enable = "avx512f,avx512ifma")]
pub(super) fn loops(cpu: Ifma, products: &[Vec<Pair<'_>>]) -> Vec<Fp12> {
    let cut = |length| {
        let owned = products.iter().enumerate();
        let mut strands: Vec<_> = owned
            .flat_map(|(owner, pairs)| pairs.chunks(length).map(move |strand| (owner, strand)))
            .collect();
        strands.sort_by_key(|(_, strand)| Reverse(strand.len()));
        strands
    };
    // A vector takes as long as its longest strand, and its squarings as long as half a pair.
    let time = |strands: &Vec<(usize, &[Pair<'_>])>| -> usize {
        strands.iter().step_by(LANES).map(|(_, longest)| 2 * longest.len() + 1).sum()
    };
    let strands = (1..=LONGEST_STRAND).map(cut).min_by_key(time).unwrap_or_default();

    let mut values = vec![Fp12::ONE; products.len()];
    for vector in strands.chunks(LANES) {
        let pairs: Vec<_> = vector.iter().map(|&(_, strand)| strand).collect();
        for (&(owner, _), value) in vector.iter().zip(run(cpu, &pairs)) {
            values[owner] = values[owner] * value.conjugate();
        }
    }
    values
}

/// The pairs at one place of every strand.
struct Column {
    p: Affine<FpLanes>,
    q: Affine<Fp2Lanes>,
    walker: Walker<Fp2Lanes>,
    /// The lanes whose strand has ended. They repeat its last pair, and multiply by 1.
    idle: u8,
}

/// Runs up to eight strands, the longest first.
#[target_feature(enable = "avx512f,avx512ifma")]
fn run(cpu: Ifma, strands: &[&[Pair<'_>]]) -> [Fp12; LANES] {
    let one = Fp2Lanes::load(cpu, [&Fp2::ONE; LANES]);
    let zero = Fp2Lanes::load(cpu, [&Fp2::ZERO; LANES]);
    let column = |place: usize| {
        let pairs = spread(strands, |strand| &strand[place.min(strand.len() - 1)]);
        let p = Affine {
            x: FpLanes::load(cpu, pairs.map(|(p, _)| &p.x)),
            y: FpLanes::load(cpu, pairs.map(|(p, _)| &p.y)),
        };
        let q = Affine {
            x: Fp2Lanes::load(cpu, pairs.map(|(_, q)| &q.x)),
            y: Fp2Lanes::load(cpu, pairs.map(|(_, q)| &q.y)),
        };
        let ended = strands.iter().enumerate().filter(|(_, strand)| strand.len() <= place);
        Column { p, q, walker: Walker::new(&q, one), idle: ended.map(|(lane, _)| 1 << lane).sum() }
    };
    let mut columns: Vec<_> = (0..strands[0].len()).map(column).collect();
    let value = |line: &Line<Fp2Lanes>, Column { p, idle, .. }: &Column| {
        let [a, b, c] = line.at(p);
        [a.blend(*idle, one), b.blend(*idle, zero), c.blend(*idle, zero)]
    };
    let mut product = Fp12Lanes::load(cpu, &[Fp12::ONE]);
    for (step, bit) in z_bits().enumerate() {
        if step > 0 {
            product.square();
        }
        for column in &mut columns {
            product.absorb(&value(&column.walker.double(), column));
            if bit {
                product.absorb(&value(&column.walker.add(&column.q), column));
            }
        }
    }
    product.store()
}
