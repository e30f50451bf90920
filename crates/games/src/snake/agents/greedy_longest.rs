//! `greedy-longest`: the five steps that the published program documents but does not play.
//!
//! 1. Find a shortest route to the food.
//! 2. Move an imagined snake along it.
//! 3. If that snake can reach its tail, make the route's first move.
//! 4. Otherwise start along the longest path to the tail.
//! 5. If there is none, move away from the food.

use std::cmp::Reverse;
use std::hint::select_unpredictable;

use arena_core::model::{Agent, AgentType, Context, Fault};

use super::fallback_move;
use super::flood::FloodFill;
use super::layers::Layers;
use crate::snake::rules::square_set::{SquareSet, bit};
use crate::snake::{Snake, Square, State};

pub(super) fn agent_type() -> AgentType<Snake> {
    let help = "The greedy solver as documented: the shortest route to the food if that is safe, \
                or else the longest path to the tail";
    AgentType::new("greedy-longest", help, |game, _| GreedyLongest::new(game)).memoryless()
}

/// A square that the breadth-first search has reached.
#[derive(Clone, Copy, Default)]
struct Node {
    square: Square,
    /// The index in the queue of the square before it.
    parent: u16,
}

struct GreedyLongest {
    flood: FloodFill,
    layers: Layers,
    /// The open squares that a search or a path has not used yet.
    unused: SquareSet,
    queue: Vec<Node>,
    /// From the first move to the target.
    path: Vec<Square>,
}

impl GreedyLongest {
    fn new(game: &Snake) -> Self {
        Self {
            flood: FloodFill::new(game),
            layers: Layers::new(),
            unused: game.floor.clone(),
            queue: vec![Node::default(); game.area() + 1],
            path: Vec::with_capacity(game.area()),
        }
    }

    /// Says whether `self.path` now leads to the target. Of the shortest paths it is the first, in
    /// the order right, left, down, up.
    fn find_shortest_path(&mut self, game: &Snake, state: &State, target: Square) -> bool {
        let Some(open) = state.open().as_bitboard() else {
            return self.search_breadth_first(game, state, target);
        };
        let Some(length) = self.layers.fill(game, open, state.head(), target) else {
            return false;
        };

        let mut end = state.head();
        self.path.clear();
        self.path.extend(self.layers.along_route(length).map(|layer| {
            // Which move nears the target is hard to predict, so this does not branch on it.
            let nearer = |other, next| select_unpredictable(layer & bit(next) != 0, next, other);
            end = game.around(end).into_iter().rfold(end, nearer);
            end
        }));
        true
    }

    fn search_breadth_first(&mut self, game: &Snake, state: &State, target: Square) -> bool {
        self.unused.copy_from(state.open());
        self.unused.remove(state.head());
        self.queue[0] = Node { square: state.head(), parent: 0 };

        // Whether a neighbour is new is hard to predict, so this does not branch on it.
        let mut expanded = 0;
        let mut queued = 1;
        while self.unused.contains(target) {
            if expanded == queued {
                return false;
            }
            for next in game.around(self.queue[expanded].square) {
                self.queue[queued] = Node { square: next, parent: expanded as u16 };
                queued += usize::from(self.unused.take(next));
            }
            expanded += 1;
        }

        let last = self.queue[..queued].iter().rfind(|node| node.square == target);
        let back = std::iter::successors(last, |node| self.queue.get(usize::from(node.parent)));
        self.path.clear();
        self.path.extend(back.map(|node| node.square).take_while(|&square| square != state.head()));
        self.path.reverse();
        !self.path.is_empty()
    }

    /// The first move of `self.path` once it is lengthened by two-square sidesteps, from the head
    /// onwards. Sidesteps further along cannot change that move, so they are not made.
    fn first_move_of_longest_path(&mut self, game: &Snake, state: &State) -> Square {
        self.unused.copy_from(state.open());
        for &square in &self.path {
            self.unused.remove(square);
        }
        let mut first = self.path[0];
        loop {
            let sides = game.around(state.head()).into_iter().zip(game.around(first));
            let mut free =
                sides.filter(|&(a, b)| self.unused.contains(a) && self.unused.contains(b));
            let Some((out, back)) = free.next() else { return first };
            self.unused.remove(out);
            self.unused.remove(back);
            first = out;
        }
    }
}

impl Agent<Snake> for GreedyLongest {
    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        if let Some(forced) = game.forced_move(state, game.open_directions(state)) {
            return Ok(forced);
        }

        if self.find_shortest_path(game, state, state.food())
            && self.flood.is_safe_after(game, state, &self.path)
        {
            return Ok(self.path[0]);
        }
        if self.find_shortest_path(game, state, state.tail()) {
            return Ok(self.first_move_of_longest_path(game, state));
        }

        let moves = game.open_neighbours(state);
        let farthest = moves.min_by_key(|&square| Reverse(game.distance(square, state.food())));
        Ok(farthest.unwrap_or_else(|| fallback_move(game, state)))
    }
}
