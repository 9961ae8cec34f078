//! From bytes to elements. Each is canonical, a member of its group, and not the identity.

use indexmap::IndexSet;
use sigsieve_arith::bls12_381::{DecodeError, Fp12, G1, G2, Gt, Scalar};
use sigsieve_arith::{Group, Subgroup, Threads};
use sigsieve_engine::{Reason, Verdict, membership, reject};
use sigsieve_sdl::Type;

use crate::element::{Data, Source, Value};
use crate::layout::{Field, Piece};

/// Points that share their inversions and fill vectors together.
const POINTS_AT_ONCE: usize = 128;

/// How elements are decoded. The results are the same.
#[derive(Clone, Copy)]
pub(crate) enum Decoding<'a> {
    /// One at a time, by blst.
    Plain,
    /// Each distinct one once, with the membership of points tested together.
    Batched(&'a Threads),
}

impl Decoding<'_> {
    pub(crate) fn map<'a, T: Sync, R: Send>(
        self,
        items: &'a [T],
        work: impl Fn(&'a T) -> R + Sync,
    ) -> Vec<R> {
        match self {
            Self::Plain => items.iter().map(work).collect(),
            Self::Batched(threads) => {
                threads.map_chunks(items, 16, |chunk| chunk.iter().map(&work).collect())
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    Encoding,
    NotOnCurve,
    Identity,
    NotInSubgroup,
}

/// The reason for each [`Flaw`].
pub(crate) type Reasons = [Reason; 4];
pub(crate) const OF_KEY: Reasons =
    [Reason::KeyEncoding, Reason::KeyNotOnCurve, Reason::KeyIdentity, Reason::KeyNotInSubgroup];
pub(crate) const OF_SIGNATURE: Reasons = [
    Reason::SignatureEncoding,
    Reason::SignatureNotOnCurve,
    Reason::SignatureIdentity,
    Reason::SignatureNotInSubgroup,
];

impl Flaw {
    /// What is wrong with `field`, to be said of the record's field that holds it.
    pub(crate) fn describe(self, field: &Field) -> String {
        let cause = match self {
            Self::Encoding => "is not canonical",
            Self::NotOnCurve => "is not a point of the curve",
            Self::Identity => "is the identity",
            Self::NotInSubgroup => "is outside the prime-order subgroup",
        };
        format!("has an element {} of {} that {cause}", field.name, field.ty)
    }

    pub(crate) fn verdict(self, holder: &str, field: &Field, reasons: Reasons) -> Verdict {
        reject(reasons[self as usize], format!("{holder} {}", self.describe(field)))
    }
}

type Decoded = Result<Value, Flaw>;

/// For each list of pieces, its values, or the first piece that has a flaw.
pub(crate) fn decode_lists(
    lists: &[&[Piece<'_>]],
    decoding: Decoding<'_>,
) -> Vec<Result<Vec<Value>, (usize, Flaw)>> {
    let pieces = || lists.iter().copied().flatten();
    let decoded: Vec<_> = match decoding {
        Decoding::Plain => pieces().map(|&piece| decode(piece)).collect(),
        Decoding::Batched(threads) => {
            let of_type =
                |wanted| pieces().filter(move |(ty, _)| *ty == wanted).map(|(_, bytes)| *bytes);
            let mut g1 = once_each(of_type(Type::G1), |distinct| points::<G1>(distinct, threads));
            let mut g2 = once_each(of_type(Type::G2), |distinct| points::<G2>(distinct, threads));
            let mut gt = once_each(of_type(Type::Gt), |distinct| {
                threads.map(distinct, |bytes| decode((Type::Gt, bytes)))
            });
            let next = |&piece: &Piece<'_>| match piece.0 {
                Type::G1 => g1.next(),
                Type::G2 => g2.next(),
                Type::Gt => gt.next(),
                _ => Some(decode(piece)),
            };
            pieces().map(next).map(|decoded| decoded.expect("a result for each piece")).collect()
        }
    };
    let mut decoded = decoded.into_iter();
    let list = |list: &&[Piece<'_>]| {
        let own: Vec<_> = decoded.by_ref().take(list.len()).collect();
        own.into_iter()
            .enumerate()
            .map(|(place, value)| value.map_err(|flaw| (place, flaw)))
            .collect()
    };
    lists.iter().map(list).collect()
}

fn once_each<'a>(
    encodings: impl Iterator<Item = &'a [u8]>,
    decode: impl FnOnce(&[&'a [u8]]) -> Vec<Decoded>,
) -> std::vec::IntoIter<Decoded> {
    let mut distinct = IndexSet::new();
    let places: Vec<_> = encodings.map(|bytes| distinct.insert_full(bytes).0).collect();
    let decoded = if places.is_empty() { Vec::new() } else { decode(&Vec::from_iter(distinct)) };
    places.into_iter().map(|place| decoded[place].clone()).collect::<Vec<_>>().into_iter()
}

fn finite<G: Source>(decoded: Result<G::Point, DecodeError>) -> Result<G::Point, Flaw> {
    match decoded {
        Ok(point) if point == G::IDENTITY => Err(Flaw::Identity),
        Ok(point) => Ok(point),
        Err(DecodeError::NotOnCurve) => Err(Flaw::NotOnCurve),
        Err(DecodeError::Length | DecodeError::NotCanonical) => Err(Flaw::Encoding),
    }
}

fn points<G: Source>(encodings: &[&[u8]], threads: &Threads) -> Vec<Decoded> {
    let points = threads.map_chunks(encodings, POINTS_AT_ONCE, |chunk| {
        G::decode_all(chunk).into_iter().map(finite::<G>).collect()
    });
    let mut members =
        membership::sift::<G>(&points.iter().flatten().collect::<Vec<_>>(), threads).into_iter();
    let mut member = |point| {
        if members.next() == Some(true) {
            Ok(G::wrap(point).public())
        } else {
            Err(Flaw::NotInSubgroup)
        }
    };
    points.iter().map(|&point| point.and_then(&mut member)).collect()
}

/// The plain twin of all above.
pub(crate) fn decode((ty, bytes): Piece<'_>) -> Decoded {
    fn point<G: Source>(bytes: &[u8]) -> Result<Data, Flaw> {
        Some(finite::<G>(G::reference_decode(bytes))?)
            .filter(G::reference_contains)
            .map(G::wrap)
            .ok_or(Flaw::NotInSubgroup)
    }
    let data = match ty {
        Type::Int => {
            return Ok(Value::Int(
                u64::from_be_bytes(bytes.try_into().map_err(|_| Flaw::Encoding)?).into(),
            ));
        }
        Type::Str | Type::Bool => Data::Str(bytes.into()),
        Type::Zr => {
            Data::Zr(bytes.try_into().ok().and_then(Scalar::from_bytes).ok_or(Flaw::Encoding)?)
        }
        Type::G1 => point::<G1>(bytes)?,
        Type::G2 => point::<G2>(bytes)?,
        Type::Gt => match bytes.try_into().ok().and_then(Fp12::from_bytes).ok_or(Flaw::Encoding)? {
            value if value == Gt::IDENTITY => return Err(Flaw::Identity),
            value if !Gt::contains(&value) => return Err(Flaw::NotInSubgroup),
            value => Data::target(value),
        },
    };
    Ok(data.public())
}
