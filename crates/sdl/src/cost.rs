//! The time that each operation takes.

use serde::{Deserialize, Serialize};

use crate::circuit::SCALAR_BITS;
use crate::{Type, WEIGHT_BITS};

/// The times of one group's operations, in microseconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct GroupCosts {
    /// A product of two elements.
    pub product: f64,
    /// A power with an exponent of full length.
    pub power: f64,
    /// One of 256 powers that are multiplied together, with exponents of 128 bits.
    pub term: f64,
    /// A hash into the group. GT has none.
    pub hash: f64,
    /// Decoding an element, and testing its membership.
    pub membership: f64,
}

/// The times of all operations, in microseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Costs {
    /// One more pair in a Miller loop.
    pub pairing: f64,
    /// What a product of pairings costs apart from its pairs: the final exponentiation, mostly.
    pub final_exponentiation: f64,
    /// G1.
    pub g1: GroupCosts,
    /// G2.
    pub g2: GroupCosts,
    /// GT.
    pub gt: GroupCosts,
}

impl Default for Costs {
    /// The stored table. It is the median of nine measurements on an Intel Xeon at 2 GHz, with AVX2.
    fn default() -> Self {
        Self {
            pairing: 495.0,
            final_exponentiation: 1227.0,
            g1: GroupCosts {
                product: 1.1,
                power: 260.0,
                term: 21.0,
                hash: 168.0,
                membership: 165.0,
            },
            g2: GroupCosts {
                product: 3.2,
                power: 316.0,
                term: 51.0,
                hash: 548.0,
                membership: 211.0,
            },
            gt: GroupCosts {
                product: 5.8,
                power: 1128.0,
                term: 156.0,
                hash: 0.0,
                membership: 205.0,
            },
        }
    }
}

impl Costs {
    pub(crate) fn of(&self, group: Type) -> &GroupCosts {
        [&self.g1, &self.g2, &self.gt][group as usize - Type::G1 as usize]
    }

    /// Whether every time is between zero and a second.
    pub fn is_plausible(&self) -> bool {
        let of_groups = [self.g1, self.g2, self.gt]
            .map(|costs| [costs.product, costs.power, costs.term, costs.hash, costs.membership]);
        of_groups
            .as_flattened()
            .iter()
            .chain([&self.pairing, &self.final_exponentiation])
            .all(|time| (0.0..=1e6).contains(time))
    }
}

impl GroupCosts {
    /// What a product of many powers costs whatever their number.
    pub(crate) fn doublings(&self) -> f64 {
        self.power / 2.0
    }

    /// One of a few powers that share their doublings.
    pub(crate) fn in_short_sum(&self, bits: u32) -> f64 {
        self.product
            + self.power / 2.0 * f64::from(bits.min(SCALAR_BITS).saturating_sub(1))
                / f64::from(SCALAR_BITS)
    }

    /// One of a batch's worth of them.
    pub(crate) fn in_long_sum(&self, bits: u32) -> f64 {
        self.term * f64::from(bits.min(SCALAR_BITS)) / f64::from(WEIGHT_BITS)
    }
}
