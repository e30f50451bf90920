//! A small network that gives the log-odds of winning after a play.
//!
//! The first layer is a sum of one row for each input that is present, so the plays of a hand
//! share most of it. Each role has its own second and third layers. All sums run in a fixed order,
//! so every processor gets the same bits.

use std::fmt::Write;

use super::features::INPUTS;
use crate::model::Rng;
use crate::model::maths::logistic;

const WIDE: usize = 128;
const NARROW: usize = 32;

/// How much faster the first layer learns, as each of its rows is seldom used.
const INPUT_RATE: f32 = 2.0;

/// Weights are saved as whole multiples of this.
const UNIT: f32 = 1.0 / 256.0;

/// The first layer before its activation, or one input's share of it.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Sums([f32; WIDE]);

impl Sums {
    pub const ZERO: Self = Self([0.0; WIDE]);
}

#[derive(Clone)]
#[repr(C, align(64))]
struct Head {
    weights: [[f32; NARROW]; WIDE],
    biases: [f32; NARROW],
    output: [f32; NARROW],
}

#[derive(Clone)]
#[doc(hidden)]
pub struct Network {
    players: usize,
    rows: Vec<Sums>,
    heads: Vec<Head>,
}

impl Network {
    fn zero(players: usize) -> Self {
        let head =
            Head { weights: [[0.0; NARROW]; WIDE], biases: [0.0; NARROW], output: [0.0; NARROW] };
        Self { players, rows: vec![Sums::ZERO; INPUTS], heads: vec![head; players] }
    }

    pub(super) fn random(players: usize, rng: &mut Rng) -> Self {
        let mut network = Self::zero(players);
        let mut fill = |weights: &mut [f32], reach: f64| {
            weights.fill_with(|| ((2.0 * rng.unit() - 1.0) * reach) as f32);
        };
        network.rows.iter_mut().for_each(|row| fill(&mut row.0, 0.05));
        fill(network.heads[0].weights.as_flattened_mut(), 0.25);
        fill(&mut network.heads[0].output, 0.4);

        // Equal heads at the start let the roles teach the first layer the same things.
        let head = network.heads[0].clone();
        network.heads.fill(head);
        network
    }

    /// `sums` with some inputs switched on and others off.
    #[inline(always)]
    pub(super) fn switch(&self, sums: &Sums, on: &[u16], off: &[u16]) -> Sums {
        let mut sums = *sums;
        for &input in on {
            add_scaled(&mut sums.0, &self.rows[usize::from(input)].0, 1.0);
        }

        for &input in off {
            add_scaled(&mut sums.0, &self.rows[usize::from(input)].0, -1.0);
        }
        sums
    }

    #[inline(always)]
    pub(super) fn log_odds(&self, role: usize, sums: &Sums) -> f32 {
        let head = &self.heads[role];
        dot(&head.hidden(sums), &head.output)
    }

    /// One step of gradient descent on the cross-entropy with a `target` chance of winning.
    #[inline(always)]
    pub(super) fn learn(&mut self, role: usize, on: &[u16], off: &[u16], target: f32, rate: f32) {
        let sums = self.switch(&Sums::ZERO, on, off);
        let head = &mut self.heads[role];
        let hidden = head.hidden(&sums);
        let step = rate * (target - logistic(dot(&hidden, &head.output)));

        let mut hidden_step = [0.0; NARROW];
        for unit in 0..NARROW {
            hidden_step[unit] = if hidden[unit] > 0.0 { step * head.output[unit] } else { 0.0 };
        }

        add_scaled(&mut head.output, &hidden, step);
        add_scaled(&mut head.biases, &hidden_step, 1.0);
        let mut row_step = Sums::ZERO;
        for unit in active(&sums) {
            row_step.0[unit] = dot(&head.weights[unit], &hidden_step);
            add_scaled(&mut head.weights[unit], &hidden_step, sums.0[unit]);
        }

        for (inputs, sign) in [(on, INPUT_RATE), (off, -INPUT_RATE)] {
            for &input in inputs {
                add_scaled(&mut self.rows[usize::from(input)].0, &row_step.0, sign);
            }
        }
    }

    fn lines(&mut self) -> impl Iterator<Item = &mut [f32]> {
        let heads = self.heads.iter_mut().flat_map(|Head { weights, biases, output }| {
            weights.iter_mut().chain([biases, output]).map(|line| &mut line[..])
        });
        self.rows.iter_mut().map(|row| &mut row.0[..]).chain(heads)
    }

    fn title(players: usize) -> String {
        format!("arena doudizhu network: {players} players, {INPUTS} x {WIDE} x {NARROW}")
    }

