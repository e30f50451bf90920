//! `cycle`: a fixed Hamiltonian cycle, with shortcuts while the snake is short.
//!
//! A shortcut passes neither the food nor the tail. So the body stays in cycle order, the cycle's
//! next square is always open, and every move nears the food.
//!
//! A board with two odd sides has no Hamiltonian cycle. There the corner (0, 0) and its twin (1, 1)
//! share one position in the cycle, and the snake passes through whichever holds the food.

use arena_core::model::{Agent, AgentType, Context, Fault, Param};
use arrayvec::ArrayVec;

use super::fallback_move;
use crate::snake::{Snake, Square, State};

pub(super) fn agent_type() -> AgentType<Snake> {
    let help = "Follows a true Hamiltonian cycle, with safe shortcuts. It wins every game";
    let limit = "Takes shortcuts while the snake covers at most this share of the board";
    AgentType::new("cycle", help, |game, params| Cycle::new(game, params.float("shortcut_limit")))
        .params([Param::float("shortcut_limit", 0.0..=1.0, limit).default(0.5)])
        .memoryless()
}

/// One square's part in the cycle.
#[derive(Clone, Default)]
struct Entry {
    position: u16,
    next: Square,
    /// The least skip of its shortcuts. Usually even that is too far, which saves looking at them.
    shortest_skip: u32,
}

/// A move to a neighbour that is not the next square of the cycle.
#[derive(Clone, Copy)]
struct Shortcut {
    to: Square,
    /// How many positions ahead it lands.
    skip: u16,
}

struct Cycle {
    entries: Vec<Entry>,
    /// By square, its shortcuts, shortest first.
    shortcuts: Vec<ArrayVec<Shortcut, 3>>,
    /// The number of positions in the cycle.
    length: u16,
    /// The greatest length of snake at which it takes shortcuts.
    limit: usize,
    /// On a board with two odd sides, (0, 0) and (1, 1). Otherwise both are walls.
    corner: Square,
    twin: Square,
}

impl Cycle {
    fn new(game: &Snake, shortcut_limit: f64) -> Self {
        let order = hamiltonian_cycle(game);
        let mut entries = vec![Entry::default(); game.slots()];
        for (position, square) in order.iter().enumerate() {
            entries[square.index()].position = position as u16;
            entries[square.index()].next = order[(position + 1) % order.len()];
        }

        let has_twins = order.len() < game.area();
        let corner = if has_twins { game.at(0, 0) } else { Square::default() };
        let twin = if has_twins { game.at(1, 1) } else { Square::default() };
        entries[corner.index()] = entries[twin.index()].clone();

        // The small addition keeps 0.29 of 100 squares from rounding down to 28.
        let limit = (shortcut_limit * game.area() as f64 + 1e-9) as usize;
        let mut cycle = Self {
            entries,
            shortcuts: vec![ArrayVec::new(); game.slots()],
            length: order.len() as u16,
            limit,
            corner,
            twin,
        };
        for &square in &order {
            let moves =
                game.neighbours(square).map(|to| Shortcut { to, skip: cycle.distance(square, to) });
            let mut shortcuts: ArrayVec<_, 3> =
                moves.filter(|shortcut| shortcut.skip > 1).collect();
            shortcuts.sort_by_key(|shortcut| shortcut.skip);
            cycle.entries[square.index()].shortest_skip =
                shortcuts.first().map_or(u32::MAX, |shortcut| shortcut.skip.into());
            cycle.shortcuts[square.index()] = shortcuts;
        }

        cycle
    }

    /// How many positions `to` lies ahead of `from`, from 1 to a whole lap.
    #[inline]
    fn distance(&self, from: Square, to: Square) -> u16 {
        let from = self.entries[from.index()].position;
        let to = self.entries[to.index()].position;
        if to > from { to - from } else { to + self.length - from }
    }

    #[inline(always)]
    fn shortcut(&self, state: &State) -> Option<Square> {
        let head = state.head();
        let food = state.food();
        let to_food = self.distance(head, food);
        let to_tail = self.distance(head, state.tail());
        let room = to_food.min(to_tail - 1);
        if u32::from(room) < self.entries[head.index()].shortest_skip {
            return None;
        }

        let shortcuts = self.shortcuts[head.index()].iter();
        let safe = shortcuts.take_while(|shortcut| shortcut.skip <= room);
        // A shortcut to the food's position may land on its twin instead.
        let useful = safe.filter(|shortcut| shortcut.skip < to_food || shortcut.to == food);
        useful.last().map(|shortcut| shortcut.to)
    }

    #[inline]
    fn follow(&self, game: &Snake, state: &State) -> Square {
        let next = self.entries[state.head().index()].next;
        if next == self.twin { pick_twin(game, state, self.corner, self.twin) } else { next }
    }
}

/// The snake never holds both twins before it wins, so it follows its tail through them.
#[cold]
fn pick_twin(game: &Snake, state: &State, corner: Square, twin: Square) -> Square {
    let wins = state.length() + 1 == game.area();
    let preferred = if wins { [state.food(), state.tail()] } else { [state.tail(), state.food()] };
    preferred.into_iter().find(|&square| square == corner || square == twin).unwrap_or(twin)
}

impl Agent<Snake> for Cycle {
    #[inline(always)]
    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        let shortcut = if state.length() <= self.limit { self.shortcut(state) } else { None };
        let next = shortcut.unwrap_or_else(|| self.follow(game, state));
        // The body can be out of cycle order only in a position that this agent did not play to.
        Ok(if state.is_open(next) { next } else { fallback_move(game, state) })
    }
}

/// Descends the left edge, and climbs the rest row by row. That needs an even height, so a board
/// that has only an even width is transposed, and one with neither does its top two rows by
/// columns.
fn hamiltonian_cycle(game: &Snake) -> Vec<Square> {
    let mut width = game.width();
    let mut height = game.height();
    let is_transposed = height % 2 == 1 && width.is_multiple_of(2);
    if is_transposed {
        std::mem::swap(&mut width, &mut height);
    }

    let top = height % 2;
    let mut order: Vec<_> = (top..height).map(|y| (0, y)).collect();
    for (row, y) in (2 * top..height).rev().enumerate() {
        for step in 1..width {
            let x = if row % 2 == 0 { step } else { width - step };
            order.push((x, y));
        }
    }

    if top == 1 {
        for x in (1..width).rev() {
            order.push((x, 1 - x % 2));
            order.push((x, x % 2));
        }
    }
    let square = |(x, y)| if is_transposed { game.at(y, x) } else { game.at(x, y) };
    order.into_iter().map(square).collect()
}
