//! The rows: what the paper says of each curve, and what is timed.

use std::hint::black_box;

use sigsieve_arith::binary::{Binary, Polynomial};
use sigsieve_arith::cpu::Clmul;
use sigsieve_arith::ternary::{Kernel, Ternary};
use sigsieve_arith::{Field, Ring, limbs};

use super::job::{Job, Twins};
use crate::hashing::expand;
use crate::tally::count;
use crate::type1::binary::Fq;
use crate::type1::e1::{E1, F1223};
use crate::type1::e2::{E2, Modulus, counted_pairing};
use crate::type1::genus2::{F439, Genus2, Shape};
use crate::type1::{GenusTwo, Setting};
use crate::type4::{Fp, G1, Gt, Scalar, Source, T0, type3_pairing};

const TAG: &[u8] = b"table 2";

/// A row of Table 2.
pub struct Curve {
    pub name: &'static str,
    /// Thousands of cycles.
    pub paper_product: f64,
    /// Millions of cycles.
    pub paper_pairing: f64,
    /// Our goal is the paper's pairing divided by this.
    pub goal: Option<f64>,
    pub product: Job,
    pub pairing: Job,
    pub kernels: Vec<Twins>,
    pub count: Option<Count>,
}

/// Products in `F_q` for a pairing.
pub struct Count {
    pub rounds: u32,
    pub paper_total: f64,
    pub paper_each_round: f64,
    pub ours: u64,
}

/// A pairing in genus 2.
pub struct Shapes {
    pub name: String,
    /// Whether both divisors have two points.
    pub is_general: bool,
    pub pairing: Job,
    pub products: u64,
}

/// In the paper's order.
pub fn curves() -> Vec<Curve> {
    vec![bn(), e2(), e1(), genus2()]
}

fn bn() -> Curve {
    let (p, q) = (<G1>::hash(TAG, b"p"), <T0>::hash(TAG, b"q"));
    let (a, scalar) = (<Fp>::ONE.triple().invert(), Scalar::ONE.triple().invert());
    let (left, expected) = (G1::times(p, scalar), type3_pairing(p, T0::times(q, scalar)));
    Curve {
        name: "BN over a 256-bit prime",
        paper_product: 0.31,
        paper_pairing: 10.0,
        goal: None,
        product: Job::chain(a, move |b| a * b, &|b| (a + b) * b - b.square()),
        pairing: Job::new(1, move || {
            type3_pairing(black_box(left), black_box(q)) == expected && expected != Gt::ONE
        }),
        kernels: Vec::new(),
        count: None,
    }
}

fn e2() -> Curve {
    let [p, q] = [b"p", b"q"].map(|message| E2::hash(TAG, message));
    let a = Ternary::<Modulus>::from_trits(expand(TAG, b"a", 0));
    let (best, portable) = (Kernel::best(), Kernel::Portable);
    let has_vectors = !matches!(best, Kernel::Portable);
    let sum = |kernel: Kernel| move |b| kernel.sum(&a, &b);
    let product = |kernel: Kernel| move |b| kernel.product(&a, &b);
    let cube = |kernel: Kernel| move |b| kernel.cube(&b);
    let root = |kernel: Kernel| move |b| kernel.cube_root(&b);
    let (_, ours) = counted_pairing(p, q);
    Curve {
        name: E2::NAME,
        paper_product: 3.86,
        paper_pairing: 15.8,
        goal: Some(2.0),
        product: Job::chain(a, move |b| a * b, &product(portable)),
        pairing: Job::pairing::<E2>(p, q),
        kernels: vec![
            Twins::new("sum", has_vectors, a, sum(best), sum(portable)),
            Twins::new("product", has_vectors, a, product(best), product(portable)),
            Twins::new("cube", has_vectors, a, cube(best), cube(portable)),
            Twins::new("cube root", has_vectors, a, root(best), root(portable)),
        ],
        count: Some(Count { rounds: 255, paper_total: 3570.0, paper_each_round: 12.5, ours }),
    }
}

fn e1() -> Curve {
    let [p, q] = [b"p", b"q"].map(|message| E1::hash(TAG, message));
    let (product, kernels) = binary_field(F1223::ONE);
    let ours = products::<E1>(p, q);
    Curve {
        name: E1::NAME,
        paper_product: 3.84,
        paper_pairing: 19.0,
        goal: Some(3.0),
        product,
        pairing: Job::pairing::<E1>(p, q),
        kernels,
        count: Some(Count { rounds: 612, paper_total: 4284.0, paper_each_round: 7.0, ours }),
    }
}

fn genus2() -> Curve {
    let [p, q] = [b"p", b"q"].map(|message| Genus2::hash_degenerate(TAG, message));
    let (product, kernels) = binary_field(F439::ONE);
    let ours = products::<Genus2>(p, q);
    Curve {
        name: Genus2::NAME,
        paper_product: 0.86,
        paper_pairing: 16.4,
        goal: Some(3.0),
        product,
        pairing: Job::pairing::<Genus2>(p, q),
        kernels,
        count: Some(Count { rounds: 219, paper_total: 15111.0, paper_each_round: 69.0, ours }),
    }
}

/// Those of a pairing in characteristic 2, whose fields always count.
fn products<S: Setting>(p: S::Element, q: S::Element) -> u64 {
    count(|| S::pair(p, q)).0.products
}

/// The product that the pairing uses, and each kernel with its twin.
fn binary_field<P: Polynomial, const N: usize>(one: Fq<P, N>) -> (Job, Vec<Twins>) {
    // The inverse of a short polynomial is a dense one.
    let a = (one.0 + Binary::constant(limbs::resize(&[0x5a5a]))).invert();
    let (has_vectors, portable) = (Clmul::detect().is_some(), move |b| a.portable_product(b));
    let kernels = vec![
        Twins::new("product", has_vectors, a, move |b| a * b, portable),
        Twins::new("square", has_vectors, a, Binary::square, Binary::portable_square),
        Twins::new("square root", has_vectors, a, Binary::sqrt, Binary::portable_sqrt),
    ];
    (Job::chain(Fq(a), move |b| Fq(a) * b, &|b| Fq(portable(b.0))), kernels)
}

/// Each two common shapes, with two degenerate divisors first.
pub fn shapes() -> Vec<Shapes> {
    let in_shape = |shape, message: &[u8]| {
        let point = Genus2::hash_degenerate(TAG, message);
        let mut multiples = std::iter::successors(Some(point), |&sum| Some(sum + point));
        multiples.find(|sum| sum.shape() == shape).expect("the multiples never end")
    };
    let shapes = [
        (Shape::Degenerate, "degenerate"),
        (Shape::Split, "split"),
        (Shape::Conjugate, "conjugate"),
    ];
    let divisors = shapes.map(|(shape, name)| (name, in_shape(shape, b"p"), in_shape(shape, b"q")));
    let mut rows = Vec::new();
    for (index, &(right, _, q)) in divisors.iter().enumerate() {
        rows.extend(divisors[..=index].iter().map(|&(left, p, _)| Shapes {
            name: format!("{left} with {right}"),
            is_general: ![p, q].into_iter().any(Genus2::is_degenerate),
            pairing: Job::pairing::<Genus2>(p, q),
            products: products::<Genus2>(p, q),
        }));
    }
    rows
}
