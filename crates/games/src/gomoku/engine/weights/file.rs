//! The file of weights: a header, and then a line of 16-bit numbers for each row.

use arena_core::text::InputError;
use itertools::Itertools;

use super::{COMBINATION_ROWS, DISTANCE_ROWS, Row, SITUATIONS, WIDTH, Weights, part};

const HEADER: &str = "arena gomoku weights 2";
const HEADER_V1: &str = "arena gomoku weights 1";
const FIX: &str = "write the file with `arena train gomoku`";
/// The number in the file that stands for a weight of 1.
const FILE_UNIT: f32 = 4096.0;

/// A row of version 1: an embedding, and then the policy's table.
type RowV1 = [f32; WIDTH + 2 * SITUATIONS];

impl Weights {
    /// The weights that `expert` plays with by default.
    pub(crate) fn bundled() -> Self {
        Self::parse(include_str!("weights.txt")).expect("the bundled weights are whole")
    }

    /// Reads what [`Weights::to_text`] writes, or a file of version 1.
    pub(crate) fn parse(text: &str) -> Result<Self, InputError> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        let header = lines.next().map(|(_, line)| line.to_ascii_lowercase());
        match header.as_deref() {
            Some(HEADER) => {
                let rows = read_rows(lines, part::END)?;
                Ok(Self(rows.into_iter().map(Row).collect()))
            }
            Some(HEADER_V1) => {
                let rows = read_rows(lines, COMBINATION_ROWS + DISTANCE_ROWS + 1)?;
                Ok(Self::from_v1(&rows))
            }
            _ => Err(format!("it does not start with `{HEADER}`; {FIX}").into()),
        }
    }

    /// Version 1 is this network without lines and without the policy head. The sum of the
    /// embeddings is itself the hidden layer, of half the width, whose biases and output weights
    /// are the last row.
    fn from_v1(rows: &[RowV1]) -> Self {
        // Its embeddings are too large to quantise, so the hidden layer makes up for a smaller
        // scale.
        const SCALE: f32 = 4.0;
        let mut weights = Self::zero();
        let half = WIDTH / 2;
        let (last, rows) = rows.split_last().expect("they have been counted");

        for (index, row) in rows.iter().enumerate() {
            weights.0[part::POLICY_TABLE + index].0[..2 * SITUATIONS]
                .copy_from_slice(&row[WIDTH..]);
            if index < COMBINATION_ROWS {
                let embedding = std::array::from_fn(|column| row[column] / SCALE);
                weights.0[part::EMBEDDINGS + index] = Row(embedding);
            }
        }

        for unit in 0..half {
            weights.0[part::FROM_EMBEDDINGS + unit].0[unit] = SCALE;
            weights.0[part::HIDDEN_BIAS].0[unit] = last[unit];
            weights.0[part::OUTPUT].0[unit] = last[half + unit];
        }
        weights
    }

    /// The text of a weights file.
    pub fn to_text(&self) -> String {
        let mut text = format!("{HEADER}\n");
        for row in &self.0 {
            text += &row.0.iter().map(|weight| (weight * FILE_UNIT).round() as i16).join(" ");
            text.push('\n');
        }
        text
    }
}

/// Reads `count` rows of `N` weights from numbered lines.
fn read_rows<'a, const N: usize>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    count: usize,
) -> Result<Vec<[f32; N]>, InputError> {
    let mut rows = Vec::with_capacity(count);
    for (number, line) in lines.take(count + 1) {
        let Some(row) = read_row(line) else {
            return Err(format!("line {number} is not {N} 16-bit numbers; {FIX}").into());
        };
        rows.push(row);
    }

    if rows.len() != count {
        return Err(format!("it does not have {count} rows; {FIX}").into());
    }
    Ok(rows)
}

fn read_row<const N: usize>(line: &str) -> Option<[f32; N]> {
    let mut words = line.split_whitespace();
    let mut row = [0.0; N];
    for weight in &mut row {
        let number: i16 = words.next()?.parse().ok()?;
        *weight = f32::from(number) / FILE_UNIT;
    }
    words.next().is_none().then_some(row)
}
