//! The published program's A* search for the food, with its exact order of ties.
//!
//! That program ranks routes of equal promise by the list of the snake's cells, tail first, after
//! sliding along each. No list is built here. Two of them differ in the tail's cell, or else their
//! routes are equally long and differ first where they part.

use crate::games::snake::{Cell, Snake, State};

const UNREACHED: u16 = u16::MAX;

/// A route, known by its last cell.
#[derive(Clone, Copy)]
struct Candidate {
    /// Where the tail is after sliding along it.
    tail: Cell,
    end: Cell,
    moves: u16,
}

pub(super) struct RouteFinder {
    /// By cell: the fewest moves found to it, and the cell before it on that route.
    moves: Vec<u16>,
    previous: Vec<Cell>,
    /// A move changes the estimate of a route's whole length by 0 or 2, so two lists hold all the
    /// candidates: those with the lowest estimate, and the rest.
    best: Vec<Candidate>,
    later: Vec<Candidate>,
    route: Vec<Cell>,
}

impl RouteFinder {
    pub fn new(game: &Snake) -> Self {
        Self {
            moves: vec![UNREACHED; game.slots()],
            previous: vec![Cell::default(); game.slots()],
            best: Vec::with_capacity(game.area()),
            later: Vec::with_capacity(game.area()),
            route: Vec::with_capacity(game.area()),
        }
    }

    /// A shortest route over open cells, from the first move to the food.
    pub fn find(&mut self, game: &Snake, state: &State) -> Option<&[Cell]> {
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
        Some(&self.route)
    }

    fn extend(&mut self, game: &Snake, state: &State, from: Cell) {
        let moves = self.moves[from.index()] + 1;
        let tail = match state.length() {
            length if usize::from(moves) < length => Some(state.tail_after(moves.into())),
            1 => None,
            length => Some((2..length).fold(from, |cell, _| self.previous[cell.index()])),
        };
        let ((x, y), (food_x, food_y)) = (game.coordinates(from), game.coordinates(state.food()));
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

    fn take_best(&mut self) -> Option<Cell> {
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
        let (mut a, mut b) = (a.end, b.end);
        while self.previous[a.index()] != self.previous[b.index()] {
            (a, b) = (self.previous[a.index()], self.previous[b.index()]);
        }
        a < b
    }
}
