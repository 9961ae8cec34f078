//! Which elements a record has, as a function of its size.
//!
//! The engine compiles a verifier for each size that it meets. Source code must serve all sizes, so
//! the engine's layouts at several are fitted with ranges that grow linearly, or else refused.

use indexmap::IndexMap;
use sigsieve_runtime::{Field, Program, Wire};
use sigsieve_sdl::{Diagnostic, Result, Span, Type, Unrolled};

use crate::lower::Structures;
use crate::refusal;
use crate::tree::Ty;

/// The sizes up to this are all tried.
pub(crate) const SMALL_SIZES: usize = 5;

/// `fixed + slope · size`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bound {
    pub(crate) fixed: i128,
    pub(crate) slope: i128,
}

impl Bound {
    fn at(self, size: usize) -> i128 {
        self.fixed + self.slope * size as i128
    }
}

/// For each index of an element, its first value and the one past its last.
pub(crate) type Block = Vec<[Bound; 2]>;

/// One variable's elements, in the order of their bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Elements {
    pub(crate) name: String,
    pub(crate) ty: Type,
    pub(crate) blocks: Vec<Block>,
}

impl Elements {
    pub(crate) fn ty(&self) -> Ty {
        Ty::One(self.ty).nested(self.blocks[0].len())
    }

    /// Whether it has an element, or a list of them, at these indices.
    pub(crate) fn has(&self, indices: &[u32], size: usize) -> bool {
        let is_within = |(&index, [start, end]): (&u32, &[Bound; 2])| {
            (start.at(size)..end.at(size)).contains(&index.into())
        };
        let has = |block: &Block| indices.iter().zip(block).all(is_within);
        indices.len() <= self.blocks[0].len() && self.blocks.iter().any(has)
    }

    pub(crate) fn count(&self, size: usize) -> i128 {
        let length = |[start, end]: &[Bound; 2]| (end.at(size) - start.at(size)).max(0);
        self.blocks.iter().map(|block| block.iter().map(length).product::<i128>()).sum()
    }
}

/// An input of the verifier.
pub(crate) struct Input {
    /// Among several keys, the first index says which.
    pub(crate) elements: Elements,
    /// How many of its lengths the verifier can see, and so must be exact.
    pub(crate) stated_lengths: usize,
    pub(crate) is_shared: bool,
}

/// The sizes that records may have.
pub(crate) struct Sizes {
    /// `keys`, or an input.
    pub(crate) list: String,
    /// An input with a member for each entry of that list.
    pub(crate) witness: String,
    pub(crate) least: usize,
    pub(crate) stated: usize,
    pub(crate) most: usize,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) parameters: Vec<Elements>,
    pub(crate) key: Vec<Elements>,
    pub(crate) context: Vec<Elements>,
    pub(crate) message: Vec<Elements>,
    pub(crate) signature: Vec<Elements>,
    pub(crate) inputs: IndexMap<String, Input>,
    pub(crate) lists_keys: bool,
    pub(crate) sizes: Option<Sizes>,
    /// Whether the verifier, or a check of keys, takes a negative power of an `Int`.
    pub(crate) has_negative_power: bool,
}

fn irregular(why: String) -> Diagnostic {
    refusal(Span::default(), why)
}

pub(crate) fn uneven() -> Diagnostic {
    irregular("a record's lists do not grow evenly with its size".into())
}

fn fixed(value: impl Into<i128>) -> Bound {
    Bound { fixed: value.into(), slope: 0 }
}

/// The variables of a part at one size.
fn variables(fields: &[Field]) -> Result<Vec<Elements>> {
    let elements = |fields: &[Field]| {
        let (first, last) = (&fields[0], &fields[fields.len() - 1]);
        let (name, depth) = (first.name.variable.to_string(), first.name.indices.len());
        if fields.iter().any(|field| field.ty != first.ty || field.name.indices.len() != depth) {
            let error = irregular(format!("the members of `{name}` differ in type"));
            return Err(error.help(format!("unpack it, as in `{name} := expand{{a, b}}`")));
        }
        let spanning = |first: &Field, last: &Field| -> Block {
            let ends = first.name.indices.iter().zip(&last.name.indices);
            ends.map(|(&first, &last)| [fixed(first), fixed(last + 1)]).collect()
        };
        let whole = spanning(first, last);
        let is_within = |field: &Field| {
            let mut indices = field.name.indices.iter().zip(&whole);
            indices.all(|(&index, [start, end])| (start.fixed..end.fixed).contains(&index.into()))
        };
        let room = whole
            .iter()
            .fold(1i128, |room, [start, end]| room.saturating_mul(end.fixed - start.fixed));
        let blocks = match fields.iter().all(is_within) && room == fields.len() as i128 {
            true => vec![whole],
            false => fields.iter().map(|field| spanning(field, field)).collect(),
        };
        Ok(Elements { name, ty: first.ty, blocks })
    };
    fields.chunk_by(|a, b| a.name.variable == b.name.variable).map(elements).collect()
}

