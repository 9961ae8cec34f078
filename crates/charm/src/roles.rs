//! The role of each input of the verifier, by where it comes from.

use indexmap::IndexMap;
use sigsieve_sdl::{Diagnostic, Result, Type};

use crate::names::Names;
use crate::program::{Kind, Program, Stage, Var};
use crate::quoting::unknown_name;
use crate::types::Types;
use crate::{Options, Role};

pub(crate) struct Roles {
    pub(crate) inputs: IndexMap<Var, Role>,
    /// Whether a batch has one public key, or one ring of them.
    pub(crate) one_signer: bool,
    /// Whether keys are of use only under a setup that they share.
    pub(crate) has_authority: bool,
}

impl Roles {
    /// A key holds no text, so a text that is said to be of a key is in the context too.
    pub(crate) fn is_in_context(&self, input: Var, types: &Types) -> bool {
        match self.inputs[&input] {
            Role::Constant | Role::Public => types.of_variable(input) == Some(Type::Str),
            role => role == Role::Context,
        }
    }

    pub(crate) fn infer(
        program: &Program,
        names: &Names,
        types: &Types,
        options: &Options,
    ) -> Result<Self> {
        let verifier = program.verifier();
        let is_text = |input: Var| types.of_variable(input) == Some(Type::Str);
        let stated = |input: Var| options.roles.get(&names[input]).copied();
        let mut roles: IndexMap<_, _> = verifier
            .inputs
            .iter()
            .map(|&input| (input, stated(input).or(by_origin(program, input, is_text(input)))))
            .collect();

        // What is signed need not be called a message.
        let signed: Vec<_> = roles
            .iter()
            .filter(|&(&input, role)| role.is_none() && program[input].stage == Stage::Sign)
            .map(|(&input, _)| input)
            .collect();
        if let ([only], false) =
            (&signed[..], roles.values().any(|&role| role == Some(Role::Message)))
        {
            roles[only] = Some(Role::Message);
        }
        let settle = |(input, role): (Var, Option<Role>)| match role
            .or(is_text(input).then_some(Role::Context))
        {
            None | Some(Role::Secret) => {
                let name = &names[input];
                let message = format!(
                    "nothing says whether `{name}` is of the key, the message or the signature"
                );
                Err(Diagnostic::error(program[input].span, message)
                    .help(format!("state it, as in --role {name}=public")))
            }
            Some(Role::Constant | Role::Public) if is_text(input) && stated(input).is_none() => {
                let name = &names[input];
                Err(Diagnostic::error(program[input].span, format!("`{name}` is a text of the key, and a key holds none"))
.help(format!("with --role {name}=context each record states it; pin it with --context then, since --key does not")))
            }
            Some(role) => Ok((input, role)),
        };
        let mut inputs = roles.into_iter().map(settle).collect::<Result<IndexMap<_, _>>>()?;
        if !inputs.values().any(|&role| role == Role::Signature) {
            return Err(Diagnostic::error(verifier.span, "this reads no signature")
                .help("say which parameter holds it, as in --role s=signature"));
        }
        keep_one_message(&mut inputs, names, is_text);
        check_stated(program, names, options)?;

        let keygen = program.function(Stage::Keygen).map_or(&[][..], |keygen| &keygen.inputs);
        let is_of_identities = keygen.iter().any(|&input| is_text(input));
        let has_master_key = keygen
            .iter()
            .any(|input| program[*input].stage == Stage::Setup && !inputs.contains_key(input));
        Ok(Self {
            one_signer: options.one_signer.unwrap_or(!is_of_identities),
            has_authority: program.function(Stage::Setup).is_some()
                && (is_of_identities && has_master_key || program.ring.is_some()),
            inputs,
        })
    }
}

fn by_origin(program: &Program, input: Var, is_text: bool) -> Option<Role> {
    match (&program[input].kind, program[input].stage) {
        (Kind::Given { role: Some(role), .. }, _) => Some(*role),
        (_, Stage::Sign | Stage::Verify) if program.of_keys.contains(&input) => Some(Role::Public),
        (Kind::Given { .. }, Stage::Sign | Stage::Verify) => None,
        (Kind::Given { .. }, _) if is_text && !program.of_keys.contains(&input) => {
            Some(Role::Context)
        }
        (_, Stage::Load | Stage::Setup) => Some(Role::Constant),
        (_, Stage::Keygen) => Some(Role::Public),
        _ => Some(Role::Signature),
    }
}

/// A record has one text as its message. Further parts of it go to its context, by name.
fn keep_one_message(
    inputs: &mut IndexMap<Var, Role>,
    names: &Names,
    is_text: impl Fn(Var) -> bool,
) {
    let is_body = |input: Var| {
        let name = names[input].trim_end_matches('_');
        matches!(name, "str" | "text" | "body") || Role::by_custom(name) == Some(Role::Message)
    };
    let texts = inputs.iter().filter(|&(&input, &role)| role == Role::Message && is_text(input));
    let Some(body) = texts.map(|(&input, _)| input).min_by_key(|&input| !is_body(input)) else {
        return;
    };
    for (_, role) in
        inputs.iter_mut().filter(|(input, role)| **role == Role::Message && **input != body)
    {
        *role = Role::Context;
    }
}

fn check_stated(program: &Program, names: &Names, options: &Options) -> Result<()> {
    let inputs = program.verifier().inputs.iter().map(|&input| &names[input]);
    let known = inputs.chain(program.parameters.iter().map(|name| &**name));
    let unknown = options.roles.keys().find(|name| known.clone().all(|known| known != *name));
    unknown.map_or(Ok(()), |name| Err(unknown_name("--role", name, known)))
}
