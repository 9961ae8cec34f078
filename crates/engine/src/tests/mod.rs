//! The engine on a toy pairing, where outcomes can be computed directly and weights counted.

mod batches;
mod bounds;
mod search;
mod toy;
mod weights;

use std::sync::Mutex;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::weights::Dice;

pub(crate) fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}

struct SeededDice(Mutex<ChaCha8Rng>);

impl SeededDice {
    fn new(seed: u64) -> Self {
        Self(Mutex::new(rng(seed)))
    }
}

impl Dice for SeededDice {
    fn roll(&self, count: usize) -> Vec<u128> {
        let mut rng = self.0.lock().unwrap();
        (0..count).map(|_| rng.random()).collect()
    }
}
