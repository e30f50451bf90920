//! The published program's A* search for the food, with its exact tie-breaking.
//!
//! That program breaks ties between equal estimates by comparing lists: the snake's squares, tail
//! first, after it has slid along each route. No list is built here. Two such lists differ in the
//! tail's square, or else their routes are equally long and they first differ where those part.

mod bitboard;

use bitboard::BitboardSearch;

use super::flood::FloodFill;
use crate::snake::rules::square_set::SquareSet;
use crate::snake::{Snake, Square, State};

const UNREACHED: u16 = u16::MAX;

/// A route, known by its last square.
#[derive(Clone, Copy)]
struct Candidate {
    /// Where the tail is after sliding along it.
    tail: Square,
    end: Square,
    moves: u16,
}

pub(super) struct AStar {
    /// By square: the fewest moves found to it, and the square before it on that route.
    moves: Vec<u16>,
    parent: Vec<Square>,
    /// A move changes the estimate of a route's whole length by 0 or 2, so two lists hold all the
    /// candidates: those with the lowest estimate, and the rest.
    best: Vec<Candidate>,
    later: Vec<Candidate>,
    route: Vec<Square>,
    is_direct: bool,
    untried: SquareSet,
    flood: FloodFill,
    bitboard: BitboardSearch,
}

impl AStar {
    pub fn new(game: &Snake) -> Self {
        Self {
            moves: vec![UNREACHED; game.slots()],
            parent: vec![Square::default(); game.slots()],
            best: Vec::with_capacity(game.area()),
            later: Vec::with_capacity(game.area()),
            route: Vec::with_capacity(game.area()),
            is_direct: false,
            untried: game.floor.clone(),
            flood: FloodFill::new(game),
            bitboard: BitboardSearch::new(),
        }
    }

    /// A shortest route over open squares, from the first move to the food.
    #[inline]
    pub fn find(&mut self, game: &Snake, state: &State) -> Option<&[Square]> {
        let is_found = match self.bitboard.find(game, state, &mut self.route) {
            Some(is_found) => is_found,
            None => self.find_direct(game, state) || self.search(game, state),
        };

        self.is_direct = is_found && is_direct(game, state, self.route.len());
        is_found.then_some(&self.route)
    }

    /// Whether the snake, one move further along the route found last, would find the rest of it
    /// again. That is so for a direct route, unless the tail has opened a square between head and
    /// food.
    pub fn route_still_holds(&self, game: &Snake, state: &State) -> bool {
        let head = state.head();
        let tail = state.tail();
        let food = state.food();
        self.is_direct
            && game.distance(head, tail) + game.distance(tail, food) > game.distance(head, food)
    }

    /// Finds a route on which every move nears the food, if the snake would cover all of it. The
    /// search takes equally long parts of such routes in lexicographic order, so it ends with the
    /// least one. That is the first that backtracking finds.
    #[inline(never)]
    fn find_direct(&mut self, game: &Snake, state: &State) -> bool {
        let head = state.head();
        let food = state.food();
        if game.distance(head, food) > state.length() + 1 {
            return false;
        }

        let (food_x, food_y) = game.coordinates(food);
        self.untried.copy_from(state.open());
        self.route.clear();

        let mut end = head;
        while end != food {
            let (x, y) = game.coordinates(end);
            let [right, left, down, up] = game.around(end);
            let moves =
                [(left, food_x < x), (up, food_y < y), (down, food_y > y), (right, food_x > x)];
            let step =
                moves.into_iter().find(|&(to, is_nearer)| is_nearer && self.untried.contains(to));
            if let Some((to, _)) = step {
                self.route.push(to);
            } else if let Some(dead_end) = self.route.pop() {
                self.untried.remove(dead_end);
            } else {
                return false;
            }
            end = self.route.last().copied().unwrap_or(head);
        }

        true
    }

    /// The general A* search. Returns whether it has found a route.
    #[inline(never)]
    fn search(&mut self, game: &Snake, state: &State) -> bool {
        if !self.flood.reaches_food(game, state) {
            return false;
        }

        let food = state.food();
        self.moves.fill(UNREACHED);
        self.moves[state.head().index()] = 0;
        self.best.clear();
        self.later.clear();

        let mut end = state.head();
        // Once a route is next to the food, no other can replace it.
        while !game.are_adjacent(end, food) {
            self.expand(game, state, end);
            let Some(best) = self.pop_best() else { return false };
            end = best;
        }

        self.route.clear();
        self.route.push(food);
        while end != state.head() {
            self.route.push(end);
            end = self.parent[end.index()];
        }

        self.route.reverse();
        true
    }

    fn expand(&mut self, game: &Snake, state: &State, from: Square) {
        let moves = self.moves[from.index()] + 1;
        let tail = match state.length() {
            length if usize::from(moves) < length => Some(state.tail_after(moves.into())),
            1 => None,
            length => Some((2..length).fold(from, |square, _| self.parent[square.index()])),
        };

        let (x, y) = game.coordinates(from);
        let (food_x, food_y) = game.coordinates(state.food());
        let nears_food = [food_x > x, food_x < x, food_y > y, food_y < y];
        for (end, is_nearer) in game.around(from).into_iter().zip(nears_food) {
            if state.is_open(end) && moves < self.moves[end.index()] {
                self.moves[end.index()] = moves;
                self.parent[end.index()] = from;
                let list = if is_nearer { &mut self.best } else { &mut self.later };
                list.push(Candidate { tail: tail.unwrap_or(end), end, moves });
            }
        }
    }

    fn pop_best(&mut self) -> Option<Square> {
        if self.best.is_empty() {
            let is_current = |route: &Candidate| route.moves == self.moves[route.end.index()];
            self.best.extend(self.later.drain(..).filter(is_current));
        }

        let first = (0..self.best.len()).reduce(|first, other| {
            if self.precedes(self.best[other], self.best[first]) { other } else { first }
        })?;
        Some(self.best.swap_remove(first).end)
    }

    fn precedes(&self, a: Candidate, b: Candidate) -> bool {
        if a.tail != b.tail {
            return a.tail < b.tail;
        }

        let mut a = a.end;
        let mut b = b.end;
        while self.parent[a.index()] != self.parent[b.index()] {
            a = self.parent[a.index()];
            b = self.parent[b.index()];
        }
        a < b
    }
}

/// Whether a route of this many moves is *direct*: every move nears the food, and the snake would
/// cover all of it.
#[inline]
fn is_direct(game: &Snake, state: &State, moves: usize) -> bool {
    moves == game.distance(state.head(), state.food()) && moves <= state.length() + 1
}
