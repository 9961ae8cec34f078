//! Finds the loops that unrolling took apart.
//!
//! A run becomes a loop only if its rounds are the same tree, and every index moves by the same
//! step from each round to the next. So unrolling the result gives back the very items.

use std::rc::Rc;

use indexmap::IndexMap;

use super::formula::{Formula, Head};

/// Fewer rounds read better written out.
const FEWEST_ROUNDS: usize = 3;
/// The items of one round.
const LONGEST_BODY: usize = 8;

/// Rolls lists of formulas.
#[derive(Clone, Copy)]
pub(super) struct Roller {
    /// The most that an index may move in one round.
    pub(super) longest_step: i128,
}

impl Roller {
    /// Keeps the order of the items.
    pub(super) fn in_order(self, mut items: Vec<Rc<Formula>>) -> Vec<Rc<Formula>> {
        while items.len() >= FEWEST_ROUNDS {
            let (mut rolled, mut rest) = (Vec::new(), &items[..]);
            while let Some(first) = rest.first() {
                let run = (1..=LONGEST_BODY).find_map(|body| self.run(rest, body));
                let (item, length) = run.unwrap_or_else(|| (first.clone(), 1));
                rolled.push(item);
                rest = &rest[length..];
            }
            if rolled.len() == items.len() {
                break;
            }
            items = rolled;
        }
        items
    }

    /// For items that commute. They are brought together by shape, if that finds a loop.
    pub(super) fn in_any_order(self, items: Vec<Rc<Formula>>) -> Vec<Rc<Formula>> {
        if items.len() < FEWEST_ROUNDS {
            return items;
        }
        let mut alike: IndexMap<u64, Vec<_>> = IndexMap::new();
        items.iter().for_each(|item| alike.entry(item.shape).or_default().push(item.clone()));
        let rolled: Vec<_> = alike.into_values().flat_map(|items| self.in_order(items)).collect();
        if rolled.len() < items.len() { rolled } else { items }
    }

    /// The loop at the start of `items` with `body` items in a round, and how many it stands for.
    fn run(self, items: &[Rc<Formula>], body: usize) -> Option<(Rc<Formula>, usize)> {
        let rounds = items.chunks_exact(body);
        let mut moves = rounds.clone().zip(rounds.skip(1)).map(|(round, next)| {
            let mut steps = Vec::new();
            differences(round, next, &mut steps).then_some(steps)
        });
        let steps = moves.next()??;
        if !(1..=self.longest_step).contains(&steps.iter().map(|step| step.abs()).max()?) {
            return None;
        }
        let count = 2 + moves.take_while(|next| next.as_ref() == Some(&steps)).count();
        if count < FEWEST_ROUNDS {
            return None;
        }
        let level = 1 + items[..body].iter().map(|item| item.level).max()?;
        let mut steps = steps.into_iter();
        let parts = items[..body].iter().map(|item| stepping(item, level, &mut steps)).collect();
        Some((Formula::of(Head::Loop { level, count }, items[0].ty, parts), body * count))
    }
}

/// Whether two lists differ in the starts of their indices alone. Adds by how much each does.
fn differences(before: &[Rc<Formula>], after: &[Rc<Formula>], steps: &mut Vec<i128>) -> bool {
    before.len() == after.len()
        && before.iter().zip(after).all(|(before, after)| {
            let indices = || before.indices.iter().zip(&after.indices);
            let is_alike = (before.shape, &before.head, before.ty, before.indices.len())
                == (after.shape, &after.head, after.ty, after.indices.len())
                && indices().all(|(before, after)| before.steps == after.steps);
            is_alike && {
                steps.extend(indices().map(|(before, after)| after.start - before.start));
                differences(&before.parts, &after.parts, steps)
            }
        })
}

/// The same, with its indices moving by `steps` in the loop of this level.
fn stepping(item: &Formula, level: usize, steps: &mut impl Iterator<Item = i128>) -> Rc<Formula> {
    let mut indices = item.indices.clone();
    for (index, step) in indices.iter_mut().zip(&mut *steps) {
        index.steps.extend((step != 0).then_some((level, step)));
    }
    let parts = item.parts.iter().map(|part| stepping(part, level, steps)).collect();
    Formula::new(item.head.clone(), item.ty, indices, parts)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Type;

    const ROLLER: Roller = Roller { longest_step: 100 };

    fn element(variable: usize, indices: [i128; 2]) -> Rc<Formula> {
        Formula::leaf(Head::Variable(variable), Type::G1, indices)
    }

    /// `rounds` has the present round of the loop of each level.
    fn unroll(items: &[Rc<Formula>], rounds: [i128; 8]) -> Vec<(Head, Vec<i128>)> {
        let of_item = |item: &Rc<Formula>| match item.head {
            Head::Loop { level, count } => (0..count as i128)
                .flat_map(|round| {
                    let mut rounds = rounds;
                    rounds[level] = round;
                    unroll(&item.parts, rounds)
                })
                .collect(),
            _ => {
                let values = item.indices.iter().map(|index| {
                    index.steps.iter().fold(index.start, |sum, step| sum + rounds[step.0] * step.1)
                });
                vec![(item.head.clone(), values.collect())]
            }
        };
        items.iter().flat_map(of_item).collect()
    }

    #[test]
    fn a_grid_is_one_loop_within_another() {
        let grid = (0..4).flat_map(|row| (0..20).map(move |column| element(0, [row, 40 - column])));
        let rolled = ROLLER.in_order(grid.collect());
        assert_eq!(rolled.len(), 1);
        assert_eq!(rolled[0].head, Head::Loop { level: 2, count: 4 });
        assert_eq!(rolled[0].parts[0].head, Head::Loop { level: 1, count: 20 });
    }

    #[test]
    fn unrolling_gives_back_a_grid_with_any_one_flaw() {
        let grid: Vec<_> = (0..48).map(|at| element(at as usize % 2, [at / 12, at % 12])).collect();
        for at in 0..grid.len() {
            for flaw in [None, Some(element(0, [1, 7])), Some(element(2, [0, 0]))] {
                let mut items = grid.clone();
                items.splice(at..=at, flaw);
                let rolled = ROLLER.in_order(items.clone());
                assert!(rolled.len() < items.len() / 2);
                assert_eq!(unroll(&rolled, [0; 8]), unroll(&items, [0; 8]));
            }
        }
    }
}
