//! `greedy` and `hamilton`, move for move as CyberZz-del/AI-SnakeGame plays them.
//!
//! They are one procedure: seek the food if that is safe, or else stall. They differ only in the
//! length up to which they seek.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::flood::Flood;
use super::last_resort;
use super::route::RouteFinder;
use crate::games::snake::{Cell, Snake, State};
use crate::model::{Agent, AgentType, Context, Fault};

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

struct Greedy {
    /// The greatest length at which it seeks the food.
    limit: usize,
    routes: RouteFinder,
    flood: Flood,
}

impl Greedy {
    fn new(game: &Snake, limit: usize) -> Self {
        Self { limit, routes: RouteFinder::new(game), flood: Flood::new(game) }
    }

    /// The first move of the route to the food, if the snake is safe at its end.
    fn seek(&mut self, game: &Snake, state: &State) -> Option<Cell> {
        // A flood fill finds that there is no route much faster than the search does.
        if state.length() > self.limit || !self.flood.reaches_food(game, state) {
            return None;
        }
        let route = self.routes.find(game, state)?;
        self.flood.is_safe_after(game, state, route).then_some(route[0])
    }

    /// The safe move that is farthest from the tail.
    fn stall(&mut self, game: &Snake, state: &State, moves: &mut [Cell]) -> Option<Cell> {
        moves.sort_by_key(|&cell| Reverse(game.distance(cell, state.tail())));
        moves.iter().copied().find(|&cell| self.flood.is_safe_after(game, state, &[cell]))
    }
}

impl Agent<Snake> for Greedy {
    fn choose(&mut self, game: &Snake, state: &State, _: &mut Context) -> Result<Cell, Fault> {
        let mut moves: ArrayVec<_, 4> = game.open_neighbours(state).collect();
        if let [only] = moves[..] {
            return Ok(only);
        }
        let chosen = self.seek(game, state).or_else(|| self.stall(game, state, &mut moves));
        Ok(chosen.unwrap_or_else(|| last_resort(game, state)))
    }
}
