//! Minimax, alpha-beta and expectimax over any [`Tree`].

use std::sync::atomic::{AtomicBool, Ordering};

use arena_core::model::{Context, Fault, Rng};

use super::{Best, LeafValue, Ties, TranspositionTable, Tree, Turn};

/// A way to search a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    /// Visits every node, and expects the worst of opponents.
    Minimax,
    /// Chooses exactly as minimax does, under either rule for ties, from fewer nodes.
    AlphaBeta,
    /// Visits every node, and averages over the moves of opponents.
    Expectimax,
}

/// The result of a search.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Decision<M> {
    /// The move to play.
    pub mv: M,
    /// The root's value.
    pub value: f64,
    /// How many moves the search made.
    pub nodes: u64,
}

impl Algorithm {
    /// The name of the agent that searches this way.
    pub fn name(self) -> &'static str {
        match self {
            Self::Minimax => "minimax",
            Self::AlphaBeta => "alphabeta",
            Self::Expectimax => "expectimax",
        }
    }

    /// That agent's line in `arena list`, unless its game has more to say.
    pub fn help(self) -> &'static str {
        match self {
            Self::Minimax => "Searches every line, and expects the best reply",
            Self::AlphaBeta => "Plays as minimax does, from fewer nodes",
            Self::Expectimax => "Searches every line, and expects a random reply",
        }
    }

    /// Searches from `root`, where the agent has at least one move, and leaves the tree as it was.
    /// It fails only if the game is cancelled.
    pub fn search<T: Tree>(
        self,
        tree: &mut T,
        root: &T::Node,
        ties: Ties,
        context: &mut Context,
    ) -> Result<Decision<T::Move>, Fault> {
        self.search_with(&mut TranspositionTable::default(), tree, root, ties, context)
    }

    /// The same decision as [`Algorithm::search`] gives, with the same count of nodes, but sooner
    /// under expectimax if the tree has [keys](Tree::key).
    pub fn search_with<T: Tree>(
        self,
        table: &mut TranspositionTable,
        tree: &mut T,
        root: &T::Node,
        ties: Ties,
        context: &mut Context,
    ) -> Result<Decision<T::Move>, Fault> {
        table.forget();
        let mut search = Search { tree, table, cancel: context.cancel_flag(), nodes: 0 };
        let rng = context.rng();
        let (mv, value) = match self {
            Self::Minimax => search.root(root, ties, rng, |search, child, _| search.minimax(child)),
            Self::Expectimax => {
                search.root(root, ties, rng, |search, child, _| search.expectimax(child))
            }
            Self::AlphaBeta => search.root(root, ties, rng, |search, child, alpha| {
                search.alpha_beta(child, alpha, T::Value::HIGHEST)
            }),
        };

        if search.cancelled() {
            return Err(Fault::cancelled());
        }

        Ok(Decision { mv, value, nodes: search.nodes })
    }
}

/// One search in progress. Each algorithm is split in two, so that leaves cost no call.
struct Search<'a, T> {
    tree: &'a mut T,
    table: &'a mut TranspositionTable,
    cancel: &'a AtomicBool,
    nodes: u64,
}

