//! The search tree: flat arrays that are reused from move to move, with siblings side by side.

use std::ops::Range;

use arena_core::model::Rng;

/// The root's index.
pub(super) const ROOT: usize = 0;

/// The tree stops growing at this size, about 140 MB. Later simulations refine the nodes it has.
const MAX_NODES: usize = 1 << 22;

#[derive(Clone, Copy, Default)]
struct Node {
    total: f64,
    visits: u32,
    first_child: u32,
    /// 0 until the node is expanded.
    children: u32,
    /// The children that have been tried come first.
    tried: u32,
}

impl Node {
    fn tried_children(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.tried) as usize
    }

    fn mean(&self) -> f64 {
        self.total / f64::from(self.visits)
    }
}

pub(super) struct Tree<M> {
    nodes: Vec<Node>,
    /// The move that leads to each node but the root.
    moves: Vec<M>,
    /// Each node's mean result and 1 / √visits, kept apart so that selection is vectorised.
    means: Vec<f32>,
    inverse_roots: Vec<f32>,
    nodes_tried: u64,
    max_nodes: usize,
}

impl<M: Copy> Tree<M> {
    pub fn new() -> Self {
        Self::with_limit(MAX_NODES)
    }

    pub fn with_limit(max_nodes: usize) -> Self {
        Self {
            nodes: Vec::new(),
            moves: Vec::new(),
            means: Vec::new(),
            inverse_roots: Vec::new(),
            nodes_tried: 0,
            max_nodes,
        }
    }

    /// Leaves only an unvisited root.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.moves.clear();
        self.nodes_tried = 0;
        self.resize_statistics();
    }

    /// Gives a node a child for each move that `list` appends, unless it has children already.
    /// Returns false if there is no room.
    #[inline]
    pub fn expand(&mut self, node: usize, list: impl FnOnce(&mut Vec<M>)) -> bool {
        if self.nodes[node].children > 0 {
            return true;
        }
        let first = self.nodes.len();
        if first >= self.max_nodes {
            return false;
        }

        list(&mut self.moves);
        self.nodes.resize(self.moves.len() + 1, Node::default());
        self.nodes[node].first_child = first as u32;
        self.nodes[node].children = (self.nodes.len() - first) as u32;
        self.resize_statistics();
        true
    }

    fn resize_statistics(&mut self) {
        self.means.resize(self.nodes.len(), 0.0);
        self.inverse_roots.resize(self.nodes.len(), 0.0);
    }

    /// A random untried child of an expanded node, or else the one with the highest upper bound.
    #[inline]
    pub fn select(&mut self, parent: usize, weight: f64, rng: &mut Rng) -> usize {
        let node = &mut self.nodes[parent];
        let tried = node.tried_children();
        if node.tried < node.children {
            let drawn = tried.end + rng.below(node.children - node.tried) as usize;
            self.moves.swap(tried.end - 1, drawn - 1);
            node.tried += 1;
            self.nodes_tried += 1;
            return tried.end;
        }

        let weight = (weight * libm::log(f64::from(node.visits)).sqrt()) as f32;
        tried.start + highest_bound(&self.means[tried.clone()], &self.inverse_roots[tried], weight)
    }

    #[inline]
    pub fn move_to(&self, node: usize) -> M {
        self.moves[node - 1]
    }

    #[inline]
    pub fn is_new(&self, node: usize) -> bool {
        self.nodes[node].visits == 0
    }

    /// Counts a simulation through a node, with its result for the side that moved there.
    #[inline]
    pub fn record(&mut self, index: usize, result: f64) {
        let node = &mut self.nodes[index];
        node.total += result;
        node.visits += 1;
        self.means[index] = node.mean() as f32;
        self.inverse_roots[index] = (node.visits as f32).sqrt().recip();
    }

    pub fn nodes_tried(&self) -> u64 {
        self.nodes_tried
    }

    /// The root's most visited move and its mean result, which also breaks ties.
    pub fn most_visited(&self) -> (M, f64) {
        let best = self.nodes[ROOT].tried_children().max_by(|&a, &b| {
            let a = &self.nodes[a];
            let b = &self.nodes[b];
            a.visits.cmp(&b.visits).then(a.total.total_cmp(&b.total))
        });
        let best = best.expect("a search runs at least one simulation");
        (self.move_to(best), self.nodes[best].mean())
    }
}

/// The index of the highest `mean + weight / √visits`. The leader of each lane is tracked apart, so
/// that the compiler can compare several children at once.
#[inline]
fn highest_bound(means: &[f32], inverse_roots: &[f32], weight: f32) -> usize {
    const LANES: usize = 8;
    let bound = |index: usize| means[index] + weight * inverse_roots[index];
    let (mean_rows, rest) = means.as_chunks::<LANES>();

    let mut highest = [f32::MIN; LANES];
    let mut rows = [0_u32; LANES];
    for (row, (means, inverse_roots)) in
        mean_rows.iter().zip(inverse_roots.as_chunks::<LANES>().0).enumerate()
    {
        for lane in 0..LANES {
            let bound = means[lane] + weight * inverse_roots[lane];
            let leads = bound > highest[lane];
            rows[lane] = if leads { row as u32 } else { rows[lane] };
            highest[lane] = if leads { bound } else { highest[lane] };
        }
    }

    let in_rows = means.len() - rest.len();
    let leaders = (0..LANES.min(in_rows)).map(|lane| rows[lane] as usize * LANES + lane);
    let higher = |best: (usize, f32), index: usize| {
        if bound(index) > best.1 { (index, bound(index)) } else { best }
    };
    leaders.chain(in_rows..means.len()).fold((0, f32::MIN), higher).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_find_the_highest_bound_at_every_length() {
        let mut rng = Rng::from_seed(1);
        for length in 1..300 {
            let mut draw = || (0..length).map(|_| rng.unit() as f32 - 0.7).collect::<Vec<_>>();
            let means = draw();
            let inverse_roots = draw();
            let bound = |index: usize| means[index] + 0.5 * inverse_roots[index];
            let found = bound(highest_bound(&means, &inverse_roots, 0.5));
            assert!((0..length).all(|index| bound(index) <= found), "length {length}");
        }
    }
}
