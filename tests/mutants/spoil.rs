/// Ways to spoil weights, for the mutants of all crates.
pub mod spoil {
    use crate::Numbered;
    use crate::msm::Multiplier;

    /// A weight, or a list of them.
    pub trait Weights {
        /// The lowest 64 bits of each.
        fn shortened(self) -> Self;
    }

    impl Weights for u128 {
        fn shortened(self) -> Self {
            (self as u64).into()
        }
    }

    impl Weights for Multiplier {
        fn shortened(self) -> Self {
            Self::from_limbs([self.limbs()[0], 0, 0, 0]).negated_if(self.is_negative())
        }
    }

    impl<F: Numbered> Weights for F {
        fn shortened(self) -> Self {
            let mut limbs = self.to_limbs();
            limbs.as_mut()[1..].fill(0);
            Self::from_limbs(limbs).expect("it is no greater than before")
        }
    }

    impl<W: Weights> Weights for Vec<W> {
        fn shortened(self) -> Self {
            self.into_iter().map(W::shortened).collect()
        }
    }

    /// Cuts the weights to 64 bits.
    pub fn short<W: Weights>(is_on: bool, weights: W) -> W {
        if is_on { weights.shortened() } else { weights }
    }

    /// Uses the first weight for all.
    pub fn same<W: Copy>(is_on: bool, weights: Vec<W>) -> Vec<W> {
        if is_on { weights.iter().map(|_| weights[0]).collect() } else { weights }
    }
}
