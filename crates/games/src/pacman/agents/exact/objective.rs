//! The rewards and the discount of the decision process.

use super::ghost_model::Collision;

/// The objective to maximise.
#[derive(Clone, Copy, Debug)]
pub struct Objective {
    /// The reward for each point that the rules give for food, a ghost, a win or a death.
    pub point_reward: f32,
    pub step_cost: f32,
    /// Beyond its points.
    pub win_reward: f32,
    /// Beyond its points.
    pub death_cost: f32,
    pub discount: f32,
    /// Values have converged once a sweep changes none by more than this.
    pub tolerance: f32,
}

impl Objective {
    /// The points that are still to come.
    pub const SCORE: Self = Self {
        point_reward: 1.0,
        step_cost: 1.0,
        win_reward: 0.0,
        death_cost: 0.0,
        discount: 1.0,
        tolerance: 1e-3,
    };

    /// The probability of winning. Steps are free, so its greedy policy may idle for ever.
    pub const WIN: Self =
        Self { point_reward: 0.0, step_cost: 0.0, win_reward: 1.0, tolerance: 4e-7, ..Self::SCORE };

    /// The score, with other costs for a step and a death than those of the rules.
    pub fn score_with_costs(step_cost: f32, death_cost: f32) -> Self {
        // Rounding alone moves a value by about a millionth of a death.
        let tolerance = 0.03 * step_cost + 1e-6 * death_cost;
        Self { step_cost, death_cost, tolerance, ..Self::SCORE }
    }

    #[inline]
    pub(super) fn reward(self, collision: Collision) -> f32 {
        self.point_reward * collision.points - self.death_cost * collision.death_probability
    }
}
