//! A scheme that is ready to run.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError};

use indexmap::IndexMap;
use sigsieve_engine::{Parts, Record};
use sigsieve_sdl::{Description, Diagnostic, Input, Name, Place, Span, Unrolled};

use crate::element::Value;
use crate::layout::{self, Field};
use crate::shape::Shape;

/// The list that sets a scheme's size, such as a ring, has at most this many entries,
const LONGEST_LIST: usize = 4096;
/// and fewer if its verifier would have more nodes than this, which take 100 MiB to compile.
const MOST_NODES: usize = 131_072;
/// The instructions of all sizes that are kept besides the usual one.
const KEPT_INSTRUCTIONS: usize = 50_000;
/// What a batch takes for each term of a claim, and for each element that it keeps.
const BYTES_FOR_EACH_PART: usize = 300;

/// The list of a record whose length is its size.
pub(crate) enum SizedBy {
    Keys,
    Messages,
    Context(Box<str>),
}

/// As the field is called in a verdict.
impl fmt::Display for SizedBy {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Keys => formatter.write_str("keys"),
            Self::Messages => formatter.write_str("messages"),
            Self::Context(name) => write!(formatter, "context.{name}"),
        }
    }
}

/// A description, with its formats and its compiled verifiers.
pub struct Program {
    /// What the file says.
    pub description: Description,
    /// The start of a key, and its rest. Neither depends on the size.
    pub(crate) parameters: Vec<Field>,
    pub(crate) key: Vec<Field>,
    /// The bytes of that start.
    pub(crate) parameter_bytes: usize,
    /// The bytes of a whole public key.
    pub key_bytes: usize,
    /// The tuples that the verifier or a check of keys unpacks, with the names of their members.
    pub tuples: IndexMap<String, Vec<String>>,
    /// What the checks of a key are given and do not use.
    unused_in_key: Vec<Name>,
    pub(crate) usual: Arc<Shape>,
    pub(crate) sized_by: Option<SizedBy>,
    /// The size that the file states, if records set it.
    pub usual_size: Option<usize>,
    /// The greatest size that a record may set.
    pub longest_list: usize,
    /// How often a batch may hold each byte of a record.
    copies: usize,
    /// What else it holds for a record of the usual size.
    usual_bytes: usize,
    sizes: Mutex<HashMap<usize, Result<Arc<Shape>, String>>>,
}

impl Program {
    /// Compiles the verifier at the size that the file states.
    pub fn new(description: Description) -> Result<Self, Diagnostic> {
        let verifier = sigsieve_sdl::Verifier::for_running(&description, None)?;
        let checks = verifier.unrolled.key_check(&description)?;
        let error =
            |message| Diagnostic::error(Span::default(), message).within(&description.source);
        let [parameters, key] = [Place::Parameters, Place::Key]
            .map(|place| key_fields(&description, &verifier.unrolled, &checks, place));
        let (parameters, key) = (parameters.map_err(error)?, key.map_err(error)?);
        let usual =
            Shape::new(&description, &verifier, None, [&parameters, &key]).map_err(error)?;
        let sized_by = match description.size.as_ref().map(|size| &*size.list) {
            None => None,
            Some("keys") => Some(SizedBy::Keys),
            Some(list) if !usual.lists_texts(list) => {
                let rule = "must be `keys`, or an input that is a list of Str";
                return Err(error(format!("the list that sets the size {rule}")));
            }
            Some(list) if usual.is_message(list) => Some(SizedBy::Messages),
            Some(list) => Some(SizedBy::Context(list.into())),
        };
        let is_made = |name: &&Arc<str>| {
            description.assigns("setup", name) || description.assigns("keygen", name)
        };
        if let Some(name) =
            usual.context.keys().filter(|name| description.is_listed_with_key(name)).find(is_made)
        {
            return Err(error(format!(
                "`{name}` is text, which a key cannot hold: hash it to a ZR, or list it under `context`"
            )));
        }
        let usual_size =
            description.size.as_ref().map(|size| description.parameters[&size.parameter] as usize);
        let stated = usual_size.unwrap_or(1).max(1);
        let longest_list = (MOST_NODES.saturating_mul(stated)
            / verifier.unrolled.circuit.ids().len())
        .min(LONGEST_LIST)
        .max(stated);
        Ok(Self {
            parameter_bytes: layout::length(&parameters),
            key_bytes: layout::length(parameters.iter().chain(&key)),
            sized_by,
            usual_size,
            longest_list,
            copies: usual.copies.iter().max().map_or(0, |most| *most).saturating_add(3),
            usual_bytes: usual.parts() * BYTES_FOR_EACH_PART,
            description,
            parameters,
            key,
            tuples: checks.tuples,
            unused_in_key: checks.unused,
            usual: usual.into(),
            sizes: Mutex::default(),
        })
    }

