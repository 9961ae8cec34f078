//! Counts the operations of a verifier, and prices them.

use serde::Serialize;

use crate::circuit::SCALAR_BITS;
use crate::{Circuit, Costs, GroupCosts, Id, Op, Type, WEIGHT_BITS};

/// The operations in one group.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct GroupOperations {
    /// Products of two elements.
    pub products: u64,
    /// Powers that stand alone.
    pub powers: u64,
    /// Powers within a product over the batch.
    pub terms: u64,
    /// Hashes into the group.
    pub hashes: u64,
    /// Elements that are decoded and tested.
    pub membership_tests: u64,
    #[serde(skip)]
    sums: u64,
    #[serde(skip)]
    power_bits: u64,
    #[serde(skip)]
    term_bits: u64,
}

/// How often each operation is done. Those on scalars are too cheap to count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Operations {
    /// Miller loops.
    pub pairings: u64,
    /// One for each product of pairings that is compared or hashed.
    pub final_exponentiations: u64,
    /// In G1.
    pub g1: GroupOperations,
    /// In G2.
    pub g2: GroupOperations,
    /// In GT.
    pub gt: GroupOperations,
}

impl Operations {
    fn of(&mut self, group: Type) -> &mut GroupOperations {
        [&mut self.g1, &mut self.g2, &mut self.gt]
            .into_iter()
            .nth(group as usize - Type::G1 as usize)
            .expect("a group")
    }

    fn counts(&mut self) -> impl Iterator<Item = &mut u64> {
        let of_groups = [&mut self.g1, &mut self.g2, &mut self.gt].into_iter().flat_map(|group| {
            let GroupOperations {
                products,
                powers,
                terms,
                hashes,
                membership_tests,
                sums,
                power_bits,
                term_bits,
            } = group;
            [products, powers, terms, hashes, membership_tests, sums, power_bits, term_bits]
        });
        of_groups.chain([&mut self.pairings, &mut self.final_exponentiations])
    }

    /// In microseconds.
    pub fn time(&self, costs: &Costs) -> f64 {
        let of_group = |(done, costs): (GroupOperations, GroupCosts)| {
            done.products as f64 * costs.product
                + done.power_bits as f64 / f64::from(SCALAR_BITS) * costs.power
                + done.term_bits as f64 / f64::from(WEIGHT_BITS) * costs.term
                + done.sums as f64 * costs.doublings()
                + done.hashes as f64 * costs.hash
                + done.membership_tests as f64 * costs.membership
        };
        let of_groups =
            [(self.g1, costs.g1), (self.g2, costs.g2), (self.gt, costs.gt)].map(of_group);
        self.pairings as f64 * costs.pairing
            + self.final_exponentiations as f64 * costs.final_exponentiation
            + of_groups.iter().sum::<f64>()
    }
}

/// The operations of a verifier. What depends on constants alone is kept, and not counted.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    /// Those of a batch, whatever its size.
    pub(crate) once: Operations,
    /// Those of each signature.
    pub each: Operations,
}

impl Tally {
    /// The cost of testing that each of the `products` is 1, and of evaluating the `conditions`.
    pub(crate) fn of(
        circuit: &Circuit,
        products: impl IntoIterator<Item = Id>,
        conditions: &[Id],
    ) -> Self {
        let products: Vec<_> = products.into_iter().collect();
        let is_kept = |id: Id| {
            circuit[id].op == Op::Cached
                || !circuit.facts(id).varies && !circuit.facts(id).is_weighted
        };
        let nodes = circuit
            .reachable_through(products.iter().chain(conditions).copied(), |id| !is_kept(id));
        let sums = nodes
            .iter()
            .copied()
            .filter(|&id| circuit[id].op == Op::Over && circuit[id].ty.is_group());
        let summed =
            circuit.reachable_through(sums, |id| matches!(circuit[id].op, Op::Over | Op::Multiply));
        let finished =
            |&id: &Id| circuit[id].ty == Type::Gt && circuit.facts(id).has_pairing && !is_kept(id);

        let mut tally = Self::default();
        tally.once.final_exponentiations = products.iter().filter(|id| finished(id)).count() as u64;
        for id in nodes.into_iter().filter(|&id| !is_kept(id)) {
            let (node, is_summed) = (&circuit[id], summed.binary_search(&id).is_ok());
            let done = if circuit.facts(id).varies { &mut tally.each } else { &mut tally.once };
            match node.op {
                Op::Pair => done.pairings += 1,
                Op::Equal => {
                    done.final_exponentiations += u64::from(node.operands.iter().any(finished))
                }
                _ if !node.ty.is_group() => {
                    done.final_exponentiations +=
                        node.operands.iter().filter(|id| finished(id)).count() as u64
                }
                Op::Input(_) => done.of(node.ty).membership_tests += 1,
                Op::Hash(_) => done.of(node.ty).hashes += 1,
                Op::Over => done.of(node.ty).sums += 1,
                Op::Multiply if !is_summed => {
                    done.of(node.ty).products += node.operands.len() as u64 - 1
                }
                Op::Power => {
                    let (done, bits) =
                        (done.of(node.ty), u64::from(circuit.facts(node.operands[1]).size));
                    let (count, total) = if is_summed {
                        (&mut done.terms, &mut done.term_bits)
                    } else {
                        (&mut done.powers, &mut done.power_bits)
                    };
                    (*count, *total) = (*count + 1, *total + bits);
                }
                _ => {}
            }
        }
        tally
    }

    /// The operations of a batch of this size.
    pub fn at(&self, batch_size: u32) -> Operations {
        let (mut total, mut each) = (self.once, self.each);
        total.counts().zip(each.counts()).for_each(|(total, each)| {
            *total = total.saturating_add(each.saturating_mul(batch_size.into()))
        });
        total
    }

    /// Their time, in microseconds.
    pub fn time(&self, batch_size: u32, costs: &Costs) -> f64 {
        self.at(batch_size).time(costs)
    }

    /// The least size at which this batch is quicker than `single` on each signature, if a batch can
    /// be so large.
    pub(crate) fn crossover(&self, single: &Self, costs: &Costs) -> Option<u64> {
        let saving = single.each.time(costs) - self.each.time(costs);
        let even = self.once.time(costs) / saving;
        (saving > 0.0 && even < u32::MAX.into()).then(|| even as u64 + 1)
    }
}