    /// A title, then a line of whole numbers for each row of weights.
    pub fn into_text(mut self) -> String {
        let mut text = Self::title(self.players);
        for line in self.lines() {
            for (index, weight) in line.iter().enumerate() {
                let separator = if index == 0 { '\n' } else { ' ' };
                let _ = write!(text, "{separator}{}", (weight / UNIT).round() as i16);
            }
        }

        text + "\n"
    }

    pub(super) fn from_text(players: usize, text: &str) -> Result<Self, String> {
        let (mut network, title) = (Self::zero(players), Self::title(players));
        let mut lines = text.trim_end().lines();
        if lines.next().map(str::trim) != Some(&title) {
            return Err(format!("line 1 is not `{title}`"));
        }

        for (weights, number) in network.lines().zip(2..) {
            let mut words = lines.next().unwrap_or_default().split_ascii_whitespace();
            let count = weights.len();
            let damaged = || format!("line {number} does not hold {count} whole numbers");
            for weight in weights {
                let units = words.next().and_then(|word| word.parse::<i16>().ok());
                *weight = f32::from(units.ok_or_else(damaged)?) * UNIT;
            }
            if words.next().is_some() {
                return Err(damaged());
            }
        }

        if lines.next().is_some() {
            Err("there are too many lines".to_owned())
        } else {
            Ok(network)
        }
    }
}

impl Head {
    #[inline(always)]
    fn hidden(&self, sums: &Sums) -> [f32; NARROW] {
        let mut hidden = self.biases;
        for unit in active(sums) {
            add_scaled(&mut hidden, &self.weights[unit], sums.0[unit]);
        }

        for value in &mut hidden {
            *value = if *value > 0.0 { *value } else { 0.0 };
        }
        hidden
    }
}

/// The units of the first layer that fire, which are few.
#[inline(always)]
fn active(sums: &Sums) -> impl Iterator<Item = usize> {
    let mut masks = [0_u64; WIDE / 64];
    for (mask, sums) in masks.iter_mut().zip(sums.0.as_chunks::<64>().0) {
        for (bit, &sum) in sums.iter().enumerate() {
            *mask |= u64::from(sum > 0.0) << bit;
        }
    }

    let mut word = 0;
    std::iter::from_fn(move || {
        while *masks.get(word)? == 0 {
            word += 1;
        }
        let bit = masks[word].trailing_zeros() as usize;
        masks[word] &= masks[word] - 1;
        Some((64 * word + bit) % WIDE)
    })
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], values: &[f32; N], scale: f32) {
    for index in 0..N {
        sums[index] += values[index] * scale;
    }
}

#[inline(always)]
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

/// Runs `work`, which must be inlined, with the widest vectors that the processor has.
#[inline]
pub(super) fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,bmi1,bmi2")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[target_feature(enable = "avx2,bmi1,bmi2")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        use std::arch::is_x86_feature_detected as has;
        if has!("avx2") && has!("bmi1") && has!("bmi2") {
            let widest =
                has!("avx512f") && has!("avx512bw") && has!("avx512dq") && has!("avx512vl");
            // SAFETY: the features that each function needs have just been detected.
            return unsafe { if widest { avx512(work) } else { avx2(work) } };
        }
    }
    work()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vector_instructions_change_no_bit() {
        let mut rng = Rng::from_seed(11);
        let mut networks = [(); 2].map(|()| Network::random(3, &mut Rng::from_seed(12)));
        for _ in 0..200 {
            let on = [(); 40].map(|()| rng.below(INPUTS as u32) as u16);
            let [plain, wide] = &mut networks;
            let expected = learn_and_rate(plain, &on);
            let found = vectorised(
                #[inline(always)]
                || learn_and_rate(wide, &on),
            );
            assert_eq!(found.to_bits(), expected.to_bits());
        }
    }

    #[inline(always)]
    fn learn_and_rate(network: &mut Network, on: &[u16]) -> f32 {
        network.learn(1, on, &on[..2], 0.7, 0.01);
        network.log_odds(1, &network.switch(&Sums::ZERO, on, &[]))
    }

    #[test]
    fn saved_weights_read_back_and_damage_is_named() {
        let mut rng = Rng::from_seed(13);
        let text = Network::random(3, &mut rng).into_text();
        assert!(Network::from_text(3, &text).is_ok_and(|network| network.into_text() == text));
        assert!(Network::from_text(4, &text).is_err_and(|error| error.starts_with("line 1 ")));

        for _ in 0..60 {
            let mut damaged = text.clone();
            let at = rng.below(text.len() as u32 - 9) as usize;
            match rng.below(3) {
                0 => damaged.truncate(at),
                1 => damaged.insert_str(at, rng.pick(&["x", "\n", " 99999 ", "é", " NaN "])),
                _ => damaged.replace_range(at..at + 8, ""),
            }
            assert!(Network::from_text(3, &damaged).is_err_and(|error| error.contains("line")));
        }
    }
}