impl<T: Tree> Search<'_, T> {
    /// `rate` values a child. It need only be exact above the bound that it is given.
    fn root<V: LeafValue>(
        &mut self,
        root: &T::Node,
        ties: Ties,
        rng: &mut Rng,
        rate: impl Fn(&mut Self, &T::Node, V) -> V,
    ) -> (T::Move, f64) {
        let mut best = Best::<_, V>::new(ties);
        for mv in self.tree.root_moves(root) {
            let bound = match (best.get(), ties) {
                (None, _) => V::LOWEST,
                (Some((_, value)), Ties::First) => value,
                // A pruned move must not pass for a tied one.
                (Some((_, value)), Ties::Random) => value.just_below(),
            };
            let value = self.visit(root, mv, |search, child| rate(search, child, bound));
            best.offer(mv, value, rng);
        }

        let (mv, value) = best.get().expect("the root has a move");
        (mv, value.to_f64())
    }

    #[inline(always)]
    fn visit<V>(
        &mut self,
        node: &T::Node,
        mv: T::Move,
        rate: impl FnOnce(&mut Self, &T::Node) -> V,
    ) -> V {
        self.nodes += 1;
        let child = self.tree.enter(node, mv);
        let value = rate(self, &child);
        self.tree.leave(&child, mv);
        value
    }

    #[inline(always)]
    fn cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// After a cancel every node is a leaf, so the search unwinds at once.
    #[inline(always)]
    fn turn(&self, node: &T::Node) -> Turn {
        match self.tree.turn(node) {
            Turn::Max | Turn::Min if self.cancelled() => Turn::Leaf,
            turn => turn,
        }
    }

    #[inline(always)]
    fn minimax(&mut self, node: &T::Node) -> T::Value {
        match self.turn(node) {
            Turn::Leaf => self.tree.value(node),
            turn => self.minimax_value(node, turn),
        }
    }

    fn minimax_value(&mut self, node: &T::Node, turn: Turn) -> T::Value {
        let mut best = if turn == Turn::Max { T::Value::LOWEST } else { T::Value::HIGHEST };
        for mv in self.tree.moves(node) {
            let value = self.visit(node, mv, Self::minimax);
            let is_better = if turn == Turn::Max { value > best } else { value < best };
            if is_better {
                best = value;
            }
        }

        best
    }

    #[inline(always)]
    fn expectimax(&mut self, node: &T::Node) -> f64 {
        match self.turn(node) {
            Turn::Leaf => self.tree.value(node).to_f64(),
            turn => match self.tree.key(node) {
                Some(key) => self.look_up_or_search(node, turn, key),
                None => self.best_or_mean(node, turn),
            },
        }
    }

    #[inline(always)]
    fn look_up_or_search(&mut self, node: &T::Node, turn: Turn, key: u64) -> f64 {
        if let Some(known) = self.table.get(key) {
            self.nodes += u64::from(known.nodes);
            return known.value;
        }

        let before = self.nodes;
        let value = self.best_or_mean(node, turn);
        self.table.put(key, value, self.nodes - before);
        value
    }

    fn best_or_mean(&mut self, node: &T::Node, turn: Turn) -> f64 {
        let mut best = f64::LOWEST;
        let mut sum = 0.0;
        let mut count = 0.0;
        for mv in self.tree.moves(node) {
            let value = self.visit(node, mv, Self::expectimax);
            best = best.max(value);
            sum += value;
            count += 1.0;
        }
        if turn == Turn::Max { best } else { sum / count }
    }

    /// The node's value if that lies between the bounds, and otherwise a value that is at or
    /// beyond the same bound.
    #[inline(always)]
    fn alpha_beta(&mut self, node: &T::Node, alpha: T::Value, beta: T::Value) -> T::Value {
        match self.turn(node) {
            Turn::Leaf => self.tree.value(node),
            Turn::Max => self.max_value(node, alpha, beta),
            Turn::Min => self.min_value(node, alpha, beta),
        }
    }

    fn max_value(&mut self, node: &T::Node, mut alpha: T::Value, beta: T::Value) -> T::Value {
        for mv in self.tree.moves(node) {
            let value = self.visit(node, mv, |search, child| search.alpha_beta(child, alpha, beta));
            if value >= beta {
                return value;
            }
            if value > alpha {
                alpha = value;
            }
        }
        alpha
    }

    fn min_value(&mut self, node: &T::Node, alpha: T::Value, mut beta: T::Value) -> T::Value {
        for mv in self.tree.moves(node) {
            let value = self.visit(node, mv, |search, child| search.alpha_beta(child, alpha, beta));
            if value <= alpha {
                return value;
            }
            if value < beta {
                beta = value;
            }
        }
        beta
    }
}

#[cfg(test)]
mod tests;
