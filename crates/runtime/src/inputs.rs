//! From records to the values of their inputs. Both methods take this one way, so a malformed record
//! has one reason: its lists, then its keys, its context, its message and its signature, in order.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;
use sigsieve_engine::{Parts, Reason, Verdict, reject};

use crate::Verifier;
use crate::decode::{Decoding, Flaw, OF_SIGNATURE, decode_lists};
use crate::element::{Data, Value};
use crate::keys::Key;
use crate::layout::{self, Field, Piece};
use crate::outline::{Outline, key_field};
use crate::program::argument;
use crate::shape::{Holder, Shape};
use crate::tape::Stage;

/// A record, decoded.
pub(crate) struct Inputs {
    pub(crate) shape: Arc<Shape>,
    pub(crate) keys: Vec<Key>,
    /// The context and the message.
    pub(crate) subject: Vec<Value>,
    pub(crate) signature: Vec<Value>,
    /// The results of the tape's stages of the keys and of presence.
    pub(crate) of_keys: Arc<[Value]>,
    pub(crate) of_presence: Vec<Value>,
}

impl Inputs {
    pub(crate) fn get(&self, holder: Holder) -> &Value {
        match holder {
            Holder::Parameters(place) => &self.keys[0].parameters[place],
            Holder::Key(entry, place) => &self.keys[entry].own[place],
            Holder::Subject(place) => &self.subject[place],
            Holder::Signature(place) => &self.signature[place],
        }
    }

    /// What a function of the verifier gets for a parameter.
    pub(crate) fn argument(&self, name: &str) -> Value {
        argument(name, &self.shape.tuples, &self.shape.unused, &|variable| {
            self.shape
                .inputs
                .get(variable)
                .into_iter()
                .flatten()
                .map(|(name, holder)| (name, self.get(*holder)))
                .collect()
        })
    }

    /// The fields of the signature, each with whether this record's has it.
    pub(crate) fn signature_fields(&self) -> impl Iterator<Item = (&Field, bool)> {
        let holds = |slot| {
            matches!(
                self.shape.tape.get(slot, &[&self.of_keys, &self.of_presence], self),
                Value::Bool(true)
            )
        };
        self.shape
            .signature
            .iter()
            .map(move |(field, condition)| (field, condition.is_none_or(holds)))
    }

    pub(crate) fn sent_fields(&self) -> impl Iterator<Item = &Field> {
        self.signature_fields().filter(|(_, is_sent)| *is_sent).map(|(field, _)| field)
    }
}

/// Applies a stage to the records that have come so far. It gives one result for each.
fn advance<A, B>(
    items: Vec<Result<A, Verdict>>,
    stage: impl FnOnce(Vec<A>) -> Vec<Result<B, Verdict>>,
) -> Vec<Result<B, Verdict>> {
    let mut live = Vec::new();
    let verdicts: Vec<_> = items.into_iter().map(|item| item.map(|item| live.push(item))).collect();
    let mut results = stage(live).into_iter();
    verdicts
        .into_iter()
        .map(|verdict| verdict.and_then(|()| results.next().expect("a result for each record")))
        .collect()
}

impl Verifier {
    /// The inputs of each record, or why it is malformed.
    pub(crate) fn inputs(
        &self,
        records: &[&Parts],
        decoding: Decoding<'_>,
    ) -> Vec<Result<Inputs, Verdict>> {
        let unsigned = self.unsigned_inputs(records, decoding).into_iter().zip(records);
        advance(
            unsigned.map(|(inputs, record)| Ok((inputs?, &record.signature[..]))).collect(),
            |records| {
                let pieces = decoding.map(&records, |&(ref inputs, signature)| {
                    layout::split(inputs.sent_fields(), signature).map_err(|expected| {
                        reject(
                            Reason::SignatureEncoding,
                            format!(
                                "signature has {} bytes, but needs {expected}",
                                signature.len()
                            ),
                        )
                    })
                });
                let lists: Vec<_> =
                    pieces.iter().map(|pieces| pieces.as_deref().unwrap_or_default()).collect();
                let decoded = decode_lists(&lists, decoding);
                let signed = |(((inputs, _), pieces), values): (((Inputs, _), Result<_, _>), _)| {
                    let signature = pieces.and_then(|_| signature_values(&inputs, values))?;
                    Ok(Inputs { signature, ..inputs })
                };
                records.into_iter().zip(pieces).zip(decoded).map(signed).collect()
            },
        )
    }

