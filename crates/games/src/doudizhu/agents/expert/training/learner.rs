//! Gradient descent on the network, a batch at a time, with steps scaled by RMSProp.

use arena_core::model::Rng;

use super::super::features::{Features, INPUTS, Sight};
use super::super::judge::Rated;
use super::super::network::{NARROW, Network, OUTPUTS, Row, UNIT, WIDE};
use super::practice::Lesson;

/// How much of a weight's mean squared slope each step replaces.
const FORGETTING: f32 = 0.005;
/// Slopes that are small beside this make small steps.
const DAMPING: f32 = 0.01;
/// What an error in the winnings counts for against one in the chance of winning.
const STAKE_WEIGHT: f32 = 0.2;

/// Weights with all their digits, of which the network gets a rounded copy.
#[derive(Clone)]
#[repr(align(64))]
struct Exact<const N: usize> {
    weights: [f32; N],
    squares: [f32; N],
}

/// Weights with the slope that a batch has added up for them.
#[derive(Clone)]
#[repr(C)]
struct Sloped<const N: usize> {
    exact: Exact<N>,
    slope: [f32; N],
}

#[derive(Clone)]
struct ExactHead {
    weights: Vec<Sloped<WIDE>>,
    biases: Sloped<NARROW>,
    outputs: [Sloped<NARROW>; OUTPUTS],
}

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Slope([f32; WIDE]);

pub(super) struct Learner {
    rows: Vec<Exact<WIDE>>,
    heads: Vec<ExactHead>,
    /// The first layer's slope in each lesson of the batch.
    slopes: Vec<Slope>,
    /// The lessons that have each input.
    uses: Vec<Vec<u32>>,
}

impl Learner {
    pub fn new(players: usize, rng: &mut Rng) -> Self {
        let rows = (0..INPUTS).map(|_| Exact::random(0.05, rng)).collect();
        let head = ExactHead {
            weights: (0..NARROW).map(|_| Sloped::random(0.15, rng)).collect(),
            biases: Sloped::random(0.0, rng),
            outputs: [0.3, 0.03, 0.03].map(|reach| Sloped::random(reach, rng)),
        };

        // Equal heads at the start let the roles teach the first layer the same things.
        let heads = vec![head; players];
        Self { rows, heads, slopes: Vec::new(), uses: vec![Vec::new(); INPUTS] }
    }

    /// Takes one step of about `rate` for each weight. Rows that no lesson has ever used stay 0 in
    /// the network.
    #[inline(always)]
    pub fn study(&mut self, network: &mut Network, lessons: &[Lesson], rate: f32) {
        self.slopes.clear();
        for lesson in lessons {
            self.add_slopes(network, lesson);
        }

        for ((exact, row), uses) in self.rows.iter_mut().zip(&mut network.rows).zip(&mut self.uses)
        {
            if !uses.is_empty() {
                exact.step(&total(&self.slopes, uses), rate);
                row.0 = exact.units();
                uses.clear();
            }
        }

        for (exact, head) in self.heads.iter_mut().zip(&mut network.heads) {
            for (unit, exact) in exact.weights.iter_mut().enumerate() {
                for (links, &pair) in head.links.0.iter_mut().zip(exact.step(rate).as_chunks().0) {
                    links[unit] = pair;
                }
            }
            let exact = exact.outputs.iter_mut().chain([&mut exact.biases]);
            for (exact, line) in exact.zip(head.outputs.iter_mut().chain([&mut head.biases])) {
                *line = exact.step(rate).map(|units| f32::from(units) * UNIT);
            }
        }
    }

