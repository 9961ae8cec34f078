//! Which points get a table, how large, and which tables are kept. All this affects time alone.
//!
//! A point gets a new table when its uses since the last one, this batch's included, would have
//! paid for it. So no sequence of keys can waste more on tables than it has spent without them.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use sigsieve_arith::Threads;
use sigsieve_arith::dsa::{DsaCurve, Table, Windows};

/// Slots in which the uses of points without a table are counted. A newcomer takes its slot over.
const COUNTERS: usize = 1 << 15;
/// A table for the sake of past uses may push others out only if they have paid for it this often.
/// Otherwise signers that are too many to fit would keep building and losing their tables.
const PAID_TO_EVICT: f64 = 8.0;
const IDS_AT_ONCE: usize = 4096;

/// A wish to multiply a member.
pub(crate) struct Demand<'a, C: DsaCurve> {
    pub(crate) point: &'a C::Point,
    pub(crate) count: usize,
    /// The time of each multiplication without a table.
    pub(crate) otherwise: f64,
}

type Cell<C> = OnceLock<Arc<Table<C>>>;

/// A table that may have yet to be built.
pub(crate) struct Planned<C: DsaCurve> {
    windows: Windows,
    /// Where it is kept, if there is room.
    cell: Option<Arc<Cell<C>>>,
}

impl<C: DsaCurve> Planned<C> {
    /// The table of `point`. It never waits for another thread, which could be waiting for this one.
    pub(crate) fn fetch(&self, point: &C::Point, threads: &Threads) -> Arc<Table<C>> {
        // Tables are filed under a short hash, so this comparison is what makes one the right one.
        let kept =
            self.cell.as_ref().and_then(|cell| cell.get()).filter(|table| table.point() == point);
        kept.cloned().unwrap_or_else(|| {
            let table = Arc::new(Table::new(point, self.windows, threads));
            self.cell.iter().for_each(|cell| drop(cell.set(table.clone())));
            table
        })
    }
}

struct Kept {
    cell: Arc<dyn Any + Send + Sync>,
    windows: Windows,
    bytes: usize,
    /// Since it was planned.
    uses: usize,
    last_round: u64,
}

#[derive(Default)]
struct Store {
    kept: HashMap<u64, Kept>,
    bytes: usize,
    round: u64,
    /// The upper half of a point's hash, and its uses.
    counters: Vec<[u32; 2]>,
    /// What may be evicted in this round, the longest unused last. Listed when first needed.
    victims: Option<Vec<u64>>,
}

/// The tables of all curves, within one budget.
pub(crate) struct Tables {
    store: Mutex<Store>,
    budget: usize,
    hasher: RandomState,
}

impl Tables {
    pub(crate) fn new(budget: usize) -> Self {
        Self { store: Mutex::default(), budget, hasher: RandomState::new() }
    }

    pub(crate) fn forget(&self) {
        *self.lock() = Store::default();
    }

