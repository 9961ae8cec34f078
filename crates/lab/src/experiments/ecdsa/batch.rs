//! A batch of `t` signatures, and the ways to test it.

use rand::Rng;
use rand_chacha::ChaCha8Rng;
use sigsieve_arith::dsa::DsaCurve;
use sigsieve_arith::{Field, Numbered, Threads};
use sigsieve_ecdsa::paper::{elimination, linearisation, naive, right_side, sum};
use sigsieve_ecdsa::{Algorithm, Hint, Job};
use sigsieve_engine::fresh_weights;

/// What a signature states, in big-endian bytes.
pub(super) struct Terms<'a> {
    pub(super) key: &'a [u8],
    pub(super) point: &'a [u8],
    /// `u₁`, `u₂` and `r`.
    pub(super) scalars: [Vec<u8>; 3],
    /// That of `x(R) = r + j·n`.
    pub(super) j: u8,
}

/// Something that a batch of valid signatures passes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Test {
    /// The paper's baseline: two scalar multiplications for each signature.
    OneByOne,
    /// Each `y` is found from its `x`, alone.
    Roots,
    /// What an algorithm does once it has `R′`.
    Overhead(Algorithm),
    /// `R′` and that, with no multipliers. It accepts forgeries.
    Unrandomised(Algorithm),
    /// S2′ with multipliers of so many bits, a multiple of eight.
    Randomised(usize),
    /// The algorithm as `sigsieve verify --method` runs it on one group.
    Repaired(Algorithm),
}

pub(super) trait Batch {
    fn passes(&self, test: Test, rng: &mut ChaCha8Rng) -> bool;
}

pub(super) struct Loaded<C: DsaCurve> {
    keys: Vec<C::Point>,
    /// For each signature, the place of its key and its recovery hint.
    labels: Vec<(usize, u8)>,
    scalars: Vec<[C::Scalar; 3]>,
    /// Each `R`. A test uses only the `x`, and N′ the sign too.
    pub(super) points: Vec<C::Point>,
    pub(super) xs: Vec<C::Base>,
    /// `R′`, without multipliers.
    pub(super) target: C::Point,
}

pub(super) fn load<C: DsaCurve>(terms: &[Terms<'_>]) -> Option<Box<dyn Batch>> {
    Some(Box::new(Loaded::<C>::new(terms)?))
}

/// Reads `x‖y`.
fn point<C: DsaCurve>(bytes: &[u8]) -> Option<C::Point> {
    let (x, y) = bytes.split_at(C::Base::BYTES);
    C::point(C::Base::from_bytes(x)?, C::Base::from_bytes(y)?)
}

impl<C: DsaCurve> Loaded<C> {
    pub(super) fn new(terms: &[Terms<'_>]) -> Option<Self> {
        let (mut keys, mut labels, mut scalars) = (Vec::new(), Vec::new(), Vec::new());
        let (mut points, mut xs) = (Vec::new(), Vec::new());
        for signer in terms.chunk_by(|a, b| a.key == b.key) {
            for Terms { point: bytes, scalars: encoded, j, .. } in signer {
                let point = point::<C>(bytes)?;
                labels.push((keys.len(), 2 * j + u8::from(C::sign(&point))));
                let [u1, u2, r] = encoded.each_ref().map(|bytes| C::Scalar::from_bytes(bytes));
                scalars.push([u1?, u2?, r?]);
                points.push(point);
                xs.push(point.x());
            }
            keys.push(point::<C>(signer[0].key)?);
        }
        let mut batch = Self { keys, labels, scalars, points, xs, target: C::IDENTITY };
        batch.target = batch.unweighted_right_side();
        Some(batch)
    }

    fn jobs(&self) -> Vec<Job<'_, C>> {
        let mut jobs = Vec::with_capacity(self.labels.len());
        for (&(place, recovery), &[u1, u2, r]) in self.labels.iter().zip(&self.scalars) {
            let hint = Some(Hint::Recovery(recovery));
            jobs.push(Job { key: &self.keys[place], u1, u2, r, hint });
        }
        jobs
    }

    fn unweighted_right_side(&self) -> C::Point {
        right_side(&Vec::from_iter(&self.jobs()), &vec![C::Scalar::ONE; self.xs.len()])
    }

    /// The points of these places, from their `x` and perhaps their sign.
    fn lift(&self, places: std::ops::Range<usize>, knows_signs: bool) -> Option<Vec<C::Point>> {
        let mut compressed = Vec::with_capacity(places.len());
        for place in places {
            compressed.push((self.xs[place], knows_signs && self.labels[place].1 % 2 == 1));
        }
        C::decompress(&compressed).into_iter().collect()
    }

    /// Whether `Σ ±R` is `target`. `None` if the algorithm cannot tell.
    fn adds_up(&self, algorithm: Algorithm, target: &C::Point) -> Option<bool> {
        let (xs, t) = (&self.xs, self.xs.len());
        match algorithm {
            Algorithm::N => Some(naive::some_signs_give::<C>(&self.lift(0..t, false)?, target)),
            Algorithm::NPrime => Some(sum::<C>(&self.lift(0..t, true)?) == *target),
            Algorithm::S1 => linearisation::test::<C>(xs, t, target),
            Algorithm::S1Prime => linearisation::test::<C>(xs, t.div_ceil(2), target),
            Algorithm::S2 => elimination::test::<C>(xs, t, target),
            Algorithm::S2Prime => elimination::test::<C>(xs, t.div_ceil(2), target),
        }
    }
}

impl<C: DsaCurve> Batch for Loaded<C> {
    fn passes(&self, test: Test, rng: &mut ChaCha8Rng) -> bool {
        let t = self.xs.len();
        match test {
            Test::OneByOne => {
                self.jobs().iter().all(|job| job.matches(&right_side(&[job], &[C::Scalar::ONE])))
            }
            Test::Roots => (0..t).all(|place| {
                self.lift(place..place + 1, true).is_some_and(|one| one[0] == self.points[place])
            }),
            Test::Overhead(algorithm) => self.adds_up(algorithm, &self.target) == Some(true),
            Test::Unrandomised(algorithm) => {
                self.adds_up(algorithm, &self.unweighted_right_side()) == Some(true)
            }
            Test::Randomised(bits) => {
                let (mut bytes, mut multipliers) = (vec![0; bits / 8], Vec::with_capacity(t));
                for _ in 0..t {
                    rng.fill_bytes(&mut bytes);
                    multipliers
                        .push(C::Scalar::from_bytes(&bytes).expect("shorter than the order"));
                }
                Algorithm::S2Prime.accepts(
                    &Vec::from_iter(&self.jobs()),
                    &self.points,
                    &multipliers,
                )
            }
            Test::Repaired(algorithm) => {
                let (jobs, threads) = (self.jobs(), Threads::default());
                let jobs = Vec::from_iter(&jobs);
                !algorithm.clear_in_groups(t, &jobs, &fresh_weights, &threads).contains(&false)
            }
        }
    }
}
