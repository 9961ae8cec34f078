//! The values of one source group while a batch is tested: weighted sums and finished hashes.

use std::collections::HashMap;

use sigsieve_arith::msm::{self, Multiplier, Term};
use sigsieve_arith::{Group, Hashable, Threads};

use crate::claims::{Element, Elements};

/// Hashes that share their inversions and fill vectors together.
const HASHES_AT_ONCE: usize = 128;

pub(crate) struct Side<'a, G: Hashable> {
    elements: &'a Elements<G>,
    threads: &'a Threads,
    /// The paused hashes, and where each seed's is. A seed that no live claim uses has none.
    covers: Vec<<G::Cover as Group>::Point>,
    cover_of_seed: Vec<Option<u32>>,
    finished: HashMap<u32, G::Point>,
    /// The weighted sums of whole stars.
    pub(crate) star_sums: HashMap<usize, G::Point>,
}

/// A sum to be computed: a known point, and more terms to add to it.
pub(crate) struct Request<G: Group, I> {
    pub(crate) start: G::Point,
    pub(crate) terms: I,
}

impl<'a, G: Hashable> Side<'a, G> {
    /// Hashes the seeds among `used` as far as the cover.
    pub(crate) fn new(
        elements: &'a Elements<G>,
        used: impl Iterator<Item = Element>,
        star_sums: HashMap<usize, G::Point>,
        threads: &'a Threads,
    ) -> Self {
        let (mut seeds, mut cover_of_seed) = (Vec::new(), vec![None; elements.seeds.len()]);
        for element in used {
            if let Element::Hashed(seed) = element {
                cover_of_seed[seed as usize].get_or_insert_with(|| {
                    seeds.push(&elements.seeds[seed as usize]);
                    seeds.len() as u32 - 1
                });
            }
        }
        let covers = threads.map_chunks(&seeds, HASHES_AT_ONCE, G::to_cover);
        Self { elements, threads, covers, cover_of_seed, finished: HashMap::new(), star_sums }
    }

    fn cover(&self, seed: u32) -> &<G::Cover as Group>::Point {
        &self.covers[self.cover_of_seed[seed as usize].expect("a seed of a live claim") as usize]
    }

    /// Makes these elements available to [`point`](Self::point).
    pub(crate) fn finish_hashes(&mut self, elements: impl Iterator<Item = Element>) {
        let unfinished = |element| match element {
            Element::Hashed(seed) if !self.finished.contains_key(&seed) => Some(seed),
            _ => None,
        };
        let mut seeds: Vec<_> = elements.filter_map(unfinished).collect();
        seeds.sort_unstable();
        seeds.dedup();
        let points = self.threads.map_chunks(&seeds, HASHES_AT_ONCE, |seeds| {
            let covers: Vec<_> = seeds.iter().map(|&seed| *self.cover(seed)).collect();
            G::normalize(&G::from_cover(&covers))
        });
        self.finished.extend(seeds.into_iter().zip(points));
    }

    /// Drops the results that were kept for later tests.
    pub(crate) fn forget(&mut self) {
        self.finished.clear();
        self.star_sums.clear();
    }

    pub(crate) fn point(&self, element: Element) -> &G::Point {
        match element {
            Element::Point(index) => self.elements.points.get(index),
            Element::Hashed(seed) => &self.finished[&seed],
        }
    }

    /// The value of each request. Its hashed terms are summed on the cover and finished as one.
    pub(crate) fn sums(
        &self,
        requests: impl Iterator<Item = Request<G, impl Iterator<Item = (Element, Multiplier)>>>,
    ) -> Vec<G::Point> {
        let (mut plain, mut hashed) = (Lists::<G>::default(), Lists::<G::Cover>::default());
        let mut sums = Vec::new();
        for Request { start, terms } in requests {
            for (element, multiplier) in terms {
                match element {
                    Element::Point(index) => {
                        plain.push(sums.len(), (self.elements.points.get(index), multiplier))
                    }
                    Element::Hashed(seed) => {
                        hashed.push(sums.len(), (self.cover(seed), multiplier))
                    }
                }
            }
            sums.push(G::lift(&start));
        }
        let finish = |sums: &[_]| G::from_cover(&G::Cover::normalize(sums));
        let (of_plain, of_hashed) = self.threads.join(
            || plain.sums(self.threads),
            || self.threads.map_chunks(&hashed.sums(self.threads), HASHES_AT_ONCE, finish),
        );
        for (owner, part) in plain.owners().zip(of_plain).chain(hashed.owners().zip(of_hashed)) {
            sums[owner] = G::add(&sums[owner], &part);
        }
        G::normalize(&sums)
    }
}

/// Non-empty lists of terms, each for one request.
struct Lists<'a, G: Group> {
    terms: Vec<Term<'a, G>>,
    /// Each list's request, and its length.
    lists: Vec<(usize, usize)>,
}

impl<G: Group> Default for Lists<'_, G> {
    fn default() -> Self {
        Self { terms: Vec::new(), lists: Vec::new() }
    }
}

impl<'a, G: Group> Lists<'a, G> {
    fn push(&mut self, owner: usize, term: Term<'a, G>) {
        self.terms.push(term);
        match self.lists.last_mut() {
            Some((last, length)) if *last == owner => *length += 1,
            _ => self.lists.push((owner, 1)),
        }
    }

    fn owners(&self) -> impl Iterator<Item = usize> {
        self.lists.iter().map(|&(owner, _)| owner)
    }

    fn sums(&self, threads: &Threads) -> Vec<G::Sum> {
        let mut rest = &self.terms[..];
        let lists = self.lists.iter().map_while(|&(_, length)| rest.split_off(..length));
        msm::sums::<G>(&lists.collect::<Vec<_>>(), threads)
    }
}
