//! `greedy` and `hamilton`, move for move as CyberZz-del/AI-SnakeGame plays them.
//!
//! They are one procedure: seek the food if that is safe, or else stall. They differ only in the
//! length up to which they seek.

use arena_core::model::{Agent, AgentType, Context, Fault, Seat};

use super::flood::Flood;
use super::last_resort;
use super::route::RouteFinder;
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
    routes: RouteFinder,
    flood: Flood,
    /// The rest of the safe route that it is on, last move first. It only saves work.
    ahead: Vec<Square>,
    /// Whether the snake is known to be safe now, so that one of its moves is too. It only saves work.
    is_safe: bool,
}

impl Greedy {
    pub fn new(game: &Snake, limit: usize) -> Self {
        let ahead = Vec::with_capacity(game.area());
        Self {
            limit,
            routes: RouteFinder::new(game),
            flood: Flood::new(game),
            ahead,
            is_safe: false,
        }
    }

    /// The first move of the route to the food, if the snake is safe at its end.
    fn seek(&mut self, game: &Snake, state: &State) -> Option<Square> {
        if state.length() > self.limit {
            return None;
        }

        let route = self.routes.find(game, state)?;
        if self.flood.is_safe_after(game, state, route) {
            self.ahead.extend(route.iter().rev());
            self.is_safe = false;
        }
        self.ahead.pop()
    }

    /// Of the `open` directions, the safe move that is farthest from the tail.
    fn stall(&mut self, game: &Snake, state: &State, open: u8) -> Option<Square> {
        // A move takes the head one farther or one nearer: the first kind are the low four bits.
        let (x, y) = game.coordinates(state.head());
        let (tail_x, tail_y) = game.coordinates(state.tail());
        let leaves_tail = [x >= tail_x, x <= tail_x, y >= tail_y, y <= tail_y];
        let away = leaves_tail.into_iter().rfold(0, |bits, away| bits << 1 | u8::from(away));
        let mut moves = open & away | (open & !away) << 4;

        while moves != 0 {
            let cell = game.around(state.head())[moves.trailing_zeros() as usize % 4];
            moves &= moves - 1;
            let is_surely_safe = self.is_safe & ((moves == 0) | are_joined(game, state, open));
            if is_surely_safe || self.flood.is_safe_after(game, state, &[cell]) {
                self.is_safe = true;
                return Some(cell);
            }
        }

        None
    }
}

/// Whether open corners join all the `open` directions around the head, of which there are several.
#[inline]
fn are_joined(game: &Snake, state: &State, open: u8) -> bool {
    let around = game.around(state.head());
    let corners = [(0, 2), (0, 3), (1, 2), (1, 3)].map(|(across, along)| {
        let corner = Square(around[across].0 + around[along].0 - state.head().0);
        open >> across & open >> along & u8::from(state.is_open(corner))
    });
    u32::from(corners.iter().sum::<u8>()) + 1 >= open.count_ones()
}

impl Agent<Snake> for Greedy {
    fn start(&mut self, _: &Snake, _: Seat, _: &mut Context) -> Result<(), Fault> {
        self.ahead.clear();
        self.is_safe = false;
        Ok(())
    }

    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Square, Fault> {
        if let Some(next) = self.ahead.pop()
            && self.routes.would_keep(game, state)
        {
            return Ok(next);
        }

        self.ahead.clear();
        let open = game.open_directions(state);
        if let Some(forced) = game.forced_move(state, open) {
            return Ok(forced);
        }

        let chosen = self.seek(game, state).or_else(|| self.stall(game, state, open));
        Ok(chosen.unwrap_or_else(|| last_resort(game, state)))
    }
}
