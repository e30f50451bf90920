//! All that the expert has learned, and its file.
//!
//! The file is a title and then lines of whole numbers, which count [`UNIT`]s: a line for each kind
//! of clue, one for each input, and for each role one for each unit of the first layer, the biases,
//! and one for each output. A line of nothing but zeros is written as a single 0.
//!
//! Version 1 has no hand model, fewer inputs, a narrower first layer and one output. What it lacks
//! of the network is 0, which leaves its predictions as they were.

use std::sync::{Arc, LazyLock};

use arena_core::text::InputError;
use itertools::Itertools;

use super::features::{INPUTS, V1_INPUTS};
use super::hand_model::HandModel;
use super::network::{FIRST_WIDTH, Network, OUTPUTS, SECOND_WIDTH, UNIT};

static THREE_PLAYERS: LazyLock<Weights> =
    LazyLock::new(|| read_built_in(3, include_str!("three_players.txt")));
static FOUR_PLAYERS: LazyLock<Weights> =
    LazyLock::new(|| read_built_in(4, include_str!("four_players.txt")));

/// What a version of the file holds.
struct Version {
    name: &'static str,
    has_hand_model: bool,
    inputs: usize,
    first_width: usize,
    outputs: usize,
}

const V1: Version = Version {
    name: "network",
    has_hand_model: false,
    inputs: V1_INPUTS,
    first_width: 128,
    outputs: 1,
};
const V2: Version = Version {
    name: "weights, version 2",
    has_hand_model: true,
    inputs: INPUTS,
    first_width: FIRST_WIDTH,
    outputs: OUTPUTS,
};

impl Version {
    fn title(&self, players: usize) -> String {
        let Self { name, inputs, first_width, .. } = self;
        format!(
            "arena doudizhu {name}: {players} players, {inputs} x {first_width} x {SECOND_WIDTH}"
        )
    }
}

/// The network and the hand model of `expert`.
#[derive(Clone)]
pub(crate) struct Weights {
    pub(crate) network: Arc<Network>,
    pub(crate) hand_model: Arc<HandModel>,
}

fn read_built_in(players: usize, text: &str) -> Weights {
    Weights::from_text(players, text).expect("the built-in weights are well formed")
}

impl Weights {
    pub(crate) fn built_in(players: usize) -> Self {
        Self::clone(if players == 3 { &THREE_PLAYERS } else { &FOUR_PLAYERS })
    }

    /// The text of a weights file.
    pub fn to_text(&self) -> String {
        let mut text = V2.title(self.network.heads.len()) + "\n";
        for line in &self.hand_model.0 {
            write_fractions(&mut text, line);
        }
        for row in &self.network.rows {
            write_line(&mut text, &row.0);
        }
        for head in &self.network.heads {
            for unit in 0..FIRST_WIDTH {
                write_line(&mut text, &head.weights.0[unit / 2].map(|pair| pair[unit % 2]));
            }
            write_fractions(&mut text, &head.biases);
            for output in &head.outputs {
                write_fractions(&mut text, output);
            }
        }
        text
    }

    pub(crate) fn from_text(players: usize, text: &str) -> Result<Self, InputError> {
        let mut lines = LineParser { lines: text.trim_end().lines(), number: 1 };
        let title = lines.lines.next().unwrap_or_default().trim();
        let version = [V1, V2].into_iter().find(|version| version.title(players) == title);
        let version = version.ok_or_else(|| format!("line 1 is not `{}`", V2.title(players)))?;

        let hand_model = if version.has_hand_model {
            let mut hand_model = HandModel::zero();
            for line in &mut hand_model.0 {
                lines.read_fractions(line)?;
            }
            Arc::new(hand_model)
        } else {
            Self::built_in(players).hand_model
        };

        let mut network = Network::zero(players);
        for row in &mut network.rows[..version.inputs] {
            lines.read(version.first_width, |unit, units| row.0[unit] = units)?;
        }
        for head in &mut network.heads {
            for unit in 0..version.first_width {
                lines.read(SECOND_WIDTH, |to, units| {
                    head.weights.0[unit / 2][to][unit % 2] = units
                })?;
            }
            lines.read_fractions(&mut head.biases)?;
            for line in &mut head.outputs[..version.outputs] {
                lines.read_fractions(line)?;
            }
        }

        match lines.lines.next() {
            Some(_) => Err("there are too many lines".into()),
            None => Ok(Self { network: Arc::new(network), hand_model }),
        }
    }
}

fn write_line(text: &mut String, units: &[i16]) {
    if units.iter().all(|&units| units == 0) {
        text.push('0');
    } else {
        text.push_str(&units.iter().join(" "));
    }
    text.push('\n');
}

fn write_fractions<const N: usize>(text: &mut String, weights: &[f32; N]) {
    write_line(text, &weights.map(|weight| (weight / UNIT).round() as i16));
}

struct LineParser<'a> {
    lines: std::str::Lines<'a>,
    /// Of the line read last.
    number: usize,
}

impl LineParser<'_> {
    /// Hands each number of the next line to `set`, with its index, unless all are 0.
    fn read(&mut self, count: usize, mut set: impl FnMut(usize, i16)) -> Result<(), InputError> {
        self.number += 1;
        let line = self.lines.next().unwrap_or_default();
        if line.trim() == "0" {
            return Ok(());
        }

        let damaged = || format!("line {} does not hold {count} whole numbers", self.number);
        let mut words = line.split_ascii_whitespace();
        for index in 0..count {
            let units = words.next().and_then(|word| word.parse().ok()).ok_or_else(damaged)?;
            set(index, units);
        }
        if words.next().is_some() { Err(damaged().into()) } else { Ok(()) }
    }

    fn read_fractions(&mut self, line: &mut [f32]) -> Result<(), InputError> {
        self.read(line.len(), |index, units| line[index] = f32::from(units) * UNIT)
    }
}
