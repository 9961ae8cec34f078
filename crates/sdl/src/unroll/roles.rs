//! An input's role, and so where a record holds it.

use std::collections::{HashMap, HashSet};

use crate::description::Role;
use crate::{Description, Type};

/// Where a record holds an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// At the start of every key, so that pinning a key pins it too.
    Parameters,
    /// In the rest of a key.
    Key,
    /// In `signature`.
    Signature,
    /// In `message` or `messages`.
    Message,
    /// In `context`, under its name.
    Context,
}

/// What all elements of one variable have in common.
#[derive(Clone)]
pub(super) struct Origin {
    pub(super) ty: Option<Type>,
    pub(super) role: Option<Role>,
    pub(super) is_context: bool,
    /// Whether it is in a key. A name cannot then move its members out, to where nothing pins them.
    pub(super) is_of_key: bool,
    pub(super) rank: [usize; 2],
}

/// A role of a tuple is that of its members. What a constant is derived from, and the text that a
/// message is, has that role too, unless it has its own.
pub(super) fn roles(scheme: &Description) -> HashMap<String, (Vec<Role>, usize)> {
    let mut roles: HashMap<String, (Vec<Role>, usize)> = HashMap::new();
    let mut seen = HashSet::new();
    for (role, word) in scheme.roles.iter().filter(|(role, word)| seen.insert((*role, &word.text)))
    {
        let members =
            scheme.typing.members(&word.text).unwrap_or_default().iter().map(|member| &member.0);
        let members =
            members.filter(|name| *role <= Role::Public || !scheme.typing.is_made_with_key(name));
        for name in [&word.text].into_iter().chain(members) {
            let rank = roles.len();
            roles.entry(name.clone()).or_insert((Vec::new(), rank)).0.push(*role);
        }
    }
    for role in [Role::Constant, Role::Message] {
        let mut derived: Vec<_> = scheme
            .roles
            .iter()
            .filter(|listed| listed.0 == role)
            .map(|(_, word)| &word.text)
            .collect();
        while let Some(name) = derived.pop() {
            for source in scheme.derived.get(name).into_iter().flatten() {
                let is_text = scheme.type_of(source) == Some(Type::Str);
                if !roles.contains_key(source) && (role == Role::Constant || is_text) {
                    roles.insert(source.clone(), (vec![role], roles.len()));
                    derived.push(source);
                }
            }
        }
    }
    roles
}

/// An input with no role is in the key unless signing gives it out, so that a pinned key fixes it.
pub(super) fn place(scheme: &Description, name: &str, origin: &Origin) -> Place {
    match (origin.role, origin.ty) {
        _ if origin.is_context => Place::Context,
        (Some(Role::Signature), _) => Place::Signature,
        (Some(Role::Message), _) | (None, Some(Type::Str)) => Place::Message,
        (_, Some(Type::Str)) => Place::Context,
        (Some(Role::Constant), _) => Place::Parameters,
        (None, _) if !origin.is_of_key && scheme.typing.is_signed(name) => Place::Signature,
        _ => Place::Key,
    }
}
