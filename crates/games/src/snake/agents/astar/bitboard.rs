//! The same A* search on a board that fits a 128-bit bitboard. It more than halves the time that
//! `greedy` takes on 10×10.
//!
//! A flood fill from the food gives each square's distance. Squares that lie on no shortest route
//! cannot change the order in which the others are expanded, so the search only ever steps nearer.

use std::hint::select_unpredictable;

use super::is_direct;
use crate::snake::agents::layers::Layers;
use crate::snake::{Snake, Square, State};

const SQUARES: usize = 128;
/// The most moves that a [`Candidate`] has room for.
const MAX_MOVES: usize = 24;

/// A route as one number, whose order breaks ties between estimates. From the highest byte down:
/// the tail after sliding along it, two bits for each move, and its last square.
type Candidate = u64;
const TAIL_SHIFT: usize = 56;
const MOVES_MASK: Candidate = (1 << TAIL_SHIFT) - (1 << 8);

pub(super) struct BitboardSearch {
    layers: Layers,
    /// By square: the moves of the route that reached it, and the square before it on that route.
    moves: [u8; 256],
    parent: [Square; 256],
    /// The candidates with the lowest estimate, and the rest.
    best: OpenList,
    later: OpenList,
}

impl BitboardSearch {
    pub fn new() -> Self {
        Self {
            layers: Layers::new(),
            moves: [0; _],
            parent: [Square::default(); _],
            best: OpenList::EMPTY,
            later: OpenList::EMPTY,
        }
    }

    /// Whether there is a route, which then is in `route`. It is `None` if the board is too large
    /// or the route too long.
    #[inline]
    pub fn find(&mut self, game: &Snake, state: &State, route: &mut Vec<Square>) -> Option<bool> {
        let open = state.open().as_bitboard()?;
        let Some(length) = self.layers.fill(game, open, state.head(), state.food()) else {
            return Some(false);
        };

        route.clear();
        if is_direct(game, state, length) {
            self.follow_least_squares(game, state.head(), length, route);
        } else if length <= MAX_MOVES {
            self.search(game, state, length);
            route.resize(length, state.food());
            for index in (1..length).rev() {
                route[index - 1] = self.parent[route[index].index() % 256];
            }
        } else {
            return None;
        }

        Some(true)
    }

    /// The direct route that takes the least square of each layer.
    #[inline]
    fn follow_least_squares(
        &self,
        game: &Snake,
        head: Square,
        length: usize,
        route: &mut Vec<Square>,
    ) {
        let mut end = head;
        route.extend(self.layers.along_route(length).map(|layer| {
            end = Square((game.beside(end) & layer).trailing_zeros() as u16);
            end
        }));
    }

    /// Runs A* until `parent` leads back from the food.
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
                self.parent[state.food().index() % 256] = from;
                return;
            }

            let tail = match state.length() {
                body if moves < body => Some(state.tail_after(moves)),
                1 => None,
                body => Some((2..body).fold(from, |square, _| self.parent[square.index() % 256])),
            };
            let mut ends = game.beside(from) & self.layers.at(length - moves) & unreached;
            unreached ^= ends;

            let (x, y) = game.coordinates(from);
            let here = x.abs_diff(food_x) + y.abs_diff(food_y);
            let mut order = 0;
            while ends != 0 {
                let end = Square(ends.trailing_zeros() as u16);
                ends &= ends - 1;

                self.moves[end.index()] = moves as u8;
                self.parent[end.index()] = from;
                let path = route & MOVES_MASK | order << (TAIL_SHIFT - 2 * moves);
                let tail = Candidate::from(tail.unwrap_or(end).0);
                let is_nearer = game.distance(end, state.food()) < here;
                let list = select_unpredictable(is_nearer, &mut self.best, &mut self.later);
                list.push(tail << TAIL_SHIFT | path | Candidate::from(end.0));
                order += 1;
            }

            if self.best.count == 0 {
                for index in 0..self.later.count {
                    self.best.push(self.later.routes[index % SQUARES]);
                }
                self.later.count = 0;
            }
            route = self.best.pop_least();
        }
    }
}

/// An unordered list of candidates. Indices are taken modulo its size, to avoid bounds checks.
struct OpenList {
    routes: [Candidate; SQUARES],
    count: usize,
}

impl OpenList {
    const EMPTY: Self = Self { routes: [0; _], count: 0 };

    #[inline]
    fn push(&mut self, route: Candidate) {
        self.routes[self.count % SQUARES] = route;
        self.count += 1;
    }

    #[inline]
    fn pop_least(&mut self) -> Candidate {
        self.count -= 1;
        let mut least = self.routes[self.count % SQUARES];
        for route in &mut self.routes[..self.count] {
            let other = *route;
            *route = least.max(other);
            least = least.min(other);
        }
        least
    }
}
