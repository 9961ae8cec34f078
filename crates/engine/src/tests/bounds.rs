//! The error bounds, by trying every choice of short weights.

use sigsieve_arith::msm::{Buckets, Layout, Multiplier};
use sigsieve_arith::{Subgroup, Threads};

use super::toy::{Cyclic, H, signed, to_claims};
use crate::weights::Dice;
use crate::{Engine, Outcome};

const R: u64 = 11;
/// Weights run from 1 to this, which stands for 2¹²⁸.
const WEIGHTS: u64 = 8;

/// Every list of `length` values below `limit`.
fn all_lists(length: u32, limit: u64) -> impl Iterator<Item = Vec<u64>> {
    (0..limit.pow(length))
        .map(move |code| (0..length).map(|place| code / limit.pow(place) % limit).collect())
}

struct LoadedDice<'a>(&'a [u64]);

impl Dice for LoadedDice<'_> {
    fn roll(&self, count: usize) -> Vec<u128> {
        assert_eq!(count, self.0.len(), "one weight for each equation");
        self.0.iter().map(|&roll| roll.into()).collect()
    }

    fn shuffle_keys(&self, count: usize) -> Vec<u32> {
        vec![0; count]
    }
}

/// Three equations, split into claims of these sizes, with every pattern of errors up to scale.
fn count_weights(sizes: &[usize]) {
    let mut worst = 0;
    for errors in
        all_lists(3, R).filter(|errors| errors.iter().find(|&&error| error != 0) == Some(&1))
    {
        let mut equations = (0..).zip(&errors).map(|(at, &error)| signed::<R>(3, 2 + at, error, 0));
        let written: Vec<Vec<_>> =
            sizes.iter().map(|&size| equations.by_ref().take(size).collect()).collect();
        let is_bad: Vec<_> = written
            .iter()
            .map(|claim| claim.iter().any(|equation| equation.error().0 != 0))
            .collect();
        let (mut all_cleared, mut any_wrong) = (0, 0);
        for rolls in all_lists(3, WEIGHTS) {
            let outcomes = Engine::new(Threads::default())
                .decide_with(to_claims(&written), &LoadedDice(&rolls));
            let fails: Vec<_> = outcomes.iter().map(|&outcome| outcome != Outcome::Holds).collect();
            assert!(
                fails.iter().zip(&is_bad).all(|(fails, is_bad)| !fails || *is_bad),
                "a good claim failed"
            );
            all_cleared += u64::from(!fails.contains(&true));
            any_wrong += u64::from(fails != is_bad);
        }
        let one_test = WEIGHTS.pow(3) / WEIGHTS;
        assert!(all_cleared <= one_test, "{errors:?} passed {all_cleared} times");
        assert!(any_wrong <= (2 * sizes.len() as u64 - 1) * one_test);
        worst = worst.max(all_cleared);
    }
    assert_eq!(worst, WEIGHTS.pow(2), "the bound is reached");
}

#[test]
fn at_most_one_weight_in_all_clears_a_bad_batch_and_none_fails_a_good_claim() {
    count_weights(&[1, 1, 1]);
    count_weights(&[2, 1]);
    count_weights(&[3]);
}

/// For every choice of the others, the most weights of one outsider that leave all buckets inside.
fn most_hiding_weights<const COFACTOR: u64>(torsions: &[[u64; 3]], width: usize) -> usize {
    let layout = Layout { bits: 5, width };
    let hiding = |torsion: &[u64; 3], others: Vec<u64>| {
        let points = torsion.map(|part| (COFACTOR + part * R) % (COFACTOR * R));
        let hides = |&weight: &u64| {
            let weights = [weight, others[0] + 1, others[1] + 1]
                .map(|weight| Multiplier::from(u128::from(weight)));
            let terms: Vec<_> = points.iter().zip(weights).collect();
            let buckets = Buckets::<Cyclic<COFACTOR, R>>::fill(&terms, layout, &Threads::default());
            buckets.occupied().all(Cyclic::<COFACTOR, R>::contains)
        };
        (1..=16).filter(hides).count()
    };
    let counts = torsions
        .iter()
        .flat_map(|torsion| all_lists(2, 16).map(move |others| hiding(torsion, others)));
    counts.max().unwrap()
}

#[test]
fn at_most_one_weight_hides_an_outsider_in_the_buckets() {
    let parts = [0, 15, 30, 9, 36, 5, 1];
    let torsions: Vec<_> = all_lists(2, 7)
        .flat_map(|at| [15, 9, 1].map(|own| [own, parts[at[0] as usize], parts[at[1] as usize]]))
        .collect();
    for width in 1..=4 {
        assert_eq!(most_hiding_weights::<H>(&torsions, width), 1, "width {width}");
    }
}

#[test]
fn with_an_even_cofactor_several_would() {
    assert!(most_hiding_weights::<2>(&[[1, 1, 0]], 2) > 1);
}
