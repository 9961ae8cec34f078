//! The draft's six ciphersuites.

/// Where signatures live. Keys live in the other group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SignatureGroup {
    /// The draft's minimal-signature-size variant.
    G1,
    /// Its minimal-pubkey-size variant.
    G2,
}

/// How aggregates are kept safe from rogue keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Defence {
    /// The messages of an aggregate are distinct.
    Basic,
    /// Each message is prefixed with its key.
    Augmented,
    /// Keys that share a message have proofs of possession.
    Possession,
}

/// A ciphersuite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Suite {
    /// The name of the scheme in records.
    pub name: &'static str,
    /// The signatures' group.
    pub group: SignatureGroup,
    /// The rule for aggregates.
    pub defence: Defence,
}

impl Suite {
    /// Every suite.
    pub const ALL: [Self; 6] = {
        use {Defence::*, SignatureGroup::*};
        [
            Self { name: "bls-g1-basic", group: G1, defence: Basic },
            Self { name: "bls-g1-aug", group: G1, defence: Augmented },
            Self { name: "bls-g1-pop", group: G1, defence: Possession },
            Self { name: "bls-g2-basic", group: G2, defence: Basic },
            Self { name: "bls-g2-aug", group: G2, defence: Augmented },
            Self { name: "bls-g2-pop", group: G2, defence: Possession },
        ]
    };

    /// The standard domain separation tag of signatures.
    pub fn tag(self) -> String {
        self.tag_for("SIG")
    }

    /// The standard tag of proofs of possession, if the suite has them.
    pub fn possession_tag(self) -> Option<String> {
        (self.defence == Defence::Possession).then(|| self.tag_for("POP"))
    }

    fn tag_for(self, purpose: &str) -> String {
        let group = match self.group {
            SignatureGroup::G1 => "G1",
            SignatureGroup::G2 => "G2",
        };
        let defence = match self.defence {
            Defence::Basic => "NUL",
            Defence::Augmented => "AUG",
            Defence::Possession => "POP",
        };
        format!("BLS_{purpose}_BLS12381{group}_XMD:SHA-256_SSWU_RO_{defence}_")
    }

    /// One line for people.
    pub fn description(self) -> String {
        let sizes = match self.group {
            SignatureGroup::G1 => "48-byte signatures, 96-byte keys",
            SignatureGroup::G2 => "96-byte signatures, 48-byte keys",
        };
        let defence = match self.defence {
            Defence::Basic => "distinct messages in an aggregate",
            Defence::Augmented => "each message prefixed with its key",
            Defence::Possession => "proofs of possession",
        };
        format!("BLS on BLS12-381: {sizes}, {defence}")
    }
}
