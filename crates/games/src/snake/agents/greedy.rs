//! `greedy` and `hamilton`, move for move as CyberZz-del/AI-SnakeGame plays them.
//!
//! They are one procedure: seek the food if that is safe, or else stall. They differ only in the
//! length up to which they seek.

use arena_core::model::{Agent, AgentType, Context, Fault, Seat};

use super::astar::AStar;
use super::fallback_move;
use super::flood::FloodFill;
use crate::snake::{Snake, Square, State};

pub(super) fn greedy() -> AgentType<Snake> {
    let help = "The published greedy solver: takes the shortest route to the food if it can then \
                still reach its tail, and stalls otherwise";
    AgentType::new("greedy", help, |game, _| Greedy::new(game, game.area())).memoryless()
}

pub(super) fn hamilton() -> AgentType<Snake> {
    let help = "The published \"Hamilton\" solver, which builds no cycle: `greedy` up to half the \
                board, and then it only stalls. It loses when its circuit misses the food";
    AgentType::new("hamilton", help, |game, _| Greedy::new(game, game.area() / 2)).memoryless()
}

pub(super) struct Greedy {
    /// The greatest length at which it seeks the food.
    limit: usize,
    search: AStar,
    flood: FloodFill,
    /// The rest of the safe route that it is on, last move first. It saves searching again.
    planned: Vec<Square>,
    /// Whether the snake is known to be safe now, so that one of its moves is too. It saves fills.
    is_safe: bool,
}

impl Greedy {
    pub fn new(game: &Snake, limit: usize) -> Self {
        let planned = Vec::with_capacity(game.area());
        Self {
            limit,
            search: AStar::new(game),
            flood: FloodFill::new(game),
            planned,
            is_safe: false,
        }
    }

    /// The first move of the route to the food, if the snake is safe at its end.
    fn seek(&mut self, game: &Snake, state: &State) -> Option<Square> {
        if state.length() > self.limit {
            return None;
        }

        let route = self.search.find(game, state)?;
        if self.flood.is_safe_after(game, state, route) {
            self.planned.extend(route.iter().rev());
            self.is_safe = false;
        }
        self.planned.pop()
    }

    /// Of the `open` directions, the safe move that is farthest from the tail.
    fn stall(&mut self, game: &Snake, state: &State, open: u8) -> Option<Square> {
        // Each move leads one square farther from the tail or one nearer. Those that lead farther
        // go in the low four bits, so that they are tried first.
        let (x, y) = game.coordinates(state.head());
        let (tail_x, tail_y) = game.coordinates(state.tail());
        let leaves_tail = [x >= tail_x, x <= tail_x, y >= tail_y, y <= tail_y];
        let away = leaves_tail.into_iter().rfold(0, |bits, away| bits << 1 | u8::from(away));
        let mut moves = open & away | (open & !away) << 4;

        while moves != 0 {
            let square = game.around(state.head())[moves.trailing_zeros() as usize % 4];
            moves &= moves - 1;
            let is_surely_safe = self.is_safe & ((moves == 0) | are_connected(game, state, open));
            if is_surely_safe || self.flood.is_safe_after(game, state, &[square]) {
                self.is_safe = true;
                return Some(square);
            }
        }

        None
    }
}

/// Whether the head's `open` neighbours, at least two, are all connected through open corners.
#[inline]
fn are_connected(game: &Snake, state: &State, open: u8) -> bool {
    let around = game.around(state.head());
    let corners = [(0, 2), (0, 3), (1, 2), (1, 3)].map(|(across, along)| {
        let corner = Square(around[across].0 + around[along].0 - state.head().0);
        open >> across & open >> along & u8::from(state.is_open(corner))
    });
    u32::from(corners.iter().sum::<u8>()) + 1 >= open.count_ones()
}

impl Agent<Snake> for Greedy {
    fn start(&mut self, _: &Snake, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.planned.clear();
        self.is_safe = false;
        Ok(())
    }

    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        if let Some(next) = self.planned.pop()
            && self.search.route_still_holds(game, state)
        {
            return Ok(next);
        }

        self.planned.clear();
        let open = game.open_directions(state);
        if let Some(forced) = game.forced_move(state, open) {
            return Ok(forced);
        }

        if let Some(next) = self.seek(game, state) {
            return Ok(next);
        }
        Ok(self.stall(game, state, open).unwrap_or_else(|| fallback_move(game, state)))
    }
}
