//! The published program's A* search for the food, with its exact order of ties.
//!
//! That program ranks routes of equal promise by the list of the snake's cells, tail first, after
//! sliding along each. No list is built here. Two of them differ in the tail's cell, or else their
//! routes are equally long and differ first where they part.

mod small;

use small::SmallBoard;

use super::flood::Flood;
use crate::snake::square_set::SquareSet;
use crate::snake::{Snake, Square, State};

const UNREACHED: u16 = u16::MAX;

/// A route, known by its last cell.
#[derive(Clone, Copy)]
struct Candidate {
    /// Where the tail is after sliding along it.
    tail: Square,
    end: Square,
    moves: u16,
}

pub(super) struct RouteFinder {
    /// By cell: the fewest moves found to it, and the cell before it on that route.
    moves: Vec<u16>,
    previous: Vec<Square>,
    /// A move changes the estimate of a route's whole length by 0 or 2, so two lists hold all the
    /// candidates: those with the lowest estimate, and the rest.
    best: Vec<Candidate>,
    later: Vec<Candidate>,
    route: Vec<Square>,
    is_direct: bool,
    usable: SquareSet,
    flood: Flood,
    small: SmallBoard,
}

impl RouteFinder {
    pub fn new(game: &Snake) -> Self {
        Self {
            moves: vec![UNREACHED; game.slots()],
            previous: vec![Square::default(); game.slots()],
            best: Vec::with_capacity(game.area()),
            later: Vec::with_capacity(game.area()),
            route: Vec::with_capacity(game.area()),
            is_direct: false,
            usable: game.floor.clone(),
            flood: Flood::new(game),
            small: SmallBoard::new(),
        }
    }

    /// A shortest route over open cells, from the first move to the food.
    #[inline]
    pub fn find(&mut self, game: &Snake, state: &State) -> Option<&[Square]> {
        let is_found = match self.small.find(game, state, &mut self.route) {
            Some(is_found) => is_found,
            None => self.find_direct(game, state).or_else(|| self.search(game, state)).is_some(),
        };

        self.is_direct = is_found && is_direct(game, state, self.route.len());
        is_found.then_some(&self.route)
    }

    /// Whether the snake, one move further along the route found last, would find the rest of it
    /// again. That is so for a direct route, unless the tail has opened a cell
    /// between head and food.
    pub fn would_keep(&self, game: &Snake, state: &State) -> bool {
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
    fn find_direct(&mut self, game: &Snake, state: &State) -> Option<()> {
        let head = state.head();
        let food = state.food();
        if game.distance(head, food) > state.length() + 1 {
            return None;
        }

        let (food_x, food_y) = game.coordinates(food);
        self.usable.copy_from(state.open());
        self.route.clear();

        let mut end = head;
        while end != food {
            let (x, y) = game.coordinates(end);
            let [right, left, down, up] = game.around(end);
            let moves =
                [(left, food_x < x), (up, food_y < y), (down, food_y > y), (right, food_x > x)];
            match moves.into_iter().find(|&(to, is_nearer)| is_nearer && self.usable.contains(to)) {
                Some((to, _)) => self.route.push(to),
                None => self.usable.remove(self.route.pop()?),
            }
            end = self.route.last().copied().unwrap_or(head);
        }

        Some(())
    }

    #[inline(never)]
    fn search(&mut self, game: &Snake, state: &State) -> Option<()> {
        if !self.flood.reaches_food(game, state) {
            return None;
        }

        let food = state.food();
        self.moves.fill(UNREACHED);
        self.moves[state.head().index()] = 0;
        self.best.clear();
        self.later.clear();

        let mut end = state.head();
        // Once a route is next to the food, no other can replace it.
        while !game.are_adjacent(end, food) {
            self.extend(game, state, end);
            end = self.take_best()?;
        }

        self.route.clear();
        self.route.push(food);
        while end != state.head() {
            self.route.push(end);
            end = self.previous[end.index()];
        }

        self.route.reverse();
        Some(())
    }

    fn extend(&mut self, game: &Snake, state: &State, from: Square) {
        let moves = self.moves[from.index()] + 1;
        let tail = match state.length() {
            length if usize::from(moves) < length => Some(state.tail_after(moves.into())),
            1 => None,
            length => Some((2..length).fold(from, |cell, _| self.previous[cell.index()])),
        };

        let (x, y) = game.coordinates(from);
        let (food_x, food_y) = game.coordinates(state.food());
        let nears_food = [food_x > x, food_x < x, food_y > y, food_y < y];
        for (end, is_nearer) in game.around(from).into_iter().zip(nears_food) {
            if state.is_open(end) && moves < self.moves[end.index()] {
                self.moves[end.index()] = moves;
                self.previous[end.index()] = from;
                let list = if is_nearer { &mut self.best } else { &mut self.later };
                list.push(Candidate { tail: tail.unwrap_or(end), end, moves });
            }
        }
    }

    fn take_best(&mut self) -> Option<Square> {
        if self.best.is_empty() {
            let is_current = |route: &Candidate| route.moves == self.moves[route.end.index()];
            self.best.extend(self.later.drain(..).filter(is_current));
        }

        let first = (0..self.best.len()).reduce(|first, other| {
            if self.goes_before(self.best[other], self.best[first]) { other } else { first }
        })?;
        Some(self.best.swap_remove(first).end)
    }

    fn goes_before(&self, a: Candidate, b: Candidate) -> bool {
        if a.tail != b.tail {
            return a.tail < b.tail;
        }

        let mut a = a.end;
        let mut b = b.end;
        while self.previous[a.index()] != self.previous[b.index()] {
            a = self.previous[a.index()];
            b = self.previous[b.index()];
        }
        a < b
    }
}

/// Whether every move of a route so long nears the food, and the snake would cover all of it.
#[inline]
fn is_direct(game: &Snake, state: &State, moves: usize) -> bool {
    moves == game.distance(state.head(), state.food()) && moves <= state.length() + 1
}
