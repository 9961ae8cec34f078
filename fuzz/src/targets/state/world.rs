//! A group of each suite, with one value of every kind that its life cycle has.

use std::collections::BTreeMap;
use std::fs;
use std::sync::LazyLock;

use sigsieve::group::*;

use crate::files;

pub const MESSAGE: &[u8] = b"a message";

/// Each scheme, the RSA ones with their smallest set.
const SUITES: [Suite; 8] = [
    Suite::Bbs04,
    Suite::Bbs04Compact,
    Suite::Bs04,
    Suite::Bs04Compact,
    Suite::Ecdaa,
    Suite::EcdaaBnP256,
    Suite::Canard1024,
    Suite::Isshiki1024,
];

pub static WORLDS: LazyLock<[World; 8]> = LazyLock::new(|| SUITES.map(World::open));

/// Ann and Bo are members, and Cy is joining. The names are those that [`Maker`] gives.
pub struct World {
    pub values: BTreeMap<String, Vec<u8>>,
    pub issuer: IssuerKey,
    pub member: MemberKey,
    pub verified: Verified,
}

impl World {
    fn open(suite: Suite) -> Self {
        let fill = |folder: &std::path::Path| {
            let values = Maker::values(suite).expect("an honest life cycle");
            fs::write(folder.join("values.json"), serde_json::to_vec(&values).unwrap()).unwrap();
        };
        let file = fs::read(files::fixture(suite.name(), fill).join("values.json")).unwrap();
        let values: BTreeMap<String, Vec<u8>> = serde_json::from_slice(&file).unwrap();
        let issuer = IssuerKey::from_bytes(&values["issuer"], Weak::Allow).unwrap();
        let member = MemberKey::from_bytes(&values["member"], Weak::Allow).unwrap();
        let verified = verify(issuer.group(), &values["signature"]).unwrap();
        Self { values, issuer, member, verified }
    }

    pub fn group(&self) -> &GroupKey {
        self.issuer.group()
    }

    pub fn register(&self) -> MemoryRegister {
        MemoryRegister::from_bytes(&self.values["register"], self.group().suite()).unwrap()
    }
}

pub fn verify(group: &GroupKey, signature: &[u8]) -> Option<Verified> {
    Verifier::new(group).verify(Item::new(MESSAGE, signature, &Context::new())).ok()
}

#[derive(Default)]
struct Maker(BTreeMap<String, Vec<u8>>);

impl Maker {
    fn keep(&mut self, name: &str, value: impl AsRef<[u8]>) {
        self.0.insert(name.into(), value.as_ref().into());
    }

    fn values(suite: Suite) -> Result<BTreeMap<String, Vec<u8>>, Error> {
        let (mut this, context) = (Self::default(), Context::new());
        let opener = OpenerKey::generate(suite, Weak::Allow).ok();
        let public = opener.as_ref().map(OpenerKey::public_key);
        let mut issuer = IssuerKey::generate(suite, public.as_deref(), Weak::Allow)?;
        let (group, mut register) = (issuer.group().clone(), MemoryRegister::default());
        let ann = issuer.enrol_locally("ann", &mut register)?;
        let bo = issuer.enrol_locally("bo", &mut register)?;
        let signature = ann.sign(MESSAGE, &context)?;
        let of_bo = verify(&group, &bo.sign(MESSAGE, &context)?).unwrap();

        this.keep("group", group.as_bytes());
        this.keep("issuer", issuer.to_bytes());
        this.keep("member", ann.to_bytes());
        this.keep("signature", &signature);
        this.keep("register", register.to_bytes(suite));
        this.keep("entry", register.get(Table::Members, b"ann")?.unwrap());
        this.join(&issuer, &mut MemoryRegister::from_bytes(&register.to_bytes(suite), suite)?)?;
        if let Some(opener) = opener {
            this.keep("opener", opener.to_bytes());
            this.keep("opener's public key", opener.public_key());
            let opening = opener.open(&verify(&group, &signature).unwrap(), &register)?;
            opening.evidence.into_iter().for_each(|evidence| this.keep("evidence", evidence));
        }
        for (name, token) in
            [("token full", ann.full_token(&context)), ("token partial", ann.partial_token())]
        {
            token.into_iter().for_each(|token| this.keep(name, token.into_bytes()));
        }
        if let Ok((principal, assistant)) = ann.split() {
            let (_, request) = assistant.begin(MESSAGE, &context)?;
            this.keep("principal", principal.to_bytes());
            this.keep("assistant", assistant.to_bytes());
            this.keep("reply to assistant", principal.sign(&request)?);
            this.keep("request to principal", request);
        }
        let mut list = RevocationList::new(&group);
        if suite.has(Feature::Trace) {
            issuer.revoke_into("bo", &mut register, &mut list)?;
        } else if suite.has(Feature::KeyList) {
            list.add_key(&group, &bo)?;
        }
        this.keep("revocation list", list.to_bytes());
        if let Ok(list) = issuer.revoke_signature(None, &of_bo) {
            this.keep("signature list", list.as_bytes());
        }
        if let Ok(update) = issuer.revoke("bo", &mut register) {
            this.keep("update", update.as_bytes());
        }
        Ok(this.0)
    }

    /// In each round the issuer, in the state `admission N`, takes `request N`. The member, in the
    /// state `applicant N`, takes `reply N`.
    fn join(&mut self, issuer: &IssuerKey, register: &mut MemoryRegister) -> Result<(), Error> {
        let (mut admission, invitation) = issuer.invite("cy", register)?;
        let (mut applicant, mut request) = Applicant::start(issuer.group(), &invitation)?;
        self.keep("invitation", invitation);
        for round in 0.. {
            self.keep(&format!("admission {round}"), admission.to_bytes());
            self.keep(&format!("applicant {round}"), applicant.to_bytes());
            self.keep(&format!("request {round}"), &request);
            let (next, reply) = issuer.admit(admission, &request, register)?;
            self.keep(&format!("reply {round}"), &reply);
            let (Some(next), Progress::Reply(waiting, answer)) = (next, applicant.proceed(&reply)?)
            else {
                break;
            };
            (admission, applicant, request) = (next, waiting, answer);
        }
        Ok(())
    }
}
