//! The cheapest way to give each edge of a bipartite graph to one of its ends.
//!
//! A vertex that gets any edge is paid for once, and an edge is paid for by the side that gets it.
//! An edge whose ends are both paid for goes to the cheaper side, so the difference between the
//! sides can be credited to that side's vertices, by their degrees. What remains is a weighted
//! vertex cover, which in a bipartite graph is a minimum cut.

/// Dinic's method needs a few phases on the graphs of real batches. The limit keeps a crafted graph
/// from making the plan cost more than its pairings; past it the cover is valid, but may be dearer.
const MAX_PHASES: usize = 200;

const UNREACHED: u32 = u32::MAX;

/// For each edge, the side (0 or 1) of the end that gets it.
///
/// Vertices are numbered across both sides. `edge_costs[side]` is paid for each edge given to `side`.
pub fn assign(vertex_costs: Vec<u64>, edges: &[[u32; 2]], edge_costs: [u64; 2]) -> Vec<u8> {
    let cheap = usize::from(edge_costs[1] <= edge_costs[0]);
    let credit = edge_costs[0].abs_diff(edge_costs[1]);
    let mut spare = vertex_costs;
    for edge in edges {
        let cost = &mut spare[edge[cheap] as usize];
        *cost = cost.saturating_sub(credit);
    }
    // A vertex that pays for itself is taken in any case.
    let is_free: Vec<_> = spare.iter().map(|&cost| cost == 0).collect();
    let open = edges.iter().copied().filter(|edge| !is_free[edge[cheap] as usize]).collect();
    let reached = Network::new(spare, open).reachable_at_maximum();

    // The cut takes the unreached vertices of side 0 and the reached ones of side 1.
    let is_taken = |vertex: usize| is_free[vertex] || reached[vertex] == (cheap == 1);
    let side = |edge: &[u32; 2]| if is_taken(edge[cheap] as usize) { cheap } else { 1 - cheap };
    edges.iter().map(|edge| side(edge) as u8).collect()
}

/// A source feeds side 0 and side 1 feeds a sink, up to the vertices' costs. Edges are unbounded.
struct Network {
    /// What each vertex can still pass from the source or to the sink.
    spare: Vec<u64>,
    edges: Vec<[u32; 2]>,
    flows: Vec<u64>,
    /// The edges at vertex `v` are `incident[bounds[v]..bounds[v + 1]]`.
    incident: Vec<u32>,
    bounds: Vec<u32>,
    /// Distances from the source: even on side 0, odd on side 1.
    levels: Vec<u32>,
}

impl Network {
    fn new(spare: Vec<u64>, edges: Vec<[u32; 2]>) -> Self {
        let mut bounds = vec![0; spare.len() + 1];
        edges.as_flattened().iter().for_each(|&vertex| bounds[vertex as usize] += 1);
        (0..spare.len()).for_each(|vertex| bounds[vertex + 1] += bounds[vertex]);
        let mut incident = vec![0; 2 * edges.len()];
        for (end, &vertex) in edges.as_flattened().iter().enumerate() {
            bounds[vertex as usize] -= 1;
            incident[bounds[vertex as usize] as usize] = end as u32 / 2;
        }
        let (flows, levels) = (vec![0; edges.len()], vec![UNREACHED; spare.len()]);
        Self { spare, edges, flows, incident, bounds, levels }
    }

    /// Which vertices the source still reaches. It reaches all neighbours of those of side 0, so
    /// the cut is a cover even if the flow is not the greatest.
    fn reachable_at_maximum(mut self) -> Vec<bool> {
        for phase in 0.. {
            let (roots, reaches_sink) = self.measure_levels();
            if !reaches_sink || phase == MAX_PHASES {
                break;
            }
            let mut cursors = self.bounds.clone();
            roots.into_iter().for_each(|root| self.drain(root, &mut cursors));
        }
        self.levels.iter().map(|&level| level != UNREACHED).collect()
    }

    /// The far end of an edge, if flow can go there from a vertex of this level.
    fn step(&self, level: u32, edge: usize) -> Option<usize> {
        let side = level as usize % 2;
        (side == 0 || self.flows[edge] > 0).then(|| self.edges[edge][1 - side] as usize)
    }

