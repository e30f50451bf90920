//! A small network that foresees how a game ends after a play.
//!
//! The first layer is a sum of one row for each input that is present, so the plays of a hand
//! share most of it. Each role has its own second and third layers. The first two work in whole
//! numbers and the last adds in a fixed order, so every processor gets the same bits.

use super::features::INPUTS;
use super::vectors::products;

pub(super) const WIDE: usize = 256;
pub(super) const NARROW: usize = 32;
pub(super) const OUTPUTS: usize = 3;

/// Every weight is a whole multiple of this.
pub(super) const UNIT: f32 = 1.0 / 256.0;

/// A number of [`UNIT`]s for each unit of the first layer.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
pub(super) struct Row(pub [i16; WIDE]);

impl Row {
    pub const ZERO: Self = Self([0; WIDE]);

    #[inline(always)]
    pub fn rectified(mut self) -> Self {
        for sum in &mut self.0 {
            *sum = (*sum).max(0);
        }
        self
    }
}

/// The weights from each two neighbours of the first layer to each unit of the second, in
/// [`UNIT`]s. Processors multiply such pairs in one step.
#[derive(Clone)]
#[repr(align(64))]
pub(super) struct Links(pub [[[i16; 2]; NARROW]; WIDE / 2]);

/// The second and third layers of one role.
#[derive(Clone)]
pub(super) struct Head {
    pub links: Links,
    pub biases: [f32; NARROW],
    pub outputs: [[f32; NARROW]; OUTPUTS],
}

#[derive(Clone)]
pub(super) struct Network {
    pub rows: Vec<Row>,
    pub heads: Vec<Head>,
}

/// What the network expects once a play is made.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forecast {
    /// Of winning.
    pub log_odds: f32,
    /// What the bombs to come add to a win and to a loss, as multiples of the stake.
    pub extra_gain: f32,
    pub extra_loss: f32,
}

impl Network {
    pub fn zero(players: usize) -> Self {
        let head = Head {
            links: Links([[[0; 2]; NARROW]; WIDE / 2]),
            biases: [0.0; NARROW],
            outputs: [[0.0; NARROW]; OUTPUTS],
        };
        Self { rows: vec![Row::ZERO; INPUTS], heads: vec![head; players] }
    }

    /// The first layer's `sums` with some inputs switched on and others off.
    #[inline(always)]
    pub fn switch(&self, sums: &Row, on: &[u16], off: &[u16]) -> Row {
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
    pub fn hidden(&self, first: &Row) -> [f32; NARROW] {
        let products = products(&self.links, first);
        let mut hidden = self.biases;
        for unit in 0..NARROW {
            let sum = hidden[unit] + products[unit] as f32 * (UNIT * UNIT);
            hidden[unit] = if sum > 0.0 { sum } else { 0.0 };
        }
        hidden
    }

    #[inline(always)]
    pub fn forecast(&self, hidden: &[f32; NARROW]) -> Forecast {
        let [win, gain, loss] = &self.outputs;
        Forecast {
            log_odds: dot(hidden, win),
            extra_gain: dot(hidden, gain),
            extra_loss: dot(hidden, loss),
        }
    }
}

/// Inlined, the three of these are interleaved into much slower code.
#[inline(never)]
fn dot(a: &[f32; NARROW], b: &[f32; NARROW]) -> f32 {
    let mut products = [0.0; NARROW];
    for index in 0..NARROW {
        products[index] = a[index] * b[index];
    }

    for half in [16, 8, 4, 2, 1] {
        for index in 0..half {
            products[index] += products[index + half];
        }
    }
    products[0]
}