    /// All but the signature.
    pub(crate) fn unsigned_inputs(
        &self,
        records: &[&Parts],
        decoding: Decoding<'_>,
    ) -> Vec<Result<Inputs, Verdict>> {
        let outlines = records.iter().map(|record| self.outline(record)).collect();
        let keyed = advance(outlines, |outlines| self.with_keys(outlines, decoding));
        advance(keyed, |records| {
            let pieces: Vec<_> = records
                .iter()
                .map(|(record, inputs)| self.subject(record, &inputs.shape))
                .collect();
            let borrowed: Vec<Vec<Piece<'_>>> = pieces
                .iter()
                .map(|pieces| pieces.iter().flatten().map(|(ty, bytes)| (*ty, &**bytes)).collect())
                .collect();
            let decoded =
                decode_lists(&borrowed.iter().map(Vec::as_slice).collect::<Vec<_>>(), decoding);
            let with_subject =
                |(((_, inputs), pieces), values): (((_, Inputs), Result<_, _>), Result<_, _>)| {
                    let subject =
                        pieces.and(values.map_err(|flaw| subject_verdict(&inputs.shape, flaw)))?;
                    Ok(Inputs { subject, ..inputs })
                };
            advance(
                records.into_iter().zip(pieces).zip(decoded).map(with_subject).collect(),
                |mut all| {
                    let presence = decoding.map(&all, |inputs| {
                        inputs.shape.tape.run(Stage::Presence, &[&inputs.of_keys], inputs)
                    });
                    all.iter_mut()
                        .zip(presence)
                        .for_each(|(inputs, results)| inputs.of_presence = results);
                    all.into_iter().map(Ok).collect()
                },
            )
        })
    }

    fn with_keys<'a>(
        &self,
        outlines: Vec<Outline<'a>>,
        decoding: Decoding<'_>,
    ) -> Vec<Result<(&'a Parts, Inputs), Verdict>> {
        let mut distinct = IndexSet::new();
        let places: Vec<Vec<_>> = outlines
            .iter()
            .map(|outline| outline.keys.iter().map(|&key| distinct.insert_full(key).0).collect())
            .collect();
        let resolved = self.keys.resolve(&self.program, &Vec::from_iter(distinct), decoding);
        let mut of_keys = HashMap::new();
        let inputs = |(Outline { record, shape, .. }, places): (Outline<'a>, Vec<usize>)| {
            let key = |(entry, &place): (usize, &usize)| {
                resolved[place].clone().map_err(|flaw| flaw.verdict(&key_field(record, entry)))
            };
            let keys = places.iter().enumerate().map(key).collect::<Result<_, _>>()?;
            let mut inputs = Inputs {
                shape,
                keys,
                subject: Vec::new(),
                signature: Vec::new(),
                of_keys: Arc::default(),
                of_presence: Vec::new(),
            };
            // The outlines were all alive at once, so no two of their shapes have one address.
            let known = of_keys.entry((Arc::as_ptr(&inputs.shape), places));
            let known = known
                .or_insert_with(|| Arc::from(inputs.shape.tape.run(Stage::Keys, &[], &inputs)));
            inputs.of_keys = Arc::clone(known);
            Ok((record, inputs))
        };
        outlines.into_iter().zip(places).map(inputs).collect()
    }
}

fn subject_verdict(shape: &Shape, (place, flaw): (usize, Flaw)) -> Verdict {
    let of_context =
        shape.context.values().flatten().map(|field| (field, "context", Reason::ContextEncoding));
    let mut fields = of_context
        .chain(shape.message.iter().map(|field| (field, "message", Reason::MessageEncoding)));
    let (field, holder, reason) = fields.nth(place).expect("a field for each piece");
    flaw.verdict(holder, field, [reason; 4])
}

/// The values that were sent, with the identity for each that was not.
fn signature_values(
    inputs: &Inputs,
    sent: Result<Vec<Value>, (usize, Flaw)>,
) -> Result<Vec<Value>, Verdict> {
    let verdict = |(place, flaw): (usize, Flaw)| {
        flaw.verdict(
            "signature",
            inputs.sent_fields().nth(place).expect("a field for each piece"),
            OF_SIGNATURE,
        )
    };
    let (mut sent, mut identities) = (sent.map_err(verdict)?.into_iter(), HashMap::new());
    let value = |(field, is_sent): (&Field, bool)| match is_sent {
        true => sent.next().expect("a value for each field"),
        false => {
            identities.entry(field.ty).or_insert_with(|| Data::identity(field.ty).public()).clone()
        }
    };
    Ok(inputs.signature_fields().map(value).collect())
}
