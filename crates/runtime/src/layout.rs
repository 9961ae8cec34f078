//! Keys, signatures and typed messages as bytes: their elements, one after the other.

use sigsieve_arith::bls12_381::{Codec, Fp12, G1, G2, Scalar};
use sigsieve_sdl::{Name, Type};

use crate::element::{Data, Value};

/// The bytes of the length before a `Str`.
const LENGTH_BYTES: usize = 4;

/// One element of a layout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    /// Which input it is.
    pub name: Name,
    /// Its type.
    pub ty: Type,
}

/// The bytes of an element of a field's type.
pub(crate) type Piece<'a> = (Type, &'a [u8]);

/// The bytes of an element. For a `Str` they are those of its length.
pub fn fixed_length(ty: Type) -> usize {
    match ty {
        Type::Int => size_of::<u64>(),
        Type::Zr => Scalar::BYTES,
        Type::G1 => G1::COMPRESSED_BYTES,
        Type::G2 => G2::COMPRESSED_BYTES,
        Type::Gt => Fp12::BYTES,
        Type::Str | Type::Bool => LENGTH_BYTES,
    }
}

pub(crate) fn length<'f>(fields: impl IntoIterator<Item = &'f Field>) -> usize {
    fields.into_iter().map(|field| fixed_length(field.ty)).sum()
}

/// Cuts bytes into the fields, or says how many there should have been.
pub(crate) fn split<'a, 'f>(
    fields: impl IntoIterator<Item = &'f Field>,
    bytes: &'a [u8],
) -> Result<Vec<Piece<'a>>, usize> {
    let (mut pieces, mut end) = (Vec::new(), 0usize);
    let mut take = |length: usize| {
        let start = end;
        end = start.saturating_add(length);
        bytes.get(start..end).unwrap_or_default()
    };
    for field in fields {
        let mut piece = take(fixed_length(field.ty));
        if field.ty == Type::Str {
            piece = take(piece.try_into().map_or(0, u32::from_be_bytes) as usize);
        }
        pieces.push((field.ty, piece));
    }
    if end == bytes.len() { Ok(pieces) } else { Err(end) }
}

impl Field {
    /// The bytes of a value that a function has made for this field, without any length.
    pub(crate) fn encode(&self, value: &Value) -> Result<Vec<u8>, String> {
        let Self { name, ty } = self;
        match value {
            Value::Int(integer) if *ty == Type::Int => Ok(u64::try_from(*integer)
                .map_err(|_| format!("`{name}` is negative, or has more than 64 bits"))?
                .to_be_bytes()
                .into()),
            Value::Int(integer) if *ty == Type::Zr => {
                Ok(Data::Zr((*integer).into()).bytes().into())
            }
            Value::Atom(element) if element.data.ty() == *ty => Ok(element.data.bytes().into()),
            _ => Err(format!(
                "the verifier takes `{name}` as one value of type {ty}, and it is made as something else"
            )),
        }
    }
}

/// The bytes of the fields, each with its value.
pub(crate) fn join<'f>(
    fields: impl IntoIterator<Item = Result<(&'f Field, &'f Value), String>>,
) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    for entry in fields {
        let (field, value) = entry?;
        let piece = field.encode(value)?;
        if field.ty == Type::Str {
            bytes.extend(
                u32::try_from(piece.len())
                    .map_err(|_| format!("`{}` is too long", field.name))?
                    .to_be_bytes(),
            );
        }
        bytes.extend(piece);
    }
    Ok(bytes)
}
