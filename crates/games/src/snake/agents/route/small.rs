//! The same route, found faster on a board that fits one integer.
//!
//! A flood from the food gives each cell's distance. Cells off all shortest routes cannot change
//! the order in which the others are taken, so the search only ever steps nearer by that distance.

use std::hint::select_unpredictable;

use super::is_direct;
use crate::snake::square_set::{beside, bit};
use crate::snake::{Snake, Square, State};

const CELLS: usize = 128;
/// The most moves that a [`Candidate`] has room for.
const LONGEST: usize = 24;

/// A route as one number, by which routes of equal promise compare. From the highest byte down:
/// the tail after sliding along it, two bits for each move, and its last cell.
type Candidate = u64;
const TAIL_SHIFT: usize = 56;
const MOVES: Candidate = (1 << TAIL_SHIFT) - (1 << 8);

pub(super) struct SmallBoard {
    /// The open cells at each distance from the food.
    layers: [u128; CELLS],
    /// Where food was last shut in, and the cells that walled it in.
    pocket: u128,
    walls: u128,
    /// By cell: the moves of the route that reached it, and the cell before it on that route.
    moves: [u8; 256],
    previous: [Square; 256],
    /// The candidates with the lowest estimate, and the rest.
    best: Candidates,
    later: Candidates,
}

impl SmallBoard {
    pub fn new() -> Self {
        let best = Candidates::NONE;
        let later = Candidates::NONE;
        Self {
            layers: [0; _],
            pocket: 0,
            walls: 0,
            moves: [0; _],
            previous: [Square::default(); _],
            best,
            later,
        }
    }

    /// Whether there is a route, which then is in `route`. It is `None` if the board is too large
    /// or the route too long.
    #[inline]
    pub fn find(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>) -> Option<bool> {
        let Some(length) = self.flood(game, state, state.open().as_integer()?) else {
            return Some(false);
        };

        route.clear();
        if is_direct(game, state, length) {
            self.take_least_steps(game, state.head(), length, route);
        } else if length <= LONGEST {
            self.search(game, state, length);
            route.resize(length, state.food());
            (1..length).rev().for_each(|i| route[i - 1] = self.previous[route[i].index() % 256]);
        } else {
            return None;
        }

        Some(true)
    }

    /// Fills the layers, and gives the head's distance.
    #[inline]
    fn flood(&mut self, game: &Snake, state: &State, open: u128) -> Option<usize> {
        let head = bit(state.head());
        let food = bit(state.food());
        let is_let_in = head & (self.pocket | self.walls) | open & self.walls != 0;
        if (food & self.pocket != 0) & !is_let_in {
            return None;
        }

        let beside_head = game.beside(state.head());
        let mut layer = food;
        let mut unseen = open ^ food;
        for distance in 0..CELLS {
            self.layers[distance] = layer;
            if layer & beside_head != 0 {
                return Some(distance + 1);
            }

            layer = beside(layer, game.stride()) & unseen;
            unseen ^= layer;
            if layer == 0 {
                break;
            }
        }

        self.pocket = open ^ unseen;
        self.walls = beside(self.pocket, game.stride()) & !self.pocket;
        None
    }

    #[inline]
    fn take_least_steps(&self, game: &Snake, head: Square, length: usize, route: &mut Vec<Square>) {
        let mut end = head;
        route.extend(self.layers[..length].iter().rev().map(|layer| {
            end = Square((game.beside(end) & layer).trailing_zeros() as u16);
            end
        }));
    }

    /// Runs A* until `previous` leads back from the food.
    #[inline(never)]
    fn search(&mut self, game: &Snake, state: &State, length: usize) {
        let (food_x, food_y) = game.coordinates(state.food());
        let mut route = Candidate::from(state.head().0);
        let mut unreached = u128::MAX;
        self.moves[state.head().index() % 256] = 0;
        self.best.count = 0;
        self.later.count = 0;

        loop {
            let from = Square(route as u8 as u16);
            let moves = usize::from(self.moves[from.index()]) + 1;
            if moves == length {
                self.previous[state.food().index() % 256] = from;
                return;
            }

            let tail = match state.length() {
                body if moves < body => Some(state.tail_after(moves)),
                1 => None,
                body => Some((2..body).fold(from, |cell, _| self.previous[cell.index() % 256])),
            };
            let mut ends = game.beside(from) & self.layers[length - moves] & unreached;
            unreached ^= ends;

            let (x, y) = game.coordinates(from);
            let here = x.abs_diff(food_x) + y.abs_diff(food_y);
            let mut order = 0;
            while ends != 0 {
                let end = Square(ends.trailing_zeros() as u16);
                ends &= ends - 1;

                self.moves[end.index()] = moves as u8;
                self.previous[end.index()] = from;
                let path = route & MOVES | order << (TAIL_SHIFT - 2 * moves);
                let tail = Candidate::from(tail.unwrap_or(end).0);
                let is_nearer = game.distance(end, state.food()) < here;
                select_unpredictable(is_nearer, &mut self.best, &mut self.later)
                    .push(tail << TAIL_SHIFT | path | Candidate::from(end.0));
                order += 1;
            }

            if self.best.count == 0 {
                (0..std::mem::take(&mut self.later.count))
                    .for_each(|index| self.best.push(self.later.routes[index % CELLS]));
            }
            route = self.best.take_least();
        }
    }
}

struct Candidates {
    routes: [Candidate; CELLS],
    count: usize,
}

impl Candidates {
    const NONE: Self = Self { routes: [0; _], count: 0 };

    #[inline]
    fn push(&mut self, route: Candidate) {
        self.routes[self.count % CELLS] = route;
        self.count += 1;
    }

    #[inline]
    fn take_least(&mut self) -> Candidate {
        self.count -= 1;
        let mut least = self.routes[self.count % CELLS];
        for route in &mut self.routes[..self.count] {
            (least, *route) = (least.min(*route), least.max(*route));
        }
        least
    }
}
