//! The schemes: a curve and a hash.

use std::sync::LazyLock;

use spki::ObjectIdentifier;

use crate::Hash;

macro_rules! curves {
    ($($name:ident: $code:literal, $title:literal, $oid:literal;)*) => {
        /// A curve of the standards.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Curve {
            $(#[doc = $title] $name,)*
        }

        impl Curve {
            /// Every curve, in the order of `as usize`.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            fn code(self) -> &'static str {
                [$($code),*][self as usize]
            }

            /// The standards' name.
            pub fn title(self) -> &'static str {
                [$($title),*][self as usize]
            }

            pub(crate) fn oid(self) -> ObjectIdentifier {
                (const { [$(ObjectIdentifier::new_unwrap($oid)),*] })[self as usize]
            }
        }

        /// Evaluates the expression with `$type` as the arithmetic of the curve.
        macro_rules! with_curve {
            ($curve:expr, $type:ident => $body:expr) => {
                match $curve {
                    $($crate::Curve::$name => {
                        type $type = sigsieve_arith::dsa::curves::$name;
                        $body
                    })*
                }
            };
        }
    };
}

curves! {
    P192: "p192", "P-192", "1.2.840.10045.3.1.1";
    P224: "p224", "P-224", "1.3.132.0.33";
    P256: "p256", "P-256", "1.2.840.10045.3.1.7";
    P384: "p384", "P-384", "1.3.132.0.34";
    P521: "p521", "P-521", "1.3.132.0.35";
    Secp256k1: "secp256k1", "secp256k1", "1.3.132.0.10";
    K163: "k163", "K-163", "1.3.132.0.1";
    K233: "k233", "K-233", "1.3.132.0.26";
    K283: "k283", "K-283", "1.3.132.0.16";
    K409: "k409", "K-409", "1.3.132.0.36";
    K571: "k571", "K-571", "1.3.132.0.38";
}

impl Curve {
    /// Whether this follows Bitcoin and Ethereum in what it writes: compressed keys and a low `s`.
    pub(crate) fn is_of_ledgers(self) -> bool {
        self == Self::Secp256k1
    }
}

/// One scheme.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Suite {
    /// Its curve.
    pub curve: Curve,
    /// Its hash.
    pub hash: Hash,
}

impl Suite {
    /// Every scheme.
    pub fn all() -> impl Iterator<Item = Self> {
        Curve::ALL.iter().flat_map(|&curve| Hash::ALL.iter().map(move |&hash| Self { curve, hash }))
    }

    /// The scheme of this name.
    pub fn named(name: &str) -> Option<Self> {
        let (curve, hash) = name.strip_prefix("ecdsa-")?.split_once('-')?;
        let curve = *Curve::ALL.iter().find(|known| known.code() == curve)?;
        Some(Self { curve, hash: *Hash::ALL.iter().find(|known| known.code() == hash)? })
    }

    /// `ecdsa-CURVE-HASH`.
    pub fn name(self) -> &'static str {
        static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
            let name = |Suite { curve, hash }| format!("ecdsa-{}-{}", curve.code(), hash.code());
            Suite::all().map(name).collect()
        });
        &NAMES[self.curve as usize * Hash::ALL.len() + self.hash as usize]
    }

    /// How all names are formed.
    pub fn name_pattern() -> String {
        let curves: Vec<_> = Curve::ALL.iter().map(|curve| curve.code()).collect();
        let hashes: Vec<_> = Hash::ALL.iter().map(|hash| hash.code()).collect();
        format!("ecdsa-{{{}}}-{{{}}}", curves.join(","), hashes.join(","))
    }

    /// One line for people.
    pub fn description(self) -> String {
        let weak = if self.is_weak() { "; weak" } else { "" };
        let signing =
            if crate::Secret::is_supported(self.curve) { "" } else { "; verification only" };
        format!("ECDSA on {} with {}{weak}{signing}", self.curve.title(), self.hash.title())
    }

    /// Whether it has less than 112 bits of strength.
    pub fn is_weak(self) -> bool {
        matches!(self.curve, Curve::P192 | Curve::K163) || self.hash == Hash::Sha1
    }
}
