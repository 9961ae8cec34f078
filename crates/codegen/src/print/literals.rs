//! Types, and users' text, as each language writes them. No text can leave its literal or comment.

use sigsieve_sdl::Type;

use crate::Language::{self, Cpp, Python, Rust};
use crate::tree::Ty;

impl Language {
    pub(super) fn choose<T>(self, [rust, python, cpp]: [T; 3]) -> T {
        match self {
            Rust => rust,
            Python => python,
            Cpp => cpp,
        }
    }

    pub(super) fn ty(self, ty: &Ty) -> String {
        let list = |members: &[Ty]| {
            members.iter().map(|member| self.ty(member)).collect::<Vec<_>>().join(", ")
        };
        match (ty, self) {
            (Ty::One(Type::Bool), _) => "bool".into(),
            (Ty::One(Type::Int) | Ty::Unknown, Python) => "int".into(),
            (Ty::Unknown, _) => "Int".into(),
            (Ty::One(Type::Zr), Rust) => "Zr".into(),
            (Ty::One(Type::Gt), Rust) => "Gt".into(),
            (Ty::One(ty), _) => ty.name().into(),
            (Ty::List(member), Python) => format!("Sequence[{}]", self.ty(member)),
            (Ty::List(member), _) => format!("List<{}>", self.ty(member)),
            (Ty::Tuple(members), Rust) => {
                format!("({}{})", list(members), if members.len() == 1 { "," } else { "" })
            }
            (Ty::Tuple(members), Python) if members.is_empty() => "None".into(),
            (Ty::Tuple(members), Python) => format!("tuple[{}]", list(members)),
            (Ty::Tuple(members), Cpp) => format!("std::tuple<{}>", list(members)),
            (Ty::Named("Indices" | "Report"), Python) => "list[int]".into(),
            (Ty::Named("Indices"), Cpp) => "CharmListInt".into(),
            (Ty::Named("Report"), Cpp) => "bool".into(),
            (Ty::Named(name), _) => (*name).into(),
        }
    }

    pub(super) fn integer(self, value: i128) -> String {
        match self {
            _ if value.unsigned_abs() < 1 << 15 => value.to_string(),
            Rust => format!("{value}_i128"),
            Python => value.to_string(),
            Cpp if value.unsigned_abs() < 1 << 63 => format!("Int({value})"),
            Cpp => format!("wide({}, {}u)", value >> 64, value as u64),
        }
    }

    /// The literal of a text's bytes.
    pub(super) fn bytes(self, text: &str) -> String {
        let escaped = |byte: u8| match self {
            _ if is_plain(byte.into()) => char::from(byte).into(),
            Cpp => format!("\\{byte:03o}"),
            _ => format!("\\x{byte:02x}"),
        };
        let inside: String = text.bytes().map(escaped).collect();
        if self == Cpp { format!("\"{inside}\"s") } else { format!("b\"{inside}\"") }
    }
}

/// In C++, question marks can make a trigraph.
fn is_plain(character: char) -> bool {
    matches!(character, ' '..='~') && !"\"\\?".contains(character)
}

/// A text for people, which is the same within quotes and in a comment of any of the languages.
pub(super) fn plain(text: &str) -> String {
    text.chars()
        .map(|sign| {
            if is_plain(sign) {
                sign
            } else if sign == '"' {
                '\''
            } else {
                ' '
            }
        })
        .collect()
}

/// A basic string of TOML.
pub(super) fn toml(text: &str) -> String {
    let escaped = |sign: char| {
        if sign.is_control() || "\"\\".contains(sign) {
            format!("\\u{:04x}", sign as u32)
        } else {
            sign.into()
        }
    };
    format!("\"{}\"", text.chars().map(escaped).collect::<String>())
}
