//! Adds an agent to Snake: it heads for the food, but not into a pocket too small to hold it.
//!
//! ```sh
//! cargo run --release --example snake_agent -- run examples/snake_agent.toml
//! ```

use std::process::ExitCode;

use arena::Catalogue;
use arena::games::snake::{Cell, Snake, State};
use arena::model::{Agent, AgentType, Context, Fault, Param};

struct Roomy {
    /// The room that it wants, as a multiple of its length.
    room: f64,
    /// The cells of the last flood fill. The list is kept, so that a move allocates nothing.
    reached: Vec<Cell>,
}

impl Roomy {
    /// How many open cells can be reached from `start`, counting no further than `enough`.
    fn space(&mut self, snake: &Snake, state: &State, start: Cell, enough: usize) -> usize {
        self.reached.clear();
        self.reached.push(start);
        let mut done = 0;
        while done < self.reached.len() && self.reached.len() < enough {
            for cell in snake.neighbours(self.reached[done]) {
                if state.is_open(cell) && !self.reached.contains(&cell) {
                    self.reached.push(cell);
                }
            }
            done += 1;
        }
        self.reached.len().min(enough)
    }
}

impl Agent<Snake> for Roomy {
    fn choose(&mut self, snake: &Snake, state: &State, _: &mut Context) -> Result<Cell, Fault> {
        let enough = (self.room * state.length() as f64) as usize;
        let best = snake.open_neighbours(state).min_by_key(|&cell| {
            let lack = enough - self.space(snake, state, cell, enough);
            (lack, snake.distance(cell, state.food()))
        });
        Ok(best.expect("an agent is asked only while it has a move"))
    }
}

fn main() -> ExitCode {
    let roomy = AgentType::new("roomy", "Heads for the food where there is room", |_, params| {
        Roomy { room: params.float("room"), reached: Vec::new() }
    })
    .params([Param::float("room", 0.0..=10.0, "The room it wants, in lengths").default(1.0)]);
    arena::cli::main(Catalogue::standard().with_agent(roomy))
}
