//! What the expert is willing to pay for safety, time and capsules, in points.

use arena_core::model::{Param, Params};

#[derive(Clone, Copy)]
pub struct Prices {
    pub death: f32,
    pub trap: f32,
    pub step: f32,
    pub capsule: f32,
}

impl Prices {
    pub fn params() -> [Param; 4] {
        let price = |name, least, default: f64, help| {
            Param::float(name, least..=100_000.0, help).default(default)
        };
        [
            price("death_price", 0.0, 6000.0, "What a death costs, beyond the points he misses"),
            price("trap_price", 0.0, 700.0, "What it costs to be where the ghosts could trap him"),
            price("step_price", 1.0, 3.0, "What a step costs"),
            price("capsule_price", 0.0, 130.0, "What an uneaten capsule is worth for each ghost"),
        ]
    }

    pub fn new(params: &Params) -> Self {
        let price = |name| params.float(name) as f32;
        Self {
            death: price("death_price"),
            trap: price("trap_price"),
            step: price("step_price"),
            capsule: price("capsule_price"),
        }
    }
}
