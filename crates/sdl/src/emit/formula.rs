//! Expressions as they are written: shallow trees, with variables and loops.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use crate::{Op, Type};

/// A number that may step with the loops around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Index {
    /// Its value in the first round of every loop.
    pub(super) start: i128,
    /// For each loop that moves it, that loop's level and what a round adds.
    pub(super) steps: Vec<(usize, i128)>,
}

/// A list of which the circuit has only the members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Digits {
    /// The first chunks of a hash.
    Chunks { count: u16, width: u16 },
    /// The low bits of a number, the highest first.
    Bits { count: u16 },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Op(Op),
    /// The value of the only index.
    Integer,
    /// An element of the variable with this number.
    Variable(usize),
    /// Those of the only part.
    Digits(Digits),
    /// Stands, in the list that holds it, for its parts `count` times over. Its level is above
    /// those of the loops within it.
    Loop {
        level: usize,
        count: usize,
    },
    /// The first part is defined as the second.
    Define,
    /// The first part must hold if all others do. An equation has its number as an index.
    Require,
}

#[derive(Debug)]
pub(super) struct Formula {
    pub(super) head: Head,
    pub(super) ty: Type,
    pub(super) indices: Vec<Index>,
    pub(super) parts: Vec<Rc<Formula>>,
    /// A hash of all but the starts of the indices.
    pub(super) shape: u64,
    pub(super) size: usize,
    pub(super) depth: usize,
    /// That of its outermost loop, or 0.
    pub(super) level: usize,
}

impl Formula {
    pub(super) fn new(head: Head, ty: Type, indices: Vec<Index>, parts: Vec<Rc<Self>>) -> Rc<Self> {
        let mut hasher = foldhash::quality::FixedState::default().build_hasher();
        (&head, ty).hash(&mut hasher);
        indices.iter().for_each(|index| index.steps.hash(&mut hasher));
        parts.iter().for_each(|part| part.shape.hash(&mut hasher));
        Rc::new(Self {
            shape: hasher.finish(),
            size: 1 + parts.iter().map(|part| part.size).sum::<usize>(),
            depth: 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0),
            level: match head {
                Head::Loop { level, .. } => level,
                _ => parts.iter().map(|part| part.level).max().unwrap_or(0),
            },
            head,
            ty,
            indices,
            parts,
        })
    }

    pub(super) fn of(head: Head, ty: Type, parts: Vec<Rc<Self>>) -> Rc<Self> {
        Self::new(head, ty, Vec::new(), parts)
    }

    pub(super) fn leaf(head: Head, ty: Type, indices: impl IntoIterator<Item = i128>) -> Rc<Self> {
        Self::new(head, ty, indices.into_iter().map(Index::fixed).collect(), Vec::new())
    }

    pub(super) fn is(&self, op: &Op) -> bool {
        matches!(&self.head, Head::Op(own) if own == op)
    }

    /// Visits this, and then all that is within it.
    pub(super) fn walk(&self, visit: &mut impl FnMut(&Self)) {
        visit(self);
        self.parts.iter().for_each(|part| part.walk(visit));
    }
}

impl Index {
    pub(super) fn fixed(start: i128) -> Self {
        Self { start, steps: Vec::new() }
    }
}

/// The loops around the place that is being written, the outermost first.
#[derive(Default)]
pub(super) struct Scope {
    /// The level of each, and the value that its counter starts from.
    loops: Vec<(usize, i128)>,
}

impl Scope {
    /// Returns how many loops are around this one, and its counter's first value. That is the
    /// last one for which most indices are the bare counter.
    pub(super) fn enter(&mut self, repeated: &Formula) -> (usize, i128) {
        let mut votes: BTreeMap<i128, usize> = BTreeMap::new();
        repeated.walk(&mut |part| {
            for index in &part.indices {
                if index.steps == [(repeated.level, 1)] && u32::try_from(index.start).is_ok() {
                    *votes.entry(index.start).or_default() += 1;
                }
            }
        });
        let first = votes.into_iter().max_by_key(|vote| vote.1).map_or(0, |vote| vote.0);
        self.loops.push((repeated.level, first));
        (self.loops.len() - 1, first)
    }

    pub(super) fn leave(&mut self) {
        self.loops.pop();
    }

    /// An index as a sum, with what is added before what is subtracted. `multiple` writes a
    /// positive multiple of the counter of the loop at some depth, given the sign between terms.
    pub(super) fn sum(
        &self,
        index: &Index,
        mut multiple: impl FnMut(i128, usize, char) -> String,
    ) -> String {
        let sign = |value: i128| if value < 0 { '-' } else { '+' };
        let (mut constant, mut terms) = (index.start, Vec::new());
        for (depth, (level, first)) in self.loops.iter().enumerate() {
            if let Some(&(_, step)) = index.steps.iter().find(|step| step.0 == *level) {
                constant -= step * first;
                terms.push((sign(step), multiple(step.abs(), depth, sign(step))));
            }
        }
        if constant != 0 || terms.is_empty() {
            terms.push((sign(constant), constant.abs().to_string()));
        }
        terms.sort_by_key(|term| term.0 == '-');
        let sum: String = terms.iter().map(|(sign, term)| format!("{sign}{term}")).collect();
        sum.trim_start_matches('+').into()
    }
}