    /// For each demand, a table if one saves time.
    pub(crate) fn plan<C: DsaCurve>(
        &self,
        demands: &[Demand<'_, C>],
        threads: &Threads,
    ) -> Vec<Option<Planned<C>>> {
        let id = |demand: &Demand<'_, C>| self.id::<C>(demand.point);
        let ids =
            threads.map_chunks(demands, IDS_AT_ONCE, |demands| demands.iter().map(id).collect());
        // The last round was that of the generator, whose table is needed again at once.
        self.plan_round(&ids, demands, 1)
    }

    /// The generator's table, for so many multiplications.
    pub(crate) fn generator<C: DsaCurve>(&self, count: usize, threads: &Threads) -> Arc<Table<C>> {
        let demand = Demand { point: &C::GENERATOR, count: count.max(1), otherwise: f64::INFINITY };
        let planned = self.plan_round(&[self.id::<C>(&C::GENERATOR)], &[demand], 0).remove(0);
        planned.expect("any table beats none").fetch(&C::GENERATOR, threads)
    }

    /// A secret hash, so that no one can choose a point that is given another's table.
    fn id<C: DsaCurve>(&self, point: &C::Point) -> u64 {
        self.hasher.hash_one((TypeId::of::<C>(), point.x(), point.y()))
    }

    fn lock(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tables that were used in this round or the `spared` before it are not evicted.
    fn plan_round<C: DsaCurve>(
        &self,
        ids: &[u64],
        demands: &[Demand<'_, C>],
        spared: u64,
    ) -> Vec<Option<Planned<C>>> {
        let store = &mut *self.lock();
        (store.round, store.victims) = (store.round + 1, None);
        for id in ids {
            if let Some(kept) = store.kept.get_mut(id) {
                kept.last_round = store.round;
            }
        }
        ids.iter()
            .zip(demands)
            .map(|(&id, demand)| self.plan_one(store, id, demand, spared))
            .collect()
    }

    fn plan_one<C: DsaCurve>(
        &self,
        store: &mut Store,
        id: u64,
        demand: &Demand<'_, C>,
        spared: u64,
    ) -> Option<Planned<C>> {
        let present = store.kept.get(&id).and_then(|kept| {
            let cell = kept.cell.clone().downcast().ok()?;
            Some(Planned { windows: kept.windows, cell: Some(cell) })
        });
        let present = present.filter(|table| table.windows.use_cost::<C>() < demand.otherwise);
        let current =
            present.as_ref().map_or(demand.otherwise, |table| table.windows.use_cost::<C>());
        let uses = store.count(id, demand.count);
        let Some(windows) = self.best::<C>(uses, current) else { return present };

        let paid = |uses: usize| {
            uses as f64 * (current - windows.use_cost::<C>()) / windows.build_cost::<C>()
        };
        let may_evict = paid(demand.count) > 1.0 || paid(uses) > PAID_TO_EVICT;
        let bytes = windows.bytes::<C>();
        let room =
            (self.budget + store.kept.get(&id).map_or(0, |old| old.bytes)).checked_sub(bytes);
        if room.is_some_and(|room| {
            store.bytes <= room || may_evict && store.evict_down_to(room, spared)
        }) {
            let cell = Arc::new(Cell::<C>::new());
            store.keep(
                id,
                Kept { cell: cell.clone(), windows, bytes, uses: 0, last_round: store.round },
            );
            return Some(Planned { windows, cell: Some(cell) });
        }
        self.best::<C>(demand.count, current)
            .map(|windows| Planned { windows, cell: None })
            .or(present)
    }

    /// The table that does so many multiplications soonest, if that beats `otherwise` for each.
    fn best<C: DsaCurve>(&self, uses: usize, otherwise: f64) -> Option<Windows> {
        let mut best = (uses as f64 * otherwise, None);
        for (index, windows) in Windows::all::<C>().enumerate() {
            let build = windows.build_cost::<C>();
            if build >= best.0 || index > 0 && windows.bytes::<C>() > self.budget / 3 {
                break;
            }
            let total = build + uses as f64 * windows.use_cost::<C>();
            if total < best.0 {
                best = (total, Some(windows));
            }
        }
        best.1
    }
}

impl Store {
    /// Adds to a point's uses since its last table, and returns them.
    fn count(&mut self, id: u64, more: usize) -> usize {
        if let Some(kept) = self.kept.get_mut(&id) {
            kept.uses = kept.uses.saturating_add(more);
            return kept.uses;
        }
        let [owner, uses] = self.counter(id);
        let earlier = if *owner == (id >> 32) as u32 { *uses } else { 0 };
        (*owner, *uses) = ((id >> 32) as u32, earlier.saturating_add(more as u32));
        *uses as usize
    }

    fn counter(&mut self, id: u64) -> &mut [u32; 2] {
        if self.counters.is_empty() {
            self.counters = vec![[0; 2]; COUNTERS];
        }
        &mut self.counters[id as usize % COUNTERS]
    }

    fn keep(&mut self, id: u64, kept: Kept) {
        *self.counter(id) = [0; 2];
        self.bytes += kept.bytes;
        self.bytes -= self.kept.insert(id, kept).map_or(0, |old| old.bytes);
    }

    fn evict_down_to(&mut self, room: usize, spared: u64) -> bool {
        let victims = self.victims.get_or_insert_with(|| {
            let idle = self.kept.iter().filter(|(_, kept)| kept.last_round + spared < self.round);
            let mut idle: Vec<_> = idle.map(|(&id, kept)| (kept.last_round, id)).collect();
            idle.sort_unstable();
            idle.into_iter().rev().map(|(_, id)| id).collect()
        });
        while let Some(id) = victims.pop_if(|_| self.bytes > room) {
            self.bytes -= self.kept.remove(&id).map_or(0, |kept| kept.bytes);
        }
        self.bytes <= room
    }
}

#[cfg(test)]
mod tests {
    use sigsieve_arith::Group;
    use sigsieve_arith::dsa::curves::P256;
    use sigsieve_arith::dsa::multiply_cost;

    use super::*;

    type Point = <P256 as Group>::Point;

    fn points(count: usize) -> Vec<Point> {
        let next = |sum: &_| Some(P256::add_point(sum, &P256::GENERATOR));
        let first = P256::double(&P256::lift(&P256::GENERATOR));
        P256::normalize(&std::iter::successors(Some(first), next).take(count).collect::<Vec<_>>())
    }

    fn plan(tables: &Tables, points: &[Point], count: usize) -> Vec<Option<Planned<P256>>> {
        let otherwise = multiply_cost::<P256>(1024);
        tables.plan(
            &points.iter().map(|point| Demand { point, count, otherwise }).collect::<Vec<_>>(),
            &Threads::default(),
        )
    }

    #[test]
    fn a_table_is_earned_across_batches_kept_and_grown() {
        let (tables, key, threads) = (Tables::new(48 << 20), points(1), Threads::default());
        let windows =
            |count| plan(&tables, &key, count).remove(0).map(|table| table.windows.count());
        let at_first: Vec<_> = (0..8).map(|_| windows(1)).collect();
        assert!(at_first[0].is_none() && at_first[7].is_some());
        let fetch = || plan(&tables, &key, 1).remove(0).unwrap().fetch(&key[0], &threads);
        assert!(Arc::ptr_eq(&fetch(), &fetch()));
        assert!(windows(1000) < at_first[7] && windows(50_000) <= Some(22));
    }

    #[test]
    fn too_many_signers_stay_within_the_budget_and_do_not_thrash() {
        let (tables, keys) = (Tables::new(1 << 20), points(200));
        let mut built = 0;
        for _ in 0..12 {
            for key in keys.chunks(1) {
                let had = tables.lock().kept.contains_key(&tables.id::<P256>(&key[0]));
                built += usize::from(plan(&tables, key, 1)[0].is_some() && !had);
                let store = tables.lock();
                assert_eq!(store.bytes, store.kept.values().map(|kept| kept.bytes).sum());
                assert!(store.bytes <= tables.budget);
            }
        }
        assert!((20..60).contains(&built), "{built}");

        // Tables that pay within their batch are built even where they cannot be kept.
        let planned = plan(&tables, &keys, 100);
        assert!(planned.iter().all(Option::is_some));
        assert!(planned.iter().flatten().any(|table| table.cell.is_none()));
        assert!(tables.lock().bytes <= tables.budget);
    }

    #[test]
    fn the_opposite_of_a_key_has_not_earned_its_table() {
        let (tables, key) = (Tables::new(48 << 20), points(1)[0]);
        assert!(plan(&tables, &[key], 50_000)[0].is_some());
        assert!(plan(&tables, &[P256::negate(&key)], 1)[0].is_none());
    }

    #[test]
    fn a_table_filed_under_another_point_is_not_used() {
        let (tables, keys, threads) = (Tables::new(1 << 20), points(2), Threads::default());
        let planned = plan(&tables, &keys[..1], 10).remove(0).unwrap();
        for key in [&keys[0], &keys[1], &P256::negate(&keys[0])] {
            assert_eq!(planned.fetch(key, &threads).point(), key);
        }
    }
}
