//! Which name in a record or a header stands for which field.

use crate::Options;

macro_rules! fields {
    ($($field:ident: $name:literal $(| $alias:literal)*,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        pub(crate) enum Field {
            $($field,)*
        }

        pub(crate) const NAMES: &[&str] = &[$($name),*];

        impl Field {
            #[inline]
            fn usually_named(name: &str) -> Option<Self> {
                match name {
                    $($name $(| $alias)* => Some(Self::$field),)*
                    _ => None,
                }
            }
        }
    };
}

fields! {
    Id: "id",
    Scheme: "scheme",
    Key: "key" | "pubkey" | "public_key" | "publickey" | "publicKey" | "pub_key" | "from_bls_pubkey",
    Keys: "keys" | "pubkeys" | "public_keys",
    KeyId: "key_id",
    Message: "message" | "msg",
    Text: "text",
    Digest: "digest",
    Messages: "messages",
    Signature: "signature" | "sig",
    Context: "context",
    Recovery: "recovery",
    Point: "point",
    // From here on, the fields are those of presets.
    WithdrawalCredentials: "withdrawal_credentials",
    Amount: "amount",
    ValidatorIndex: "validator_index",
    ToExecutionAddress: "to_execution_address",
    Round: "round",
    PreviousSignature: "previous_signature",
    Randomness: "randomness",
}

impl Field {
    pub(crate) fn name(self) -> &'static str {
        NAMES[self as usize]
    }
}

/// A heading as it is compared: in lower case, with `_` for the spaces and dashes inside it.
pub(crate) fn normalise(heading: &str) -> String {
    let words = heading.split(|character: char| {
        character.is_whitespace() || matches!(character, '-' | '\u{feff}')
    });
    words
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
        .trim_matches('"')
        .to_lowercase()
}

impl Options {
    /// Reads `field` from the column or member `name`, and from no other.
    pub fn map_column(&mut self, field: &str, name: &str) -> Result<(), String> {
        let unknown = || format!("there is no such field; the fields are {}", NAMES.join(", "));
        let field = Field::usually_named(field).ok_or_else(unknown)?;
        if self
            .columns
            .iter()
            .any(|known| known.0 == field || normalise(&known.1) == normalise(name))
        {
            return Err("a field can come from one column, and a column can give one field".into());
        }
        self.columns.push((field, name.into()));
        Ok(())
    }

    /// The field of a JSON member.
    #[inline]
    pub(crate) fn field_of(&self, name: &str) -> Option<Field> {
        self.field(name, |mapped| mapped == name)
    }

    /// The field of a table's column.
    pub(crate) fn field_under(&self, heading: &str) -> Option<Field> {
        let name = normalise(heading);
        self.field(&name, |mapped| normalise(mapped) == name)
    }

    #[inline]
    fn field(&self, name: &str, matches: impl Fn(&str) -> bool) -> Option<Field> {
        if let Some(&(field, _)) = self.columns.iter().find(|(_, mapped)| matches(mapped)) {
            return Some(field);
        }
        let field = Field::usually_named(name)?;
        let is_elsewhere = self.columns.iter().any(|&(mapped, _)| mapped == field);
        (!is_elsewhere && (field <= Field::Point || self.preset.is_some())).then_some(field)
    }
}
