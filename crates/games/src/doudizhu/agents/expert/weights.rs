//! All that the expert has learned, and its file.
//!
//! The file is a title and then lines of whole numbers, which count [`UNIT`]s: a line for each kind
//! of clue, one for each input, and for each role one for each unit of the first layer, the biases,
//! and one for each output. A line of nothing but zeros is written as one.
//!
//! The first version has no tells, fewer inputs, a narrower first layer and one output. What it
//! lacks of the network is 0, which leaves its ratings as they were.

use std::fmt::Write;
use std::sync::{Arc, LazyLock};

use super::features::{FIRST_INPUTS, INPUTS};
use super::network::{NARROW, Network, OUTPUTS, UNIT, WIDE};
use super::tells::Tells;

static THREE_PLAYERS: LazyLock<Weights> =
    LazyLock::new(|| read_built_in(3, include_str!("three_players.txt")));
static FOUR_PLAYERS: LazyLock<Weights> =
    LazyLock::new(|| read_built_in(4, include_str!("four_players.txt")));

/// What a version of the file holds.
struct Version {
    name: &'static str,
    has_tells: bool,
    inputs: usize,
    wide: usize,
    outputs: usize,
}

const FIRST: Version =
    Version { name: "network", has_tells: false, inputs: FIRST_INPUTS, wide: 128, outputs: 1 };
const SECOND: Version = Version {
    name: "weights, version 2",
    has_tells: true,
    inputs: INPUTS,
    wide: WIDE,
    outputs: OUTPUTS,
};

impl Version {
    fn title(&self, players: usize) -> String {
        let Self { name, inputs, wide, .. } = self;
        format!("arena doudizhu {name}: {players} players, {inputs} x {wide} x {NARROW}")
    }
}

#[derive(Clone)]
pub struct Weights {
    pub(super) network: Arc<Network>,
    pub(super) tells: Arc<Tells>,
}

fn read_built_in(players: usize, text: &str) -> Weights {
    Weights::from_text(players, text).expect("the built-in weights are well formed")
}

impl Weights {
    pub(super) fn built_in(players: usize) -> Self {
        Self::clone(if players == 3 { &THREE_PLAYERS } else { &FOUR_PLAYERS })
    }

    pub fn to_text(&self) -> String {
        let mut text = SECOND.title(self.network.heads.len()) + "\n";
        let units = |line: &[f32]| line.iter().map(|it| (it / UNIT).round() as i16).collect();
        let mut write = |line: Vec<i16>| {
            let length = if line.iter().all(|&units| units == 0) { 1 } else { line.len() };
            for (units, count) in line[..length].iter().zip(1..) {
                let _ = write!(text, "{units}{}", if count == length { '\n' } else { ' ' });
            }
        };

        self.tells.0.iter().for_each(|line| write(units(line)));
        self.network.rows.iter().for_each(|row| write(row.0.to_vec()));
        for head in &self.network.heads {
            for unit in 0..WIDE {
                write(head.links.0[unit / 2].iter().map(|pair| pair[unit % 2]).collect());
            }
            [&head.biases].into_iter().chain(&head.outputs).for_each(|line| write(units(line)));
        }
        text
    }

    pub(super) fn from_text(players: usize, text: &str) -> Result<Self, String> {
        let mut lines = Lines { lines: text.trim_end().lines(), number: 1 };
        let title = lines.lines.next().unwrap_or_default().trim();
        let version = [FIRST, SECOND].into_iter().find(|version| version.title(players) == title);
        let version =
            version.ok_or_else(|| format!("line 1 is not `{}`", SECOND.title(players)))?;

        let tells = if version.has_tells {
            let mut tells = Tells::zero();
            tells.0.iter_mut().try_for_each(|line| lines.read_fractions(line))?;
            Arc::new(tells)
        } else {
            Self::built_in(players).tells
        };

        let mut network = Network::zero(players);
        for row in &mut network.rows[..version.inputs] {
            lines.read(version.wide, |unit, units| row.0[unit] = units)?;
        }
        for head in &mut network.heads {
            for unit in 0..version.wide {
                lines.read(NARROW, |to, units| head.links.0[unit / 2][to][unit % 2] = units)?;
            }
            for line in [&mut head.biases].into_iter().chain(&mut head.outputs[..version.outputs]) {
                lines.read_fractions(line)?;
            }
        }

        match lines.lines.next() {
            Some(_) => Err("there are too many lines".to_owned()),
            None => Ok(Self { network: Arc::new(network), tells }),
        }
    }
}

struct Lines<'a> {
    lines: std::str::Lines<'a>,
    /// Of the line read last.
    number: usize,
}

impl Lines<'_> {
    /// Hands each number of the next line to `set`, with its index, unless all are 0.
    fn read(&mut self, count: usize, mut set: impl FnMut(usize, i16)) -> Result<(), String> {
        self.number += 1;
        let line = self.lines.next().unwrap_or_default();
        if line.trim() == "0" {
            return Ok(());
        }

        let damaged = || format!("line {} does not hold {count} whole numbers", self.number);
        let mut words = line.split_ascii_whitespace();
        for index in 0..count {
            set(index, words.next().and_then(|word| word.parse().ok()).ok_or_else(damaged)?);
        }
        words.next().map_or(Ok(()), |_| Err(damaged()))
    }

    fn read_fractions(&mut self, line: &mut [f32]) -> Result<(), String> {
        self.read(line.len(), |index, units| line[index] = f32::from(units) * UNIT)
    }
}
