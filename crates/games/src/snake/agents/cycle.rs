//! `cycle`: a fixed Hamiltonian cycle, with shortcuts while the snake is short.
//!
//! A shortcut passes neither the food nor the tail. So the body stays in cycle order, the cycle's
//! next cell is always open, and every move nears the food.
//!
//! A board with two odd sides has no Hamiltonian cycle. There the corner (0, 0) and its twin (1, 1)
//! share one place in the cycle, and the snake passes through whichever holds the food.

use arena_core::model::{Agent, AgentType, Context, Fault, Param};
use arrayvec::ArrayVec;

use super::last_resort;
use crate::snake::{Snake, Square, State};

pub(super) fn kind() -> AgentType<Snake> {
    let help = "Follows a true Hamiltonian cycle, with safe shortcuts. It wins every game";
    let limit = "Takes shortcuts while the snake covers at most this share of the board";
    AgentType::new("cycle", help, |game, params| Cycle::new(game, params.float("shortcut_limit")))
        .params([Param::float("shortcut_limit", 0.0..=1.0, limit).default(0.5)])
        .memoryless()
}

/// What the cycle says about one cell.
#[derive(Clone, Default)]
struct Stop {
    /// Its place in the cycle.
    number: u16,
    next: Square,
    /// How far ahead its nearest shortcut goes. Mostly that is too far, which settles the matter.
    least_skip: u32,
}

struct Cycle {
    stops: Vec<Stop>,
    /// By cell, the neighbours that skip some places, with how far ahead they are, nearest first.
    shortcuts: Vec<ArrayVec<(Square, u16), 3>>,
    places: u16,
    /// The greatest length at which it takes shortcuts.
    limit: usize,
    /// The corner and its twin on a board with two odd sides, and otherwise cells off the board.
    twins: (Square, Square),
}

impl Cycle {
    fn new(game: &Snake, shortcut_limit: f64) -> Self {
        let tour = tour(game);
        let mut stops = vec![Stop::default(); game.slots()];
        for (number, cell) in tour.iter().enumerate() {
            stops[cell.index()].number = number as u16;
            stops[cell.index()].next = tour[(number + 1) % tour.len()];
        }

        let is_odd = tour.len() < game.area();
        let twins = if is_odd { (game.at(0, 0), game.at(1, 1)) } else { Default::default() };
        stops[twins.0.index()] = stops[twins.1.index()].clone();

        // The small addition keeps 0.29 of 100 cells from rounding down to 28.
        let limit = (shortcut_limit * game.area() as f64 + 1e-9) as usize;
        let mut cycle = Self {
            stops,
            shortcuts: vec![ArrayVec::new(); game.slots()],
            places: tour.len() as u16,
            limit,
            twins,
        };
        for &cell in &tour {
            let jumps = game.neighbours(cell).map(|next| (next, cycle.ahead(cell, next)));
            let mut shortcuts: ArrayVec<_, 3> = jumps.filter(|&(_, ahead)| ahead > 1).collect();
            shortcuts.sort_by_key(|&(_, ahead)| ahead);
            cycle.stops[cell.index()].least_skip =
                shortcuts.first().map_or(u32::MAX, |&(_, ahead)| ahead.into());
            cycle.shortcuts[cell.index()] = shortcuts;
        }

        cycle
    }

    /// How many places `to` lies ahead of `from`, from 1 to a whole lap.
    #[inline]
    fn ahead(&self, from: Square, to: Square) -> u16 {
        let from = self.stops[from.index()].number;
        let to = self.stops[to.index()].number;
        if to > from { to - from } else { to + self.places - from }
    }

    #[inline(always)]
    fn shortcut(&self, state: &State) -> Option<Square> {
        let head = state.head();
        let food = state.food();
        let to_food = self.ahead(head, food);
        let to_tail = self.ahead(head, state.tail());
        let room = to_food.min(to_tail - 1);
        if u32::from(room) < self.stops[head.index()].least_skip {
            return None;
        }

        let shortcuts = self.shortcuts[head.index()].iter();
        let safe = shortcuts.take_while(|&&(_, ahead)| ahead <= room);
        // At the food's place there may be its twin instead.
        let useful = safe.filter(|&&(cell, ahead)| ahead < to_food || cell == food);
        useful.last().map(|&(cell, _)| cell)
    }

    #[inline]
    fn follow(&self, game: &Snake, state: &State) -> Square {
        let next = self.stops[state.head().index()].next;
        let (corner, twin) = self.twins;
        if next == twin { pick_twin(game, state, corner, twin) } else { next }
    }
}

/// The snake never holds both twins before it wins, so it follows its tail through them.
#[cold]
fn pick_twin(game: &Snake, state: &State, corner: Square, twin: Square) -> Square {
    let wins = state.length() + 1 == game.area();
    let wishes = if wins { [state.food(), state.tail()] } else { [state.tail(), state.food()] };
    wishes.into_iter().find(|&cell| cell == corner || cell == twin).unwrap_or(twin)
}

impl Agent<Snake> for Cycle {
    #[inline(always)]
    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        let shortcut = if state.length() <= self.limit { self.shortcut(state) } else { None };
        let next = shortcut.unwrap_or_else(|| self.follow(game, state));
        // Only a position from elsewhere can have the body out of cycle order.
        Ok(if state.is_open(next) { next } else { last_resort(game, state) })
    }
}

/// Descends the left edge, and climbs the rest row by row. That needs an even height, so a board that
/// has only an even width is transposed, and one with neither does its top two rows by columns.
fn tour(game: &Snake) -> Vec<Square> {
    let mut width = game.width();
    let mut height = game.height();
    let is_transposed = height % 2 == 1 && width % 2 == 0;
    if is_transposed {
        (width, height) = (height, width);
    }

    let top = height % 2;
    let mut tour: Vec<_> = (top..height).map(|y| (0, y)).collect();
    for (row, y) in (2 * top..height).rev().enumerate() {
        tour.extend((1..width).map(|x| (if row % 2 == 0 { x } else { width - x }, y)));
    }

    if top == 1 {
        tour.extend((1..width).rev().flat_map(|x| [(x, 1 - x % 2), (x, x % 2)]));
    }
    let cell = |(x, y)| if is_transposed { game.at(y, x) } else { game.at(x, y) };
    tour.into_iter().map(cell).collect()
}
