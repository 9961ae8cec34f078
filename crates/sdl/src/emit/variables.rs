//! The variables of an outline. No two values are the same element of one.

use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;

use super::formula::{Formula, Head};
use crate::{Indices, Type};

/// Where a variable's name comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// The scheme with this number has an input of this name.
    Input(usize, String),
    /// It assigns to a variable of this name.
    Assigned(usize, String),
    Weight,
    /// The normal form of an equation.
    Quotient,
    Random,
    /// It has no name in the file. Values of one family are numbered together.
    Unnamed {
        family: u64,
    },
    /// One signature's share of a product or sum over the batch.
    Cache {
        family: u64,
        is_sum: bool,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variable {
    pub(super) origin: Origin,
    pub(super) varies: bool,
    /// One name may be that of a single value here and of a list there.
    dimensions: usize,
    is_of_digits: bool,
}

/// An element's first index is a serial number, which keeps apart the values of one name.
#[derive(Default)]
pub(super) struct Elements {
    pub(super) all: Vec<Indices>,
    /// How many values each element of the file has had.
    versions: HashMap<Indices, u32>,
    is_numbered: bool,
}

#[derive(Default)]
pub(super) struct Variables(IndexMap<Variable, Elements>);

impl Variables {
    /// A new value, or a list of `members` new values. Returns its variable and its indices.
    pub(super) fn add(
        &mut self,
        (origin, indices): (Origin, &[u32]),
        varies: bool,
        members: Option<u16>,
    ) -> (usize, Indices) {
        // A file's loops mostly count from 0, and equations are numbered from 1.
        let first = u32::from(!matches!(origin, Origin::Assigned(..)));
        let (dimensions, is_of_digits) = (indices.len(), members.is_some());
        let entry = self.0.entry(Variable { origin, varies, dimensions, is_of_digits });
        let (number, elements) = (entry.index(), entry.or_default());
        let versions = elements.versions.entry(indices.into()).or_default();
        let element: Indices = [first + *versions].iter().chain(indices).copied().collect();
        *versions += 1;
        elements.is_numbered |= *versions > 1;
        match members {
            None => elements.all.push(element.clone()),
            Some(count) => elements.all.extend(
                (0..count.into()).map(|last| element.iter().copied().chain([last]).collect()),
            ),
        }
        (number, element)
    }

    pub(super) fn get(&self, number: usize) -> &Variable {
        self.0.get_index(number).expect("the number of a variable").0
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&Variable, &Elements)> {
        self.0.iter()
    }

    /// The indices to write: the serial number is left out where it never changes.
    pub(super) fn shown<'a, T>(&self, number: usize, indices: &'a [T]) -> &'a [T] {
        &indices[usize::from(!self.0[number].is_numbered)..]
    }
}

/// The formula of what [`Variables::add`] returned.
pub(super) fn element((number, indices): (usize, Indices), ty: Type) -> Rc<Formula> {
    Formula::leaf(Head::Variable(number), ty, indices.into_iter().map(i128::from))
}