    /// Back-propagates the cross-entropy of the chance and the squared error of the winnings.
    #[inline(always)]
    fn add_slopes(&mut self, network: &Network, lesson: &Lesson) {
        let sight = Sight::new(&lesson.world);
        let play = lesson.play;
        let mut on = Features::new();
        let mut off = Features::new();
        sight.of_table(&mut on);
        sight.ended_by(play, &mut off);
        on.retain(|input| !off.contains(input));
        sight.of_play(play, &mut on);

        let head = &network.heads[sight.role];
        let exact = &mut self.heads[sight.role];
        let first = network.switch(&Row::ZERO, &on, &[]).rectified();
        let hidden = head.hidden(&first);
        let stake = lesson.world.stake_after(play);
        let rated = Rated { play, forecast: head.forecast(&hidden), stake };

        let chance = rated.chance();
        let missed = STAKE_WEIGHT * (lesson.target.winnings - rated.winnings()) / stake;
        let errors = [lesson.target.chance - chance, missed * chance, missed * (chance - 1.0)];
        let mut hidden_slope = [0.0; NARROW];
        for (output, error) in exact.outputs.iter_mut().zip(errors) {
            add_scaled(&mut hidden_slope, &output.exact.weights, error);
            add_scaled(&mut output.slope, &hidden, error);
        }

        let mut values = [0.0; WIDE];
        let mut slope = [0.0; WIDE];
        for (value, &units) in values.iter_mut().zip(&first.0) {
            *value = f32::from(units) * UNIT;
        }
        for unit in (0..NARROW).filter(|&unit| hidden[unit] > 0.0) {
            let weights = &mut exact.weights[unit];
            exact.biases.slope[unit] += hidden_slope[unit];
            add_scaled(&mut slope, &weights.exact.weights, hidden_slope[unit]);
            add_scaled(&mut weights.slope, &values, hidden_slope[unit]);
        }

        for (slope, &value) in slope.iter_mut().zip(&values) {
            *slope = if value > 0.0 { *slope } else { 0.0 };
        }
        for &input in &on {
            self.uses[usize::from(input)].push(self.slopes.len() as u32);
        }
        self.slopes.push(Slope(slope));
    }
}

impl<const N: usize> Exact<N> {
    fn random(reach: f64, rng: &mut Rng) -> Self {
        let weights = [(); N].map(|()| ((2.0 * rng.unit() - 1.0) * reach) as f32);
        Self { weights, squares: [0.01; N] }
    }

    #[inline(always)]
    fn step(&mut self, slope: &[f32; N], rate: f32) {
        for ((weight, square), &slope) in self.weights.iter_mut().zip(&mut self.squares).zip(slope)
        {
            *square += FORGETTING * (slope * slope + DAMPING * DAMPING - *square);
            *weight += rate * slope / square.sqrt();
        }
    }

    /// The weights in whole [`UNIT`]s.
    #[inline(always)]
    fn units(&self) -> [i16; N] {
        /// Adding this leaves the nearest whole number in the low bits, which vectors do quickly.
        const SHIFT: f32 = 12_582_912.0;

        let mut units = [0; N];
        for (units, weight) in units.iter_mut().zip(&self.weights) {
            *units = (weight / UNIT + SHIFT).to_bits() as i16;
        }
        units
    }
}

impl<const N: usize> Sloped<N> {
    fn random(reach: f64, rng: &mut Rng) -> Self {
        Self { exact: Exact::random(reach, rng), slope: [0.0; N] }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32) -> [i16; N] {
        self.exact.step(&self.slope, rate);
        self.slope = [0.0; N];
        self.exact.units()
    }
}

/// The sum of some lessons' slopes.
#[inline(always)]
fn total(slopes: &[Slope], lessons: &[u32]) -> [f32; WIDE] {
    /// As many sums as stay in registers.
    const PART: usize = 64;

    let mut total = [0.0; WIDE];
    for (index, part) in total.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
        let mut sums = [0.0; PART];
        for &lesson in lessons {
            add_scaled(&mut sums, &slopes[lesson as usize].0.as_chunks().0[index], 1.0);
        }
        *part = sums;
    }
    total
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], values: &[f32; N], scale: f32) {
    for index in 0..N {
        sums[index] += values[index] * scale;
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use arena_core::model::OwnedContext;
    use arena_core::model::cpu::widely_vectorised;

    use super::super::super::judge::Judge;
    use super::super::practice::Practice;
    use super::*;

    #[test]
    fn vector_instructions_change_no_step() {
        let mut practice = Practice::new(3, Judge::new(Arc::new(Network::zero(3))));
        let mut parts = OwnedContext::new(11);
        (0..8).for_each(|_| drop(practice.play_game(&mut parts.context())));

        let [plain, wide] = [false, true].map(|is_wide| {
            let mut learner = Learner::new(3, &mut Rng::from_seed(12));
            let mut network = Network::zero(3);
            for _ in 0..5 {
                if is_wide {
                    widely_vectorised(
                        #[inline(always)]
                        || learner.study(&mut network, &practice.lessons, 0.01),
                    );
                } else {
                    learner.study(&mut network, &practice.lessons, 0.01);
                }
            }
            learner.rows.iter().flat_map(|row| row.weights.map(f32::to_bits)).collect::<Vec<_>>()
        });
        assert!(plain == wide);
    }
}
