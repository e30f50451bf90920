//! The value network: three layers that predict how a game ends after a play.
//!
//! The first layer is a sum of one row for each input that is present, so the plays of a hand
//! share most of it. Each role has its own second and third layers. The first two are quantised and
//! the last adds in a fixed order, so every processor gets the same bits.

mod simd;

use serde::{Deserialize, Serialize};
use serde_big_array::BigArray;
use simd::products;

use super::features::INPUTS;

/// The units of the first layer, and of the second.
pub(crate) const FIRST_WIDTH: usize = 256;
pub(crate) const SECOND_WIDTH: usize = 32;
pub(crate) const OUTPUTS: usize = 3;

/// Every weight is a whole multiple of this.
pub(crate) const UNIT: f32 = 1.0 / 256.0;

/// A number of [`UNIT`]s for each unit of the first layer.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct Row(#[serde(with = "BigArray")] pub [i16; FIRST_WIDTH]);

impl Row {
    pub const ZERO: Self = Self([0; FIRST_WIDTH]);

    #[inline(always)]
    pub fn relu(mut self) -> Self {
        for sum in &mut self.0 {
            *sum = (*sum).max(0);
        }
        self
    }
}

/// The weights from each two neighbours of the first layer to each unit of the second, in
/// [`UNIT`]s. Processors multiply such pairs in one step.
#[derive(Clone, Serialize, Deserialize)]
#[repr(align(64))]
pub(crate) struct PairedWeights(
    #[serde(with = "BigArray")] pub [[[i16; 2]; SECOND_WIDTH]; FIRST_WIDTH / 2],
);

/// The second and third layers of one role.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Head {
    pub weights: PairedWeights,
    pub biases: [f32; SECOND_WIDTH],
    pub outputs: [[f32; SECOND_WIDTH]; OUTPUTS],
}

/// A row of the first layer for each input, and a head for each role.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Network {
    pub rows: Vec<Row>,
    pub heads: Vec<Head>,
}

/// What the network expects once a play is made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Prediction {
    /// Of winning.
    pub log_odds: f32,
    /// What the bombs to come add to a win and to a loss, as multiples of the stake.
    pub extra_gain: f32,
    pub extra_loss: f32,
}

impl Network {
    pub fn zero(players: usize) -> Self {
        let head = Head {
            weights: PairedWeights([[[0; 2]; SECOND_WIDTH]; FIRST_WIDTH / 2]),
            biases: [0.0; SECOND_WIDTH],
            outputs: [[0.0; SECOND_WIDTH]; OUTPUTS],
        };
        Self { rows: vec![Row::ZERO; INPUTS], heads: vec![head; players] }
    }

    /// The first layer's `sums`, with the inputs `on` added and the inputs `off` taken away.
    #[inline(always)]
    pub fn accumulate(&self, sums: &Row, on: &[u16], off: &[u16]) -> Row {
        /// As many sums as stay in registers.
        const PART: usize = 128;

        let mut sums = *sums;
        for (index, part) in sums.0.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let row = |input: u16| &self.rows[usize::from(input)].0.as_chunks::<PART>().0[index];
            let mut total = *part;
            for row in on.iter().map(|&input| row(input)) {
                for unit in 0..PART {
                    total[unit] = total[unit].wrapping_add(row[unit]);
                }
            }
            for row in off.iter().map(|&input| row(input)) {
                for unit in 0..PART {
                    total[unit] = total[unit].wrapping_sub(row[unit]);
                }
            }
            *part = total;
        }
        sums
    }
}

impl Head {
    /// The second layer, from the rectified first.
    #[inline(always)]
    pub fn hidden(&self, first: &Row) -> [f32; SECOND_WIDTH] {
        let products = products(&self.weights, first);
        let mut hidden = self.biases;
        for unit in 0..SECOND_WIDTH {
            let sum = hidden[unit] + products[unit] as f32 * (UNIT * UNIT);
            hidden[unit] = if sum > 0.0 { sum } else { 0.0 };
        }
        hidden
    }

    #[inline(always)]
    pub fn predict(&self, hidden: &[f32; SECOND_WIDTH]) -> Prediction {
        let [win, gain, loss] = &self.outputs;
        Prediction {
            log_odds: dot(hidden, win),
            extra_gain: dot(hidden, gain),
            extra_loss: dot(hidden, loss),
        }
    }
}

/// Inlined, the three of these are interleaved into much slower code.
#[inline(never)]
fn dot(a: &[f32; SECOND_WIDTH], b: &[f32; SECOND_WIDTH]) -> f32 {
    let mut products = [0.0; SECOND_WIDTH];
    for index in 0..SECOND_WIDTH {
        products[index] = a[index] * b[index];
    }

    for half in [16, 8, 4, 2, 1] {
        for index in 0..half {
            products[index] += products[index + half];
        }
    }
    products[0]
}
