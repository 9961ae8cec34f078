//! Points in the forms of SEC 1, and as bare `x‖y`.

use sigsieve_arith::Numbered;
use sigsieve_arith::dsa::DsaCurve;

/// Why bytes are no key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// They have none of the forms.
    Form,
    /// They are wrapped in a way that cannot be opened. The text follows the word "key".
    Wrapping(&'static str),
    /// They are a key of the curve with this name.
    OtherCurve(&'static str),
    OutOfRange,
    OffCurve,
    Identity,
    NotInSubgroup,
}

/// Coordinates in range, which may not be those of a point.
#[derive(Clone, Copy)]
pub(crate) enum Coordinates<F> {
    Both(F, F),
    Compressed(F, bool),
}

impl<F: Numbered> Coordinates<F> {
    pub(crate) fn from_sec1(bytes: &[u8]) -> Result<Self, Flaw> {
        match bytes {
            [0] => Err(Flaw::Identity),
            [tag @ (2 | 3), x @ ..] if x.len() == F::BYTES => {
                Ok(Self::Compressed(F::from_bytes(x).ok_or(Flaw::OutOfRange)?, *tag == 3))
            }
            [4, both @ ..] => Self::from_bare(both),
            _ => Err(Flaw::Form),
        }
    }

    pub(crate) fn from_sec1_or_bare(bytes: &[u8]) -> Result<Self, Flaw> {
        if bytes.len() == 2 * F::BYTES { Self::from_bare(bytes) } else { Self::from_sec1(bytes) }
    }

    fn from_bare(bytes: &[u8]) -> Result<Self, Flaw> {
        if bytes.len() != 2 * F::BYTES {
            return Err(Flaw::Form);
        }
        let (x, y) = bytes.split_at(F::BYTES);
        let (x, y) = F::from_bytes(x).zip(F::from_bytes(y)).ok_or(Flaw::OutOfRange)?;
        Ok(Self::Both(x, y))
    }

    pub(crate) fn x(self) -> F {
        let (Self::Both(x, _) | Self::Compressed(x, _)) = self;
        x
    }
}

/// The member of the subgroup that has each of the coordinates.
pub(crate) fn members<C: DsaCurve>(
    coordinates: &[Result<Coordinates<C::Base>, Flaw>],
) -> Vec<Result<C::Point, Flaw>> {
    let compressed = coordinates.iter().filter_map(|coordinates| match coordinates {
        Ok(Coordinates::Compressed(x, sign)) => Some((*x, *sign)),
        _ => None,
    });
    let mut decompressed = C::decompress(&compressed.collect::<Vec<_>>()).into_iter();
    let member = |&coordinates| {
        let point = match coordinates? {
            Coordinates::Both(x, y) => C::point(x, y),
            Coordinates::Compressed(..) => decompressed.next().expect("a result for each"),
        };
        Some(point.ok_or(Flaw::OffCurve)?).filter(C::is_member).ok_or(Flaw::NotInSubgroup)
    };
    coordinates.iter().map(member).collect()
}

/// A point other than the identity, in SEC 1 form.
pub(crate) fn to_sec1<C: DsaCurve>(point: &C::Point, compressed: bool) -> Vec<u8> {
    if compressed {
        [vec![2 + u8::from(C::sign(point))], point.x().to_bytes()].concat()
    } else {
        [vec![4], point.x().to_bytes(), point.y().to_bytes()].concat()
    }
}
