//! The schemes in SDL within a [`Verifier`](crate::Verifier).

use std::sync::{Arc, OnceLock};

use sigsieve_arith::bls12_381::Bls12381;
use sigsieve_engine::{PairingScheme, Pins};
use sigsieve_runtime::{KeyCache, Verifier};

use super::Sdl;
use crate::Verdict;

/// The verifiers of the SDL schemes that records may have. Each is made when its first record comes.
pub(crate) struct Verifiers {
    pub(crate) schemes: Vec<Sdl>,
    made: Vec<OnceLock<Verifier>>,
    pins: Arc<Pins>,
    keys: Arc<KeyCache>,
}

impl Verifiers {
    pub(crate) fn new(schemes: Vec<Sdl>, pins: Pins, cache_bytes: usize) -> Self {
        let made = schemes.iter().map(|_| OnceLock::new()).collect();
        Self { schemes, made, pins: pins.into(), keys: KeyCache::new(cache_bytes).into() }
    }

    pub(crate) fn get(&self, place: usize) -> &dyn PairingScheme<Bls12381> {
        self.verifier(place)
    }

    pub(crate) fn check_key(&self, place: usize, key: &[u8]) -> Result<(), Verdict> {
        self.verifier(place).check_key(key)
    }

    fn verifier(&self, place: usize) -> &Verifier {
        self.made[place].get_or_init(|| {
            Verifier::new(
                self.schemes[place].program().clone(),
                self.pins.clone(),
                self.keys.clone(),
            )
        })
    }
}
