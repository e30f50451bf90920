//! What a game shows of itself to the depth-limited searches.

/// Who acts at a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    /// The searching agent.
    Max,
    /// An opponent, who minimises, or under expectimax moves uniformly at random.
    Min,
    /// Nobody: the game is over or the depth is used up.
    Leaf,
}

/// A game tree, cut at some depth and valued from the searching agent's side.
///
/// A small position lives in the node. A large one lives in the tree, where [`Tree::enter`] makes
/// a move and [`Tree::leave`] takes it back. The node also holds the depth that is left, so each
/// game counts depth in its own way.
pub trait Tree {
    /// A place in the tree.
    type Node;
    /// An edge.
    type Move: Copy;
    /// A list of moves. One that needs no allocation, such as a bit set, is faster than a `Vec`.
    type Moves: IntoIterator<Item = Self::Move>;
    /// What a leaf is worth.
    type Value: LeafValue;

    /// Who acts at `node`. It is never asked of the root, which is the agent's.
    fn turn(&self, node: &Self::Node) -> Turn;

    /// The moves at a node that is no leaf: at least one, in the order to try them.
    fn moves(&mut self, node: &Self::Node) -> Self::Moves;

    /// The moves at the root, in the order that [`Ties::First`](super::Ties::First) prefers them.
    fn root_moves(&mut self, root: &Self::Node) -> Self::Moves {
        self.moves(root)
    }

    /// Makes a move, and returns the child.
    fn enter(&mut self, node: &Self::Node, mv: Self::Move) -> Self::Node;

    /// Takes back the move that led to `child`.
    fn leave(&mut self, _child: &Self::Node, _mv: Self::Move) {}

    /// A 64-bit hash of all that decides the tree below `node`, the depth that is left included.
    /// With a [`TranspositionTable`](super::TranspositionTable), expectimax searches nodes with equal keys only once.
    #[inline(always)]
    fn key(&self, _node: &Self::Node) -> Option<u64> {
        None
    }

    /// What a leaf is worth to the searching agent.
    fn value(&mut self, leaf: &Self::Node) -> Self::Value;
}

/// A type of leaf values. A value is never NaN.
pub trait LeafValue: Copy + PartialOrd {
    /// No value is lower.
    const LOWEST: Self;
    /// No value is higher.
    const HIGHEST: Self;

    /// The next lower value, if there is one.
    fn just_below(self) -> Self;

    /// The value as a float, for averages and for reports.
    fn to_f64(self) -> f64;
}

impl LeafValue for i32 {
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;

    fn just_below(self) -> Self {
        self.saturating_sub(1)
    }

    fn to_f64(self) -> f64 {
        self.into()
    }
}

impl LeafValue for i64 {
    const LOWEST: Self = Self::MIN;
    const HIGHEST: Self = Self::MAX;

    fn just_below(self) -> Self {
        self.saturating_sub(1)
    }

    fn to_f64(self) -> f64 {
        self as f64
    }
}

impl LeafValue for f64 {
    const LOWEST: Self = Self::NEG_INFINITY;
    const HIGHEST: Self = Self::INFINITY;

    fn just_below(self) -> Self {
        self.next_down()
    }

    fn to_f64(self) -> f64 {
        self
    }
}
