use std::ops::Range;

use super::*;

/// A pseudo-random tree with few distinct values, so that ties are common.
struct Hashed {
    leaves: [f64; 4],
    entered: u32,
}

#[derive(Clone, Copy)]
struct Node {
    hash: u64,
    depth: u32,
}

impl Tree for Hashed {
    type Node = Node;
    type Move = u64;
    type Moves = Range<u64>;
    type Value = f64;

    fn turn(&self, node: &Node) -> Turn {
        match (node.depth, node.hash >> 61) {
            (0, _) | (_, 0) => Turn::Leaf,
            (_, 1..=3) => Turn::Max,
            _ => Turn::Min,
        }
    }

    fn moves(&mut self, node: &Node) -> Range<u64> {
        0..1 + (node.hash >> 40) % 4
    }

    fn enter(&mut self, node: &Node, mv: u64) -> Node {
        self.entered += 1;
        let hash = (node.hash.rotate_left(23) ^ (mv + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        Node { hash, depth: node.depth - 1 }
    }

    fn leave(&mut self, _: &Node, _: u64) {
        self.entered -= 1;
    }

    fn value(&mut self, leaf: &Node) -> f64 {
        self.leaves[(leaf.hash >> 50) as usize % 4]
    }
}

fn search(
    algorithm: Algorithm,
    (leaves, root): ([f64; 4], Node),
    ties: Ties,
    seed: u64,
    cancelled: bool,
) -> Result<Decision<u64>, Fault> {
    let mut rng = Rng::from_seed(seed);
    let cancel = cancelled.into();
    let mut context = Context::new(&mut rng, &cancel);
    let mut tree = Hashed { leaves, entered: 0 };
    let decision = algorithm.search(&mut tree, &root, ties, &mut context);
    assert_eq!(tree.entered, 0);
    decision
}

#[test]
fn pruning_changes_nothing_but_the_work() {
    let mut rng = Rng::from_seed(1);
    let mut work = [0, 0];
    for seed in 0..2000 {
        let tree = ([f64::NEG_INFINITY, 0.0, 1.0, 2.5], Node { hash: rng.next_u64(), depth: 6 });
        for ties in [Ties::First, Ties::Random] {
            let [full, pruned] = [Algorithm::Minimax, Algorithm::AlphaBeta]
                .map(|algorithm| search(algorithm, tree, ties, seed, false).unwrap());
            assert_eq!((full.mv, full.value), (pruned.mv, pruned.value));
            work = [work[0] + full.nodes, work[1] + pruned.nodes];
        }
    }

    assert!(work[1] * 2 < work[0], "{work:?}");
}

#[test]
fn random_ties_are_uniform() {
    let tree = ([0.0; 4], Node { hash: 3 << 40, depth: 2 });
    let mut counts = [0_i32; 4];
    for seed in 0..4000 {
        let decision = search(Algorithm::AlphaBeta, tree, Ties::Random, seed, false).unwrap();
        counts[decision.mv as usize] += 1;
    }
    assert!(counts.iter().all(|count| (count - 1000).abs() < 120), "{counts:?}");
    assert_eq!(search(Algorithm::AlphaBeta, tree, Ties::First, 0, false).unwrap().mv, 0);
}

#[test]
fn a_cancelled_search_of_an_endless_tree_returns() {
    let tree = ([0.0; 4], Node { hash: 3 << 40, depth: 1000 });
    for algorithm in [Algorithm::Minimax, Algorithm::AlphaBeta, Algorithm::Expectimax] {
        assert!(search(algorithm, tree, Ties::First, 0, true).is_err());
    }
}
