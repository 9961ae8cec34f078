//! ECC-DAA's two signers as two parties: a small principal with the secret, and its host.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use sigsieve_arith::bls12_381::G1;

use crate::context::Base;
use crate::curves::{Elements, Fr};
use crate::error::{Error, ErrorKind, Result, ensure};
use crate::schemes::ecdaa::{self, Daa, Member, Native};
use crate::secret::{Wiped, mark_public, wiping_stack};
use crate::wire::{Reader, Sink, writer};
use crate::{
    Context, Feature, GroupKey, Item, Kind, MemberKey, SecretBytes, SignatureList, Suite, Update,
    Verifier, Weak,
};

const SUITE: Suite = Suite::Ecdaa;

/// The half of a member key that holds the secret. It needs no pairing to sign, and no update.
pub struct Principal {
    group: GroupKey,
    /// Boxed, so that moves leave no copies.
    signer: Box<ecdaa::Principal<Native>>,
}

/// The half that holds the credential. It cannot sign alone, but it knows who signs.
pub struct Assistant {
    group: GroupKey,
    signer: Box<ecdaa::Assistant<Native>>,
}

/// A signature that waits for the principal's reply.
pub struct PendingSignature {
    verifier: Verifier,
    message: Vec<u8>,
    context: Context,
    base: Base,
    randomised: SecretBytes,
}

fn daa(group: &GroupKey) -> Result<Arc<Daa<Native>>> {
    let mechanism: Arc<dyn Any + Send + Sync> = group.mechanism().clone();
    mechanism.downcast().map_err(|_| group.suite().lacks(Feature::SplitSigner))
}

impl MemberKey {
    /// The two halves of this key ([`Feature::SplitSigner`]). Join and split where the principal is.
    pub fn split(&self) -> Result<(Principal, Assistant)> {
        let group = self.group();
        wiping_stack(|| {
            let Member { principal, assistant } = Member::read(daa(group)?, &self.secret)?;
            let principal = Principal { group: group.clone(), signer: principal.into() };
            Ok((principal, Assistant { group: group.clone(), signer: assistant.into() }))
        })
    }
}

impl Principal {
    /// Answers a request of [`Assistant::begin`]. It signs whatever message the request holds.
    pub fn sign(&self, request: &[u8]) -> Result<Vec<u8>> {
        wiping_stack(|| {
            let (l, summary, base, message, list) =
                Kind::PrincipalRequest.open_for(SUITE, request, |reader| {
                    let ([l], summary) =
                        (reader.scalars::<Fr, 1>(["l"])?, reader.string("the summary")?);
                    let (base, message) = (Base::read(reader)?, reader.string("the message")?);
                    Ok((l, summary, base, message, reader.rest()))
                })?;
            ensure(base != Base::Absent, ErrorKind::Encoding, "the request has no base")?;
            let list = (!list.is_empty())
                .then(|| SignatureList::from_bytes(list, &self.group))
                .transpose()?;
            let committed = self.signer.commit(l);
            let linking = self.signer.link(&committed, &base)?;
            let reply = self.signer.respond(
                &committed.fixed(&linking),
                summary,
                &base,
                message,
                list.as_ref(),
            )?;
            Ok(Kind::PrincipalReply.seal(SUITE, &reply).to_vec())
        })
    }

    /// The encoding.
    pub fn to_bytes(&self) -> SecretBytes {
        let (f, b) = &self.signer.secret.0;
        let body = writer().string(self.group.as_bytes());
        wiping_stack(|| Kind::PrincipalKey.seal(SUITE, &body.scalars(&[*f]).points::<G1>(&[*b])))
    }

    /// Reads a key.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        wiping_stack(|| {
            Kind::PrincipalKey.open_for(SUITE, bytes, |reader| {
                let group = GroupKey::read(reader, SUITE, Weak::Refuse)?;
                let secret =
                    Wiped((reader.scalars::<Fr, 1>(["f"])?[0], reader.points::<G1, 1>(["B"])?[0]));
                Ok(Self { signer: ecdaa::Principal { group: daa(&group)?, secret }.into(), group })
            })
        })
    }
}

impl Assistant {
    /// The group key under which its signatures verify.
    pub fn group(&self) -> &GroupKey {
        &self.group
    }

    /// Starts a signature, and returns the request for [`Principal::sign`]. Whoever sees the request
    /// can trace the signature.
    pub fn begin(
        &self,
        message: &[u8],
        context: &Context,
    ) -> Result<(PendingSignature, SecretBytes)> {
        context.check(&self.group)?;
        let base = context.fresh_base(SUITE)?;
        let (request, randomised) = wiping_stack(|| {
            let (l, randomised) = self.signer.randomise();
            (writer().scalars(&[l]), writer().points::<G1>(&randomised))
        });
        let request = base.write(request.string(&self.signer.summary(&randomised, context)));
        let list = context.signature_list.as_ref().map_or(&[][..], SignatureList::as_bytes);
        let request = Kind::PrincipalRequest.seal(SUITE, &request.string(message).fixed(list));
        let (verifier, context) = (Verifier::new(&self.group), context.clone());
        Ok((
            PendingSignature { verifier, message: message.into(), context, base, randomised },
            request,
        ))
    }

    /// This half in the next epoch.
    pub fn updated(&self, update: &Update) -> Result<Self> {
        let (next, notice) = update.apply(&self.group)?;
        let credential = wiping_stack(|| self.signer.updated(notice))?;
        Reader::whole(&credential, "credential", |reader| Self::read(next, reader))
    }

    fn read(group: GroupKey, reader: &mut Reader<'_>) -> Result<Self> {
        wiping_stack(|| {
            Ok(Self { signer: ecdaa::Assistant::read(daa(&group)?, reader)?.into(), group })
        })
    }

    /// The encoding.
    pub fn to_bytes(&self) -> SecretBytes {
        let body = writer().string(self.group.as_bytes()).points::<G1>(&self.signer.credential.0);
        Kind::AssistantKey.seal(SUITE, &body)
    }

    /// Reads a key, and checks its credential.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Kind::AssistantKey.open_for(SUITE, bytes, |reader| {
            Self::read(GroupKey::read(reader, SUITE, Weak::Refuse)?, reader)
        })
    }
}

impl PendingSignature {
    /// The signature, which has been verified, since the reply may be to another request.
    pub fn finish(self, reply: &[u8]) -> Result<Vec<u8>> {
        let reply = Kind::PrincipalReply.open_for(SUITE, reply, |reader| Ok(reader.rest()))?;
        let rest = ecdaa::Assistant::<Native>::assemble(&self.randomised, reply)?;
        let mut signature = [self.base.prefix(), &rest].concat();
        mark_public(&mut signature[..]);
        match self.verifier.verify(Item::new(&self.message, &signature, &self.context)) {
            Ok(_) => Ok(signature),
            Err(_) => Err(Error::new(
                ErrorKind::Invalid,
                "the principal's reply does not fit the request",
            )),
        }
    }
}

impl fmt::Debug for Principal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Principal({:?})", self.group)
    }
}

impl fmt::Debug for Assistant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Assistant({:?})", self.group)
    }
}

impl fmt::Debug for PendingSignature {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "PendingSignature({:?})", self.verifier.group())
    }
}
