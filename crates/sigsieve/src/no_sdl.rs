//! What stands for the SDL schemes without the feature `sdl`: there are none.

use sigsieve_arith::bls12_381::Bls12381;
use sigsieve_engine::{PairingScheme, Pins, Texts};

use crate::{Record, Verdict};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sdl {}

impl Sdl {
    pub(crate) fn catalogue() -> impl Iterator<Item = Self> {
        std::iter::empty()
    }

    pub(crate) fn name(&self) -> &str {
        match *self {}
    }

    pub(crate) fn about(&self) -> String {
        match *self {}
    }

    pub(crate) fn check_context(&self, _: &Texts) -> Result<(), String> {
        match *self {}
    }

    pub(crate) fn has_keys(&self) -> bool {
        match *self {}
    }

    pub(crate) fn footprint(&self, _: &Record) -> usize {
        match *self {}
    }
}

pub(crate) struct Verifiers {
    pub(crate) schemes: Vec<Sdl>,
}

impl Verifiers {
    pub(crate) fn new(schemes: Vec<Sdl>, _: Pins, _: usize) -> Self {
        Self { schemes }
    }

    pub(crate) fn get(&self, place: usize) -> &dyn PairingScheme<Bls12381> {
        match self.schemes[place] {}
    }

    pub(crate) fn check_key(&self, place: usize, _: &[u8]) -> Result<(), Verdict> {
        match self.schemes[place] {}
    }
}