fn bounds(part: &mut [Elements]) -> impl Iterator<Item = &mut Bound> {
    part.iter_mut().flat_map(|elements| &mut elements.blocks).flatten().flatten()
}

/// The ranges that give each of the layouts, whose first two are of neighbouring sizes.
fn fit(wires: &[(usize, Wire)], part: fn(&Wire) -> &[Field]) -> Result<Vec<Elements>> {
    let mut fitted = variables(part(&wires[0].1))?;
    if let [(size, _), (_, next), ..] = wires {
        for (bound, next) in bounds(&mut fitted).zip(bounds(&mut variables(part(next))?)) {
            bound.slope = next.fixed - bound.fixed;
            bound.fixed -= bound.slope * *size as i128;
        }
    }
    for (size, wire) in wires {
        let mut expected = fitted.clone();
        bounds(&mut expected).for_each(|bound| *bound = fixed(bound.at(*size)));
        if expected != variables(part(wire))? {
            return Err(uneven());
        }
    }
    Ok(fitted)
}

/// The layouts from the least size on that has one.
fn wires(program: &Program) -> Result<Vec<(usize, Wire)>> {
    let Some(stated) = program.usual_size else {
        return Ok(vec![(0, program.wire(None).map_err(irregular)?)]);
    };
    let mut sizes: Vec<_> = (1..=SMALL_SIZES).chain([stated, stated + 1, 2 * stated + 3]).collect();
    sizes.retain(|&size| size <= program.longest_list);
    sizes.sort_unstable();
    sizes.dedup();
    let wires = sizes.into_iter().map(|size| (size, program.wire(Some(size))));
    let wires = wires.skip_while(|(size, wire)| wire.is_err() && *size < SMALL_SIZES - 1);
    let explained = |(size, wire): (usize, std::result::Result<_, String>)| {
        Ok((
            size,
            wire.map_err(|why| {
                irregular(format!("there is no verifier for the size {size}: {why}"))
            })?,
        ))
    };
    wires.map(explained).collect()
}

impl Layout {
    pub(crate) fn of(program: &Program, unrolled: &Unrolled) -> Result<Self> {
        let (scheme, wires) = (&program.description, wires(program)?);
        let mut layout = Self {
            parameters: fit(&wires, |wire| &wire.parameters)?,
            key: fit(&wires, |wire| &wire.key)?,
            context: fit(&wires, |wire| &wire.context)?,
            message: fit(&wires, |wire| &wire.message)?,
            signature: fit(&wires, |wire| &wire.signature)?,
            lists_keys: scheme.lists_keys(),
            ..Self::default()
        };
        let is_shared: IndexMap<_, _> = (unrolled.inputs.iter())
            .map(|input| (&*input.name.variable, !unrolled.circuit.facts(input.node).varies))
            .collect();
        let parts =
            [&layout.parameters, &layout.key, &layout.context, &layout.message, &layout.signature];
        for (part, is_listed) in
            parts.into_iter().zip([false, layout.lists_keys, false, false, false])
        {
            for mut elements in part.iter().cloned() {
                let Some(&is_shared) = is_shared.get(&*elements.name) else { continue };
                for block in elements.blocks.iter_mut().filter(|_| is_listed) {
                    block.insert(0, [fixed(0), Bound { fixed: 0, slope: 1 }]);
                }
                let stated_lengths = usize::from(is_listed) + scheme.stated_lengths(&elements.name);
                layout
                    .inputs
                    .insert(elements.name.clone(), Input { elements, stated_lengths, is_shared });
            }
        }
        let sent_if = || unrolled.inputs.iter().filter(|input| input.sent_if.is_some());
        if sent_if().any(|input| input.name.indices.len() > 1 || scheme.size.is_some()) {
            return Err(irregular(
                "it has `sendif` on a list of lists, or with a size that records set".into(),
            ));
        }
        if let Some(size) = &scheme.size {
            let mut of_keys = layout.key.iter().map(|elements| &elements.name);
            let witness = match layout.lists_keys {
                true => of_keys.find(|name| layout.inputs.contains_key(*name)),
                false => Some(&size.list),
            };
            let witness =
                witness.ok_or_else(|| irregular("the verifier reads no key of the list".into()))?;
            layout.sizes = Some(Sizes {
                list: size.list.clone(),
                witness: witness.clone(),
                least: wires[0].0,
                stated: program.usual_size.expect("it has a size"),
                most: program.longest_list,
            });
        }
        Ok(layout)
    }

    /// The variables of one key.
    pub(crate) fn whole_key(&self) -> impl Iterator<Item = &Elements> {
        self.parameters.iter().chain(&self.key)
    }

    /// `Key` and `Inputs`.
    pub(crate) fn structures(&self) -> Structures {
        let field = |elements: &Elements| (elements.name.clone(), elements.ty());
        let inputs = self.inputs.values().map(|input| field(&input.elements));
        [("Key", self.whole_key().map(field).collect()), ("Inputs", inputs.collect())].into()
    }
}
