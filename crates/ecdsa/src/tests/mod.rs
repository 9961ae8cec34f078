//! The batch logic on tiny curves, where everything can be tried, and the paper's algorithms with
//! multipliers of the tests' choosing.

mod paper;
mod tiny;
mod weights;

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::{Field, Numbered};

fn random<F: Numbered>(rng: &mut ChaCha8Rng) -> F {
    loop {
        let mut bytes: Vec<u8> = (0..F::BYTES).map(|_| rng.random()).collect();
        bytes[0] >>= 8 * F::BYTES - F::BITS;
        if let Some(element) = F::from_bytes(&bytes).filter(|element| !Field::is_zero(element)) {
            return element;
        }
    }
}

const ALGORITHMS: [crate::Algorithm; 6] = {
    use crate::Algorithm::*;
    [N, NPrime, S1, S1Prime, S2, S2Prime]
};