    /// Warnings and notes for whoever runs the scheme.
    pub fn remarks(&self) -> Vec<Diagnostic> {
        let unpinned = self.context_names().filter(|name| self.description.is_listed_with_key(name)).map(|name| {
            Diagnostic::warning(Span::default(), format!("`{name}` is text, so records hold it in their context, and pinning a key does not pin it"))
                .help(format!("pin it with --context {name}=VALUE; listing it under `context` as well says that this is meant"))
        });
        let found = sigsieve_sdl::disagreement(&self.description).into_iter().chain(unpinned);
        self.description
            .remarks
            .iter()
            .cloned()
            .chain(found.map(|remark| remark.within(&self.description.source)))
            .collect()
    }

    /// The scheme's name.
    pub fn name(&self) -> &str {
        &self.description.name
    }

    /// Whether a record has a message for each key, so that signers can add to it.
    pub fn has_aggregates(&self) -> bool {
        self.description.lists_keys()
            && self.usual.message.first().is_some_and(|field| !field.name.indices.is_empty())
    }

    /// The inputs that a record's context holds.
    pub(crate) fn context_names(&self) -> impl Iterator<Item = &str> {
        self.usual.context.keys().map(|name| &**name)
    }

    /// An upper estimate of the memory that a record takes in a batch, besides its own.
    pub fn footprint(&self, record: &Record) -> usize {
        let parts = Parts::of(record);
        let lists = parts
            .context
            .iter()
            .flat_map(|context| context.values.values())
            .chain([&parts.keys, &parts.messages]);
        let longest =
            lists.map(|list| list.as_slice().len()).max().unwrap_or(0).min(self.longest_list);
        let scale = self.usual_size.map_or(1, |usual| longest.div_ceil(usual.max(1)).max(1));
        self.copies.saturating_mul(parts.bytes()).min(1 << 30) + scale * self.usual_bytes
    }

    /// The verifier for records of this size, or why there is none.
    pub(crate) fn shape(&self, size: Option<usize>) -> Result<Arc<Shape>, String> {
        let Some(size) = size.filter(|_| size != self.usual_size) else {
            return Ok(self.usual.clone());
        };
        // The lock is held while compiling, so that threads do not each take that memory.
        let mut sizes = self.sizes.lock().unwrap_or_else(PoisonError::into_inner);
        if !sizes.contains_key(&size)
            && sizes.values().flatten().map(|shape| shape.tape.len()).sum::<usize>()
                > KEPT_INSTRUCTIONS
        {
            sizes.retain(|_, shape| shape.is_err());
        }
        let compile = || {
            let verifier = sigsieve_sdl::Verifier::for_running(&self.description, Some(size))
                .map_err(|error| error.message().to_owned())?;
            Shape::new(&self.description, &verifier, Some(size), [&self.parameters, &self.key])
                .map(Arc::new)
        };
        sizes.entry(size).or_insert_with(compile).clone()
    }

    /// What a check of a key gets for a parameter.
    pub(crate) fn key_argument(&self, name: &str, values: [&[Value]; 2]) -> Value {
        let fields = self.parameters.iter().zip(values[0]).chain(self.key.iter().zip(values[1]));
        argument(name, &self.tuples, &self.unused_in_key, &|variable| {
            fields
                .clone()
                .filter(|(field, _)| &*field.name.variable == variable)
                .map(|(field, value)| (&field.name, value))
                .collect()
        })
    }
}

/// An input's name within its key, and which of the record's keys that is.
pub(crate) fn within_key(description: &Description, input: &Input) -> (Name, usize) {
    let mut name = input.name.clone();
    let entry = if input.place == Place::Key && description.lists_keys() {
        name.indices.remove(0)
    } else {
        0
    };
    (name, entry as usize)
}

/// A key holds all that the verifier or a check of keys reads.
fn key_fields(
    description: &Description,
    verifier: &Unrolled,
    checks: &Unrolled,
    place: Place,
) -> Result<Vec<Field>, String> {
    let verified = verifier.inputs.iter().map(|input| (within_key(description, input).0, input));
    let mut fields: BTreeMap<Name, &Input> = BTreeMap::new();
    for (name, input) in
        verified.chain(checks.inputs.iter().map(|input| (input.name.clone(), input)))
    {
        let first = *fields.entry(name).or_insert(input);
        if (first.ty, first.place) != (input.ty, input.place) {
            return Err(format!(
                "`{}` has one type or role in `func:verify`, and another in a check of keys",
                input.name
            ));
        }
    }
    let mut fields: Vec<_> = fields.into_iter().filter(|(_, input)| input.place == place).collect();
    fields.sort_by_key(|(_, input)| input.rank);
    Ok(fields.into_iter().map(|(name, input)| Field { name, ty: input.ty }).collect())
}

/// A variable, put together from its `elements`. What nothing uses is pending.
pub(crate) fn argument<'a>(
    variable: &str,
    tuples: &IndexMap<String, Vec<String>>,
    unused: &[Name],
    elements: &dyn Fn(&str) -> Vec<(&'a Name, &'a Value)>,
) -> Value {
    if let Some(members) = tuples.get(variable) {
        return members.iter().map(|member| argument(member, tuples, unused, elements)).collect();
    }
    let mut whole = Value::Pending(0);
    for name in unused.iter().filter(|name| &*name.variable == variable) {
        *whole.place(&name.indices) = Value::Pending(0);
    }
    for (name, value) in elements(variable) {
        *whole.place(&name.indices) = value.clone();
    }
    whole
}
