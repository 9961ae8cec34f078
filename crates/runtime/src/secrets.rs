//! Variables by name, as a setup or a secret key holds them, and their bytes.

use std::collections::BTreeMap;

use sigsieve_arith::Subgroup;
use sigsieve_arith::bls12_381::{Fp12, G1, G2, Gt, Scalar};
use sigsieve_sdl::{Name, Type, limits};
use zeroize::Zeroizing;

use crate::Program;
use crate::element::{Data, Source, Value};
use crate::layout::{self, Field};

/// The tag of each kind of value is its place here. After them come a list and a gap.
const KINDS: [Type; 7] = [Type::Bool, Type::Int, Type::Str, Type::Zr, Type::G1, Type::G2, Type::Gt];
const LIST: u8 = KINDS.len() as u8;
const GAP: u8 = LIST + 1;

/// Variables by name.
#[derive(Clone, Default)]
pub struct Secrets(pub(crate) BTreeMap<String, Value>);

impl Secrets {
    /// Each variable as a `Str` with its name, and then its value.
    pub fn to_bytes(&self) -> Zeroizing<Vec<u8>> {
        let write_all = |sink: &mut dyn FnMut(&[u8])| {
            for (name, value) in &self.0 {
                write(&Data::Str(name.as_bytes().into()).public(), sink);
                write(value, sink);
            }
        };
        // With its full room from the start, the buffer never moves and leaves no copy.
        let mut length = 0;
        write_all(&mut |bytes| length += bytes.len());
        let mut all = Zeroizing::new(Vec::with_capacity(length));
        write_all(&mut |bytes| all.extend(bytes));
        all
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. All scalars and elements are taken as secret.
    pub fn from_bytes(mut bytes: &[u8]) -> Option<Self> {
        let mut variables = BTreeMap::new();
        while !bytes.is_empty() {
            let Value::Atom(name) = read(&mut bytes, 0)? else { return None };
            variables
                .insert(String::from_utf8(name.data.bytes().into()).ok()?, read(&mut bytes, 0)?);
        }
        Some(Self(variables))
    }

    /// An element of a variable, which may be there as a member of its tuple.
    pub(crate) fn find(&self, program: &Program, name: &Name) -> Option<&Value> {
        self.variable(program, &name.variable)?.at(&name.indices)
    }

    pub(crate) fn variable(&self, program: &Program, name: &str) -> Option<&Value> {
        let in_tuple = |(tuple, members): (&String, &Vec<String>)| {
            let place = members.iter().position(|member| member == name)?;
            self.variable(program, tuple)?.at(&[place as u32])
        };
        program.tuples.iter().find_map(in_tuple).or_else(|| self.0.get(name))
    }

    /// The bytes of these fields. `maker` names the functions that should have set them.
    pub(crate) fn encode<'f>(
        &'f self,
        program: &Program,
        fields: impl IntoIterator<Item = &'f Field>,
        maker: &str,
    ) -> Result<Vec<u8>, String> {
        layout::join(fields.into_iter().map(|field| {
            let missing = || {
                format!(
                    "the verifier of {} reads `{}`, which {maker} does not set",
                    program.name(),
                    field.name
                )
            };
            Ok((field, self.find(program, &field.name).ok_or_else(missing)?))
        }))
    }
}

fn write(value: &Value, sink: &mut dyn FnMut(&[u8])) {
    let tag = |ty| [KINDS.iter().position(|kind| *kind == ty).expect("every type is there") as u8];
    match value {
        Value::Bool(truth) => sink(&[tag(Type::Bool)[0], (*truth).into()]),
        Value::Int(integer) => sink(&[&tag(Type::Int)[..], &integer.to_be_bytes()].concat()),
        Value::Atom(element) => element.data.with_bytes(|bytes| {
            sink(&tag(element.data.ty()));
            sink(
                &(bytes.len() as u32).to_be_bytes()
                    [..if element.data.ty() == Type::Str { 4 } else { 0 }],
            );
            sink(bytes);
        }),
        Value::List(members) => {
            sink(&[&[LIST][..], &(members.len() as u32).to_be_bytes()].concat());
            members.iter().for_each(|member| write(member, sink));
        }
        Value::Nothing | Value::Unsettled | Value::Pending(_) => sink(&[GAP]),
    }
}

fn read(bytes: &mut &[u8], depth: usize) -> Option<Value> {
    fn take<'a, const N: usize>(bytes: &mut &'a [u8]) -> Option<&'a [u8; N]> {
        bytes.split_off(..N)?.try_into().ok()
    }
    fn point<G: Source>(bytes: &mut &[u8]) -> Option<Data> {
        G::reference_decode(bytes.split_off(..G::COMPRESSED_BYTES)?)
            .ok()
            .filter(G::reference_contains)
            .map(G::wrap)
    }
    let [tag] = *take(bytes)?;
    let data = match KINDS.get(usize::from(tag)) {
        None if tag == LIST && depth <= limits::NESTING => {
            return (0..u32::from_be_bytes(*take(bytes)?))
                .map(|_| read(bytes, depth + 1))
                .collect();
        }
        None => return (tag == GAP).then_some(Value::Nothing),
        Some(Type::Bool) => return Some(Value::Bool(*take(bytes)? != [0])),
        Some(Type::Int) => {
            return Some(i128::from_be_bytes(*take(bytes)?))
                .filter(|integer| integer.unsigned_abs() >> limits::INTEGER_BITS == 0)
                .map(Value::Int);
        }
        Some(Type::Str) => {
            let length = u32::from_be_bytes(*take(bytes)?) as usize;
            Data::Str(bytes.split_off(..length)?.into())
        }
        Some(Type::Zr) => Data::Zr(Scalar::from_bytes(take(bytes)?)?),
        Some(Type::G1) => point::<G1>(bytes)?,
        Some(Type::G2) => point::<G2>(bytes)?,
        Some(Type::Gt) => Data::target(Fp12::from_bytes(take(bytes)?).filter(Gt::contains)?),
    };
    Some(data.into_value(true))
}
