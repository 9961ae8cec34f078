//! The credential that BBS and Boneh-Shacham share: `(A, x)` with `e(A, w + x·G) = e(g, G)`.
//!
//! The issuer has `γ` with `w = γ·G`, and makes the whole key. Both schemes prove knowledge of it
//! with a commitment in GT, which a batchable signature carries and a compact one recomputes.

use sigsieve_arith::Group;
use sigsieve_arith::bls12_381::{Fp12, G1, G2, Gt, Plain, secret_pairing};
use sigsieve_engine::Exponent;

use crate::SecretBytes;
use crate::curves::{Bls, Elements, Fr, G1Point, G2Point, PrimeGroup, Scalar, read_gt};
use crate::equations::{Equation, Partners, Power};
use crate::error::{ErrorKind, Result, ensure};
use crate::mechanism::{Issued, Move, bad_credential};
use crate::secret::{Wiped, mark_secret};
use crate::wire::{Reader, writer};

/// `g`, and the partners `G` and `w`.
pub(crate) struct Sdh {
    pub(crate) g: G1Point,
    pub(crate) partners: Partners<Bls>,
    is_compact: bool,
}

/// `A` and `x`.
pub(crate) type Credential = Wiped<(G1Point, Fr)>;

pub(crate) fn read_scalar(bytes: &[u8], whole: &'static str) -> Result<Fr> {
    Reader::whole(bytes, whole, |reader| reader.scalars(["the secret"])).map(|[scalar]| scalar)
}

/// The member has nothing to prove or to keep.
pub(crate) fn request() -> Move {
    Move { state: writer(), message: writer() }
}

impl Sdh {
    /// `w` for the standard generator, and the encoding of `γ`.
    pub(crate) fn generate() -> (G2Point, SecretBytes) {
        let [gamma] = Fr::randoms();
        (G2::times(G2::BASE, gamma), writer().scalars(&[gamma]))
    }

    pub(crate) fn new(g: G1Point, [big_g, w]: [G2Point; 2], is_compact: bool) -> Self {
        Self { g, partners: Partners::new(&[big_g, w]), is_compact }
    }

    /// `1 / (γ + x)` for the member with this record.
    pub(crate) fn exponent(secret: &[u8], record: &[u8]) -> Result<Fr> {
        Ok((read_scalar(secret, "issuer key")? + read_scalar(record, "register entry")?).invert())
    }

    pub(crate) fn issue(&self, secret: &[u8], request: &[u8]) -> Result<Issued> {
        Reader::whole(request, "join request", |_| Ok(()))?;
        let gamma = read_scalar(secret, "issuer key")?;
        let mut draws = std::iter::repeat_with(Fr::randoms).map(|[x]| x);
        let x = draws.find(|&x| !is_zero(x * (gamma + x))).expect("an endless search");
        let a = G1::times(self.g, (gamma + x).invert());
        let identifier = writer().points::<G1>(&[a]);
        let credential = identifier.clone().scalars(&[x]);
        Ok(Issued { credential, record: writer().scalars(&[x]), identifier })
    }

    pub(crate) fn fits(&self, a: G1Point, x: Fr) -> bool {
        let one = Fr::from(1);
        let rest = G1::secret_sum(&[(a, x), (self.g, -one)]);
        self.pair(rest, a) == Gt::IDENTITY
    }

    /// Reads and checks a member's key.
    pub(crate) fn credential(&self, secret: &[u8]) -> Result<Credential> {
        let ([a], [x]) = Reader::whole(secret, "credential", |reader| {
            Ok((reader.points::<G1, 1>(["A"])?, reader.scalars(["x"])?))
        })?;
        // With x = 0, a Boneh-Shacham signature would not be tied to its revocation tag.
        ensure(!is_zero(x), ErrorKind::OutOfRange, "credential: x is zero")?;
        if !self.fits(a, x) {
            return Err(bad_credential());
        }
        let mut credential = Wiped((a, x));
        mark_secret(&mut credential.0);
        Ok(credential)
    }

    /// `e(with_g, G)·e(with_w, w)` for secret points.
    pub(crate) fn pair(&self, with_g: G1Point, with_w: G1Point) -> Fp12 {
        secret_pairing(&[with_g, with_w], &[self.partners.point(0), self.partners.point(1)])
    }

    /// The length of the commitment in GT within a signature.
    pub(crate) fn carried_bytes(&self) -> usize {
        if self.is_compact { 0 } else { Fp12::BYTES }
    }

    pub(crate) fn read_carried(
        &self,
        reader: &mut Reader<'_>,
        field: &str,
    ) -> Result<Option<Fp12>> {
        (!self.is_compact).then(|| read_gt(reader, field)).transpose()
    }

    /// The commitment `e(sx·T - sd·h - c·g, G)·e(c·T - sa·h, w)` of a proof that `T = A + a·h`, and,
    /// if it was `carried`, the equation that says so.
    pub(crate) fn commitment(
        &self,
        carried: Option<Fp12>,
        [t, h]: [G1Point; 2],
        [c, sa, sx, sd]: [Fr; 4],
    ) -> (Fp12, Vec<Equation<Bls>>) {
        let terms = [(t, 0, sx), (h, 0, -sd), (self.g, 0, -c), (t, 1, c), (h, 1, -sa)];
        let powers: Vec<Power<Bls>> =
            terms.map(|(point, partner, scalar)| (point, partner, Exponent::Of(scalar))).into();
        match carried {
            Some(value) => (value, vec![Equation(powers, carried)]),
            None => (self.partners.evaluate_vartime(&powers), Vec::new()),
        }
    }
}

pub(crate) fn is_zero(scalar: Fr) -> bool {
    scalar.is_same(&Fr::default()).into()
}