    /// Returns the vertices that the source feeds, and whether any path leads to the sink.
    fn measure_levels(&mut self) -> (Vec<usize>, bool) {
        self.levels.fill(UNREACHED);
        let mut queue = Vec::new();
        for vertex in self.edges.iter().map(|edge| edge[0] as usize) {
            if self.spare[vertex] > 0 && self.levels[vertex] == UNREACHED {
                self.levels[vertex] = 0;
                queue.push(vertex);
            }
        }
        let (roots, mut next, mut reaches_sink) = (queue.len(), 0, false);
        while let Some(&vertex) = queue.get(next) {
            next += 1;
            let level = self.levels[vertex];
            reaches_sink |= level % 2 == 1 && self.spare[vertex] > 0;
            for place in self.bounds[vertex]..self.bounds[vertex + 1] {
                if let Some(far) = self.step(level, self.incident[place as usize] as usize)
                    && self.levels[far] == UNREACHED
                {
                    self.levels[far] = level + 1;
                    queue.push(far);
                }
            }
        }
        queue.truncate(roots);
        (queue, reaches_sink)
    }

    /// Sends all that `root` can along paths of rising level. Paths may be long, so no recursion.
    fn drain(&mut self, root: usize, cursors: &mut [u32]) {
        let mut path: Vec<usize> = Vec::new();
        while self.spare[root] > 0 {
            let level = path.len() as u32;
            let vertex =
                path.last().map_or(root, |&edge| self.edges[edge][path.len() % 2] as usize);
            if level % 2 == 1 && self.spare[vertex] > 0 {
                self.augment(root, vertex, &path);
                path.clear();
            } else if cursors[vertex] < self.bounds[vertex + 1] {
                let edge = self.incident[cursors[vertex] as usize] as usize;
                match self.step(level, edge) {
                    Some(far) if self.levels[far] == level + 1 => path.push(edge),
                    _ => cursors[vertex] += 1,
                }
            } else {
                self.levels[vertex] = UNREACHED;
                if path.pop().is_none() {
                    return;
                }
            }
        }
    }

    fn augment(&mut self, root: usize, end: usize, path: &[usize]) {
        let backward = || path.iter().skip(1).step_by(2);
        let limit = self.spare[root].min(self.spare[end]);
        let amount = backward().map(|&edge| self.flows[edge]).fold(limit, u64::min);
        path.iter().step_by(2).for_each(|&edge| self.flows[edge] += amount);
        backward().for_each(|&edge| self.flows[edge] -= amount);
        self.spare[root] -= amount;
        self.spare[end] -= amount;
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::tests::rng;

    fn price(sides: &[u8], vertex_costs: &[u64], edges: &[[u32; 2]], edge_costs: [u64; 2]) -> u64 {
        let mut paid = vec![0; vertex_costs.len()];
        for (edge, &side) in edges.iter().zip(sides) {
            let vertex = edge[side as usize] as usize;
            paid[vertex] = vertex_costs[vertex];
        }
        paid.iter().chain(sides.iter().map(|&side| &edge_costs[side as usize])).sum()
    }

    #[test]
    fn the_assignment_is_the_cheapest_of_all() {
        let mut rng = rng(1);
        for _ in 0..3000 {
            let (left, right) = (rng.random_range(1..7), rng.random_range(1..7));
            let edges: Vec<_> = (0..rng.random_range(0..12))
                .map(|_| [rng.random_range(0..left), left + rng.random_range(0..right)])
                .collect();
            let costs: Vec<_> = (0..left + right).map(|_| rng.random_range(0..40)).collect();
            let edge_costs = [(); 2].map(|()| rng.random_range(0..8));
            let price = |sides: &[u8]| price(sides, &costs, &edges, edge_costs);
            let choice = |mask: u32| {
                (0..edges.len()).map(|edge| (mask >> edge & 1) as u8).collect::<Vec<_>>()
            };
            let best = (0..1 << edges.len()).map(|mask| price(&choice(mask))).min();
            assert_eq!(
                Some(price(&assign(costs.clone(), &edges, edge_costs))),
                best,
                "{edges:?} {costs:?}"
            );
        }
    }

    #[test]
    fn a_long_path_is_covered_by_its_shorter_side() {
        let count = 50_000;
        let mut edges: Vec<_> =
            (0..count).flat_map(|at| [[at, count + at], [at, count + at + 1]]).collect();
        for _ in 0..2 {
            let sides = assign(vec![1; 2 * count as usize + 1], &edges, [0, 0]);
            assert_eq!(
                price(&sides, &vec![1; 2 * count as usize + 1], &edges, [0, 0]),
                count.into()
            );
            edges.reverse();
        }
    }
}
